// Vectors and boxes in the plane: metres, x east, y north.
#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

#include <cmath>
#include <limits>

namespace throng {

/// A position in the world. A float resolves only 2 mm at 20 km, hence doubles.
using Point = glm::dvec2;
/// A direction, or a position relative to something near by.
using Vec2 = glm::vec2;

template <class T>
T cross(glm::vec<2, T> a, glm::vec<2, T> b) {
    return a.x * b.y - a.y * b.x;
}

/// `v` turned a quarter anticlockwise.
template <class T>
glm::vec<2, T> left_of(glm::vec<2, T> v) {
    return {-v.y, v.x};
}

template <class T>
glm::vec<2, T> direction(T angle) {
    return {std::cos(angle), std::sin(angle)};
}

/// An axis-aligned box; empty until something is added.
struct Box {
    Point min{std::numeric_limits<double>::infinity()};
    Point max{-std::numeric_limits<double>::infinity()};

    static Box around(Point centre, double reach) { return {centre - reach, centre + reach}; }
    static Box spanning(Point a, Point b) { return {glm::min(a, b), glm::max(a, b)}; }
    static Box everywhere() { return {Box{}.max, Box{}.min}; }

    bool empty() const { return min.x > max.x || min.y > max.y; }
    Point size() const { return max - min; }
    Point centre() const { return (min + max) / 2.0; }
    Box grown(double margin) const { return {min - margin, max + margin}; }
    bool contains(Point p) const { return p.x >= min.x && p.x <= max.x && p.y >= min.y && p.y <= max.y; }
    bool meets(const Box& b) const {
        return min.x <= b.max.x && b.min.x <= max.x && min.y <= b.max.y && b.min.y <= max.y;
    }
    void add(Point p) { add(Box{p, p}); }
    void add(const Box& b) { *this = {glm::min(min, b.min), glm::max(max, b.max)}; }
    void transfer(auto& archive) { archive("min", min, "max", max); }
};

}  // namespace throng
