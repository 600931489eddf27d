// The parameters of boids and walkers. params.cpp says what each one means.
#pragma once

#include <cstdint>

namespace throng {

class ParamTable;

enum class BoidRule : uint8_t { Flock, Nearest, Cautious };

struct BoidParams {
    int count = 0;
    BoidRule rule = BoidRule::Flock;
    float radius = 0.25F;
    float sight = 5;
    float spread = 0.1F;
    bool flying = false;

    float speed = 6;
    float separation = 1;
    float alignment = 1;
    float cohesion = 1;
    float wander = 1;
    float homing = 0;
    float spacing = 2;
    float avoid_distance = 4;

    float walk_speed = 1.34F;
    float reaction_distance = 1;
    float turn_rate = 460;  ///< °/s
    float patience = 5;
    bool unlimited_sight = false;

    bool scatter = true;
    float scatter_threshold = 2;
    float scatter_seconds = 2;
};

struct WalkerParams {
    int count = 0;
    float radius = 0.2F;
    float speed = 1.34F;
    float spread = 0.15F;
    float sight = 2;
    float time_gap = 0.36F;
    float crowding = 1;
    float personal_space = 0.2F;
    float sidestep = 1;
    float stroll_distance = 400;
    float field_cell = 0.1F;

    bool hurry = true;
    float hurry_threshold = 0.5F;
    float hurry_seconds = 6;
};

void describe(ParamTable& table, BoidParams& params);
void describe(ParamTable& table, WalkerParams& params);

}  // namespace throng
