// The ground that design bodies sweep along a path, and where two such bands meet.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/curves.hpp"
#include "core/function_ref.hpp"

namespace throng {

/// A borrowed path.
struct Track {
    Point origin{};
    std::span<const PathVertex> table;

    float length() const { return table.back().distance; }
};

constexpr size_t kSmall = 0;
constexpr size_t kLarge = 1;

/// m between the stations of a movement's band.
constexpr float kStationStep = 2;

struct Station {
    Vec2 at{};
    float distance = 0;
    std::array<Vec2, 2> reach{};  ///< for kSmall and kLarge: x to the left of the path, y to the right
    float widest = 0;             ///< of those
};

struct Band {
    Point origin{};
    Box box;  ///< of all that it covers
    std::vector<Station> stations;
};

/// For the bodies that lie wholly on the lane.
Band sweep_lane(const Track& lane);
/// For the bodies that lie at least partly on the movement. It reaches into the two lanes as far as such
/// bodies stray from them, and there its distances lie below 0 or beyond the movement's length. A `whole`
/// band reaches as far as they do.
Band sweep_movement(const Track& from, const Track& movement, const Track& to, bool whole = false);
/// A strip of constant width.
Band strip(Point a, Point b, float half_width);

/// A place where two bands come near each other.
struct Contact {
    std::array<float, 2> distance{};              ///< along the first band and along the second
    std::array<Point, 2> at{};                    ///< on their two paths
    float gap = 0;                                ///< between those two points; 0 where the paths cross
    std::array<std::array<float, 2>, 2> reach{};  ///< of each band toward the other, by size

    /// Below 0 if bodies of these sizes can touch.
    float clearance(size_t first_size, size_t second_size) const {
        return gap - reach[0][first_size] - reach[1][second_size];
    }
};

/// Visits the places where large bodies on both bands could touch. Along a movement's band they are no more
/// than kStationStep apart.
void for_each_contact(const Band& first, const Band& second, FunctionRef<void(const Contact&)> visit);

/// The same for one band that comes back upon itself.
void for_each_self_contact(const Band& band, FunctionRef<void(const Contact&)> visit);

/// Whether the band may cover some of `area`: a quick test that errs toward yes.
bool passes_through(const Band& band, const Box& area);

}  // namespace throng
