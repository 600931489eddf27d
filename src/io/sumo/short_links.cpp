// SUMO's drivers change lanes on the spot, so its networks ask for changes on edges that are too short for
// one. A real driver crosses the junction before such an edge straight into the lane that it needs.
#include <algorithm>

#include "io/sumo/connections.hpp"
#include "traffic/net/layout.hpp"

namespace throng::sumo {
namespace {

/// m that a bus needs to be wholly on an edge.
constexpr float kEntryRun = 15;

class ShortcutFinder {
public:
    ShortcutFinder(const RoadNetwork& network, std::span<const Connection> connections)
        : network_(network), leaving_(network.lanes.size()), entering_(network.lanes.size()) {
        for (const Connection& connection : connections) {
            leaving_[connection.movement.from].push_back(&connection.movement);
            entering_[connection.movement.to].push_back(&connection.movement);
        }
    }

    /// The lanes that a vehicle could change to from `lane`, were there room.
    IndexRange lanes_beside(uint32_t lane) const {
        uint32_t first = lane;
        while (network_.lanes[first].outer != kNone) --first;
        while (network_.lanes[lane].inner != kNone) ++lane;
        return {first, lane + 1 - first};
    }

    bool needs_shortcut(const Movement& movement, uint32_t lane) const {
        const int changes = std::abs(static_cast<int>(movement.to - lane));
        const ClassMask classes =
            movement.allowed & network_.lanes[movement.from].allowed & network_.lanes[lane].allowed;
        const bool is_needed = spirals_out(movement, lane) ||
                               (changes > 0 && is_too_short(lane, changes) && comes_nearest(movement, lane));
        return is_needed && (classes & classes_with_more_ways(lane, movement.to)) != 0;
    }

private:
    /// netconvert lets only the outer lane of a roundabout leave it. Nobody would use the others if they had
    /// to find a gap between two arms.
    bool spirals_out(const Movement& movement, uint32_t lane) const {
        constexpr float kShortArc = 60;  // m
        const auto is_ring = [&](uint32_t it) { return network_.roads[network_.lanes[it].road].roundabout; };
        return is_ring(movement.from) && is_ring(lane) && lane == network_.lanes[movement.to].outer &&
               network_.lanes[lane].path.length < kShortArc;
    }

    bool is_too_short(uint32_t lane, int changes) const {
        return network_.lanes[lane].path.length <
               kEntryRun + driving::kChangeRun * static_cast<float>(changes);
    }

    /// Whether one who gets to `given` has all the ways on that it would have from `wanted`.
    bool serves_as(uint32_t given, uint32_t wanted, int edges_ahead) const {
        if (network_.lanes[given].road != network_.lanes[wanted].road) return false;
        return given == wanted || edges_ahead == 0 || !is_too_short(wanted, 1) ||
               classes_with_more_ways(wanted, given, edges_ahead - 1) == 0;
    }

    /// Those for which `wanted` leads on to a road that `given` does not, be it over further short edges.
    ClassMask classes_with_more_ways(uint32_t wanted, uint32_t given, int edges_ahead = 3) const {
        ClassMask classes = 0;
        for (const Movement* way : leaving_[wanted]) {
            ClassMask lacking = way->allowed & network_.lanes[way->to].allowed;
            for (const Movement* other : leaving_[given]) {
                if (serves_as(other->to, way->to, edges_ahead))
                    lacking &= ~(other->allowed & network_.lanes[other->to].allowed);
            }
            classes |= lacking;
        }
        return classes;
    }

    /// Of the connections from its road.
    bool comes_nearest(const Movement& movement, uint32_t lane) const {
        const auto remoteness = [&](const Movement* it) {
            return std::pair(std::abs(static_cast<int>(it->to - lane)), it);
        };
        const auto is_nearer = [&](const Movement* other) {
            return network_.lanes[other->from].road == network_.lanes[movement.from].road &&
                   remoteness(other) < remoteness(&movement);
        };
        return std::ranges::none_of(lanes_beside(lane), [&](uint32_t other) {
            return std::ranges::any_of(entering_[other], is_nearer);
        });
    }

    const RoadNetwork& network_;
    std::vector<std::vector<const Movement*>> leaving_;  ///< by lane
    std::vector<std::vector<const Movement*>> entering_;
};

}  // namespace

std::vector<Connection> with_shortcuts(const RoadNetwork& network, std::span<const Connection> connections) {
    const ShortcutFinder finder(network, connections);
    std::vector<Connection> all;
    for (const Connection& connection : connections) {
        all.push_back(connection);
        for (const uint32_t lane : finder.lanes_beside(connection.movement.to)) {
            if (!finder.needs_shortcut(connection.movement, lane)) continue;
            Connection& shortcut = all.emplace_back(connection);
            shortcut.movement.to = lane;
            shortcut.link.is_shortcut = true;
        }
    }
    return all;
}

}  // namespace throng::sumo
