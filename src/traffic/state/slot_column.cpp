#include "traffic/state/slot_column.hpp"

#include <sys/mman.h>

#include <atomic>
#include <cstdint>
#include <new>

namespace throng::driving {
namespace {

constexpr size_t kCacheLine = 64;
constexpr size_t kPage = 4096;
/// From this size on a column has pages of its own, which may be huge and go back to the system with it.
constexpr size_t kLargeColumn = size_t{1} << 20U;

}  // namespace

// Columns that all began at the start of a page would compete for the same few places in the cache.
void* allocate_column(size_t bytes) {
    static std::atomic<size_t> allocated = 0;
    const size_t lead = allocated.fetch_add(5 * kCacheLine, std::memory_order_relaxed) % kPage;
    if (bytes < kLargeColumn)
        return static_cast<std::byte*>(::operator new(lead + bytes, std::align_val_t{kPage})) + lead;
    void* const start =
        mmap(nullptr, lead + bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    madvise(start, lead + bytes, MADV_HUGEPAGE);
    return static_cast<std::byte*>(start) + lead;
}

void free_column(void* column, size_t bytes) {
    const size_t lead = reinterpret_cast<uintptr_t>(column) % kPage;
    void* const start = static_cast<std::byte*>(column) - lead;
    if (bytes < kLargeColumn) {
        ::operator delete(start, std::align_val_t{kPage});
    } else {
        munmap(start, lead + bytes);
    }
}

}  // namespace throng::driving
