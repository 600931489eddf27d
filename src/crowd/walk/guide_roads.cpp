// Walkers on a map who follow no link. The kerb holds them as it does strollers, and they take a crossing
// when their way leads over one and it is open. One whose way leads over the road elsewhere jaywalks: it
// waits for a gap, and the traffic is told where it is.
#include "crowd/walk/guide.hpp"

namespace throng::crowd {
namespace {

// In metres.
constexpr double kProbeStep = 0.5;
constexpr double kStepOff = 1;
/// A way that leads this far into the asphalt does not merely graze it.
constexpr double kIntoRoad = 0.9;
constexpr double kBerth = 0.4;

constexpr int kProbes = 8;

double depth_in(std::span<const Asphalt> asphalt, Point p) {
    double depth = -kEndless;
    for (const Asphalt& piece : asphalt) depth = std::max(depth, piece.depth_at(p));
    return depth;
}

/// A crossing as it lies before someone at one of its ends.
struct Approach {
    Point start;
    Point along;
    double length;
    double half_width;

    Approach(const Crosswalk& it, bool back)
        : start(back ? it.b : it.a),
          along(glm::normalize(back ? it.a - it.b : it.b - it.a)),
          length(glm::distance(it.a, it.b)),
          half_width(it.half_width) {}

    /// How far along it a place is, and how far to its left.
    Point place_of(Point p) const { return {glm::dot(p - start, along), cross(along, p - start)}; }
    Point point_at(double ahead, double left) const { return start + along * ahead + left_of(along) * left; }
};

}  // namespace

Vec2 Guide::mind_roads(size_t i, Point p, Vec2 wish) {
    thread_local std::vector<Asphalt> near;
    near.clear();
    const float radius = outing_.params.radius;
    const double reach = radius + outing_.motion.around.outlook.reach;
    const double sight = std::max(kProbes * kProbeStep, reach);
    if (level_of(i) == 0) {
        outing_.streets->for_each_asphalt(Box::around(p, sight), layer(i), [&](const Asphalt& piece) {
            if (piece.depth_at(p) > -sight) near.push_back(piece);
        });
    }
    const double depth = depth_in(near, p);
    if (const std::optional<Vec2> onward = go_on_crossing(i, p, depth <= -off_kerb())) return *onward;

    // Who flees steps into the road only if that is the one way out.
    const bool may_leave_kerb = is_alarmed(i)
                                    ? kJaywalks.of(column(kStreet, i)) != 0
                                    : is_in_town(i) || !strolls(outing_.itineraries, column(kPlan, i));
    const std::optional<RoadAhead> road =
        may_leave_kerb && !near.empty() && wish != Vec2() ? road_ahead(i, p, wish, near) : std::nullopt;
    const bool is_in_road = depth > -off_kerb() / (kJaywalks.of(column(kStreet, i)) ? 1 : 2);
    if (is_in_road || (road && road->crossing == kNone && road->distance <= kStepOff + kIntoRoad))
        return jaywalk(i, p, wish);
    kJaywalks.set(column(kStreet, i), 0);
    for (const Asphalt& piece : near) {
        const Point offset = nearest_on_segment(p, piece.a, piece.b) - p;
        const double gap = glm::length(offset) - piece.half_width;
        if (gap < reach) add_kerb(i, glm::normalize(offset), static_cast<float>(gap - radius));
    }
    return road && road->crossing != kNone ? ask_to_cross(i, p, wish, *road) : wish;
}

std::optional<Guide::RoadAhead> Guide::road_ahead(size_t i, Point p, Vec2 wish,
                                                  std::span<const Asphalt> near) {
    const Field* field = kHasGoal.of(column(kPlan, i)) && !is_alarmed(i) ? &field_of(i) : nullptr;
    Point heading = glm::normalize(Point(wish));
    for (int probe = 1; probe <= kProbes; ++probe) {
        if (field) heading = field->direction_at(p, 0).value_or(Vec2(heading));
        const Point from = std::exchange(p, p + heading * kProbeStep);
        const bool arrives = field && field->goal_reached(from, p, 0);
        const double depth = depth_in(near, p);
        RoadAhead road{probe * kProbeStep};
        if (depth > 0 && !is_in_town(i) && !is_alarmed(i)) {
            double best = 0.5;
            outing_.streets->for_each_crosswalk(Box::around(p, kBerth), [&](const Crosswalk& it,
                                                                            uint32_t index) {
                const double along = glm::dot(heading, glm::normalize(it.b - it.a));
                if (std::abs(along) <= best || distance_to_segment(p, it.a, it.b) > it.half_width + kBerth)
                    return;
                best = std::abs(along);
                road = {road.distance, index, along < 0};
            });
        }
        if (road.crossing != kNone || depth > (arrives ? 0 : kIntoRoad)) return road;
        if (arrives) break;
    }
    return std::nullopt;
}

Vec2 Guide::ask_to_cross(size_t i, Point p, Vec2 wish, const RoadAhead& road) {
    diary_.crossings.emplace_back(road.crossing, kCrossingWanted);
    if (outing_.open_crossings[road.crossing] == 0) {
        // Having once had to stand, it does not press on into the others.
        const bool stands = is_within(agents_.velocity(i), 4 * kStanding);
        if (road.distance > kStepOff && !stands) return wish;
        wait(i);
        return {};
    }
    if (road.distance > kStepOff + kProbeStep) return wish;
    const Approach crossing(outing_.streets->crosswalks()[road.crossing], road.crosses_back);
    if (std::abs(crossing.place_of(p).y) > crossing.half_width) return Vec2(crossing.start - p) * kOnward;
    kCrossing.set(column(kStreet, i), static_cast<int32_t>(road.crossing + 1));
    kCrossesBack.set(column(kStreet, i), road.crosses_back ? 1 : 0);
    diary_.crossings.emplace_back(road.crossing, kCrossingOccupied);
    return wish;
}

/// None if the walker is on no crossing, or has just left it.
std::optional<Vec2> Guide::go_on_crossing(size_t i, Point p, bool is_off_road) {
    int32_t& street = column(kStreet, i);
    if (kCrossing.of(street) == 0) return std::nullopt;
    const uint32_t index = kCrossing.of(street) - 1;
    const Crosswalk& crosswalk = outing_.streets->crosswalks()[index];
    const Approach crossing(crosswalk, kCrossesBack.of(street) != 0);
    const Point place = crossing.place_of(p);
    if (!crosswalk.is_usable() ||
        (is_off_road && place.x > std::max(crossing.length - kLandingDepth, crossing.length / 2))) {
        street = 0;
        return std::nullopt;
    }
    if (outing_.open_crossings[index] == 0 && turns_back(i, place.x, crossing.length))
        kCrossesBack.set(street, 1 - kCrossesBack.of(street));
    diary_.crossings.emplace_back(index, kCrossingOccupied);
    wishes_.rank[i - chunk_.begin] = kRightOfWay;
    const double room = std::max(crossing.half_width - outing_.params.radius, 0.1);
    keep_to_crossing(i, crossing.along, static_cast<float>(place.y), static_cast<float>(room),
                     static_cast<float>(crossing.length - place.x));
    // It keeps right. Where the kerb curves away, only the crossing's middle reaches it.
    const double left = -std::max(room - kWallSpace, 0.0) * habits_of(agents_.id[i]).x;
    if (place.x >= crossing.length - kLastStep)
        return wish_to_reach(crossing.point_at(crossing.length, 0) - p);
    return Vec2(crossing.point_at(place.x + kKerbZone, left) - p) * kOnward;
}

/// Whether one who is held up `along` a closed crossing now gives up, so as not to keep the traffic waiting.
/// It makes for the nearer end, unless it has run out of patience.
bool Guide::turns_back(size_t i, double along, double length) {
    constexpr double kChance = 0.4;  // in each second
    const float crawl = outing_.params.speed * unpacked(agents_.traits[i]).speed / 4;
    if (gives_up(i)) return true;
    return seconds_begun_ > 0 && is_within(agents_.velocity(i), crawl) && along < length / 2 &&
           random_for(i).chance(kChance * seconds_begun_);
}

Vec2 Guide::jaywalk(size_t i, Point p, Vec2 wish) {
    const float radius = outing_.params.radius;
    const Vec2 heading = glm::normalize(wish == Vec2() ? agents_.velocity(i) + kAtRest / 2 : wish);
    diary_.jaywalkers.push_back({.centre = p,
                                 .heading = heading_of(heading),
                                 .length = 2 * radius,
                                 .width = 2 * radius,
                                 .id = static_cast<uint32_t>(agents_.id[i]),
                                 .layer = layer(i)});
    // At first it is not shown the traffic.
    bool is_clear = kJaywalks.of(column(kStreet, i)) != 0;
    kJaywalks.set(column(kStreet, i), 1);
    const Point ahead = p + Point(heading) * (kBerth + outing_.motion.around.outlook.longest_step);
    outing_.traffic.for_each_near(ahead, [&](const Body& stopping) {
        const double gap = distance_to(stopping, ahead);
        if (stopping.layer == layer(i) && gap < radius + kBerth && gap < distance_to(stopping, p))
            is_clear = false;
    });
    if (is_clear || wish == Vec2()) return wish;
    wait(i);
    return {};
}

}  // namespace throng::crowd
