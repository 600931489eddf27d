#include "audio/voices.hpp"

#include <algorithm>
#include <vector>

#include "core/angle.hpp"
#include "core/random.hpp"

namespace throng::audio {
namespace {

/// The intensity that plays at full scale: about that of a default wave at its birth.
constexpr float kLoudestIntensity = 160;

using Samples = std::vector<float>;

/// Samples `wave(t)`, scales it to `peak`, and fades its end so that it does not click.
template <class Wave>
Samples synthesised(double seconds, float peak, Wave wave) {
    constexpr double kFade = 0.02;  // s
    Samples samples(static_cast<size_t>(seconds * kSampleRate));
    float highest = 0;
    for (size_t i = 0; i < samples.size(); ++i) {
        const double t = static_cast<double>(i) / kSampleRate;
        samples[i] = static_cast<float>(wave(t) * std::min((seconds - t) / kFade, 1.0));
        highest = std::max(highest, std::abs(samples[i]));
    }
    for (float& sample : samples) sample *= peak / highest;
    return samples;
}

/// The first harmonics of a sawtooth, after so many cycles.
double reed(double cycles, int harmonics) {
    double sum = 0;
    for (int n = 1; n <= harmonics; ++n) sum += std::sin(kTau * n * cycles) / n;
    return sum;
}

Samples clap() {
    return synthesised(0.08, 0.9F, [noise = Random(0, "clap")](double t) mutable {
        return noise.uniform(-1, 1) * std::exp(-t / 0.008) +
               0.6 * std::cos(kTau * 900 * t) * std::exp(-t / 0.02);
    });
}

/// Three rising chirps, like a gecko's.
Samples chirps() {
    constexpr double kEach = 0.06;  // s
    return synthesised(3 * kEach, 0.5F, [](double t) {
        const double within = std::fmod(t, kEach);
        return std::sin(kTau * (2200 + 20000 * within) * within) * std::exp(-within / 0.012);
    });
}

/// Two reeds a third apart, as cars have.
Samples horn(double pitch) {
    return synthesised(0.4, 0.8F,
                       [pitch](double t) { return reed(pitch * t, 8) + reed(1.25 * pitch * t, 8); });
}

/// Up and down between 650 and 1250 Hz, in the second that usually lies between two of its waves.
Samples siren() {
    return synthesised(1, 0.8F, [](double t) { return reed(950 * t - 300 * std::sin(kTau * t) / kTau, 3); });
}

/// A thud of dull noise, splinters, and ringing metal.
Samples crash() {
    return synthesised(1.1, 0.95F, [noise = Random(0, "crash"), dull = 0.0](double t) mutable {
        const double white = noise.uniform(-1, 1);
        dull += 0.03 * (white - dull);
        double metal = 0;
        for (const double partial : {417.0, 1013.0, 1871.0, 3109.0}) metal += std::sin(kTau * partial * t);
        return 8 * dull * std::exp(-t / 0.2) + 0.5 * white * std::exp(-t / 0.09) +
               0.08 * metal * std::exp(-t / 0.3);
    });
}

/// It swells and dies away, so that one wave's hum runs into the next.
Samples engine() {
    return synthesised(2, 0.6F, [](double t) { return reed(48 * t, 14) * std::sqrt(std::sin(kPi * t / 2)); });
}

Samples synthesise(Source source) {
    switch (source) {
        case Source::Placed:
        case Source::Emitter: break;
        case Source::Lizard: return chirps();
        case Source::PlayerHorn: return horn(410);
        case Source::DriverHorn: return horn(340);
        case Source::Siren: return siren();
        case Source::Crash: return crash();
        case Source::Engine: return engine();
    }
    return clap();
}

}  // namespace

std::span<const float> voice_of(Source source) {
    static const auto kVoices = [] {
        std::array<Samples, kSourceNames.size()> voices;
        for (size_t kind = 0; kind < voices.size(); ++kind)
            voices[kind] = synthesise(static_cast<Source>(kind));
        return voices;
    }();
    return kVoices.at(static_cast<size_t>(source));
}

Cue cue_of(const Hearing& hearing, double heading) {
    constexpr float kOwnSound = 0.5F;  // m
    const Vec2 from =
        hearing.path_length < kOwnSound ? Vec2(0) : Vec2(direction(hearing.direction() - heading + kPi / 2));
    return {hearing.time, hearing.source, std::sqrt(std::min(hearing.intensity / kLoudestIntensity, 1.0F)),
            from};
}

}  // namespace throng::audio
