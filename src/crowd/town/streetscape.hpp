// The asphalt of a map as walkers meet it, and the crossings over it.
#pragma once

#include <span>
#include <vector>

#include "crowd/agents.hpp"

namespace throng::crowd {

/// A piece of carriageway: all within `half_width` of a segment.
struct Asphalt {
    Point a{};
    Point b{};
    float half_width = 0;
    int8_t layer = 0;

    /// m from its edge; below 0 beside it.
    double depth_at(Point p) const { return half_width - distance_to_segment(p, a, b); }
};

/// A crossing of the map, between two places where a walker can stand.
struct Crosswalk {
    Point a{};
    Point b{};
    float half_width = 0;
    int8_t layer = 0;

    /// Not if it ends in a wall or on more asphalt, or if it spans nothing or leads over another road, so
    /// that vehicles would not stop for it.
    bool is_usable() const { return a != b; }
};

/// Depends on the map and the buildings, and on nothing that can change.
class Streetscape {
public:
    explicit Streetscape(const World& world);

    /// It holds the world and all of its roads.
    const Frame& frame() const { return frame_; }
    size_t asphalt_count() const { return asphalt_.size(); }
    Asphalt asphalt(uint32_t index) const {
        const Piece& piece = asphalt_[index];
        return {frame_.point_at(piece.a), frame_.point_at(piece.b), piece.half_width * kWidthUnit,
                piece.layer};
    }
    /// By crossing of the network.
    std::span<const Crosswalk> crosswalks() const { return crosswalks_; }

    /// Whether a walker can stand at `a`, and go straight to `b`.
    bool is_clear(Point a, Point b, int8_t layer) const;
    /// Appends the asphalt that comes within `reach` of a segment.
    void find_asphalt(Point a, Point b, int8_t layer, double reach, std::vector<uint32_t>& found) const;

    /// For one who is about to look for the asphalt that far round each of these places.
    void prefetch(std::span<const Point> places, double reach) const {
        grid_.prefetch(places, reach, asphalt_);
    }

    template <class Visit>
    void for_each_asphalt(const Box& area, int layer, const Visit& visit) const {
        for_each_piece(area, layer, [&](uint32_t n) { visit(asphalt(n)); });
    }
    /// Calls `visit(crosswalk, index)` for the usable ones on the ground.
    template <class Visit>
    void for_each_crosswalk(const Box& area, const Visit& visit) const {
        crosswalk_grid_.for_each(area, [&](uint32_t n) {
            if (crosswalks_[n].layer == 0 && crosswalks_[n].is_usable()) visit(crosswalks_[n], n);
        });
    }

private:
    static constexpr float kWidthUnit = 1.0F / 512;  // m

    /// An Asphalt in half the bytes, since a city has millions.
    struct Piece {
        Spot a;
        Spot b;
        uint16_t half_width;
        int8_t layer;
    };

    Box box_of(uint32_t index) const {
        const Piece& piece = asphalt_[index];
        return Box{frame_.point_at(glm::min(piece.a, piece.b)), frame_.point_at(glm::max(piece.a, piece.b))}
            .grown(piece.half_width * kWidthUnit);
    }
    template <class Visit>
    void for_each_piece(const Box& area, int layer, const Visit& visit) const {
        grid_.for_each(
            area, [&](uint32_t n) { return box_of(n); },
            [&](uint32_t n) {
                if (asphalt_[n].layer == layer) visit(n);
            });
    }
    /// Returns where the pieces of each lane end.
    std::vector<uint32_t> pave(const RoadNetwork& network);
    bool leads_over_other_lane(const RoadNetwork& network, std::span<const uint32_t> lane_ends,
                               const Crossing& crossing, const Crosswalk& walk) const;
    bool is_clear_of_walls(Point a, Point b) const;
    Crosswalk crosswalk_of(const Crossing& crossing) const;

    Box bounds_;
    Obstacles buildings_;
    Frame frame_;
    std::vector<Piece> asphalt_;
    ItemGrid grid_;
    std::vector<Crosswalk> crosswalks_;
    BoxGrid crosswalk_grid_;
};

}  // namespace throng::crowd
