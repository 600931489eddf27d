#include "waves/lizards.hpp"

#include "core/random.hpp"
#include "support/catch.hpp"
#include "waves/field.hpp"

namespace throng::test {
namespace {

struct Terrarium {
    Terrarium(World start, const LizardParams& wanted) : world(std::move(start)), params(wanted) {}

    void step(double dt) {
        StageTimes times;
        tick.dt = dt;
        lizards.step(world, params, tick, times);
        emitted.insert(emitted.end(), lizards.emissions().begin(), lizards.emissions().end());
        tick = tick.next();
    }
    std::vector<Body> bodies() const {
        std::vector<Body> all;
        lizards.append_bodies(params, Box::everywhere(), all);
        return all;
    }

    World world;
    LizardParams params;
    Lizards lizards{world, params, 1};
    Tick tick;
    std::vector<Emission> emitted;
};

}  // namespace

TEST_CASE("a lizard emits from where it stands, with no drift") {
    Terrarium terrarium(open_world(), {.count = 1, .frequency = GENERATE(0.7, 7.0)});
    const double dt = GENERATE(1.0 / 60, 0.3);
    while (terrarium.tick.time < 600) {
        const Point at = terrarium.bodies()[0].centre;
        terrarium.step(dt);
        for (const Emission& wave : terrarium.lizards.emissions()) REQUIRE(wave.at == at);
    }
    const std::vector<Emission>& waves = terrarium.emitted;
    CHECK(static_cast<double>(waves.size()) == Approx(600 * terrarium.params.frequency).margin(3));
    CHECK((waves.back().time - waves.front().time) * terrarium.params.frequency ==
          Approx(waves.size() - 1).margin(1e-6).epsilon(0));
}

TEST_CASE("lizards wander round rocks and stay in their room, at any step and speed") {
    World world = open_world(60);
    Random random(1, "terrarium");
    std::vector<Rock> rocks(25);
    for (Rock& rock : rocks) rock = {random.inside(world.bounds), random.uniform(0.5, 3)};
    world.obstacles.add(rocks, std::vector{Wall{{30, -1}, {30, 61}}});
    Terrarium terrarium(world, {.count = 40, .speed = GENERATE(1.5, 20.0)});
    const double dt = GENERATE(1.0 / 60, 1.0);
    const std::vector<Body> start = terrarium.bodies();
    double walked = 0;
    int faults = 0;
    for (int step = 0; step < 600; ++step) {
        terrarium.step(dt);
        for (const Body& body : terrarium.bodies()) {
            const auto touches = [&](const Rock& rock) {
                return glm::distance(body.centre, rock.at) < rock.radius + 0.399;
            };
            faults += std::ranges::any_of(rocks, touches) || !world.bounds.contains(body.centre) ||
                      (body.centre.x < 30) != (start[body.id].centre.x < 30);
            walked += body.speed * dt;
        }
    }
    CHECK(faults == 0);
    CHECK(walked > 0.1 * 40 * 600 * dt * terrarium.params.speed);
}

TEST_CASE("lizards follow their count, are placed and erased, and walk out from under a rock") {
    Terrarium terrarium(open_world(), {.count = 5});
    terrarium.params.count = 0;
    terrarium.step(0.1);
    CHECK(terrarium.lizards.count() == 0);
    for (const Point at : {Point(50, 50), Point(90, 90), Point(-5, 0)}) {
        terrarium.lizards.apply(terrarium.world, terrarium.params, PlaceLizard{at});
    }
    CHECK(terrarium.lizards.take_warnings().size() == 1);
    terrarium.lizards.apply(terrarium.world, terrarium.params, EraseLizards{{90, 91}, 2});
    REQUIRE(terrarium.lizards.count() == 1);
    terrarium.world.obstacles.add(std::vector{Rock{{51, 50}, 4}}, {});
    for (int step = 0; step < 200; ++step) terrarium.step(0.1);
    CHECK(glm::distance(terrarium.bodies()[0].centre, Point(51, 50)) > 4.39);
}

TEST_CASE("lizards start where the map has places for them, and are refused where there is no room") {
    World world = open_world();
    world.map = std::make_shared<Map>(Map{.lizard_places = {{10, 10}, {20, 20}}});
    const std::vector<Body> bodies = Terrarium(world, {.count = 3}).bodies();
    CHECK(bodies[0].centre == Point(10, 10));
    CHECK(bodies[1].centre == Point(20, 20));
    world.obstacles.add(std::vector{Rock{{200, 200}, 300}}, {});
    CHECK_THROWS_WITH(Terrarium(world, {.count = 1}), mentions("lizards.count"));
}

}  // namespace throng::test
