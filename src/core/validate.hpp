// Checks on what a snapshot restores. Its checksum shows only that it is the file that was written, and
// whatever wrote it may have been at fault.
#pragma once

#include <ranges>
#include <string_view>

#include "core/body.hpp"
#include "core/error.hpp"
#include "core/ids.hpp"
#include "core/sound.hpp"

namespace throng {

/// m from the origin: beyond any map, and any place that a scenario can name.
constexpr double kFurthestSaved = 1e8;
/// s: beyond the longest run at the longest step.
constexpr double kLatestSaved = 1e11;

/// Each method throws InputError, naming the thing, unless its values make sense. No NaN passes.
class Expect {
public:
    /// `thing` is a literal such as "a lane".
    explicit constexpr Expect(std::string_view thing) : thing_(thing) {}

    void that(bool holds) const {
        if (!holds) throw InputError("{} holds a value that makes no sense", thing_);
    }
    template <class... Numbers>
    void within(double least, double most, Numbers... numbers) const {
        that(((numbers >= least && numbers <= most) && ...));
    }
    template <class... Numbers>
    void up_to(double most, Numbers... numbers) const {
        within(-most, most, numbers...);
    }
    template <class... Places>
    void place(Places... places) const {
        (up_to(kFurthestSaved, places.x, places.y), ...);
    }
    void places(std::span<const Point> points, size_t least) const {
        that(points.size() >= least);
        for (const Point point : points) place(point);
    }
    template <class... Indices>
    void below(size_t size, Indices... indices) const {
        that(((static_cast<size_t>(indices) < size) && ...));
    }
    template <class... Indices>
    void below_or_none(size_t size, Indices... indices) const {
        that(((indices < size || indices == kNone) && ...));
    }
    template <std::ranges::range Indices>
    void each_below(size_t size, const Indices& indices) const {
        for (const auto index : indices) below(size, index);
    }
    void range(size_t size, IndexRange indices) const { that(size_t{indices.first} + indices.count <= size); }
    template <class Enum>
    void kind(Enum value, Enum last) const {
        that(value <= last);
    }
    /// By their bytes, since to read a bool that is neither 0 nor 1 is undefined.
    template <class... Flags>
    void flag(const Flags&... flags) const {
        that(((*reinterpret_cast<const unsigned char*>(&flags) <= 1) && ...));
    }

private:
    std::string_view thing_;
};

void validate(const Emission& emission);
void validate(const Hearing& hearing);
void validate(const Body& body);

template <std::ranges::range Items>
void validate_each(const Items& items) {
    for (const auto& item : items) validate(item);
}

}  // namespace throng
