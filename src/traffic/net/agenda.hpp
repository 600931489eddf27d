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

/// Fewer districts than this are left to one thread.
constexpr size_t kLeastShared = 6;

class Agenda {
public:
    struct Item {
        uint32_t cluster = 0;
        bool is_listed = false;  ///< itself, and not only by its lanes
        std::span<const uint32_t> lanes;
    };
    /// Takes a run of items, so that it can fetch the later ones while it works.
    using Visit = FunctionRef<void(std::span<const Item> items, int thread)>;

    /// A page of the agenda that only one thread writes, which spares it the atomic instructions.
    class Page {
    public:
        explicit Page(uint64_t* words) : words_(words) {}
        void add(const LaneLayout& lane) { set(lane.approach); }
        void add_cluster(const Layout& layout, uint32_t cluster) { set(layout.cluster_starts[cluster]); }

    private:
        void set(uint32_t approach) { words_[approach / kBits] |= bit_of(approach); }

        uint64_t* words_;
    };

    void reset(const Layout& layout);

    /// Both are safe from any thread. What is added while `work_off` runs is for the next time.
    void add(const LaneLayout& lane) { set(lane.approach); }
    void add_cluster(const Layout& layout, uint32_t cluster) { set(layout.cluster_starts[cluster]); }
    /// Comes before `page_of`, and not in parallel.
    void open_pages(size_t threads);
    Page page_of(int thread) { return Page(open_.data() + (thread + 1) * stride()); }

    /// Visits each cluster that is listed or has lanes that are, and empties the agenda. Threads divide the
    /// work at the `borders`, which are places in Layout::approaches.
    void work_off(const Layout& layout, std::span<const uint32_t> borders, Visit visit);

    bool suits(const Layout& layout) const;
    void transfer(Archive& archive);

private:
    static constexpr uint32_t kBits = 64;

    static uint64_t bit_of(uint32_t approach) { return uint64_t{1} << (approach % kBits); }
    /// No two pages share a cache line.
    size_t stride() const { return (words_ + 7) / 8 * 8; }
    void set(uint32_t approach) {
        std::atomic_ref(open_[approach / kBits]).fetch_or(bit_of(approach), std::memory_order_relaxed);
    }
    uint64_t take_word(uint32_t word, uint64_t mask);
    std::span<const uint32_t> take_between(uint32_t begin, uint32_t end);
    size_t visit_between(const Layout& layout, uint32_t begin, uint32_t end, Visit visit);

    size_t words_ = 0;             ///< of a page, which has a bit for each of Layout::approaches
    LargeVector<uint64_t> open_;   ///< the common page, and then those of the threads
    LargeVector<uint64_t> taken_;  ///< the same while they are worked off, and otherwise empty pages
    size_t last_items_ = 0;        ///< what the next `work_off` expects
};

}  // namespace throng::driving
