#include "core/curves.hpp"

#include "core/angle.hpp"
#include "support/catch.hpp"

namespace throng {

TEST_CASE("A Hermite quarter turn has the known middle and length") {
    const Hermite curve{{0, 0}, {15, 0}, {10, 10}, {0, 15}};
    CHECK(curve.at(0.5).x == Approx(6.875));
    CHECK(curve.at(0.5).y == Approx(3.125));
    CHECK(curve.length() == Approx(15.4887).margin(1e-4));
    const Pose middle = curve.pose_at(curve.length() / 2);
    CHECK(middle.at.x == Approx(6.875));
    CHECK(middle.heading == Approx(kPi / 4));
}

TEST_CASE("A curve between two poses on a circle keeps to the circle") {
    const Hermite curve = Hermite::between({{10, 0}, kPi / 2}, {{0, 10}, kPi});
    for (int i = 0; i <= 10; ++i) CHECK(glm::length(curve.at(i / 10.0)) == Approx(10).margin(0.005));
}

TEST_CASE("A centripetal spline passes its points smoothly, and makes no loop where they crowd") {
    const std::vector<Point> points{{0, 0}, {50, 40}, {50.5, 40}, {100, 0}};
    const std::vector<Hermite> pieces = catmull_rom(points);
    REQUIRE(pieces.size() == 3);
    for (size_t i = 0; i < pieces.size(); ++i) {
        CHECK(pieces[i].at(1) == points[i + 1]);
        for (int j = 0; j <= 20; ++j) CHECK(pieces[i].tangent(j / 20.0).x > 0);
        if (i > 0) CHECK(heading_of(pieces[i].tangent(0)) == Approx(heading_of(pieces[i - 1].tangent(1))));
    }
}

TEST_CASE("A path's table goes by arc length, and neither place nor heading jumps") {
    const Hermite curve = Hermite::between({{100, 200}, radians(-40)}, {{130, 210}, radians(70)});
    std::vector<Pose> poses;
    flatten(curve, 0.02, poses);
    std::vector<PathVertex> table;
    tabulate(poses, table);
    CHECK(table.back().distance == Approx(curve.length()).epsilon(1e-3));
    for (int step = -20; step < 420; ++step) {
        const float distance = static_cast<float>(step) / 10;
        const PathVertex here = vertex_at(table, distance);
        const PathVertex next = vertex_at(table, distance + 0.1F);
        CHECK(glm::distance(here.at, next.at) == Approx(0.1).margin(1e-3));
        CHECK(std::abs(next.heading - here.heading) < 0.01);
        if (distance < 0 || distance > table.back().distance) continue;
        CHECK(glm::distance(curve.start + Point(here.at), curve.pose_at(distance).at) < 0.04);
        CHECK(nearest_distance(table, here.at) == Approx(distance).margin(1e-3));
    }
}

}  // namespace throng
