#include "traffic/net/agenda.hpp"

#include <bit>

#include "core/parallel.hpp"
#include "traffic/net/branchless.hpp"

namespace throng::driving {
namespace {

/// Writes the places of the bits, counted from `first`, and up to three numbers more. Returns their end.
uint32_t* list_bits(uint64_t bits, uint32_t first, uint32_t* places) {
    constexpr uint64_t kLast = uint64_t{1} << 63U;
    while (bits != 0) {
        // Four at a time, since how many there are cannot be guessed.
        for (int i = 0; i < 4; ++i, bits &= bits - 1) {
            *places = first + std::countr_zero(bits | kLast);
            places += one_if(bits != 0);
        }
    }
    return places;
}

}  // namespace

void Agenda::reset(const Layout& layout) {
    words_ = chunk_count(layout.approaches.size(), kBits);
    open_.assign(stride(), 0);
    taken_ = open_;
}

bool Agenda::suits(const Layout& layout) const {
    return words_ == chunk_count(layout.approaches.size(), kBits);
}

void Agenda::open_pages(size_t threads) {
    for (LargeVector<uint64_t>* pages : {&open_, &taken_})
        pages->resize(std::max(pages->size(), (threads + 1) * stride()));
}

void Agenda::transfer(Archive& archive) {
    std::vector<uint64_t> words(words_);
    for (size_t page = 0; page < open_.size(); page += stride()) {
        for (size_t word = 0; word < words_; ++word) words[word] |= open_[page + word];
    }
    archive("words", words);
    if (!archive.is_restoring()) return;
    words_ = words.size();
    open_.assign(words.begin(), words.end());
    open_.resize(stride());
    taken_.assign(stride(), 0);
}

void Agenda::work_off(const Layout& layout, std::span<const uint32_t> borders, Visit visit) {
    constexpr size_t kItemsWorthTasks = 8;
    constexpr size_t kItemsAtOnce = 32;
    constexpr size_t kMostDistrictsAtOnce = 8;  // since a command may have listed all that is in them
    std::swap(taken_, open_);
    const size_t districts = borders.size() - 1;
    const size_t expected = std::max(last_items_, districts / kMostDistrictsAtOnce);
    if (expected < kItemsWorthTasks || districts < kLeastShared) {
        last_items_ = visit_between(layout, 0, borders.back(), visit);
        return;
    }
    std::atomic<size_t> items = 0;
    const size_t at_once = std::clamp<size_t>(districts * kItemsAtOnce / expected, 1, kMostDistrictsAtOnce);
    parallel_shares(districts, at_once, [&](size_t begin, size_t end) {
        const size_t visited = visit_between(layout, borders[begin], borders[end], visit);
        items.fetch_add(visited, std::memory_order_relaxed);
    });
    last_items_ = items;
}

/// Clears those bits on all pages, and returns which of them were set. Other threads take the others.
uint64_t Agenda::take_word(uint32_t word, uint64_t mask) {
    uint64_t bits = 0;
    for (size_t place = word; place < taken_.size(); place += stride()) {
        const std::atomic_ref shared(taken_[place]);
        const uint64_t found = shared.load(std::memory_order_relaxed) & mask;
        // To write what is clear already would take the line from the thread whose page it is.
        if (found == 0) continue;
        bits |= found;
        if (mask == ~uint64_t{0}) {
            shared.store(0, std::memory_order_relaxed);
        } else {
            shared.fetch_and(~mask, std::memory_order_relaxed);
        }
    }
    return bits;
}

std::span<const uint32_t> Agenda::take_between(uint32_t begin, uint32_t end) {
    thread_local std::vector<uint32_t> places;
    size_t count = 0;
    for (uint32_t word = begin / kBits; word * kBits < end; ++word) {
        uint64_t mask = ~uint64_t{0};
        if (word == begin / kBits) mask <<= begin % kBits;
        if (word == end / kBits) mask &= bit_of(end) - 1;
        const uint64_t bits = take_word(word, mask);
        if (places.size() <= count + kBits) places.resize(2 * (count + kBits));
        count = list_bits(bits, word * kBits, &places[count]) - places.data();
    }
    return std::span(places).first(count);
}

/// Returns the number of items.
size_t Agenda::visit_between(const Layout& layout, uint32_t begin, uint32_t end, Visit visit) {
    thread_local std::vector<uint32_t> lanes;
    thread_local std::vector<Item> items;
    const std::span<const uint32_t> listed = take_between(begin, end);
    if (listed.empty()) return 0;
    lanes.resize(std::max(lanes.size(), listed.size()));
    items.resize(std::max(items.size(), listed.size()));
    uint32_t* next = lanes.data();
    size_t count = 0;
    uint32_t before = kNone;
    // No branch of this loop waits for an approach, so their cache misses overlap.
    for (const uint32_t place : listed) {
        const Approach approach = layout.approaches[place];
        // It overwrites the item after the last, which counts only if the cluster is a new one.
        items[count] = {approach.cluster, approach.lane == kNone, {next, next}};
        count += one_if(approach.cluster != std::exchange(before, approach.cluster));
        *next = approach.lane;
        next += one_if(approach.lane != kNone);
        items[count - 1].lanes = {items[count - 1].lanes.data(), next};
    }
    visit(std::span(items).first(count), thread_index());
    return count;
}

}  // namespace throng::driving
