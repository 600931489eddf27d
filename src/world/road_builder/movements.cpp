// Joins the lanes that arrive at a junction to those that leave it.
#include <algorithm>

#include "core/parallel.hpp"
#include "world/road_builder/draft.hpp"
#include "world/road_builder/lane_use.hpp"
#include "world/road_builder/merges.hpp"
#include "world/road_builder/routes.hpp"

namespace throng {
namespace {

constexpr double kUTurn = radians(150);
/// A turn with other lanes on its inside runs straighter at its ends, to clear those who wait beside it.
constexpr double kFarTurnSquareness = 1.25;
constexpr double kLoopRadius = 4.6;  // m
constexpr double kLoopReach = 9;     // m from the mouth to the loop's centre
/// m of a roundabout that a path takes to join it or to leave it.
constexpr float kRingBlend = 5;
constexpr float kRoomToChange = 30;  // m of lane

struct Exit {
    JunctionRoute route;
    double angle = 0;        ///< as TurnChoice has it
    std::vector<Pose> ring;  ///< what it follows of a roundabout inside the junction

    bool takes_cars() const { return (route.allowed & mask_of(VehicleClass::Passenger)) != 0; }
};

/// The poses along the inner links of a route, if they go far round a roundabout.
std::vector<Pose> ring_poses(const Draft& draft, const JunctionRoute& route) {
    std::vector<Point> points;
    for (const LinkEnd inner : route.inner) {
        const DraftLink& link = draft.links[inner.link];
        if (!link.street.roundabout) continue;
        const std::array ends{0.0F, link.centre.length()};
        for (const Pose& pose : link.centre.poses_between(ends[inner.end], ends[1 - inner.end]))
            points.push_back(pose.at);
    }
    if (polyline_length(points) < 2 * kRingBlend + 1) return {};
    const OwnedPath ring = centre_line(points, 2 * kRingBlend);
    // A ring that is mapped the wrong way round is not followed: the way out would cross the way in.
    const double turn = -draft.kerb() * (ring.end().heading - ring.start().heading);
    if (ring.length() < 2 * kRingBlend + 1 || turn < radians(70)) return {};
    return ring.poses_between(kRingBlend, ring.length() - kRingBlend);
}

std::vector<Exit> exits_by(const Draft& draft, const Site& junction, LinkEnd approach,
                           std::vector<JunctionRoute> routes) {
    std::vector<Exit> exits;
    const Pose stop = reversed(draft.mouth(approach));
    for (JunctionRoute& route : routes) {
        if (std::ranges::count(junction.banned, std::array{approach, route.to}) > 0) continue;
        const Pose mouth = draft.mouth(route.to);
        double left = wrap_signed(mouth.heading - stop.heading);
        // Near a half turn, the side that the exit lies on tells which way round it goes.
        if (std::abs(left) > kUTurn)
            left = std::copysign(left, cross(direction(stop.heading), mouth.at - stop.at));
        std::vector<Pose> ring = ring_poses(draft, route);
        exits.push_back({std::move(route), -draft.kerb() * left, std::move(ring)});
    }
    const auto is_u_turn = [](const Exit& exit) {
        return std::abs(exit.angle) > kUTurn && exit.ring.empty();
    };
    const bool cars_have_another_way =
        std::ranges::any_of(exits, [&](const Exit& exit) { return !is_u_turn(exit) && exit.takes_cars(); });
    if (cars_have_another_way) std::erase_if(exits, is_u_turn);
    std::ranges::stable_sort(exits, {}, &Exit::angle);
    return exits;
}

std::vector<Exit> exits_from(const Draft& draft, Site& junction, LinkEnd approach) {
    std::vector<Exit> exits =
        exits_by(draft, junction, approach, routes_from(draft, approach, &junction.restrictions_met));
    const auto takes_motors = [](const Exit& exit) {
        return (exit.route.allowed & ~mask_of(VehicleClass::Bicycle, VehicleClass::Emergency)) != 0;
    };
    if (std::ranges::any_of(exits, takes_motors)) return exits;
    exits = exits_by(draft, junction, approach, routes_from(draft, approach, nullptr));
    junction.restrictions_waived = junction.restrictions_waived || std::ranges::any_of(exits, takes_motors);
    return exits;
}

/// The lanes that take each exit. A turn that is only for buses or bicycles takes no lane away from cars.
std::vector<std::vector<uint32_t>> lanes_for_exits(const Draft& draft, LinkEnd approach,
                                                   std::span<const Exit> exits) {
    std::vector<TurnChoice> turns;
    std::vector<TurnChoice> car_turns;
    for (const Exit& exit : exits) {
        turns.push_back({exit.angle, general_lanes(draft.leaving(exit.route.to).lanes).count});
        if (exit.takes_cars()) car_turns.push_back(turns.back());
    }
    auto use = lanes_for_turns(draft.arriving(approach).lanes, turns, draft.side);
    if (car_turns.empty() || car_turns.size() == turns.size()) return use;
    auto car_use = lanes_for_turns(draft.arriving(approach).lanes, car_turns, draft.side);
    for (size_t i = 0, next = 0; i < exits.size(); ++i) {
        if (exits[i].takes_cars()) use[i] = std::move(car_use[next++]);
    }
    return use;
}

Turn turn_of(double angle, DrivingSide side) {
    if (std::abs(angle) < kStraightOn) return Turn::Straight;
    if (std::abs(angle) > kUTurn) return Turn::Back;
    return (angle > 0) == (side == DrivingSide::Right) ? Turn::Left : Turn::Right;
}

void add_movement(const Draft& draft, Site& junction, LinkEnd approach, const Exit& exit, uint32_t from_lane,
                  uint32_t to_lane) {
    DraftMovement movement{approach, exit.route.to, from_lane, to_lane};
    movement.allowed =
        exit.route.allowed & draft.from_lane(movement).allowed & draft.to_lane(movement).allowed;
    if (movement.allowed == 0) return;
    movement.turn = turn_of(exit.angle, draft.side);
    std::vector<Pose> poses{draft.from_lane(movement).line.end()};
    if (!exit.ring.empty()) {
        curve_to(poses, exit.ring.front());
        poses.insert(poses.end(), exit.ring.begin() + 1, exit.ring.end());
    }
    const bool across =
        (exit.angle > kStraightOn || (exit.angle < -kStraightOn && from_lane > 0)) && exit.ring.empty();
    curve_to(poses, draft.to_lane(movement).line.start(), across ? kFarTurnSquareness : 1);
    movement.line = OwnedPath::through(poses);
    junction.movements.push_back(std::move(movement));
}

/// What to add to the number of a lane in `from` to get the lane it leads into: turns keep to their own side,
/// and the way ahead swerves least.
int lane_shift(const Draft& draft, LinkEnd approach, const Exit& exit, std::span<const uint32_t> from,
               IndexRange to) {
    const int to_kerb = static_cast<int>(to.first) - static_cast<int>(from.front());
    const int to_centre = static_cast<int>(to.first + to.count - 1) - static_cast<int>(from.back());
    if (std::abs(exit.angle) >= kStraightOn) return exit.angle > 0 ? to_centre : to_kerb;
    const auto& arriving = draft.links[approach.link].lanes[1 - approach.end];
    const auto& leaving = draft.links[exit.route.to.link].lanes[exit.route.to.end];
    const Pose stop = arriving[from.front()].line.end();
    const Pose start = leaving[to.first].line.start();
    const Point mean_heading = direction(stop.heading + wrap_signed(start.heading - stop.heading) / 2);
    const double toward_kerb = draft.kerb() * cross(mean_heading, start.at - stop.at);
    const auto aligned =
        static_cast<int>(std::floor(toward_kerb / draft.links[exit.route.to.link].street.lane_width + 0.4));
    return std::clamp(to_kerb + aligned, std::min(to_kerb, to_centre), std::max(to_kerb, to_centre));
}

/// Where a roundabout's lanes are too short to change on, the inner ones would have no way out.
bool spirals_out(const Draft& draft, LinkEnd approach, LinkEnd next) {
    const DraftLink& onward = draft.links[next.link];
    return draft.links[approach.link].street.roundabout && onward.street.roundabout &&
           onward.lanes[next.end].front().line.length() < kRoomToChange;
}

/// On a short link, such as the median of a dual carriageway, those who have turned across traffic could not
/// get out of the lane in which others wait to do the same.
bool swings_wide(const Draft& draft, const Exit& exit, size_t turning_lanes) {
    constexpr float kShortLink = 50;  // m
    const LinkEnd next = exit.route.to;
    return turning_lanes == 1 && exit.angle >= kStraightOn && exit.ring.empty() &&
           draft.links[next.link].lanes[next.end].front().line.length() < kShortLink;
}

void connect(const Draft& draft, Site& junction, LinkEnd approach, const Exit& exit,
             std::span<const uint32_t> from) {
    const IndexRange own = general_lanes(draft.arriving(approach).lanes);
    const IndexRange to = lanes_open_to(draft, junction, approach, exit.route.to);
    std::vector<uint32_t> general;
    std::ranges::copy_if(from, std::back_inserter(general),
                         [&](uint32_t lane) { return own.contains(lane); });
    const int shift = lane_shift(draft, approach, exit, general, to);
    const auto every = static_cast<uint32_t>(draft.leaving(exit.route.to).lanes.size());
    for (const uint32_t lane : from) {
        const IndexRange open = own.contains(lane) ? to : IndexRange{0, every};
        const int target = std::clamp<int>(static_cast<int>(lane) + shift, static_cast<int>(open.first),
                                           static_cast<int>(open.first + open.count - 1));
        add_movement(draft, junction, approach, exit, lane, static_cast<uint32_t>(target));
        const bool fans_out =
            spirals_out(draft, approach, exit.route.to) || swings_wide(draft, exit, from.size());
        if (target > static_cast<int>(open.first) && fans_out)
            add_movement(draft, junction, approach, exit, lane, static_cast<uint32_t>(target - 1));
    }
}

/// Takes the lanes that end here out of `lanes`. One that is too short to be left in time merges instead.
void drop_ending_lanes(const Draft& draft, LinkEnd approach, LinkEnd next, std::vector<uint32_t>& lanes) {
    const std::vector<PlanLane>& planned = draft.arriving(approach).lanes;
    const auto ending = static_cast<size_t>(std::ranges::count(planned, true, &PlanLane::ends));
    const float length = draft.links[approach.link].lanes[1 - approach.end].front().line.length();
    if (ending + draft.leaving(next).lanes.size() > planned.size() ||
        length < kRoomToChange * static_cast<float>(ending))
        return;
    std::erase_if(lanes, [&](uint32_t lane) { return planned[lane].ends; });
}

/// Where a road widens, its new lanes are fed from the nearest lane that goes straight on.
void feed_new_lanes(const Draft& draft, Site& junction, LinkEnd arm) {
    const size_t before = junction.movements.size();
    for (uint32_t lane = 0; lane < draft.leaving(arm).lanes.size(); ++lane) {
        const auto apart = [&](const DraftMovement& movement) {
            const bool usable =
                movement.to == arm && (movement.turn == Turn::Straight || movement.to_lane == lane);
            return usable ? std::abs(static_cast<int>(movement.to_lane) - static_cast<int>(lane)) : INT32_MAX;
        };
        const auto old = std::span(junction.movements).first(before);
        const auto nearest = std::ranges::min_element(old, {}, apart);
        if (nearest == old.end() || apart(*nearest) != 1) continue;
        add_movement(draft, junction, nearest->from, {{arm, {}, nearest->allowed}}, nearest->from_lane, lane);
    }
}

void add_loop(const Draft& draft, Site& junction) {
    const LinkEnd arm = junction.arms.front();
    const Pose stop = reversed(draft.mouth(arm));
    const auto leaving = static_cast<uint32_t>(draft.leaving(arm).lanes.size());
    const double radius =
        kLoopRadius + draft.links[arm.link].street.half_width() - draft.links[arm.link].street.lane_width;
    const Point centre = stop.at + direction(stop.heading) * kLoopReach;
    for (uint32_t lane = 0; lane < draft.arriving(arm).lanes.size(); ++lane) {
        DraftMovement movement{arm, arm, lane, std::min(lane, leaving - 1)};
        std::vector<Pose> poses{draft.from_lane(movement).line.end()};
        for (const int quarter : {0, 1, 2}) {
            curve_to(poses, beside({centre, stop.heading - draft.kerb() * quarter * kPi / 2},
                                   draft.kerb() * radius));
        }
        curve_to(poses, draft.to_lane(movement).line.start());
        movement.line = OwnedPath::through(poses);
        movement.allowed =
            draft.from_lane(movement).allowed & draft.to_lane(movement).allowed & ~kLargeClasses;
        movement.turn = Turn::Back;
        junction.movements.push_back(std::move(movement));
    }
}

void lay_movements(const Draft& draft, Site& junction) {
    junction.movements.clear();
    junction.restrictions_met.clear();
    junction.restrictions_waived = false;
    if (draft.has_loop(junction)) add_loop(draft, junction);
    for (const LinkEnd approach : junction.arms) {
        if (draft.arriving(approach).lanes.empty() || draft.has_loop(junction)) continue;
        const std::vector<Exit> exits = exits_from(draft, junction, approach);
        if (exits.empty()) continue;
        auto use = lanes_for_exits(draft, approach, exits);
        if (junction.arms.size() == 2) drop_ending_lanes(draft, approach, exits[0].route.to, use[0]);
        for (size_t i = 0; i < exits.size(); ++i) connect(draft, junction, approach, exits[i], use[i]);
    }
    for (const LinkEnd arm : junction.arms) feed_new_lanes(draft, junction, arm);
    junction.movements.shrink_to_fit();

    // Bodies that are partly in the junction stray from their lanes by less than this.
    constexpr double kStray = 6;
    junction.box = {};
    for (const DraftMovement& movement : junction.movements) {
        for (const PathVertex& vertex : movement.line.table)
            junction.box.add(Box::around(movement.line.origin + Point(vertex.at), kStray));
    }
    const bool level = std::ranges::all_of(
        junction.arms, [&](LinkEnd arm) { return draft.links[arm.link].street.layer == junction.layer; });
    if (!level && !junction.box.empty()) junction.box = junction.box.grown(kLargeBody.length - kStray / 2);
}

}  // namespace

void lay_out_movements(Draft& draft) {
    const std::vector<uint32_t> moved = take_flagged(draft.sites, &Site::moved);
    parallel_each(moved.size(), 32, [&](size_t i) {
        draft.sites[moved[i]].unaudited = true;
        lay_movements(draft, draft.sites[moved[i]]);
    });
}

}  // namespace throng
