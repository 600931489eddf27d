// From a running simulation to the pixels.
#include "view/render/capture.hpp"

#include <numeric>

#include "sim/simulation.hpp"
#include "view/render/legend.hpp"
#include "view/render/palette.hpp"
#include "view/studio.hpp"
#include "world/generate.hpp"

namespace throng {
namespace {

/// Generates the world that `params` describe.
Scenario scenario_of(const Params& params) {
    return {.params = params, .world = generate_world(params.world, 1)};
}

Params ring_with(int vehicles) {
    Params params;
    params.dt = 1;
    params.world.generate = Generator::Ring;
    params.world.length = 300;
    params.traffic.vehicles = vehicles;
    return params;
}

Camera whole_view(const Simulation& simulation) {
    Camera camera{{400, 400}};
    camera.fit(simulation.world().bounds);
    return camera;
}

Frame frame_of(Simulation& simulation, const Camera& camera, const ViewOptions& options = {}) {
    Frame frame;
    FrameTaker().capture(simulation, camera, options, frame);
    return frame;
}

void advance(Simulation& simulation, int steps) {
    for (int i = 0; i < steps; ++i) simulation.step();
}

double agents_in(const ValueGrid& density) {
    const Point cell = density.area.size() / Point(density.cells);
    return std::reduce(density.values.begin(), density.values.end(), 0.0) * cell.x * cell.y;
}

TEST_CASE("a lag of one step leads each vehicle back to where it was, round a bend") {
    Simulation simulation(scenario_of(ring_with(6)));
    advance(simulation, 10);
    FrameTaker taker;
    Frame before;
    Frame after;
    taker.capture(simulation, whole_view(simulation), {}, before);
    simulation.step();
    taker.capture(simulation, whole_view(simulation), {}, after);
    REQUIRE(after.of(AgentKind::Vehicle).size() == 6);
    for (const MovingBody& now : after.of(AgentKind::Vehicle)) {
        const Body& then =
            std::ranges::find(before.of(AgentKind::Vehicle), now.body.id, [](const MovingBody& m) {
                return m.body.id;
            })->body;
        CHECK(glm::distance(now.body.centre, then.centre) > 5);
        CHECK(glm::distance(now.centre_at(1), then.centre) < 1e-3);
        CHECK(std::abs(wrap_signed(now.heading_at(1) - then.heading)) < 1e-4);
    }
}

TEST_CASE("too many boids become a density, and a closer view has them one by one") {
    Params params;
    params.boids.count = 20000;
    Simulation simulation(scenario_of(params));
    const Frame far = frame_of(simulation, whole_view(simulation), {.most_bodies = 5000});
    CHECK(far.of(AgentKind::Boid).empty());
    CHECK(agents_in(far.masses) == Approx(20000).epsilon(1e-3));
    CHECK(legends_of(far, {}).size() == 1);
    CHECK(test::Photo(far, whole_view(simulation)).at({200, 200}).r < paint::kGround.r - 50);

    const Frame close = frame_of(simulation, {{400, 400}, {200, 200}, 0.1}, {.most_bodies = 5000});
    CHECK(close.masses.values.empty());
    CHECK(close.of(AgentKind::Boid).size() > 150);  // 40 m square of a 400 m field hold about 200
    CHECK(close.of(AgentKind::Boid).size() < 1000);
}

TEST_CASE("the density map has the colour of the crowd's density") {
    Params params;
    params.world.size = {40, 40};
    Scenario scenario = scenario_of(params);
    scenario.walkers.crowds.push_back(
        {.area = {{5, 5}, {15, 5}, {15, 15}, {5, 15}}, .count = 200, .heading = 0});
    Simulation simulation(std::move(scenario));
    const Frame frame = frame_of(simulation, whole_view(simulation), {.heat_map = HeatMap::Density});
    CHECK(agents_in(frame.heat) == Approx(200));
    const test::Photo photo(frame, whole_view(simulation));
    CHECK(photo.shows({10, 10}, ramp_of(HeatMap::Density).at(2), 45));
    CHECK(photo.shows({10, 30}, paint::kGround));
}

TEST_CASE("the congestion map tells a jam from free flow") {
    const auto share_lost = [](int vehicles) {
        Simulation simulation(scenario_of(ring_with(vehicles)));
        advance(simulation, 120);
        const Frame frame = frame_of(simulation, whole_view(simulation), {.heat_map = HeatMap::Congestion});
        REQUIRE_FALSE(frame.congestion.empty());
        const Colour expected = ramp_of(HeatMap::Congestion).at(100 * frame.congestion[0].share);
        CHECK(std::ranges::count(test::photograph(frame, whole_view(simulation)).pixels, expected) > 200);
        return frame.congestion[0].share;
    };
    CHECK(share_lost(2) < 0.3);
    CHECK(share_lost(36) > 0.8);
}

TEST_CASE("waves are drawn from either backend, with a wall's shadow, and so is their exposure") {
    Params params;
    params.dt = 0.5;
    params.waves.exposure = true;
    Scenario scenario = scenario_of(params);
    scenario.waves.waves.push_back({{200, 200}});
    scenario.walls.push_back({{220, 190}, {220, 210}});
    const WaveBackend backend = GENERATE(WaveBackend::Cpu, WaveBackend::Vulkan);
    Simulation simulation(std::move(scenario), {.backend = backend, .device = test::studio_device()});
    advance(simulation, 2);
    const Camera camera{{400, 400}, {200, 200}, 0.4};
    const Frame frame = frame_of(simulation, camera);
    CHECK(frame.waves.arcs.on_host.empty() == (backend == WaveBackend::Vulkan));
    const test::Photo photo(frame, camera);
    CHECK(photo.at({200, 251}).r < 80);
    CHECK(photo.at({149, 200}).r < 80);
    CHECK(photo.shows({251, 200}, paint::kGround));

    const test::Photo heat(frame_of(simulation, camera, {.heat_map = HeatMap::Exposure}), camera);
    const Colour expected = ramp_of(HeatMap::Exposure).at(decibels(1000 * std::exp(-0.3) / (kTau * 30)));
    CHECK(heat.shows({200, 230}, blend(paint::kGround, expected, expected.a / 255.0F), 6));
    CHECK(heat.shows({240, 200}, paint::kGround));
}

TEST_CASE("every light on the map shows, and not all alike") {
    Params params;
    params.world.generate = Generator::Grid;
    params.world.blocks = 2;
    params.traffic.vehicles = 20;
    Simulation simulation(scenario_of(params));
    advance(simulation, 2);
    const Frame frame = frame_of(simulation, {{1000, 1000}, simulation.world().bounds.centre(), 1.2});
    const RoadNetwork& network = simulation.world().map->network;
    const auto lit = std::ranges::count_if(network.lanes, [&](const Lane& lane) {
        return std::ranges::any_of(
            lane.movements, [&](uint32_t m) { return network.movements[m].control == Control::Light; });
    });
    CHECK(std::ranges::count(frame.stop_lines, Control::Light, &StopLine::control) == lit);
    CHECK(std::ranges::count(frame.stop_lines, Aspect::Red, &StopLine::aspect) > 0);
    CHECK(std::ranges::count(frame.stop_lines, Aspect::Green, &StopLine::aspect) > 0);
}

TEST_CASE("the overview shows one floor at a time") {
    Scenario scenario = scenario_of({.world = {.size = {20, 20}}});
    const Polygon corner{{1, 1}, {5, 1}, {5, 5}, {1, 5}};
    scenario.walkers = {.crowds = {{.area = corner, .count = 3}, {.area = corner, .count = 5, .floor = 1}},
                        .walls = {{{{10, 2}, {10, 18}}, 1}},
                        .stairs = {{{14, 4}, {14, 9}}}};
    Simulation simulation(std::move(scenario), {.backend = WaveBackend::Cpu});
    const Camera camera = whole_view(simulation);
    for (const int floor : {0, 1, 2}) {
        const Frame frame = frame_of(simulation, camera, {.floor = floor});
        CHECK(frame.of(AgentKind::Walker).size() == std::array{3U, 5U, 0U}.at(floor));
        CHECK(frame.stairs.size() == (floor < 2 ? 1 : 0));
        CHECK(test::Photo(frame, camera).shows({10, 10}, paint::kWall, 30) == (floor == 1));
    }
}

TEST_CASE("a picture to trace lies where it was put, the right way up") {
    Simulation simulation(scenario_of({.world = {.size = {100, 100}}}), {.backend = WaveBackend::Cpu});
    const Picture red_above_blue{{1, 2}, {rgb(0xff0000), rgb(0x0000ff)}};
    const auto picture = std::make_shared<const Picture>(decode_picture(encode_png(red_above_blue)));
    const Camera camera = whole_view(simulation);
    const test::Photo photo(frame_of(simulation, camera), camera, {.underlay = {picture, {10, 10}, 30}});
    CHECK(photo.at({25, 65}).r > photo.at({25, 65}).b + 80);
    CHECK(photo.at({25, 15}).b > photo.at({25, 15}).r + 80);
    CHECK(photo.at({25, 75}) == photo.at({45, 15}));
    CHECK_THROWS_WITH(decode_picture(encode_png(red_above_blue).substr(0, 45)), mentions("damaged"));
}

}  // namespace
}  // namespace throng
