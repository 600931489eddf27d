#include "traffic/net/agenda.hpp"

#include <bit>

#include "core/parallel.hpp"
#include "traffic/net/branchless.hpp"

namespace throng::driving {

void Agenda::reset(const Layout& layout) {
    words_.assign(chunk_count(layout.approaches.size(), kBits), 0);
}

bool Agenda::suits(const Layout& layout) const {
    return words_.size() == chunk_count(layout.approaches.size(), kBits);
}

void Agenda::work_off(const Layout& layout, Visit visit) {
    // On a map that no cache holds, an item takes several times as long.
    constexpr size_t kCachedApproaches = 40'000;
    const size_t items_worth_task = layout.approaches.size() < kCachedApproaches ? 48 : 6;
    constexpr size_t kMostTasks = 256;
    sums_.resize(words_.size());
    size_t busy = 0;
    for (size_t i = 0; i < words_.size(); ++i)
        sums_[i] = busy += words_[i] == 0 ? 0 : std::popcount(words_[i]);
    if (busy == 0) return;
    taken_.assign(words_.size(), 0);
    std::swap(taken_, words_);
    const size_t tasks = std::min(busy / items_worth_task / 2 * 2, kMostTasks);
    if (tasks == 0) {
        visit_between(layout, 0, layout.approaches.size(), visit);
        return;
    }
    // Tasks of equal work also lie roughly where the same thread has just moved the vehicles.
    const auto start_of = [&](size_t task) -> uint32_t {
        const size_t approach =
            (std::ranges::upper_bound(sums_, busy * task / tasks) - sums_.begin()) * kBits;
        return approach < layout.approaches.size()
                   ? layout.cluster_starts[layout.approaches[approach].cluster]
                   : layout.approaches.size();
    };
    parallel_each(tasks, 1,
                  [&](size_t task) { visit_between(layout, start_of(task), start_of(task + 1), visit); });
}

void Agenda::visit_between(const Layout& layout, uint32_t begin, uint32_t end, Visit visit) const {
    thread_local std::vector<uint32_t> lanes;
    thread_local std::vector<Item> items;
    thread_local std::vector<Approach> listed;
    size_t most = 0;
    for (uint32_t word = begin / kBits; word * kBits < end; ++word) most += taken_[word] == 0 ? 0 : kBits;
    listed.resize(std::max(listed.size(), most));
    // No branch of this loop waits for an approach, so their cache misses overlap.
    Approach* last = listed.data();
    for (uint32_t word = begin / kBits; word * kBits < end; ++word) {
        uint64_t bits = taken_[word];
        if (word == begin / kBits) bits &= ~uint64_t{0} << (begin % kBits);
        if (word == end / kBits) bits &= ~(~uint64_t{0} << (end % kBits));
        for (; bits != 0; bits &= bits - 1)
            *last++ = layout.approaches[word * kBits + std::countr_zero(bits)];
    }
    lanes.resize(std::max<size_t>(lanes.size(), last - listed.data()));
    items.resize(std::max(items.size(), lanes.size()));
    uint32_t* next = lanes.data();
    size_t count = 0;
    uint32_t before = kNone;
    for (const Approach& approach : std::span(listed.data(), last)) {
        // It overwrites the item after the last, which counts only if the cluster is a new one.
        items[count] = {approach.cluster, approach.lane == kNone, {next, next}};
        count += one_if(approach.cluster != std::exchange(before, approach.cluster));
        *next = approach.lane;
        next += one_if(approach.lane != kNone);
        items[count - 1].lanes = {items[count - 1].lanes.data(), next};
    }
    visit(std::span(items).first(count), thread_index());
}

}  // namespace throng::driving
