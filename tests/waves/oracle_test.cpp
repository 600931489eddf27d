// Both backends against the oracle, and against each other, on seeded scenes.

#include "waves/oracle.hpp"

#include "core/random.hpp"
#include "io/osm/read_osm.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "waves/field.hpp"

namespace throng::test {
namespace {

struct Scene {
    World world;
    WaveSetup setup;
    std::vector<Point> origins;

    void add_origin(Point at) {
        // On a wall itself, rounding decides which side the oracle takes.
        const auto is_free = [&](Point lap) { return world.obstacles.has_room(at + lap, 1e-6); };
        if (!std::ranges::all_of(laps_within(world, 0), is_free)) return;
        origins.push_back(at);
        setup.waves.push_back({at});
    }
    void add_listeners(int count, Random& random) {
        for (int i = 0; i < count; ++i) setup.listeners.push_back({"", random.inside(world.bounds)});
    }
};

Building box_building(Point corner, Point along, double depth) {
    const Point across = left_of(glm::normalize(along)) * depth;
    return {{{corner, corner + along, corner + along + across, corner + across}}};
}

Scene scattered_scene(uint64_t seed, bool wrap) {
    Random random(seed, "scattered scene");
    const Point corner = seed % 2 == 0 ? Point(0) : Point(20000.3, -19000.7);
    const int density = wrap ? 1 : 4;
    Scene scene{{.bounds = {corner, corner + (wrap ? Point(90.1, 130.7) : Point(250))}, .wrap = wrap}};
    const auto anywhere = [&] { return random.inside(scene.world.bounds); };
    const auto any_way = [&](double longest) {
        return direction(random.uniform(0, kTau)) * random.uniform(1, longest);
    };
    std::vector<Building> buildings;
    std::vector<Rock> rocks(10 * density);
    std::vector<Wall> walls;
    for (int i = 0; i < 3 * density && !wrap; ++i)
        buildings.push_back(box_building(anywhere(), any_way(25), 9));
    for (Rock& rock : rocks) rock = {anywhere(), random.uniform(0.3, 5)};
    for (int i = 0; i < 4 * density; ++i) {
        const Point from = anywhere();
        walls.push_back({from, from + any_way(30)});
    }
    scene.world.obstacles = Obstacles(buildings);
    scene.world.obstacles.add(rocks, walls);
    for (int i = 0; i < 5; ++i) scene.add_origin(anywhere());
    scene.add_listeners(wrap ? 8 : 40, random);
    return scene;
}

/// Rows of houses that share walls and corners or overlap, with origins at a hair from them and in line with
/// them.
Scene terraced_scene(uint64_t seed) {
    Random random(seed, "terraced scene");
    const Point corner(-20000.1, 20000.2);
    const Point along = direction(seed % 2 == 0 ? 0 : random.uniform(0, kTau));
    const Point across = left_of(along);
    Scene scene{{.bounds = Box::around(corner, 120)}};
    std::vector<Building> houses;
    for (int row = -3; row < 3; ++row) {
        for (int column = -8; column < 8; ++column) {
            if (random.chance(0.3)) continue;
            const Point at = corner + along * (12.0 * column) + across * (30.0 * row);
            houses.push_back(box_building(at, along * (random.chance(0.3) ? 15.5 : 12.0), 10));
            if (random.chance(0.15))
                houses.push_back(box_building(at + along * 12.0 + across * 10.0, along * 6.0, 6));
        }
    }
    scene.world.obstacles = Obstacles(houses);
    for (int i = 0; i < 3; ++i) {
        const Polygon& outline = houses[random.below(houses.size())].rings[0];
        scene.add_origin(glm::mix(outline[0], outline[1], random.uniform()) - across * 1e-3);
        scene.add_origin(outline[0] - (along + across) * 1e-3);
        scene.add_origin(outline[0] - along * 6.3);
    }
    scene.add_listeners(40, random);
    return scene;
}

/// The buildings of a map, moved by `shift`, with origins in the open, at a hair from walls and corners, and
/// in line with walls.
Scene built_up_scene(const World& map, Point shift, int origins) {
    std::vector<Building> buildings(map.obstacles.buildings().begin(), map.obstacles.buildings().end());
    for (Building& building : buildings) {
        for (Polygon& ring : building.rings) {
            for (Point& corner : ring) corner += shift;
        }
    }
    Scene scene{
        {.bounds = {map.bounds.min + shift, map.bounds.max + shift}, .obstacles = Obstacles(buildings)}};
    const std::span<const Wall> walls = scene.world.obstacles.building_walls();
    Random random(1, "built-up scene", static_cast<uint64_t>(std::abs(shift.x)));
    while (std::cmp_less(scene.origins.size(), origins)) {
        const Wall& wall = walls[random.below(walls.size())];
        const Point along = glm::normalize(wall.b - wall.a);
        const std::array places{random.inside(scene.world.bounds),
                                glm::mix(wall.a, wall.b, random.uniform()) - left_of(along) * 1e-3,
                                wall.a - left_of(along) * 1e-3, wall.b + along * 5.0};
        scene.add_origin(places[scene.origins.size() % places.size()]);
    }
    for (const Point origin : scene.origins) {
        for (int i = 0; i < 6; ++i)
            scene.setup.listeners.push_back({"", random.inside(Box::around(origin, 10.0 + 15 * i))});
    }
    return scene;
}

std::vector<LiveWave> run_against_oracle(const Scene& scene, WaveBackend backend, RockShadow shadow,
                                         double dt) {
    Field field(backend, scene.world, scene.setup);
    field.params.placed.speed = 160;
    field.params.shadow = shadow;
    field.run(1, dt);
    CHECK(require_as_oracle(field, scene.origins) > 0.7);
    return field.waves.live_waves();
}

/// Vulkan under validation takes a millisecond a step, so it takes the finest step on few of the scenes.
void require_all_agree(const Scene& scene, RockShadow shadow, bool finely_on_vulkan) {
    const std::vector<LiveWave> reference = run_against_oracle(scene, WaveBackend::Cpu, shadow, 1);
    require_alike(reference, run_against_oracle(scene, WaveBackend::Cpu, shadow, 1.0 / 240));
    require_alike(reference, run_against_oracle(scene, WaveBackend::Vulkan, shadow, 1));
    if (finely_on_vulkan)
        require_alike(reference, run_against_oracle(scene, WaveBackend::Vulkan, shadow, 1.0 / 240));
}

void try_scenes(uint64_t seed, bool finely_on_vulkan) {
    CAPTURE(seed);
    for (const RockShadow shadow : {RockShadow::Centre, RockShadow::Exact}) {
        for (const bool wrap : {false, true}) {
            CAPTURE(shadow, wrap);
            require_all_agree(scattered_scene(seed, wrap), shadow, finely_on_vulkan);
        }
    }
    require_all_agree(terraced_scene(seed), RockShadow::Centre, finely_on_vulkan);
}

void try_helsinki(int origins) {
    const auto path = real_input("maps/helsinki.osm.pbf");
    if (!path) return;
    const World helsinki = read_osm(*path, {});
    REQUIRE(helsinki.obstacles.buildings().size() > 400);
    for (const Point shift : {Point(0), Point(-20000, 20000)}) {
        require_all_agree(built_up_scene(helsinki, shift, origins), RockShadow::Centre, true);
    }
}

}  // namespace

TEST_CASE("arcs and hearings are the oracle's on both backends, at any step") {
    for (uint64_t seed = 0; seed < 8; ++seed) try_scenes(seed, seed == 1);
}

TEST_CASE("arcs and hearings are the oracle's on many more scenes", "[.long]") {
    for (uint64_t seed = 8; seed < 150; ++seed) try_scenes(seed, seed % 10 == 0);
}

TEST_CASE("arcs and hearings are the oracle's among Helsinki's buildings, also 20 km out", "[real]") {
    try_helsinki(24);
}

TEST_CASE("arcs and hearings are the oracle's from many more places in Helsinki", "[.long][real]") {
    try_helsinki(300);
}

TEST_CASE("nothing leaks through the corners of a closed room") {
    const WaveBackend backend = each_backend();
    Random random(1, "rooms");
    const Point centre(20000.01, 19999.99);
    std::vector<Point> corners(60);
    for (int i = 0; i < 60; ++i) corners[i] = centre + direction(kTau * i / 60) * random.uniform(8, 40);
    corners.push_back(corners.front());
    Field field(backend, open_world());
    field.world.obstacles.add({}, walls_along(corners));
    for (int i = 0; i < 200; ++i) field.emit(random.inside(Box::around(centre, 5)));
    for (const Point corner : corners) field.emit(corner + glm::normalize(centre - corner) * 0.02);
    field.run(1.7, GENERATE(1.0 / 30, 1.7));
    CHECK(field.waves.alive() == 0);
}

TEST_CASE("a wave among 10,000 rocks loses none of its thousands of arcs") {
    Random random(1, "gravel");
    Scene scene{open_world(500)};
    std::vector<Rock> rocks(10000);
    for (int i = 0; i < 10000; ++i) rocks[i] = {random.inside(scene.world.bounds), 0.02};
    scene.world.obstacles.add(rocks, {});
    static const std::vector<Arc> expected =
        *Oracle(scene.world, {250, 250}, 400, RockShadow::Exact).arcs_at(361);
    REQUIRE(expected.size() > 5000);

    Field field(each_backend(), scene.world);
    field.params.shadow = RockShadow::Exact;
    field.emit({250, 250});
    field.run(7.2, GENERATE(0.5, 7.2));
    const std::vector<Arc> arcs = field.only_wave().arcs;
    CHECK(largest_difference(arcs, expected) < 5e-6);
    // Only arcs of under 2 µrad may be missing.
    const auto is_wide = [](const Arc& arc) { return arc.end - arc.start > 3e-6; };
    CHECK(arcs.size() >= static_cast<size_t>(std::ranges::count_if(expected, is_wide)));
    CHECK(arcs.size() <= expected.size());
}

TEST_CASE("under the centre rule too, both backends keep thousands of arcs") {
    Random random(2, "gravel");
    World world = open_world(500);
    std::vector<Rock> rocks;
    // Bearings a clear 0.6 mrad apart keep every centre away from every end.
    for (int i = 0; i < 10000; ++i) {
        const double away = random.uniform(50, 350);
        rocks.push_back({direction(kTau * (i + 0.5) / 10000) * away, away * 1e-4});
    }
    world.obstacles.add(rocks, {});
    static const std::vector<Arc> expected = *Oracle(world, {0, 0}, 400, RockShadow::Centre).arcs_at(361);
    Field field(each_backend(), world);
    field.emit({0, 0});
    field.run(7.2, GENERATE(0.5, 7.2));
    const std::vector<Arc> arcs = field.only_wave().arcs;
    CHECK(arcs.size() == 10001);
    CHECK(largest_difference(arcs, expected) < 5e-6);
}

TEST_CASE("more obstacles and ears on one spot than a shader may loop over are all met") {
    constexpr int kHeap = 70000;  // lavapipe ends a loop after 65,535 turns
    Field field(each_backend(), open_world());
    std::vector<Wall> walls(kHeap, Wall{{10, 1}, {10, 1.1}});
    walls.front() = {{10, -0.3}, {10, -0.2}};
    walls.back() = {{10, 0.2}, {10, 0.3}};
    field.world.obstacles.add({}, walls);
    const std::vector<Ear> ears(kHeap, Ear{{-40, 0}});
    const std::vector<Ear> beside_walls{{{10.5, 0}, 1}, {{10.5, 0.26}, 2}, {{10.5, -0.26}, 3}};
    const std::vector<EarGroup> groups{{ears}, {beside_walls}};
    field.emit({0, 0});
    field.step(1, {.groups = groups});
    CHECK(field.only_wave().arcs.size() == 4);
    CHECK(field.waves.hearings(0).size() == kHeap);
    REQUIRE(field.waves.hearings(1).size() == 1);
    CHECK(field.waves.hearings(1)[0].listener == 1);
}

}  // namespace throng::test
