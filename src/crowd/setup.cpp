#include "crowd/setup.hpp"

#include <algorithm>

#include "core/validate.hpp"

namespace throng {

std::array<Point, 4> Stair::corners() const {
    const Point left = left_of(head - foot) * (width / 2 / length());
    return {head - left, head + left, foot + left, foot - left};
}

double Distribution::draw(Random& random) const {
    // A range that holds hardly any of the distribution gets its nearer end.
    constexpr int kDraws = 1000;
    if (shape == Shape::Uniform) return random.uniform(min, max);
    const double log_variance = mean > 0 ? std::log1p(deviation * deviation / (mean * mean)) : 0;
    double value = mean;
    for (int n = 0; n < kDraws; ++n) {
        value = shape == Shape::Normal
                    ? mean + deviation * random.normal()
                    : mean * std::exp(std::sqrt(log_variance) * random.normal() - log_variance / 2);
        if (value >= min && value <= max) return value;
    }
    return value > max ? max : min;
}

std::pair<int, int> WalkerSetup::floors() const {
    std::pair range(0, 0);
    const auto add = [&](const auto& items, int rise = 0) {
        for (const auto& item : items)
            range = {std::min(range.first, item.floor), std::max(range.second, item.floor + rise)};
    };
    add(crowds);
    add(goals);
    add(lines);
    add(areas);
    add(walls);
    add(stairs, 1);
    return range;
}

void validate(const WalkerSetup& setup) {
    constexpr Expect kCrowd("a crowd, a goal, a stair or a gauge");
    for (const Crowd& crowd : setup.crowds) {
        kCrowd.places(crowd.area, 3);
        kCrowd.within(0, 1e4, crowd.rate);
        kCrowd.up_to(1000, crowd.heading.value_or(0));
        kCrowd.within(0, 2, crowd.speed_factor);
        for (const Distribution& it : {crowd.delay, crowd.speed.value_or(crowd.delay)}) {
            kCrowd.within(0, 1e6, it.min, it.max, it.mean, it.deviation);
            kCrowd.kind(it.shape, Distribution::Shape::LogNormal);
        }
    }
    for (const NamedArea& goal : setup.goals) kCrowd.places(goal.area, 3);
    for (const NamedArea& area : setup.areas) kCrowd.places(area.area, 3);
    for (const MeasuringLine& line : setup.lines) kCrowd.place(line.a, line.b);
    for (const FloorWall& wall : setup.walls) kCrowd.places(wall.points, 0);
    for (const Stair& stair : setup.stairs) {
        kCrowd.place(stair.foot, stair.head);
        kCrowd.within(Stair::kShortest, kFurthestSaved, stair.length());
        kCrowd.within(0.05, 100, stair.width, stair.speed_up, stair.speed_down);
        kCrowd.within(kLowestFloor, kHighestFloor, stair.floor);
    }
    const auto [lowest, highest] = setup.floors();
    kCrowd.within(kLowestFloor, kHighestFloor, lowest, highest);
}

}  // namespace throng
