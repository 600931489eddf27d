#include "crowd/route/lattice.hpp"

#include <array>

namespace throng::crowd {
namespace {

/// By how much the spacing grows with the distance from the nearest obstacle.
constexpr double kSpacingGrowth = 0.2;
constexpr double kFewestLines = 100;
/// m: a spacing at which neither a pavement nor someone who stands falls between two lines.
constexpr double kCloseSpacing = 0.4;
constexpr size_t kFewestNodes = 100;
constexpr double kLeastLineGap = 0.004;  // m
/// m: how far beyond the crowds and goals a way is still sought, in a world too large to cover.
constexpr double kDetourMargin = 150;

using Interval = std::pair<double, double>;

/// For each axis, where the lines must be close.
class FineParts {
public:
    FineParts(double widest, const Box& busy) : widest_(widest), busy_(busy) {}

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
        const double widest = std::max(cell, std::min(widest_, region.size()[axis] / kFewestLines));
        const double close = std::max({cell, kCloseSpacing, busy_.size()[axis] / kFewestLines});
        std::vector<double> lines{region.min[axis]};
        auto next = parts_[axis].begin();
        double fine_until = -std::numeric_limits<double>::infinity();
        do {
            const double at = lines.back();
            for (; next != parts_[axis].end() && next->first <= at; ++next)
                fine_until = std::max(fine_until, next->second);
            double distance = std::max(0.0, at - fine_until);
            if (next != parts_[axis].end()) distance = std::min(distance, next->first - at);
            const double from_busy = std::max({busy_.min[axis] - at, at - busy_.max[axis], 0.0});
            lines.push_back(at + std::min({widest, cell + kSpacingGrowth * distance,
                                           close + kSpacingGrowth * from_busy}));
        } while (lines.back() < region.max[axis]);
        return lines;
    }

private:
    double widest_;
    Box busy_;
    std::array<std::vector<Interval>, 2> parts_;
};

FineParts fine_parts_of(const Ground& ground, const Destination& destination, const Box& region) {
    Box busy;
    for (const NamedArea& start : destination.starts) busy.add(bounds_of(start.area));
    for (const NamedArea& goal : destination.goals) busy.add(bounds_of(goal.area));
    const double margin = ground.radius + 3 * ground.cell;
    FineParts fine(ground.streets ? kCloseSpacing : INFINITY, busy);
    ground.for_all_obstacles([&](const Obstacles& obstacles) {
        obstacles.for_each_wall(region, [&](const Wall& wall) { fine.add(wall.a, wall.b, margin); });
        obstacles.for_each_rock(region,
                                [&](const Rock& r) { fine.add(Box::around(r.at, r.radius + margin)); });
    });
    for (const NamedArea& goal : destination.goals) {
        for (size_t n = 0; n < goal.area.size(); ++n)
            fine.add(goal.area[n], goal.area[(n + 1) % goal.area.size()], 2 * ground.cell);
    }
    for (const Point corner : {ground.world.bounds.min, ground.world.bounds.max})
        fine.add(Box::around(corner, margin));
    fine.sort();
    return fine;
}

Axis axis_through(std::vector<double> lines, std::span<const NarrowDoor> doors, int axis) {
    const Interval ends(lines.front(), lines.back());
    for (const NarrowDoor& door : doors)
        lines.push_back(std::clamp(door.middle[axis], ends.first, ends.second));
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

std::vector<NarrowDoor> narrow_doors(const Ground& ground, double slack) {
    const double widest = 2 * ground.radius + slack;
    std::vector<NarrowDoor> doors;
    const auto look_from = [&](Point jamb, const Obstacles& obstacles, int floor) {
        obstacles.for_each_wall(Box::around(jamb, widest), [&](const Wall& other) {
            const Point across = nearest_on_segment(jamb, other.a, other.b);
            const double width = glm::distance(jamb, across);
            if (width > 2 * ground.radius && width < widest)
                doors.push_back({(jamb + across) / 2.0, width, floor});
        });
    };
    for (int floor = ground.lowest_floor(); floor <= ground.highest_floor(); ++floor) {
        for_each_obstacle_set(ground.world, ground.floors, floor, [&](const Obstacles& obstacles) {
            for (const Wall& wall : obstacles.placed_walls()) {
                for (const Point jamb : {wall.a, wall.b}) look_from(jamb, obstacles, floor);
            }
        });
    }
    return doors;
}

Lattice lay_lattice(const Ground& ground, const Destination& destination) {
    const size_t most_nodes = std::max(ground.most_nodes / ground.floor_count(), kFewestNodes);
    Box region = ground.world.bounds;
    FineParts fine = fine_parts_of(ground, destination, region);
    double cell = ground.cell;
    const auto is_too_large = [&] {
        return fine.lines(0, region, cell).size() * fine.lines(1, region, cell).size() > most_nodes;
    };
    if (is_too_large()) {
        const Box near = destination.wanted.grown(kDetourMargin);
        region = {glm::max(region.min, near.min), glm::min(region.max, near.max)};
        fine = fine_parts_of(ground, destination, region);
    }
    while (is_too_large()) cell *= 1.1;
    // These could fall between two lines.
    std::vector<NarrowDoor> doors = narrow_doors(ground, 2 * ground.cell);
    // So many that they would swamp the lattice: a finer cell then serves better.
    if (doors.size() * doors.size() > most_nodes) doors.clear();
    return {axis_through(fine.lines(0, region, cell), doors, 0),
            axis_through(fine.lines(1, region, cell), doors, 1), cell};
}

}  // namespace throng::crowd
