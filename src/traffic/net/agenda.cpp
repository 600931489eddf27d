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
    constexpr size_t kItemsWorthTask = 48;
    constexpr size_t kMostTasks = 256;
    size_t busy = 0;
    for (const uint64_t word : words_) busy += word == 0 ? 0 : std::popcount(word);
    if (busy == 0) return;
    taken_.assign(words_.size(), 0);
    std::swap(taken_, words_);
    const size_t tasks = std::clamp<size_t>(busy / kItemsWorthTask, 1, kMostTasks);
    parallel_chunks(layout.cluster_count(), chunk_count(layout.cluster_count(), tasks), [&](Chunk chunk) {
        visit_between(layout, layout.cluster_starts[chunk.begin], layout.cluster_starts[chunk.end], visit);
    });
}

void Agenda::visit_between(const Layout& layout, uint32_t begin, uint32_t end, Visit visit) const {
    thread_local std::vector<uint32_t> lanes;
    thread_local std::vector<Item> items;
    thread_local std::vector<Approach> listed;
    listed.resize(std::max<size_t>(listed.size(), end - begin));
    lanes.resize(std::max<size_t>(lanes.size(), end - begin));
    items.resize(std::max<size_t>(items.size(), end - begin));
    // No branch of this loop waits for an approach, so their cache misses overlap.
    Approach* last = listed.data();
    for (uint32_t word = begin / kBits; word * kBits < end; ++word) {
        uint64_t bits = taken_[word];
        if (word == begin / kBits) bits &= ~uint64_t{0} << (begin % kBits);
        if (word == end / kBits) bits &= ~(~uint64_t{0} << (end % kBits));
        for (; bits != 0; bits &= bits - 1)
            *last++ = layout.approaches[word * kBits + std::countr_zero(bits)];
    }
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
