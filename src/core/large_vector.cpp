#include "core/large_vector.hpp"

#include <sys/mman.h>

#include <atomic>
#include <cstdint>
#include <new>

namespace throng {
namespace {

constexpr size_t kCacheLine = 64;
constexpr size_t kPage = 4096;
/// From this size on a vector has pages of its own, which may be huge and go back to the system with it.
constexpr size_t kOwnPages = size_t{1} << 20U;

}  // namespace

// Vectors that all began at the start of a page would compete for the same few places in the cache.
void* allocate_large(size_t bytes) {
    if (bytes < kPage) return ::operator new(bytes, std::align_val_t{kCacheLine});
    static std::atomic<size_t> allocated = 0;
    const size_t lead = allocated.fetch_add(5 * kCacheLine, std::memory_order_relaxed) % kPage;
    if (bytes < kOwnPages)
        return static_cast<std::byte*>(::operator new(lead + bytes, std::align_val_t{kPage})) + lead;
    void* const start =
        mmap(nullptr, lead + bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    madvise(start, lead + bytes, MADV_HUGEPAGE);
    return static_cast<std::byte*>(start) + lead;
}

void free_large(void* values, size_t bytes) {
    const size_t lead = reinterpret_cast<uintptr_t>(values) % kPage;
    void* const start = static_cast<std::byte*>(values) - lead;
    if (bytes < kPage) {
        ::operator delete(values, std::align_val_t{kCacheLine});
    } else if (bytes < kOwnPages) {
        ::operator delete(start, std::align_val_t{kPage});
    } else {
        munmap(start, lead + bytes);
    }
}

}  // namespace throng
