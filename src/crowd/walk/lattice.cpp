#include "crowd/walk/lattice.hpp"

#include <array>

namespace throng::crowd {
namespace {

/// By how much the spacing grows with the distance from the nearest obstacle.
constexpr double kSpacingGrowth = 0.2;
constexpr double kFewestLines = 200;
constexpr double kLeastLineGap = 0.004;  // m
/// m: how far beyond the crowds and goals a way is still sought, in a world too large to cover.
constexpr double kDetourMargin = 150;

using Interval = std::pair<double, double>;

/// For each axis, where the lines must be close.
class FineParts {
public:
    void add(const Box& box) {
        for (int axis = 0; axis < 2; ++axis) parts_[axis].emplace_back(box.min[axis], box.max[axis]);
    }
    /// Nothing changes along a segment that runs with an axis, but at its ends.
    void add(Point a, Point b, double margin) {
        if (a.x != b.x && a.y != b.y) {
            add(Box::spanning(a, b).grown(margin));
        } else {
            for (const Point end : {a, b}) add(Box::around(end, margin));
        }
    }
    void sort() {
        for (std::vector<Interval>& parts : parts_) std::ranges::sort(parts);
    }

    std::vector<double> lines(int axis, const Box& region, double cell) const {
        const double widest = std::max(cell, region.size()[axis] / kFewestLines);
        std::vector<double> lines{region.min[axis]};
        auto next = parts_[axis].begin();
        double fine_until = -std::numeric_limits<double>::infinity();
        do {
            const double at = lines.back();
            for (; next != parts_[axis].end() && next->first <= at; ++next)
                fine_until = std::max(fine_until, next->second);
            double distance = std::max(0.0, at - fine_until);
            if (next != parts_[axis].end()) distance = std::min(distance, next->first - at);
            lines.push_back(at + std::min(widest, cell + kSpacingGrowth * distance));
        } while (lines.back() < region.max[axis]);
        return lines;
    }

private:
    std::array<std::vector<Interval>, 2> parts_;
};

FineParts fine_parts_of(const World& world, const LatticeOrder& order, const Box& region) {
    const double margin = order.radius + 3 * order.cell;
    FineParts fine;
    world.obstacles.for_each_wall(region, [&](const Wall& wall) { fine.add(wall.a, wall.b, margin); });
    world.obstacles.for_each_rock(region,
                                  [&](const Rock& r) { fine.add(Box::around(r.at, r.radius + margin)); });
    for (const Polygon& goal : order.goals) {
        for (size_t n = 0; n < goal.size(); ++n)
            fine.add(goal[n], goal[(n + 1) % goal.size()], 2 * order.cell);
    }
    for (const Point corner : {world.bounds.min, world.bounds.max}) fine.add(Box::around(corner, margin));
    fine.sort();
    return fine;
}

/// The middles of the gaps that a walker fits through, but that could fall between two lines.
std::vector<Point> narrow_doors(const World& world, const LatticeOrder& order) {
    const double widest = 2 * (order.radius + order.cell);
    std::vector<Point> doors;
    for (const Wall& wall : world.obstacles.placed_walls()) {
        for (const Point jamb : {wall.a, wall.b}) {
            world.obstacles.for_each_wall(Box::around(jamb, widest), [&](const Wall& other) {
                const Point across = nearest_on_segment(jamb, other.a, other.b);
                const double width = glm::distance(jamb, across);
                if (width > 2 * order.radius && width < widest) doors.push_back((jamb + across) / 2.0);
            });
        }
    }
    return doors;
}

Axis axis_through(std::vector<double> lines, std::span<const Point> doors, int axis) {
    const Interval ends(lines.front(), lines.back());
    for (const Point door : doors) lines.push_back(std::clamp(door[axis], ends.first, ends.second));
    std::ranges::sort(lines);
    lines.erase(std::ranges::unique(lines, [](double a, double b) { return b - a < kLeastLineGap; }).begin(),
                lines.end());
    return Axis(std::move(lines));
}

}  // namespace

Axis::Axis(std::vector<double> lines) : lines_(std::move(lines)), first_(8 * lines_.size()) {
    for (size_t n = 1; n < lines_.size(); ++n) borders_.push_back((lines_[n - 1] + lines_[n]) / 2);
    borders_.push_back(std::numeric_limits<double>::infinity());
    last_bucket_ = static_cast<double>(first_.size() - 1);
    per_metre_ = last_bucket_ / (lines_.back() - lines_.front());
    int line = 0;
    for (size_t bucket = 0; bucket < first_.size(); ++bucket) {
        while (lines_.front() + static_cast<double>(bucket) / per_metre_ > borders_[line]) ++line;
        first_[bucket] = line;
    }
}

Lattice lay_lattice(const World& world, const LatticeOrder& order) {
    Box region = world.bounds;
    FineParts fine = fine_parts_of(world, order, region);
    double cell = order.cell;
    const auto is_too_large = [&] {
        return fine.lines(0, region, cell).size() * fine.lines(1, region, cell).size() > order.most_nodes;
    };
    if (is_too_large()) {
        const Box near = order.wanted.grown(kDetourMargin);
        region = {glm::max(region.min, near.min), glm::min(region.max, near.max)};
        fine = fine_parts_of(world, order, region);
    }
    while (is_too_large()) cell *= 1.1;
    std::vector<Point> doors = narrow_doors(world, order);
    // So many that they would swamp the lattice: a finer cell then serves better.
    if (doors.size() * doors.size() > order.most_nodes) doors.clear();
    return {axis_through(fine.lines(0, region, cell), doors, 0),
            axis_through(fine.lines(1, region, cell), doors, 1), cell};
}

}  // namespace throng::crowd
