#include "io/load_world.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "io/file_kind.hpp"
#include "io/osm/read_osm.hpp"
#include "io/sumo/read_sumo.hpp"
#include "world/generate.hpp"

namespace throng {
namespace {

#ifdef THRONG_NO_IMPORTERS

void import_map(Scenario& scenario, const LoadProgress& /*progress*/) {
    throw InputError("{}: this Throng was built without THRONG_IMPORTERS, so it reads no maps",
                     scenario.params.world.map);
}

#else

/// The clock of the scenario, and the drivers that SUMO has unless it is told otherwise.
void drive_like_sumo(const SumoScenario& sumo, Params& params) {
    params.seed = sumo.seed.value_or(params.seed);
    params.dt = sumo.step_length;
    params.begin = sumo.begin;
    if (sumo.end || !sumo.traffic.departures.empty())
        params.seconds = sumo.end.value_or(sumo.begin) - sumo.begin;
    params.traffic.model = FollowingModel::Krauss;
    params.traffic.reroute = false;
    params.traffic.route_greed = 1;
    params.traffic.horns = false;
}

void take_sumo(SumoScenario sumo, Scenario& scenario) {
    scenario.world = std::move(sumo.world);
    scenario.input_files.insert(scenario.input_files.end(), sumo.files.begin(), sumo.files.end());
    if (!sumo.is_configured) return;
    drive_like_sumo(sumo, scenario.params);
    drive_like_sumo(sumo, scenario.map_defaults);
    sumo.traffic.overrides = std::move(scenario.traffic.overrides);
    scenario.traffic = std::move(sumo.traffic);
}

void import_map(Scenario& scenario, const LoadProgress& progress) {
    const WorldParams& params = scenario.params.world;
    const FileKind kind = kind_of_file(params.map);
    if (kind == FileKind::Osm) {
        scenario.world = read_osm(params.map, params, progress, scenario.roads);
        scenario.input_files.push_back(params.map);
    } else if (kind == FileKind::SumoNetwork || kind == FileKind::SumoScenario) {
        if (!scenario.roads.empty())
            throw InputError(
                "a [[road]] cannot join a SUMO network, whose lanes are laid out already: use netedit");
        take_sumo(read_sumo(params.map, progress), scenario);
    } else {
        throw InputError("{}: is no OpenStreetMap file, no SUMO file and no floor plan", params.map);
    }
    scenario.warnings = scenario.world.map->report.warnings;
}

#endif

double pavement_kilometres(const Map& map) {
    double metres = 0;
    for (const Road& road : map.network.roads) {
        if (road.pavement > 0 && road.layer >= 0) metres += map.network.lanes[road.lanes.first].path.length;
    }
    return metres / 1000;
}

}  // namespace

void load_world(Scenario& scenario, const LoadProgress& progress) {
    const WorldParams& params = scenario.params.world;
    if (params.map.empty()) {
        const int seed = params.seed != 0 ? params.seed : scenario.params.seed;
        scenario.world = generate_world(params, static_cast<uint64_t>(seed), scenario.roads);
        if (!scenario.roads.empty()) scenario.warnings = scenario.world.map->report.warnings;
    } else {
        import_map(scenario, progress);
    }
    std::ranges::move(make_way_for(scenario.roads, scenario.world), std::back_inserter(scenario.warnings));
}

std::optional<FloorPlan> load_floor_plan([[maybe_unused]] const WorldParams& params) {
#ifndef THRONG_NO_IMPORTERS
    const FileKind kind = kind_of_file(params.map);
    if (kind == FileKind::Dxf || kind == FileKind::Wkt)
        return read_floor_plan(params.map, kind, params.plan_unit);
#endif
    return std::nullopt;
}

void put_up_buildings(Scenario& scenario, size_t earlier) {
    const Obstacles& obstacles = scenario.world.obstacles;
    const std::span<const Building> all = obstacles.buildings();
    const auto is_same = [](const Building& a, const Building& b) {
        return a.rings == b.rings && a.height == b.height;
    };
    if (std::ranges::equal(all.last(earlier), scenario.buildings, is_same)) return;
    std::vector buildings(all.begin(), all.end() - static_cast<ptrdiff_t>(earlier));
    buildings.insert(buildings.end(), scenario.buildings.begin(), scenario.buildings.end());
    Obstacles built(std::move(buildings));
    built.add(obstacles.rocks(), obstacles.placed_walls());
    scenario.world.obstacles = std::move(built);
}

Scenario world_part_of(const Scenario& scenario) {
    Scenario part{.params = scenario.params,
                  .map_defaults = scenario.map_defaults,
                  .world = scenario.world,
                  .roads = scenario.roads,
                  .buildings = scenario.buildings,
                  .traffic = scenario.traffic};
    const auto drop_last = [](auto& items, size_t count) {
        items.resize(items.size() - std::min(count, items.size()));
    };
    drop_last(part.traffic.types, scenario.own_traffic.types);
    drop_last(part.traffic.departures, scenario.own_traffic.departures);
    drop_last(part.traffic.measurements.detectors, scenario.own_traffic.detectors);
    return part;
}

void MapCache::load(Scenario& scenario) {
    const WorldParams& params = scenario.params.world;
    if (params.map.empty()) {
        load_world(scenario, {});
        return;
    }
    const std::scoped_lock lock(mutex_);
    const std::tuple key(params.map, params.driving_side, hash_of(scenario.roads));
    if (!loaded_.contains(key)) {
        Scenario fresh{.params = {.world = params}, .roads = scenario.roads};
        load_world(fresh, {});
        loaded_.emplace(key, std::move(fresh));
    }
    scenario = loaded_.at(key);
}

void suit_populations_to_map(Scenario& scenario) {
    Params& params = scenario.params;
    if (kind_of_file(params.world.map) == FileKind::SumoScenario) {
        if (!scenario.traffic.departures.empty()) return;
        scenario.warnings.push_back(fmt::format("{}: no vehicle departs at or after its begin, {} s",
                                                params.world.map, params.begin));
        return;
    }
    const double lane_kilometres = scenario.world.map->network.lane_kilometres();
    // Three vehicles to a kilometre of lane is light traffic, which on a small map would look empty.
    const double lively = std::min(8 * lane_kilometres, 300.0);
    params.traffic.vehicles = static_cast<int>(std::clamp(3 * lane_kilometres, lively, 20'000.0));
    params.traffic.van.share = 0.12F;
    params.traffic.bus.share = 0.02F;
    params.traffic.lorry.share = 0.03F;

    constexpr double kWalkersPerKilometre = 40;
    // km. To survey more takes many times as long as reading the map, for walkers too few to be seen.
    constexpr double kMostPavement = 3000;
    const double pavement = pavement_kilometres(*scenario.world.map);
    if (pavement <= kMostPavement)
        params.walkers.count = static_cast<int>(std::min(kWalkersPerKilometre * pavement, 10'000.0));

    const Point size = scenario.world.bounds.size();
    const double hectares = size.x * size.y / 1e4;
    params.boids.count = static_cast<int>(std::min(20 * hectares, 5000.0));
    params.lizards.count = static_cast<int>(std::min(std::ceil(hectares / 25), 12.0));
}

}  // namespace throng
