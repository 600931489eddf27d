#include "crowd/body_table.hpp"

#include <bit>
#include <utility>

namespace throng::crowd {

namespace {

/// So many that, among some hundred bodies far apart, hardly a place finds its bit set by another's.
constexpr size_t kFewestWords = 4096;

}  // namespace

void BodyTable::fill(std::span<const Body> bodies, double reach) {
    bodies_ = bodies;
    reach_ = reach;
    bounds_ = {};
    entries_.clear();
    if (bodies.empty()) return;
    double widest = 1;
    for (const Body& body : bodies) {
        const Box box = box_of(body);
        bounds_.add(box);
        widest = std::max(widest, box.size().x);
    }
    constexpr double kMostCells = 1e9;  // on a side
    // A body lies in four cells at most.
    cells_per_metre_ = 1 / std::max({widest, bounds_.size().x / kMostCells, bounds_.size().y / kMostCells});
    heads_.assign(std::bit_ceil(4 * bodies.size()), kNone);
    is_taken_.assign(std::max(heads_.size() / 4, kFewestWords), 0);
    runs_.clear();
    std::pair<glm::ivec2, glm::ivec2> before(-1, -1);
    for (uint32_t n = 0; n < bodies.size(); ++n) {
        const Box box = box_of(bodies[n]);
        if (!bounds_.contains(box.min)) continue;  // it is no number
        const std::pair cells(cell_of(box.min), cell_of(box.max));
        if (std::exchange(before, cells) == cells) continue;
        enter(cells.first, cells.second, static_cast<uint32_t>(runs_.size()));
        runs_.push_back(n);
    }
    runs_.push_back(static_cast<uint32_t>(bodies.size()));
}

void BodyTable::enter(glm::ivec2 low, glm::ivec2 high, uint32_t run) {
    for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) {
            const size_t bit = hash_of({x, y}) & (kBitsPerWord * is_taken_.size() - 1);
            is_taken_[bit / kBitsPerWord] |= 1U << bit % kBitsPerWord;
            uint32_t& head = heads_[bucket_of({x, y})];
            entries_.push_back({run, head});
            head = static_cast<uint32_t>(entries_.size() - 1);
        }
    }
}

}  // namespace throng::crowd
