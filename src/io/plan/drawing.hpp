// The lines of a floor plan, in the file's own units.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/polyline.hpp"
#include "core/report.hpp"

namespace throng {

constexpr size_t kLargestPlan = size_t{64} << 20U;  ///< bytes
constexpr size_t kMostPlanPoints = 200'000;

/// What a line stands for. All but the first are JuPedSim's.
enum class PlanRole : uint8_t { Wall, Walkable, Obstacle, Exit, Distribution };

struct PlanLine {
    PlanRole role = PlanRole::Wall;
    Line points;              ///< closed if it ends where it began
    std::vector<Line> holes;  ///< only in WKT
};

struct Drawing {
    std::vector<PlanLine> lines;
    double unit = 0;  ///< m, if the file says
    Messages warnings;
};

/// Each throws InputError with `path` and the line.
Drawing read_dxf(std::string_view text, const std::string& path);
Drawing read_wkt(std::string_view text, const std::string& path);

}  // namespace throng
