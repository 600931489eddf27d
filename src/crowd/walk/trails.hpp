// The lines that a map offers to walkers, and the asphalt and the walls that cut them.
#pragma once

#include "core/polyline.hpp"
#include "crowd/walk/ways.hpp"

namespace throng::crowd {

/// m: ways this near each other are joined, if nothing lies between.
constexpr double kJoinReach = 5;

struct Trail {
    Line points;  ///< one alone for a spot on a square
    float half_width = 0;
    int8_t layer = 0;
};

std::vector<Trail> trails_of(const Map& map);

class Streetscape {
public:
    explicit Streetscape(const World& world);

    /// Whether a walker can stand at `a`, and go straight to `b`.
    bool is_clear(Point a, Point b, int8_t layer) const;
    bool is_clear_of_walls(Point a, Point b) const;
    /// Appends the asphalt that comes within `reach` of a segment.
    void find_asphalt(Point a, Point b, int8_t layer, double reach, std::vector<uint32_t>& found) const;
    std::vector<Asphalt> take_asphalt() { return std::move(asphalt_); }

private:
    Box bounds_;
    Obstacles buildings_;
    std::vector<Asphalt> asphalt_;
    BoxGrid grid_;
};

}  // namespace throng::crowd
