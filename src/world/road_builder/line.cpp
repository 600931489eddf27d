#include "world/road_builder/line.hpp"

#include <algorithm>

#include "core/angle.hpp"

namespace throng {
namespace {

constexpr double kLineTolerance = 0.06;  // m between a curve and its chords
constexpr double kSharpCorner = radians(25);

double corner_angle(Point a, Point b, Point c) {
    return std::abs(std::atan2(cross(b - a, c - b), glm::dot(b - a, c - b)));
}

/// Drops the points that would only make kinks: those too close to the one before for the angle between them.
std::vector<Point> without_kinks(std::span<const Point> points, double radius) {
    constexpr double kLeastSpacing = 1.5;
    constexpr double kLongestKink = 5;
    std::vector<Point> kept{points.front()};
    for (size_t i = 1; i + 1 < points.size(); ++i) {
        const double spacing =
            std::min(glm::distance(kept.back(), points[i]), glm::distance(points[i], points.back()));
        const bool kink = spacing < kLongestKink &&
                          corner_angle(kept.back(), points[i], points[i + 1]) * radius > 2 * spacing;
        if (spacing < kLeastSpacing) continue;
        if (kink && kept.size() > 1 && glm::distance(kept.back(), points[i]) < kLongestKink) {
            kept.back() = (kept.back() + points[i]) / 2.0;
        } else if (!kink) {
            kept.push_back(points[i]);
        }
    }
    // A street of no length still needs a direction.
    kept.push_back(glm::distance(kept.back(), points.back()) > 0.01 ? points.back()
                                                                    : kept.back() + Point(0.01, 0));
    return kept;
}

/// Replaces each sharp corner by three points of an arc.
std::vector<Point> with_round_corners(std::span<const Point> points, double radius) {
    std::vector<Point> round{points.front()};
    for (size_t i = 1; i + 1 < points.size(); ++i) {
        const Point back = points[i - 1] - points[i];
        const Point ahead = points[i + 1] - points[i];
        const double angle = std::min(corner_angle(points[i - 1], points[i], points[i + 1]), radians(170));
        const double cut =
            std::min({radius * std::tan(angle / 2), 0.4 * glm::length(back), 0.4 * glm::length(ahead)});
        // The points of a bend that is drawn in short steps already lie on it.
        const bool drawn_round =
            std::max(glm::length(back), glm::length(ahead)) < radius && angle < 2 * kSharpCorner;
        if (angle < kSharpCorner || drawn_round) {
            round.push_back(points[i]);
            continue;
        }
        const Point in = glm::normalize(back) * cut;
        const Point out = glm::normalize(ahead) * cut;
        const double sag = std::tan(angle / 4) / (2 * std::sin(angle / 2));
        round.insert(round.end(), {points[i] + in, points[i] + (in + out) * sag, points[i] + out});
    }
    round.push_back(points.back());
    return round;
}

/// Pins long straights near their ends, or the spline would swing wide all along them.
std::vector<Point> with_pinned_straights(std::span<const Point> points) {
    constexpr double kSwing = 4;  // m·rad: an unpinned piece strays by about a tenth of this
    const auto pin_distance = [&](size_t i) {
        if (i == 0 || i + 1 == points.size()) return std::numeric_limits<double>::infinity();
        return kSwing / std::max(corner_angle(points[i - 1], points[i], points[i + 1]), 1e-6) + 2;
    };
    std::vector<Point> pinned{points.front()};
    for (size_t i = 0; i + 1 < points.size(); ++i) {
        const double length = glm::distance(points[i], points[i + 1]);
        const Point along = (points[i + 1] - points[i]) / length;
        if (const double pin = pin_distance(i); pin < 0.4 * length) pinned.push_back(points[i] + along * pin);
        if (const double pin = pin_distance(i + 1); pin < 0.4 * length)
            pinned.push_back(points[i + 1] - along * pin);
        pinned.push_back(points[i + 1]);
    }
    return pinned;
}

}  // namespace

OwnedPath OwnedPath::through(std::span<const Pose> poses) {
    OwnedPath line{poses.front().at};
    line.table.reserve(poses.size());
    tabulate(poses, line.table);
    return line;
}

Pose OwnedPath::pose_at(float distance) const {
    const PathVertex vertex = vertex_at(table, distance);
    return {origin + Point(vertex.at), vertex.heading};
}

std::vector<Pose> OwnedPath::poses_between(float begin, float end) const {
    constexpr float kLeastChord = 0.3F;
    const auto [low, high] = std::minmax(begin, end);
    std::vector<Pose> poses{pose_at(low)};
    for (const PathVertex& vertex : table) {
        if (vertex.distance < low + kLeastChord || vertex.distance > high - kLeastChord) continue;
        poses.push_back({origin + Point(vertex.at), vertex.heading});
    }
    poses.push_back(pose_at(high));
    if (begin > end) {
        std::ranges::reverse(poses);
        std::ranges::transform(poses, poses.begin(), reversed);
    }
    return poses;
}

Pose beside(const Pose& pose, double offset) {
    return {pose.at + Point(left_of(direction(static_cast<float>(pose.heading)))) * offset, pose.heading};
}

Pose reversed(const Pose& pose) {
    return {pose.at, pose.heading + kPi};
}

double polyline_length(std::span<const Point> points) {
    double length = 0;
    for (size_t i = 1; i < points.size(); ++i) length += glm::distance(points[i - 1], points[i]);
    return length;
}

OwnedPath centre_line(std::span<const Point> points, double radius) {
    std::vector<Point> knots = with_round_corners(without_kinks(points, radius), radius);
    const auto repeats =
        std::ranges::unique(knots, [](Point a, Point b) { return glm::distance(a, b) < 1e-3; });
    knots.erase(repeats.begin(), repeats.end());
    std::vector<Pose> poses;
    for (const Hermite& piece : catmull_rom(with_pinned_straights(knots)))
        flatten(piece, kLineTolerance, poses);
    return OwnedPath::through(poses);
}

void curve_to(std::vector<Pose>& poses, const Pose& to, double squareness) {
    const Pose from = poses.back();
    Hermite curve = Hermite::between(from, to);
    // Where the two headings meet at a corner, aim at it: legs of unequal length would else give a wiggle.
    const double turn = wrap_signed(to.heading - from.heading);
    const Point chord = to.at - from.at;
    if (std::abs(turn) > radians(15) && std::abs(turn) < radians(150)) {
        const double first_leg = cross(chord, direction(to.heading)) / std::sin(turn);
        const double second_leg = cross(direction(from.heading), chord) / std::sin(turn);
        if (std::min(first_leg, second_leg) > 0.15 * glm::length(chord)) {
            const double share = squareness * 4 * std::tan(turn / 4) / std::tan(turn / 2);
            curve.start_tangent = direction(from.heading) * (first_leg * share);
            curve.end_tangent = direction(to.heading) * (second_leg * share);
        }
    }
    flatten(curve, kLineTolerance, poses);
}

}  // namespace throng
