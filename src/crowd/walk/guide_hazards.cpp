// Keeping out of the way of the player's car, and of a long vehicle whose middle cuts a corner.
#include "crowd/walk/guide.hpp"

namespace throng::crowd {
namespace {

// In metres between a walker's body and a hazard. It flees from the first gap, stops at the second, and makes
// for the third.
constexpr double kTooNear = 0.15;
constexpr double kNearEnoughToWait = 0.4;
constexpr double kSafeGap = 0.6;

/// It looks for a safe spot on rings round it.
constexpr int kRings = 14;
constexpr double kRingSpacing = 0.5;  // m
constexpr int kSpotsOnRing = 16;

}  // namespace

bool Guide::is_on_crossing(size_t i) {
    if (!is_in_town(i)) return outing_.streets && kCrossing.of(column(kStreet, i)) != 0;
    Leg& leg = outing_.legs.of(agents_.id[i]);
    follow_link(i, leg);
    return leg.course().crosses();
}

double Guide::gap_to_hazards(size_t i, Point p) {
    double gap = kEndless;
    if (!outing_.hazards->may_be_near(p)) return gap;
    const int8_t own_layer = layer(i);
    const bool is_waited_for = is_on_crossing(i);  // by the traffic
    outing_.hazards->for_each_near(p, [&](const Body& hazard) {
        if (hazard.layer != own_layer || (hazard.speed == 0 && is_waited_for)) return;
        gap = std::min(gap, distance_to(hazard, p) - outing_.params.radius);
    });
    return gap;
}

/// Alarms a walker that is in a hazard. Returns whether it is near one, and may walk into it.
bool Guide::dodge(size_t i, Point p) {
    const double gap = gap_to_hazards(i, p);
    if (gap >= kTooNear) return gap < kEndless && !is_on_crossing(i);
    wishes_.rank[i - chunk_.begin] = kRightOfWay;
    if (is_alarmed(i) && (!is_in_town(i) || is_astray(i))) return false;

    kAlarm.set(agents_.timers[i], kDodgeTicks);
    if (is_on_crossing(i)) return false;
    std::optional<Vec2> way = way_out_of_hazards(i, p, true);
    if (!way && outing_.streets) {
        way = way_out_of_hazards(i, p, false);
        kJaywalks.set(column(kStreet, i), 1);
    }
    kAway.set(column(kPlan, i), bearing_of(way.value_or(agents_.velocity(i))));
    if (is_in_town(i)) kAstray.set(column(kStreet, i), 1);
    return false;
}

std::optional<Vec2> Guide::way_out_of_hazards(size_t i, Point p, bool keeps_off_road) {
    const Surroundings& around = outing_.motion.around;
    const double radius = outing_.params.radius;
    const auto is_in_road = [&](Point spot) {
        bool found = false;
        outing_.streets->for_each_asphalt(
            {spot, spot}, layer(i), [&](const Asphalt& piece) { found = found || piece.depth_at(spot) > 0; });
        return found;
    };
    const bool minds_kerb = keeps_off_road && outing_.streets && !is_in_road(p);
    const auto is_open = [&](Point spot) {
        bool open = around.world.wrap || around.world.bounds.grown(-radius).contains(spot);
        if (around.bodies)
            around.bodies->for_each_near(
                spot, [&](const Body& body) { open = open && distance_to(body, spot) > 0; });
        return open && !(minds_kerb && is_in_road(spot));
    };
    std::array<bool, kSpotsOnRing> is_barred{};
    for (int ring = 1; ring <= kRings; ++ring) {
        std::optional<Vec2> best;
        double widest = kSafeGap;
        for (int n = 0; n < kSpotsOnRing; ++n) {
            const Point way = direction_of(static_cast<Bearing>(n * kBearings / kSpotsOnRing));
            const Point spot = p + way * (ring * kRingSpacing);
            is_barred[n] = is_barred[n] || !is_open(spot);
            const double gap = is_barred[n] ? 0 : gap_to_hazards(i, spot);
            if (gap <= widest) continue;
            is_barred[n] = free_share(around, floor_of(i), p, spot + way * radius) < 1;
            if (is_barred[n]) continue;
            best = way;
            widest = gap;
        }
        if (best) return best;
    }
    return std::nullopt;
}

Vec2 Guide::short_of_hazards(size_t i, Point p, Vec2 wish) {
    if (wish == Vec2()) return wish;
    const double stride = kNearEnoughToWait + outing_.motion.around.outlook.longest_step;
    const double gap = gap_to_hazards(i, p + glm::normalize(Point(wish)) * stride);
    if (gap >= kNearEnoughToWait || gap >= gap_to_hazards(i, p)) return wish;
    wait(i);
    return {};
}

}  // namespace throng::crowd
