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

}  // namespace
}  // namespace throng::test
