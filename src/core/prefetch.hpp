// Asking for memory ahead of its use, so that the cache misses of many agents overlap.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace throng {

inline void fetch_line(uintptr_t address) {
    __builtin_prefetch(std::bit_cast<const void*>(address));
    asm volatile("");  // GCC drops calls of a function that does nothing but prefetch
}

/// The index may lie beyond the items, as kNone does.
template <class Item>
void fetch_item(const Item* items, size_t index) {
    const uintptr_t address = reinterpret_cast<uintptr_t>(items) + index * sizeof(Item);
    fetch_line(address);
    // A record may end in the next line.
    if (sizeof(Item) > alignof(Item)) fetch_line(address + sizeof(Item) - 1);
}

template <class... Columns>
void fetch_at(size_t index, const Columns&... columns) {
    (fetch_item(columns.data(), index), ...);
}

/// The start of a list. To fetch just as much as there is would take a branch that cannot be guessed.
template <size_t Lines>
void fetch_lines(const void* first) {
    constexpr size_t kLine = 64;
    for (size_t line = 0; line < Lines; ++line) fetch_line(reinterpret_cast<uintptr_t>(first) + line * kLine);
}

}  // namespace throng
