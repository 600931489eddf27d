#include "core/curves.hpp"

#include <algorithm>
#include <array>

#include "core/angle.hpp"
#include "core/geometry.hpp"

namespace throng {
namespace {

/// Five-point Gauss-Legendre quadrature on [−1, 1].
constexpr std::array kGaussNodes{0.0, -0.5384693101056831, 0.5384693101056831, -0.9061798459386640,
                                 0.9061798459386640};
constexpr std::array kGaussWeights{0.5688888888888889, 0.4786286704993665, 0.4786286704993665,
                                   0.2369268850561891, 0.2369268850561891};
constexpr int kMostChords = 64;
/// A bend is measured over at least this many metres, so that a small kink does not count as a hairpin.
constexpr float kBendBase = 4.0F;

/// The spline's velocity at `b`, by a knot that advances with the root of each chord.
Point centripetal_velocity(Point a, Point b, Point c) {
    const double before = std::sqrt(glm::distance(a, b));
    const double after = std::sqrt(glm::distance(b, c));
    return (b - a) / before - (c - a) / (before + after) + (c - b) / after;
}

}  // namespace

Hermite Hermite::between(const Pose& from, const Pose& to) {
    const double quarter_cosine = std::cos(wrap_signed(to.heading - from.heading) / 4);
    const double reach = glm::distance(from.at, to.at) / (quarter_cosine * quarter_cosine);
    return {from.at, direction(from.heading) * reach, to.at, direction(to.heading) * reach};
}

Point Hermite::at(double t) const {
    const double u = 1 - t;
    return start + (end - start) * (t * t * (3 - 2 * t)) + (start_tangent * u - end_tangent * t) * (t * u);
}

Point Hermite::tangent(double t) const {
    const double u = 1 - t;
    return (end - start) * (6 * t * u) + start_tangent * (u * (1 - 3 * t)) + end_tangent * (t * (3 * t - 2));
}

double Hermite::length(double t) const {
    double sum = 0;
    for (const double centre : {0.25, 0.75}) {
        for (size_t i = 0; i < kGaussNodes.size(); ++i) {
            sum += kGaussWeights[i] * glm::length(tangent(t * (centre + kGaussNodes[i] / 4)));
        }
    }
    return sum * t / 4;
}

Pose Hermite::pose_at(double distance) const {
    const double whole = length();
    double t = whole > 0 ? std::clamp(distance / whole, 0.0, 1.0) : 0;
    for (int round = 0; round < 4; ++round) {  // Newton's method
        const double speed = glm::length(tangent(t));
        if (speed > 0) t = std::clamp(t - (length(t) - distance) / speed, 0.0, 1.0);
    }
    return {at(t), heading_of(tangent(t))};
}

std::vector<Hermite> catmull_rom(std::span<const Point> points) {
    std::vector<Hermite> pieces;
    for (size_t i = 0; i + 1 < points.size(); ++i) {
        const Point a = points[i];
        const Point b = points[i + 1];
        const double knot = std::sqrt(glm::distance(a, b));
        pieces.push_back({a, i > 0 ? centripetal_velocity(points[i - 1], a, b) * knot : b - a, b,
                          i + 2 < points.size() ? centripetal_velocity(a, b, points[i + 2]) * knot : b - a});
    }
    return pieces;
}

void flatten(const Hermite& curve, double tolerance, std::vector<Pose>& poses) {
    // A chord over a share h of the curve strays by at most h²/8 of the sideways acceleration, which is
    // greatest at an end.
    const Point chord = curve.end - curve.start;
    const double span = glm::length(chord);
    const Point first = chord * 6.0 - curve.start_tangent * 4.0 - curve.end_tangent * 2.0;
    const Point last = curve.start_tangent * 2.0 + curve.end_tangent * 4.0 - chord * 6.0;
    const double bend =
        span > 0 ? std::max(std::abs(cross(first, chord)), std::abs(cross(last, chord))) / span : 0;
    const int chords =
        std::clamp(static_cast<int>(std::ceil(std::sqrt(bend / (8 * tolerance)))), 1, kMostChords);
    for (int i = poses.empty() ? 0 : 1; i <= chords; ++i) {
        const double t = static_cast<double>(i) / chords;
        poses.push_back({curve.at(t), heading_of(curve.tangent(t))});
    }
}

void tabulate(std::span<const Pose> poses, std::vector<PathVertex>& table) {
    Point previous = poses.front().at;
    double heading = poses.front().heading;
    double distance = 0;
    for (const Pose& pose : poses) {
        distance += glm::distance(previous, pose.at);
        heading = pose.heading - kTau * std::floor((pose.heading - heading) / kTau + 0.5);
        table.push_back(
            {Vec2(pose.at - poses.front().at), static_cast<float>(distance), static_cast<float>(heading)});
        previous = pose.at;
    }
}

float least_radius_of(std::span<const PathVertex> table) {
    float least = kStraightRadius;
    for (size_t i = 0; i + 1 < table.size(); ++i) {
        size_t j = i + 1;
        while (j + 1 < table.size() && table[j + 1].distance - table[i].distance < 2 * kBendBase &&
               table[j].distance - table[i].distance < kBendBase) {
            ++j;
        }
        const float run = std::max(table[j].distance - table[i].distance, kBendBase);
        const float turn = std::abs(table[j].heading - table[i].heading);
        if (turn * least > run) least = run / turn;
    }
    return least;
}

float nearest_distance(std::span<const PathVertex> table, Vec2 p) {
    float least = std::numeric_limits<float>::infinity();
    float found = 0;
    for (size_t i = 0; i + 1 < table.size(); ++i) {
        const PathVertex& a = table[i];
        const PathVertex& b = table[i + 1];
        const Vec2 foot = nearest_on_segment(p, a.at, b.at);
        const float gap = glm::dot(foot - p, foot - p);
        if (gap >= least) continue;
        least = gap;
        const float chord = glm::distance(a.at, b.at);
        found = a.distance + (chord > 0 ? (b.distance - a.distance) * glm::distance(a.at, foot) / chord : 0);
    }
    return std::min(found, table.back().distance);
}

}  // namespace throng
