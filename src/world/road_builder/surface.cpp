#include "world/road_builder/surface.hpp"

#include <clipper.hpp>

#include <algorithm>

namespace throng {
namespace {

constexpr double kClipperUnits = 100;  // to the metre
constexpr double kKerbRadius = 3;      // m, of the corners between movements

/// The kerb from one arm to the next anticlockwise. It follows the turn between them, if there is one.
std::vector<Pose> kerb_between(const Draft& draft, const Site& site, LinkEnd arm, LinkEnd next) {
    const bool right = draft.side == DrivingSide::Right;
    const auto turn = std::ranges::find_if(site.movements, [&](const DraftMovement& movement) {
        return movement.from == (right ? arm : next) && movement.to == (right ? next : arm) &&
               movement.from_lane == 0 && movement.to_lane == 0;
    });
    std::vector<Pose> kerb{reversed(beside(draft.mouth(arm), draft.links[arm.link].street.half_width()))};
    const Pose last = beside(draft.mouth(next), -draft.links[next.link].street.half_width());
    if (turn == site.movements.end()) {
        if (arm != next) curve_to(kerb, last);
        if (arm == next) kerb.push_back(last);
        return kerb;
    }
    const float length = turn->line.length();
    const std::vector<Pose> path = turn->line.poses_between(right ? 0 : length, right ? length : 0);
    const double offset =
        (draft.links[arm.link].street.lane_width + draft.links[next.link].street.lane_width) / 4;
    for (size_t i = 1; i + 1 < path.size(); ++i) kerb.push_back(beside(path[i], -offset));
    kerb.push_back(last);
    return kerb;
}

Polygon outline_by_kerbs(const Draft& draft, const Site& site, Point centre) {
    std::vector<LinkEnd> arms = site.arms;
    std::ranges::stable_sort(arms, {}, [&](LinkEnd arm) { return heading_of(draft.mouth(arm).at - centre); });
    Polygon outline;
    for (size_t i = 0; i < arms.size(); ++i) {
        for (const Pose& pose : kerb_between(draft, site, arms[i], arms[(i + 1) % arms.size()]))
            outline.push_back(pose.at - centre);
    }
    return outline;
}

bool holds_movements(const Polygon& outline, const Site& site, Point centre) {
    constexpr float kStep = 4;
    constexpr double kHalfCar = 1;
    return std::ranges::all_of(site.movements, [&](const DraftMovement& movement) {
        const int steps = static_cast<int>(movement.line.length() / kStep) + 2;
        return std::ranges::all_of(std::views::iota(1, steps), [&](int i) {
            const Pose pose = movement.line.pose_at(movement.line.length() * static_cast<float>(i) /
                                                    static_cast<float>(steps));
            return polygon_contains(outline, beside(pose, kHalfCar).at - centre) &&
                   polygon_contains(outline, beside(pose, -kHalfCar).at - centre);
        });
    });
}

/// All that the movements cover, with the gaps between them closed. Empty if that falls into parts.
Polygon outline_by_movements(const Draft& draft, const Site& site, Point centre) {
    namespace clip = ClipperLib;
    clip::Paths strips;
    const auto add_strip = [&](std::span<const Pose> poses, double half_width) {
        clip::Path& strip = strips.emplace_back(2 * poses.size());
        const auto corner = [&](const Pose& pose, double offset) {
            const Point p = (beside(pose, offset).at - centre) * kClipperUnits;
            return clip::IntPoint(std::llround(p.x), std::llround(p.y));
        };
        for (size_t i = 0; i < poses.size(); ++i) {
            strip[i] = corner(poses[i], -half_width);
            strip[strip.size() - 1 - i] = corner(poses[i], half_width);
        }
    };
    for (const DraftMovement& movement : site.movements) {
        add_strip(movement.line.poses_between(0, movement.line.length()),
                  draft.links[movement.from.link].street.lane_width / 2);
    }
    for (const LinkEnd arm : site.arms) {
        const DraftLink& link = draft.links[arm.link];
        add_strip(std::array{link.pose_from(arm.end, link.setback[arm.end] - 3), draft.mouth(arm)},
                  link.street.half_width());
    }
    clip::SimplifyPolygons(strips, clip::pftNonZero);
    for (const double growth : {kKerbRadius, -kKerbRadius}) {
        clip::ClipperOffset offset(2, 0.05 * kClipperUnits);
        offset.AddPaths(strips, clip::jtRound, clip::etClosedPolygon);
        offset.Execute(strips, growth * kClipperUnits);
    }
    clip::CleanPolygons(strips, 0.03 * kClipperUnits);
    std::erase_if(
        strips, [](const clip::Path& ring) { return clip::Area(ring) < 2 * kClipperUnits * kClipperUnits; });
    Polygon outline;
    if (strips.size() != 1) return outline;
    for (const clip::IntPoint& p : strips.front()) outline.push_back(Point(p.X, p.Y) / kClipperUnits);
    return outline;
}

}  // namespace

Polygon junction_outline(const Draft& draft, const Site& junction, Point centre) {
    if (junction.arms.size() == 1 && junction.movements.empty()) return {};
    Polygon outline = outline_by_kerbs(draft, junction, centre);
    return holds_movements(outline, junction, centre) ? outline
                                                      : outline_by_movements(draft, junction, centre);
}

}  // namespace throng
