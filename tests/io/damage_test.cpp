// Snapshots and recordings whose checksum holds, but whose contents make no sense.
#include <cstring>
#include <functional>

#include "core/error.hpp"
#include "io/snapshot.hpp"
#include "sim/memory.hpp"
#include "sim/random_edit.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/runs.hpp"

namespace throng::test {
namespace {

constexpr std::string_view kSmallCity = R"(
dt = 0.5
world = {generate = "grid", blocks = 2}
traffic.vehicles = 12
boids.count = 3
walkers.count = 3
lizards.count = 1
emitter = [{at = [40, 50]}]
listener = [{at = [50, 50]}]
accident = [{time = 1, vehicle = 1}]
flow = [{from_road = "0", to_road = "5", per_hour = 900}]
)";

Simulation reopened(Scenario origin, std::string state = "", Recording recording = {}) {
    return Simulation(scenario_in_snapshot({.contents = snapshot_contents(std::move(origin), std::move(state),
                                                                          std::move(recording))}),
                      {.backend = WaveBackend::Cpu});
}

TEST_CASE("a snapshot whose map makes no sense is refused") {
    using Damage = void (*)(RoadNetwork&);
    const auto [thing, damage] = GENERATE(table<const char*, Damage>({
        {"a road", [](RoadNetwork& all) { all.roads[0].to = all.junctions.size(); }},
        {"a road", [](RoadNetwork& all) { all.roads[0].lanes = {kNone, 2}; }},
        {"a road", [](RoadNetwork& all) { std::memset(&all.roads[0].slip, 2, 1); }},
        {"a lane", [](RoadNetwork& all) { all.lanes[0].speed_limit = NAN; }},
        {"a path", [](RoadNetwork& all) { all.vertices.pop_back(); }},
        {"a signal plan", [](RoadNetwork& all) { all.plans[0].phases.clear(); }},
        {"a junction's table", [](RoadNetwork& all) { all.conflicts[0].other = 1000; }},
        {"a way across", [](RoadNetwork& all) { all.movements[0].turn = Turn{9}; }},
    }));
    Scenario scenario = load_text(kSmallCity, "city", {});
    Map map = *scenario.world.map;
    damage(map.network);
    scenario.world.map = std::make_shared<const Map>(std::move(map));
    CHECK_THROWS_WITH(reopened(scenario), mentions(std::string("the snapshot is damaged: ") + thing));
}

TEST_CASE("a snapshot whose scenario or recording makes no sense is refused") {
    using Damage = void (*)(Scenario&);
    const auto [thing, damage] = GENERATE(table<const char*, Damage>({
        {"the map", [](Scenario& it) { it.world.bounds.max.x = INFINITY; }},
        {"a rock", [](Scenario& it) { it.rocks = {{{1, 1}, NAN}}; }},
        {"a departure", [](Scenario& it) { it.traffic.departures[0].via[1] = 1000; }},
        {"a detector",
         [](Scenario& it) {
             it.traffic.measurements.detectors.resize(
                 kMostSummedLanes / it.world.map->network.lanes.size() + 1, {.kind = DetectorKind::EdgeData});
         }},
        {"a wave", [](Scenario& it) { it.waves.emitters[0].source = Source{99}; }},
        {"a crowd", [](Scenario& it) { it.walkers.goals = {{"no corners"}}; }},
        {"a command", [](Scenario& it) { it.recording.commands = {{0, PlayerCommand(HoldControls{NAN})}}; }},
        {"a parameter",
         [](Scenario& it) {
             it.events = {{9, SetParam{"boids.flying", true}}};
             std::memset(&std::get<bool>(std::get<SetParam>(it.events[0].command).value), 2, 1);
         }},
        {"the recording", [](Scenario& it) { it.recording.hashes = {{2, 0}, {1, 0}}; }},
    }));
    Scenario scenario = load_text(kSmallCity, "city", {});
    damage(scenario);
    // A copy would read the damaged flag.
    const Recording recording = scenario.recording;
    CHECK_THROWS_WITH(reopened(std::exchange(scenario, {}), "", recording),
                      mentions(std::string("the snapshot is damaged: ") + thing));
}

/// Overwrites every `stride`th word from `first` on, one at a time. Each result must be refused as damaged
/// or run on, and most must be refused.
void check_overwriting(const std::string& sound, size_t first, size_t stride,
                       const std::function<Scenario(std::string)>& scenario_with) {
    int refusals = 0;
    int runs = 0;
    for (size_t place = first; place + 4 <= sound.size(); place += stride) {
        CAPTURE(place);
        try {
            const std::string_view nonsense = "\xfe\xff\xff\x7f";  // NaN, or a far index
            Simulation damaged(scenario_with(std::string(sound).replace(place, 4, nonsense)),
                               {.backend = WaveBackend::Cpu});
            run_steps(damaged, 3);
            ++runs;
        } catch (const InputError& error) {
            REQUIRE_THAT(error.what(), mentions("the snapshot is damaged"));
            ++refusals;
        }
    }
    CHECK(refusals > runs);
}

TEST_CASE("a state with any of its words overwritten is refused, or runs on") {
    Simulation simulation = simulation_of(kSmallCity);
    run_steps(simulation, 10);
    Params params;
    // The parameters come first, twice. An odd stride meets each field of the longer lists sooner or later.
    check_overwriting(bytes_of(simulation), 2 * bytes_of(params).size(), 37, [&](std::string state) {
        Scenario scenario = simulation.origin();
        scenario.saved_state = std::move(state);
        return scenario;
    });
}

TEST_CASE("a snapshot of format 1 that is cut, or has any of its words overwritten, is refused or runs on") {
    const std::string sound =
        unpack_snapshot(contents_of(THRONG_SOURCE "/tests/fixtures/format-1/commands.snap")).contents;
    for (size_t length = 0; length < sound.size(); length += 101)
        CHECK_THROWS_AS(scenario_in_snapshot({1, sound.substr(0, length)}), InputError);
    check_overwriting(sound, 0, 101,
                      [](std::string contents) { return scenario_in_snapshot({1, std::move(contents)}); });
}

TEST_CASE("a state with a field from a later Throng opens, and names what it leaves out") {
    Simulation simulation = simulation_of(kSmallCity);
    Column file;
    Column& state = Archive::save(simulation, file, "");
    double tide = 1;
    Archive::save(tide, *state.find("waves"), "tide");
    Simulation copy = reopened(simulation.origin(), pack_columns(state));
    CHECK(copy.hash() == simulation.hash());
    CHECK_THAT(copy.take_warnings().at(0), mentions("leaves out: waves.tide"));
}

TEST_CASE("no state that a run comes to is taken for damaged") {
    Simulation simulation = on_the_cpu("town", {{"dt", 0.5},
                                                {"world.size", Point(500, 400)},
                                                {"traffic.vehicles", 150.0},
                                                {"traffic.trips_per_hour", 2000.0},
                                                {"boids.count", 50.0},
                                                {"walkers.count", 50.0}});
    Simulation copy = reopened(simulation.origin());
    for (int step = 0; step < 400; ++step) {
        try {
            if (step % 4 == 0) simulation.apply(random_edit(simulation).command);
        } catch (const InputError& refusal) {
            CHECK_THAT(refusal.what(), !mentions("no sense"));
        }
        simulation.step();
        restore(copy, bytes_of(simulation));
    }
    CHECK(copy.hash() == simulation.hash());
}

}  // namespace
}  // namespace throng::test
