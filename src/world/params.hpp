#pragma once

#include <cstdint>
#include <string>

#include "core/vec.hpp"

namespace throng {

class ParamTable;

enum class Generator : uint8_t { Field, Town, Grid, Ring };
enum class SideChoice : uint8_t { Auto, Right, Left };

struct WorldParams {
    Point size{400, 400};
    bool wrap = false;
    std::string map;
    Generator generate = Generator::Field;
    int seed = 0;  ///< 0 takes the run's
    int blocks = 30;
    double length = 1000;
    double speed_limit = 13.9;
    SideChoice driving_side = SideChoice::Auto;
    Point origin{};
    double plan_unit = 0;  ///< 0 takes the file's

    bool operator==(const WorldParams&) const = default;
};

void describe(ParamTable& table, WorldParams& params);
void validate(const WorldParams& params);

}  // namespace throng
