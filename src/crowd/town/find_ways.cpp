// The ways are made from their shapes alone, so they do not rely on how carefully a map joins them.
#include <numeric>
#include <utility>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "crowd/floors.hpp"
#include "crowd/town/trails.hpp"
#include "crowd/town/ways.hpp"

namespace throng::crowd {
namespace {

// In metres.
constexpr double kLongestLink = 8;
constexpr double kShortestStub = 1.2;
constexpr double kShortestIsland = 40;
constexpr double kWidestRefuge = 3;
constexpr float kRampLength = 8;

constexpr size_t kJoinsPerNode = 8;
constexpr size_t kWayChunk = 512;
constexpr size_t kMostNodes = INT32_MAX >> kLinkBits;

WayNode node_at(const Streetscape& streets, Point at, float half_width, int8_t layer) {
    constexpr float kWidest = 127;
    WayNode node{.spot = streets.frame().spot_of(at), .layer = layer};
    node.half_width =
        static_cast<uint8_t>(std::clamp(std::round(half_width / WayNode::kWidthUnit), 1.0F, kWidest));
    return node;
}

/// A run is an unbroken line of nodes.
struct Runs {
    std::vector<WayNode> nodes;
    std::vector<uint32_t> firsts;  ///< by node: the first of its run

    void add(const WayNode& node, bool goes_on) {
        firsts.push_back(goes_on ? firsts.back() : static_cast<uint32_t>(nodes.size()));
        nodes.push_back(node);
    }
    void append(const Runs& part) {
        for (uint32_t n = 0; n < part.nodes.size(); ++n) add(part.nodes[n], part.firsts[n] != n);
    }
    bool is_end(uint32_t node) const {
        return firsts[node] == node || node + 1 == firsts.size() || firsts[node + 1] != firsts[node];
    }
};

/// Keeps the parts of a trail that are clear.
void clip_trail(const Streetscape& streets, const Trail& trail, Runs& runs) {
    const auto add = [&](Point at, bool goes_on) {
        runs.add(node_at(streets, at, trail.half_width, trail.layer), goes_on);
    };
    if (!trail.is_line || trail.points.size() == 1) {
        for (const Point spot : trail.points) {
            if (streets.is_clear(spot, spot, trail.layer)) add(spot, false);
        }
        return;
    }
    bool running = false;
    std::vector<Point> ahead(trail.points.rbegin(), trail.points.rend());
    while (ahead.size() > 1) {
        const Point from = ahead.back();
        const Point to = ahead.end()[-2];
        const double length = glm::distance(from, to);
        const bool clear = length <= kLongestLink && streets.is_clear(from, to, trail.layer);
        if (!clear && length > kShortestStub) {
            const double pieces = std::max(2.0, std::ceil(length / kLongestLink));
            ahead.insert(ahead.end() - 1, from + (to - from) / pieces);
            continue;
        }
        if (clear && !running) add(from, false);
        if (clear) add(to, true);
        running = clear;
        ahead.pop_back();
    }
}

void add_crossing_ends(const Streetscape& streets, const Crosswalk& crosswalk, Runs& runs) {
    for (const auto& [end, other] : {std::pair(crosswalk.a, crosswalk.b), {crosswalk.b, crosswalk.a}}) {
        const Point onward = glm::normalize(end - other);
        std::vector<uint32_t> beyond;
        streets.find_asphalt(end + onward * 0.5, end + onward * kWidestRefuge, crosswalk.layer, 0, beyond);
        WayNode node = node_at(streets, end, crosswalk.half_width, crosswalk.layer);
        node.is_on_island = !beyond.empty();
        runs.add(node, false);
    }
}

template <class Add>
void add_in_parallel(Runs& runs, size_t count, const Add& add) {
    std::vector<Runs> parts(chunk_count(count, kWayChunk));
    parallel_each(count, kWayChunk, [&](size_t n) { add(n, parts[n / kWayChunk]); });
    for (Runs& part : parts) runs.append(std::exchange(part, {}));
}

/// For each node, the nearest node of each other run near it.
class Joins {
public:
    Joins(const Streetscape& streets, const Runs& runs)
        : streets_(streets),
          runs_(runs),
          parts_(chunk_count(runs.nodes.size(), kWayChunk)),
          ends_(runs.nodes.size()) {
        const ItemGrid grid(ends_.size(), [&](uint32_t n) { return box_of(n); }, 2 * kJoinReach);
        parallel_chunks(ends_.size(), kWayChunk, [&](Chunk chunk) {
            std::vector<uint32_t> part;
            for (size_t node = chunk.begin; node < chunk.end; ++node) {
                find(grid, node, part);
                ends_[node] = static_cast<uint16_t>(part.size());
            }
            parts_[chunk.index].assign(part.begin(), part.end());
        });
    }

    /// Calls `visit(a, b)` once for each pair, also where each has chosen the other.
    template <class Visit>
    void for_each(const Visit& visit) const {
        for (uint32_t node = 0; node < ends_.size(); ++node) {
            for (const uint32_t other : of(node)) {
                if (node < other || std::ranges::count(of(other), node) == 0) visit(node, other);
            }
        }
    }

private:
    Point place_of(uint32_t node) const { return streets_.frame().point_at(runs_.nodes[node].spot); }
    Box box_of(uint32_t node) const { return {place_of(node), place_of(node)}; }
    std::span<const uint32_t> of(uint32_t node) const {
        return std::span(parts_[node / kWayChunk])
            .first(ends_[node])
            .subspan(node % kWayChunk == 0 ? 0 : ends_[node - 1]);
    }

    /// Bridges meet the ground only at their ends, and a run meets itself only if it is a ring.
    bool may_meet(uint32_t node, uint32_t other, double distance) const {
        if (runs_.firsts[node] == runs_.firsts[other])
            return node != other && runs_.is_end(node) && runs_.is_end(other) && distance < kShortestStub / 4;
        return distance < kJoinReach && (runs_.nodes[node].layer == runs_.nodes[other].layer ||
                                         runs_.is_end(node) || runs_.is_end(other));
    }

    void find(const ItemGrid& grid, uint32_t node, std::vector<uint32_t>& found) const {
        thread_local std::vector<std::pair<double, uint32_t>> near;
        near.clear();
        const Point at = place_of(node);
        grid.for_each(
            Box::around(at, kJoinReach), [&](uint32_t n) { return box_of(n); },
            [&](uint32_t other) {
                const double distance = glm::distance(at, place_of(other));
                if (may_meet(node, other, distance)) near.emplace_back(distance, other);
            });
        std::ranges::sort(near);
        const size_t first = found.size();
        const int8_t layer = runs_.nodes[node].layer;
        for (const uint32_t other : std::views::values(near)) {
            const auto is_of_its_run = [&](uint32_t n) { return runs_.firsts[n] == runs_.firsts[other]; };
            if (std::ranges::any_of(std::span(found).subspan(first), is_of_its_run)) continue;
            const int8_t theirs = runs_.nodes[other].layer;
            if (streets_.is_clear(at, place_of(other), layer) &&
                (theirs == layer || streets_.is_clear(at, place_of(other), theirs)))
                found.push_back(other);
            if (found.size() - first == kJoinsPerNode) return;
        }
    }

    const Streetscape& streets_;
    const Runs& runs_;
    std::vector<std::vector<uint32_t>> parts_;  ///< by chunk of nodes
    std::vector<uint16_t> ends_;                ///< by node, in its part
};

/// Calls `visit(a, b, kind)` once for each pair of links.
template <class Visit>
void for_each_way(const Runs& runs, const Joins& joins, uint32_t first_crossing_node, const Visit& visit) {
    for (uint32_t node = 1; node < runs.nodes.size(); ++node) {
        if (runs.firsts[node] != node) visit(node - 1, node, WayKind::Path);
    }
    for (uint32_t node = first_crossing_node; node < runs.nodes.size(); node += 2)
        visit(node, node + 1, WayKind::Crossing);
    std::vector<uint8_t> degrees(runs.nodes.size(), 2);
    joins.for_each([&](uint32_t a, uint32_t b) {
        if (std::max(degrees[a], degrees[b]) == kMostLinks) return;
        ++degrees[a];
        ++degrees[b];
        visit(a, b, WayKind::Shortcut);
    });
}

void link_runs(const Runs& runs, Ways& ways) {
    const Joins joins(*ways.streets, runs);
    const auto first_crossing_node = static_cast<uint32_t>(runs.nodes.size() - 2 * ways.crossings.size());
    LargeVector<uint32_t>& firsts = ways.first_edges;
    firsts.assign(runs.nodes.size() + 1, 0);
    for_each_way(runs, joins, first_crossing_node, [&](uint32_t a, uint32_t b, WayKind /*kind*/) {
        ++firsts[a];
        ++firsts[b];
    });
    // Each entry first marks where its node's links end, and reaches their start as they are filled in.
    std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
    ways.edges.resize(firsts.back());
    for_each_way(runs, joins, first_crossing_node, [&](uint32_t a, uint32_t b, WayKind kind) {
        ways.edges[--firsts[a]] = {b, kind};
        ways.edges[--firsts[b]] = {a, kind};
    });
}

/// By node: whether all that it is joined to is too small to stroll on.
std::vector<bool> find_islands(const Ways& ways, bool takes_crossings) {
    std::vector<bool> is_seen(ways.nodes.size());
    std::vector<bool> is_small(ways.nodes.size());
    std::vector<uint32_t> part;
    for (uint32_t first = 0; first < ways.nodes.size(); ++first) {
        if (is_seen[first]) continue;
        is_seen[first] = true;
        part.assign(1, first);
        Box box;
        for (size_t n = 0; n < part.size(); ++n) {
            box.add(ways.place_of(part[n]));
            for (const uint32_t link : ways.links_from(part[n])) {
                if (is_seen[ways.end_of(link)] || (ways.crosses(link) && !takes_crossings)) continue;
                is_seen[ways.end_of(link)] = true;
                part.push_back(ways.end_of(link));
            }
        }
        for (const uint32_t node : part) is_small[node] = glm::length(box.size()) < kShortestIsland;
    }
    return is_small;
}

/// Unlinks those that not even a crossing leads off, unless the map has nothing larger, and marks the others.
void sort_out_islands(Ways& ways) {
    const std::vector<bool> is_cut_off = find_islands(ways, true);
    const auto is_dropped = [&](Ways::Edge edge) -> bool { return is_cut_off[edge.to()]; };
    if (!std::ranges::all_of(ways.edges, is_dropped)) {
        uint32_t kept = 0;
        for (uint32_t node = 0; node < ways.nodes.size(); ++node) {
            const uint32_t count = is_cut_off[node] ? 0 : ways.links_from(node).count;
            ways.first_edges[node] = std::exchange(kept, kept + count);
        }
        ways.first_edges.back() = kept;
        std::erase_if(ways.edges, is_dropped);
    }
    const std::vector<bool> is_island = find_islands(ways, false);
    for (size_t n = 0; n < ways.nodes.size(); ++n) ways.nodes[n].is_on_island |= is_island[n];
}

/// A bridge or a tunnel leaves the ground gradually, so that the walkers near its end see those on both
/// parts.
void lay_ramps(Ways& ways) {
    ways.has_levels = std::ranges::any_of(ways.nodes, [](const WayNode& node) { return node.layer != 0; });
    if (!ways.has_levels) return;
    std::vector<uint32_t> open;
    for (uint32_t node = 0; node < ways.nodes.size(); ++node) {
        const int8_t layer = ways.nodes[node].layer;
        ways.nodes[node].level = static_cast<int16_t>(layer * kStorey);
        if (std::ranges::any_of(ways.links_from(node),
                                [&](uint32_t link) { return ways.nodes[ways.end_of(link)].layer != layer; }))
            open.push_back(node);
    }
    for (size_t n = 0; n < open.size(); ++n) {
        const int level = ways.nodes[open[n]].level;
        for (const uint32_t index : ways.links_from(open[n])) {
            const WayLink link = ways.link(index);
            const auto rise = static_cast<int>(link.length / kRampLength * kStorey);
            int16_t& other = ways.nodes[link.to].level;
            const int held = std::clamp<int>(other, std::min(level - rise, 0), std::max(level + rise, 0));
            if (std::exchange(other, static_cast<int16_t>(held)) != held) open.push_back(link.to);
        }
    }
}

Runs clipped_trails(const Map& map, const Streetscape& streets) {
    const std::vector<Trail> trails = trails_of(map);
    Runs runs;
    add_in_parallel(runs, trails.size(), [&](size_t n, Runs& part) { clip_trail(streets, trails[n], part); });
    return runs;
}

}  // namespace

Ways find_ways(const Map& map, const Streetscape& streets) {
    Ways ways;
    ways.streets = &streets;
    Runs runs = clipped_trails(map, streets);
    if (runs.nodes.empty()) return ways;
    for (uint32_t n = 0; n < streets.crosswalks().size(); ++n) {
        if (streets.crosswalks()[n].is_usable()) ways.crossings.push_back(n);
    }
    add_in_parallel(runs, ways.crossings.size(), [&](size_t n, Runs& part) {
        add_crossing_ends(streets, streets.crosswalks()[ways.crossings[n]], part);
    });
    if (runs.nodes.size() > kMostNodes)
        throw InputError("the map's pavements and footways have {} nodes; strollers can use {} at most",
                         runs.nodes.size(), kMostNodes);
    link_runs(runs, ways);
    ways.nodes = std::move(runs.nodes);
    sort_out_islands(ways);
    lay_ramps(ways);
    return ways;
}

}  // namespace throng::crowd
