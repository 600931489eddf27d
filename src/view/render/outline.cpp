#include "view/render/outline.hpp"

#include <algorithm>

namespace throng {
namespace {

/// An edge that a sweep from south to north meets.
struct SweptEdge {
    Point low;
    Point high;
    /// If a trapezoid is open to the east of this edge: the edge on its other side, and where it began.
    const SweptEdge* partner = nullptr;
    double since = 0;

    Point at(double y) const { return {low.x + (high.x - low.x) * (y - low.y) / (high.y - low.y), y}; }
};

void close_trapezoid(SweptEdge& west, double y, FunctionRef<void(Point, Point, Point)> triangle) {
    if (west.partner == nullptr) return;
    const SweptEdge& east = *west.partner;
    if (east.at(west.since).x > west.at(west.since).x)
        triangle(west.at(west.since), east.at(west.since), east.at(y));
    if (east.at(y).x > west.at(y).x) triangle(west.at(west.since), east.at(y), west.at(y));
    west.partner = nullptr;
}

std::vector<SweptEdge> edges_from_south(std::span<const Polygon> rings) {
    std::vector<SweptEdge> edges;
    for (const Polygon& ring : rings) {
        for (size_t i = 0; i < ring.size(); ++i) {
            const Point a = ring[i];
            const Point b = ring[(i + 1) % ring.size()];
            if (a.y != b.y) edges.push_back(a.y < b.y ? SweptEdge{a, b} : SweptEdge{b, a});
        }
    }
    std::ranges::sort(edges, {}, [](const SweptEdge& edge) { return edge.low.y; });
    return edges;
}

bool is_convex(const Polygon& ring) {
    for (size_t i = 0; i < ring.size(); ++i) {
        const Point b = ring[(i + 1) % ring.size()];
        if (cross(b - ring[i], ring[(i + 2) % ring.size()] - b) < 0) return false;
    }
    return true;
}

}  // namespace

// A sweep rather than ear clipping, because maps hold rings that touch or cross, and it cannot fail on them.
void triangulate(std::span<const Polygon> rings, FunctionRef<void(Point, Point, Point)> triangle) {
    if (rings.size() == 1 && is_convex(rings[0])) {
        for (size_t i = 2; i < rings[0].size(); ++i) triangle(rings[0][0], rings[0][i - 1], rings[0][i]);
        return;
    }
    std::vector<SweptEdge> edges = edges_from_south(rings);
    std::vector<double> levels;
    for (const SweptEdge& edge : edges) levels.insert(levels.end(), {edge.low.y, edge.high.y});
    std::ranges::sort(levels);
    levels.erase(std::ranges::unique(levels).begin(), levels.end());

    std::vector<SweptEdge*> active;
    auto next = edges.begin();
    for (size_t level = 0; level < levels.size(); ++level) {
        const double y = levels[level];
        for (SweptEdge* edge : active) {
            if (edge->high.y <= y) close_trapezoid(*edge, y, triangle);
        }
        std::erase_if(active, [y](const SweptEdge* edge) { return edge->high.y <= y; });
        for (; next != edges.end() && next->low.y <= y; ++next) active.push_back(&*next);
        if (active.empty()) continue;

        const double middle = (y + levels[level + 1]) / 2;
        std::ranges::sort(active, {}, [middle](const SweptEdge* edge) { return edge->at(middle).x; });
        for (size_t i = 0; i < active.size(); ++i) {
            const SweptEdge* partner = i % 2 == 0 ? active[i + 1] : nullptr;
            if (active[i]->partner == partner) continue;
            close_trapezoid(*active[i], y, triangle);
            active[i]->partner = partner;
            active[i]->since = y;
        }
    }
}

}  // namespace throng
