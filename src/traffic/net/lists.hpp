// Many short lists in one array.
#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace throng::driving {

template <class Item>
class Lists {
public:
    Lists() = default;
    /// Each entry is a list's number and an item of it. Items keep their order.
    Lists(size_t count, const std::vector<std::pair<uint32_t, Item>>& entries)
        : starts_(count + 1), items_(entries.size()) {
        for (const auto& entry : entries) ++starts_[entry.first + 1];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        std::vector<uint32_t> next = starts_;
        for (const auto& [list, item] : entries) items_[next[list]++] = item;
    }

    /// Those of all lists, one list after the other.
    std::span<const Item> items() const { return items_; }
    size_t size() const { return starts_.size() - 1; }
    std::span<const Item> operator[](size_t list) const {
        return {items_.data() + starts_[list], items_.data() + starts_[list + 1]};
    }

private:
    std::vector<uint32_t> starts_{0};
    std::vector<Item> items_;
};

}  // namespace throng::driving
