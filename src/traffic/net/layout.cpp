#include "traffic/net/layout.hpp"

#include <algorithm>
#include <numeric>

#include "core/error.hpp"
#include "world/road_builder/conflicts.hpp"

namespace throng::driving {
namespace {

constexpr float kBendWindow = 12;  // m over which a bend is measured
constexpr float kEntryRun = 6;     // m that a car drives before it is wholly on a lane
constexpr float kNarrow = 2.9F;    // m
constexpr float kSecondsInCluster = 1.5F;
/// m of lane beyond a junction from which a queue back into that can be counted on to move.
constexpr float kLongExit = 30;

/// The greatest mean over a short body's length, since a mere kink hardly turns one body against the next.
uint8_t curvature_of(const RoadNetwork& network, const Path& path) {
    constexpr float kWindow = 4;  // m
    const auto table = network.vertices_of(path);
    float most = 0;
    for (const PathVertex& vertex : path.least_radius < kStraightRadius ? table : table.first(0)) {
        for (const float end : {vertex.distance - kWindow, vertex.distance + kWindow})
            most = std::max(most, std::abs(vertex_at(table, end).heading - vertex.heading) / kWindow);
    }
    return static_cast<uint8_t>(std::min(std::ceil(most / kCurvatureUnit), 255.0F));
}

/// A body on a movement may still be on the lane before it and, if that is short, on the way into that.
uint8_t curvature_round(const RoadNetwork& network, const Movement& movement) {
    const Lane& from = network.lanes[movement.from];
    uint8_t most = curvature_of(network, movement.path);
    if (from.path.length >= kLargeBody.length) return most;
    for (const uint32_t before : network.movements_into(from))
        most = std::max(most, curvature_of(network, network.movements[before].path));
    return std::max(most, curvature_of(network, from.path));
}

uint8_t lanes_beside(const RoadNetwork& network, const Lane& lane, uint32_t Lane::* side) {
    float shortest = lane.path.length;
    for (const uint32_t other : network.roads[lane.road].lanes)
        shortest = std::min(shortest, network.lanes[other].path.length);
    const int most = changes_within(shortest - kEntryRun);
    uint8_t count = 0;
    for (uint32_t next = lane.*side; next != kNone && count < most; next = network.lanes[next].*side) ++count;
    return count;
}

void find_bends(const RoadNetwork& network, uint32_t lane, std::vector<std::pair<uint32_t, Bend>>& bends) {
    constexpr float kFastestDriver = 1.5F;  // times the limit
    const Lane& it = network.lanes[lane];
    if (bend_speed(it.path.least_radius) >= it.speed_limit * kFastestDriver) return;
    const auto table = network.vertices_of(it.path);
    const int pieces = std::max(1, static_cast<int>(it.path.length / kBendWindow));
    const float run = it.path.length / pieces;
    for (int piece = 0; piece < pieces; ++piece) {
        const Stretch stretch{piece * run, (piece + 1) * run};
        const float turn =
            std::abs(vertex_at(table, stretch.end).heading - vertex_at(table, stretch.begin).heading);
        const float speed = bend_speed(std::max(run, kBendWindow) / std::max(turn, 1e-4F));
        if (speed < it.speed_limit * kFastestDriver) bends.push_back({lane, {stretch, speed}});
    }
}

Box bounds_with_entries(const RoadNetwork& network, const Road& road) {
    Box box;
    for (const uint32_t lane : road.lanes) {
        box.add(network.bounds_of(network.lanes[lane].path));
        for (const uint32_t movement : network.movements_into(network.lanes[lane])) {
            box.add(network.bounds_of(network.movements[movement].path));
        }
    }
    return box.grown(kLargeBody.length);
}

bool runs_parallel(const RoadNetwork& network, const Road& road) {
    constexpr float kTolerance = 0.05F;  // m
    const uint32_t kerb = road.lanes.first;
    return std::ranges::all_of(network.vertices_of(network.lanes[kerb].path),
                               [&](const PathVertex& vertex) {
                                   const uint32_t inner = kerb + road.lanes.count - 1;
                                   return std::abs(network.abreast(kerb, vertex.distance, inner) -
                                                   vertex.distance) < kTolerance;
                               }) &&
           std::ranges::all_of(road.lanes, [&](uint32_t lane) {
               return std::abs(network.lanes[lane].path.length - network.lanes[kerb].path.length) <
                      kTolerance;
           });
}

bool comes_toward(const RoadNetwork& network, uint32_t own, uint32_t other) {
    const auto heading = [&](uint32_t it) {
        return network.vertices_of(network.movements[it].path).front().heading;
    };
    return std::cos(heading(own) - heading(other)) < -0.5F;
}

/// Of two movements that merge: as at a zipper, or where one road loses a lane.
bool takes_turns(const RoadNetwork& network, uint32_t own, uint32_t other) {
    const auto road_of = [&](uint32_t movement) {
        return network.lanes[network.movements[movement].from].road;
    };
    return (network.rules_of(own).zipper && network.rules_of(other).zipper) || road_of(own) == road_of(other);
}

/// m of lane that hold any one vehicle of those classes.
float holding_length(ClassMask classes, std::span<const float> longest) {
    constexpr float kGap = 1.5F;
    float length = kLargeBody.length;
    for (size_t i = 0; i < longest.size(); ++i)
        length = std::max(length, (classes >> i & 1U) != 0 ? longest[i] : 0);
    return length + kGap;
}

bool is_dead_end(const RoadNetwork& network, const Lane& first) {
    constexpr int kMostLanesRound = 16;
    const auto goes_round = [&](uint32_t movement) {
        return network.lanes[network.movements[movement].to].road == first.road;
    };
    const Lane* lane = &first;
    for (int n = 0; n < kMostLanesRound; ++n) {
        // Round a ring, vehicles must be able to move up together.
        if (network.roads[lane->road].to == network.roads[first.road].from)
            return std::ranges::none_of(lane->movements, goes_round);
        if (lane->movements.count != 1) return false;
        lane = &network.lanes[network.movements[lane->movements.first].to];
    }
    return false;
}

/// By junction: the lowest of those that it is joined to, directly or not, by the lanes that pass the test.
template <class Test>
std::vector<uint32_t> join_junctions(const RoadNetwork& network, std::span<const LaneLayout> lanes,
                                     const Test& joins) {
    std::vector<uint32_t> parents(network.junctions.size());
    std::iota(parents.begin(), parents.end(), 0);
    const auto root_of = [&](uint32_t item) {
        while (parents[item] != item) item = parents[item] = parents[parents[item]];
        return item;
    };
    for (const LaneLayout& lane : lanes) {
        if (!joins(lane)) continue;
        const uint32_t a = root_of(network.roads[lane.road].from);
        const uint32_t b = root_of(network.roads[lane.road].to);
        parents[std::max(a, b)] = std::min(a, b);
    }
    for (uint32_t& parent : parents) parent = parents[parent];
    return parents;
}

/// Halves them across the longer side of their box, and each half again, so that any run of them is a compact
/// area.
void sort_by_place(const RoadNetwork& network, std::span<uint32_t> junctions) {
    if (junctions.size() < 2) return;
    Box box;
    for (const uint32_t junction : junctions) box.add(network.junctions[junction].centre);
    const int axis = box.max.x - box.min.x >= box.max.y - box.min.y ? 0 : 1;
    const size_t half = junctions.size() / 2;
    std::ranges::nth_element(junctions, junctions.begin() + static_cast<ptrdiff_t>(half), {},
                             [&](uint32_t junction) {
                                 const Point centre = network.junctions[junction].centre;
                                 return std::tuple(centre[axis], centre[1 - axis], junction);
                             });
    sort_by_place(network, junctions.first(half));
    sort_by_place(network, junctions.subspan(half));
}

}  // namespace

Layout::Layout(const RoadNetwork& network, std::span<const float> longest) : network_(&network) {
    connectors.reserve(network.movements.size());
    controls.reserve(network.movements.size());
    queues.resize(network.roads.size());
    std::vector<std::pair<uint32_t, Bend>> found;
    lanes.reserve(network.lanes.size());
    for (const Lane& lane : network.lanes) {
        const size_t before = found.size();
        find_bends(network, lanes.size(), found);
        lanes.push_back({.length = lane.path.length,
                         .limit = lane.speed_limit,
                         .road = lane.road,
                         .movements = lane.movements,
                         .allowed = lane.allowed,
                         .outward = lanes_beside(network, lane, &Lane::outer),
                         .inward = lanes_beside(network, lane, &Lane::inner),
                         .bends = found.size() > before,
                         .narrow = lane.width < kNarrow,
                         .dead_end = is_dead_end(network, lane)});
    }
    bends = {lanes.size(), found};
    find_wide_rings(longest);
    for (const Movement& movement : network.movements) add_connector(movement);
    road_lanes.reserve(network.roads.size());
    road_bounds.reserve(network.roads.size());
    for (const Road& road : network.roads) {
        if (road.lanes.count > kMostLanes) {
            throw InputError("{} has {} lanes; the most is {}", network.describe_road(road_lanes.size()),
                             road.lanes.count, kMostLanes);
        }
        road_lanes.push_back(road.lanes);
        const Box bounds = bounds_with_entries(network, road);
        road_bounds.push_back({Vec2(bounds.min), Vec2(bounds.max)});
        const bool parallel = road.lanes.count == 1 || runs_parallel(network, road);
        uint8_t curvature = 0;
        for (const uint32_t lane : road.lanes)
            curvature = std::max(curvature, curvature_of(network, network.lanes[lane].path));
        for (const uint32_t lane : road.lanes) {
            lanes[lane].parallel = parallel;
            lanes[lane].curvature = curvature;
        }
    }
    for (Connector& connector : connectors) connector.roomy = is_roomy(connector.to_road);
    group_junctions(longest);
}

bool Layout::is_roomy(uint32_t road) const {
    const IndexRange all = road_lanes[road];
    const LaneLayout& kerb = lanes[all.first];
    return all.count == 1 ||
           (kerb.inward + 1U == all.count && free_run(all.first) >= easy_run(kerb) * all.count);
}

bool Layout::stays_green(uint32_t later, uint32_t first) const {
    if (connectors[later].switched || connectors[first].switched) return false;
    const Movement& opening = network_->movements[first];
    const Movement& onward = network_->movements[later];
    const uint32_t plan = network_->junctions[onward.junction].plan;
    const bool shares_plan =
        opening.control == Control::Light && network_->junctions[opening.junction].plan == plan;
    return std::ranges::all_of(network_->plans[plan].phases, [&](const SignalPhase& phase) {
        return phase.aspects[onward.signal_group] == Aspect::Green ||
               (shares_plan && phase.aspects[opening.signal_group] == Aspect::Red);
    });
}

void Layout::set_queue(uint32_t road, float metres) {
    const auto queue = static_cast<uint16_t>(std::clamp<float>(metres, 0, UINT16_MAX));
    if (queue == queues[road]) return;
    const bool was_roomy = is_roomy(road);
    queues[road] = queue;
    if (is_roomy(road) == was_roomy) return;
    for (const uint32_t lane : road_lanes[road]) {
        for (const uint32_t movement : network_->movements_into(network_->lanes[lane]))
            connectors[movement].roomy = !was_roomy;
    }
}

void Layout::set_control(uint32_t movement, Control control) {
    const MovementRules& given = network_->rules_of(movement);
    Connector& connector = connectors[movement];
    connector.control = controls[movement] = control;
    connector.waits_inside = connector.zips = connector.drops = false;
    bool is_minor = control == Control::StopSign;
    const LaneLayout& beyond = lanes[connector.to];
    const bool has_long_exit = beyond.length >= std::max(kLongExit, beyond.limit * kSecondsInCluster);
    bool only_zips = has_long_exit && (control == Control::NoStop || control == Control::GiveWay);
    for (const Conflict& conflict : conflicts_of(connector)) {
        const uint32_t other = other_of(movement, conflict);
        if (conflict.kind == ConflictKind::Crossing && conflict.yields) {
            const bool is_oncoming = comes_toward(*network_, movement, other);
            connector.waits_inside = connector.waits_inside || is_oncoming;
            is_minor = is_minor || (!is_oncoming && control != Control::Light);
        }
        const bool in_turn =
            conflict.kind == ConflictKind::Merging && takes_turns(*network_, movement, other);
        connector.zips = connector.zips || in_turn;
        connector.drops = connector.drops || (in_turn && conflict.yields && !given.zipper);
        only_zips = only_zips && (in_turn || !shuts_out(conflict) || conflict.large_only);
    }
    connector.zips = connector.zips && only_zips;
    connector.waits_inside = connector.waits_inside && given.waits_inside && !is_minor;
    connector.keeps_clear = (given.keep_clear && !connector.zips) || !has_long_exit;
    lanes[connector.from].zips = std::ranges::any_of(lanes[connector.from].movements, [&](uint32_t it) {
        return it < connectors.size() && connectors[it].zips;
    });
    connector.yields = std::ranges::any_of(conflicts_of(connector), &Conflict::yields);
    // One who stands on a roundabout blocks only those who would enter it, and they need the same room.
    if (lanes[connector.from].on_wide_ring && beyond.on_wide_ring && control == Control::NoStop &&
        !connector.yields)
        connector.keeps_clear = false;
    connector.plain = control == Control::NoStop && connector.meets_none && !connector.loops;
}

void Layout::set_connector_limit(uint32_t index) {
    const RoadNetwork& network = *network_;
    const Movement& movement = network.movements[index];
    Connector& connector = connectors[index];
    const float to = lanes[movement.to].limit;
    const bool as_mapped = lanes[movement.from].limit == network.lanes[movement.from].speed_limit &&
                           to == network.lanes[movement.to].speed_limit;
    connector.limit = std::min(to, as_mapped ? movement.speed_limit : turning_speed(network, movement.path));
}

void Layout::add_connector(const Movement& movement) {
    constexpr float kGentleSlack = 0.3F;  // m
    constexpr float kLeastParting = 2;    // m
    const RoadNetwork& network = *network_;
    const Path& path = movement.path;
    const uint32_t to_road = network.lanes[movement.to].road;
    const auto is_other_way_in = [&](uint32_t other) {
        const uint32_t to = network.movements[other].to;
        return to != movement.to && network.lanes[to].road == to_road;
    };
    const auto leads_there = [&](uint32_t lane) {
        return lane != kNone && std::ranges::any_of(network.lanes[lane].movements, [&](uint32_t other) {
                   return network.lanes[network.movements[other].to].road == to_road;
               });
    };
    const auto incoming = network.movements_into(network.lanes[movement.to]);
    const auto entry = std::ranges::find(incoming, connectors.size()) - incoming.begin() + 1;
    const auto [least, most] = std::ranges::minmax(network.vertices_of(path), {}, &PathVertex::heading);
    Connector connector{
        .from = movement.from,
        .to = movement.to,
        .to_road = to_road,
        .allowed = movement.allowed,
        .length = path.length,
        .parts_at = std::min(kLeastParting, path.length),
        .first_conflict = movement.conflicts.first,
        .conflict_count = static_cast<uint16_t>(movement.conflicts.count),
        .place =
            static_cast<uint16_t>(connectors.size() - network.junctions[movement.junction].movements.first),
        .entry = static_cast<uint8_t>(entry <= UINT8_MAX ? entry : 0),
        .curvature = curvature_round(network, movement),
        .turns_round = most.heading - least.heading > radians(120),
        .fans_out = std::ranges::any_of(network.lanes[movement.from].movements, is_other_way_in),
        .sole = !leads_there(network.lanes[movement.from].inner) &&
                !leads_there(network.lanes[movement.from].outer),
        .gentle =
            path.length - glm::distance(path.origin, network.point_at(path, path.length)) < kGentleSlack,
        .loops = meets_itself(network, movement)};
    for (const uint32_t other : incoming) {
        if (other != connectors.size() || connector.loops) connector.rivals |= movement_bit(other);
    }
    for (const Conflict& conflict : conflicts_of(connector)) {
        const uint32_t other = connectors.size() - connector.place + conflict.other;
        if (shuts_out(conflict)) {
            connector.has_foes = true;
            connector.rivals |= movement_bit(other);
        }
        if (shuts_out(conflict) || !is_other_way_in(other)) connector.meets_none = false;
        if (conflict.kind == ConflictKind::Diverging)
            connector.parts_at = std::clamp(conflict.here.end, connector.parts_at, path.length);
    }
    connectors.push_back(connector);
    controls.push_back(movement.control);
    set_control(connectors.size() - 1, movement.control);
    set_connector_limit(connectors.size() - 1);
}

void Layout::group_junctions(std::span<const float> longest) {
    const RoadNetwork& network = *network_;
    for (LaneLayout& lane : lanes) {
        lane.inside_cluster =
            lane.length < std::max(holding_length(lane.allowed, longest), lane.limit * kSecondsInCluster);
    }
    const std::vector<uint32_t> root_of =
        join_junctions(network, lanes, [](const LaneLayout& lane) { return lane.inside_cluster; });
    // Threads share out runs of clusters, and every lane between two shares makes them exchange data.
    std::vector<uint32_t> roots;
    for (uint32_t junction = 0; junction < root_of.size(); ++junction) {
        if (root_of[junction] == junction) roots.push_back(junction);
    }
    sort_by_place(network, roots);
    const size_t count = roots.size();
    std::vector<uint32_t> cluster_of(root_of.size());
    for (uint32_t cluster = 0; cluster < count; ++cluster) cluster_of[roots[cluster]] = cluster;
    cluster_starts.assign(count + 1, 1);
    cluster_starts[0] = 0;
    for (LaneLayout& lane : lanes) {
        lane.cluster = cluster_of[root_of[network.roads[lane.road].to]];
        lane.upstream = cluster_of[root_of[network.roads[lane.road].from]];
        lane.approach = cluster_starts[lane.cluster + 1]++;
    }
    std::partial_sum(cluster_starts.begin(), cluster_starts.end(), cluster_starts.begin());
    approaches.resize(cluster_starts.back());
    for (uint32_t cluster = 0; cluster < count; ++cluster)
        approaches[cluster_starts[cluster]] = {kNone, cluster};
    for (uint32_t index = 0; index < lanes.size(); ++index) {
        LaneLayout& lane = lanes[index];
        lane.approach += cluster_starts[lane.cluster];
        approaches[lane.approach] = {index, lane.cluster};
    }
}

/// On a tighter one, a vehicle that enters may not get clear of the ring behind it, and so lock that.
void Layout::find_wide_rings(std::span<const float> longest) {
    const RoadNetwork& network = *network_;
    const auto is_on_ring = [&](const LaneLayout& lane) { return network.roads[lane.road].roundabout; };
    const std::vector<uint32_t> root_of = join_junctions(network, lanes, is_on_ring);
    const auto ring_of = [&](const LaneLayout& lane) { return root_of[network.roads[lane.road].to]; };
    std::vector<bool> is_tight(root_of.size());
    for (const LaneLayout& lane : lanes) {
        if (is_on_ring(lane) && lane.length < holding_length(lane.allowed, longest))
            is_tight[ring_of(lane)] = true;
    }
    for (LaneLayout& lane : lanes) lane.on_wide_ring = is_on_ring(lane) && !is_tight[ring_of(lane)];
}

void Layout::set_limit(uint32_t road, float limit) {
    const RoadNetwork& network = *network_;
    for (const uint32_t lane : network.roads[road].lanes) {
        lanes[lane].limit = limit > 0 ? limit : network.lanes[lane].speed_limit;
        for (const uint32_t movement : network.lanes[lane].movements) set_connector_limit(movement);
        for (const uint32_t movement : network.movements_into(network.lanes[lane]))
            set_connector_limit(movement);
    }
}

void Layout::set_rules(uint32_t junction, JunctionRules rules) {
    switched[junction] = std::move(rules);
    switched_conflicts_.clear();
    for (const auto& [index, kept] : switched) {
        const Junction& it = network_->junctions[index];
        const auto first = static_cast<uint32_t>(switched_conflicts_.size());
        switched_conflicts_.insert(switched_conflicts_.end(), kept.conflicts.begin(), kept.conflicts.end());
        for (const uint32_t movement : it.movements) {
            const IndexRange own = network_->movements[movement].conflicts;
            Connector& connector = connectors[movement];
            connector.switched = true;
            connector.first_conflict = own.count == 0 ? 0 : first + own.first - it.conflicts.first;
            set_control(movement, kept.controls[connector.place]);
        }
    }
}

}  // namespace throng::driving
