// The nodes of a field: the crossings of lines that lie close together near obstacles and goals,
// and far apart in the open. A room thus costs the same in a world of any size.
#pragma once

#include <span>
#include <vector>

#include "crowd/floors.hpp"
#include "crowd/route/itineraries.hpp"

namespace throng::crowd {

class Streetscape;

class Axis {
public:
    Axis() = default;
    /// Two lines at least, in rising order.
    explicit Axis(std::vector<double> lines);

    int size() const { return static_cast<int>(lines_.size()); }
    double operator[](int line) const { return lines_[line]; }
    /// m: the part of the axis that is nearest to that line.
    double width(int line) const {
        return (lines_[std::min(line + 1, size() - 1)] - lines_[std::max(line - 1, 0)]) / 2;
    }
    int nearest(double at) const {
        const double bucket = std::clamp((at - lines_.front()) * per_metre_, 0.0, last_bucket_);
        int line = first_[static_cast<size_t>(bucket)];
        while (at > borders_[line]) ++line;
        return line;
    }

private:
    std::vector<double> lines_;
    std::vector<double> borders_;  ///< midway to the next line
    std::vector<int> first_;       ///< by bucket: the line nearest to its start
    double per_metre_ = 0;
    double last_bucket_ = 0;
};

struct Lattice {
    Axis x;
    Axis y;
    double cell = 0;  ///< m between lines near an obstacle

    size_t size() const { return static_cast<size_t>(x.size()) * y.size(); }
    uint32_t index_of(glm::ivec2 node) const { return node.y * x.size() + node.x; }
    glm::ivec2 node_at(uint32_t index) const { return {index % x.size(), index / x.size()}; }
    Point point_at(glm::ivec2 node) const { return {x[node.x], y[node.y]}; }
    Box region() const { return {point_at({0, 0}), point_at({x.size() - 1, y.size() - 1})}; }
    glm::ivec2 nearest(Point p) const { return {x.nearest(p.x), y.nearest(p.y)}; }
    bool has(glm::ivec2 node) const {
        return node.x >= 0 && node.y >= 0 && node.x < x.size() && node.y < y.size();
    }

    /// Calls `visit(node)` for each node in `box`, and perhaps for the next ones outside it.
    template <class Visit>
    void for_each_in(const Box& box, const Visit& visit) const {
        const glm::ivec2 low = nearest(box.min);
        const glm::ivec2 high = nearest(box.max);
        for (int row = low.y; row <= high.y; ++row) {
            for (int column = low.x; column <= high.x; ++column) visit(glm::ivec2(column, row));
        }
    }
};

/// What the walkers' routes are found on.
struct Ground {
    World world;
    const Floors* floors = nullptr;        ///< null if there is only the ground floor
    const Streetscape* streets = nullptr;  ///< null if there are no roads
    double radius = 0;                     ///< of a walker
    double cell = 0;
    size_t most_nodes = 0;  ///< of one field, on all floors

    int lowest_floor() const { return floors ? floors->lowest() : 0; }
    int highest_floor() const { return floors ? floors->highest() : 0; }
    int floor_count() const { return highest_floor() - lowest_floor() + 1; }
    /// Calls `visit(obstacles)` for all that stand on any floor.
    template <class Visit>
    void for_all_obstacles(const Visit& visit) const {
        for (int floor = lowest_floor(); floor <= highest_floor(); ++floor)
            for_each_obstacle_set(world, floors, floor, visit);
    }
};

struct NarrowDoor {
    Point middle;
    double width;
    int floor;
};

/// The gaps between placed walls that a walker fits through, with less than `slack` to spare.
std::vector<NarrowDoor> narrow_doors(const Ground& ground, double slack);

/// Covers the world if the ground's `most_nodes` allow. If not, it covers the surroundings of what is wanted,
/// with a wider cell if need be.
Lattice lay_lattice(const Ground& ground, const Destination& destination);

}  // namespace throng::crowd
