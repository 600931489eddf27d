// Distance fields: for every place, the direction of the shortest walk to a set of goals.
#pragma once

#include <optional>
#include <stop_token>
#include <vector>

#include "core/report.hpp"
#include "crowd/setup.hpp"
#include "crowd/walk/bearing.hpp"
#include "crowd/walk/lattice.hpp"

namespace throng::crowd {

/// The setup's goals, resolved. Crowds with the same goals share a field.
struct Errands {
    WalkerSetup setup;
    std::vector<Polygon> goals;
    std::vector<std::vector<uint32_t>> goals_of_field;
    std::vector<uint32_t> field_of_crowd;  ///< kNone for one without goals

    /// Throws InputError for an unknown goal, or an area outside the world.
    Errands(const World& world, WalkerSetup the_setup);

    /// "crowd 'east stand'", or "source 3" if it has no name.
    std::string label(size_t crowd) const;
};

class DistanceFields {
public:
    /// Quick: it only lays the lattice. Keeps a copy of the world, and refers to `errands`.
    DistanceFields(World world, const Errands& errands, double radius, double cell);

    /// Slow, and runs on this thread alone. If stopped, it leaves the fields of no use.
    void march(const std::stop_token& stop = {});

    /// Nodes, over all fields.
    size_t size() const { return lattice_.size() * errands_.goals_of_field.size(); }
    double cell() const { return lattice_.cell; }
    /// One for each goal that its crowd cannot reach.
    const Messages& dead_ends() const { return dead_ends_; }

    /// Of length 1; none if there is no way from there.
    std::optional<Vec2> direction_at(uint32_t field, Point p) const {
        const Bearing bearing = bearings_[field][lattice_.index_of(lattice_.nearest(p))];
        return bearing < kBearings ? direction_of(bearing) : direction_off_nodes(field, p);
    }
    /// Whether the move ends in one of the field's goals, or passes through one.
    bool arrives(uint32_t field, Point from, Point to) const;
    std::vector<Point> path(uint32_t field, Point from) const;

private:
    std::optional<Vec2> direction_off_nodes(uint32_t field, Point p) const;
    Vec2 direction_into_goal(uint32_t field, Point p) const;

    World world_;
    const Errands& errands_;
    double radius_;
    Lattice lattice_;
    std::vector<Box> goal_boxes_;
    std::vector<std::vector<Bearing>> bearings_;  ///< by field and node
    Messages dead_ends_;
};

}  // namespace throng::crowd
