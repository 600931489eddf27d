// The constants of each kind of wave and of the lizards, and what follows from them.
#pragma once

#include <cstdint>

#include "core/archive.hpp"
#include "core/params.hpp"
#include "core/sound.hpp"

namespace throng {

struct WaveConstants {
    double energy = 1000;
    double radius = 1;  ///< m, at birth
    double mu = 100;    ///< m over which the energy falls by a factor of e
    double speed = 50;  ///< m/s

    bool operator==(const WaveConstants&) const = default;
    void transfer(Archive& archive) { archive("energy", energy, "radius", radius, "mu", mu, "speed", speed); }
};

enum class RockShadow : uint8_t {
    Centre,  ///< a rock cuts only the arc that holds its centre
    Exact,   ///< a rock takes its tangent shadow from every arc
};

enum class Spreading : uint8_t {
    Circle,  ///< the energy is spread over 2π R
    Sphere,  ///< over 2π R², as real sound is
};

/// An echo is any part of a front that was reflected, bent round a corner or let through a wall.
struct EchoParams {
    int reflections = 0;
    double absorption = 0.1;
    int diffractions = 0;
    double pitch = 500;  ///< Hz

    bool operator==(const EchoParams&) const = default;
    void transfer(Archive& archive) {
        archive("reflections", reflections, "absorption", absorption, "diffractions", diffractions, "pitch",
                pitch);
    }
};

struct WaveParams {
    WaveConstants placed;               ///< the default constants
    WaveConstants lizard{1, 1, 1, 1};   ///< factors on the default constants
    WaveConstants emitter{1, 1, 1, 1};  ///< factors on the default constants
    WaveConstants player_horn{2000, 1, 60, 120};
    WaveConstants driver_horn{500, 1, 30, 120};
    WaveConstants siren{1000, 1, 40, 120};
    WaveConstants crash{5000, 1, 50, 120};
    WaveConstants engine{20, 1, 25, 120};
    double threshold = 0.01;     ///< the intensity below which a wave is gone
    double thickness_ratio = 1;  ///< m of drawn thickness per unit of intensity
    RockShadow shadow = RockShadow::Centre;
    Spreading spreading = Spreading::Circle;
    EchoParams echoes;
    int max_alive = 5'000'000;
    int max_echoes = 10'000'000;
    bool exposure = false;
    double exposure_cell = 0;  ///< m; 0 suits the world's size
};

struct LizardParams {
    int count = 0;
    double frequency = 1;  ///< waves a second, of each lizard
    double speed = 1.5;    ///< m/s
    double radius = 0.4;   ///< m
};

void describe(ParamTable& table, WaveParams& params);
void describe(ParamTable& table, LizardParams& params);

WaveConstants constants_of(const WaveParams& params, Source source);

/// The intensity of a front of that radius; inside the initial radius, that at the initial radius.
double intensity_at(const WaveConstants& constants, double radius, Spreading spreading = Spreading::Circle);

/// The radius at which the intensity has fallen to `threshold`; 0 if it never was that high.
double reach_of(const WaveConstants& constants, double threshold, Spreading spreading = Spreading::Circle);

}  // namespace throng
