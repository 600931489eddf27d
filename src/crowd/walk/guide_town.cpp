// Strolling on a map's ways: from link to link by the signposts, and over a crossing only while it is open.
#include "crowd/walk/guide.hpp"

namespace throng::crowd {
namespace {

// In metres.
constexpr float kTurnEarly = 1;
constexpr float kLookAlong = 3;
constexpr float kKerbZone = 2.5F;
constexpr float kWaitingDepth = 1.1F;
constexpr float kOffKerb = 0.15F;
constexpr float kSettled = 0.35F;
/// A stroller ends its trip up to this far short of the place, so that they do not all gather on one spot.
constexpr uint32_t kPlaceSize = 40;

/// A walker passes no more links than this in one step; many are very short.
constexpr int kLinksPerStep = 4;

/// Numbers from 0 to 1 that stay with a walker.
Vec2 habits_of(int32_t id) {
    const uint64_t bits = scramble(static_cast<uint32_t>(id) + 1ULL);
    return Vec2(bits & 0xffffU, bits >> 16U & 0xffffU) * (1.0F / 65535);
}

bool is_within(Vec2 offset, float distance) {
    return glm::dot(offset, offset) < distance * distance;
}

bool has_passed(const Course& course, Point p) {
    const Vec2 left = course.to_end(p);
    const float ahead = glm::dot(left, course.along);
    if (course.crosses()) return ahead <= 0;
    return ahead < kTurnEarly / 3 || is_within(left, kTurnEarly);
}

bool is_at_crossing(const Leg& leg, Point p) {
    return leg.leads_to_crossing() &&
           (is_within(leg.course().to_end(p), kKerbZone) || has_passed(leg.course(), p));
}

}  // namespace

Vec2 Guide::stroll_in_town(size_t i) {
    // The legs of neighbours in the population lie far apart in memory, so those of the next walkers are sent
    // for.
    constexpr size_t kLead = 8;
    const auto has_leg = [&](size_t other) { return other < chunk_.end && is_in_town(other); };
    if (has_leg(i + 2 * kLead)) outing_.legs.prefetch_place(agents_.id[i + 2 * kLead]);
    if (has_leg(i + kLead)) outing_.legs.prefetch_leg(agents_.id[i + kLead]);

    kAtKerb.set(column(kPlan, i), 0);
    Leg& leg = outing_.legs.of(agents_.id[i]);
    follow_link(i, leg);
    if (!leg.course().crosses() && gives_up(i)) {
        column(kLink, i) = static_cast<int32_t>(outing_.town->ways.reverse_of(column(kLink, i)));
        kRoute.set(column(kPlan, i), static_cast<int32_t>(random_for(i).below(kRoutes)));
        follow_link(i, leg);
    }
    const Point p = position(i);
    std::optional<Vec2> wish;
    if (has_passed(leg.course(), p) || is_at_crossing(leg, p)) {
        wish = pass_links(i, p, leg);
        follow_link(i, leg);
    }
    const Vec2 at = leg.course().from_start(p);
    keep_to_way(i, at, leg);
    if (leg.course().crosses()) {
        diary_.crossings.emplace_back(leg.course().crossing, kCrossingOccupied);
        wishes_.rank[i - chunk_.begin] = kRightOfWay;
    }
    if (is_lingering(i)) return {};
    return wish ? *wish : aim_along(i, at, leg.course());
}

/// Goes on to the next link as long as it has passed its own. Returns a wish only at either end of a
/// crossing.
std::optional<Vec2> Guide::pass_links(size_t i, Point p, Leg& leg) {
    const Ways& ways = outing_.town->ways;
    for (int passed = 0; passed < kLinksPerStep && !is_lingering(i); ++passed) {
        follow_link(i, leg);
        const Course& course = leg.course();
        const uint32_t next = next_link(i, leg);
        if (is_at_crossing(leg, p) && next == leg.onward().link) return approach_crossing(i, p, leg.onward());
        if (!has_passed(course, p)) break;
        if (next == kNone) {
            kRoute.set(column(kPlan, i), static_cast<int32_t>(random_for(i).below(kRoutes)));
            linger(i);
            break;
        }
        // Where the kerb curves away, only the crossing's middle reaches it.
        if (course.crosses() &&
            !ways.is_off_asphalt(ways.links[next], p, std::min(kOffKerb, outing_.params.radius)))
            return course.to_end(p) * kOnward;
        column(kLink, i) = static_cast<int32_t>(next);
    }
    return std::nullopt;
}

/// The link to take at the end of the leg, or kNone if the trip ends there.
uint32_t Guide::next_link(size_t i, const Leg& leg) {
    const Course& onward = leg.onward();
    if (!is_alarmed(i) && !leg.course().crosses()) {
        const bool near = static_cast<float>(leg.metres_left()) < habits_of(agents_.id[i]).y * kPlaceSize &&
                          float_in(column(kWalked, i)) > kPlaceSize;
        return near ? kNone : onward.link;
    }
    if (!is_alarmed(i) && onward.link != kNone && !onward.crosses()) return onward.link;

    // It hurries, or must leave a crossing first: any link will do that keeps off the road.
    const Ways& ways = outing_.town->ways;
    const Vec2 wanted = is_alarmed(i) ? away(i) : leg.course().along;
    uint32_t best = ways.reverse_of(leg.course().link);
    float most = -std::numeric_limits<float>::infinity();
    for (const uint32_t index : ways.links_from(ways.links[leg.course().link].to)) {
        const WayLink& other = ways.links[index];
        const float gain = glm::dot(other.along, wanted) * other.length;
        if (other.crossing != kNone || gain <= most) continue;
        best = index;
        most = gain;
    }
    return best;
}

Vec2 Guide::approach_crossing(size_t i, Point p, const Course& crossing) {
    const Vec2 to_kerb = -crossing.from_start(p);
    diary_.crossings.emplace_back(crossing.crossing, kCrossingWanted);
    const float room = std::max(0.1F, crossing.half_width - outing_.params.radius);
    if (outing_.open_crossings[crossing.crossing] != 0) {
        if (!is_within(to_kerb, room)) return glm::normalize(to_kerb) * kOnward;
        column(kLink, i) = static_cast<int32_t>(crossing.link);
        return aim_along(i, -to_kerb, crossing);
    }
    // Each waits on its own spot, on the side that it will cross on.
    kAtKerb.set(column(kPlan, i), 1);
    kImpatience.set(agents_.timers[i], 0);
    const Vec2 habits = habits_of(agents_.id[i]);
    const Vec2 way =
        to_kerb - left_of(crossing.along) * (room * habits.x) - crossing.along * (kWaitingDepth * habits.y);
    // Having once had to stand, it stays where it is, and does not press on into the others.
    const bool stands = glm::dot(agents_.velocity(i), way) < 4 * kStanding * glm::length(way);
    return is_within(way, stands ? 2 * kKerbZone : kSettled) ? Vec2() : way;
}

/// A little way ahead, on the right-hand half of the way. `at` counts from the start of the course.
inline Vec2 Guide::aim_along(size_t i, Vec2 at, const Course& course) const {
    const float room = std::clamp(course.half_width - outing_.params.radius - kWallSpace, 0.0F, kLeash - 1);
    const float ahead = std::min(glm::dot(at, course.along) + kLookAlong, course.length + kTurnEarly / 2);
    return (course.along * ahead - left_of(course.along) * (room * habits_of(agents_.id[i]).x) - at) *
           kOnward;
}

/// Makes obstacles of the asphalt beside a link, and of all that is too far from it.
inline void Guide::keep_to_way(size_t i, Vec2 at, Leg& leg) {
    const Course& course = leg.course();
    const float radius = outing_.params.radius;
    const float reach = outing_.motion.around.outlook.reach;
    uint32_t found = 0;
    const auto add = [&](Vec2 toward, float gap) {
        wishes_.kerbs.push_back({static_cast<uint32_t>(i), found++, {toward, gap}});
    };

    const Vec2 astray =
        at - course.along * std::min(std::max(glm::dot(at, course.along), 0.0F), course.length);
    const float leash = std::max((course.crosses() ? course.half_width : kLeash) - radius, 0.1F);
    if (astray != Vec2() && !is_within(astray, std::max(leash - reach, 0.0F)))
        add(glm::normalize(astray), leash - glm::length(astray));

    leg.for_each_kerb(outing_.town->ways, at, radius + reach, [&](const Kerb& kerb) {
        const Vec2 offset = kerb.offset_from(at);
        if (!is_within(offset, kerb.half_width + radius + reach)) return;
        const float distance = glm::length(offset);
        if (distance > 0) add(offset / distance, distance - kerb.half_width - radius);
    });
}

}  // namespace throng::crowd
