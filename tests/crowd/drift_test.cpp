// One order of the agents serves for several steps. Nobody may be overlooked meanwhile.
#include <set>

#include "core/error.hpp"
#include "crowd/boid/rules.hpp"
#include "crowd/scenes.hpp"

namespace throng::test {
namespace {

using namespace crowd;

/// Cautious boids, stepped without the rest of their system so that a test sees the rows.
struct BareFlock {
    World world;
    BoidParams params{.rule = BoidRule::Cautious, .sight = 2};
    Tick tick;
    Population population{world};
    Tally tally;

    BareFlock(World the_world, size_t count, double dt) : world(std::move(the_world)), tick{0, 0, dt, 1} {
        add(count, world.bounds);
    }

    void add(size_t count, const Box& area) {
        Random random(count, "test drift");
        std::vector<Spot> spots(count);
        for (Spot& spot : spots) spot = population.frame.spot_of(random.inside(area));
        population.add(spots, {.seed = 1, .spread = 0.1F});
        population.sort(params.sight);
    }
    double row_height() const { return population.frame.extent().y / population.rows.count(); }

    Moved move(Chunk chunk) {
        const Surroundings around{world, population.frame, {0, params.radius, 1, 1}};
        return move_reacting({population, around, tick}, params, {}, chunk);
    }
    void step() {
        std::vector<Moved> scratch;
        population.keep_sorted(
            move_all(population, tally, scratch, [&](Chunk chunk) { return move(chunk); }));
        tick = tick.next();
    }
    uint64_t pairs_within(double reach) const {
        uint64_t pairs = 0;
        for (size_t i = 0; i < population.now.count; ++i) {
            for (size_t j = 0; j < i; ++j) {
                const Point offset =
                    population.frame.shortest(population.position(i) - population.position(j));
                pairs += glm::dot(offset, offset) < reach * reach ? 2 : 0;
            }
        }
        return pairs;
    }
    void step_and_count_neighbours() {
        const uint64_t least = pairs_within(2 - 2e-6);
        const uint64_t most = pairs_within(2 + 2e-6);
        tally = {};
        step();
        REQUIRE(tally.neighbours >= least);
        REQUIRE(tally.neighbours <= most);
    }
    /// Until the agents have drifted for that many steps in a row.
    void drift(int steps) {
        for (int row = 0; row < steps; row = population.rows.drift() > 0 ? row + 1 : 0) {
            REQUIRE(tick.step < 100);
            step();
        }
    }
};

}  // namespace

TEST_CASE("between two sorts, a kernel is still shown every neighbour") {
    const bool wrap = GENERATE(false, true);
    // Rows that are too short to be shown abreast, and long ones.
    const Point size = GENERATE(Point(12, 60), Point(120, 12));
    on_each_instruction_set([&] {
        BareFlock flock(field(size.x, size.y, wrap), 700, 0.02);
        int drifting = 0;
        for (int step = 0; step < 40; ++step) {
            drifting += int{flock.population.rows.drift() > 0};
            flock.step_and_count_neighbours();
        }
        // Whoever crosses an edge that wraps brings about a sort.
        CHECK(drifting > (wrap ? 0 : 15));
        CHECK(drifting < 38);
    });
}

TEST_CASE("a sparse crowd gets high rows, and is still shown the neighbours across their edges") {
    const bool wrap = GENERATE(false, true);
    on_each_instruction_set([&] {
        BareFlock flock(field(6000, 600, wrap), 1500, 0.05);
        for (int step = 0; step < 20; ++step) flock.step();
        const double height = flock.row_height();
        REQUIRE(height > 50);
        REQUIRE(height < 301);
        for (const double y : {0.0, height, 600.0}) {
            for (const double x : {0.0, 2000.0, 6000.0})
                flock.add(12, Box::around(flock.world.bounds.min + Point(x, y), 3));
        }
        for (int step = 0; step < 12; ++step) {
            REQUIRE(flock.row_height() == height);
            flock.step_and_count_neighbours();
        }
    });
}

TEST_CASE("high rows give way to low ones when a dense crowd comes") {
    BareFlock flock(field(6000, 600), 1500, 0.1);
    for (int step = 0; step < 20; ++step) flock.step();
    REQUIRE(flock.row_height() > 50);
    const Point middle = flock.world.bounds.min + Point(3000, 300);
    SECTION("at once") {
        flock.add(2000, Box::around(middle, 20));
    }
    SECTION("bit by bit") {
        for (size_t more = 100; more < 120; ++more) {
            flock.add(more, Box::around(middle, 20));
            flock.step();
        }
    }
    CHECK(flock.row_height() < 4);
}

TEST_CASE("files that run north keep low rows, however few of them a row holds") {
    on_each_instruction_set([&] {
        BareFlock flock(field(2000, 1000), 0, 0.1);
        flock.add(1000,
                  Box::spanning(flock.world.bounds.min + 10.0, flock.world.bounds.min + Point(11, 990)));
        flock.add(1001,
                  Box::spanning(flock.world.bounds.max - 10.0, flock.world.bounds.max - Point(11, 990)));
        for (int step = 0; step < 10; ++step) {
            flock.step();
            REQUIRE(flock.row_height() < 4);
        }
    });
}

TEST_CASE("between two sorts, a search still finds everyone in its box") {
    BareFlock flock(field(40, 40), 1000, 0.02);
    flock.drift(3);
    const Population& population = flock.population;
    Random random(1, "test boxes");
    for (int n = 0; n < 500; ++n) {
        const Box box = Box::around(random.inside(flock.world.bounds), random.uniform(0, 5));
        std::multiset<size_t> found;
        std::multiset<size_t> expected;
        population.for_each_in(box, [&](size_t i) { found.insert(i); });
        for (size_t i = 0; i < population.now.count; ++i) {
            if (box.contains(population.position(i))) expected.insert(i);
        }
        REQUIRE(found == expected);
    }
}

TEST_CASE("agents that are saved between two sorts go on as if they had not been") {
    BareFlock first(field(40, 40), 1000, 0.02);
    first.drift(2);
    BareFlock second(first.world, 10, 0.02);
    second.drift(1);
    restore(second.population, bytes_of(first.population));
    second.tick = first.tick;
    for (int step = 0; step < 20; ++step) {
        first.step();
        second.step();
    }
    CHECK(hash_of(first.population) == hash_of(second.population));

    first.drift(1);
    first.population.now.x[500] += 2 * first.population.rows.drift() + 1;
    CHECK_THROWS_AS(restore(second.population, bytes_of(first.population)), InputError);
}

TEST_CASE("the order in which threads take the chunks changes nothing") {
    constexpr size_t kCount = 3000;
    constexpr size_t kChunk = 3;
    const auto hash_after = [&](bool backward) {
        BareFlock flock(field(50, 50), kCount, 0.1);
        // How far a boid heeds others then changes much within a step.
        flock.params.reaction_distance = 2;
        flock.params.patience = 0.2F;
        for (int step = 0; step < 20; ++step) {
            for (size_t n = 0; n < kCount / kChunk; ++n) {
                const size_t index = backward ? kCount / kChunk - 1 - n : n;
                flock.move({index, index * kChunk, (index + 1) * kChunk});
            }
            flock.population.adopt_moves();
            flock.population.sort(flock.params.sight);
            flock.tick = flock.tick.next();
        }
        return hash_of(flock.population);
    };
    on_each_instruction_set([&] { CHECK(hash_after(false) == hash_after(true)); });
}

}  // namespace throng::test
