#include "crowd/walk/guide.hpp"

namespace throng::crowd {
namespace {

constexpr double kLongestPause = 6;  // s
constexpr double kNearEnough = 1.5;  // m from a stroller's aim
constexpr int kAimTries = 6;

Wishes& wishes_of_this_thread() {
    thread_local const auto wishes = std::make_unique<Wishes>();
    return *wishes;
}

/// The share of the way from `from` to `to` that leads into nothing.
double free_share(const Obstacles& obstacles, Point from, Point to) {
    double share = 1;
    const Box box = Box::spanning(from, to);
    obstacles.for_each_wall(box, [&](const Wall& wall) {
        share = std::min(share, segment_crossing(from, to, wall.a, wall.b).value_or(1));
    });
    obstacles.for_each_rock(box, [&](const Rock& rock) {
        const Point nearest = nearest_on_segment(rock.at, from, to);
        if (nearest == from || glm::distance(nearest, rock.at) >= rock.radius) return;
        share = std::min(share, (glm::distance(from, rock.at) - rock.radius) / glm::distance(from, to));
    });
    return share;
}

}  // namespace

bool strolls(const Errands& errands, int32_t party) {
    return party == 0 ||
           (errands.field_of_crowd[party - 1] == kNone && !errands.setup.crowds[party - 1].heading);
}

uint32_t field_of_party(const Errands& errands, int32_t party) {
    return party == 0 ? kNone : errands.field_of_crowd[party - 1];
}

Guide::Guide(const Outing& outing, Chunk chunk, Diary& diary)
    : outing_(outing),
      chunk_(chunk),
      diary_(diary),
      agents_(outing.motion.population.now),
      frame_(outing.motion.population.frame),
      tick_(outing.motion.tick),
      now_(millis_of(outing.clock)),
      wishes_(wishes_of_this_thread()) {
    for (size_t n = 0; n < kWalkerColumns; ++n) columns_[n] = agents_.extra[n].data();
    diary.trips.clear();
    diary.crossings.clear();
    outing.gauges.clear(diary.sightings);
}

const Wishes& Guide::advise() {
    const BodyTable* const bodies = outing_.motion.around.bodies;
    wishes_.kerbs.clear();
    wishes_.started.fill(1);
    wishes_.rank.fill(0);
    for (size_t i = chunk_.begin; i < chunk_.end; ++i) {
        if (is_alarmed(i) && is_lingering(i)) column(kDepart, i) = now_;
        Vec2 wish = wish_of(i);
        if (bodies) {
            const Point p = position(i);
            bodies->for_each_near(p, [&](const Body& body) { wish = round_body(body, p, wish); });
        }
        wishes_.x[i - chunk_.begin] = wish.x;
        wishes_.y[i - chunk_.begin] = wish.y;
    }
    return wishes_;
}

inline Vec2 Guide::wish_of(size_t i) {
    if (is_in_town(i)) return stroll_in_town(i);
    if (is_alarmed(i)) return away(i) * kOnward;
    const int32_t party = kParty.of(column(kPlan, i));
    if (strolls(outing_.errands, party)) return is_lingering(i) ? Vec2() : roam(i);
    if (is_lingering(i)) {
        wishes_.started[i - chunk_.begin] = 0;
        return {};
    }
    if (const uint32_t field = field_of_party(outing_.errands, party); field != kNone)
        return outing_.keeper.fields().direction_at(field, position(i)).value_or(Vec2()) * kOnward;
    return direction(static_cast<float>(*outing_.errands.setup.crowds[party - 1].heading)) * kOnward;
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
    const Point left =
        frame_.shortest(Point(Spot(column(kAimX, i), column(kAimY, i)) - agents_.spot(i)) * frame_.unit);
    if (glm::dot(left, left) >= kNearEnough * kNearEnough) return left;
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
        const double share = free_share(outing_.motion.around.world.obstacles, p, wanted);
        const Point aim = p + (wanted - p) * (share < 1 ? 0.8 * share : 1);
        if (glm::distance(aim, p) > glm::distance(best, p)) best = aim;
        if (share == 1) break;
    }
    const Spot spot = frame_.spot_of(world.centre() + frame_.shortest(best - world.centre()));
    column(kAimX, i) = spot.x;
    column(kAimY, i) = spot.y;
}

void Guide::follow_up() {
    if (outing_.errands.goals_of_field.empty() && outing_.gauges.empty()) return;
    Agents& next = outing_.motion.population.next;
    for (size_t i = chunk_.begin; i < chunk_.end; ++i) {
        const Point to = frame_.point_at(next.spot(i));
        const Point from = to + frame_.shortest(frame_.point_at(agents_.spot(i)) - to);
        if (!outing_.gauges.empty()) outing_.gauges.watch(agents_.id[i], from, to, tick_, diary_.sightings);
        const uint32_t field = field_of_party(outing_.errands, kParty.of(column(kPlan, i)));
        if (field == kNone || !outing_.keeper.fields().arrives(field, from, to) || is_lingering(i)) continue;
        end_trip(i, tick_.dt);
        next.y[i] = kGone;
    }
}

Random Guide::random_for(size_t i) const {
    return {tick_.seed, "stroll", static_cast<uint32_t>(agents_.id[i]), tick_.step};
}

/// `time` counts from the start of the step.
void Guide::end_trip(size_t i, double time) {
    const double seconds = millis_between(column(kDepart, i), millis_of(outing_.clock + time)) / 1000.0;
    const double distance = float_in(column(kWalked, i));
    const double speed = outing_.params.speed * unpacked(agents_.traits[i]).speed;
    const double arrive = tick_.time + time;
    diary_.trips.push_back({.id = static_cast<uint32_t>(agents_.id[i]),
                            .depart = std::max(0.0, std::round((arrive - seconds) * 1000) / 1000),
                            .arrive = arrive,
                            .distance = distance,
                            .waiting = float_in(column(kStood, i)),
                            .time_lost = speed > 0 ? std::max(0.0, seconds - distance / speed) : seconds});
}

void Guide::linger(size_t i) {
    if (float_in(column(kWalked, i)) > kNearEnough) end_trip(i, 0);
    column(kDepart, i) = millis_of(outing_.clock + random_for(i).uniform(0.5, kLongestPause));
    column(kWalked, i) = column(kStood, i) = 0;
}

}  // namespace throng::crowd
