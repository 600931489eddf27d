#include "traffic/net/layout.hpp"

#include <algorithm>
#include <numeric>

#include "core/error.hpp"

namespace throng::driving {
namespace {

constexpr float kBendWindow = 12;  // m over which a bend is measured
constexpr float kEntryRun = 6;     // m that a car drives before it is wholly on a lane
constexpr float kSecondsInCluster = 1.5F;

void set_control(Link& link, Control control, std::span<const Conflict> conflicts) {
    link.control = control;
    link.conflicts = conflicts;
    link.yields = std::ranges::any_of(conflicts, &Conflict::yields);
    link.plain = control == Control::NoStop && conflicts.empty();
}

Link link_of(const RoadNetwork& network, const Movement& movement) {
    constexpr float kGentleSlack = 0.3F;  // m
    const Path& path = movement.path;
    Link link{.from = movement.from,
              .to = movement.to,
              .to_road = network.lanes[movement.to].road,
              .allowed = movement.allowed,
              .length = path.length,
              .limit = std::min(movement.speed_limit, network.lanes[movement.to].speed_limit),
              .first_peer = network.junctions[movement.junction].movements.first,
              .gentle = path.length - glm::distance(path.origin, network.point_at(path, path.length)) <
                        kGentleSlack};
    set_control(link, movement.control, network.conflicts_of(movement));
    link.enters_ring =
        network.roads[link.to_road].roundabout && !network.roads[network.lanes[link.from].road].roundabout;
    link.fans_out = std::ranges::any_of(network.lanes[movement.from].movements, [&](uint32_t other) {
        const uint32_t to = network.movements[other].to;
        return to != movement.to && network.lanes[to].road == link.to_road;
    });
    for (const Conflict& conflict : link.conflicts) {
        if (conflict.kind == ConflictKind::Diverging)
            link.parts_at = std::max(link.parts_at, conflict.here.end);
        if (shuts_out(conflict)) link.foes |= uint64_t{1} << (network.other_of(movement, conflict) % 64);
    }
    return link;
}

uint8_t lanes_beside(const RoadNetwork& network, const Lane& lane, uint32_t Lane::* side) {
    const int most = changes_within(lane.path.length - kEntryRun);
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

/// Of the ways on round a roundabout, the one that keeps nearest to the lane's distance from the island.
uint32_t next_around(const RoadNetwork& network, uint32_t lane) {
    const auto from_island = [&](uint32_t index) {
        const IndexRange lanes = network.roads[network.lanes[index].road].lanes;
        return static_cast<int>(lanes.first + lanes.count - index);
    };
    const Road& road = network.roads[network.lanes[lane].road];
    if (!road.roundabout) return kNone;
    std::tuple best{true, INT32_MAX, kNone};
    for (const uint32_t from : road.lanes) {
        for (const uint32_t movement : network.lanes[from].movements) {
            const uint32_t to = network.movements[movement].to;
            if (network.roads[network.lanes[to].road].roundabout)
                best = std::min(best, {from != lane, std::abs(from_island(to) - from_island(lane)), to});
        }
    }
    return std::get<2>(best);
}

uint32_t root_of(std::vector<uint32_t>& parents, uint32_t item) {
    while (parents[item] != item) item = parents[item] = parents[parents[item]];
    return item;
}

}  // namespace

Layout::Layout(const RoadNetwork& network, float holding_length) {
    for (uint32_t road = 0; road < network.roads.size(); ++road) {
        if (network.roads[road].lanes.count > kMostLanes) {
            throw InputError("{} has {} lanes; the most is {}", network.describe_road(road),
                             network.roads[road].lanes.count, kMostLanes);
        }
        road_bounds.push_back(bounds_with_entries(network, network.roads[road]));
    }
    links.reserve(network.movements.size());
    for (const Movement& movement : network.movements) {
        links.push_back(link_of(network, movement));
        controls.push_back(movement.control);
    }
    std::vector<std::pair<uint32_t, Bend>> found;
    tracks.reserve(network.lanes.size());
    for (const Lane& lane : network.lanes) {
        const size_t before = found.size();
        find_bends(network, tracks.size(), found);
        around.push_back(next_around(network, tracks.size()));
        tracks.push_back({.length = lane.path.length,
                          .limit = lane.speed_limit,
                          .road = lane.road,
                          .movements = lane.movements,
                          .allowed = lane.allowed,
                          .outward = lanes_beside(network, lane, &Lane::outer),
                          .inward = lanes_beside(network, lane, &Lane::inner),
                          .bends = found.size() > before});
    }
    bends = {tracks.size(), found};
    group_junctions(network, holding_length);
}

void Layout::group_junctions(const RoadNetwork& network, float holding_length) {
    std::vector<uint32_t> parents(network.junctions.size());
    std::iota(parents.begin(), parents.end(), 0);
    for (uint32_t lane = 0; lane < tracks.size(); ++lane) {
        Track& track = tracks[lane];
        track.inside_cluster =
            track.length < std::max(holding_length, network.lanes[lane].speed_limit * kSecondsInCluster);
        const Road& road = network.roads[track.road];
        if (!track.inside_cluster) continue;
        const uint32_t a = root_of(parents, road.from);
        const uint32_t b = root_of(parents, road.to);
        parents[std::max(a, b)] = std::min(a, b);
    }
    cluster_of.resize(parents.size());
    uint32_t count = 0;
    for (uint32_t junction = 0; junction < parents.size(); ++junction) {
        const uint32_t root = root_of(parents, junction);
        cluster_of[junction] = root == junction ? count++ : cluster_of[root];
    }
    std::vector<std::pair<uint32_t, uint32_t>> ends;
    for (uint32_t lane = 0; lane < tracks.size(); ++lane) {
        tracks[lane].cluster = cluster_of[network.roads[tracks[lane].road].to];
        ends.emplace_back(tracks[lane].cluster, lane);
    }
    approaches = {count, ends};
}

void Layout::set_limit(const RoadNetwork& network, uint32_t road, float limit) {
    const auto refresh = [&](uint32_t index) {
        const Movement& movement = network.movements[index];
        const float from = tracks[movement.from].limit;
        const float to = tracks[movement.to].limit;
        const bool as_mapped =
            from == network.lanes[movement.from].speed_limit && to == network.lanes[movement.to].speed_limit;
        links[index].limit =
            std::min(to, as_mapped ? movement.speed_limit : bend_speed(movement.path.least_radius));
    };
    for (const uint32_t lane : network.roads[road].lanes) {
        tracks[lane].limit = limit > 0 ? limit : network.lanes[lane].speed_limit;
        for (const uint32_t movement : network.lanes[lane].movements) refresh(movement);
        for (const uint32_t movement : network.movements_into(network.lanes[lane])) refresh(movement);
    }
}

void Layout::set_rules(const RoadNetwork& network, uint32_t junction, JunctionRules rules) {
    const JunctionRules& kept = switched[junction] = std::move(rules);
    const Junction& it = network.junctions[junction];
    for (const uint32_t movement : it.movements) {
        const IndexRange range = network.movements[movement].conflicts;
        const size_t first = range.count == 0 ? 0 : range.first - it.conflicts.first;
        controls[movement] = kept.controls[movement - it.movements.first];
        set_control(links[movement], controls[movement],
                    std::span(kept.conflicts).subspan(first, range.count));
    }
}

JunctionControl Layout::control_of(const RoadNetwork& network, uint32_t junction) const {
    const auto rules = switched.find(junction);
    return rules == switched.end() ? network.junctions[junction].control : rules->second.control;
}

}  // namespace throng::driving
