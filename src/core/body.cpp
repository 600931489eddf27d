#include "core/body.hpp"

#include <algorithm>

namespace throng {

Overlap overlap_of(const Body& a, const Body& b) {
    const Point along_a = direction<double>(a.heading);
    const Point along_b = direction<double>(b.heading);
    const auto extent = [](const Body& body, Point along, Point axis) {
        return (std::abs(glm::dot(along, axis)) * body.length + std::abs(cross(along, axis)) * body.width) /
               2;
    };
    // Two rectangles are apart exactly if the direction of one of their sides separates them.
    Overlap least{.depth = std::numeric_limits<double>::infinity()};
    for (const Point axis : {along_a, left_of(along_a), along_b, left_of(along_b)}) {
        const double apart = glm::dot(a.centre - b.centre, axis);
        const double depth = extent(a, along_a, axis) + extent(b, along_b, axis) - std::abs(apart);
        if (depth < least.depth) least = {apart < 0 ? -axis : axis, depth};
    }
    return least;
}

Point nearest_point(const Body& body, Point p) {
    const Point along = direction<double>(body.heading);
    const Point half = Point{body.length, body.width} / 2.0;
    const Point local{glm::dot(p - body.centre, along), cross(along, p - body.centre)};
    const Point beyond = local - glm::clamp(local, -half, half);
    return p - along * beyond.x - left_of(along) * beyond.y;
}

double distance_to(const Body& body, Point p) {
    return glm::distance(p, nearest_point(body, p));
}

std::array<Point, 4> corners_of(const Body& body) {
    const Point along = direction<double>(body.heading);
    const Point front = along * (body.length / 2.0);
    const Point left = left_of(along) * (body.width / 2.0);
    const Point c = body.centre;
    return {c + front - left, c + front + left, c - front + left, c - front - left};
}

}  // namespace throng
