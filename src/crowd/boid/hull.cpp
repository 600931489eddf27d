#include <algorithm>
#include <array>

#include "crowd/boid/rules.hpp"

namespace throng::crowd {
namespace {

constexpr size_t kHullChunk = 16384;

/// Above 0 if a→b→c turns left. Exact, since positions have 29 bits.
int64_t turn_of(Spot a, Spot b, Spot c) {
    return cross(glm::vec<2, int64_t>(b - a), glm::vec<2, int64_t>(c - a));
}

/// Andrew's monotone chain.
void wrap_in_hull(std::vector<Spot>& points, std::vector<Spot>& hull) {
    std::ranges::sort(points, {}, [](Spot p) { return static_cast<int64_t>(p.x) << 32U | p.y; });
    hull.clear();
    for (int side = 0; side < 2; ++side) {
        const size_t fixed = hull.size() + 1;
        for (const Spot p : points) {
            while (hull.size() > fixed && turn_of(hull.end()[-2], hull.back(), p) <= 0) hull.pop_back();
            hull.push_back(p);
        }
        if (points.size() > 1) hull.pop_back();
        std::ranges::reverse(points);
    }
}

/// Leaves out whoever lies within the four agents that are furthest along the diagonals.
void find_outer(const Agents& agents, Chunk chunk, std::vector<Spot>& outer) {
    std::array<Spot, 4> corners{};
    corners.fill(agents.spot(chunk.begin));
    for (size_t i = chunk.begin; i < chunk.end; ++i) {
        const Spot p = agents.spot(i);
        if (p.x + p.y < corners[0].x + corners[0].y) corners[0] = p;
        if (p.x - p.y > corners[1].x - corners[1].y) corners[1] = p;
        if (p.x + p.y > corners[2].x + corners[2].y) corners[2] = p;
        if (p.x - p.y < corners[3].x - corners[3].y) corners[3] = p;
    }
    outer.clear();
    for (size_t i = chunk.begin; i < chunk.end; ++i) {
        bool inside = true;
        for (size_t n = 0; n < 4; ++n)
            inside &= turn_of(corners[n], corners[(n + 1) % 4], agents.spot(i)) > 0;
        if (!inside) outer.push_back(agents.spot(i));
    }
}

}  // namespace

std::span<const Spot> HullFinder::find(const Agents& agents) {
    chunks_.resize(chunk_count(agents.count, kHullChunk));
    parallel_chunks(agents.count, kHullChunk, [&](Chunk chunk) {
        Scratch& scratch = chunks_[chunk.index];
        find_outer(agents, chunk, scratch.candidates);
        wrap_in_hull(scratch.candidates, scratch.hull);
    });
    whole_.candidates.clear();
    for (const Scratch& chunk : chunks_) {
        whole_.candidates.insert(whole_.candidates.end(), chunk.hull.begin(), chunk.hull.end());
    }
    wrap_in_hull(whole_.candidates, whole_.hull);
    return whole_.hull;
}

}  // namespace throng::crowd
