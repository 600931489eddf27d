// Most strollers in a town only have to keep on along their links. These loops find them and give them their
// wishes. They take no branch, so that the compiler can make vectors of them.
#include "crowd/walk/guide.hpp"

namespace throng::crowd {

/// The legs of a chunk's walkers.
struct LegColumns {
    using Column = Wishes::Column;

    Column x, y;  ///< the walker's, from the start of the course
    Column along_x, along_y, length, half_width, right, left;
    Column plain_until;  ///< m along the course; far below 0 if something else needs the walker's attention
    Column habit;
};

void Guide::read_legs(LegColumns& legs) {
    // The legs of neighbours in the population lie far apart in memory, so those of the next walkers are sent
    // for.
    constexpr size_t kLead = 32;
    std::array<Leg*, kAgentChunk + kLead> found;
    const size_t count = chunk_.end - chunk_.begin;
    for (size_t i = chunk_.begin, n = 0; n < count; ++i, ++n)
        found[n] = is_in_town(i) ? &outing_.legs.of(agents_.id[i]) : nullptr;
    std::fill_n(&found[count], kLead, nullptr);
    const Surroundings& around = outing_.motion.around;
    const bool has_ramps = outing_.has_ramps();
    for (size_t i = chunk_.begin, n = 0; n < count; ++i, ++n) {
        fetch_lines<1>(found[n + kLead]);
        legs.plain_until[n] = -kEndless;
        if (found[n] == nullptr) continue;
        Leg& leg = *found[n];
        follow_link(i, leg);
        const Point p = position(i);
        const Vec2 at = leg.course().from_start(p);
        const Strip strip = leg.strip();
        legs.x[n] = at.x;
        legs.y[n] = at.y;
        legs.along_x[n] = strip.along.x;
        legs.along_y[n] = strip.along.y;
        legs.length[n] = strip.length;
        legs.half_width[n] = strip.half_width;
        legs.right[n] = strip.right;
        legs.left[n] = strip.left;
        legs.habit[n] = habits_of(agents_.id[i]).x;
        if (has_ramps && !is_astray(i)) climb(i, leg.level_at(glm::dot(at, strip.along)));
        const std::array<float, 3> short_of_end{kTurnEarly, kKerbZone, kEndless};
        legs.plain_until[n] =
            strip.length - short_of_end[(leg.leads_to_crossing() ? 1 : 0) + (leg.course().crosses() ? 2 : 0)];
    }
    for (const BodyTable* bodies : {outing_.hazards, around.bodies}) {
        if (bodies == nullptr) continue;
        for (size_t n = 0; n < count; ++n) {
            if (bodies->may_be_near(position(chunk_.begin + n))) [[unlikely]]
                legs.plain_until[n] = -kEndless;
        }
    }
}

/// Gives each stroller the wish to keep on along its link. Lists those who need more attention, and returns
/// how many they are. They get no edge.
size_t Guide::stroll_on(std::span<int32_t> others) {
    thread_local const auto columns = std::make_unique<LegColumns>();
    LegColumns& legs = *columns;
    read_legs(legs);

    const size_t count = chunk_.end - chunk_.begin;
    const float radius = outing_.params.radius;
    const float reach = radius + outing_.motion.around.outlook.reach;
    const int32_t* const plans = &column(kPlan, chunk_.begin);
    const int32_t* const streets = &column(kStreet, chunk_.begin);
    const int32_t* const departs = &column(kDepart, chunk_.begin);
    const int32_t now = now_;
    const int32_t for_all = seconds_begun_ | static_cast<int32_t>(outing_.motion.around.floors != nullptr);
    Wishes& wishes = wishes_;
    std::array<int32_t, kAgentChunk> reasons;
    for (size_t n = 0; n < count; ++n) {
        const Strip strip{{legs.along_x[n], legs.along_y[n]},
                          legs.length[n],
                          legs.half_width[n],
                          legs.right[n],
                          legs.left[n]};
        const Vec2 at(legs.x[n], legs.y[n]);
        const float ahead = glm::dot(at, strip.along);
        const float slack = kLeash - reach - std::abs(cross(strip.along, at)) + std::min(ahead, 0.0F);
        const float room = std::min(legs.plain_until[n] - ahead, slack);
        const Strip::Edge edge = strip.edge_near(at, radius, reach);
        const int32_t why = for_all | kAtKerb.of(plans[n]) | kAstray.of(streets[n]) |
                            static_cast<int32_t>(millis_between(departs[n], now) < 0) |
                            static_cast<int32_t>(std::min(room, edge.spare) <= 0);
        const Vec2 wish = aim_on(strip, at, radius, legs.habit[n]);
        reasons[n] = why;
        wishes.x[n] = wish.x;
        wishes.y[n] = wish.y;
        wishes.edge_x[n] = why == 0 ? edge.toward.x : 0;
        wishes.edge_y[n] = why == 0 ? edge.toward.y : 0;
        wishes.edge_gap[n] = why == 0 ? edge.distance - radius : kEndless;
    }
    size_t listed = 0;
    for (size_t n = 0; n < count; ++n) {
        others[listed] = static_cast<int32_t>(chunk_.begin + n);
        listed += reasons[n] != 0 ? 1 : 0;
    }
    return listed;
}

}  // namespace throng::crowd
