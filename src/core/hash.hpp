#pragma once

#include <cstddef>
#include <cstdint>
#include <ranges>
#include <type_traits>

namespace throng {

/// Folds state into 64 bits, byte by byte: what is added must have no padding.
class Hasher {
public:
    /// Each item is a plain value, or a vector or span of them.
    template <class... Items>
    void add(const Items&... items) {
        (add_item(items), ...);
    }

    uint64_t value() const { return value_; }

private:
    template <class Item>
    void add_item(const Item& item) {
        if constexpr (std::ranges::contiguous_range<Item>) {
            static_assert(std::is_trivially_copyable_v<std::ranges::range_value_t<Item>>);
            add_bytes(std::data(item), std::size(item) * sizeof(*std::data(item)));
        } else {
            static_assert(std::is_trivially_copyable_v<Item>);
            add_bytes(&item, sizeof item);
        }
    }
    void add_bytes(const void* bytes, size_t size);

    uint64_t value_ = 0;
};

}  // namespace throng
