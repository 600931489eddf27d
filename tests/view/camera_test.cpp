#include "view/render/camera.hpp"

#include "support/catch.hpp"
#include "world/obstacles.hpp"

namespace throng {
namespace {

TEST_CASE("the overview has north up and east to the right") {
    const Camera camera{{200, 100}, {1000, 2000}, 0.5};
    CHECK(camera.to_world({0, 0}) == Point(950, 2025));
    CHECK(camera.to_screen({1050, 1975}) == Vec2(200, 100));
    CHECK(camera.visible_area().size() == Point(100, 50));
}

TEST_CASE("zooming keeps the place under the cursor, also at the limits") {
    Camera camera{{1280, 720}, {20000, -20000}, 1};
    const Vec2 cursor{100, 650};
    const Point place = camera.to_world(cursor);
    for (const double factor : {2.0, 1e9, 0.3, 1e-12}) {
        camera.zoom_at(cursor, factor);
        CHECK(glm::distance(camera.to_world(cursor), place) < 1e-6);
    }
    CHECK(camera.metres_per_pixel == Camera::kCoarsestScale);
}

TEST_CASE("the map follows a drag") {
    Camera camera{{1280, 720}, {5, 7}, 0.25};
    const Point place = camera.to_world({300, 300});
    camera.pan({40, -25});
    CHECK(camera.to_screen(place) == Vec2(340, 275));
}

TEST_CASE("a fitted area fills the picture, but for a narrow margin") {
    Camera camera;
    camera.fit({{0, 0}, {400, 100}});
    CHECK(camera.to_screen({0, 50}).x == Approx(25).margin(1));
    CHECK(camera.to_screen({400, 50}).x == Approx(1255).margin(1));
    CHECK(camera.to_screen({200, 50}).y == Approx(360));
}

TEST_CASE("at street level the ground is seen in perspective") {
    Camera camera{{800, 600}};
    camera.eye = Eye{{10, 20}, 2, kPi / 2, 0, kPi / 2};
    // With a field of view of 90°, a slope of 1 is 300 pixels.
    CHECK(glm::distance(camera.to_screen({15, 30}), Vec2(550, 360)) < 1e-3);
    CHECK(glm::distance(camera.to_world({550, 360}), Point(15, 30)) < 1e-6);
    CHECK(camera.visible_area().contains(camera.to_world({0, 301})));
    CHECK_FALSE(camera.visible_area().contains({10, -30}));
}

TEST_CASE("the eye behind the player stays out of buildings") {
    const Obstacles house({Building{{{{-20, -5}, {-4, -5}, {-4, 5}, {-20, 5}}}, 10}});
    CHECK(Eye::behind(Obstacles(), {0, 0}, 0, 4.5).at.x < -6);
    CHECK(Eye::behind(house, {0, 0}, 0, 4.5).at.x == Approx(-3.4));
}

TEST_CASE("the scale bar takes a round length") {
    CHECK(scale_bar({.metres_per_pixel = 0.3}, 160).label == "20 m");
    CHECK(scale_bar({.metres_per_pixel = 40}, 160).label == "5 km");
    CHECK(scale_bar({.metres_per_pixel = 40}, 160).pixels == Approx(125));
}

}  // namespace
}  // namespace throng
