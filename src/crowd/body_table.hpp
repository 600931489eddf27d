// Finds the outside bodies near a point. It is filled anew in each step, perhaps with all of a city's
// vehicles, so it is a hash table of cells, which takes one pass to fill and one look to ask.
#pragma once

#include <span>
#include <vector>

#include "core/body.hpp"
#include "core/ids.hpp"

namespace throng::crowd {

class BodyTable {
public:
    /// Refers to `bodies` until the next call.
    void fill(std::span<const Body> bodies, double reach);

    bool empty() const { return entries_.empty(); }
    /// False only if no body is within the reach of `p`. It reads one bit.
    [[gnu::always_inline]] bool may_be_near(Point p) const {
        if (!bounds_.contains(p)) return false;
        const size_t bit = hash_of(cell_of(p)) & (kBitsPerWord * is_taken_.size() - 1);
        return (is_taken_[bit / kBitsPerWord] >> bit % kBitsPerWord & 1U) != 0;
    }
    /// Calls `visit(body)` for each body within the reach of `p`, and for some further off; perhaps twice.
    template <class Visit>
    void for_each_near(Point p, const Visit& visit) const {
        if (!may_be_near(p)) return;
        for (uint32_t n = heads_[bucket_of(cell_of(p))]; n != kNone; n = entries_[n].next) {
            for (uint32_t index = runs_[entries_[n].run + 1]; index-- > runs_[entries_[n].run];) {
                if (box_of(bodies_[index]).contains(p)) visit(bodies_[index]);
            }
        }
    }

private:
    static constexpr size_t kBitsPerWord = 32;

    struct Entry {
        uint32_t run;
        uint32_t next;
    };

    void enter(glm::ivec2 low, glm::ivec2 high, uint32_t run);
    Box box_of(const Body& body) const {
        return Box::around(body.centre, (body.length + body.width) / 2 + reach_);
    }
    [[gnu::always_inline]] glm::ivec2 cell_of(Point p) const {
        return {(p - bounds_.min) * cells_per_metre_};
    }
    static size_t hash_of(glm::ivec2 cell) { return static_cast<size_t>(cell.y) * 40507 + cell.x; }
    size_t bucket_of(glm::ivec2 cell) const { return hash_of(cell) & (heads_.size() - 1); }

    std::span<const Body> bodies_;
    double reach_ = 0;
    Box bounds_;
    double cells_per_metre_ = 0;
    std::vector<uint32_t> heads_;
    std::vector<uint32_t> is_taken_;  ///< a finer table of cells, of one bit each, which stays in the cache
    std::vector<Entry> entries_;
    /// Where each run of bodies that lie in the same cells begins, and the last one ends. The ground that a
    /// vehicle sweeps is many such bodies.
    std::vector<uint32_t> runs_;
};

}  // namespace throng::crowd
