// throng run and throng params, from outside.
#include <csignal>

#include "cli/program.hpp"

namespace throng::test {
namespace {

constexpr const char* kNoVulkan = "VK_ICD_FILENAMES=/nowhere VK_DRIVER_FILES=/nowhere exec";

TEST_CASE_METHOD(Program, "the summary and the result files have their promised names") {
    write("a.toml",
          "dt = 0.5\n[boids]\ncount = 3\n[[wave]]\nat = [200, 200]\n[[listener]]\nname = '=gate'\nat = [120, "
          "200]");
    const nlohmann::json summary = json_of("run a.toml --seconds 2 --check --out out --sample 1");
    for (const char* name : {"/steps",
                             "/sim_seconds",
                             "/load_seconds",
                             "/step_seconds",
                             "/threads",
                             "/hash",
                             "/peak_rss_mb",
                             "/stages",
                             "/violations",
                             "/traffic/inserted",
                             "/traffic/running",
                             "/traffic/waiting",
                             "/traffic/arrived",
                             "/traffic/removed",
                             "/traffic/updates",
                             "/traffic/mean_trip_seconds",
                             "/traffic/mean_speed",
                             "/traffic/longest_stop_seconds",
                             "/boids/count",
                             "/boids/updates",
                             "/boids/mean_neighbours",
                             "/boids/moving_share",
                             "/walkers/count",
                             "/walkers/arrived",
                             "/walkers/updates",
                             "/waves/backend",
                             "/waves/device",
                             "/waves/emitted",
                             "/waves/alive",
                             "/waves/updates"}) {
        CAPTURE(name);
        CHECK(summary.contains(nlohmann::json::json_pointer(name)));
    }
    CHECK(summary["steps"] == 4);
    CHECK(summary["boids"]["updates"] == 12);
    CHECK(nlohmann::json::parse(file("out/summary.json")) == summary);
    CHECK(lines_of("out/trajectories.csv").at(0) == "time,kind,id,x,y,heading,speed,length,width");
    CHECK(lines_of("out/trajectories.csv").size() == 1 + 3 * 3);
    CHECK(file("out/trips.csv").starts_with("kind,id,depart,arrive,distance"));
    CHECK(file("out/heard.csv").starts_with("time,listener,wave,intensity"));
    CHECK_THAT(file("out/heard.csv"), mentions("'=gate"));
    CHECK(nlohmann::json::parse(file("out/waves.json")).at(0)["radius"].get<double>() == Approx(101));
}

TEST_CASE_METHOD(Program, "bad usage or input gives one message and exit status 2") {
    write("empty.osm", "");
    write("cut.osm", "<?xml version='1.0'?>\n<osm version='0.6'>\n<node id='1' lat='1");
    write("noise.pbf", std::string("\x01\x02\x03\0\x04", 5));
    write("refused.osm", "You requested too many nodes\n");
    write("key.toml", "[boids]\ncuont = 3");
    write("summary.json", "seed = 3");
    const auto [arguments, message] = GENERATE(table<const char*, const char*>({
        {"run missing.osm", "missing.osm"},
        {"run empty.osm", "empty.osm"},
        {"run cut.osm", "cut.osm:3"},
        {"run noise.pbf", "noise.pbf"},
        {"run key.toml", "key.toml:2: unknown key 'boids.cuont'; did you mean 'boids.count'?"},
        {"run twon", "did you mean 'town'?"},
        {"rnu town", "did you mean 'run'?"},
        {"run field --secnds 3", "did you mean '--seconds'?"},
        {"run field --dt 0", "--dt 0: dt = 0 is out of range"},
        {"run field --threads many", "--threads takes a number"},
        {"run field --steps 1 --seconds 1", "not both"},
        {"run field --seconds 10000001", "at most 10000000 s"},
        {"run field --seconds 1e7 --dt 0.001", "2147483647 steps"},
        {"sweep field --seconds 1e7 --dt 0.001", "2147483647 steps"},
        {"run field --sample 1", "--out"},
        {"run field --save no/such/folder", "cannot write"},
        {"run summary.json --out .", "summary.json"},
        {"run field --save key.toml", "key.toml is there already and is no snapshot"},
        {"run field --png key.toml", "key.toml is there already and is no PNG"},
        {"run field --save a --png ./a", "two outputs"},
        {"run field --out x --save x/summary.json", "two outputs"},
        {"run refused.osm", "It begins: You requested too many nodes"},
        {"run ring --vehicles 5000", "fit"},
        {"sweep ring --vary traffic.length=9:3:1", "ends before it begins"},
    }));
    const Outcome outcome = run(arguments);
    CAPTURE(arguments);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.errors, mentions(message));
    CHECK(split_at(outcome.errors, '\n').size() == 2);
    CHECK(outcome.output.empty());
}

TEST_CASE_METHOD(Program, "a sweep opens one device for all its runs, and says if it cannot") {
    const std::string sweep = "sweep field --lizards 3 --seconds 2 --seeds 4 --threads 2";
    const std::string preload = "LD_PRELOAD='" THRONG_QUIRKS "' exec";
    write("card", "");
    write("one-device", "");
    const Outcome shared = run(sweep + " --waves vulkan --out shared", preload);
    CHECK_THAT(shared.errors, mentions("4 of 4 runs are done, 0 of them failed"));
    write("no-device", "");
    const Outcome refused = run(sweep + " --out refused", preload);
    CHECK(refused.status == 0);
    CHECK_THAT(refused.errors, mentions("run on the CPU"));
}

TEST_CASE_METHOD(Program, "with no Vulkan device a run goes on with CPU waves, and says so") {
    CHECK(json_of("run field --lizards 3 --seconds 3", kNoVulkan)["waves"]["backend"] == "cpu");
    CHECK_THAT(file("errors.txt"), mentions("CPU"));
    const Outcome picture = run("run field --png a.png", kNoVulkan);
    CHECK(picture.status == 1);
    CHECK_THAT(picture.errors, mentions("mesa-vulkan-drivers"));
}

#ifndef __SANITIZE_ADDRESS__  // it reserves terabytes of addresses
TEST_CASE_METHOD(Program, "with little memory a population is refused with a number that runs") {
    const std::string limited = "ulimit -v 500000; exec";
    const std::string field =
        "run field --set world.size=9000,9000 --lizards 9 --waves cpu --threads 2 --dt 0.5 --steps 3";
    const Outcome outcome = run(field + " --boids 5e7", limited);
    REQUIRE(outcome.status == 2);
    REQUIRE_THAT(outcome.errors, mentions(" would fit"));
    const int offered = std::stoi(outcome.errors.substr(outcome.errors.rfind(':') + 1));
    CHECK(json_of(field + " --boids " + std::to_string(offered), limited)["boids"]["count"] == offered);
}

TEST_CASE_METHOD(Program, "a [[set]] beyond the memory is refused at the start, with its line") {
    // Each would fit by itself.
    write("a.toml", "[[set]]\ntime = 50\nboids.count = 2000000\n[[set]]\ntime = 9\nlizards.count = 1600000");
    for (const char* command : {"check a.toml --threads 1", "run a.toml --threads 1"}) {
        const Outcome outcome = run(command, "ulimit -v 1000000; exec");
        CHECK(outcome.status == 2);
        CHECK_THAT(outcome.errors,
                   mentions("a.toml:3: the [[set]] at 50 s: boids.count") && mentions("would fit"));
    }
}
#endif

TEST_CASE_METHOD(Program, "a run whose own length or steps pass the limit starts, with a warning") {
    write("a.toml", "seconds = 1e7\ndt = 0.001");
    for (const std::string input : {"a.toml", "field --dt 2 --steps 5000001"}) {
        Child child = start("run " + input + " --threads 1 --waves cpu");
        REQUIRE(eventually([&] { return child.output().find("this one ends there") != std::string::npos; }));
        child.send(SIGINT);
        CHECK(child.wait() == 0);
    }
}

TEST_CASE_METHOD(Program, "a failed write is an error") {
    const Outcome outcome =
        run("run field --boids 500 --seconds 1 --out out --sample 0.1", "ulimit -f 16; exec");
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.errors, mentions("cannot write out/trajectories.csv"));
}

TEST_CASE_METHOD(Program, "Ctrl-C ends a run with its results written") {
    Child child = start("run ring --seconds 1e7 --out out --save a.snap --checkpoint-every 10");
    REQUIRE(eventually([&] { return has("a.snap"); }));
    child.send(SIGINT);
    CHECK(child.wait() == 0);
    const nlohmann::json summary = nlohmann::json::parse(file("out/summary.json"));
    CHECK(summary["steps"] >= 600);
    CHECK(json_of("run a.snap --steps 0")["hash"] == summary["hash"]);
}

TEST_CASE_METHOD(Program, "the parameter reference is current") {
    INFO("write it again with: throng params --markdown > docs/parameters.md");
    CHECK((run("params --markdown").output == contents_of(THRONG_SOURCE "/docs/parameters.md")));
}

}  // namespace
}  // namespace throng::test
