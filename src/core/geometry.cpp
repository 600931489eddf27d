#include "core/geometry.hpp"

namespace throng {

std::optional<double> segment_crossing(Point a, Point b, Point c, Point d) {
    const double denominator = cross(b - a, d - c);
    if (denominator == 0) return std::nullopt;
    const double t = cross(c - a, d - c) / denominator;
    const double u = cross(c - a, b - a) / denominator;
    if (t < 0 || t > 1 || u < 0 || u > 1) return std::nullopt;
    return t;
}

bool polygon_contains(std::span<const Point> polygon, Point p) {
    bool inside = false;
    for (size_t i = 0, before = polygon.size() - 1; i < polygon.size(); before = i++) {
        const Point a = polygon[before];
        const Point b = polygon[i];
        const bool straddles = (a.y > p.y) != (b.y > p.y);
        if (straddles && p.x < a.x + (p.y - a.y) / (b.y - a.y) * (b.x - a.x)) inside = !inside;
    }
    return inside;
}

double signed_area(std::span<const Point> polygon) {
    double twice = 0;
    for (size_t i = 2; i < polygon.size(); ++i) {
        twice += cross(polygon[i - 1] - polygon[0], polygon[i] - polygon[0]);
    }
    return twice / 2;
}

Box bounds_of(std::span<const Point> points) {
    Box box;
    for (const Point p : points) box.add(p);
    return box;
}

}  // namespace throng
