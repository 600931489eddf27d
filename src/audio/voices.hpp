// What a hearing sounds like.
#pragma once

#include <span>

#include "core/sound.hpp"

namespace throng::audio {

constexpr int kSampleRate = 48000;

/// One channel, within ±1, synthesised on first use. It sets in at its first sample.
std::span<const float> voice_of(Source source);

/// A hearing, as it strikes a head.
struct Cue {
    double time = 0;  ///< s
    Source source = Source::Placed;
    float gain = 0;  ///< on the voice's amplitude, up to 1
    Vec2 from{};     ///< a unit vector, with x to the right and y ahead; 0 for a sound of one's own
};

/// For a head that faces `heading`.
Cue cue_of(const Hearing& hearing, double heading);

}  // namespace throng::audio
