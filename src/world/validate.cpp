#include "world/validate.hpp"

#include <algorithm>

namespace throng {
namespace {

/// m: more than any map is across, and than anything reaches beyond its edge.
constexpr double kWidestSaved = 2e6;
constexpr double kLongestPath = 1e7;   // m
constexpr double kHighestLimit = 1e4;  // m/s

void validate_rings(const Expect& expect, const std::vector<Polygon>& rings) {
    expect.that(!rings.empty());
    for (const Polygon& ring : rings) expect.places(ring, 3);
}

/// In the order of its methods, each of which follows only the indices that have been checked before.
class NetworkValidator {
public:
    NetworkValidator(const RoadNetwork& network, const Box& ground) : network_(network), ground_(ground) {}

    void run() const {
        constexpr Expect kNetwork("the road network");
        kNetwork.kind(network_.side, DrivingSide::Left);
        kNetwork.that(!network_.texts.empty() && network_.incoming.size() == network_.movements.size());
        kNetwork.each_below(network_.movements.size(), network_.incoming);
        for (const Vec2 corner : network_.outlines) kNetwork.up_to(kWidestSaved, corner.x, corner.y);
        for (const SignalPlan& plan : network_.plans) validate(plan);
        for (uint32_t i = 0; i < network_.junctions.size(); ++i) check_junction(i);
        for (uint32_t i = 0; i < network_.roads.size(); ++i) check_road(i);
        for (uint32_t i = 0; i < network_.lanes.size(); ++i) check_lane(i);
        for (uint32_t i = 0; i < network_.movements.size(); ++i) check_movement(i);
        for (uint32_t i = 0; i < network_.crossings.size(); ++i) check_crossing(i);
        for (const BannedRoute& ban : network_.banned_routes) {
            kNetwork.that(ban.roads.size() >= 2);
            kNetwork.each_below(network_.roads.size(), ban.roads);
        }
    }

private:
    void check_path(const Path& path) const {
        constexpr Expect kPath("a path");
        kPath.range(network_.vertices.size(), path.vertices);
        kPath.that(path.vertices.count >= 2 && network_.vertices_of(path).back().distance == path.length);
        kPath.within(1e-4, kLongestPath, path.length);
        kPath.within(0, kLongestPath, path.least_radius);
        float distance = 0;
        for (const PathVertex& vertex : network_.vertices_of(path)) {
            kPath.that(ground_.contains(path.origin + Point(vertex.at)));
            kPath.within(distance, path.length, vertex.distance);
            kPath.up_to(1e6, vertex.heading);
            distance = vertex.distance;
        }
    }

    size_t groups_of(const Junction& junction) const {
        return junction.plan == kNone ? 0 : network_.plans[junction.plan].phases.front().aspects.size();
    }

    void check_junction(uint32_t index) const {
        constexpr Expect kJunction("a junction");
        const Junction& junction = network_.junctions[index];
        kJunction.that(ground_.contains(junction.centre));
        kJunction.range(network_.movements.size(), junction.movements);
        kJunction.range(network_.conflicts.size(), junction.conflicts);
        kJunction.range(network_.crossings.size(), junction.crossings);
        kJunction.range(network_.outlines.size(), junction.outline);
        kJunction.below_or_none(network_.plans.size(), junction.plan);
        kJunction.below(network_.texts.size(), junction.id);
        kJunction.below(kJunctionControlNames.size(), junction.control);
        kJunction.within(0, 1000, junction.island);
        kJunction.that(junction.control != JunctionControl::Light || junction.plan != kNone);
        for (const uint32_t i : junction.movements) kJunction.that(network_.movements[i].junction == index);
        for (const uint32_t i : junction.crossings) kJunction.that(network_.crossings[i].junction == index);
    }

    void check_road(uint32_t index) const {
        constexpr Expect kRoad("a road");
        const Road& road = network_.roads[index];
        kRoad.range(network_.lanes.size(), road.lanes);
        kRoad.that(road.lanes.count > 0);
        kRoad.below(network_.junctions.size(), road.from, road.to);
        kRoad.below_or_none(network_.roads.size(), road.opposite);
        kRoad.below(network_.texts.size(), road.name, road.id);
        kRoad.within(0.01, kHighestLimit, road.speed_limit);
        kRoad.within(0, 100, road.pavement);
        kRoad.kind(road.road_class, RoadClass::Service);
        kRoad.flag(road.roundabout, road.slip);
        for (const uint32_t lane : road.lanes) kRoad.that(network_.lanes[lane].road == index);
    }

    void check_lane(uint32_t index) const {
        constexpr Expect kLane("a lane");
        const Lane& lane = network_.lanes[index];
        check_path(lane.path);
        kLane.below(network_.roads.size(), lane.road);
        const IndexRange siblings = network_.roads[lane.road].lanes;
        kLane.that(siblings.contains(index) && lane.allowed <= kAllClasses);
        kLane.that(lane.inner == kNone || (lane.inner == index + 1 && siblings.contains(lane.inner)));
        kLane.that(lane.outer == kNone || (lane.outer == index - 1 && siblings.contains(lane.outer)));
        kLane.within(0.001, 100, lane.width);
        kLane.within(0.01, kHighestLimit, lane.speed_limit);
        kLane.range(network_.movements.size(), lane.movements);
        kLane.range(network_.incoming.size(), lane.incoming);
        for (const uint32_t i : lane.movements) kLane.that(network_.movements[i].from == index);
        for (const uint32_t i : network_.movements_into(lane)) kLane.that(network_.movements[i].to == index);
    }

    void check_movement(uint32_t index) const {
        constexpr Expect kMovement("a way across a junction");
        const Movement& movement = network_.movements[index];
        check_path(movement.path);
        kMovement.below(network_.lanes.size(), movement.from, movement.to);
        const Lane& from = network_.lanes[movement.from];
        const Lane& to = network_.lanes[movement.to];
        kMovement.that(network_.roads[from.road].to == movement.junction &&
                       network_.roads[to.road].from == movement.junction);
        const Junction& junction = network_.junctions[movement.junction];
        kMovement.that(junction.movements.contains(index) && from.movements.contains(index) &&
                       std::ranges::count(network_.movements_into(to), index) == 1);
        kMovement.that((movement.allowed & ~(from.allowed & to.allowed)) == 0);
        kMovement.within(0.01, kHighestLimit, movement.speed_limit);
        kMovement.that(network_.movement_rules.empty() ||
                       network_.movement_rules.size() == network_.movements.size());
        const MovementRules& rules = network_.rules_of(index);
        kMovement.up_to(kLongestPath, rules.view.begin, rules.view.end);
        kMovement.flag(rules.keep_clear, rules.waits_inside, rules.zipper, rules.stops_first,
                       rules.stops_singly);
        kMovement.kind(movement.turn, Turn::Back);
        kMovement.kind(movement.control, Control::GiveWay);
        if (movement.control == Control::Light) kMovement.below(groups_of(junction), movement.signal_group);
        kMovement.range(network_.conflicts.size(), movement.conflicts);
        for (const uint32_t i : movement.conflicts) {
            kMovement.that(junction.conflicts.contains(i));
            check_conflict(network_.conflicts[i], junction);
        }
    }

    static void check_conflict(const Conflict& conflict, const Junction& junction) {
        constexpr Expect kConflict("a junction's table of conflicts");
        kConflict.up_to(kLongestPath, conflict.here.begin, conflict.here.end, conflict.there.begin,
                        conflict.there.end);
        kConflict.below(junction.movements.count, conflict.other);
        kConflict.kind(conflict.kind, ConflictKind::Diverging);
        kConflict.flag(conflict.yields, conflict.large_only);
    }

    void check_crossing(uint32_t index) const {
        constexpr Expect kCrossing("a crossing");
        const Crossing& crossing = network_.crossings[index];
        kCrossing.that(ground_.contains(crossing.a) && ground_.contains(crossing.b));
        kCrossing.within(0, 100, crossing.width);
        kCrossing.below(network_.roads.size(), crossing.road);
        kCrossing.flag(crossing.marked);
        kCrossing.below_or_none(network_.junctions.size(), crossing.junction);
        const Junction* junction =
            crossing.junction == kNone ? nullptr : &network_.junctions[crossing.junction];
        kCrossing.that(!junction || junction->crossings.contains(index));
        if (crossing.signal_group != kNoSignal)
            kCrossing.below(junction ? groups_of(*junction) : 0, crossing.signal_group);
        kCrossing.range(network_.crossing_spans.size(), crossing.spans);
        for (const uint32_t i : crossing.spans) {
            const CrossingSpan& span = network_.crossing_spans[i];
            kCrossing.that(junction ? span.lane == kNone && junction->movements.contains(span.movement)
                                    : span.movement == kNone && span.lane < network_.lanes.size());
            kCrossing.up_to(kLongestPath, span.stretch.begin, span.stretch.end);
        }
    }

    const RoadNetwork& network_;
    Box ground_;
};

}  // namespace

void validate(const SignalPlan& plan) {
    constexpr Expect kPlan("a signal plan");
    kPlan.that(!plan.phases.empty());
    kPlan.flag(plan.actuated);
    kPlan.up_to(1e9, plan.offset);
    kPlan.within(1e-4, 1e9, plan.loops.longest_gap, plan.loops.lead, plan.loops.headway);
    for (const SignalPhase& phase : plan.phases) {
        kPlan.that(phase.aspects.size() == plan.phases.front().aspects.size());
        kPlan.within(1e-4, 1e9, phase.duration, phase.min_duration, phase.max_duration);
        kPlan.each_below(plan.phases.size(), phase.next);
        for (const Aspect aspect : phase.aspects) kPlan.kind(aspect, Aspect::Green);
    }
}

void validate(const Rock& rock) {
    constexpr Expect kRock("a rock");
    kRock.place(rock.at);
    kRock.within(1e-6, kWidestSaved, rock.radius);
    kRock.up_to(1000, rock.orientation);
}

void validate(const WallSurface& surface) {
    constexpr Expect kSurface("a wall's surface");
    kSurface.within(0, 1, surface.absorption == WallSurface::kUsual ? 0 : surface.absorption,
                    surface.transmission);
}

void validate(const Wall& wall) {
    validate(wall.surface);
    Expect("a wall").place(wall.a, wall.b);
}

void validate(const Building& building) {
    constexpr Expect kBuilding("a building");
    validate_rings(kBuilding, building.rings);
    kBuilding.within(0, 1e4, building.height);
}

void validate(const Map& map, const Box& bounds) {
    constexpr Expect kMap("the map");
    kMap.place(bounds.min, bounds.max);
    kMap.within(1e-3, kWidestSaved, bounds.size().x, bounds.size().y);
    const Box ground = bounds.grown(kWidestSaved);
    NetworkValidator(map.network, ground).run();
    for (const Footway& footway : map.footways) {
        kMap.places(footway.points, 2);
        kMap.within(0, 100, footway.width);
    }
    for (const Area& area : map.areas) {
        validate_rings(kMap, area.rings);
        kMap.kind(area.kind, AreaKind::Square);
    }
    kMap.places(map.lizard_places, 0);
    for (const ImportNote& note : map.report.notes) kMap.below(kOutcomeNames.size(), note.outcome);
    if (!map.projection) return;
    kMap.up_to(360, map.projection->central_meridian);
    kMap.within(0.5, 2, map.projection->scale);
    kMap.place(map.projection->offset);
}

}  // namespace throng
