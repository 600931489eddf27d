#include "view/render/outline.hpp"

#include "core/random.hpp"
#include "support/catch.hpp"

namespace throng {
namespace {

/// A jagged ring, on whole metres so that many corners share a row.
Polygon jagged_ring(Random& random, double least, double most) {
    Polygon ring;
    const uint32_t corners = 8 + random.below(20);
    for (uint32_t i = 0; i < corners; ++i)
        ring.push_back(glm::round(direction(kTau * i / corners) * random.uniform(least, most)));
    return ring;
}

TEST_CASE("triangles cover a polygon with a hole once, and nothing else") {
    int wrong = 0;
    for (uint64_t seed = 0; seed < 60; ++seed) {
        Random random(seed, "rings");
        const std::array rings{jagged_ring(random, 40, 100), jagged_ring(random, 12, 30)};
        std::vector<Polygon> triangles;
        triangulate(rings, [&](Point a, Point b, Point c) { triangles.push_back({a, b, c}); });
        for (int probe = 0; probe < 200; ++probe) {
            const Point p = random.inside(Box::around({}, 100));
            const auto covers =
                std::ranges::count_if(triangles, [p](const Polygon& t) { return polygon_contains(t, p); });
            wrong += covers != (polygon_contains(rings[0], p) != polygon_contains(rings[1], p));
        }
    }
    CHECK(wrong == 0);
}

TEST_CASE("a simplified line stays within its tolerance") {
    Line wave;
    for (int i = 0; i <= 400; ++i) wave.emplace_back(i * 0.25, 8 * std::sin(i * 0.03));
    const Line simple = simplified(wave, 0.1);
    CHECK(simple.size() < 60);  // its curvature calls for some 30 chords at best
    for (const Point p : wave) {
        double nearest = 1e9;
        for (size_t i = 1; i < simple.size(); ++i)
            nearest = std::min(nearest, distance_to_segment(p, simple[i - 1], simple[i]));
        REQUIRE(nearest <= 0.1);
    }
    CHECK(simplified(Line{{1, 1}, {1, 1}, {1, 1}}, 0.1).size() == 1);
}

TEST_CASE("an offset line keeps its distance round a corner") {
    const Line moved = offset_line(Line{{0, 0}, {10, 0}, {10, 10}}, 2);
    CHECK(moved == Line{{0, 2}, {8, 2}, {8, 10}});
}

}  // namespace
}  // namespace throng
