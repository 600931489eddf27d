// A town is planned on straight lines, in layout space, and then bent into the world as a whole.
#pragma once

#include <array>
#include <optional>

#include "world/plan.hpp"
#include "world/world.hpp"

namespace throng {

enum class LandUse : uint8_t { Houses, Flats, Terraces, Offices, Market, Park };

/// What lies between four streets.
struct TownBlock {
    LandUse use = LandUse::Houses;
    glm::ivec2 first{};  ///< its south-west corner in the lattice
    glm::ivec2 last{};   ///< its north-east corner
};

class TownLayout {
public:
    /// m from the edge of the world to the ring road.
    static constexpr double kBelt = 52;
    static constexpr Point kLeastSize{330, 310};

    TownLayout(Point size, double speed_limit, uint64_t seed);

    glm::ivec2 cells() const { return cells_; }
    Point cell_size() const { return cell_size_; }
    /// A corner of the lattice, in layout space.
    Point corner(glm::ivec2 index) const { return kBelt + Point(index) * cell_size_; }
    Point to_world(Point p) const;
    /// Draws a point that lies beyond a round corner of the ring road back to `inset` metres inside that
    /// road.
    Point rounded(Point p, double inset) const;
    /// The heading in the world of a direction in layout space.
    double heading_at(Point p, Point along) const;

    TownBlock block_at(glm::ivec2 cell) const;
    /// The street from a corner to the next one east (`axis` 0) or north (1), if there is one.
    std::optional<Street> street_from(glm::ivec2 corner, int axis) const;
    bool has_roundabout(glm::ivec2 corner) const;

private:
    /// Where a cell or a corner lies in the pattern of a district, which is mirrored from one to the next.
    glm::ivec2 pattern_cell(glm::ivec2 cell) const;
    glm::ivec2 pattern_corner(glm::ivec2 corner) const;
    bool share_a_block(glm::ivec2 cell, glm::ivec2 neighbour) const;

    glm::ivec2 cells_;
    glm::ivec2 offset_;  ///< a town smaller than a district takes the middle of it
    Point cell_size_;
    Point centre_;
    float speed_limit_;
    std::array<double, 4> phases_{};
};

/// All of a town but its streets.
struct TownLand {
    std::vector<Building> buildings;
    std::vector<Rock> rocks;
    Map map;
};

StreetPlan plan_town_streets(const TownLayout& layout, DrivingSide side);
TownLand fill_town_blocks(const TownLayout& layout, const StreetPlan& streets, uint64_t seed);

}  // namespace throng
