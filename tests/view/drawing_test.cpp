// Frames put together by hand, and checked by the pixels at known places.
#include "traffic/vehicle.hpp"
#include "view/render/annotate.hpp"
#include "view/render/palette.hpp"
#include "view/studio.hpp"

namespace throng {
namespace {

using test::colour_gap;
using test::Photo;

Polygon square(Point centre, double half) {
    return {centre + Point(-half, -half), centre + Point(half, -half), centre + Point(half, half),
            centre + Point(-half, half)};
}

void add_road(RoadNetwork& network, Point from, Point to, int8_t layer) {
    const double heading = heading_of(to - from);
    const auto road = static_cast<uint32_t>(network.roads.size());
    network.junctions.push_back({.centre = from, .layer = layer});
    network.junctions.push_back({.centre = to, .layer = layer});
    network.roads.push_back(
        {.lanes = {road, 1}, .from = 2 * road, .to = 2 * road + 1, .pavement = 2, .layer = layer});
    network.lanes.push_back({.path = network.add_path(std::array{Pose{from, heading}, Pose{to, heading}}),
                             .road = road,
                             .width = 4});
}

/// A road along y = 0, a bridge over it at x = 10 and a tunnel at x = −10; a house with a courtyard; a pond.
Frame village(Point origin = {}) {
    Map map;
    add_road(map.network, origin + Point(-35, 0), origin + Point(35, 0), 0);
    add_road(map.network, origin + Point(10, -20), origin + Point(10, 20), 1);
    add_road(map.network, origin + Point(-10, -20), origin + Point(-10, 20), -1);
    map.areas.push_back({{square(origin + Point(-25, -15), 5)}, AreaKind::Water});
    Polygon courtyard = square(origin + Point(26, 14), 4);
    std::ranges::reverse(courtyard);
    Frame frame;
    frame.world = {Box::around(origin, 36), false, std::make_shared<const Map>(std::move(map)),
                   Obstacles({Building{{square(origin + Point(26, 14), 8), courtyard}, 9}})};
    return frame;
}

Camera above(Point centre = {}) {
    return {{640, 400}, centre, 0.125};
}

Body bus_at(Point centre, double heading = 0, int8_t layer = 0) {
    return {.centre = centre,
            .heading = static_cast<float>(heading),
            .length = 10,
            .width = 2.5F,
            .type = static_cast<uint8_t>(VehicleKind::Bus),
            .layer = layer};
}

constexpr Colour kOverTunnel = blend(paint::kGround, paint::kTunnel, paint::kTunnel.a / 255.0F);

bool is_blue(Colour colour) {
    return colour.b > colour.r + 60;
}

TEST_CASE("the map's features are drawn where they lie") {
    Frame frame = village();
    frame.world.obstacles.add(std::array{Rock{{-25, 15}, 3}}, std::array{Wall{{-5, 10}, {3, 10}}});
    const Photo photo(frame, above());
    CHECK(photo.shows({-20, 0}, paint::kAsphalt));
    CHECK(photo.shows({-20, 3}, paint::kPavement));
    CHECK(photo.shows({-20, -3}, paint::kPavement));
    CHECK(photo.shows({-25, -15}, paint::kWater));
    CHECK(photo.shows({-10, 15}, kOverTunnel));
    CHECK(photo.shows({10, 15}, paint::kAsphalt));
    CHECK(photo.shows({20, 14}, paint::kRoofs[0], 12));
    CHECK(photo.shows({29, 11}, paint::kGround));  // the courtyard's sunny corner
    CHECK(photo.shows({-25, 15}, paint::kRock, 30));
    CHECK(photo.shows({0, 10}, paint::kWall, 10));
    CHECK(photo.shows({38, -20}, paint::kOutside));
}

TEST_CASE("every kind of vehicle shows, from above and at street level") {
    Camera street = above();
    street.eye = Eye{.at = {-26, -3}, .heading = 0.4};
    for (const Camera& camera : {above({-20, 0}), street}) {
        const Picture empty = test::photograph(village(), camera);
        for (size_t kind = 0; kind < kVehicleKindNames.size(); ++kind) {
            CAPTURE(kVehicleKindNames[kind], camera.eye.has_value());
            Frame frame = village();
            frame.of(AgentKind::Vehicle) = {
                {{.centre = {-20, 0}, .length = 1.6F, .width = 0.65F, .type = static_cast<uint8_t>(kind)}}};
            const Picture picture = test::photograph(frame, camera);
            int changed = 0;
            for (size_t i = 0; i < empty.pixels.size(); ++i)
                changed += colour_gap(picture.pixels[i], empty.pixels[i]) > 30;
            CHECK(changed > 15);
        }
    }
}

TEST_CASE("a road shows at every detail") {
    const Frame frame = village();
    for (const double scale : {0.02, 0.8, 2.0, 7.0}) {
        const Picture picture = test::photograph(frame, {{65, 65}, {-20, 0}, scale});
        CHECK(colour_gap(picture.at({32, 32}), paint::kGround) > 50);
    }
}

TEST_CASE("a slanting edge is smooth") {
    Frame frame;
    frame.world.obstacles.add({}, std::array{Wall{{-30, -3}, {30, 3}}});
    const Picture picture = test::photograph(frame, above());
    std::vector<int> shades;
    for (int x = 280; x < 360; ++x) shades.push_back(picture.at({x, 200}).r);
    std::ranges::sort(shades);
    CHECK(std::ranges::unique(shades).begin() - shades.begin() >= 8);
}

TEST_CASE("a picture 2,000 km from the map's centre is the same as at it") {
    const auto picture_at = [](Point origin) {
        Frame frame = village(origin);
        frame.of(AgentKind::Vehicle).push_back({bus_at(origin + Point(-20.03, 0.01), 0.1)});
        return test::photograph(frame, {{320, 200}, origin + Point(-15.007, 1.003), 0.01});
    };
    const Picture near = picture_at({});
    const Picture far = picture_at({2e6, -2e6});
    int gap = 0;
    for (size_t i = 0; i < near.pixels.size(); ++i)
        gap = std::max(gap, colour_gap(near.pixels[i], far.pixels[i]));
    CHECK(gap <= 2);
}

TEST_CASE("a map that is scrolled from the kept image is the same as one drawn afresh") {
    Offscreen live(test::studio_device(), false);
    Frame frame = village();
    frame.of(AgentKind::Vehicle) = {{bus_at({6, 0})}};
    Camera camera = above();
    const auto pixels_apart = [&] {
        const Picture scrolled = live.draw(frame, camera);
        const Picture fresh = test::photograph(frame, camera);
        int apart = 0;
        for (size_t i = 0; i < fresh.pixels.size(); ++i)
            apart += colour_gap(scrolled.pixels[i], fresh.pixels[i]) > 8;
        return apart;
    };
    // On the hard edge of a fill, rounding may move a pixel.
    constexpr int kRounding = 10;
    for (const Vec2 drag : {Vec2(0), Vec2(3, -2), Vec2(40, 11), Vec2(-7, 0), Vec2(-200, 90), Vec2(1, 1)}) {
        camera.pan(drag);
        CHECK(pixels_apart() <= kRounding);
    }
    camera.size = {900, 300};
    CHECK(pixels_apart() <= kRounding);
    camera.zoom_at({0, 0}, 0.8);
    CHECK(pixels_apart() <= kRounding);
    frame = village({5, 5});
    CHECK(pixels_apart() <= kRounding);
}

TEST_CASE("a small wood stands as a tree, and a low house has a pitched roof") {
    Frame frame;
    frame.world.map = std::make_shared<const Map>(Map{.areas = {{{square({20, 8}, 3)}, AreaKind::Wood}}});
    frame.world.obstacles = Obstacles({Building{{square({24, -8}, 4)}, 3}});
    const Photo plan(frame, above());
    CHECK(plan.at({24, -5}).r > plan.at({24, -11}).r + 15);  // the sun is in the north-west
    Camera camera{{640, 400}};
    camera.eye = Eye{{0, 0}, 1.5, 0, 0, kPi / 2};
    const Picture picture = test::photograph(frame, camera);
    const Colour crown = picture.at({240, 170});  // 4.5 m up, 20 m ahead
    CHECK(crown.g > crown.b + 30);
    CHECK(colour_gap(picture.at({387, 178}), picture.at({320, 178})) > 25);  // above the eaves
}

TEST_CASE("a bridge hides what is under it, and a tunnel what is in it") {
    Frame frame = village();
    frame.of(AgentKind::Vehicle) = {
        {bus_at({6, 0})}, {bus_at({10, -12}, kPi / 2, 1)}, {bus_at({-10, 12}, kPi / 2, -1)}};
    const Photo photo(frame, above());
    CHECK(is_blue(photo.at({2.5, 0})));
    CHECK(photo.shows({9.5, 0}, paint::kAsphalt));
    CHECK(is_blue(photo.at({10, -12})));
    CHECK(photo.shows({-10, 12}, kOverTunnel));
}

TEST_CASE("a body is drawn where it was a lag ago") {
    Frame frame = village();
    frame.of(AgentKind::Vehicle) = {{bus_at({-5, 0}), {20, 0}}};
    const Photo photo(frame, above(), {}, 0.75);
    CHECK(is_blue(photo.at({-20, 0})));
    CHECK(photo.shows({-5, 0}, paint::kAsphalt));
}

TEST_CASE("brake lights, signals and the colour codes follow the state") {
    Frame frame = village();
    Body braking = bus_at({-20, 0});
    braking.flags = kBrakeLights;
    frame.of(AgentKind::Vehicle) = {{braking}, {bus_at({-5, 0})}};
    for (const auto& [aspect, lamp] :
         {std::pair{Aspect::Red, 0}, std::pair{Aspect::Amber, 1}, std::pair{Aspect::Green, 2}}) {
        frame.stop_lines = {{0, Control::Light, aspect}};
        CHECK(Photo(frame, above()).shows({34.75, 0}, paint::kLamps[lamp]));
    }
    const Photo photo(frame, above());
    CHECK(photo.at({-24.7, 0.7}).r > 230);
    CHECK(photo.at({-9.7, 0.7}).r < 180);
    const Colour at_rest = Photo(frame, above(), {Colouring::Speed}).at({-5, 0});
    CHECK(colour_gap(at_rest, speed_ramp(AgentKind::Vehicle).at(0)) < 40);
}

TEST_CASE("an arc is drawn between its ends, thicker when it is more intense") {
    const auto photo_of = [](float intensity) {
        Frame frame;
        frame.waves.arcs = {1, {{.radius = 20, .intensity = intensity, .start = 0.5F, .end = 4}}};
        return Photo(frame, above());
    };
    const Photo faint = photo_of(0.3F);
    const Photo loud = photo_of(1.2F);
    for (const double angle : {0.55, 2.0, 3.95}) CHECK(is_blue(faint.at(direction(angle) * 20.0)));
    for (const double angle : {0.45, 4.05, 5.5}) CHECK(faint.shows(direction(angle) * 20.0, paint::kGround));
    CHECK(faint.shows({0, 20.3}, paint::kGround));
    CHECK(is_blue(loud.at({0, 20.3})));
}

TEST_CASE("in a world that wraps, an arc comes back in from the other side") {
    Frame frame;
    frame.world.bounds = Box::around({}, 20);
    frame.world.wrap = true;
    frame.waves = {
        {1, {{.origin = {15, 0}, .radius = 10, .intensity = 1, .start = -3, .end = 3}}}, {}, 1, 0.01, 30};
    const Photo photo(frame, above());
    CHECK(is_blue(photo.at({-15, 0})));
    CHECK(photo.shows({25, 0}, paint::kOutside));
}

TEST_CASE("the street view has sky, ground, walls and solids, each hiding what is behind it") {
    Frame frame = village();
    frame.of(AgentKind::Vehicle) = {{bus_at({26, 30})}, {bus_at({38, -5}, kPi / 2)}};
    Camera camera{{640, 400}};
    camera.eye = Eye{{26, -20}, 1.5, kPi / 2, 0, kPi / 2};
    const Photo photo(frame, camera);
    CHECK(is_blue(photo.picture.at({320, 5})));
    CHECK(photo.shows({26, -15}, paint::kEarth));
    CHECK(photo.shows({26, 0}, paint::kAsphalt, 12));
    // The house is 26 m ahead and 9 m high, so its top lies 7.5 / 26 × 200 pixels above the horizon.
    CHECK(photo.picture.at({320, 140}).b > 220);
    CHECK(photo.picture.at({320, 145}).b < 190);
    CHECK_FALSE(is_blue(photo.picture.at({320, 203})));  // the bus behind the house
    CHECK(is_blue(photo.picture.at({560, 212})));        // the one in the open, 10 m ahead
}

TEST_CASE("a bus under the eye does not fill the view from behind") {
    Frame frame = village();
    frame.of(AgentKind::Vehicle) = {{bus_at({-12, 0})}};
    Camera camera{{640, 400}};
    camera.eye = Eye::behind({}, {-3, 0}, 0, 4.5);
    CHECK_FALSE(is_blue(Photo(frame, camera).at({-3, 0})));
}

TEST_CASE("a picture gets a scale bar, a legend and the attribution") {
    Frame frame;
    frame.world.map = std::make_shared<const Map>(Map{.attribution = "© Someone"});
    frame.heat_map = HeatMap::Density;
    Picture picture = test::photograph(frame, above());
    annotate(picture, frame, above(), {});
    const auto ink_in = [&](glm::ivec2 corner) {
        int dark = 0;
        for (int i = 0; i < 320 * 200; ++i)
            dark += colour_gap(picture.at(corner + glm::ivec2(i % 320, i / 320)), paint::kInk) < 70;
        return dark;
    };
    CHECK(ink_in({0, 200}) > 2 * 160);  // 20 m are 160 pixels
    CHECK(ink_in({320, 200}) > 40);
    CHECK(ink_in({320, 0}) > 100);
    CHECK(ink_in({0, 0}) == 0);
    CHECK(encode_png(picture).substr(1, 3) == "PNG");
}

}  // namespace
}  // namespace throng
