// The public header, beside the command line that is built on it.
#include <future>
#include <throng/throng.hpp>

#include "cli/program.hpp"
#include "core/parallel.hpp"
#include "io/results/summary.hpp"

namespace throng::test {
namespace {

Simulator stepped_town(int steps) {
    Simulator town = Simulator::open("town", {{"dt", "0.1"}}, Simulator::WaveBackend::Cpu);
    for (int step = 0; step < steps; ++step) town.step();
    return town;
}

TEST_CASE_METHOD(Program, "simulators on two threads, each in its own arena, agree with the command line") {
    const auto hash_in_arena = [](int threads) {
        uint64_t hash = 0;
        with_threads(threads, [&] { hash = stepped_town(100).hash(); });
        return hash;
    };
    std::future<uint64_t> other = std::async(std::launch::async, hash_in_arena, 1);
    const uint64_t hash = hash_in_arena(2);
    CHECK(other.get() == hash);
    CHECK(json_of("run town --dt 0.1 --steps 100 --waves cpu")["hash"] == hash_text(hash));
}

TEST_CASE_METHOD(Program, "a simulator goes back to a checkpoint or a snapshot") {
    Simulator town = stepped_town(20);
    const auto checkpoint = town.checkpoint();
    town.save(path_of("a.snap"));
    town.step();
    const uint64_t next = town.hash();
    town.set("boids.count", 10);
    town.step();
    town.restore(*checkpoint);
    CHECK(town.get("boids.count") == "1500");
    town.step();
    CHECK(town.hash() == next);

    Simulator opened = Simulator::open(path_of("a.snap"), {}, Simulator::WaveBackend::Cpu);
    opened.step();
    CHECK(opened.hash() == next);
    CHECK_THROWS_WITH(opened.restore(*checkpoint), mentions("another simulator"));
}

TEST_CASE("an id stays with its agent") {
    Simulator field = Simulator::from_text("boids.count = 500");
    Simulator::Agents boids = field.agents(Simulator::Kind::Boid);
    REQUIRE(boids.id.size() == 500);
    const std::vector x(boids.x.begin(), boids.x.end());
    field.step();
    boids = field.agents(Simulator::Kind::Boid);
    CHECK(
        std::ranges::equal(x, boids.x, [](double before, double now) { return std::abs(now - before) < 1; }));
    CHECK_FALSE(std::ranges::equal(x, boids.x));
}

TEST_CASE("a wave that is sent is heard on time, unless a rock is sent first") {
    const bool shadowed = GENERATE(false, true);
    Simulator field =
        Simulator::from_text("[[listener]]\nname = 'gate'\nat = [100, 200]", {{"waves.speed", "100"}});
    if (shadowed) field.send("[[rock]]\nat = [150, 200]\nradius = 5");
    field.send("[[wave]]\nat = [200, 200]");
    std::vector<Simulator::Event> events;
    while (field.time() < 2) {
        field.step();
        std::ranges::copy(field.events(), std::back_inserter(events));
    }
    REQUIRE(events.size() == (shadowed ? 0U : 1U));
    if (!shadowed) CHECK(events[0].time == Approx(0.99));  // its radius starts at 1 m
}

TEST_CASE("the library refuses what it cannot do") {
    Simulator field = Simulator::open("field");
    CHECK_THROWS_WITH(field.set("seed", 2), mentions("when you open"));
    CHECK_THROWS_WITH(field.set("boids.sihgt", 2), mentions("boids.sight"));
    CHECK_THROWS_WITH(field.send("[[listener]]\nname = 'a'\nat = [1, 1]"), mentions("only in a scenario"));
    CHECK_THROWS_WITH(field.send("[[rock]]\nat = [1, 1]\ntime = 4"), mentions("at once"));
    const Simulator::Pose lost{.x = NAN};
    CHECK_THROWS_WITH(field.set_outside_bodies({&lost, 1}), mentions("outside body 0"));
}

}  // namespace
}  // namespace throng::test
