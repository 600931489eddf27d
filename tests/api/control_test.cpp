// What a program's commands do to signals and single vehicles.
#include "api/cities.hpp"
#include "api/internals.hpp"
#include "core/random.hpp"
#include "support/files.hpp"

namespace throng::test {
namespace {

using EventType = Simulator::Event::Type;

TEST_CASE("a signal is read without a change to the state, and follows its plan by the clock") {
    Simulator city = empty_crossroads();
    run_for(city, 50);
    const uint64_t hash = city.hash();
    const Simulator::Signals& signals = city.signals();
    REQUIRE(signals.id.size() == 1);
    // Its phases last 42, 3, 42 and 3 s.
    CHECK(signals.id[0] == "c");
    CHECK(signals.state[0] == "rrGG");
    CHECK(signals.phase[0] == 2);
    CHECK(signals.elapsed[0] == 5);
    CHECK(signals.remaining[0] == 37);
    CHECK(city.lights().movement.size() == 4);
    CHECK(city.hash() == hash);
}

TEST_CASE("a phase lasts as long as it is told, and the plan goes on from there") {
    Simulator city = empty_crossroads();
    city.set_phase(0, 2, 10);
    run_for(city, 10);
    CHECK(city.signals().phase[0] == 2);
    run_for(city, 1);
    CHECK(city.signals().state[0] == "rryy");
    CHECK(city.signals().remaining[0] == 2);

    const std::vector<Simulator::Phase> plan{{"GGGG", 4}, {"rrrr", 6}};
    city.set_plan(0, plan);
    run_for(city, 25);
    CHECK(city.signals().state[0] == "rrrr");
    CHECK(city.signals().elapsed[0] == 1);
    city.set_plan(0, {});
    CHECK(city.phases().state.size() == 4);
    CHECK(city.signals().elapsed[0] == 36);
}

TEST_CASE("a held red builds a queue, and a green lets it go") {
    Simulator city = empty_crossroads();
    const std::vector<uint32_t> route = roads_named(city, {"wc", "ce"});
    const uint32_t lane = city.roads().lanes[route[0]][0];
    city.set_state(0, "rrrr");
    for (uint32_t id = 0; id < 5; ++id) CHECK(city.add_vehicle({route}) == id);
    CHECK(city.backlog().id.size() == 5);
    city.step();
    REQUIRE(city.events().size() == 1);
    CHECK(city.events()[0].type == EventType::VehicleDeparted);
    run_for(city, 200);
    CHECK(city.signals().phase[0] == Simulator::kNone);
    CHECK(city.lane_traffic().queue[lane] == 5);
    CHECK(city.vehicles().waiting[0] > 160);
    city.set_state(0, "rrGG");
    run_for(city, 60);
    CHECK(city.finished());
}

TEST_CASE("a vehicle sets off as it is told, slows, stands and goes on") {
    const char* const model = GENERATE("linear", "krauss", "idm");
    Simulator city = empty_crossroads();
    city.set("traffic.model", model);
    city.set_state(0, "GGGG");
    const uint32_t id = city.add_vehicle(
        {.route = roads_named(city, {"wc", "ce"}), .name = "mine", .type = 2, .position = 40, .speed = 8});
    city.step();
    CHECK(city.vehicles().name[0] == "mine");
    CHECK(city.vehicles().length[0] > 9);
    CHECK(city.vehicles().position[0] == Approx(44).margin(1));
    city.slow_vehicle(id, 0);
    city.step();
    CHECK(city.vehicles().braking[0]);
    CHECK(city.vehicles().speed[0] > 4);
    run_for(city, 30);
    CHECK(city.vehicles().waiting[0] > 25);
    city.slow_vehicle(id, 3);
    run_for(city, 20);
    CHECK(city.vehicles().speed[0] == Approx(3).margin(0.01));
    const float wanted = city.vehicles().wanted_speed[0];
    CHECK(wanted > 10);
    CHECK(city.vehicles().time_lost[0] ==
          Approx(city.time() - city.vehicles().distance[0] / wanted).margin(0.01));
    city.slow_vehicle(id);
    run_for(city, 10);
    CHECK(city.vehicles().speed[0] > 6);
}

TEST_CASE("a vehicle turns off wherever it is rerouted before the junction") {
    Simulator city = empty_crossroads();
    const std::vector<uint32_t> south = roads_named(city, {"cs"});
    city.set_state(0, "GGGG");
    const uint32_t id = city.add_vehicle({roads_named(city, {"wc", "ce"})});
    const float before_line = GENERATE(1000.0F, 100.0F, 10.0F);
    while (before_line < 1000 &&
           (city.vehicles().id.empty() ||
            city.vehicles().position[0] < city.lanes().length[city.vehicles().lane[0]] - before_line))
        city.step();
    city.reroute_vehicle(id, south);
    uint32_t last_road = Simulator::kNone;
    for (city.step(); !city.finished() && city.time() < 100; city.step())
        last_road = city.lanes().road[city.vehicles().lane[0]];
    CHECK(last_road == south[0]);
    CHECK(city.finished());
}

TEST_CASE("a command that is refused changes nothing") {
    Simulator city = empty_crossroads();
    const uint32_t id = city.add_vehicle({roads_named(city, {"wc", "ce"})});
    run_for(city, 2);
    const uint64_t hash = city.hash();
    const std::vector<Simulator::Phase> plan{{"GGGG", 4}, {"rrr", 6}};
    CHECK_THROWS_WITH(city.set_plan(0, plan), mentions("has 4 letters"));
    for (const double least : {10.0, double{NAN}}) {
        CHECK_THROWS_WITH(city.set_plan(0, std::array{Simulator::Phase{"GGGG", 5, least, 2}}),
                          mentions("at most 2 s"));
    }
    CHECK_THROWS_WITH(city.add_walker({NAN, 0}), mentions("no place"));
    CHECK_THROWS_WITH(city.set_state(0, "rrxr"), mentions("no state"));
    CHECK_THROWS_WITH(city.set_phase(1, 0), mentions("no signal 1"));
    CHECK_THROWS_WITH(city.reroute_vehicle(id, roads_named(city, {"nc"})), mentions("no way"));
    CHECK_THROWS_WITH(city.slow_vehicle(id, NAN), mentions("0 or more"));
    CHECK_THROWS_WITH(city.remove_vehicle(id + 1), mentions("no vehicle 1"));
    CHECK_THROWS_WITH(city.add_vehicle({.route = {0}, .lane = 1}), mentions("no lane 1"));
    CHECK_THROWS_WITH(city.add_vehicle({roads_named(city, {"ce", "wc"})}), mentions("no way"));
    CHECK(city.hash() == hash);
}

/// Returns whether it was carried out.
bool command_at_random(Simulator& city, Random& random) {
    const auto road = [&] { return random.below(city.roads().id.size()); };
    const std::span<const uint32_t> ids = random.chance(0.9) ? city.vehicles().id : city.backlog().id;
    const uint32_t id = ids.empty() ? 0 : ids[random.below(ids.size())];
    const uint32_t signal = random.below(city.signals().id.size());
    std::string state = city.signals().state[signal];
    for (char& letter : state) letter = "rygG"[random.below(4)];
    try {
        switch (random.below(10)) {
            case 0: city.set_phase(signal, random.below(3), random.uniform(-5, 5)); break;
            case 1: city.set_state(signal, state); break;
            case 2:
                city.set_plan(signal, std::vector<Simulator::Phase>(random.below(3), {state, 5, 2, 9}));
                break;
            case 3:
                city.add_vehicle({{road(), road()},
                                  "added",
                                  random.below(6),
                                  Simulator::kNone,
                                  random.uniform(-50, 50),
                                  9});
                break;
            case 4: city.remove_vehicle(id); break;
            case 5: city.slow_vehicle(id, std::max(0.0, random.uniform(-1, 20))); break;
            case 6: city.reroute_vehicle(id, std::array{road(), road()}); break;
            default: city.reroute_vehicle(id, std::array{road()});
        }
        return true;
    } catch (const std::runtime_error&) {
        return false;
    }
}

TEST_CASE("random commands break no invariant, and come through snapshots and recordings") {
    const ScratchFolder folder;
    const std::string snapshot = folder.path() / "a.snap";
    const std::string recording = folder.path() / "a.rec";
    Simulator city = busy_town();
    Random random(GENERATE(1, 2, 3), "commands");
    run_for(city, 5);
    city.start_recording();
    int obeyed = 0;
    for (int step = 0; step < 600; ++step) {
        obeyed += command_at_random(city, random) ? 1 : 0;
        const bool saves = step % 100 == 99;
        if (saves) city.save(snapshot);
        city.step();
        for (const std::string& violation : city.check()) FAIL(violation);
        if (!saves) continue;
        Simulator copy = Simulator::open(snapshot, {}, Simulator::WaveBackend::Cpu);
        copy.step();
        REQUIRE(copy.hash() == city.hash());
    }
    CHECK(obeyed > 400);

    city.save_recording(recording);
    Simulator replay = Simulator::open(recording, {}, Simulator::WaveBackend::Cpu);
    run_for(replay, 300);
    CHECK(replay.hash() == city.hash());
    CHECK_FALSE(replay.internals().replay->divergence());
}

TEST_CASE("a replay goes on from a checkpoint, also after a command has ended it") {
    const ScratchFolder folder;
    const std::string recording = folder.path() / "a.rec";
    Simulator city = empty_crossroads();
    city.start_recording();
    for (const char* state : {"GGGG", "rrrr", "GrGr"}) {
        city.add_vehicle({roads_named(city, {"wc", "ce"})});
        city.set_state(0, state);
        run_for(city, 5);
    }
    city.save_recording(recording);

    Simulator replay = Simulator::open(recording, {}, Simulator::WaveBackend::Cpu);
    run_for(replay, 5);
    const auto checkpoint = replay.checkpoint();
    run_for(replay, 10);
    replay.set_state(0, "yyyy");
    replay.restore(*checkpoint);
    run_for(replay, 10);
    CHECK(replay.hash() == city.hash());
    CHECK_THROWS_WITH(replay.save(recording), mentions("an input of this run"));
    replay.start_recording();
    CHECK_THROWS_WITH(replay.restore(*checkpoint), mentions("being replayed"));
}

TEST_CASE("a checkpoint takes back the vehicles and the plans that were added") {
    Simulator city = empty_crossroads();
    const std::vector<uint32_t> route = roads_named(city, {"wc", "ce"});
    city.add_vehicle({route, "first"});
    const auto checkpoint = city.checkpoint();
    city.add_vehicle({route, "second"});
    city.set_plan(0, std::array{Simulator::Phase{"GGGG", 4}});
    city.restore(*checkpoint);
    city.add_vehicle({route, "third"});
    CHECK(std::ranges::equal(city.backlog().name, std::array{"first", "third"}));
    CHECK(city.phases().state.size() == 4);
}

TEST_CASE("a junction that is given another control forgets what its signal was told") {
    Simulator city = empty_crossroads();
    city.set_plan(0, std::array{Simulator::Phase{"GGGG", 4}});
    city.set_state(0, "rrrr");
    city.send("[[junction]]\nid = 'c'\ncontrol = 'give_way'");
    CHECK(city.signals().id.empty());
    city.send("[[junction]]\nid = 'c'\ncontrol = 'map'");
    CHECK(city.signals().state[0] == "GGrr");
}

}  // namespace
}  // namespace throng::test
