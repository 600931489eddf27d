// The lanes and clusters at which one stage has work to do, so that the others cost one bit each.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

#include "core/archive.hpp"
#include "core/function_ref.hpp"
#include "traffic/net/layout.hpp"

namespace throng::driving {

class Agenda {
public:
    struct Item {
        uint32_t cluster = 0;
        bool is_listed = false;  ///< itself, and not only by its lanes
        std::span<const uint32_t> lanes;
    };
    /// Takes a run of items, so that it can fetch the later ones while it works.
    using Visit = FunctionRef<void(std::span<const Item> items, int thread)>;

    void reset(const Layout& layout);

    /// Both are safe from any thread. What is added while `work_off` runs is for the next time.
    void add(const LaneLayout& lane) { set(lane.approach); }
    void add_cluster(const Layout& layout, uint32_t cluster) { set(layout.cluster_starts[cluster]); }

    /// Visits each cluster that is listed or has lanes that are, in parallel, and empties the agenda.
    void work_off(const Layout& layout, Visit visit);

    bool suits(const Layout& layout) const;
    void transfer(Archive& archive) { archive("words", words_); }

private:
    static constexpr uint32_t kBits = 64;

    void set(uint32_t approach) {
        const std::atomic_ref word(words_[approach / kBits]);
        const uint64_t bit = uint64_t{1} << (approach % kBits);
        word.fetch_or(bit, std::memory_order_relaxed);
    }
    void visit_between(const Layout& layout, uint32_t begin, uint32_t end, Visit visit) const;

    std::vector<uint64_t> words_;  ///< a bit for each of Layout::approaches
    std::vector<uint64_t> taken_;
    std::vector<size_t> sums_;  ///< of the bits that are set, up to each word
};

}  // namespace throng::driving
