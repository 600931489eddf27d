#include "crowd/town/ways.hpp"

#include <numeric>
#include <utility>

#include "core/parallel.hpp"
#include "crowd/floors.hpp"
#include "crowd/town/trails.hpp"

namespace throng::crowd {
namespace {

// In metres.
constexpr double kLongestLink = 8;
constexpr double kShortestStub = 1.2;
constexpr double kShortestIsland = 40;
constexpr double kWidestRefuge = 3;
constexpr float kRampLength = 8;
constexpr float kShortcutHalfWidth = 0.6F;

constexpr size_t kJoinsPerNode = 8;
constexpr size_t kWayChunk = 512;

struct DraftNode {
    WayNode node;
    uint32_t run = 0;  ///< the first node of the unbroken line that it lies on
    bool end = true;
};

/// Each link stands for both its directions.
struct WayDraft {
    std::vector<DraftNode> nodes;
    std::vector<WayLink> links;

    uint32_t last() const { return static_cast<uint32_t>(nodes.size() - 1); }
    void start_run(const WayNode& node) { nodes.push_back({node, static_cast<uint32_t>(nodes.size())}); }
    void go_on_to(Point at) {
        DraftNode next = nodes.back();
        nodes.back().end = next.run == last();
        next.node.at = at;
        nodes.push_back(next);
        links.push_back({.from = last() - 1, .to = last(), .half_width = next.node.half_width});
    }
    void append(const WayDraft& part) {
        const auto shift = static_cast<uint32_t>(nodes.size());
        for (const DraftNode& node : part.nodes) nodes.emplace_back(node).run += shift;
        for (const WayLink& link : part.links) {
            links.emplace_back(link).from += shift;
            links.back().to += shift;
        }
    }
};

/// Keeps the parts of a trail that are clear.
void clip_trail(const Streetscape& streets, const Trail& trail, WayDraft& draft) {
    if (trail.points.size() == 1 && streets.is_clear(trail.points[0], trail.points[0], trail.layer))
        draft.start_run({trail.points[0], trail.half_width, trail.layer});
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
        if (clear && !running) draft.start_run({from, trail.half_width, trail.layer});
        if (clear) draft.go_on_to(to);
        running = clear;
        ahead.pop_back();
    }
}

void add_crossing_link(const Streetscape& streets, const Crosswalk& crosswalk, uint32_t index,
                       WayDraft& draft) {
    if (!crosswalk.is_usable()) return;
    for (const auto& [end, other] : {std::pair(crosswalk.a, crosswalk.b), {crosswalk.b, crosswalk.a}}) {
        const Point onward = glm::normalize(end - other);
        std::vector<uint32_t> beyond;
        streets.find_asphalt(end + onward * 0.5, end + onward * kWidestRefuge, crosswalk.layer, 0, beyond);
        draft.start_run({end, crosswalk.half_width, crosswalk.layer, !beyond.empty()});
    }
    draft.links.push_back({.from = draft.last() - 1,
                           .to = draft.last(),
                           .crossing = index,
                           .half_width = crosswalk.half_width});
}

template <class Add>
void add_in_parallel(WayDraft& draft, size_t count, const Add& add) {
    std::vector<WayDraft> parts(chunk_count(count, kWayChunk));
    parallel_each(count, kWayChunk, [&](size_t n) { add(static_cast<uint32_t>(n), parts[n / kWayChunk]); });
    for (const WayDraft& part : parts) draft.append(part);
}

using Join = std::pair<uint32_t, uint32_t>;

/// Joins a node to the nearest node of each other run near it.
void join_node(const Streetscape& streets, const WayDraft& draft, const BoxGrid& grid, uint32_t index,
               std::vector<Join>& joins) {
    const DraftNode& own = draft.nodes[index];
    std::vector<std::pair<double, uint32_t>> near;
    grid.for_each(Box::around(own.node.at, kJoinReach), [&](uint32_t n) {
        const DraftNode& other = draft.nodes[n];
        const double distance = glm::distance(own.node.at, other.node.at);
        // Bridges meet the ground only at their ends, and a run meets itself only if it is a ring.
        const bool meets = other.run == own.run
                               ? n != index && own.end && other.end && distance < kShortestStub / 4
                               : other.node.layer == own.node.layer || own.end || other.end;
        if (meets && distance < kJoinReach) near.emplace_back(distance, n);
    });
    std::ranges::sort(near);
    std::vector<uint32_t> runs;
    for (const auto& [distance, n] : near) {
        const DraftNode& other = draft.nodes[n];
        const auto is_clear = [&](int8_t layer) {
            return streets.is_clear(own.node.at, other.node.at, layer);
        };
        if (std::ranges::count(runs, other.run) > 0 || !is_clear(own.node.layer)) continue;
        if (other.node.layer != own.node.layer && !is_clear(other.node.layer)) continue;
        joins.emplace_back(std::min(index, n), std::max(index, n));
        runs.push_back(other.run);
        if (runs.size() == kJoinsPerNode) return;
    }
}

void join_runs(const Streetscape& streets, WayDraft& draft) {
    std::vector<Box> boxes;
    boxes.reserve(draft.nodes.size());
    for (const DraftNode& each : draft.nodes) boxes.push_back({each.node.at, each.node.at});
    const BoxGrid grid(boxes, kJoinReach);
    std::vector<std::vector<Join>> parts(chunk_count(boxes.size(), kWayChunk));
    parallel_each(boxes.size(), kWayChunk,
                  [&](size_t n) { join_node(streets, draft, grid, n, parts[n / kWayChunk]); });
    std::vector<Join> joins;
    for (const std::vector<Join>& part : parts) joins.insert(joins.end(), part.begin(), part.end());
    std::ranges::sort(joins);
    joins.erase(std::ranges::unique(joins).begin(), joins.end());
    std::vector<uint32_t> degrees(boxes.size(), 2);
    for (const auto& [from, to] : joins) {
        if (std::max(++degrees[from], ++degrees[to]) > kMostLinks) continue;
        draft.links.push_back({.from = from, .to = to, .half_width = kShortcutHalfWidth, .shortcut = true});
    }
}

/// By node: whether all that it is joined to, by links for which `joins` holds, is too small to stroll on.
template <class Joins>
std::vector<bool> find_islands(const WayDraft& draft, const Joins& joins) {
    std::vector<uint32_t> parent(draft.nodes.size());
    std::iota(parent.begin(), parent.end(), 0);
    const auto root = [&](uint32_t n) {
        while (parent[n] != n) n = parent[n] = parent[parent[n]];
        return n;
    };
    for (const WayLink& link : draft.links) {
        if (joins(link)) parent[root(link.from)] = root(link.to);
    }
    std::vector<Box> boxes(parent.size());
    for (uint32_t n = 0; n < parent.size(); ++n) boxes[root(n)].add(draft.nodes[n].node.at);
    std::vector<bool> is_small(parent.size());
    for (uint32_t n = 0; n < parent.size(); ++n)
        is_small[n] = glm::length(boxes[root(n)].size()) < kShortestIsland;
    return is_small;
}

/// Drops those that not even a crossing leads off, unless the map has nothing larger, and marks the others.
void sort_out_islands(WayDraft& draft) {
    const std::vector<bool> is_cut_off = find_islands(draft, [](const WayLink& /*link*/) { return true; });
    const auto is_dropped = [&](const WayLink& link) -> bool { return is_cut_off[link.from]; };
    if (!std::ranges::all_of(draft.links, is_dropped)) std::erase_if(draft.links, is_dropped);
    const std::vector<bool> is_island =
        find_islands(draft, [](const WayLink& link) { return link.crossing == kNone; });
    for (size_t n = 0; n < draft.nodes.size(); ++n) draft.nodes[n].node.is_on_island |= is_island[n];
}

/// Gives each link its shape and its kerbs.
void survey_links(const Streetscape& streets, WayDraft& draft, std::vector<uint32_t>& kerbs) {
    std::vector<std::vector<uint32_t>> parts(chunk_count(draft.links.size(), kWayChunk));
    parallel_each(draft.links.size(), kWayChunk, [&](size_t n) {
        WayLink& link = draft.links[n];
        const WayNode& from = draft.nodes[link.from].node;
        const WayNode& to = draft.nodes[link.to].node;
        link.length = static_cast<float>(glm::distance(from.at, to.at));
        if (link.length > 0) link.along = glm::normalize(to.at - from.at);
        if (link.crossing != kNone) return;
        std::vector<uint32_t>& found = parts[n / kWayChunk];
        const size_t before = found.size();
        streets.find_asphalt(from.at, to.at, from.layer, kLeash, found);
        if (to.layer != from.layer) streets.find_asphalt(from.at, to.at, to.layer, kLeash, found);
        link.kerbs.count = static_cast<uint32_t>(found.size() - before);
    });
    for (const std::vector<uint32_t>& part : parts) kerbs.insert(kerbs.end(), part.begin(), part.end());
    uint32_t first = 0;
    for (WayLink& link : draft.links) {
        link.kerbs.first = first;
        first += link.kerbs.count;
    }
}

/// A bridge or a tunnel leaves the ground gradually, so that the walkers near its end see those on both
/// parts.
void lay_ramps(Ways& ways) {
    std::vector<uint32_t> open;
    for (WayNode& node : ways.nodes) node.level = static_cast<int16_t>(node.layer * kStorey);
    for (const WayLink& link : ways.links) {
        if (ways.nodes[link.from].level != ways.nodes[link.to].level) open.push_back(link.from);
    }
    ways.has_levels = std::ranges::any_of(ways.nodes, [](const WayNode& node) { return node.layer != 0; });
    for (size_t n = 0; n < open.size(); ++n) {
        const int level = ways.nodes[open[n]].level;
        for (const uint32_t index : ways.links_from(open[n])) {
            const WayLink& link = ways.links[index];
            const auto rise = static_cast<int>(link.length / kRampLength * kStorey);
            int16_t& other = ways.nodes[link.to].level;
            const int held = std::clamp<int>(other, std::min(level - rise, 0), std::max(level + rise, 0));
            if (std::exchange(other, static_cast<int16_t>(held)) != held) open.push_back(link.to);
        }
    }
}

void list_both_directions(const WayDraft& draft, Ways& ways) {
    ways.first_link.assign(draft.nodes.size() + 1, 0);
    for (const WayLink& link : draft.links) {
        for (const uint32_t end : {link.from, link.to}) ++ways.first_link[end];
    }
    // Each entry first marks where its node's links end, and reaches their start as they are filled in.
    std::partial_sum(ways.first_link.begin(), ways.first_link.end(), ways.first_link.begin());
    ways.links.resize(2 * draft.links.size());
    for (WayLink link : draft.links) {
        ways.links[--ways.first_link[link.from]] = link;
        std::swap(link.from, link.to);
        link.along = -link.along;
        ways.links[--ways.first_link[link.from]] = link;
    }
}

}  // namespace

uint32_t Ways::reverse_of(uint32_t link) const {
    uint32_t back = first_link[links[link].to];
    while (links[back].to != links[link].from || links[back].crossing != links[link].crossing) ++back;
    return back;
}

bool Ways::is_off_asphalt(const WayLink& link, Point p, double radius) const {
    return std::ranges::all_of(kerbs_of(link), [&](uint32_t index) {
        const Asphalt& piece = asphalt[index];
        return distance_to_segment(p, piece.a, piece.b) >= piece.half_width + radius;
    });
}

Ways find_ways(const Map& map, const Streetscape& streets) {
    const std::vector<Trail> trails = trails_of(map);
    if (trails.empty()) return {};
    const std::span<const Crosswalk> crossings = streets.crosswalks();
    WayDraft draft;
    add_in_parallel(draft, trails.size(),
                    [&](uint32_t n, WayDraft& part) { clip_trail(streets, trails[n], part); });
    add_in_parallel(draft, crossings.size(),
                    [&](uint32_t n, WayDraft& part) { add_crossing_link(streets, crossings[n], n, part); });
    join_runs(streets, draft);
    sort_out_islands(draft);

    Ways ways;
    survey_links(streets, draft, ways.kerbs);
    list_both_directions(draft, ways);
    ways.nodes.reserve(draft.nodes.size());
    for (const DraftNode& each : draft.nodes) ways.nodes.push_back(each.node);
    ways.asphalt = streets.asphalt();
    lay_ramps(ways);
    return ways;
}

}  // namespace throng::crowd
