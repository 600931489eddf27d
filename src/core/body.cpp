#include "core/body.hpp"

#include <algorithm>

namespace throng {

double overlap_depth(const Body& a, const Body& b) {
    const Point along_a = direction<double>(a.heading);
    const Point along_b = direction<double>(b.heading);
    const auto extent = [](const Body& body, Point along, Point axis) {
        return (std::abs(glm::dot(along, axis)) * body.length + std::abs(cross(along, axis)) * body.width) /
               2;
    };
    // Two rectangles are apart exactly if the direction of one of their sides separates them.
    double depth = std::numeric_limits<double>::infinity();
    for (const Point axis : {along_a, left_of(along_a), along_b, left_of(along_b)}) {
        const double apart = std::abs(glm::dot(b.centre - a.centre, axis));
        depth = std::min(depth, extent(a, along_a, axis) + extent(b, along_b, axis) - apart);
    }
    return depth;
}

double distance_to(const Body& body, Point p) {
    const Point along = direction<double>(body.heading);
    const Point local{glm::dot(p - body.centre, along), cross(along, p - body.centre)};
    return glm::length(glm::max(glm::abs(local) - Point{body.length, body.width} / 2.0, 0.0));
}

std::array<Point, 4> corners_of(const Body& body) {
    const Point along = direction<double>(body.heading);
    const Point front = along * (body.length / 2.0);
    const Point left = left_of(along) * (body.width / 2.0);
    const Point c = body.centre;
    return {c + front - left, c + front + left, c - front + left, c - front - left};
}

}  // namespace throng
