// A result folder under kills, full disks and other runs.
#include <fmt/core.h>

#include <chrono>
#include <csignal>
#include <random>
#include <set>

#include "cli/program.hpp"
#include "io/part_file.hpp"

namespace throng::test {
namespace {

/// Each has a file that the other lacks, and those of both differ.
constexpr std::array kTwoRuns{"run ring --dt 0.5 --seconds 70 --waves cpu --threads 1 --sample 1 --out out",
                              "run ring --dt 0.5 --seconds 90 --waves cpu --threads 1 --sumo-xml --out out"};

class ResultsInFolder : public Program {
protected:
    using Files = std::map<std::string, std::string>;

    /// Leaves the results of the first.
    void make_both_runs() {
        for (const size_t which : {1, 0}) {
            std::filesystem::remove_all(path_of("out"));
            REQUIRE(run(kTwoRuns[which]).status == 0);
            write("out/notes.txt", "mine");
            whole_[which] = readable_files();
        }
    }

    /// What a reader finds. Of the summary only the hash counts, since the timings differ.
    Files readable_files() const {
        Files files;
        for (const auto& entry : std::filesystem::directory_iterator(path_of("out"))) {
            const std::string name = entry.path().filename();
            if (name.starts_with('.') || !entry.exists()) continue;
            files[name] = contents_of(entry);
            if (name == "summary.json") files[name] = nlohmann::json::parse(files[name])["hash"];
        }
        return files;
    }

    /// The index of the run whose results the folder holds, and nothing else; else -1.
    int run_held() const {
        const auto* const found = std::ranges::find(whole_, readable_files());
        return found == whole_.end() ? -1 : static_cast<int>(found - whole_.begin());
    }

    /// No link, no draft, and one hidden list.
    bool is_tidy() const {
        const std::filesystem::directory_iterator entries(path_of("out"));
        const auto plain = [](const auto& entry) { return is_regular_file(entry.symlink_status()); };
        return std::all_of(begin(entries), end(entries), plain) &&
               static_cast<size_t>(std::distance(std::filesystem::directory_iterator(path_of("out")), {})) ==
                   readable_files().size() + 1;
    }

    int status_with(const std::string& fault, size_t which) const {
        return run(kTwoRuns[which], fault + " LD_PRELOAD='" THRONG_FILE_FAULTS "' exec").status;
    }

private:
    std::array<Files, 2> whole_;
};

TEST_CASE_METHOD(ResultsInFolder, "a folder holds one run's results, at whichever call the next is killed") {
    make_both_runs();
    std::set<int> seen;
    int call = 1;
    for (; status_with(fmt::format("KILL_AT={}", call), 1) == 128 + SIGKILL; ++call) {
        CAPTURE(call);
        const int held = run_held();
        REQUIRE(held >= 0);
        seen.insert(held);
        // A run that is refused once it has the folder only tidies it.
        REQUIRE(run(std::string(kTwoRuns[0]) + " --save out/trips.csv").status == 2);
        REQUIRE(run_held() == held);
        REQUIRE(is_tidy());
        if (held == 1) REQUIRE(run(kTwoRuns[0]).status == 0);
    }
    CHECK(seen.size() == 2);
    CHECK(run_held() == 1);
    CHECK(is_tidy());
}

TEST_CASE_METHOD(ResultsInFolder, "a folder holds one run's results after kills at random moments") {
    const auto before = std::chrono::steady_clock::now();
    make_both_runs();
    const std::chrono::duration<double, std::micro> both = std::chrono::steady_clock::now() - before;
    std::mt19937 random(GENERATE(1U));
    for (int round = 0; round < 40; ++round) {
        Child child = start(kTwoRuns[1 - run_held()]);
        usleep(static_cast<useconds_t>(std::uniform_real_distribution(0.0, 0.6)(random) * both.count()));
        child.send(SIGKILL);
        child.wait();
        REQUIRE(run_held() >= 0);
    }
    CHECK(run(kTwoRuns[1]).status == 0);
    CHECK(run_held() == 1);
    CHECK(is_tidy());
}

TEST_CASE_METHOD(ResultsInFolder, "a folder keeps its results when the disk fills") {
    make_both_runs();
    REQUIRE(run(kTwoRuns[1]).status == 0);
    for (const int blocks : {1, 4, 16}) {
        const Outcome outcome = run(kTwoRuns[0], fmt::format("ulimit -f {}; exec", blocks));
        CHECK(outcome.status == 1);
        CHECK_THAT(outcome.errors, mentions("cannot write out/trajectories.csv"));
        CHECK(run_held() == 1);
        CHECK(is_tidy());
    }
    int call = 1;
    for (; status_with(fmt::format("FULL_AT={}", call), 0) == 1; ++call) {
        CAPTURE(call);
        REQUIRE(run_held() == 1);
        REQUIRE(is_tidy());
    }
    CHECK(call > 10);
    CHECK(run_held() == 0);
}

TEST_CASE_METHOD(ResultsInFolder, "a folder with no links has a summary only while it is complete") {
    make_both_runs();
    for (int call = 1; status_with(fmt::format("NO_LINKS=1 KILL_AT={}", call), 1) != 0; ++call) {
        CAPTURE(call);
        REQUIRE((run_held() >= 0 || !has("out/summary.json")));
        REQUIRE(status_with("NO_LINKS=1", 0) == 0);
    }
    CHECK(run_held() == 1);
    CHECK(is_tidy());
}

TEST_CASE_METHOD(ResultsInFolder, "a folder takes one run at a time") {
    make_both_runs();
    Child first({THRONG_PROGRAM, "run", "ring", "--seconds", "1e7", "--threads", "1", "--out", "out"}, {},
                path_of(""), "first.txt");
    REQUIRE(eventually([&] { return has("out/.throng.part/new/trips.csv"); }));
    for (const char* second : {kTwoRuns[1], "sweep ring --steps 1 --out ./out/", "stress ring --out out"}) {
        const Outcome outcome = run(second);
        CHECK(outcome.status == 2);
        CHECK_THAT(outcome.errors, mentions("another run is writing into"));
    }
    CHECK(run_held() == 0);
    first.send(SIGINT);
    CHECK(first.wait() == 0);
    CHECK(nlohmann::json::parse(file("out/summary.json"))["interrupted"] == 1);
    CHECK(is_tidy());
}

TEST_CASE_METHOD(ResultsInFolder, "a folder's other files are left alone") {
    make_both_runs();
    SECTION("one with the name of a result") {
        write("out/tripinfo.xml", "<tripinfos>SUMO's</tripinfos>");
        CHECK_THAT(run(kTwoRuns[1]).errors, mentions("out/tripinfo.xml is there already and is no result"));
        CHECK(run(kTwoRuns[0]).status == 0);
        CHECK(file("out/tripinfo.xml") == "<tripinfos>SUMO's</tripinfos>");
    }
    SECTION("an earlier result that was edited") {
        write("out/trajectories.csv", file("out/trajectories.csv") + "my note\n");
        CHECK_THAT(run(kTwoRuns[1]).errors, mentions("out/trajectories.csv is from an earlier run"));
        CHECK(file("out/trajectories.csv").ends_with("my note\n"));
    }
    SECTION("where there is no list, as after the first release") {
        std::filesystem::remove(path_of("out/.throng-results"));
        write("out/areas.csv", "name,hectares\n");
        CHECK(run(kTwoRuns[1]).status == 0);
        CHECK(std::filesystem::remove(path_of("out/areas.csv")));
        CHECK(run_held() == 1);
    }
    SECTION("one that looks like a result, where there is neither list nor summary") {
        for (const char* name : {"out/.throng-results", "out/summary.json"})
            std::filesystem::remove(path_of(name));
        CHECK_THAT(run(kTwoRuns[1]).errors, mentions("out/trajectories.csv is from an earlier run"));
        CHECK(has("out/trajectories.csv"));
    }
    SECTION("a link, which leads the result elsewhere") {
        std::filesystem::rename(path_of("out/roads.csv"), path_of("elsewhere.csv"));
        std::filesystem::create_symlink("../elsewhere.csv", path_of("out/roads.csv"));
        CHECK(run(std::string(kTwoRuns[1]) + " --sample 1", "ulimit -f 16; exec").status == 1);
        CHECK(run_held() == 0);
        CHECK(run(kTwoRuns[1]).status == 0);
        CHECK(run_held() == 1);
        CHECK(std::filesystem::is_symlink(path_of("out/roads.csv")));
    }
}

TEST_CASE_METHOD(Program, "sweep, stress and bench replace their own files, and no others") {
    const std::string sweep = "sweep ring --steps 2 --waves cpu --out .";
    const std::string stress = "stress --most 1000 --steps 2 --waves cpu --out .";
    const std::string bench = "bench ring --steps 2 --repeats 1 --waves cpu --out .";
    const auto [command, name] = GENERATE_COPY(
        std::pair(sweep, "sweep.id"), std::pair(sweep, "traffic.mean_speed.svg"),
        std::pair(stress, "stress.json"), std::pair(stress, "stress.svg"), std::pair(bench, "bench.json"));
    write(name, "mine");
    const Outcome outcome = run(command);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.errors, mentions(name + std::string(" is there already")));
    CHECK(file(name) == "mine");
    CHECK_FALSE(has("sweep.csv"));

    std::filesystem::remove(path_of(name));
    CHECK(run(command).status == 0);
    CHECK(run(command).status == 0);
}

TEST_CASE_METHOD(Program, "a replaced file keeps its mode, and abandoned drafts of it are cleared") {
    using std::filesystem::perms;
    write("a.toml", "[[listener]]\nat = [9, 9]");
    const std::string command = "run a.toml --waves cpu --out out --save a.snap --wav a.wav --steps ";
    REQUIRE(run(command + "1").status == 0);
    const std::array<std::string, 4> names{"a.snap", "a.wav", "out/summary.json", "out/trips.csv"};
    for (const std::string& name : names) {
        permissions(std::filesystem::path(path_of(name)), perms(0640));
        write(name + ".12345.part", "cut short");
    }
    for (const char* other : {"out/film.1.part", "a.snap.part", "a.snap.7.part"}) write(other, "not ours");
    const FileLock in_use(path_of("a.snap.7.part"));
    REQUIRE(run(command + "2").status == 0);
    for (const std::string& name : names) {
        CAPTURE(name);
        CHECK(std::filesystem::status(path_of(name)).permissions() == perms(0640));
        CHECK_FALSE(has(name + ".12345.part"));
    }
    for (const char* other : {"out/film.1.part", "a.snap.part", "a.snap.7.part"}) CHECK(has(other));

    const std::string sound = file("a.wav");
    CHECK(run(command + "600", "ulimit -f 64; exec").status == 1);
    CHECK((file("a.wav") == sound));
}

}  // namespace
}  // namespace throng::test
