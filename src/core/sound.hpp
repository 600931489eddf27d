// The events that pass between the waves and the systems that make and hear them.
#pragma once

#include <cstdint>

#include "core/archive.hpp"
#include "core/vec.hpp"

namespace throng {

/// What made a wave. Each kind has its own constants.
enum class Source : uint8_t { Placed, Lizard, PlayerHorn, DriverHorn, Siren, Crash, Engine };

struct Emission {
    Point at{};
    double time = 0;  ///< s; anywhere within the step
    Source source = Source::Placed;

    void transfer(Archive& archive) { archive(at, time, source); }
};

/// An agent that listens.
struct Ear {
    Point at{};
    uint32_t id = 0;
};

struct Hearing {
    Point origin{};
    double time = 0;  ///< s
    float intensity = 0;
    uint32_t listener = 0;  ///< the id of the Ear
    uint32_t wave = 0;
    Source source = Source::Placed;

    void transfer(Archive& archive) { archive(origin, time, intensity, listener, wave, source); }
};

}  // namespace throng
