// A vector with one value for each slot, placed in memory so that dozens can be streamed side by side.
#pragma once

#include <cstddef>
#include <vector>

namespace throng::driving {

void* allocate_column(size_t bytes);
void free_column(void* column, size_t bytes);

template <class T>
struct ColumnAllocator {
    using value_type = T;

    ColumnAllocator() = default;
    template <class Other>
    explicit ColumnAllocator(const ColumnAllocator<Other>& /*other*/) {}

    T* allocate(size_t count) { return static_cast<T*>(allocate_column(count * sizeof(T))); }
    void deallocate(T* column, size_t count) { free_column(column, count * sizeof(T)); }
    bool operator==(const ColumnAllocator& other) const = default;
};

template <class T>
using SlotColumn = std::vector<T, ColumnAllocator<T>>;

}  // namespace throng::driving
