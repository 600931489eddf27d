// Strolling on a map's ways: from link to link by the signposts, and over a crossing only while it is open.
#include "crowd/walk/guide.hpp"

namespace throng::crowd {
namespace {

// In metres.
constexpr float kWaitingDepth = 1.1F;
constexpr float kSettled = 0.35F;

/// A stroller that keeps less than this speed, with that many others that near, is in a knot. It then leaves
/// with this chance in each second, and for so long.
constexpr float kKnotSpeed = 0.6F;
constexpr float kKnotReach = 2;
constexpr int kKnotSize = 14;
constexpr float kLeavingChance = 0.3F;
constexpr int kRetreatSeconds = 20;

constexpr float kIslandRoom = 8;
constexpr float kPackedCrossing = 1;  // 1/m²

/// A walker passes no more links than this in one step; many are very short.
constexpr int kLinksPerStep = 4;

bool has_passed(const Course& course, Point p) {
    const Vec2 left = course.to_end(p);
    const float ahead = glm::dot(left, course.along);
    if (course.crosses()) return ahead <= kLastStep;
    return ahead < kTurnEarly / 3 || is_within(left, kTurnEarly);
}

bool is_at_crossing(const Leg& leg, Point p) {
    return leg.leads_to_crossing() &&
           (is_within(leg.course().to_end(p), kKerbZone) || has_passed(leg.course(), p));
}

}  // namespace

/// For those of `walkers` who have come to the ends of their links.
void Guide::prefetch_next_links(std::span<const int32_t> walkers) {
    thread_local std::vector<const Leg*> ending;
    thread_local std::vector<NextLink> links;
    ending.clear();
    links.clear();
    for (const size_t i : walkers) {
        if (!is_in_town(i)) continue;
        const Leg& leg = outing_.legs.of(agents_.id[i]);
        if (!has_passed(leg.course(), position(i)) || leg.leads_to_crossing()) continue;
        leg.prefetch_details();
        ending.push_back(&leg);
    }
    for (const Leg* leg : ending) {
        if (leg->onward().link != kNone) links.push_back({leg->onward(), leg->route()});
    }
    prefetch_links(*outing_.town, links);
}

Vec2 Guide::stroll_in_town(size_t i) {
    Leg& leg = outing_.legs.of(agents_.id[i]);
    follow_link(i, leg);
    if (seconds_begun_ > 0 && !leg.course().crosses()) retreat_from_knot(i, leg);
    const Point p = position(i);
    if (leg.course().crosses() && outing_.open_crossings[leg.course().crossing] == 0) step_back(i, p, leg);
    std::optional<Vec2> wish;
    if (has_passed(leg.course(), p) || is_at_crossing(leg, p)) {
        wish = pass_links(i, p, leg);
        follow_link(i, leg);
    }
    const Vec2 at = leg.course().from_start(p);
    keep_to_way(i, at, leg);
    if (outing_.has_ramps()) climb(i, leg.level_at(glm::dot(at, leg.course().along)));
    if (leg.course().crosses()) {
        diary_.crossings.emplace_back(leg.course().crossing, kCrossingOccupied);
        wishes_.rank[i - chunk_.begin] = kRightOfWay;
    }
    if (is_lingering(i)) return {};
    return wish ? *wish : aim_along(i, at, leg.course());
}

/// A stroller has no need to go anywhere, so it leaves a knot, or whatever has blocked it for long, and then
/// makes for another place. That keeps a corner from filling up until nobody can leave the crossing beside
/// it. However few they are, those who hold up someone on a crossing are a knot.
void Guide::retreat_from_knot(size_t i, Leg& leg) {
    int32_t& street = column(kStreet, i);
    kRetreat.set(street, kRetreat.of(street) - seconds_begun_);
    if (!is_within(agents_.velocity(i), kKnotSpeed * outing_.params.speed / Stair::kLevelSpeed) ||
        is_alarmed(i))
        return;
    Random random = random_for(i);
    const bool is_blocked = gives_up(i);
    if (!is_blocked && (kRetreat.of(street) > 0 || !random.chance(kLeavingChance * seconds_begun_))) return;

    int others = 0;
    bool bars_landing = false;
    Point middle(0);
    outing_.motion.population.for_each_near(position(i), kKnotReach, [&](size_t other, Point offset) {
        ++others;
        bars_landing = bars_landing || is_held_up_on_crossing(agents_.extra[kFacing][other]);
        middle += offset;
    });
    const bool is_on_island =
        outing_.town->ways.nodes[outing_.town->ways.end_of(leg.course().link)].is_on_island;
    const bool is_knot = (others > kKnotSize || bars_landing) && !is_on_island;
    if (!is_knot && !is_blocked) return;
    // The kerb bounds a knot, so the way out of it is along the pavement.
    const Vec2 along = leg.course().along;
    const bool reverses = !is_knot || glm::dot(Vec2(middle), along) > 0 || leg.leads_to_crossing();
    if (reverses) column(kLink, i) = static_cast<int32_t>(outing_.town->ways.reverse_of(column(kLink, i)));
    kAway.set(column(kPlan, i), bearing_of(reverses ? -along : along));
    kRoute.set(column(kPlan, i), static_cast<int32_t>(random.below(kRoutes)));
    kRetreat.set(street, is_on_island ? 0 : kRetreatSeconds);
    if (is_lingering(i)) column(kDepart, i) = now_;
    follow_link(i, leg);
}

/// Once a crossing has closed, one who is off the road at either end of it stays off, and one who is held up
/// in the road may go back.
void Guide::step_back(size_t i, Point p, Leg& leg) {
    const Ways& ways = outing_.town->ways;
    const Course& course = leg.course();
    const float along = glm::dot(course.from_start(p), course.along);
    const uint32_t back = ways.reverse_of(course.link);
    const auto take = [&](uint32_t link) {
        column(kLink, i) = static_cast<int32_t>(link);
        follow_link(i, leg);
    };
    if (std::min(along, course.length - along) < kLandingDepth) {
        const uint32_t landing = Ways::start_of(2 * along < course.length ? course.link : back);
        for (const uint32_t index : ways.links_from(landing)) {
            if (ways.crosses(index) || !ways.is_off_asphalt(ways.link(index), p, off_kerb() / 2)) continue;
            take(ways.reverse_of(index));
            return;
        }
    }
    if (turns_back(i, along, course.length)) take(back);
}

/// A stroller that has stepped aside for a vehicle goes back to its link.
Vec2 Guide::return_to_way(size_t i) {
    if (is_alarmed(i)) return away(i) * kOnward;
    const Ways& ways = outing_.town->ways;
    const WayLink link = ways.link(column(kLink, i));
    const Point p = position(i);
    const Vec2 way(nearest_on_segment(p, link.start, link.end) - p);
    if (!is_within(way, kLeash / 2) || !ways.is_off_asphalt(link, p, off_kerb())) return way * kOnward;
    column(kStreet, i) = 0;
    return stroll_in_town(i);
}

/// Goes on to the next link as long as it has passed its own. Returns a wish only at either end of a
/// crossing.
std::optional<Vec2> Guide::pass_links(size_t i, Point p, Leg& leg) {
    const Ways& ways = outing_.town->ways;
    for (int passed = 0; passed < kLinksPerStep && !is_lingering(i); ++passed) {
        follow_link(i, leg);
        const Course& course = leg.course();
        const uint32_t next = next_link(i, leg);
        if (is_at_crossing(leg, p) && next == leg.onward().link) return approach_crossing(i, p, leg);
        if (!has_passed(course, p)) break;
        if (next == kNone) {
            kRoute.set(column(kPlan, i), static_cast<int32_t>(random_for(i).below(kRoutes)));
            linger(i);
            break;
        }
        // Where the kerb curves away, only the crossing's middle reaches it.
        if (course.crosses() && !ways.is_off_asphalt(ways.link(next), p, off_kerb()))
            return course.to_end(p) * kOnward;
        column(kLink, i) = static_cast<int32_t>(next);
    }
    return std::nullopt;
}

/// The link to take at the end of the leg, or kNone if the trip ends there.
uint32_t Guide::next_link(size_t i, const Leg& leg) {
    const Course& onward = leg.onward();
    if (!is_leaving(i) && !leg.course().crosses()) {
        // Each ends its trip a little short of the place, so that they do not all gather on one spot.
        const bool near = leg.metres_left() < habits_of(agents_.id[i]).y * kPlaceSize &&
                          float_in(column(kWalked, i)) > kPlaceSize;
        return near ? kNone : onward.link;
    }
    if (!is_leaving(i) && onward.link != kNone && !onward.crosses()) return onward.link;

    // It hurries or retreats, or must leave a crossing first: any link will do that keeps off the road.
    const Ways& ways = outing_.town->ways;
    const Vec2 wanted = is_leaving(i) ? away(i) : leg.course().along;
    uint32_t best = ways.reverse_of(leg.course().link);
    float most = -std::numeric_limits<float>::infinity();
    for (const uint32_t index : ways.links_from(ways.end_of(leg.course().link))) {
        const WayLink other = ways.link(index);
        const float gain = glm::dot(other.along, wanted) * other.length;
        if (other.crossing != kNone || gain <= most) continue;
        best = index;
        most = gain;
    }
    return best;
}

/// Nobody enters a crossing that is packed. An island takes only so many, and those on their way to it count
/// too.
bool Guide::has_room_beyond(const Leg& leg) const {
    const Course& crossing = leg.onward();
    const bool to_island = leg.leads_to_island();
    const float reach = to_island ? kKnotReach : crossing.half_width;
    const Point end = crossing.start + Point(crossing.along * crossing.length);
    const Population& population = outing_.motion.population;
    float count = 0;
    population.for_each_in(Box::spanning(crossing.start, end).grown(reach), [&](size_t other) {
        const Vec2 at = crossing.from_start(population.position(other));
        const float ahead = glm::dot(at, crossing.along);
        const bool counts = ahead > kTurnEarly / 2 && ahead < crossing.length + (to_island ? reach : 0);
        count += counts && std::abs(cross(crossing.along, at)) < reach ? 1 : 0;
    });
    return count < (to_island ? kIslandRoom : 1 + kPackedCrossing * crossing.length * 2 * reach);
}

Vec2 Guide::approach_crossing(size_t i, Point p, const Leg& leg) {
    const Course& crossing = leg.onward();
    const Vec2 to_kerb = -crossing.from_start(p);
    diary_.crossings.emplace_back(crossing.crossing, kCrossingWanted);
    const float room = std::max(0.1F, crossing.half_width - outing_.params.radius);
    if (outing_.open_crossings[crossing.crossing] != 0 && has_room_beyond(leg)) {
        const bool is_lined_up =
            std::abs(cross(crossing.along, to_kerb)) < room && is_within(to_kerb, crossing.half_width);
        if (!is_lined_up)
            return (to_kerb - left_of(crossing.along) * (room * habits_of(agents_.id[i]).x / 2)) * kOnward;
        column(kLink, i) = static_cast<int32_t>(crossing.link);
        return aim_along(i, -to_kerb, crossing);
    }
    // Each waits on its own spot, on the side that it will cross on.
    wait(i);
    const Vec2 habits = habits_of(agents_.id[i]);
    const Vec2 way =
        to_kerb - left_of(crossing.along) * (room * habits.x) - crossing.along * (kWaitingDepth * habits.y);
    // Having once had to stand, it stays where it is, and does not press on into the others.
    const bool stands = glm::dot(agents_.velocity(i), way) < 4 * kStanding * glm::length(way);
    return is_within(way, stands ? 2 * kKerbZone : kSettled) ? Vec2() : way;
}

Vec2 Guide::aim_along(size_t i, Vec2 at, const Course& course) const {
    return aim_on({course.along, course.length, course.half_width}, at, outing_.params.radius,
                  habits_of(agents_.id[i]).x);
}

/// Makes obstacles of the asphalt beside a link, and of all that is too far from it.
inline void Guide::keep_to_way(size_t i, Vec2 at, Leg& leg) {
    const Course& course = leg.course();
    const float radius = outing_.params.radius;
    const float reach = outing_.motion.around.outlook.reach;

    const Vec2 astray =
        at - course.along * std::min(std::max(glm::dot(at, course.along), 0.0F), course.length);
    const float leash = std::max((course.crosses() ? course.half_width : kLeash) - radius, 0.1F);
    if (astray != Vec2() && !is_within(astray, std::max(leash - reach, 0.0F)))
        add_kerb(i, glm::normalize(astray), leash - glm::length(astray));

    if (course.crosses())
        keep_to_crossing(i, course.along, cross(course.along, at), leash,
                         course.length - glm::dot(at, course.along));

    if (const Strip::Edge edge = leg.strip().edge_near(at, radius, radius + reach); edge.spare >= 0) {
        wishes_.set_edge(i - chunk_.begin, {edge.toward, edge.distance - radius});
        return;
    }
    leg.for_each_kerb(outing_.town->ways, at, radius + reach, [&](const Kerb& kerb) {
        const Vec2 offset = kerb.offset_from(at);
        if (!is_within(offset, kerb.half_width + radius + reach)) return;
        const float distance = glm::length(offset);
        if (distance > 0) add_kerb(i, offset / distance, distance - kerb.half_width - radius);
    });
}

}  // namespace throng::crowd
