// Tells each walker where it wants to go: down a field, along a heading, or on a stroll.
#pragma once

#include <span>
#include <vector>

#include "crowd/motion.hpp"
#include "crowd/route/field_keeper.hpp"
#include "crowd/town/legs.hpp"
#include "crowd/walk/columns.hpp"
#include "crowd/walk/gauges.hpp"
#include "crowd/walk/walk.hpp"

namespace throng::crowd {

/// m: how far ahead a walker sees that a body is in its way.
constexpr double kBodyForesight = 2;
/// Of kAlarm: how long a walker keeps to the way that it has chosen out of a hazard.
constexpr int32_t kDodgeTicks = 100;
/// m short of a crossing's end, from which a walker that is still on the asphalt makes for the middle of that
/// end. Were it 0, one that overshot the middle would turn for its own side again, and circle for good.
constexpr float kLastStep = 0.5F;
/// m from the end of a crossing, within which one who is off the road has left it.
constexpr double kLandingDepth = 1.5;
/// m from a crossing, within which a walker asks for it.
constexpr float kKerbZone = 2.5F;
/// m from the end of its link at which a stroller takes the next, and from its aim at which it has arrived.
constexpr float kTurnEarly = 1;
constexpr float kNearEnough = 1.5F;

/// What happened to one chunk of walkers in one step.
struct Diary {
    std::vector<Trip> trips;
    std::vector<std::pair<int32_t, const NamedArea*>> trip_ends;  ///< by trip: the party, and any goal
    Sightings sightings;
    std::vector<std::pair<uint32_t, uint8_t>> crossings;  ///< each with a bit of Walkers::crossing_use
    std::vector<Body> jaywalkers;

    void clear() {
        trips.clear();
        trip_ends.clear();
        sightings.passages.clear();
        sightings.areas.clear();
        crossings.clear();
        jaywalkers.clear();
    }
};

/// All that walkers go by in one step.
struct Outing {
    Motion motion;
    const WalkerParams& params;
    const Itineraries& itineraries;
    const FieldKeeper& keeper;
    const Gauges& gauges;
    const Streetscape* streets;  ///< null if there are no roads
    const Town* town;            ///< null if strollers roam open ground
    Legs& legs;
    std::span<const uint8_t> open_crossings;
    /// Null, or the ground that a vehicle is about to cover. One with a speed will not wait for it to clear.
    const BodyTable* hazards;
    /// The vehicles that jaywalkers look out for, each as long as it takes to stop.
    const BodyTable& traffic;
    double clock;  ///< s since the run began

    bool has_ramps() const { return motion.around.levels && !motion.around.floors; }
};

/// The crowd or source of a walker with that kPlan, or kNone.
inline uint32_t crowd_of(int32_t plan) {
    return kParty.of(plan) == kLoner ? kNone : static_cast<uint32_t>(kParty.of(plan) - 1);
}

inline bool strolls(const Itineraries& itineraries, int32_t plan) {
    if (kParty.of(plan) == 0) return true;
    return !kHasGoal.of(plan) &&
           (crowd_of(plan) == kNone || !itineraries.setup.crowds[crowd_of(plan)].heading);
}

/// The Body::layer of a walker at `p`. A stroller takes a link before it gets there, and so has the layer of
/// its nearer end.
inline int8_t layer_of(const Agents& walkers, size_t i, Point p, const Town* town) {
    if (town && kParty.of(walkers.extra[kPlan][i]) == 0) {
        if (!town->ways.has_levels) return 0;
        const WayLink link = town->ways.link(walkers.extra[kLink][i]);
        const bool is_early = glm::dot(Vec2(p - link.start), link.along) < link.length / 2;
        return town->ways.nodes[is_early ? link.from : link.to].layer;
    }
    return static_cast<int8_t>(walkers.extra.size() > kLevel ? floor_at(walkers.extra[kLevel][i]) : 0);
}

/// The factor on the speed of a walker that heads that way.
double stair_pace(const Floors* floors, Point p, int32_t level, Vec2 heading);
/// The share of the way from `from` to `to` that leads into nothing.
double free_share(const Surroundings& around, int floor, Point from, Point to);

/// Numbers from 0 to 1 that stay with a walker.
inline Vec2 habits_of(int32_t id) {
    const uint64_t bits = scramble(static_cast<uint32_t>(id) + 1ULL);
    return Vec2(bits & 0xffffU, bits >> 16U & 0xffffU) * (1.0F / 65535);
}

inline bool is_within(Vec2 offset, float distance) {
    return glm::dot(offset, offset) < distance * distance;
}

/// A little way ahead, on the right-hand half of the way. `at` counts from its start.
inline Vec2 aim_on(const Strip& way, Vec2 at, float radius, float habit) {
    constexpr float kLookAlong = 3;  // m
    const float room = std::min(std::max(way.half_width - radius - kWallSpace, 0.0F), kLeash - 1);
    const float ahead = std::min(glm::dot(at, way.along) + kLookAlong, way.length + kTurnEarly / 2);
    return (way.along * ahead - left_of(way.along) * (room * habit) - at) * kOnward;
}

struct LegColumns;

/// Guides one chunk of walkers, and changes only their columns.
class Guide {
public:
    Guide(const Outing& outing, Chunk chunk, Diary& diary);

    /// Before the move. Valid until this thread's next call.
    const Wishes& advise();
    /// After it: measures, and takes out those who have arrived.
    void follow_up();

private:
    /// Where a walker's way leads into the road.
    struct RoadAhead {
        double distance = 0;
        uint32_t crossing = kNone;
        bool crosses_back = false;
    };

    Vec2 wish_of(size_t i);
    Vec2 careful_wish_of(size_t i);
    Vec2 round_body(Body body, Point p, Vec2 wish) const;
    Vec2 take_turn(size_t i, Vec2 way);
    Vec2 roam(size_t i);
    void choose_aim(size_t i, Point p);

    // guide_plain.cpp
    size_t stroll_on(std::span<int32_t> others);
    void read_legs(LegColumns& legs);

    // guide_town.cpp
    bool is_in_town(size_t i) { return outing_.town && kParty.of(column(kPlan, i)) == 0; }
    bool is_astray(size_t i) { return kAstray.of(column(kStreet, i)) != 0; }
    void follow_link(size_t i, Leg& leg) {
        leg.follow(*outing_.town, column(kLink, i), kRoute.of(column(kPlan, i)));
    }
    void prefetch_next_links(std::span<const int32_t> walkers);
    Vec2 stroll_in_town(size_t i);
    Vec2 return_to_way(size_t i);
    void step_back(size_t i, Point p, Leg& leg);
    void retreat_from_knot(size_t i, Leg& leg);
    bool is_leaving(size_t i) { return is_alarmed(i) || kRetreat.of(column(kStreet, i)) > 0; }
    std::optional<Vec2> pass_links(size_t i, Point p, Leg& leg);
    uint32_t next_link(size_t i, const Leg& leg);
    bool has_room_beyond(const Leg& leg) const;
    Vec2 approach_crossing(size_t i, Point p, const Leg& leg);
    Vec2 aim_along(size_t i, Vec2 at, const Course& course) const;
    void keep_to_way(size_t i, Vec2 at, Leg& leg);

    // guide_roads.cpp
    Vec2 mind_roads(size_t i, Point p, Vec2 wish);
    std::optional<RoadAhead> road_ahead(size_t i, Point p, Vec2 wish, std::span<const Asphalt> near);
    Vec2 ask_to_cross(size_t i, Point p, Vec2 wish, const RoadAhead& road);
    std::optional<Vec2> go_on_crossing(size_t i, Point p, bool is_off_road);
    bool turns_back(size_t i, double along, double length);
    Vec2 jaywalk(size_t i, Point p, Vec2 wish);

    // guide_hazards.cpp
    bool dodge(size_t i, Point p);
    Vec2 short_of_hazards(size_t i, Point p, Vec2 wish);
    double gap_to_hazards(size_t i, Point p);
    std::optional<Vec2> way_out_of_hazards(size_t i, Point p, bool keeps_off_road);
    bool is_on_crossing(size_t i);

    int32_t& column(WalkerColumn which, size_t i) { return columns_[which][i]; }
    Point position(size_t i) const { return frame_.point_at(agents_.spot(i)); }
    int32_t level_of(size_t i) { return outing_.motion.around.floors ? column(kLevel, i) : 0; }
    int floor_of(size_t i) { return floor_at(level_of(i)); }
    /// Takes a stroller on a ramp toward that level.
    void climb(size_t i, int32_t level) {
        const int32_t now = column(kLevel, i);
        levels_after_[i] = std::clamp(level, now - kMostRise, now + kMostRise);
    }
    int8_t layer(size_t i) const { return layer_of(agents_, i, position(i), outing_.town); }
    const Field& field_of(size_t i) { return outing_.keeper.field_of(column(kStage, i)); }
    bool is_lingering(size_t i) { return millis_between(column(kDepart, i), now_) < 0; }
    bool is_alarmed(size_t i) const { return kAlarm.of(agents_.timers[i]) > 0; }
    Vec2 away(size_t i) { return direction_of(kAway.of(column(kPlan, i))); }
    /// m: whoever's centre is this far from the asphalt has left it.
    float off_kerb() const { return std::min(0.15F, outing_.params.radius); }
    void add_kerb(size_t i, Vec2 toward, float gap) {
        std::vector<KerbContact>& kerbs = wishes_.kerbs;
        const uint32_t nth = !kerbs.empty() && kerbs.back().walker == i ? kerbs.back().nth + 1 : 0;
        kerbs.push_back({static_cast<uint32_t>(i), nth, {toward, gap}});
    }
    /// Keeps a walker that is `left` of a crossing's middle within `room` of it, and short of its end. A long
    /// step could else carry it over a refuge, and into the next road.
    void keep_to_crossing(size_t i, Vec2 along, float left, float room, float to_end) {
        for (const float side : {-1.0F, 1.0F}) add_kerb(i, left_of(along) * side, room - side * left);
        add_kerb(i, along, to_end);
    }
    /// The wish to go there at full speed, and no further.
    Vec2 wish_to_reach(Vec2 offset) const {
        return offset * std::max(kArrivalSeconds / static_cast<float>(tick_.dt), 1.0F);
    }
    /// It stands of its own will, and so does not lose patience.
    void wait(size_t i) {
        kAtKerb.set(column(kPlan, i), 1);
        kImpatience.set(agents_.timers[i], 0);
    }
    /// Whether it has been held up for long enough to try something else. If so, its patience is renewed.
    bool gives_up(size_t i) {
        if (kImpatience.of(agents_.timers[i]) < kImpatience.most) return false;
        kImpatience.set(agents_.timers[i], kImpatience.most / 4);
        return true;
    }
    Random random_for(size_t i) const;
    void end_trip(size_t i, double time, const NamedArea* goal);
    /// Ends a stroller's trip, and has it pause before the next.
    void linger(size_t i);

    const Outing& outing_;
    Chunk chunk_;
    Diary& diary_;
    Agents& agents_;
    std::array<int32_t*, kWalkerColumns> columns_{};
    int32_t* levels_after_ = nullptr;  ///< apart from the present ones, which other chunks still read
    const Frame frame_;
    const Tick& tick_;
    int32_t now_;
    int32_t seconds_begun_;  ///< whole ones, within this step
    Wishes& wishes_;
};

}  // namespace throng::crowd
