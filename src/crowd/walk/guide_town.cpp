// Strolling on a map's ways: from link to link by the signposts, and over a crossing only while it is open.
#include "crowd/walk/guide.hpp"

namespace throng::crowd {
namespace {

// In metres.
constexpr double kTurnEarly = 1;
constexpr double kLookAlong = 3;
constexpr double kKerbZone = 2.5;
constexpr double kWaitingDepth = 1.1;
constexpr double kOffKerb = 0.15;
constexpr double kSettled = 0.35;
/// A stroller ends its trip up to this far short of the place, so that they do not all gather on one spot.
constexpr uint32_t kPlaceSize = 40;

/// A walker passes no more links than this in one step; many are very short.
constexpr int kLinksPerStep = 4;

/// Numbers from 0 to 1 that stay with a walker.
Point habits_of(int32_t id) {
    const uint64_t bits = scramble(static_cast<uint32_t>(id) + 1ULL);
    return Point(bits & 0xffffU, bits >> 16U & 0xffffU) / 65535.0;
}

bool has_passed(const Ways& ways, const WayLink& link, Point p) {
    const Point left = ways.nodes[link.to].at - p;
    const double ahead = glm::dot(left, Point(link.along));
    if (link.crossing != kNone) return ahead <= 0;
    return ahead < kTurnEarly / 3 || glm::dot(left, left) < kTurnEarly * kTurnEarly;
}

}  // namespace

/// Neighbours in the herd are on links that lie far apart in memory, so those of the next walkers are sent
/// for.
void Guide::prefetch_ways(size_t i) {
    constexpr size_t kLead = 4;
    const Ways& ways = outing_.town->ways;
    const auto link_of = [&](size_t other) {
        return other < chunk_.end && kParty.of(column(kPlan, other)) == 0 ? &ways.links[column(kLink, other)]
                                                                          : nullptr;
    };
    __builtin_prefetch(link_of(i + 3 * kLead));
    if (const WayLink* link = link_of(i + 2 * kLead)) {
        __builtin_prefetch(&ways.nodes[link->from]);
        __builtin_prefetch(&ways.nodes[link->to]);
        __builtin_prefetch(ways.kerbs_of(*link).data());
    }
    if (const WayLink* link = link_of(i + kLead)) {
        for (const uint32_t index : ways.kerbs_of(*link)) __builtin_prefetch(&ways.asphalt[index]);
    }
}

Vec2 Guide::stroll_in_town(size_t i, Point p) {
    prefetch_ways(i);
    const Ways& ways = outing_.town->ways;
    int32_t& on = column(kLink, i);
    kAtKerb.set(column(kPlan, i), 0);
    if (ways.links[on].crossing == kNone && gives_up(i)) {
        on = static_cast<int32_t>(ways.reverse_of(on));
        kRoute.set(column(kPlan, i), static_cast<int32_t>(random_for(i).below(kRoutes)));
    }
    std::optional<Vec2> wish;
    for (int passed = 0; passed < kLinksPerStep && !wish && !is_lingering(i); ++passed) {
        const WayLink& link = ways.links[on];
        const Point left = ways.nodes[link.to].at - p;
        const bool done = has_passed(ways, link, p);
        if (!done && (link.crossing != kNone || glm::dot(left, left) > kKerbZone * kKerbZone)) break;
        const uint32_t next = next_link(i, link);
        if (next != kNone && ways.links[next].crossing != kNone && link.crossing == kNone) {
            wish = approach_crossing(i, p, next);
        } else if (!done) {
            break;
        } else if (next == kNone) {
            kRoute.set(column(kPlan, i), static_cast<int32_t>(random_for(i).below(kRoutes)));
            linger(i);
        } else if (link.crossing != kNone &&
                   !ways.is_off_asphalt(ways.links[next], p,
                                        std::min<double>(kOffKerb, outing_.params.radius))) {
            wish =
                left * double{kOnward};  // where the kerb curves away, only the crossing's middle reaches it
        } else {
            on = static_cast<int32_t>(next);
        }
    }
    const WayLink& link = ways.links[on];
    keep_to_way(p, link);
    if (link.crossing != kNone) diary_.crossings.emplace_back(link.crossing, kCrossingOccupied);
    return is_lingering(i) ? Vec2() : wish.value_or(aim_along(i, p, link));
}

/// The link to take at the end of `link`, or kNone if the trip ends there.
uint32_t Guide::next_link(size_t i, const WayLink& link) {
    const Ways& ways = outing_.town->ways;
    const Signpost sign = outing_.town->signposts[kRoute.of(column(kPlan, i))][link.to];
    const bool crossed = link.crossing != kNone;
    const bool near =
        sign.metres < habits_of(agents_.id[i]).y * kPlaceSize && float_in(column(kWalked, i)) > kPlaceSize;
    const uint32_t signed_link = sign.link == Signpost::kHere ? kNone : ways.first_link[link.to] + sign.link;
    if (!is_alarmed(i) && !crossed) return near ? kNone : signed_link;
    if (!is_alarmed(i) && signed_link != kNone && ways.links[signed_link].crossing == kNone)
        return signed_link;

    // It hurries, or must leave a crossing first: any link will do that keeps off the road.
    const Vec2 wanted = is_alarmed(i) ? away(i) : link.along;
    uint32_t best = ways.reverse_of(column(kLink, i));
    float most = -std::numeric_limits<float>::infinity();
    for (const uint32_t index : ways.links_from(link.to)) {
        const WayLink& other = ways.links[index];
        const float gain = glm::dot(other.along, wanted) * other.length;
        if (other.crossing != kNone || gain <= most) continue;
        best = index;
        most = gain;
    }
    return best;
}

Vec2 Guide::approach_crossing(size_t i, Point p, uint32_t crossing_link) {
    const WayLink& crossing = outing_.town->ways.links[crossing_link];
    const Point kerb = outing_.town->ways.nodes[crossing.from].at;
    diary_.crossings.emplace_back(crossing.crossing, kCrossingWanted);
    const double room = std::max(0.1F, crossing.half_width - outing_.params.radius);
    if (outing_.open_crossings[crossing.crossing] != 0) {
        if (glm::distance(p, kerb) > room) return glm::normalize(kerb - p) * double{kOnward};
        column(kLink, i) = static_cast<int32_t>(crossing_link);
        return aim_along(i, p, crossing);
    }
    // Each waits on its own spot, on the side that it will cross on.
    kAtKerb.set(column(kPlan, i), 1);
    kImpatience.set(agents_.timers[i], 0);
    const Point habits = habits_of(agents_.id[i]);
    const Point along(crossing.along);
    const Point way = kerb - left_of(along) * (room * habits.x) - along * (kWaitingDepth * habits.y) - p;
    // Having once had to stand, it stays where it is, and does not press on into the others.
    const bool stands = glm::dot(Point(agents_.velocity(i)), way) < 4 * kStanding * glm::length(way);
    return glm::length(way) < (stands ? 2 * kKerbZone : kSettled) ? Vec2() : Vec2(way);
}

/// A little way ahead, on the right-hand half of the way.
Vec2 Guide::aim_along(size_t i, Point p, const WayLink& link) const {
    const Point start = outing_.town->ways.nodes[link.from].at;
    const Point along(link.along);
    const double room =
        std::clamp<double>(link.half_width - outing_.params.radius - kWallSpace, 0, kLeash - 1);
    const double ahead = std::min(glm::dot(p - start, along) + kLookAlong, link.length + kTurnEarly / 2);
    const Point way = start + along * ahead - left_of(along) * (room * habits_of(agents_.id[i]).x) - p;
    return way * double{kOnward};
}

/// Makes obstacles of the asphalt beside a link, and of all that is too far from it.
void Guide::keep_to_way(Point p, const WayLink& link) {
    const Ways& ways = outing_.town->ways;
    const double radius = outing_.params.radius;
    const double reach = outing_.motion.around.outlook.reach;
    const auto add = [&](Point offset, double distance, double gap) {
        if (gap < reach && distance > 0) kerbs_.push_back({Vec2(offset / distance), static_cast<float>(gap)});
    };
    const Point astray = p - nearest_on_segment(p, ways.nodes[link.from].at, ways.nodes[link.to].at);
    const double leash = link.crossing == kNone ? kLeash : link.half_width;
    add(astray, glm::length(astray), std::max(leash - radius, 0.1) - glm::length(astray));
    for (const uint32_t index : ways.kerbs_of(link)) {
        const Asphalt& piece = ways.asphalt[index];
        const Point offset = nearest_on_segment(p, piece.a, piece.b) - p;
        const double distance = glm::length(offset);
        add(offset, distance, distance - piece.half_width - radius);
    }
}

}  // namespace throng::crowd
