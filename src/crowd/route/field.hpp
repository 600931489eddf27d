// For every place, the direction of the quickest walk to a destination.
#pragma once

#include <memory>
#include <optional>

#include "core/report.hpp"
#include "crowd/route/congestion.hpp"
#include "crowd/route/itineraries.hpp"

namespace throng::crowd {

/// The ways round the crowds. Both lists are by node, or empty while nobody is in anybody's way.
struct Detours {
    std::vector<uint16_t> delays;
    std::vector<Bearing> bearings;  ///< kNoWay beyond the last walker
    double time = 0;                ///< s on the walkers' clock at which they were found

    void transfer(Archive& archive) { archive("delays", delays, "bearings", bearings, "time", time); }
};

class Field {
public:
    /// Quick: it only lays the lattice.
    Field(std::shared_ptr<const Ground> ground, Destination destination);

    /// Finds the ways with nobody about. It is slow, and runs on this thread alone. If stopped, it leaves the
    /// field of no use.
    void march(const std::stop_token& stop = {});
    /// Finds the detours for the occupants that follow this field, which they know as `own`. Returns the work
    /// that it took, in nodes.
    size_t reroute(std::span<const Occupant> occupants, uint32_t own, double time);

    const Destination& destination() const { return destination_; }
    size_t size() const { return terrain_.size(); }
    bool covers(Point p) const { return terrain_.lattice().region().contains(p); }
    double cell() const { return terrain_.lattice().cell; }
    /// One for each goal that its crowd cannot reach.
    const Messages& dead_ends() const { return dead_ends_; }
    /// One for each crowd that no crossing serves.
    const Messages& warnings() const { return warnings_; }

    /// Of length 1; none if there is no way from there.
    std::optional<Vec2> direction_at(Point p, int32_t level) const {
        const uint32_t index = terrain_.index_of(terrain_.lattice().nearest(p), level);
        const Bearing bearing = bearing_at(index);
        return bearing < kBearings ? direction_of(bearing) : direction_off_nodes(p, level);
    }
    /// The shortest way, if the place is in a corridor and there are detours.
    std::optional<Vec2> way_along_corridor(Point p, int32_t level) const;
    /// The goal on that floor that the move ends in or passes through, or null.
    const NamedArea* goal_reached(Point from, Point to, int floor) const;
    std::vector<Point> path(Point from, int32_t level) const;

    const Detours& detours() const { return detours_; }
    void set_detours(Detours detours);

private:
    Bearing bearing_at(uint32_t index) const {
        return detours_.bearings.empty() || detours_.bearings[index] == kNoWay ? shortest_[index]
                                                                               : detours_.bearings[index];
    }
    std::vector<uint32_t> nodes_in(const NamedArea& start) const;
    void find_dead_ends(std::span<const std::vector<uint32_t>> goal_nodes);
    std::optional<Vec2> direction_off_nodes(Point p, int32_t level) const;
    Vec2 direction_into_goal(Point p, int floor) const;

    std::shared_ptr<const Ground> ground_;
    Destination destination_;
    Terrain terrain_;
    std::vector<Box> goal_boxes_;
    std::vector<uint32_t> goal_nodes_;
    std::vector<Bearing> shortest_;  ///< by node
    std::vector<Lie> lies_;          ///< by node, while there are detours
    Detours detours_;
    Messages dead_ends_;
    Messages warnings_;
};

}  // namespace throng::crowd
