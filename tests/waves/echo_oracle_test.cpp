// Echoes on seeded scenes: against image sources, and against the same scene seen another way.

#include "core/random.hpp"
#include "support/catch.hpp"
#include "waves/field.hpp"
#include "waves/image_sources.hpp"

namespace throng::test {
namespace {

constexpr double kEchoSeconds = 2;  // of a wave that fades within them

struct EchoScene {
    World world;
    WaveParams params;
    Point origin{};
    std::vector<Point> ears;
};

/// A street with a box, a bent wall and some straight ones, which may cross. Odd seeds lie far from the
/// world's origin.
EchoScene echo_scene(uint64_t seed, bool walls_alone = false) {
    Random random(seed, "echo scene");
    const Point corner = seed % 2 == 0 ? Point(0) : Point(20000.3, -19000.7);
    EchoScene scene{{.bounds = {corner, corner + 70.0}}};
    const auto anywhere = [&] { return random.inside(scene.world.bounds); };
    const auto any_way = [&] { return direction(random.uniform(0, kTau)) * random.uniform(10, 40); };
    const Point box = anywhere();
    const Point side = any_way() / 2.0;
    scene.world.obstacles =
        Obstacles({{{{box, box + side, box + side + left_of(side), box + left_of(side)}}}});
    const Point knee = anywhere();
    std::vector<Wall> walls{{knee + any_way(), knee}, {knee, knee + any_way()}};
    for (const WallSurface surface :
         {WallSurface{}, WallSurface{0.4F}, WallSurface{WallSurface::kUsual, 0.3F}}) {
        const Point from = anywhere();
        walls.push_back({from, from + any_way(), surface});
    }
    for (const double y : {5.0, 65.0})
        walls.push_back(
            {corner + Point(-20, y + random.uniform(-9, 9)), corner + Point(90, y + random.uniform(-9, 9))});
    std::vector<Rock> rocks;
    if (!walls_alone && seed % 3 == 0) rocks.push_back({anywhere(), 2});
    // A rock that a wall runs through has no one shadow.
    std::erase_if(rocks, [&](const Rock& rock) {
        return !scene.world.obstacles.has_room(rock.at, rock.radius) ||
               std::ranges::any_of(walls, [&](const Wall& wall) {
                   return distance_to_segment(rock.at, wall.a, wall.b) < rock.radius;
               });
    });
    scene.world.obstacles.add(rocks, walls);
    while (scene.ears.size() < 7) {
        const Point at = anywhere();
        if (scene.world.obstacles.has_room(at, 0.01) && (rocks.empty() || glm::distance(at, rocks[0].at) > 4))
            scene.ears.push_back(at);
    }
    scene.origin = scene.ears.back();
    scene.ears.pop_back();
    scene.params.placed = {1000, 1, 40, 200};
    scene.params.threshold = 1e-4;
    scene.params.shadow = RockShadow::Exact;
    scene.params.spreading = seed % 4 == 2 ? Spreading::Sphere : Spreading::Circle;
    scene.params.echoes = {3, 0.1, 2, seed % 2 == 0 ? 500.0 : 60.0};
    return scene;
}

/// `each_step` may change the field between steps.
std::vector<Hearing> hearings_in(const EchoScene& scene, WaveBackend backend, double dt,
                                 const std::function<void(Field&)>& each_step = {}) {
    WaveSetup setup{.waves = {{scene.origin}}};
    for (const Point ear : scene.ears) setup.listeners.push_back({"", ear});
    Field field(backend, scene.world, setup);
    field.params = scene.params;
    while (field.tick.time < kEchoSeconds - dt / 2) {
        field.step(dt);
        if (each_step) each_step(field);
    }
    REQUIRE(field.waves.alive() == 0);
    REQUIRE(field.waves.take_warnings().empty());
    return field.heard;
}

/// Each path must be heard once, and nothing else. Returns how many had all the turns allowed.
size_t require_paths(const EchoScene& scene, const std::vector<std::vector<SoundPath>>& paths,
                     std::vector<Hearing> heard) {
    const size_t count = std::ranges::count_if(
        heard, [](const Hearing& each) { return each.bounces == 3 && each.diffractions == 2; });
    for (uint32_t ear = 0; ear < paths.size(); ++ear) {
        for (const SoundPath& path : paths[ear]) {
            if (path.intensity < 0.99 * scene.params.threshold) continue;
            const auto hearing = std::ranges::find_if(heard, [&](const Hearing& each) {
                return each.listener == ear && each.bounces == path.bounces &&
                       each.diffractions == path.diffractions &&
                       std::abs(each.path_length - path.length) < 1e-3 &&
                       glm::distance(direction(each.direction()), path.toward) < 1e-3 &&
                       std::abs(each.intensity / path.intensity - 1) < 2e-3;
            });
            if (hearing == heard.end() && path.intensity < 1.01 * scene.params.threshold) continue;
            CAPTURE(ear, path.length, path.intensity, path.bounces, path.diffractions);
            REQUIRE(hearing != heard.end());
            REQUIRE(hearing->time ==
                    Approx(std::max(path.length - 1, 0.0) / scene.params.placed.speed).margin(1e-5));
            heard.erase(hearing);
        }
    }
    for (const Hearing& extra : heard) {
        FAIL("no path for ear " << extra.listener << " of " << extra.path_length << " m with "
                                << extra.bounces << " bounces and " << int{extra.diffractions}
                                << " diffractions");
    }
    return count;
}

size_t try_echo_scene(uint64_t seed, bool finely_on_vulkan) {
    CAPTURE(seed);
    const EchoScene scene = echo_scene(seed);
    const auto paths = paths_by_image_sources(scene.world, scene.params, scene.origin, scene.ears);
    size_t count = 0;
    for (const WaveBackend backend : {WaveBackend::Cpu, WaveBackend::Vulkan}) {
        for (const double dt : {1.0, 1.0 / 240}) {
            CAPTURE(backend, dt);
            if (dt == 1 || backend == WaveBackend::Cpu || finely_on_vulkan)
                count = require_paths(scene, paths, hearings_in(scene, backend, dt));
        }
    }
    return count;
}

std::vector<Hearing> by_length(std::vector<Hearing> heard) {
    std::ranges::sort(heard, {}, &Hearing::path_length);
    return heard;
}

}  // namespace

TEST_CASE(
    "three reflections and two diffractions are those of image sources, on both backends, at any step") {
    size_t paths = 0;
    for (uint64_t seed = 0; seed < 12; ++seed) paths += try_echo_scene(seed, seed < 2);
    CHECK(paths > 100);
}

TEST_CASE("echoes are those of image sources on many more scenes", "[.long]") {
    for (uint64_t seed = 12; seed < 200; ++seed) try_echo_scene(seed, seed % 20 == 0);
}

TEST_CASE("echoes that are traced anew in every step are still heard once each") {
    const WaveBackend backend = each_backend();
    for (uint64_t seed = 0; seed < 4; ++seed) {
        CAPTURE(seed);
        const EchoScene scene = echo_scene(seed, true);
        const auto touch = [](Field& field) { field.world.obstacles.add({}, {}); };
        require_paths(scene, paths_by_image_sources(scene.world, scene.params, scene.origin, scene.ears),
                      hearings_in(scene, backend, 0.1, touch));
    }
}

TEST_CASE("among walls alone, source and ear may change places") {
    const WaveBackend backend = each_backend();
    size_t compared = 0;
    for (uint64_t seed = 20; seed < 44; ++seed) {
        CAPTURE(seed);
        EchoScene scene = echo_scene(seed, true);
        scene.ears.resize(1);
        const std::vector<Hearing> there = by_length(hearings_in(scene, backend, 0.5));
        std::swap(scene.origin, scene.ears[0]);
        const std::vector<Hearing> back = by_length(hearings_in(scene, backend, 0.5));
        REQUIRE(there.size() == back.size());
        for (size_t i = 0; i < there.size(); ++i, ++compared) {
            REQUIRE(there[i].time == Approx(back[i].time).margin(1e-5));
            if (there[i].diffractions == 0)
                REQUIRE(there[i].intensity == Approx(back[i].intensity).epsilon(1e-4));
        }
    }
    CHECK(compared > 200);
}

TEST_CASE("the arcs of echoes do not depend on the step") {
    const WaveBackend backend = each_backend();
    const EchoScene scene = echo_scene(3);
    const auto echoes_at = [&](double dt) {
        Field field(backend, scene.world, {.waves = {{scene.origin}}});
        field.params = scene.params;
        field.run(0.5, dt);
        return field.only_wave().echoes;
    };
    const std::vector<LiveEcho> coarse = echoes_at(1);
    const std::vector<LiveEcho> fine = echoes_at(1.0 / 240);
    REQUIRE(coarse.size() > 30);
    REQUIRE(coarse.size() == fine.size());
    for (size_t i = 0; i < coarse.size(); ++i) {
        REQUIRE(coarse[i].centre == fine[i].centre);
        REQUIRE(coarse[i].arcs.front().start == Approx(fine[i].arcs.front().start).margin(1e-4));
        REQUIRE(coarse[i].arcs.back().end == Approx(fine[i].arcs.back().end).margin(1e-4));
    }
}

TEST_CASE("in a world that wraps, echoes are those among endless copies of it") {
    const WaveBackend backend = each_backend();
    EchoScene wrapped{{.bounds = {Point(0), Point(60, 70)}, .wrap = true}, {}, {20.3, 31.7}, {{41.1, 12.9}}};
    wrapped.params.placed = {1000, 1, 20, 150};
    wrapped.params.threshold = 0.0005;  // 153 m
    wrapped.params.echoes = {2, 0.1, 1, 60};
    const std::vector<Wall> walls{{{50, 40}, {67, 55}}, {{30, 5}, {33, 22}}};
    wrapped.world.obstacles.add({}, walls);
    EchoScene copies{open_world(), wrapped.params, wrapped.origin};
    for (int lap = 0; lap < 49; ++lap) {
        const Point shift = Point(glm::ivec2(lap % 7, lap / 7) - 3) * wrapped.world.bounds.size();
        for (const Wall& wall : walls)
            copies.world.obstacles.add({}, std::array{Wall{wall.a + shift, wall.b + shift}});
        copies.ears.push_back(wrapped.ears[0] + shift);
    }
    const std::vector<Hearing> heard = by_length(hearings_in(wrapped, backend, 0.25));
    const std::vector<Hearing> expected = by_length(hearings_in(copies, backend, 0.25));
    REQUIRE(expected.size() > 20);
    REQUIRE(heard.size() == expected.size());
    for (size_t i = 0; i < heard.size(); ++i)
        REQUIRE(heard[i].intensity == Approx(expected[i].intensity).epsilon(1e-3));
}

TEST_CASE("the exposure map sums the echoes that reach each cell") {
    EchoScene scene = echo_scene(4);
    scene.params.exposure = true;
    scene.params.exposure_cell = 14;
    scene.ears.clear();
    for (int cell = 0; cell < 25; ++cell)
        scene.ears.push_back((Point(glm::ivec2(cell % 5, cell / 5)) + 0.5) * 14.0);
    ExposureMap map;
    hearings_in(scene, each_backend(), 0.5, [&](Field& field) { map = field.waves.exposure(); });
    const auto paths = paths_by_image_sources(scene.world, scene.params, scene.origin, scene.ears);
    for (size_t cell = 0; cell < 25; ++cell) {
        double sum = 0;
        for (const SoundPath& path : paths[cell])
            sum += path.intensity >= scene.params.threshold ? path.intensity : 0;
        CHECK(map.values.at(cell) == Approx(sum).epsilon(1e-3));
    }
}

}  // namespace throng::test
