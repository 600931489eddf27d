// The rules of growth, decay and cutting, against figures worked out by hand.

#include "core/angle.hpp"
#include "support/catch.hpp"
#include "waves/field.hpp"

namespace throng::test {
namespace {

void require_arcs(const LiveWave& wave, const std::vector<Arc>& expected) {
    REQUIRE(wave.arcs.size() == expected.size());
    for (size_t i = 0; i < expected.size(); ++i) {
        CHECK(wave.arcs[i].start == Approx(expected[i].start).margin(3e-6).epsilon(0));
        CHECK(wave.arcs[i].end == Approx(expected[i].end).margin(3e-6).epsilon(0));
    }
}

void require_gap_to_the_east(const LiveWave& wave, double half_gap) {
    require_arcs(wave, {{-kPi, -half_gap}, {half_gap, kPi}});
}

}  // namespace

TEST_CASE("intensity and reach follow from the constants") {
    const WaveConstants constants;
    CHECK(intensity_at(constants, 1) == Approx(157.5713));
    CHECK(intensity_at(constants, 0.2) == Approx(157.5713));
    CHECK(intensity_at(constants, 51) == Approx(1.873958));
    CHECK(reach_of(constants, 0.01) == Approx(374.852).epsilon(2e-6));
    CHECK(reach_of(constants, 200) == 0);
    const WaveConstants extreme{GENERATE(0.01, 1e7), 0.01, GENERATE(0.1, 1e6), 1};
    CHECK(intensity_at(extreme, reach_of(extreme, 1e-6)) == Approx(1e-6).epsilon(1e-9));
}

TEST_CASE("a wave grows, fades and is gone at its threshold") {
    Field field(each_backend(), open_world());
    field.emit({0, 0});
    field.run(1, 0.25);
    CHECK(field.only_wave().radius == Approx(51));
    CHECK(field.only_wave().intensity == Approx(1.873958));
    require_arcs(field.only_wave(), {{-kPi, kPi}});
    field.run(1, 1);
    CHECK(field.only_wave().intensity == Approx(0.573933));
    field.run((374.85 - 101) / 50, 1);
    CHECK(field.waves.alive() == 1);
    field.step(0.004 / 50);
    CHECK(field.waves.alive() == 0);
}

TEST_CASE("a rock takes the same angle at any step") {
    Field field(each_backend(), open_world());
    const double dt = GENERATE(1.0 / 60, 0.37, 3.0);
    const bool exact = GENERATE(false, true);
    field.params.shadow = exact ? RockShadow::Exact : RockShadow::Centre;
    field.add(Rock{{100, 0}, 10});
    field.emit({0, 0});
    field.run(1.77, 1);
    require_arcs(field.only_wave(), {{-kPi, kPi}});
    field.run(std::max(dt, 0.5), dt);
    require_gap_to_the_east(field.only_wave(), (exact ? 0.200335 : 0.199337) / 2);
}

TEST_CASE("a rock due west cuts on both sides of the seam") {
    Field field(each_backend(), open_world());
    field.add(Rock{{-100, 0}, 10});
    field.add(Rock{{0, 50}, 5});
    field.emit({0, 0});
    field.run(3, 0.5);
    const double half = 0.199337 / 2;
    require_arcs(field.only_wave(), {{-kPi + half, kPi / 2 - half}, {kPi / 2 + half, kPi - half}});
}

TEST_CASE("under the centre rule a rock cuts only the arc that holds its centre") {
    Field field(each_backend(), open_world());
    field.add(Rock{{20, 0}, 0.2});
    const double narrow = std::atan2(0.2, 20);
    SECTION("a rock whose centre is in shadow cuts nothing") {
        field.add(Rock{{100, 0}, 30});
        field.emit({0, 0});
        field.step(3);
        require_gap_to_the_east(field.only_wave(), narrow);
    }
    SECTION("the arc across the gap keeps its part") {
        field.add(Rock{{-20, 0}, 0.2});
        field.add(Rock{direction(0.05) * 100.0, 30});
        field.emit({0, 0});
        field.step(3);
        require_arcs(field.only_wave(),
                     {{-kPi + narrow, -narrow}, {0.05 + std::atan2(30, 100), kPi - narrow}});
    }
}

TEST_CASE("a wall takes exactly the directions in which it was met") {
    Field field(each_backend(), open_world());
    const double dt = GENERATE(0.05, 2.0);
    field.add(Wall{{50, -20}, {50, 20}});
    field.emit({0, 0});
    field.run(51.0 / 50, dt);
    require_gap_to_the_east(field.only_wave(), 0.278247);
    field.run(1.86 / 50, dt);
    require_gap_to_the_east(field.only_wave(), 0.380506);
    field.run(1, dt);
    require_gap_to_the_east(field.only_wave(), 0.380506);
}

TEST_CASE("a wave ends with its last arc, and none starts inside a rock or a building") {
    World world = open_world();
    world.obstacles = Obstacles({Building{{{{100, 100}, {120, 100}, {120, 120}, {100, 120}}}}});
    world.obstacles.add(std::vector{Rock{{200, 200}, 5}},
                        walls_along(std::vector<Point>{{10, 10}, {30, 11}, {31, 30}, {9, 29}, {10, 10}}));
    Field field(each_backend(), world);
    for (const Point at : {Point(110, 110), Point(201, 200), Point(20, 20)}) field.emit(at);
    field.step(0.1);
    CHECK(field.only_wave().origin == Point(20, 20));
    const Messages warnings = field.waves.take_warnings();
    REQUIRE(warnings.size() == 2);
    CHECK_THAT(warnings[0], mentions("inside a rock or a building"));
    field.run(0.2, 0.02);
    CHECK(field.waves.alive() == 0);
}

TEST_CASE(
    "in a world that wraps, a rock over the edge muffles on both sides, and an endless wall is refused") {
    Field field(WaveBackend::Cpu, {.bounds = {Point(0), Point(100)}, .wrap = true});
    field.add(Rock{{1, 50}, 5});
    field.emit({98, 50});
    field.emit({90, 50});
    field.step(0.01);
    CHECK(field.only_wave().origin == Point(90, 50));
    field.add(Wall{{0, 0}, {1e7, 1e7}});
    CHECK_THROWS_WITH(field.step(0.01), mentions("wrap round the world"));
}

TEST_CASE("a wave in flight takes new constants and goes on from its present radius") {
    Field field(each_backend(), open_world());
    field.add(Rock{{30, 0}, 3});
    field.emit({0, 0});
    field.run(1, 0.5);
    field.params.placed = {.energy = 500, .radius = 1000, .mu = 50, .speed = 10};
    field.world.obstacles.erase({30, 0}, 1);
    field.run(1, 0.5);
    const LiveWave wave = field.only_wave();
    CHECK(wave.radius == Approx(61));
    CHECK(wave.intensity == Approx(500 * std::exp(-61.0 / 50) / (kTau * 61)));
    require_gap_to_the_east(wave, std::atan2(3, 30));
    field.params.threshold = 1;
    field.step(0.01);
    CHECK(field.waves.alive() == 0);
}

TEST_CASE("obstacles that come and go act only on fronts that have yet to reach them") {
    Field field(each_backend(), open_world());
    field.add(Wall{{-10, 80}, {10, 80}});
    field.add(Rock{{0, -90}, 5});
    field.emit({0, 0});
    field.run(51.0 / 50, 0.5);
    field.world.obstacles.erase({0, 80}, 1);
    field.world.obstacles.erase({0, -90}, 1);
    field.add(Rock{{-30, 0}, 5});
    field.add(Wall{{-5, 20}, {5, 20}});
    field.add(Wall{{50, -20}, {50, 20}});  // the front is past its middle
    field.run(1, 0.5);
    const std::vector<Arc> arcs = field.only_wave().arcs;
    REQUIRE(arcs.size() == 3);
    CHECK(arcs[0].end == Approx(-0.380506));
    CHECK(arcs[1].start == Approx(-0.278247).margin(1e-4));
    CHECK(arcs[1].end == Approx(0.278247).margin(1e-4));
    CHECK(arcs[2].start == Approx(0.380506));
}

TEST_CASE("each source has its own constants, and a late emission catches up") {
    Field field(each_backend(), open_world());
    field.params.siren = {.energy = 300, .radius = 2, .mu = 40, .speed = 343};
    field.params.lizard.speed = 2;
    field.step(1);
    const std::vector<Emission> emissions{{{0, 0}, 0.9, Source::Siren}, {{5, 5}, 1.05, Source::Lizard}};
    field.step(0.1, {emissions});
    const std::vector<LiveWave> waves = field.waves.live_waves();
    REQUIRE(waves.size() == 2);
    CHECK(waves[0].radius == Approx(2 + 343 * 0.2));
    CHECK(waves[0].intensity == Approx(intensity_at(field.params.siren, waves[0].radius)));
    CHECK(waves[1].radius == Approx(1 + 100 * 0.05));
}

TEST_CASE("timed waves and emitters keep their times") {
    const WaveSetup setup{.waves = {{{0, 0}, 1.3}, {{0, 0}, 0.2}},
                          .listeners = {{"here", {0, 0}}},
                          .emitters = {{.at = {0, 0}, .frequency = 2, .start = 0.5}}};
    Field field(WaveBackend::Cpu, open_world(), setup);
    field.run(1.75, 0.07);
    field.waves.apply(EraseEmitters{{1, 0}, 2}, field.tick);
    field.waves.apply(PlaceEmitter{{.at = {0, 0}, .frequency = 0.1, .start = 0.5}}, field.tick);
    field.run(2, 0.07);
    const std::vector<double> expected{0.2, 0.5, 1, 1.3, 1.5, 2.25};
    REQUIRE(field.heard.size() == expected.size());
    for (size_t i = 0; i < expected.size(); ++i) CHECK(field.heard[i].time == Approx(expected[i]));
    CHECK_THROWS_WITH(field.waves.apply(PlaceEmitter{{.frequency = 0}}, field.tick), mentions("frequency"));
}

TEST_CASE("what was timed before a run begins happens once, at its beginning") {
    Field field(WaveBackend::Cpu, open_world(), {.waves = {{{0, 0}}}, .emitters = {{.at = {0, 0}}}});
    field.tick.time = 25200;
    field.step(0.5);
    const std::vector<LiveWave> waves = field.waves.live_waves();
    REQUIRE(waves.size() == 2);
    CHECK(waves[0].radius == Approx(26));
    CHECK(waves[1].radius == Approx(26));
}

TEST_CASE("the check notices a front inside a building") {
    Field field(WaveBackend::Cpu, open_world());
    field.emit({0, 0});
    field.step(1);
    field.world.obstacles = Obstacles({Building{{{{20, -5}, {30, -5}, {30, 5}, {20, 5}}}}});
    Messages violations;
    field.waves.check(field.world, violations);
    REQUIRE(violations.size() == 1);
    CHECK_THAT(violations[0], mentions("through a building"));
}

}  // namespace throng::test
