// A vector for arrays that outgrow the caches. It is placed in memory so that dozens can be streamed side by
// side, and a long one gets huge pages, which make reads at random places quicker.
#pragma once

#include <cstddef>
#include <vector>

namespace throng {

void* allocate_large(size_t bytes);
void free_large(void* values, size_t bytes);

template <class T>
struct LargeAllocator {
    using value_type = T;

    LargeAllocator() = default;
    template <class Other>
    explicit LargeAllocator(const LargeAllocator<Other>& /*other*/) {}

    T* allocate(size_t count) { return static_cast<T*>(allocate_large(count * sizeof(T))); }
    void deallocate(T* values, size_t count) { free_large(values, count * sizeof(T)); }
    bool operator==(const LargeAllocator& other) const = default;
};

template <class T>
using LargeVector = std::vector<T, LargeAllocator<T>>;

}  // namespace throng
