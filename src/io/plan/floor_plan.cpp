#include "io/plan/floor_plan.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "io/files.hpp"
#include "io/plan/geos.hpp"
#include "io/scenario/scenario_file.hpp"
#include "world/drawn.hpp"
#include "world/obstacles.hpp"

namespace throng {
namespace {

constexpr double kWidestPlan = 10'000;  // m

/// Drawings are often made in metres from a template that says millimetres, or the other way round.
double unit_of(Drawing& drawing, double across) {
    constexpr double kLeastLikely = 3;    // m
    constexpr double kMostLikely = 2000;  // m
    const double stated = drawing.unit > 0 ? drawing.unit : 1;
    double unit = stated;
    if (across * stated < kLeastLikely) unit = 1;
    if (across * stated > kMostLikely) unit = 0.001;
    if (unit != stated) {
        drawing.warnings.push_back(fmt::format(
            "the plan would be {:.4g} m across, so it is read in {}; world.plan_unit sets its unit",
            across * stated, unit == 1 ? "metres" : "millimetres"));
    }
    return unit;
}

/// Returns the bounds.
Box bring_to_metres(Drawing& drawing, double unit) {
    Box box;
    size_t count = 0;
    const auto for_each_line = [&](const auto& visit) {
        for (PlanLine& line : drawing.lines) {
            visit(line.points);
            std::ranges::for_each(line.holes, visit);
        }
    };
    for_each_line([&](const Line& line) {
        if (!std::ranges::all_of(line, [](Point point) { return std::isfinite(point.x + point.y); }))
            throw InputError("a coordinate is no number");
        box.add(bounds_of(line));
        count += line.size();
    });
    if (count > kMostPlanPoints)
        throw InputError("the plan has more than the limit of {} points", kMostPlanPoints);
    if (box.empty()) throw InputError("the plan has no lines, or all its layers are hidden");
    const double across = std::max(box.size().x, box.size().y);
    if (unit == 0) unit = unit_of(drawing, across);
    if (across * unit > kWidestPlan)
        throw InputError("the plan is {:.4g} m across, and the limit is {} m", across * unit, kWidestPlan);
    for_each_line([&](Line& line) {
        for (Point& point : line) point = to_millimetres(point * unit);
        line.erase(std::ranges::unique(line).begin(), line.end());
    });
    return {box.min * unit, box.max * unit};
}

bool is_ring(const Line& line) {
    return line.size() > 3 && line.front() == line.back();
}

std::string place_of_line(const Line& line) {
    return fmt::format("at ({:.1f}, {:.1f})", line.front().x, line.front().y);
}

class PlanConverter {
public:
    explicit PlanConverter(Drawing drawing)
        : lines_(std::move(drawing.lines)), plan_{.warnings = std::move(drawing.warnings)} {}

    FloorPlan run() {
        add_walkable_area();
        for (const PlanLine& wall : lines_of(PlanRole::Wall)) add_wall(wall.points);
        for (const PlanLine& obstacle : lines_of(PlanRole::Obstacle)) add_obstacle(obstacle.points);
        for (const PlanLine& exit : lines_of(PlanRole::Exit)) add_exit(exit.points);
        for (const PlanLine& distribution : lines_of(PlanRole::Distribution)) add_crowd(distribution.points);
        return std::move(plan_);
    }

private:
    /// With loose lines joined, and the outlines of areas closed across a narrow gap.
    std::vector<PlanLine> lines_of(PlanRole role) const {
        constexpr double kNarrowGap = 0.1;  // m
        std::vector<PlanLine> whole;
        std::vector<Line> open;
        for (const PlanLine& line : lines_) {
            if (line.role != role || line.points.size() < 2) continue;
            if (is_ring(line.points)) {
                std::erase_if(whole.emplace_back(line).holes, std::not_fn(is_ring));
            } else {
                open.push_back(line.points);
            }
        }
        for (Line& line : merged_lines(open)) {
            if (role != PlanRole::Wall && line.size() > 3 &&
                glm::distance(line.front(), line.back()) < kNarrowGap)
                line.back() = line.front();
            whole.push_back({role, std::move(line)});
        }
        return whole;
    }

    void warn(std::string text) {
        constexpr size_t kMostWarnings = 20;
        if (plan_.warnings.size() < kMostWarnings) plan_.warnings.push_back(std::move(text));
    }

    void add_walkable_area() {
        std::vector<PlanLine> areas;
        for (PlanLine& line : lines_of(PlanRole::Walkable)) {
            if (is_ring(line.points)) {
                areas.push_back(std::move(line));
                continue;
            }
            warn(fmt::format("the outline of the walkable area is open {}, and is read as a wall",
                             place_of_line(line.points)));
            add_wall(line.points);
        }
        const std::vector<PlanLine> united = united_areas(areas);
        for (const PlanLine& area : united) {
            add_wall(area.points);
            for (const Line& hole : area.holes) {
                const bool holds_island = std::ranges::any_of(united, [&](const PlanLine& other) {
                    return &other != &area && polygon_contains(hole, other.points.front());
                });
                holds_island ? add_wall(hole) : add_obstacle(hole);
            }
        }
    }

    static Places places_of(Line line) {
        std::ranges::transform(line, line.begin(), to_millimetres);
        return {std::move(line)};
    }

    void add_wall(const Line& line) {
        Places places = places_of(line);
        if (!walls_along(places.points).empty())
            plan_.entries.push_back({"wall", {{"points", std::move(places)}}});
    }

    /// The corners, or else nothing and a warning that ends with `instead`.
    std::optional<Polygon> outline_of(const Line& line, std::string_view what, std::string_view instead) {
        try {
            if (!is_ring(line)) throw InputError("the outline is open");
            return building_from(places_of(line).points, 0).rings.front();
        } catch (const InputError& error) {
            warn(fmt::format("the {} {} is {}: {}", what, place_of_line(line), instead, error.what()));
            return std::nullopt;
        }
    }

    void add_obstacle(const Line& line) {
        constexpr double kObstacleHeight = 2.2;  // m, as walls are drawn
        const std::optional<Polygon> outline = outline_of(line, "obstacle", "read as a wall");
        if (!outline) {
            add_wall(line);
            return;
        }
        plan_.entries.push_back({"building", {{"points", Places{*outline}}, {"height", kObstacleHeight}}});
    }

    /// A straight line stands for a strip along it.
    void add_exit(Line line) {
        constexpr double kHalfDepth = 0.3;  // m
        if (line.size() == 2) {
            const Point side = left_of(glm::normalize(line[1] - line[0])) * kHalfDepth;
            line = {line[0] - side, line[1] - side, line[1] + side, line[0] + side, line[0] - side};
        }
        const std::optional<Polygon> outline = outline_of(line, "exit", "left out");
        if (!outline) return;
        exits_.push_back(fmt::format("exit {}", exits_.size() + 1));
        plan_.entries.push_back({"goal", {{"name", exits_.back()}, {"area", Places{*outline}}}});
    }

    void add_crowd(const Line& line) {
        constexpr double kDensity = 0.5;  // persons a square metre
        const std::optional<Polygon> outline = outline_of(line, "distribution", "left out");
        if (!outline) return;
        DocumentEntry& crowd = plan_.crowds.emplace_back(DocumentEntry{
            "crowd", {{"area", Places{*outline}}, {"count", std::ceil(signed_area(*outline) * kDensity)}}});
        if (!exits_.empty()) crowd.fields.push_back({.key = "goal", .value = exits_, .words = exits_});
    }

    std::vector<PlanLine> lines_;
    FloorPlan plan_;
    std::vector<std::string> exits_;
};

}  // namespace

FloorPlan read_floor_plan(const std::string& path, FileKind kind, double unit) {
    constexpr double kPlanMargin = 2;      // m
    constexpr double kFurthestPlan = 9e6;  // m from the origin
    const std::string text = read_text(path, kLargestPlan);
    Drawing drawing = kind == FileKind::Dxf ? read_dxf(text, path) : read_wkt(text, path);
    FloorPlan plan;
    blame(path, [&] {
        const Box box = bring_to_metres(drawing, unit);
        if (!Box::around({}, kFurthestPlan).contains(box.centre()))
            throw InputError("the plan lies over {} km from (0, 0)", kFurthestPlan / 1000);
        plan = PlanConverter(std::move(drawing)).run();
        plan.bounds = {glm::floor(box.min - kPlanMargin), glm::ceil(box.max + kPlanMargin)};
    });
    for (std::string& warning : plan.warnings) warning = fmt::format("{}: {}", path, warning);
    return plan;
}

}  // namespace throng
