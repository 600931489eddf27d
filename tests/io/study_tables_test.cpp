// [[detector]], [[vehicle_type]] and [[trip]], and the roads that a flow's places stand for.
#include <fmt/core.h>

#include "core/error.hpp"
#include "core/random.hpp"
#include "io/scenario/demand_table.hpp"
#include "io/scenario/scenario_file.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/runs.hpp"
#include "world/plan.hpp"

namespace throng::test {
namespace {

/// `entries` begin on line 3.
Scenario grid_with(std::string_view entries) {
    return load_text(fmt::format("world = {{generate = 'grid', blocks = 2}}\ndt = 0.5\n{}", entries),
                     "a.toml", {});
}

constexpr std::string_view kStudyEntries = R"(
[[trip]]
name = "late"
from_road = 0
to_road = 9
time = 12
type = "Bicycle"
[[flow]]
from = [305, 100]
to = [305, 500]
per_hour = 300
end = 100
type = "slow van"
[[flow]]
from_road = 3
to_road = 4
per_hour = 60
[[vehicle_type]]
name = "slow van"
kind = "van"
model = "idm"
length = 5.5
max_speed = "18 km/h"
[[detector]]
name = "abreast"
at = [305, 200]
[[detector]]
name = 7
road = 2
lane = 2
position = -10
period = "5 min"
begin = 60
end = 600
)";

TEST_CASE("a detector lies where it is put") {
    const Scenario scenario = grid_with(kStudyEntries);
    const RoadNetwork& network = scenario.world.map->network;
    const std::vector<Detector>& detectors = scenario.traffic.measurements.detectors;
    REQUIRE(detectors.size() == 2);
    REQUIRE(detectors[0].lanes.size() == 2);
    const Pose pose = network.pose_at(network.lanes[detectors[0].lanes[0]].path, detectors[0].position);
    CHECK(glm::distance(pose.at, Point(305, 200)) < 2);
    CHECK(degrees(pose.heading) == Approx(90));
    CHECK(detectors[0].period == 60);

    const uint32_t inner = network.roads[2].lanes.first + 1;
    CHECK(detectors[1].id == "7");
    CHECK(detectors[1].lanes == std::vector{inner});
    CHECK(detectors[1].position == Approx(network.lanes[inner].path.length - 10));
    CHECK(detectors[1].period == 300);
}

TEST_CASE("vehicles are of the type that their flow or trip names") {
    Simulation simulation(grid_with(kStudyEntries), {.backend = WaveBackend::Cpu});
    CHECK(simulation.origin().traffic.types.at(0).model == FollowingModel::Idm);
    std::map<VehicleKind, Body> fastest;
    for (int step = 0; step < 200; ++step) {
        simulation.step();
        for (const Body& body : bodies_of(simulation, AgentKind::Vehicle)) {
            const auto kind = static_cast<VehicleKind>(body.type);
            if (kind == VehicleKind::Bicycle) REQUIRE(simulation.tick().time > 12);
            if (body.speed > fastest[kind].speed) fastest[kind] = body;
        }
    }
    CHECK(fastest[VehicleKind::Van].speed == Approx(5).margin(0.05));
    CHECK(fastest[VehicleKind::Van].length == 5.5F);
    CHECK(fastest[VehicleKind::Bicycle].speed == Approx(5.5).margin(0.05));
    CHECK(fastest[VehicleKind::Bicycle].width == 0.65F);
}

TEST_CASE("types, trips, flows and detectors are saved as they are") {
    Scenario original = grid_with(kStudyEntries);
    Scenario again = load_text(scenario_text(original, ""), "a.toml", {});
    CHECK(hash_of(again.traffic) == hash_of(original.traffic));
}

TEST_CASE("a faulty type, trip or detector is refused with its line and cause") {
    const auto [text, cause] = GENERATE(table<const char*, const char*>({
        {"[[trip]]\nfrom_road = 1\nto_road = 2\ntype = 'bicicle'",
         "a.toml:6: there is no vehicle type 'bicicle'; did you mean 'bicycle'"},
        {"[[trip]]\nfrom_road = 1\nto_road = 2\nper_hour = 5", "a.toml:6: unknown key 'per_hour'"},
        {"[[vehicle_type]]\nname = 'a'\n[[vehicle_type]]\nname = 'a'",
         "a.toml:6: there are two vehicle types 'a'"},
        {"[[vehicle_type]]\nname = 'a'\nmodel = 'wiedemann'", "linear, krauss, idm"},
        {"[[vehicle_type]]\nname = 'a'\nlength = 0", "a.toml:5: length = 0 is out of range"},
        {"[[detector]]\nroad = 1", "needs the key 'name'"},
        {"[[detector]]\nname = 'a'\nroad = 1\nlane = 3",
         "a.toml:6: lane = 3 is out of range: it takes 1 to 2"},
        {"[[detector]]\nname = 'a'\nroad = 1\nposition = 900", "position = 900 is out of range"},
        {"[[detector]]\nname = 'a'\nroad = 1\nperiod = 0.001", "1 s at least"},
        {"[[detector]]\nname = 'a'\nroad = 1\nbegin = 9\nend = 9", "end must come after begin"},
        {"[[detector]]\nname = 'a'\nroad = 1\n[[detector]]\nname = 'a'\nroad = 2",
         "a.toml:7: there are two detectors 'a'"},
    }));
    CHECK_THROWS_WITH(grid_with(text), mentions(cause));
}

TEST_CASE("a long type keeps to the roads that are laid out for it") {
    const Scenario scenario =
        grid_with("[[vehicle_type]]\nname = 'a'\nlength = 9\n[[vehicle_type]]\nname = 'b'\nlength = 18");
    CHECK(scenario.traffic.types.at(0).vehicle_class == VehicleClass::Truck);
    REQUIRE(scenario.warnings.size() == 1);
    CHECK_THAT(scenario.warnings[0], mentions("a.toml:6") && mentions("'b' may touch others"));
}

TEST_CASE("a table of demand may name types, and is not refused for other words there") {
    const ScratchFolder folder;
    folder.write("od.csv", "from_road,to_road,per_hour,Type\n2,5,60,bus\n2,5,60,\n2,5,60,commuter\n");
    const Scenario scenario = load_input(
        folder.write("a.toml", "world = {generate = 'grid', blocks = 2}\n[[demand]]\nfile = 'od.csv'"));
    const TrafficSetup& setup = scenario.traffic;
    CHECK(setup.types.at(setup.departures.at(0).types.at(0).index).kind == VehicleKind::Bus);
    CHECK(setup.departures.at(1).types.empty());
    CHECK(setup.departures.at(2).types.empty());
    CHECK_THAT(scenario.warnings.at(0), mentions("'commuter' is no vehicle type"));
}

TEST_CASE("world.seed keeps the town while the run's seed varies") {
    const auto map_of = [](double seed, double world_seed) {
        Map map = *load_input("town", with_settings({{"seed", seed}, {"world.seed", world_seed}})).world.map;
        return hash_of(map);
    };
    CHECK(map_of(2, 1) == map_of(1, 0));
    CHECK(map_of(2, 0) != map_of(1, 0));
}

/// Blocks of 80 m whose streets are one-way, missing or closed to lorries at random.
Scenario patchy_streets(uint64_t seed) {
    constexpr uint32_t kSide = 6;
    Random random(seed, "streets");
    StreetPlan plan;
    for (uint32_t i = 0; i < kSide * kSide; ++i)
        plan.nodes.push_back({.at = Point(i % kSide, i / kSide) * 80.0, .id = i + 1, .keep = true});
    for (uint32_t i = 0; i < kSide * kSide; ++i) {
        for (const uint32_t next : {i % kSide + 1 < kSide ? i + 1 : kNone, i + kSide}) {
            if (next >= kSide * kSide || random.chance(0.15)) continue;
            Street street = random.chance(0.8) ? Street::one_way(1, 10) : Street::two_way(1, 10);
            if (random.chance(0.2)) street.directions[0].lanes[0].allowed &= ~mask_of(VehicleClass::Truck);
            plan.add_way(random.chance(0.5) ? std::vector{i, next} : std::vector{next, i}, street);
        }
    }
    Scenario scenario = load_text("world.size = [500, 500]\ndt = 1", "a.toml", {});
    scenario.world.map = std::make_shared<const Map>(Map{.network = build_network(plan)});
    return scenario;
}

TEST_CASE("an OpenStreetMap road whose index has shifted is still found, with a warning") {
    StreetPlan plan;
    for (uint32_t way = 0; way < 3; ++way)
        plan.add_way({plan.add_node({0, 50 * way}), plan.add_node({200, 50 * way})}, Street::one_way(1, 10),
                     70 + way);
    const RoadNetwork network = build_network(plan);
    RoadFinder roads(network);
    CHECK(network.roads[roads.road_named("71#9")].osm_way == 71);
    CHECK_THAT(roads.warnings().at(0), mentions("no road '71#9'"));
    CHECK_THROWS_WITH(roads.road_named("75#1"), mentions("no road '75#1'"));
}

/// The least distance in all from two places to roads that a route joins. Every road has one lane.
double least_detour(const RoadNetwork& network, ClassMask access,
                    FunctionRef<double(uint32_t, uint32_t)> detour) {
    double least = INFINITY;
    for (uint32_t start = 0; start < network.lanes.size(); ++start) {
        if ((network.lanes[start].allowed & access) == 0) continue;
        std::vector<uint32_t> reached{start};
        for (size_t i = 0; i < reached.size(); ++i) {
            least = std::min(least, detour(network.lanes[start].road, network.lanes[reached[i]].road));
            for (const uint32_t index : network.lanes[reached[i]].movements) {
                const Movement& movement = network.movements[index];
                if ((movement.allowed & access) != 0 && std::ranges::count(reached, movement.to) == 0)
                    reached.push_back(movement.to);
            }
        }
    }
    return least;
}

TEST_CASE("the places of a trip stand for the nearest roads that its vehicle has a route between") {
    const uint64_t seed = GENERATE(1, 2, 3, 4);
    Scenario scenario = patchy_streets(seed);
    const RoadNetwork& network = scenario.world.map->network;
    scenario.traffic.types = {{.id = "car"}, {.id = "lorry", .vehicle_class = VehicleClass::Truck}};
    RoadFinder roads(network);
    Random random(seed, "places");
    const auto distance_to = [&](uint32_t road, Point place) {
        const Path& path = network.lanes[network.roads[road].lanes.first].path;
        return glm::distance(network.point_at(path, network.nearest_on(path, place)), place);
    };
    int moved = 0;
    for (uint32_t i = 0; i < 40; ++i) {
        const Point from{random.uniform(0, 400), random.uniform(0, 400)};
        const Point to{random.uniform(0, 400), random.uniform(0, 400)};
        add_flow({.from = from, .to = to, .type = i % 2}, scenario, roads, "a.toml", i);
        const std::vector<uint32_t>& via = scenario.traffic.departures.back().via;
        const auto detour = [&](uint32_t first, uint32_t last) {
            const std::array ends{distance_to(first, from), distance_to(last, to)};
            return ends[0] + ends[1] + (std::max(ends[0], ends[1]) > kFurthestFromRoad ? 1e4 : 0);
        };
        CAPTURE(seed, i);
        CHECK(detour(via[0], via[1]) ==
              Approx(least_detour(network, mask_of(scenario.traffic.types[i % 2].vehicle_class), detour)));
        moved += via != std::vector{nearest_road(network, from), nearest_road(network, to)} ? 1 : 0;
    }
    CHECK(moved > 5);
    Simulation simulation(scenario, {.backend = WaveBackend::Cpu});
    run_steps(simulation, 120);
    CHECK(figure_of(simulation, "traffic.inserted") == 40);
}

TEST_CASE("trips between places anywhere in Helsinki have routes", "[real]") {
    const auto path = real_input("maps/helsinki.osm.pbf");
    if (!path) return;
    std::string text = fmt::format("dt = 1\nworld.map = '{}'\n", path->string());
    Random random(1, "zones");
    const auto zone = [&] {
        const double latitude = random.uniform(60.166, 60.177);
        return fmt::format("{{lat = {}, lon = {}}}", latitude, random.uniform(24.938, 24.952));
    };
    for (int i = 0; i < 200; ++i) {
        text += "[[trip]]\nfrom = " + zone();
        text += fmt::format("\nto = {}\ntype = '{}'\n", zone(), i % 4 == 0 ? "lorry" : "car");
    }
    Simulation simulation = simulation_of(text);
    run_steps(simulation, 5);
    CHECK(figure_of(simulation, "traffic.unroutable") == 0);
}

}  // namespace
}  // namespace throng::test
