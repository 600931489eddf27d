#include "crowd/floors.hpp"

#include "core/angle.hpp"
#include "core/body.hpp"
#include "core/error.hpp"

namespace throng::crowd {
namespace {

constexpr double kStairTolerance = 0.01;  // m
constexpr double kStairCell = 4;          // m

Body footprint_of(const Stair& stair) {
    return {.centre = (stair.foot + stair.head) / 2.0,
            .heading = static_cast<float>(heading_of(stair.head - stair.foot)),
            .length = static_cast<float>(stair.length()),
            .width = static_cast<float>(stair.width)};
}

bool lie_alike(const Stair& a, const Stair& b) {
    return std::max({glm::distance(a.foot, b.foot), glm::distance(a.head, b.head),
                     std::abs(a.width - b.width)}) <= kStairTolerance;
}

void require_apart(std::span<const Stair> stairs, size_t first, size_t second) {
    const Stair& a = stairs[first];
    const Stair& b = stairs[second];
    const int rise = std::abs(a.floor - b.floor);
    if (rise > 1 || (rise == 1 && lie_alike(a, b))) return;
    if (overlap_depth(footprint_of(a), footprint_of(b)) <= kStairTolerance) return;
    throw InputError(
        "stairs {} and {} run into each other on floor {}, near ({:.1f}, {:.1f}); they may lie side by side, "
        "or "
        "exactly one above the other",
        first + 1, second + 1, std::max(a.floor, b.floor), b.foot.x, b.foot.y);
}

}  // namespace

std::string on_floor(int floor) {
    return floor == 0 ? "" : fmt::format(" on floor {}", floor);
}

std::optional<double> share_up(const Stair& stair, Point p) {
    const Point run = stair.head - stair.foot;
    const double share = glm::dot(p - stair.foot, run) / glm::dot(run, run);
    const bool between_sides = std::abs(cross(run, p - stair.foot)) <= stair.width / 2 * stair.length();
    return between_sides && share >= 0 && share <= 1 ? std::optional(share) : std::nullopt;
}

Floors::Floors(const WalkerSetup& setup) : stairs_(setup.stairs) {
    std::tie(lowest_, highest_) = setup.floors();
    std::vector<Box> boxes;
    for (const Stair& stair : stairs_) boxes.push_back(bounds_of(stair.corners()));
    grid_ = BoxGrid(boxes, kStairCell);

    std::vector<std::vector<Wall>> walls(highest_ - lowest_ + 1);
    const auto add = [&](int floor, std::span<const Point> points) {
        for (const Wall& wall : walls_along(points)) walls[floor - lowest_].push_back(wall);
    };
    for (const FloorWall& wall : setup.walls) add(wall.floor, wall.points);
    for (size_t n = 0; n < stairs_.size(); ++n) {
        grid_.for_each(boxes[n], [&](uint32_t other) {
            if (other < n) require_apart(stairs_, other, n);
        });
        const Stair& stair = stairs_[n];
        const auto [head_right, head_left, foot_left, foot_right] = stair.corners();
        for (const int floor : {stair.floor, stair.floor + 1}) {
            add(floor, std::array{foot_right, head_right});
            add(floor, std::array{foot_left, head_left});
        }
        if (!is_stacked(stair, -1)) add(stair.floor, std::array{head_right, head_left});
        if (!is_stacked(stair, 1)) add(stair.floor + 1, std::array{foot_right, foot_left});
        shortest_stair_ = std::min(shortest_stair_, stair.length());
    }
    for (const std::vector<Wall>& own : walls) walls_.emplace_back().add({}, own);
}

bool Floors::is_stacked(const Stair& stair, int rise) const {
    bool found = false;
    grid_.for_each(Box::around(stair.foot, kStairTolerance), [&](uint32_t other) {
        found = found || (stairs_[other].floor == stair.floor + rise && lie_alike(stair, stairs_[other]));
    });
    return found;
}

bool Floors::is_in_stairwell(Point p, int floor) const {
    bool found = false;
    grid_.for_each({p, p}, [&](uint32_t n) {
        const Stair& stair = stairs_[n];
        found = found || ((stair.floor == floor || stair.floor + 1 == floor) && share_up(stair, p));
    });
    return found;
}

const Stair* Floors::stair_under(Point p, int32_t level) const {
    const int floor = floor_at(level);
    const int32_t above = level - floor * kStorey;
    const Stair* found = nullptr;
    grid_.for_each({p, p}, [&](uint32_t n) {
        const std::optional<double> share = share_up(stairs_[n], p);
        if (!share) return;
        const bool leads_up = above == 0 ? *share < 0.5 : above > 0;
        if (stairs_[n].floor == (leads_up ? floor : floor - 1)) found = &stairs_[n];
    });
    return found;
}

int32_t Floors::level_after_step(Point to, int32_t level) const {
    const Stair* stair = stair_under(to, level);
    if (!stair) return floor_at(level) * kStorey;
    const auto above_foot = static_cast<int32_t>(share_up(*stair, to).value_or(0) * kStorey);
    return stair->floor * kStorey + std::clamp(above_foot, 1, kStorey - 1);
}

double Floors::longest_step(double radius) const {
    return std::max(shortest_stair_ * kOutOfSight / kStorey / 2 - radius, 0.05);
}

}  // namespace throng::crowd
