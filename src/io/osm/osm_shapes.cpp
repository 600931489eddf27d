#include "io/osm/osm_shapes.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

namespace throng {
namespace {

constexpr double kLeastRingArea = 0.5;      // m²
constexpr double kNarrowGap = 1;            // m
constexpr size_t kMostCornersTested = 400;  // for crossing sides, which takes quadratic time
constexpr size_t kMostLooseChains = 400;    // likewise, for ends that nearly meet

constexpr std::string_view kCrossed = "whose outline crossed itself";
constexpr std::string_view kUnclosed = "whose outline was not closed";
constexpr std::string_view kOverran = "whose outline ran on past its start";
constexpr std::string_view kWrongRoles = "whose outer and inner roles were wrong";

using NodeIds = std::vector<int64_t>;

/// A line as it was drawn, without the nodes that are missing or repeat a place.
struct Chain {
    std::vector<Point> points;
    bool closed = false;
    bool inner = false;
};

/// A ring that passes no place twice.
struct Loop {
    Polygon polygon;  ///< anticlockwise
    double area = 0;
    bool inner = false;  ///< by its role, or by running against the largest loop of its chain
    bool stray = false;  ///< it is not that largest loop
};

Chain chain_of(const OsmData& data, const Projection& projection, const NodeIds& ids, bool inner) {
    Chain chain{.closed = !ids.empty() && ids.front() == ids.back(), .inner = inner};
    for (const int64_t id : ids) {
        const OsmNode* node = data.node(id);
        if (!node) continue;
        const Point at = projection.to_world(node->place);
        if (chain.points.empty() || chain.points.back() != at) chain.points.push_back(at);
    }
    return chain;
}

/// Turns round the stretch between any two sides that cross, which leaves a simple outline with the same
/// corners.
bool untangle(Polygon& polygon) {
    const size_t count = polygon.size();
    const auto sides_cross = [&](size_t i, size_t j) {
        const Point a = polygon[i];
        const Point b = polygon[i + 1];
        const Point c = polygon[j];
        const Point d = polygon[(j + 1) % count];
        return cross(b - a, c - a) * cross(b - a, d - a) < -1e-9 &&
               cross(d - c, a - c) * cross(d - c, b - c) < -1e-9;
    };
    const auto untangle_one = [&] {
        for (size_t i = 0; i + 2 < count; ++i) {
            for (size_t j = i + 2; j < count; ++j) {
                if (!sides_cross(i, j)) continue;
                std::ranges::reverse(std::span(polygon).subspan(i + 1, j - i));
                return true;
            }
        }
        return false;
    };
    size_t mended = 0;
    while (count <= kMostCornersTested && mended < 4 * count && untangle_one()) ++mended;
    return mended > 0;
}

/// Joins the members of one role end to end, where they share a node.
std::vector<NodeIds> joined_members(const OsmData& data, const OsmRelation& relation, bool inner) {
    std::vector<const OsmWay*> ways;
    std::unordered_multimap<int64_t, size_t> by_end;
    for (const OsmMember& member : relation.members) {
        const OsmWay* way =
            member.is_way && (member.role == "inner") == inner ? data.way(member.id) : nullptr;
        if (!way || way->nodes.size() < 2) continue;
        by_end.insert({{way->nodes.front(), ways.size()}, {way->nodes.back(), ways.size()}});
        ways.push_back(way);
    }
    std::vector<NodeIds> lines;
    for (const OsmWay*& start : ways) {
        if (!start) continue;
        NodeIds& line = lines.emplace_back(std::exchange(start, nullptr)->nodes);
        while (line.front() != line.back()) {
            const auto [first, last] = by_end.equal_range(line.back());
            const auto next =
                std::find_if(first, last, [&](const auto& entry) { return ways[entry.second] != nullptr; });
            if (next == last) break;
            const NodeIds& nodes = std::exchange(ways[next->second], nullptr)->nodes;
            if (nodes.front() == line.back()) {
                line.insert(line.end(), nodes.begin() + 1, nodes.end());
            } else {
                line.insert(line.end(), nodes.rbegin() + 1, nodes.rend());
            }
        }
    }
    return lines;
}

double gap_of(const Chain& chain) {
    return glm::distance(chain.points.front(), chain.points.back());
}

/// Appends to an open chain the other whose end is nearest to its own, if that is nearer than its start.
bool join_nearest(Chain& chain, std::span<Chain> others) {
    Chain* nearest = nullptr;
    double gap = gap_of(chain);
    for (Chain& other : others) {
        if (other.closed || other.points.empty()) continue;
        const double to_front = glm::distance(chain.points.back(), other.points.front());
        const double to_back = glm::distance(chain.points.back(), other.points.back());
        if (std::min(to_front, to_back) >= gap) continue;
        if (to_back < to_front) std::ranges::reverse(other.points);
        gap = std::min(to_front, to_back);
        nearest = &other;
    }
    if (!nearest) return false;
    const std::vector<Point> more = std::exchange(nearest->points, {});
    chain.points.insert(chain.points.end(), more.begin() + (gap == 0 ? 1 : 0), more.end());
    return true;
}

/// Cuts a loop off wherever the line comes back to a place. What is left over comes last.
std::vector<Polygon> split_at_repeats(std::span<const Point> points) {
    std::vector<Polygon> parts;
    Polygon rest;
    std::map<std::pair<double, double>, size_t> places;
    for (const Point point : points) {
        const auto [place, is_new] = places.try_emplace({point.x, point.y}, rest.size());
        if (is_new) {
            rest.push_back(point);
            continue;
        }
        const std::span<const Point> loop = std::span(rest).subspan(place->second);
        parts.emplace_back(loop.begin(), loop.end());
        for (const Point passed : loop.subspan(1)) places.erase({passed.x, passed.y});
        rest.resize(place->second + 1);
    }
    parts.push_back(std::move(rest));
    return parts;
}

void append_loops(const Chain& chain, std::vector<Loop>& loops, Shapes& shapes) {
    std::vector<Polygon> parts = split_at_repeats(chain.points);
    if (!chain.closed) {
        const auto outweighs_rest = [&](const Polygon& part) {
            return part.size() > 2 && std::abs(signed_area(part)) >= std::abs(signed_area(parts.back()));
        };
        const bool overran = gap_of(chain) > 0 && std::any_of(parts.begin(), parts.end() - 1, outweighs_rest);
        if (overran) parts.pop_back();
        shapes.repairs.insert(overran ? kOverran : kUnclosed);
    }
    std::vector<Loop> found;
    for (Polygon& part : parts) {
        if (part.size() < 3) continue;
        if (untangle(part)) shapes.repairs.insert(kCrossed);
        const double area = signed_area(part);
        if (area < 0) std::ranges::reverse(part);
        if (std::abs(area) >= kLeastRingArea) found.push_back({std::move(part), std::abs(area), area < 0});
    }
    if (found.empty()) return;
    const auto largest = std::ranges::max_element(found, {}, &Loop::area);
    const bool runs_clockwise = largest->inner;
    for (Loop& loop : found) {
        loop.inner = chain.inner || loop.inner != runs_clockwise;
        loop.stray = &loop != &*largest;
        loops.push_back(std::move(loop));
    }
}

/// A corner that they share tells nothing.
bool lies_inside(const Polygon& polygon, const Polygon& outline) {
    return std::ranges::any_of(polygon, [&](Point p) {
        return polygon_contains(outline, p) && std::ranges::find(outline, p) == outline.end();
    });
}

/// Roles are followed where they make sense. An inner loop with nothing round it is an outline, unless the
/// file lacks a member that might be.
void nest(std::vector<Loop> loops, bool is_whole, Shapes& shapes) {
    std::ranges::stable_sort(loops, std::greater{}, &Loop::area);
    std::vector<Rings>& outlines = shapes.outlines;
    std::vector<bool> miscast;
    for (Loop& loop : loops) {
        if (loop.stray && !outlines.empty() && loop.polygon == outlines.back().front()) {
            shapes.repairs.insert(kOverran);
            continue;
        }
        size_t around = outlines.size();
        while (around > 0 && !((loop.inner || miscast[around - 1]) &&
                               lies_inside(loop.polygon, outlines[around - 1].front()))) {
            --around;
        }
        if (around > 0) {
            std::ranges::reverse(loop.polygon);
            outlines[around - 1].push_back(std::move(loop.polygon));
        } else if (!loop.inner || is_whole) {
            if (loop.inner) shapes.repairs.insert(loop.stray ? kCrossed : kWrongRoles);
            miscast.push_back(loop.inner && !loop.stray);
            outlines.push_back({std::move(loop.polygon)});
        }
    }
}

void assemble(std::vector<Chain> chains, bool is_whole, Shapes& shapes) {
    const bool closes_any_gap = is_whole && shapes.tags.affirms("building");
    std::vector<Loop> loops;
    for (size_t i = 0; i < chains.size(); ++i) {
        Chain& chain = chains[i];
        if (chain.points.empty()) continue;
        bool joins = !chain.closed && closes_any_gap && chains.size() <= kMostLooseChains;
        while (joins) joins = join_nearest(chain, std::span(chains).subspan(i + 1));
        if (chain.closed || closes_any_gap || gap_of(chain) < kNarrowGap) append_loops(chain, loops, shapes);
    }
    nest(std::move(loops), is_whole, shapes);
}

}  // namespace

void for_each_shape(const OsmData& data, const Projection& projection, FunctionRef<bool(const Tags&)> wanted,
                    FunctionRef<void(Shapes&)> visit) {
    for (const OsmWay& way : data.ways) {
        if (!wanted(way.tags)) continue;
        Shapes shapes{way.tags, way.id};
        assemble({chain_of(data, projection, way.nodes, false)}, true, shapes);
        visit(shapes);
    }
    for (const OsmRelation& relation : data.relations) {
        if (relation.tags["type"] != "multipolygon" || !wanted(relation.tags)) continue;
        std::vector<Chain> chains;
        for (const bool inner : {false, true}) {
            for (const NodeIds& line : joined_members(data, relation, inner))
                chains.push_back(chain_of(data, projection, line, inner));
        }
        const bool is_whole = std::ranges::all_of(relation.members, [&](const OsmMember& member) {
            const OsmWay* way = member.is_way ? data.way(member.id) : nullptr;
            return !member.is_way || (way && std::ranges::all_of(way->nodes, [&](int64_t id) {
                                          return data.node(id) != nullptr;
                                      }));
        });
        Shapes shapes{relation.tags, relation.id, true};
        assemble(std::move(chains), is_whole, shapes);
        visit(shapes);
    }
}

}  // namespace throng
