// Giving vehicles their routes: at the start of a trip, and whenever the one they have will not do.
#include "core/parallel.hpp"
#include "core/prefetch.hpp"
#include "traffic/follow/lanes.hpp"
#include "traffic/follow/marks.hpp"
#include "traffic/junction/junction.hpp"
#include "traffic/junction/lane_room.hpp"
#include "traffic/lane_change/steering.hpp"

namespace throng::driving {
namespace {

constexpr size_t kRequestChunk = 4;
constexpr int kDestinationDraws = 3;
/// Roads of a random walk after which it ends wherever it is.
constexpr size_t kLongestWalk = 400;
/// s in which a driver looks for a quicker route once at most.
constexpr uint32_t kReviewPeriod = 60;

bool is_held_in_lane(const Vehicles& vehicles, const Event& request) {
    return request.kind == Event::Kind::Barred || request.kind == Event::Kind::Jammed ||
           (request.kind == Event::Kind::Missed && vehicles.stands(request.slot));
}

/// The route of one vehicle that is on the road. It writes nothing but that vehicle's trip and route.
class Planner {
public:
    Planner(const Step& step, const Navigation& navigation, Vehicles& vehicles, Slot slot, Scratch& scratch)
        : step_(step),
          layout_(step.layout),
          navigation_(navigation),
          vehicles_(vehicles),
          slot_(slot),
          vehicle_(vehicles[slot]),
          trip_(vehicles.trip(slot)),
          route_(vehicles.route(slot)),
          scratch_(scratch),
          random_(step.seed, "route", trip_.id, step.index),
          ends_(vehicles.is(slot, Flag::Ends)),
          driven_(navigation.graph.binding_part(route_.roads().first(route_.index + 1U))) {}

    /// Both return whether the vehicle leaves the map at the end of its route.
    bool answer(const Roads& roads, Event::Kind reason) {
        list_starts(&roads, reason);
        if (reason == Event::Kind::Reached || reason == Event::Kind::Unplanned) {
            begin_trip();
            return ends_;
        }
        // With no other way from here, the ways may still part further on.
        if (scratch_.starts.empty() && vehicles_.is(slot_, Flag::Gridlocked))
            list_starts(&roads, Event::Kind::Missed);
        if (!scratch_.starts.empty() || reason == Event::Kind::Missed) reroute(reason);
        return ends_;
    }
    bool wander() {
        list_starts(nullptr, Event::Kind::Unplanned);
        walk(0);
        return ends_;
    }

private:
    void reroute(Event::Kind reason) {
        if (trip_.kind == TripKind::Wanders || trip_.kind == TripKind::Strays) {
            walk(0);
        } else if (trip_.kind == TripKind::Pinned ? rejoin() : search(route_.roads().back())) {
            if (reason == Event::Kind::Missed && goes_round_in_vain()) return;
            take_route();
            if (trip_.reroutes < UINT8_MAX) ++trip_.reroutes;
            ++scratch_.reroutes;
        } else if (trip_.kind == TripKind::Kept) {
            begin_trip();
        } else if (gives_up(reason)) {
            trip_.kind = TripKind::Strays;
        }
    }

    /// The ways that it could take from its road. `roads` is needed only by one who is held up.
    void list_starts(const Roads* roads, Event::Kind reason) {
        const bool is_held = reason == Event::Kind::Barred || reason == Event::Kind::Jammed;
        const bool stays = is_held_in_lane(vehicles_, {slot_, reason});
        scratch_.starts.clear();
        // One who has just been put on the road is taken to have picked that lane for where it leads.
        const bool is_new = reason == Event::Kind::Unplanned && vehicle_.via == kNone;
        if (stays || is_new) add_starts(is_held ? roads : nullptr, vehicle_.lane);
        if (is_new && !scratch_.starts.empty()) return;
        // One whose own lane leads only into a trap goes on waiting for a change.
        if (stays && (is_held || !scratch_.starts.empty() || !is_kept(trip_.kind) || has_waited_too_long()))
            return;
        for (const uint32_t lane :
             reachable_lanes(layout_, vehicles_, slot_, vehicle_.lane, vehicles_.position(slot_)))
            add_starts(nullptr, lane);
    }

    /// With `roads`, only the other ways than its own that are free now.
    void add_starts(const Roads* roads, uint32_t lane) {
        const Region* region = is_kept(trip_.kind) ? &navigation_.regions.at(route_.access()) : nullptr;
        for (const uint32_t movement : layout_.lanes[lane].movements) {
            const RouteEdge edge =
                navigation_.graph.after(driven_, navigation_.graph.edge_of(layout_, movement));
            if (may_take(edge, region) && (roads == nullptr || is_way_out(*roads, movement)))
                scratch_.starts.push_back(edge);
        }
    }

    bool may_take(const RouteEdge& edge, const Region* region) const {
        return (edge.allowed & route_.access()) != 0 && (region == nullptr || !region->is_trap(edge.node));
    }

    bool has_waited_too_long() const { return vehicles_.stood[slot_] > step_.long_wait(); }

    /// Whether the new route soon comes back to this road, while the driver can still hope to change lanes on
    /// it.
    bool goes_round_in_vain() const {
        constexpr size_t kFewRoads = 6;
        const auto onward = std::span(scratch_.route).subspan(1);
        return vehicle_.shift != 0 && vehicles_.stands(slot_) &&
               vehicles_.stood[slot_] < step_.params.patience &&
               std::ranges::count(onward.first(std::min(onward.size(), kFewRoads)), scratch_.route.front()) >
                   0;
    }

    bool is_way_out(const Roads& roads, uint32_t movement) const {
        const Connector& connector = layout_.connectors[movement];
        if (vehicle_.movement != kNone && connector.to_road == layout_.connectors[vehicle_.movement].to_road)
            return false;
        const float metres = std::min(vehicles_.space(slot_), layout_.lanes[connector.to].length);
        return barring_of(step_, vehicles_, slot_, movement) == Hold::None &&
               room_taker(step_, roads, connector.to, roads.lanes[connector.to].last, metres) == kNobody;
    }

    /// One who can still change to its lane waits for that, unless those in its way wait for it.
    bool gives_up(Event::Kind reason) const {
        const bool has_missed = reason == Event::Kind::Missed;
        const bool lost = has_missed && vehicle_.shift == 0 && vehicle_.movement == kNone;
        const bool for_good =
            (has_missed && vehicles_.is(slot_, Flag::Gridlocked)) || vehicles_.hold(slot_) == Hold::Closed;
        return lost || (for_good && has_waited_too_long());
    }

    /// Leaves the new route in `scratch_.route`.
    bool search(uint32_t goal) {
        scratch_.route.assign(1, layout_.lanes[vehicle_.lane].road);
        const RouteQuery query{scratch_.starts, goal, route_.access(), navigation_.delays,
                               step_.params.route_greed};
        const float seconds =
            navigation_.router.find(step_.network, navigation_.graph, query, scratch_.search, scratch_.route);
        return seconds < (trip_.kind == TripKind::Rescue ? kFar : kBarredDelay);
    }

    /// Goes back to the given route as soon as it can, and no later than its next stop.
    bool rejoin() {
        constexpr size_t kTries = 4;
        const VehicleStop* stop = next_stop_of(step_.setup, vehicles_, slot_);
        const std::span<const uint32_t> roads = route_.roads();
        const size_t first = std::min<size_t>(route_.index + 2, roads.size() - 1);
        for (size_t index = route_.index + 1; index < std::min(first + kTries, roads.size()); ++index) {
            const bool must = stop != nullptr && layout_.lanes[stop->lane].road == roads[index];
            if ((index >= first || must) && search(roads[index])) {
                scratch_.route.insert(scratch_.route.end(), roads.begin() + index + 1, roads.end());
                return true;
            }
            if (must) return false;
        }
        return stop == nullptr && first + kTries < roads.size() && search(roads.back());
    }

    void begin_trip() {
        const bool kept = is_kept(trip_.kind);
        const Region& region = navigation_.regions.at(route_.access());
        if (step_.params.routing == Routing::Routes &&
            region.keeps(navigation_.graph.node_of[vehicle_.lane])) {
            const Point here = step_.network.lanes[vehicle_.lane].path.origin;
            // Roads wind, so the straight line is shorter than the trip.
            constexpr double kDirectness = 0.75;
            for (int draw = 0; draw < kDestinationDraws; ++draw) {
                const uint32_t home =
                    region.home_about(here, step_.params.trip_length * kDirectness, random_);
                if (home == kNone || !search(layout_.lanes[home].road)) continue;
                if (kept) trip_.kind = TripKind::Kept;
                ends_ = !kept;
                take_route();
                return;
            }
        }
        if (kept) trip_.kind = TripKind::Wanders;
        walk(kept ? 0 : step_.params.trip_length);
    }

    const RouteEdge* pick(std::span<const RouteEdge> edges, uint32_t from_road, const Region* region) {
        const RouteEdge* picked = nullptr;
        double total = 0;
        for (const RouteEdge& edge : edges) {
            if (!may_take(edge, region)) continue;
            double weight = 1;
            if (edge.road == step_.network.roads[from_road].opposite) weight *= 1e-3;
            if (region != nullptr && is_kept(trip_.kind) && !region->keeps(edge.node)) weight *= 1e-9;
            if (navigation_.delays[edge.road] >= kBarredDelay) weight *= 1e-6;
            total += weight;
            if (random_.uniform() * total < weight) picked = &edge;
        }
        return picked;
    }

    /// A random route of at least `metres`, which ends on a lane between two clusters or at the map's edge.
    void walk(float metres) {
        const bool kept = is_kept(trip_.kind);
        const Region* region = kept || metres > 0 ? &navigation_.regions.at(route_.access()) : nullptr;
        std::vector<uint32_t>& roads = scratch_.route;
        roads.assign(1, layout_.lanes[vehicle_.lane].road);
        ends_ = !kept;
        for (std::span<const RouteEdge> edges = scratch_.starts; roads.size() < kLongestWalk;) {
            const RouteEdge* edge = pick(edges, roads.back(), region);
            ends_ = ends_ || edge == nullptr;
            if (edge == nullptr) break;
            roads.push_back(edge->road);
            edges = navigation_.graph.out[edge->node];
            const LaneLayout& kerb = layout_.lanes[layout_.road_lanes[edge->road].first];
            metres -= kerb.length;
            if (metres <= 0 && !kerb.inside_cluster && !edges.empty()) break;
        }
        take_route();
    }

    /// The new route keeps the roads behind by which a restriction still binds the driver. Call it once.
    void take_route() {
        scratch_.route.insert(scratch_.route.begin(), driven_.begin(), driven_.end() - 1);
        route_.assign(scratch_.route);
        route_.index = driven_.size() - 1;
    }

    const Step& step_;
    const Layout& layout_;
    const Navigation& navigation_;
    Vehicles& vehicles_;
    Slot slot_;
    const Vehicle& vehicle_;
    TripInfo& trip_;
    Route& route_;
    Scratch& scratch_;
    Random random_;
    bool ends_;
    std::span<const uint32_t> driven_;  ///< the part of the old route that binds, up to the present road
};

/// Keeps each vehicle's most pressing request, unless it has begun a leg that it should finish.
void sift_requests(const Step& step, std::vector<Event>& requests, Roads& roads) {
    std::ranges::sort(requests);
    const auto repeats = std::ranges::unique(requests, {}, &Event::slot);
    requests.erase(repeats.begin(), repeats.end());
    std::erase_if(requests, [&](const Event& request) {
        if (roads.vehicles.is(request.slot, Flag::Absent | Flag::Wreck)) return true;
        if (request.kind == Event::Kind::Barred && roads.vehicles.may(request.slot, Permit::Reserved))
            cancel_reservations(step, roads, request.slot);
        return roads.vehicles.may(request.slot, Permit::Reserved);
    });
}

/// One who keeps its way out of its lane also keeps its request and its place among those who wait.
void follow_new_route(const Step& step, Roads& roads, const Event& request, bool ends) {
    Vehicles& vehicles = roads.vehicles;
    const Slot slot = request.slot;
    const uint32_t before = vehicles[slot].movement;
    vehicles.set(slot, Flag::Ends, ends);
    if (vehicles.trip(slot).kind == TripKind::Strays) vehicles.set(slot, Flag::HasStops, false);
    // One who has waited in vain for a change takes whatever way its own lane has.
    if (!is_held_in_lane(vehicles, request) || !steer(step, vehicles, slot, true) ||
        vehicles[slot].movement == kNone)
        steer(step, vehicles, slot);
    uint32_t& movement = vehicles[slot].movement;
    // One who is jammed keeps its request, and so its turn, unless the new route leaves by another road.
    const auto& connectors = step.layout.connectors;
    if (before != kNone && movement != kNone && connectors[before].to_road == connectors[movement].to_road &&
        request.kind == Event::Kind::Jammed)
        movement = before;
    if (before == kNone || movement != before) {
        vehicles.set(slot, Flag::MovesUp, false);
        renew_marks(step, roads, slot);
        roads.to_arbitrate.add(step.layout.lanes[vehicles[slot].lane]);
    }
}

}  // namespace

const Region& region_for(const RoadNetwork& network, Navigation& navigation, ClassMask access) {
    return navigation.regions.try_emplace(access, network, navigation.graph, access).first->second;
}

void prepare_router(const RoadNetwork& network, Navigation& navigation) {
    if (!navigation.router.ready()) navigation.router = Router(network, navigation.graph);
}

void choose_way_on(const Step& step, const Navigation& navigation, Vehicles& vehicles, Slot slot,
                   Scratch& scratch) {
    TripInfo& trip = vehicles.trip(slot);
    const Route& route = vehicles.route(slot);
    const auto raise = [&](Event::Kind kind) { scratch.events.push_back({slot, kind}); };
    if (route.is_on_last_road() && !vehicles.is(slot, Flag::Ends)) {
        if (trip.kind == TripKind::Kept) {
            raise(Event::Kind::Reached);
        } else if (step.params.routing == Routing::Routes &&
                   navigation.regions.at(route.access())
                       .keeps(navigation.graph.node_of[vehicles[slot].lane])) {
            raise(Event::Kind::Unplanned);
        } else {
            vehicles.set(slot, Flag::Ends, Planner(step, navigation, vehicles, slot, scratch).wander());
        }
    }
    if (!steer(step, vehicles, slot)) {
        raise(Event::Kind::Missed);
        return;
    }
    // Each driver's minutes begin at a time of their own.
    const auto minute = static_cast<uint8_t>(
        static_cast<uint64_t>(std::abs(step.tick.time) + trip.id % kReviewPeriod) / kReviewPeriod + 1);
    const bool routed = trip.kind == TripKind::Kept || trip.kind == TripKind::Trip;
    if (!routed || !step.params.reroute || trip.reviewed == minute || vehicles.may(slot, Permit::Reserved) ||
        !jam_ahead(navigation, route))
        return;
    trip.reviewed = minute;
    raise(Event::Kind::Review);
}

void fetch_turns(const Step& step, const Navigation& navigation, uint32_t lane) {
    const LaneLayout& own = step.layout.lanes[lane];
    fetch_at(lane + (own.inward != 0 ? 1 : -1), step.layout.lanes);
    fetch_item(&step.network.roads[own.road].opposite, 0);
    fetch_at(lane, navigation.graph.node_of);
    // The lanes of a road have about as many movements each.
    const uint32_t before = std::min(own.outward * own.movements.count, own.movements.first);
    fetch_lines<5>(step.layout.connectors.data() + (own.movements.first - before));
    navigation.graph.fetch_edge(own.movements.first);
}

void fetch_roads_after(const Step& step, const Navigation& navigation, uint32_t lane) {
    const LaneLayout& own = step.layout.lanes[lane];
    for (uint32_t each = lane - own.outward; each <= lane + own.inward; ++each) {
        for (const uint32_t movement : step.layout.lanes[each].movements) {
            const Connector& connector = step.layout.connectors[movement];
            fetch_at(connector.to, navigation.graph.node_of, step.layout.lanes);
            fetch_at(connector.to_road, navigation.delays, step.layout.road_lanes);
        }
    }
}

bool route_through(const Step& step, const Navigation& navigation, Route& route,
                   std::span<const uint32_t> via, Scratch& scratch) {
    std::vector<uint32_t>& roads = scratch.route;
    roads.assign(via.begin(), via.begin() + std::min<size_t>(via.size(), 1));
    for (size_t i = 1; i < via.size(); ++i) {
        scratch.starts.clear();
        const uint32_t road = roads.back();
        roads.pop_back();
        for (const uint32_t lane : step.layout.road_lanes[road])
            scratch.starts.push_back(navigation.graph.after(
                roads, {navigation.graph.node_of[lane], road, step.layout.lanes[lane].allowed, 0}));
        const RouteQuery query{scratch.starts, via[i], route.access(), navigation.delays,
                               step.params.route_greed};
        if (navigation.router.find(step.network, navigation.graph, query, scratch.search, roads) == kFar)
            return false;
    }
    route.assign(roads);
    return !route.empty();
}

void plan_routes(const Step& step, Navigation& navigation, Roads& roads, Scratches& scratches) {
    std::vector<Event>& requests = navigation.requests;
    if (requests.empty()) return;
    sift_requests(step, requests, roads);
    const auto needs_search = [&](const Event& request) {
        const bool is_new = request.kind == Event::Kind::Unplanned ||
                            roads.vehicles.trip(request.slot).kind == TripKind::Wanders;
        return step.params.routing == Routing::Routes || !is_new;
    };
    if (std::ranges::any_of(requests, needs_search)) prepare_router(step.network, navigation);
    // Planners read the flags of others, so those change only afterwards.
    std::vector<uint8_t> ends(requests.size());
    parallel_each(requests.size(), kRequestChunk, [&](size_t i) {
        Planner planner(step, navigation, roads.vehicles, requests[i].slot, scratches[thread_index()]);
        ends[i] = planner.answer(roads, requests[i].kind) ? 1 : 0;
    });
    parallel_each(requests.size(), 16 * kRequestChunk,
                  [&](size_t i) { follow_new_route(step, roads, requests[i], ends[i] != 0); });
    for (const Event& request : requests) relink_at_line(step.layout, roads, request.slot);
    requests = {};
}

}  // namespace throng::driving
