// Reflection, diffraction, transmission and spreading, against closed forms.

#include "core/random.hpp"
#include "gpu/buffer.hpp"
#include "support/catch.hpp"
#include "waves/field.hpp"

namespace throng::test {
namespace {

const Wall kLongWall{{50, -1000}, {50, 1000}};

/// A wave from (0, 0) at time 0.
struct EchoField : Field {
    EchoField(Point ear, std::span<const Wall> walls)
        : Field(each_backend(), open_world(), {.waves = {{{0, 0}}}, .listeners = {{"", ear}}}) {
        world.obstacles.add({}, walls);
    }
};

std::vector<Wall> walls_through(std::initializer_list<Point> points) {
    return walls_along({points.begin(), points.size()});
}

}  // namespace

TEST_CASE("a wall gives one echo, also from where two of its segments meet") {
    const auto walls = GENERATE(std::vector{kLongWall}, walls_through({{50, -1000}, {50, 0}, {50, 1000}}));
    EchoField field({20, 0}, walls);
    field.params.echoes = {.reflections = 2, .diffractions = 1};
    field.run(8, GENERATE(0.05, 8.0));
    REQUIRE(field.heard.size() == 2);
    CHECK(field.heard[0].time == Approx(0.38));
    CHECK(field.heard[0].intensity == Approx(6.515252));
    CHECK(field.heard[0].direction() == Approx(kPi));
    CHECK(field.heard[0].bounces == 0);
    CHECK(field.heard[1].time == Approx(1.58));
    CHECK(field.heard[1].intensity == Approx(0.804520));
    CHECK(field.heard[1].direction() == Approx(0).margin(1e-6));
    CHECK(field.heard[1].path_length == Approx(80));
    CHECK(field.heard[1].bounces == 1);
    CHECK(field.waves.alive() == 0);
}

TEST_CASE("a front bends round the end of a wall, by Maekawa's factor") {
    EchoField field({100, 0}, walls_through({{50, -500}, {50, 20}}));
    field.params.echoes.diffractions = 1;
    field.params.threshold = 0.0001;
    field.run(3, GENERATE(0.05, 3.0));
    REQUIRE(field.heard.size() == 1);
    CHECK(field.heard[0].time == Approx(2.134066));
    CHECK(field.heard[0].path_length == Approx(107.7033));
    CHECK(field.heard[0].intensity == Approx(0.00111311));
    CHECK(field.heard[0].direction() == Approx(std::atan2(20, -50)));
    CHECK(field.heard[0].diffractions == 1);
}

TEST_CASE("a front that runs along a wall bends round its far corner") {
    EchoField field({80, -5}, walls_through({{50, 0}, {70, 0}, {70, -900}, {50, -900}, {50, 0}}));
    field.params.echoes.diffractions = 2;
    field.run(2, 1);
    REQUIRE(field.heard.size() == 1);
    CHECK(field.heard[0].path_length == Approx(70 + std::hypot(10, 5)));
    CHECK(field.heard[0].diffractions == 1);
}

TEST_CASE("an end that stands on another wall is no corner") {
    const std::vector<Wall> walls{{{-900, 20}, {900, 20}}, {{50, -900}, {50, GENERATE(20.0, 19.9995)}}};
    EchoField field({60, 19}, walls);
    field.params.echoes.diffractions = 2;
    field.params.threshold = 0.0001;
    field.run(3, 1);
    CHECK(field.heard.empty());
}

TEST_CASE("a thin wall lets its share through, and reflects what it neither passes nor absorbs") {
    const bool behind = GENERATE(false, true);
    EchoField field({behind ? 80 : 20, 0}, std::array{Wall{kLongWall.a, kLongWall.b, {0.5F, 0.25F}}});
    field.params.echoes.reflections = behind ? 0 : 1;
    field.run(2, 0.5);
    REQUIRE(field.heard.size() == (behind ? 1 : 2));
    CHECK(field.heard.back().time == Approx(1.58));
    CHECK(field.heard.back().intensity == Approx(0.804520 / 0.9 * (behind ? 0.25 : 0.5 * 0.75)));
}

TEST_CASE("spread over a sphere, a front loses a further factor of its radius") {
    EchoField field({20, 0}, {});
    field.params.spreading = Spreading::Sphere;
    field.run(1, 1);
    REQUIRE(field.heard.size() == 1);
    CHECK(field.heard[0].intensity == Approx(6.515252 / 20));
    CHECK(field.only_wave().intensity == Approx(1.873958 / 51));
    field.run(0.64, 1);  // 83 m, where it is 0.01007
    CHECK(field.waves.alive() == 1);
    field.run(0.02, 1);
    CHECK(field.waves.alive() == 0);
}

TEST_CASE("an echo ends when its loudest direction falls below the threshold") {
    EchoField field({-500, 0}, std::array{kLongWall});
    field.params.echoes = {1, 0.9};
    const double fades = reach_of(field.params.placed, 10 * field.params.threshold);
    field.run((fades - 1.5) / 50, 1);
    CHECK(field.only_wave().echoes.size() == 1);
    field.run(1.0 / 50, 1);
    CHECK(field.only_wave().echoes.empty());
}

TEST_CASE("echoes follow walls and sliders that change while the front is on its way") {
    // The echo leaves the wall at (50, 50), after 70.7 m. The front first touches the wall after 50 m.
    EchoField field({0, 100}, std::array{kLongWall});
    field.params.echoes.reflections = 1;
    const auto echoes_heard = [&](const auto& change) {
        field.run(1.2, 0.3);
        change();
        field.run(2, 0.3);
        return std::ranges::count(field.heard, 1, &Hearing::bounces);
    };
    SECTION("nothing") {
        CHECK(echoes_heard([] {}) == 1);
    }
    SECTION("the wall goes") {
        CHECK(echoes_heard([&] { field.world.obstacles.erase({50, 0}, 1); }) == 0);
    }
    SECTION("a rock comes before the wall") {
        CHECK(echoes_heard([&] { field.add(Rock{{47, 47}, 1}); }) == 0);
    }
    SECTION("a rock comes after it") {
        CHECK(echoes_heard([&] { field.add(Rock{{25, 75}, 1}); }) == 0);
    }
    SECTION("a wall comes behind the front") {
        CHECK(echoes_heard([&] { field.add(Wall{{20, 25}, {25, 20}}); }) == 1);
    }
    SECTION("reflections go off") {
        CHECK(echoes_heard([&] { field.params.echoes.reflections = 0; }) == 0);
    }
    SECTION("reflections come on") {
        field.params.echoes.reflections = 0;
        CHECK(echoes_heard([&] { field.params.echoes.reflections = 1; }) == 1);
    }
    SECTION("the threshold falls") {
        field.params.threshold = 1;
        CHECK(echoes_heard([&] { field.params.threshold = 0.01; }) == 1);
    }
}

TEST_CASE("an ear that moves hears an echo once") {
    EchoField field({}, std::array{kLongWall});
    field.params.echoes.reflections = 1;
    const float speed = GENERATE(-20.0F, 12.0F);
    std::vector<Hearing> heard;
    for (int step = 1; step <= 30; ++step) {
        const std::array ears{Ear{{10 + speed * 0.1 * step, 0}, 0, {speed, 0}}};
        field.step(0.1, {.groups = std::array{EarGroup{ears}}});
        std::ranges::copy_if(field.waves.hearings(0), std::back_inserter(heard),
                             [](const Hearing& each) { return each.bounces == 1; });
    }
    REQUIRE(heard.size() == 1);
    CHECK(heard[0].time == Approx(89 / (50 + speed)).margin(1e-4));
}

TEST_CASE("a room of mirrors sounds like a lattice of sources") {
    const Point ear(3.1, 1.7);
    EchoField field(ear, walls_through({{-4, -3}, {7, -3}, {7, 5}, {-4, 5}, {-4, -3}}));
    field.params.echoes = {1000, 0, 2};
    field.run(3, 0.25);
    std::vector<double> lengths;
    for (int column = -20; column <= 20; ++column) {
        for (int row = -20; row <= 20; ++row) {
            const Point image(11 * column + (column % 2 != 0 ? 3 : 0), 8 * row + (row % 2 != 0 ? 2 : 0));
            if (glm::distance(image, ear) < 151) lengths.push_back(glm::distance(image, ear));
        }
    }
    std::ranges::sort(lengths);
    REQUIRE(field.heard.size() == lengths.size());
    for (size_t i = 0; i < lengths.size(); ++i)
        REQUIRE(field.heard[i].path_length == Approx(lengths[i]).margin(1e-3));
}

TEST_CASE("no echo leaks out of a closed room, and one of mirrors meets the limit and says so") {
    Random random(1, "room of mirrors");
    std::vector<Point> corners(12);
    for (int i = 0; i < 12; ++i) corners[i] = direction(kTau * i / 12) * random.uniform(8, 20);
    corners.push_back(corners.front());
    EchoField field({1, 2}, walls_along(corners));
    field.params.echoes = {1000, 0, 8, 20};
    field.params.placed.mu = 1e6;
    field.params.threshold = 1e-6;
    std::vector<Ear> outside(2000);
    for (Ear& ear : outside) ear.at = direction(random.uniform(0, kTau)) * random.uniform(20.5, 30);
    do {
        field.step(0.1, {.groups = std::array{EarGroup{outside}}});
        REQUIRE(field.waves.hearings(0).empty());
        REQUIRE(field.tick.time < 60);
    } while (field.waves.alive() > 0);
    CHECK(field.heard.size() > 500);
    const Messages warnings = field.waves.take_warnings();
    REQUIRE(warnings.size() == 1);
    CHECK_THAT(warnings[0], mentions("16384 arcs") && mentions("waves.reflections"));
}

TEST_CASE("waves share waves.max_echoes, and one beyond its share keeps its direct front") {
    EchoField field({20, 0}, walls_through({{50, -9}, {52, -3}, {50, 3}, {52, 9}}));
    field.params.echoes.reflections = 1;
    field.params.max_echoes = 3;
    field.emit({-2000, 0});
    field.run(2, 1);
    CHECK(field.heard.size() == 1);
    CHECK(field.waves.alive() == 2);
    CHECK_THAT(field.waves.take_warnings().at(0), mentions("waves.max_echoes"));
}

TEST_CASE("an echo is drawn round the mirror image, as far as it has left the wall") {
    EchoField field({}, std::array{kLongWall});
    field.params.echoes.reflections = 1;
    field.run(1.98, 1);
    ArcList list;
    field.waves.draw_arcs(Box::around({}, 200), list);
    REQUIRE(list.count == 2);
    if (list.on_host.empty()) {
        list.on_host.resize(2);
        gpu::download(*field.waves.device(), *list.on_device,
                      std::as_writable_bytes(std::span(list.on_host)));
    }
    const DrawnArc echo = std::ranges::min(list.on_host, {}, &DrawnArc::intensity);
    CHECK(echo.origin.x == Approx(100));
    CHECK(echo.radius == Approx(100));
    CHECK(echo.intensity == Approx(0.9 * intensity_at(field.params.placed, 100)));
    CHECK(echo.start == Approx(kTau / 3).margin(1e-3));
    CHECK(echo.end == Approx(2 * kTau / 3).margin(1e-3));
}

}  // namespace throng::test
