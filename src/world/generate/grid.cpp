// A grid has only nine kinds of junction. They are built once, as a grid of two blocks a side, and then
// stamped out, sharing their vertices, conflicts and signal plans.
#include <algorithm>
#include <map>

#include "world/generate/generators.hpp"
#include "world/plan.hpp"

namespace throng {
namespace {

constexpr double kBlockSize = 300;  // m
constexpr uint32_t kGridLanes = 2;
/// East, north, west, south.
constexpr std::array<glm::ivec2, 4> kCompass{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

class GridStamper {
public:
    GridStamper(RoadNetwork pattern, int blocks) : pattern_(std::move(pattern)), blocks_(blocks) {
        grid_.side = pattern_.side;
        grid_.vertices = pattern_.vertices;
        grid_.conflicts = pattern_.conflicts;
        grid_.plans = pattern_.plans;
        grid_.outlines = pattern_.outlines;
        const size_t junctions = static_cast<size_t>(blocks + 1) * (blocks + 1);
        const Junction& busiest = *std::ranges::max_element(pattern_.junctions, {}, &Junction::arms);
        leaving_.resize(junctions, {kNone, kNone, kNone, kNone});
        grid_.junctions.reserve(junctions);
        grid_.roads.reserve(4 * junctions);
        grid_.lanes.reserve(4 * junctions * kGridLanes);
        grid_.movements.reserve(junctions * busiest.movements.count);
        grid_.crossings.reserve(4 * junctions);
        grid_.crossing_spans.reserve(2 * junctions * busiest.movements.count);
    }

    RoadNetwork run() {
        for (int i = 0; i < static_cast<int>(leaving_.size()); ++i) add_roads_into(cell_of(i));
        for (Road& road : grid_.roads)
            road.opposite = leaving_[road.to][compass_of(cell_of(road.from) - cell_of(road.to))];
        for (int i = 0; i < static_cast<int>(leaving_.size()); ++i) add_junction(cell_of(i));
        grid_.index_movements();
        return std::move(grid_);
    }

private:
    glm::ivec2 cell_of(uint32_t index) const { return {index % (blocks_ + 1), index / (blocks_ + 1)}; }
    uint32_t index_of(glm::ivec2 cell) const { return cell.y * (blocks_ + 1) + cell.x; }
    static size_t compass_of(glm::ivec2 step) { return std::ranges::find(kCompass, step) - kCompass.begin(); }

    glm::ivec2 kind_of(glm::ivec2 cell) const { return glm::min(cell, 1) + cell / blocks_; }
    static glm::ivec2 kind_of(const Junction& model) {
        return {(model.osm_node - 1) % 3, (model.osm_node - 1) / 3};
    }
    const Junction& model_of(glm::ivec2 cell) const {
        return *std::ranges::find(pattern_.junctions, kind_of(cell),
                                  [](const Junction& model) { return kind_of(model); });
    }
    Point shift_of(glm::ivec2 cell) const { return Point(cell - kind_of(cell)) * kBlockSize; }
    glm::ivec2 step_of(const Road& model) const {
        return kind_of(pattern_.junctions[model.to]) - kind_of(pattern_.junctions[model.from]);
    }

    /// The pattern's road that runs by `step` into the cell's junction, or out of it.
    const Road& model_road(glm::ivec2 cell, glm::ivec2 step, bool into) const {
        return *std::ranges::find_if(pattern_.roads, [&](const Road& road) {
            return kind_of(pattern_.junctions[into ? road.to : road.from]) == kind_of(cell) &&
                   step_of(road) == step;
        });
    }

    void add_road(glm::ivec2 from, glm::ivec2 to) {
        const Road& start = model_road(from, to - from, false);
        const Road& end = model_road(to, to - from, true);
        Road road = end;
        road.from = index_of(from);
        road.to = index_of(to);
        road.lanes.first = static_cast<uint32_t>(grid_.lanes.size());
        for (uint32_t i = 0; i < kGridLanes; ++i) {
            Lane lane = pattern_.lanes[end.lanes.first + i];
            const Point first = pattern_.lanes[start.lanes.first + i].path.origin + shift_of(from);
            const auto [shape, is_new] = shapes_.try_emplace({start.lanes.first + i, end.lanes.first + i});
            if (is_new) {
                const Pose last = pattern_.pose_at(lane.path, lane.path.length);
                shape->second = grid_.add_path(
                    std::array{Pose{first, last.heading}, Pose{last.at + shift_of(to), last.heading}});
            }
            lane.path = shape->second;
            lane.path.origin = first;
            lane.road = static_cast<uint32_t>(grid_.roads.size());
            lane.inner = i + 1 < kGridLanes ? road.lanes.first + i + 1 : kNone;
            lane.outer = i > 0 ? road.lanes.first + i - 1 : kNone;
            lane.allowed &= pattern_.lanes[start.lanes.first + i].allowed;
            grid_.lanes.push_back(lane);
        }
        leaving_[road.from][compass_of(to - from)] = static_cast<uint32_t>(grid_.roads.size());
        grid_.roads.push_back(road);
    }

    /// In the pattern's order, so that the junction's movements stay in order of their lanes.
    void add_roads_into(glm::ivec2 cell) {
        for (const Road& model : pattern_.roads) {
            if (kind_of(pattern_.junctions[model.to]) == kind_of(cell)) add_road(cell - step_of(model), cell);
        }
    }

    /// The grid's counterpart of a road of the pattern that starts or ends at the cell's model.
    uint32_t road_like(uint32_t model_index, glm::ivec2 cell) const {
        const Road& model = pattern_.roads[model_index];
        const bool leaves = kind_of(pattern_.junctions[model.from]) == kind_of(cell);
        return leaving_[index_of(leaves ? cell : cell - step_of(model))][compass_of(step_of(model))];
    }

    uint32_t lane_like(uint32_t model, glm::ivec2 cell) const {
        const uint32_t road = pattern_.lanes[model].road;
        return grid_.roads[road_like(road, cell)].lanes.first + model - pattern_.roads[road].lanes.first;
    }

    void add_junction(glm::ivec2 cell) {
        const Junction& model = model_of(cell);
        const Point shift = shift_of(cell);
        Junction junction = model;
        junction.centre += shift;
        junction.osm_node = 0;
        junction.movements.first = static_cast<uint32_t>(grid_.movements.size());
        junction.crossings.first = static_cast<uint32_t>(grid_.crossings.size());
        for (const uint32_t index : model.movements) {
            Movement& movement = grid_.movements.emplace_back(pattern_.movements[index]);
            movement.path.origin += shift;
            movement.from = lane_like(movement.from, cell);
            movement.to = lane_like(movement.to, cell);
            movement.junction = index_of(cell);
            movement.allowed &= grid_.lanes[movement.from].allowed & grid_.lanes[movement.to].allowed;
        }
        for (const uint32_t index : model.crossings) {
            Crossing& crossing = grid_.crossings.emplace_back(pattern_.crossings[index]);
            crossing.a += shift;
            crossing.b += shift;
            crossing.junction = index_of(cell);
            crossing.road = road_like(crossing.road, cell);
            crossing.spans.first = static_cast<uint32_t>(grid_.crossing_spans.size());
            for (const uint32_t span : pattern_.crossings[index].spans) {
                grid_.crossing_spans.emplace_back(pattern_.crossing_spans[span]).movement +=
                    junction.movements.first - model.movements.first;
            }
        }
        grid_.junctions.push_back(junction);
    }

    RoadNetwork pattern_;
    int blocks_;
    RoadNetwork grid_;
    std::map<std::pair<uint32_t, uint32_t>, Path>
        shapes_;                                    ///< by the pattern's lanes at the start and the end
    std::vector<std::array<uint32_t, 4>> leaving_;  ///< the roads, by junction and kCompass
};

}  // namespace

StreetPlan plan_grid(const WorldParams& params, int blocks) {
    StreetPlan plan{.side = side_for(params)};
    const int side = blocks + 1;
    for (int i = 0; i < side * side; ++i) {
        const glm::ivec2 cell(i % side, i / side);
        const bool corner = cell.x % blocks == 0 && cell.y % blocks == 0;
        plan.nodes.push_back({.at = Point(cell) * kBlockSize,
                              .id = i + 1,
                              .sign = corner ? Sign::None : Sign::Signal,
                              .keep = true});
    }
    Street street = Street::two_way(kGridLanes, static_cast<float>(params.speed_limit));
    street.road_class = RoadClass::Secondary;
    street.lane_width = 3.4F;
    for (int i = 0; i < side; ++i) {
        std::vector<uint32_t> row;
        std::vector<uint32_t> column;
        for (int k = 0; k < side; ++k) {
            row.push_back(side * i + k);
            column.push_back(side * k + i);
        }
        plan.add_way(std::move(row), street);
        plan.add_way(std::move(column), street);
    }
    return plan;
}

RoadNetwork make_grid(const WorldParams& params) {
    return GridStamper(build_network(plan_grid(params, 2)), params.blocks).run();
}

}  // namespace throng
