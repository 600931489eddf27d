#include "core/geometry.hpp"

#include <algorithm>

#include "core/body.hpp"
#include "core/box_grid.hpp"
#include "core/random.hpp"
#include "support/catch.hpp"

namespace throng {
namespace {

Body random_body(Random& random) {
    return {random.inside(Box::around({}, 4)), static_cast<float>(random.uniform(0, kTau)), 0,
            static_cast<float>(random.uniform(1, 6)), static_cast<float>(random.uniform(0.5, 3))};
}

bool outlines_meet(const Body& a, const Body& b) {
    const auto first = corners_of(a);
    const auto second = corners_of(b);
    for (size_t i = 0; i < 16; ++i) {
        if (segment_crossing(first[i / 4], first[(i / 4 + 1) % 4], second[i % 4], second[(i + 1) % 4]))
            return true;
    }
    return polygon_contains(first, b.centre) || polygon_contains(second, a.centre);
}

TEST_CASE("an L-shaped room has its area, and does not hold its missing corner") {
    const Polygon room{{0, 0}, {4, 0}, {4, 1}, {1, 1}, {1, 3}, {0, 3}};
    CHECK(signed_area(room) == Approx(6));
    CHECK(polygon_contains(room, {0.5, 1}));
    CHECK_FALSE(polygon_contains(room, {2, 2}));
    CHECK(segment_crossing({0, 0}, {4, 0}, {1, -1}, {1, 3}) == 0.25);
    CHECK_FALSE(segment_crossing({0, 0}, {4, 0}, {0, 1}, {4, 1}));
}

TEST_CASE("bodies overlap when their outlines meet, and the way out parts them") {
    Random random(1, "bodies");
    int wrong = 0;
    int overlapping = 0;
    for (int trial = 0; trial < 2000; ++trial) {
        Body a = random_body(random);
        const Body b = random_body(random);
        const Overlap overlap = overlap_of(a, b);
        wrong += (overlap.depth > 0) != outlines_meet(a, b);
        if (overlap.depth <= 0) continue;
        ++overlapping;
        a.centre += overlap.way_out * (overlap.depth + 1e-4);
        wrong += outlines_meet(a, b);
    }
    CHECK(wrong == 0);
    CHECK(overlapping > 200);
}

TEST_CASE("a box grid finds each box that a search of all finds, once") {
    Random random(2, "boxes");
    const auto random_box = [&] {
        return Box::around(random.inside(Box::around({}, 500)), random.uniform(0, 60));
    };
    std::vector<Box> boxes(400);
    std::ranges::generate(boxes, random_box);
    const BoxGrid grid(boxes, 10);
    for (int trial = 0; trial < 100; ++trial) {
        const Box area = trial == 0 ? Box::everywhere() : random_box();
        std::vector<uint32_t> found;
        grid.for_each(area, [&](uint32_t box) { found.push_back(box); });
        std::ranges::sort(found);
        std::vector<uint32_t> expected;
        for (uint32_t box = 0; box < boxes.size(); ++box) {
            if (boxes[box].meets(area)) expected.push_back(box);
        }
        REQUIRE(found == expected);
    }
}

}  // namespace
}  // namespace throng
