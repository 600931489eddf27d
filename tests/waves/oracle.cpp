#include "waves/oracle.hpp"

#include <algorithm>

#include "core/angle.hpp"

namespace throng::test {
namespace {

constexpr double kDoubt = 2e-5;    // rad
constexpr double kNothing = 1e-9;  // rad: the oracle's own rounding

double angle_to(Point p) {
    return std::atan2(p.y, p.x);
}

/// Takes the directions from `from` anticlockwise over `span`.
void remove_span(std::vector<Arc>& arcs, double from, double span) {
    if (span < kNothing) return;
    for (const double turn : {-kTau, 0.0, kTau}) {
        const Arc gap{from + turn, from + turn + span};
        for (size_t i = 0, count = arcs.size(); i < count; ++i) {
            const Arc arc = arcs[i];
            if (gap.start >= arc.end || gap.end <= arc.start) continue;
            arcs[i] = {arc.start, gap.start};
            arcs.push_back({gap.end, arc.end});
        }
        std::erase_if(arcs, [](const Arc& arc) { return arc.end - arc.start < kNothing; });
    }
}

void remove_wall(std::vector<Arc>& arcs, const Wall& wall, double radius) {
    const Point along = wall.b - wall.a;
    const double a = glm::dot(along, along);
    const double b = glm::dot(wall.a, along);
    const double discriminant = b * b - a * (glm::dot(wall.a, wall.a) - radius * radius);
    if (discriminant <= 0) return;
    const double enter = std::max((-b - std::sqrt(discriminant)) / a, 0.0);
    const double leave = std::min((-b + std::sqrt(discriminant)) / a, 1.0);
    if (enter >= leave) return;
    const double first = angle_to(wall.a + along * enter);
    const double turn = wrap_signed(angle_to(wall.a + along * leave) - first);
    remove_span(arcs, std::min(first, first + turn), std::abs(turn));
}

bool any_holds(std::span<const Arc> arcs, double angle) {
    return std::ranges::any_of(arcs, [&](const Arc& arc) { return arc.start <= angle && angle <= arc.end; });
}

bool is_near_an_end(std::span<const Arc> arcs, double angle) {
    const bool crosses_seam = any_holds(arcs, -kPi) && any_holds(arcs, kPi);
    const auto is_near = [&](double end) {
        return std::abs(wrap_signed(end - angle)) < kDoubt && (!crosses_seam || std::abs(end) != kPi);
    };
    return std::ranges::any_of(arcs, [&](const Arc& arc) { return is_near(arc.start) || is_near(arc.end); });
}

void remove_rock_by_centre(std::vector<Arc>& arcs, const Rock& rock) {
    const double bearing = angle_to(rock.at);
    const auto holder =
        std::ranges::find_if(arcs, [&](const Arc& arc) { return any_holds({&arc, 1}, bearing); });
    if (holder == arcs.end()) return;
    // The arc that holds the centre goes on beyond the seam, if another meets it there.
    const Arc held = *holder;
    const auto [others, end] = std::ranges::partition(arcs, [&](const Arc& arc) {
        return arc.start == held.start || (held.end == kPi && arc.start == -kPi) ||
               (held.start == -kPi && arc.end == kPi);
    });
    std::vector<Arc> cut(arcs.begin(), others);
    arcs.erase(arcs.begin(), others);
    const double half = std::atan2(rock.radius, glm::length(rock.at));
    remove_span(cut, bearing - half, 2 * half);
    arcs.insert(arcs.end(), cut.begin(), cut.end());
}

double contact_of(const Rock& rock) {
    return glm::length(rock.at) - rock.radius;
}

}  // namespace

std::vector<Point> laps_within(const World& world, double reach) {
    if (!world.wrap) return {Point(0)};
    const glm::ivec2 most = glm::ivec2(reach / world.bounds.size()) + 2;
    std::vector<Point> shifts;
    for (int y = -most.y; y <= most.y; ++y) {
        for (int x = -most.x; x <= most.x; ++x) shifts.push_back(Point(x, y) * world.bounds.size());
    }
    return shifts;
}

Oracle::Oracle(const World& world, Point origin, double reach, RockShadow shadow) : shadow_(shadow) {
    for (const Point lap : laps_within(world, reach)) {
        const Point from = origin - lap;
        for (const auto walls : {world.obstacles.building_walls(), world.obstacles.placed_walls()}) {
            for (const Wall& wall : walls) {
                if (distance_to_segment(from, wall.a, wall.b) <= reach)
                    walls_.push_back({wall.a - from, wall.b - from});
            }
        }
        for (const Rock& rock : world.obstacles.rocks()) {
            const Rock seen{rock.at - from, rock.radius};
            if (contact_of(seen) >= 0 && contact_of(seen) <= reach) rocks_.push_back(seen);
        }
    }
    std::ranges::sort(rocks_, {}, contact_of);
}

std::optional<std::vector<Arc>> Oracle::arcs_at(double radius) const {
    std::vector<Arc> arcs{{-kPi, kPi}};
    for (const Rock& rock : rocks_) {
        if (contact_of(rock) > radius) break;
        if (shadow_ == RockShadow::Exact) {
            const double half = std::asin(rock.radius / glm::length(rock.at));
            remove_span(arcs, angle_to(rock.at) - half, 2 * half);
            continue;
        }
        if (!any_holds(arcs, angle_to(rock.at)) && !is_near_an_end(arcs, angle_to(rock.at))) continue;
        for (const Wall& wall : walls_) remove_wall(arcs, wall, contact_of(rock));
        if (is_near_an_end(arcs, angle_to(rock.at))) return std::nullopt;
        remove_rock_by_centre(arcs, rock);
    }
    for (const Wall& wall : walls_) remove_wall(arcs, wall, radius);
    std::ranges::sort(arcs, {}, &Arc::start);
    return arcs;
}

std::optional<bool> Oracle::reaches(Point offset) const {
    constexpr double kDoubtfulDepth = 2e-4;  // m
    std::optional<bool> answer;
    for (const double depth : {-kDoubtfulDepth, kDoubtfulDepth}) {
        const auto arcs = arcs_at(glm::length(offset) + depth);
        if (!arcs || is_near_an_end(*arcs, angle_to(offset))) return std::nullopt;
        const bool held = any_holds(*arcs, angle_to(offset));
        if (answer.value_or(held) != held) return std::nullopt;
        answer = held;
    }
    return answer;
}

double largest_difference(std::span<const Arc> a, std::span<const Arc> b) {
    std::vector<double> ends;
    for (const auto arcs : {a, b}) {
        for (const Arc& arc : arcs) ends.insert(ends.end(), {arc.start, arc.end});
    }
    std::ranges::sort(ends);
    // Both sets are in order.
    const auto holds = [](std::span<const Arc> arcs, double angle) {
        const auto arc = std::ranges::lower_bound(arcs, angle, {}, &Arc::end);
        return arc != arcs.end() && arc->start <= angle;
    };
    double largest = 0;
    for (size_t i = 1; i < ends.size(); ++i) {
        const double middle = (ends[i - 1] + ends[i]) / 2;
        if (holds(a, middle) != holds(b, middle)) largest = std::max(largest, ends[i] - ends[i - 1]);
    }
    return largest;
}

size_t count_leaks(std::span<const Arc> arcs, std::span<const Arc> expected) {
    return std::ranges::count_if(arcs, [&](const Arc& arc) {
        return std::ranges::none_of(
            expected, [&](const Arc& other) { return arc.start <= other.end && other.start <= arc.end; });
    });
}

}  // namespace throng::test
