#include "world/generate.hpp"

#include "core/error.hpp"
#include "world/generate/generators.hpp"
#include "world/generate/town_layout.hpp"

namespace throng {
namespace {

/// m of ground round the roads of a grid or a ring.
constexpr double kVergeWidth = 30;

StreetPlan plan_ring(double radius, const WorldParams& params) {
    const auto corners = static_cast<uint32_t>(std::clamp(radius, 20.0, 2000.0));
    StreetPlan plan{.side = side_for(params)};
    std::vector<uint32_t> nodes;
    for (uint32_t i = 0; i < corners; ++i) {
        const double angle = (plan.side == DrivingSide::Right ? kTau : -kTau) * i / corners - kPi / 2;
        nodes.push_back(plan.add_node(Point(radius + kVergeWidth) + direction(angle) * radius));
    }
    nodes.push_back(0);
    plan.add_way(nodes, Street::one_way(1, static_cast<float>(params.speed_limit))).name = "Ring";
    return plan;
}

/// Chords are a little shorter than their arcs, so the radius is corrected until a lap has the length asked
/// for.
RoadNetwork make_ring(const WorldParams& params) {
    double radius = params.length / kTau;
    RoadNetwork ring;
    for (int round = 0; round < 3; ++round) {
        ring = build_network(plan_ring(radius, params));
        radius *= params.length /
                  (static_cast<double>(ring.lanes.front().path.length) + ring.movements.front().path.length);
    }
    // The joint is part of the circle, and no reason to slow down.
    ring.movements.front().path.least_radius = ring.lanes.front().path.least_radius =
        static_cast<float>(radius);
    ring.movements.front().speed_limit = ring.lanes.front().speed_limit;
    return ring;
}

World world_of(RoadNetwork network) {
    World world;
    for (const Lane& lane : network.lanes) world.bounds.add(network.bounds_of(lane.path).grown(kVergeWidth));
    world.map = std::make_shared<const Map>(Map{.network = std::move(network)});
    return world;
}

void build_roads(Map& map, StreetPlan plan, std::span<const DrawnRoad> roads) {
    add_drawn_roads(plan, roads, map.report);
    map.network = build_network(plan);
}

/// A field, a grid or a ring with drawn roads, which goes through the builder whole.
World make_with_roads(const WorldParams& params, std::span<const DrawnRoad> roads) {
    constexpr int kMostBlocks = 100;
    if (params.wrap) throw InputError("world.wrap needs a plain field: roads cannot wrap");
    if (params.generate == Generator::Grid && params.blocks > kMostBlocks)
        throw InputError("a [[road]] can be drawn on a grid of up to {} blocks a side", kMostBlocks);
    StreetPlan plan{.side = side_for(params)};
    if (params.generate == Generator::Grid) plan = plan_grid(params, params.blocks);
    if (params.generate == Generator::Ring) plan = plan_ring(params.length / kTau, params);
    World world;
    if (params.generate == Generator::Field) world.bounds = {params.origin, params.origin + params.size};
    for (const PlanNode& node : plan.nodes) world.bounds.add(Box::around(node.at, kVergeWidth));
    Map map;
    build_roads(map, std::move(plan), roads);
    world.map = std::make_shared<const Map>(std::move(map));
    return world;
}

World make_town(const WorldParams& params, uint64_t seed, std::span<const DrawnRoad> roads) {
    constexpr double kLargestTown = 900;  // km²
    const Point size = glm::max(params.size, TownLayout::kLeastSize);
    if (const double area = size.x * size.y / 1e6; area > kLargestTown) {
        throw InputError(
            "world.size makes a town of {:.0f} km², and the limit is {:.0f} km²: a grid can be larger", area,
            kLargestTown);
    }
    const TownLayout layout(size, params.speed_limit, seed);
    const StreetPlan streets = plan_town_streets(layout, side_for(params));
    TownLand land = fill_town_blocks(layout, streets, seed);
    build_roads(land.map, streets, roads);
    if (size != params.size)
        land.map.report.warn(fmt::format(
            "world.size is too small for a town, and was made {:.0f} by {:.0f} m.", size.x, size.y));
    World world{.bounds = {Point(0), size},
                .map = std::make_shared<const Map>(std::move(land.map)),
                .obstacles = Obstacles(std::move(land.buildings))};
    world.obstacles.add(land.rocks, {});
    return world;
}

}  // namespace

World generate_world(const WorldParams& params, uint64_t seed, std::span<const DrawnRoad> roads) {
    if (!roads.empty() && params.generate != Generator::Town) return make_with_roads(params, roads);
    switch (params.generate) {
        case Generator::Town: return make_town(params, seed, roads);
        case Generator::Grid: return world_of(make_grid(params));
        case Generator::Ring: return world_of(make_ring(params));
        case Generator::Field: break;
    }
    return {.bounds = {params.origin, params.origin + params.size}, .wrap = params.wrap};
}

}  // namespace throng
