// throng sweep, bench and stress.
#include <csignal>

#include "cli/program.hpp"

namespace throng::test {
namespace {

constexpr const char* kSweep = "sweep ring --dt 0.5 --vary traffic.brake_distance=20:80:20 --seeds 3 ";

class Sweep : public Program {
protected:
    using Row = std::map<std::string, std::string>;

    /// Without the timings. No cell of these sweeps but the last holds a comma.
    std::vector<Row> rows_in(const std::string& folder) const {
        const std::vector<std::string> lines = lines_of(folder + "/sweep.csv");
        const std::vector<std::string_view> names = split_at(lines.at(0), ',');
        std::vector<Row> rows(lines.size() - 1);
        for (size_t i = 0; i < rows.size(); ++i) {
            const std::vector<std::string_view> cells = split_at(lines[i + 1], ',');
            for (size_t column = 0; column < names.size(); ++column)
                rows[i].emplace(names[column], cells.at(column));
            rows[i].erase("load_seconds");
            rows[i].erase("step_seconds");
        }
        return rows;
    }
};

TEST_CASE_METHOD(Sweep, "each row of a sweep is what a run with its values gives") {
    REQUIRE(run(std::string(kSweep) + "--out a").status == 0);
    std::vector<Row> rows = rows_in("a");
    REQUIRE(rows.size() == 12);
    CHECK(rows[7]["traffic.brake_distance"] == "60");
    CHECK(rows[7]["seed"] == "2");
    CHECK(rows[7]["hash"] ==
          json_of("run ring --dt 0.5 --set traffic.brake_distance=60 --seed 2")["hash"].get<std::string>());
    CHECK_THAT(file("a/traffic.mean_speed.svg"), mentions("<svg") && mentions("traffic.brake_distance"));
    CHECK_THAT(run(std::string(kSweep) + "--out a --vehicles 3").errors, mentions("another sweep"));
}

TEST_CASE_METHOD(Sweep, "figures that the first release lacked come last in a sweep's table") {
    CHECK(run("sweep ring --steps 1 --vary traffic.vehicles=5,6 --out a").status == 0);
    const std::string head = lines_of("a/sweep.csv").at(0);
    CHECK(head.find(",error,traffic.unfinished,") != std::string::npos);
    CHECK(head.ends_with(",traffic.total_journey_seconds,walkers.stuck"));
    CHECK(rows_in("a").at(1)["traffic.unfinished"] == "6");
}

TEST_CASE_METHOD(Sweep, "a failed run of a sweep is a row that says why") {
    CHECK(run("sweep ring --steps 1 --vary traffic.vehicles=5,5000 --out a").status == 1);
    CHECK(rows_in("a").at(0)["error"].empty());
    CHECK_THAT(lines_of("a/sweep.csv").at(2), mentions("fit"));
}

TEST_CASE_METHOD(Sweep, "a killed sweep resumes where it stopped") {
    const std::string sweep = std::string(kSweep) + "--steps 20000 --out ";
    Child child = start(sweep + "killed");
    REQUIRE(eventually([&] { return lines_of("killed/sweep.csv").size() > 1; }));
    child.send(SIGKILL);
    child.wait();
    const std::vector<std::string> early = lines_of("killed/sweep.csv");
    CHECK_THAT(run(sweep + "killed").errors, mentions("resuming"));
    CHECK_THAT(file("killed/sweep.csv"), mentions(early.at(1)));  // with its timings: it did not run again
    run(sweep + "whole");
    CHECK((rows_in("killed") == rows_in("whole")));
}

TEST_CASE_METHOD(Sweep, "a sweep resumes whatever its names hold, wherever its table was cut") {
    write("a.toml", R"([[measuring_line]]
name = "a\n\"b\",\r"
points = [[1, 1], [2, 2]])");
    write("b\n\".osm", "no map");
    const std::string sweep =
        "sweep a.toml --steps 1 --threads 1 --waves cpu --vary 'world.map=b\n\".osm,c' --out a";
    REQUIRE(run(sweep).status == 1);
    const std::string whole = file("a/sweep.csv");
    const size_t last_row = whole.rfind("\n1,1,c,") + 1;
    REQUIRE(whole.find("a\n\"\"b") < whole.find("0,1,\"b\n"));
    for (const size_t size : {whole.size(), last_row + 3, last_row, whole.find("0,1,\"b\n") + 7}) {
        CAPTURE(size);
        write("a/sweep.csv", whole.substr(0, size));
        CHECK_THAT(run(sweep).errors, mentions("2 of 2 runs are done"));
        CHECK((file("errors.txt").find("resuming") != std::string::npos) == (size >= last_row));
        CHECK(file("a/sweep.csv") == whole);
    }
}

TEST_CASE_METHOD(Sweep, "a sweep does not mix the rows of two instruction sets or wave backends") {
    const std::string sweep = "sweep field --steps 1 --out a ";
    REQUIRE(run(sweep + "--simd scalar --waves cpu").status == 0);
    for (const char* other : {"--simd auto --waves cpu", "--simd scalar --waves vulkan"}) {
        const Outcome outcome = run(sweep + other);
        CHECK(outcome.status == 2);
        CHECK_THAT(outcome.errors, mentions("were made with --simd scalar --waves cpu"));
    }
    CHECK_THAT(run(sweep + "--simd scalar --waves cpu").errors, mentions("resuming"));
}

#ifdef THRONG_MPI
const std::string kMpirun =
    "ASAN_OPTIONS=detect_leaks=0 exec mpirun --allow-run-as-root --oversubscribe --bind-to none -np 3 "
    "--mca pml ob1 --mca btl self,tcp --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo";

TEST_CASE_METHOD(Sweep, "a sweep over MPI ranks gives the rows of a local one") {
    const std::string sweep = std::string(kSweep) + "--steps 5000 --threads 1 --out ";
    const Outcome outcome = run(sweep + "ranks", kMpirun);
    INFO(outcome.errors);
    REQUIRE(outcome.status == 0);
    CHECK_THAT(outcome.errors, mentions("on 3 ranks"));
    run(sweep + "local");
    CHECK((rows_in("ranks") == rows_in("local")));
}

TEST_CASE_METHOD(Sweep, "a sweep refuses MPI ranks with different instruction sets") {
    write("rank", R"([ "$OMPI_COMM_WORLD_RANK" = 2 ] && exec "$@" --simd auto; exec "$@" --simd scalar)");
    const Outcome outcome = run("sweep field --steps 1 --waves cpu --out a", kMpirun + " sh rank");
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.errors, mentions("the first rank runs with --simd scalar --waves cpu and another"));
}
#endif

TEST_CASE_METHOD(Program, "bench reports each thread count, and compares with an old report") {
    const std::string bench = "bench field --boids 2000 --steps 3 --threads 1,2 ";
    nlohmann::json report = json_of(bench);
    REQUIRE(report["results"].size() == 2);
    CHECK(report["results"][1]["agents"] == 2000);
    CHECK(report["results"][1]["hash"] == json_of("run field --boids 2000 --steps 13")["hash"]);

    report["results"][0]["updates_per_second"] = {{"median", 1}, {"min", 1}, {"max", 1}};
    report["results"][1]["updates_per_second"] = {{"median", 1e6}, {"min", 1}, {"max", 1e15}};
    write("old.json", report.dump());
    CHECK_THAT(run(bench + "--compare old.json").output, mentions("faster") && mentions("within the noise"));
}

TEST_CASE_METHOD(Program, "stress doubles the count, and narrows down to what the roads hold") {
    const nlohmann::json report =
        json_of("stress ring --of vehicles --hz 0.1 --steps 2 --set world.length=4000");
    CHECK(report["trials"][1]["count"] == 2 * report["trials"][0]["count"].get<int>());
    CHECK(report["largest"] > 250);
    CHECK(report["largest"] < 4000 / 5);
    CHECK_THAT(report["limited_by"].get<std::string>(), mentions("fit"));
    CHECK(json_of("stress ring --of vehicles --hz 0.1 --steps 2 --most 5 --by p99")["judged_by"] == "p99");
    CHECK_THAT(file("stress/stress.svg"), mentions("<svg"));
    CHECK_THAT(run("stress ring --soak --minutes 0 --seconds 20").output, mentions("clean"));
    CHECK_THAT(run("stress ring --seconds 20").errors, mentions("--seconds needs --soak"));
    CHECK_THAT(run("stress ring --soak --of boids").errors, mentions("--of does not go with --soak"));
}

}  // namespace
}  // namespace throng::test
