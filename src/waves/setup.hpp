// What a scenario and a user can ask of the waves and the lizards.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/sound.hpp"

namespace throng {

namespace gpu {
class Device;
}

/// A fixed point whose hearings are recorded.
struct Listener {
    std::string name;
    Point at{};

    void transfer(Archive& archive) { archive("name", name, "at", at); }
};

constexpr double kHighestEmitterFrequency = 1000;  // Hz

/// A fixed point that emits a wave at `start`, and then `frequency` times a second.
struct Emitter {
    Point at{};
    double frequency = 1;  ///< Hz, above 0
    double start = 0;      ///< s
    Source source = Source::Emitter;

    void transfer(Archive& archive) {
        archive("at", at, "frequency", frequency, "start", start, "source", source);
    }
};

struct WaveSetup {
    std::vector<Emission> waves;  ///< in any order
    std::vector<Listener> listeners;
    std::vector<Emitter> emitters;

    void transfer(Archive& archive) { archive("waves", waves, "listeners", listeners, "emitters", emitters); }
};

struct EmitWave {
    Point at{};
    Source source = Source::Placed;

    void transfer(Archive& archive) { archive("at", at, "source", source); }
};

/// Its `start` counts from now.
struct PlaceEmitter {
    Emitter emitter;

    void transfer(Archive& archive) { archive("emitter", emitter); }
};

struct EraseEmitters {
    Point centre{};
    double radius = 0;

    void transfer(Archive& archive) { archive("centre", centre, "radius", radius); }
};

using WaveCommand = std::variant<EmitWave, PlaceEmitter, EraseEmitters>;

struct PlaceLizard {
    Point at{};

    void transfer(Archive& archive) { archive("at", at); }
};

struct EraseLizards {
    Point centre{};
    double radius = 0;

    void transfer(Archive& archive) { archive("centre", centre, "radius", radius); }
};

/// Takes back a PlaceLizard, wherever the lizard has gone since.
struct RemoveLizard {
    Point home{};  ///< where it was placed, to the millimetre

    void transfer(Archive& archive) { archive("home", home); }
};

using LizardCommand = std::variant<PlaceLizard, EraseLizards, RemoveLizard>;

enum class WaveBackend : uint8_t { Auto, Vulkan, Cpu };

constexpr std::array<std::string_view, 3> kWaveBackendNames{"auto", "vulkan", "cpu"};

/// Where the waves are computed. Auto takes a graphics card or a device that was named, and else the CPU.
/// This belongs to the machine, not to the scenario or its state.
struct WaveHardware {
    WaveBackend backend = WaveBackend::Auto;
    std::string device_choice;            ///< as gpu::open_device() takes it
    std::shared_ptr<gpu::Device> device;  ///< the renderer's, if it has one; else one is opened when needed
    uint64_t buffer_limit = UINT64_MAX;   ///< bytes; lowers the device's own limit on one buffer
    bool arcs_to_host = false;            ///< for a renderer on another device
};

}  // namespace throng
