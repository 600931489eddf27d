// The words by which a traffic engineer names the movements of a junction: "north", "Mill Road left",
// "westbound straight lane 2", "E12 to south".
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "world/approaches.hpp"

namespace throng {

constexpr std::array<std::string_view, 4> kTurnNames{"straight", "left", "right", "back"};

/// SUMO's id, or else the OSM node, or else the junction's index.
std::string junction_id(const RoadNetwork& network, uint32_t junction);

/// Movements are counted from the junction's first.
class MovementNames {
public:
    /// A road into or out of the junction.
    struct Arm {
        uint32_t road = kNone;
        double bearing = 0;  ///< of the side of the junction on which it lies
        std::string name;  ///< a point of the compass if that tells it from the others, or else the road's id
    };

    struct Named {
        std::vector<uint32_t> movements;
        bool whole_approach = false;  ///< no turn or exit was named
    };

    MovementNames(const RoadNetwork& network, uint32_t junction);

    /// Clockwise from the north.
    std::span<const Arm> approaches() const { return approaches_; }
    const Arm& approach_of(uint32_t movement) const;
    /// The movements of an approach, or only those that make one turn.
    std::vector<uint32_t> movements_of(const Arm& approach, std::optional<Turn> turn = {}) const;

    /// Throws InputError, saying what there is, if the words name nothing.
    Named find(std::string_view words) const;
    /// Such as "north left".
    std::string name_of(uint32_t movement) const;
    /// Few names that stand for just the movements that show `aspect`.
    std::vector<std::string> names_of(std::span<const Aspect> aspects, Aspect aspect) const;

private:
    const Movement& at(uint32_t movement) const { return network_.movements[movements_.first + movement]; }
    std::vector<const Arm*> arms_named(std::span<const Arm> arms, std::string_view word,
                                       bool are_exits) const;
    void name_arms(std::vector<Arm>& arms, bool are_exits) const;
    std::string listed(std::span<const Arm> arms) const;
    Named find_ways(std::string_view words) const;
    std::vector<uint32_t> movements_from(std::string_view approach,
                                         FunctionRef<bool(const Movement&)> wanted) const;
    uint32_t lane_number(uint32_t movement) const;
    std::string exact_name_of(uint32_t movement) const;

    const RoadNetwork& network_;
    IndexRange movements_;
    std::vector<Arm> approaches_;
    std::vector<Arm> exits_;
};

}  // namespace throng
