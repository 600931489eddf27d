#include "crowd/walk/guide.hpp"

#include <numeric>

#include "crowd/walk/roam.hpp"

namespace throng::crowd {
namespace {

constexpr double kLongestPause = 6;  // s
constexpr int kAimTries = 6;

Wishes& wishes_of_this_thread() {
    thread_local const auto wishes = std::make_unique<Wishes>();
    return *wishes;
}

/// The share of the way from `from` to `to` that stays off the road, for one who is off it.
double share_before_road(const Streetscape& streets, Point from, Point to) {
    double share = 1;
    bool is_in_road = false;
    streets.for_each_asphalt(Box::spanning(from, to), 0, [&](const Asphalt& piece) {
        is_in_road = is_in_road || piece.depth_at(from) > 0;
        if (const std::optional<double> middle = segment_crossing(from, to, piece.a, piece.b))
            share = std::min(share, std::max(*middle - piece.half_width / glm::distance(from, to), 0.0));
    });
    return is_in_road ? 1 : share;
}

}  // namespace

double free_share(const Surroundings& around, int floor, Point from, Point to) {
    double share = 1;
    const Box box = Box::spanning(from, to);
    for_each_obstacle_set(around.world, around.floors, floor, [&](const Obstacles& obstacles) {
        obstacles.for_each_wall(box, [&](const Wall& wall) {
            share = std::min(share, segment_crossing(from, to, wall.a, wall.b).value_or(1));
        });
        obstacles.for_each_rock(box, [&](const Rock& rock) {
            const Point nearest = nearest_on_segment(rock.at, from, to);
            if (nearest == from || glm::distance(nearest, rock.at) >= rock.radius) return;
            share = std::min(share, (glm::distance(from, rock.at) - rock.radius) / glm::distance(from, to));
        });
    });
    return share;
}

double stair_pace(const Floors* floors, Point p, int32_t level, Vec2 heading) {
    const Stair* stair = floors && level % kStorey != 0 ? floors->stair_under(p, level) : nullptr;
    if (!stair) return 1;
    return (glm::dot(Point(heading), stair->head - stair->foot) > 0 ? stair->speed_up : stair->speed_down) /
           Stair::kLevelSpeed;
}

Guide::Guide(const Outing& outing, Chunk chunk, Diary& diary)
    : outing_(outing),
      chunk_(chunk),
      diary_(diary),
      agents_(outing.motion.population.now),
      frame_(outing.motion.population.frame),
      tick_(outing.motion.tick),
      now_(millis_of(outing.clock)),
      seconds_begun_(ticks_between(outing.clock, outing.clock + tick_.dt, 1)),
      wishes_(wishes_of_this_thread()) {
    for (size_t n = 0; n < agents_.extra.size(); ++n) columns_[n] = agents_.extra[n].data();
    if (outing.motion.around.levels) levels_after_ = outing.motion.population.next.extra[kLevel].data();
    diary.clear();
}

[[gnu::always_inline]] inline Vec2 Guide::wish_of(size_t i) {
    if (is_alarmed(i) && is_lingering(i)) [[unlikely]]
        column(kDepart, i) = now_;
    if (is_in_town(i)) return is_astray(i) ? return_to_way(i) : stroll_in_town(i);
    if (is_alarmed(i)) return away(i) * kOnward;
    const int32_t plan = column(kPlan, i);
    if (strolls(outing_.itineraries, plan)) return is_lingering(i) ? Vec2() : roam(i);
    if (is_lingering(i) || kSpeedTrait.of(agents_.traits[i]) == 0) {
        wishes_.started[i - chunk_.begin] = 0;
        return {};
    }
    if (kHasGoal.of(plan)) {
        const Vec2 way = field_of(i).direction_at(position(i), level_of(i)).value_or(Vec2());
        return (kTurn.of(plan) == kNoTurn ? way : take_turn(i, way)) * kOnward;
    }
    return direction(static_cast<float>(*outing_.itineraries.setup.crowds[kParty.of(plan) - 1].heading)) *
           kOnward;
}

/// In a corridor nobody need wait: each crowd keeps to its right.
Vec2 Guide::take_turn(size_t i, Vec2 way) {
    constexpr float kVeer = 0.8F;
    if (const std::optional<Vec2> along = field_of(i).way_along_corridor(position(i), level_of(i)))
        return *along - left_of(*along) * kVeer;
    const int32_t turn = kTurn.of(column(kPlan, i));
    if (turn == kGoes) return way;
    return turn == kWaits ? Vec2() : away(i);
}

/// With vehicles, roads and stairs to mind.
Vec2 Guide::careful_wish_of(size_t i) {
    const Surroundings& around = outing_.motion.around;
    const Point p = position(i);
    const bool is_near_hazard = outing_.hazards && dodge(i, p);
    Vec2 wish = wish_of(i);
    if (around.bodies) {
        around.bodies->for_each_near(p, [&](const Body& body) {
            kQuiet.set(agents_.timers[i], 0);
            if (!around.levels || body.layer == around.floor_of(i)) wish = round_body(body, p, wish);
        });
    }
    if (is_near_hazard) wish = short_of_hazards(i, p, wish);
    if (outing_.streets && (!is_in_town(i) || is_astray(i))) wish = mind_roads(i, p, wish);
    if (around.floors)
        wishes_.pace[i - chunk_.begin] = static_cast<float>(stair_pace(around.floors, p, level_of(i), wish));
    return wish;
}

const Wishes& Guide::advise() {
    const Surroundings& around = outing_.motion.around;
    const size_t lanes = chunk_.end - chunk_.begin + kMostLanes;
    wishes_.kerbs.clear();
    std::fill_n(wishes_.started.begin(), lanes, 1);
    std::fill_n(wishes_.pace.begin(), lanes, 1);
    std::fill_n(wishes_.rank.begin(), lanes, 0);
    if (levels_after_)
        std::copy(around.levels + chunk_.begin, around.levels + chunk_.end, levels_after_ + chunk_.begin);
    const bool is_plain = !around.bodies && !around.floors && !outing_.streets && !outing_.hazards;
    wishes_.has_edges = outing_.town != nullptr;
    std::array<int32_t, kAgentChunk + kMostLanes> others;
    size_t count = chunk_.end - chunk_.begin;
    if (outing_.town) {
        count = stroll_on(others);
        prefetch_next_links(std::span(others).first(count));
    } else if (is_plain && !frame_.wrap) {
        count = roam_on(outing_.motion.population, chunk_, now_, kNearEnough, wishes_, others.data());
    } else {
        std::iota(others.data(), others.data() + count, chunk_.begin);
    }
    for (size_t n = 0; n < count; ++n) {
        constexpr size_t kLead = 6;
        if (n + kLead < count && is_in_town(others[n + kLead]))
            outing_.legs.of(agents_.id[others[n + kLead]]).prefetch_details();
        const size_t i = others[n];
        if (kAtKerb.of(column(kPlan, i))) kAtKerb.set(column(kPlan, i), 0);
        const Vec2 wish = is_plain ? wish_of(i) : careful_wish_of(i);
        wishes_.x[i - chunk_.begin] = wish.x;
        wishes_.y[i - chunk_.begin] = wish.y;
    }
    return wishes_;
}

/// Sliding along the flat side of a car leads nowhere, so a walker aims past the corner that is least out of
/// its way.
Vec2 Guide::round_body(Body body, Point p, Vec2 wish) const {
    const double length = glm::length(wish);
    const double distance = distance_to(body, p);
    if (distance == 0 || distance > std::min(kBodyForesight, length)) return wish;
    const Point ahead = Point(wish) / length;
    const auto turn_to = [&](Point at) { return std::atan2(cross(ahead, at - p), glm::dot(ahead, at - p)); };
    const double margin = std::min<double>(outing_.params.radius + kWallSpace, 0.7 * distance);
    body.length += static_cast<float>(2 * margin);
    body.width += static_cast<float>(2 * margin);
    const double middle = turn_to(body.centre);
    double left = middle;
    double right = middle;
    for (const Point corner : corners_of(body)) {
        const double turn = middle + wrap_signed(turn_to(corner) - middle);
        left = std::max(left, turn);
        right = std::min(right, turn);
    }
    if (left <= 0 || right >= 0) return wish;
    return direction(heading_of(ahead) + (left < -right ? left : right)) * length;
}

inline Vec2 Guide::roam(size_t i) {
    if (column(kAimY, i) == kGone || gives_up(i)) choose_aim(i, position(i));
    Vec2 left =
        Vec2(Spot(column(kAimX, i), column(kAimY, i)) - agents_.spot(i)) * static_cast<float>(frame_.unit);
    if (frame_.wrap) left = frame_.shortest(left);
    if (!is_within(left, kNearEnough)) return left;
    linger(i);
    column(kAimY, i) = kGone;
    return {};
}

void Guide::choose_aim(size_t i, Point p) {
    const Box world{frame_.origin, frame_.origin + frame_.extent()};
    const Box reach = Box::around(p, outing_.params.stroll_distance / 2);
    const Box limit = frame_.wrap ? Box{p - frame_.extent() * 0.45, p + frame_.extent() * 0.45} : world;
    Random random = random_for(i);
    Point best = p;
    for (int tries = 0; tries < kAimTries; ++tries) {
        const Point wanted = random.inside({glm::max(reach.min, limit.min), glm::min(reach.max, limit.max)});
        double share = free_share(outing_.motion.around, floor_of(i), p, wanted);
        if (outing_.streets && floor_of(i) == 0)
            share = std::min(share, share_before_road(*outing_.streets, p, wanted));
        const Point aim = p + (wanted - p) * (share < 1 ? 0.8 * share : 1);
        if (glm::distance(aim, p) > glm::distance(best, p)) best = aim;
        if (share == 1) break;
    }
    const Spot spot = frame_.spot_of(world.centre() + frame_.shortest(best - world.centre()));
    column(kAimX, i) = spot.x;
    column(kAimY, i) = spot.y;
}

void Guide::follow_up() {
    const Floors* const floors = outing_.motion.around.floors;
    const bool has_gauges = !outing_.gauges.empty();
    if (outing_.keeper.empty() && !has_gauges && !floors) return;
    Agents& next = outing_.motion.population.next;
    for (size_t i = chunk_.begin; i < chunk_.end; ++i) {
        const Point to = frame_.point_at(next.spot(i));
        const Point from = to + frame_.shortest(frame_.point_at(agents_.spot(i)) - to);
        int floor = 0;
        if (floors && !is_in_town(i)) {
            levels_after_[i] = floors->level_after_step(to, level_of(i));
            floor = floor_at(levels_after_[i]);
            if (floor != floor_of(i)) kQuiet.set(agents_.timers[i], 0);
        }
        if (has_gauges) outing_.gauges.watch(agents_.id[i], from, to, floor, tick_, diary_.sightings);
        if (!kHasGoal.of(column(kPlan, i))) continue;
        const NamedArea* goal = field_of(i).goal_reached(from, to, floor);
        if (!goal || is_lingering(i)) continue;
        if (const uint32_t stage = outing_.keeper.stage(column(kStage, i)).next; stage != kNone) {
            column(kStage, i) = static_cast<int32_t>(stage);
        } else {
            end_trip(i, tick_.dt, goal);
            next.y[i] = kGone;
        }
    }
}

Random Guide::random_for(size_t i) const {
    return {tick_.seed, "stroll", static_cast<uint32_t>(agents_.id[i]), tick_.step};
}

/// `time` counts from the start of the step.
void Guide::end_trip(size_t i, double time, const NamedArea* goal) {
    const double seconds = millis_between(column(kDepart, i), millis_of(outing_.clock + time)) / 1000.0;
    const double distance = float_in(column(kWalked, i));
    const double speed = outing_.params.speed * unpacked(agents_.traits[i]).speed;
    const double arrive = tick_.time + time;
    diary_.trip_ends.emplace_back(kParty.of(column(kPlan, i)), goal);
    diary_.trips.push_back({.id = static_cast<uint32_t>(agents_.id[i]),
                            .depart = std::max(0.0, std::round((arrive - seconds) * 1000) / 1000),
                            .arrive = arrive,
                            .distance = distance,
                            .waiting = float_in(column(kStood, i)),
                            .time_lost = speed > 0 ? std::max(0.0, seconds - distance / speed) : seconds});
}

void Guide::linger(size_t i) {
    if (float_in(column(kWalked, i)) > kNearEnough) end_trip(i, 0, nullptr);
    column(kDepart, i) = millis_of(outing_.clock + random_for(i).uniform(0.5, kLongestPause));
    column(kWalked, i) = column(kStood, i) = 0;
}

}  // namespace throng::crowd
