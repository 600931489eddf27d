// The events that pass between the waves and the systems that make and hear them.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/archive.hpp"
#include "core/vec.hpp"

namespace throng {

/// What made a wave. Each kind has its own constants.
enum class Source : uint8_t { Placed, Lizard, PlayerHorn, DriverHorn, Siren, Crash, Engine, Emitter };

constexpr std::array<std::string_view, 8> kSourceNames{"placed", "lizard", "player_horn", "driver_horn",
                                                       "siren",  "crash",  "engine",      "emitter"};

/// A set of sources is a sum of these.
constexpr uint32_t bit_of(Source source) {
    return 1U << static_cast<uint32_t>(source);
}
constexpr uint32_t kAllSources = (1U << kSourceNames.size()) - 1;

struct Emission {
    Point at{};
    double time = 0;  ///< s; anywhere within the step
    Source source = Source::Placed;

    void transfer(Archive& archive) { archive("at", at, "time", time, "source", source); }
};

/// An agent that listens.
struct Ear {
    Point at{};
    uint32_t id = 0;
    Vec2 velocity{};  ///< m/s over its last step, so that it neither skips a front nor meets one twice
};

/// The ears of one system, and what they listen for. Whatever else passes them costs nothing.
struct EarGroup {
    std::span<const Ear> ears;
    uint32_t sources = kAllSources;
    float threshold = 0;  ///< the least intensity that they notice
};

struct Hearing {
    Point origin{};
    double time = 0;  ///< s
    float intensity = 0;
    uint32_t listener = 0;  ///< the id of the Ear
    uint32_t wave = 0;
    Source source = Source::Placed;
    uint8_t diffractions = 0;
    uint16_t bounces = 0;
    Vec2 toward{};          ///< from the ear to where the sound seems to come from: an image, or a corner
    float path_length = 0;  ///< m

    /// Of arrival: anticlockwise from east, toward where it comes from.
    double direction() const { return std::atan2(double{toward.y}, double{toward.x}); }
    void transfer(Archive& archive) {
        archive("origin", origin, "time", time, "intensity", intensity, "listener", listener, "wave", wave,
                "source", source, "diffractions", diffractions, "bounces", bounces, "toward", toward,
                "path_length", path_length);
    }
};

}  // namespace throng
