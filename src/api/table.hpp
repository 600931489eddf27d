// What the public tables point into. A column is never written again once it is filled, so whoever shares it,
// as a NumPy array does, may keep it for good.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <ranges>

#include "core/vec.hpp"
#include "throng/throng.hpp"

namespace throng {

struct PublicColumn {
    /// The letters are those of Python's struct module. A kNone thus reads as -1.
    enum class Format : char {
        Flag = '?',
        Small = 'b',
        Whole = 'i',
        Float = 'f',
        Double = 'd',
        Place = 'D',
        Text = 's'
    };

    std::string_view name;
    Format format{};
    std::shared_ptr<const void> items;
    size_t size = 0;
    std::shared_ptr<const PublicColumn> starts{};  ///< if each row has a list of the items

    std::span<const std::string> texts() const {
        return {static_cast<const std::string*>(items.get()), size};
    }
};

class PublicTable {
public:
    /// Calls `value(row)` for each of `rows`.
    template <class T, class Rows, class Value>
    std::span<const T> add(std::string_view name, const Rows& rows, const Value& value) {
        const auto size = static_cast<size_t>(std::ranges::distance(rows));
        const auto items =
            std::make_shared_for_overwrite<T[]>(size);  // NOLINT(*-c-arrays): vector<bool> has no span
        T* next = items.get();
        for (const auto& row : rows) *next++ = static_cast<T>(std::invoke(value, row));
        columns_.push_back({name, format_of<T>(), items, size});
        return {items.get(), size};
    }

    /// Calls `append(row, items)` for each of `rows`.
    template <class T, class Rows, class Append>
    Simulator::Lists<T> add_lists(std::string_view name, const Rows& rows, const Append& append) {
        const auto items = std::make_shared<std::vector<T>>();
        const auto starts = std::make_shared<std::vector<uint32_t>>(1, 0);
        for (const auto& row : rows) {
            append(row, *items);
            starts->push_back(items->size());
        }
        columns_.push_back(column_of(name, items));
        columns_.back().starts = std::make_shared<PublicColumn>(column_of(name, starts));
        return {*items, *starts};
    }

    /// Keeps the struct by which the public header shows the columns.
    template <class View>
    const View& show_as(const View& view) {
        view_ = std::make_shared<View>(view);
        return *shown_as<View>();
    }
    /// Null until then.
    template <class View>
    const View* shown_as() const {
        return static_cast<const View*>(view_.get());
    }

    size_t rows() const { return columns_.front().size; }
    std::span<const PublicColumn> columns() const { return columns_; }
    void clear() {
        columns_.clear();
        view_.reset();
    }

private:
    template <class T>
    static constexpr PublicColumn::Format format_of() {
        using enum PublicColumn::Format;
        if constexpr (std::is_same_v<T, std::string>) return Text;
        if constexpr (std::is_same_v<T, Simulator::Place>) return Place;
        if constexpr (std::is_same_v<T, bool>) return Flag;
        if constexpr (std::is_floating_point_v<T>) return sizeof(T) == sizeof(float) ? Float : Double;
        return sizeof(T) == 1 ? Small : Whole;
    }
    template <class T>
    static PublicColumn column_of(std::string_view name, const std::shared_ptr<std::vector<T>>& values) {
        return {name, format_of<T>(), {values, values->data()}, values->size()};
    }

    std::vector<PublicColumn> columns_;
    std::shared_ptr<const void> view_;
};

/// The rows from 0 up to `count`.
inline auto rows_below(size_t count) {
    return std::views::iota(uint32_t{0}, static_cast<uint32_t>(count));
}

}  // namespace throng
