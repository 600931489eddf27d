// Snapshots and recordings, across processes.
#include "io/snapshot.hpp"

#include <csignal>

#include "cli/program.hpp"
#include "support/runs.hpp"

namespace throng::test {
namespace {

constexpr const char* kFixtures = THRONG_SOURCE "/tests/fixtures/";

TEST_CASE_METHOD(Program, "1,000 steps give the same hash as 400, a save, and 600 on other threads") {
    const std::string waves = GENERATE(" --waves cpu", " --waves vulkan");
    const std::string scenario = std::string(kFixtures) + "format-1.toml";
    const nlohmann::json saved =
        json_of("run " + scenario + " --steps 400 --threads 1 --save a.snap" + waves);
    CHECK(saved["waves"]["alive"] > 0);
    Simulation midway(load_input(path_of("a.snap")), {.backend = WaveBackend::Cpu});
    CHECK(std::ranges::any_of(bodies_of(midway, AgentKind::Vehicle), [](const Body& body) {
        return body.state == static_cast<uint8_t>(VehicleState::Wrecked);
    }));

    const nlohmann::json straight = json_of("run " + scenario + " --steps 1000 --threads 2" + waves);
    const nlohmann::json resumed = json_of("run a.snap --steps 600 --threads 3" + waves);
    for (const char* part : {"hash", "traffic", "boids", "walkers", "waves"})
        CHECK(resumed[part] == straight[part]);
}

TEST_CASE_METHOD(Program, "the snapshot of format 1 opens whole, and runs on") {
    const nlohmann::json opened =
        json_of(std::string("run ") + kFixtures + "format-1.snap --steps 0 --waves cpu");
    const nlohmann::json saved = nlohmann::json::parse(contents_of(std::string(kFixtures) + "format-1.json"));
    for (const char* system : {"traffic", "boids", "walkers", "waves"}) {
        for (const auto& [name, value] : saved[system].items()) CHECK(opened[system][name] == value);
    }
    CHECK(json_of(std::string("run ") + kFixtures + "format-1.snap --steps 100 --check")["violations"] == 0);
}

TEST_CASE_METHOD(Program, "a damaged snapshot, or one of a newer format, is refused by name") {
    json_of("run ring --steps 10 --save a.snap");
    const std::string whole = file("a.snap");
    const auto changed_at = [&](size_t place) {
        return std::string(whole).replace(place, 1, 1, static_cast<char>(whole[place] + 1));
    };
    for (const auto& [bytes, cause] :
         {std::pair(whole.substr(0, 12), "cut short"),
          std::pair(whole.substr(0, whole.size() - 1), "cut short"),
          std::pair(changed_at(whole.size() / 2), "damaged"), std::pair(changed_at(8), "newer")}) {
        write("b.snap", bytes);
        const Outcome outcome = run("run b.snap");
        CHECK(outcome.status == 2);
        CHECK_THAT(outcome.errors, mentions("b.snap") && mentions(cause));
    }
}

TEST_CASE_METHOD(Program, "a full disk or a kill during a save leaves a whole snapshot") {
    json_of("run field --boids 20000 --steps 1 --save a.snap");
    const std::string before = file("a.snap");
    CHECK(run("run a.snap --steps 1 --save a.snap", "ulimit -f 16; exec").status == 1);
    CHECK((file("a.snap") == before));

    Child child = start("run a.snap --seconds 1e6 --save a.snap --checkpoint-every 0.001");
    REQUIRE(eventually([&] { return file("a.snap") != before; }));
    child.send(SIGKILL);
    child.wait();
    CHECK(json_of("run a.snap --steps 1")["boids"]["count"] == 20'000);
}

TEST_CASE_METHOD(Program, "a recording replays to the same hash, or names the first step that differs") {
    Simulation simulation = simulation_of("world.generate = 'ring'\ntraffic.vehicles = 20");
    Timeline timeline(simulation);
    std::vector<RecordedHash> hashes;
    for (int step = 0; step < 100; ++step) {
        if (step == 40) timeline.apply(SetParam{"traffic.max_velocity", 0.5});
        timeline.step();
        hashes.push_back({simulation.tick().step, simulation.hash()});
    }
    Recording recording = timeline.recording();
    save_recording(simulation.origin(), recording, path_of("a.rec"));
    CHECK(json_of("run a.rec")["hash"] == hash_text(simulation.hash()));

    recording.commands.clear();
    recording.hashes = hashes;
    save_recording(simulation.origin(), recording, path_of("b.rec"));
    const Outcome outcome = run("run b.rec");
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.errors, mentions("at step 41\n"));
}

TEST_CASE_METHOD(Program, "a recording from other models plays on, past commands that no longer fit") {
    const Scenario ring = load_text("world.generate = 'ring'\ntraffic.vehicles = 20", "ring", {});
    save_recording(ring,
                   {.models = kModelsVersion + 1,
                    .last_step = 30,
                    .commands = {{5, TrafficCommand(WreckVehicle{999})},
                                 {10, SetParam{"traffic.brake_distance", 1.0}},
                                 {20, TrafficCommand(WreckVehicle{3})}},
                    .hashes = {{1, 0}, {30, 0}}},
                   path_of("a.rec"));
    const nlohmann::json played = json_of("run a.rec");
    CHECK(played["steps"] == 30);
    CHECK(played["traffic"]["accidents"] == 1);
    const std::vector<std::string> warnings = messages();
    REQUIRE(warnings.size() == 3);
    CHECK_THAT(warnings[0], mentions("paths may differ"));
    CHECK_THAT(warnings[1], mentions("vehicle 999"));
    CHECK_THAT(warnings[2], mentions("recorded at step 10 is left out"));
}

TEST_CASE_METHOD(Program, "a snapshot or a recording holds the name of its map, and no path") {
    const auto unpacked = [&](const std::string& name) { return unpack_snapshot(file(name)).contents; };
    const auto check_stored = [&](Simulation& simulation, const std::string& name, const std::string& path) {
        Timeline timeline(simulation);
        timeline.apply(SetParam{"world.map", simulation.params().world.map});
        timeline.step();
        save_snapshot(simulation, path_of("a.snap"));
        save_recording(simulation.origin(), timeline.recording(), path_of("a.rec"));
        for (const std::string& contents : {unpacked("a.snap"), unpacked("a.rec")}) {
            CHECK(contents.find(name) != std::string::npos);
            CHECK(contents.find(path) == std::string::npos);
        }
        timeline.seek(timeline.first_step());
        CHECK_THAT(simulation.scenario().params.world.map, mentions(path));
    };
    SECTION("of a new run, whose import gave a warning") {
        write("a.net.xml", contents_of(std::string(kFixtures) + "format-1/blocks.net.xml"));
        write("a.rou.xml", "<routes><person id='p' depart='0'/></routes>");
        write("a.sumocfg",
              "<configuration><net-file value='a.net.xml'/><route-files value='a.rou.xml'/></configuration>");
        Simulation simulation = on_the_cpu(path_of("a.sumocfg"));
        check_stored(simulation, "a.rou.xml", path_of(""));
        json_of("run a.snap --steps 1 --set world.map=" + path_of("a.sumocfg"));
    }
    SECTION("of one from format 1, which held the path") {
        Simulation simulation = on_the_cpu(std::string(kFixtures) + "format-1/warned.snap");
        check_stored(simulation, "warned.rou.xml", "/tmp/maps/");
    }
}

}  // namespace
}  // namespace throng::test
