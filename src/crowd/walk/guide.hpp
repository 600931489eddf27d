// Tells each walker where it wants to go: down a distance field, along a heading, or on a stroll.
#pragma once

#include <span>
#include <vector>

#include "crowd/motion.hpp"
#include "crowd/walk/columns.hpp"
#include "crowd/walk/field_keeper.hpp"
#include "crowd/walk/gauges.hpp"
#include "crowd/walk/legs.hpp"
#include "crowd/walk/walk.hpp"

namespace throng::crowd {

/// m: how far ahead a walker sees that a body is in its way.
constexpr double kBodyForesight = 2;

/// What happened to one chunk of walkers in one step.
struct Diary {
    std::vector<Trip> trips;
    Sightings sightings;
    std::vector<std::pair<uint32_t, uint8_t>> crossings;  ///< each with a bit of Walkers::crossing_use
};

/// All that walkers go by in one step.
struct Outing {
    Motion motion;
    const WalkerParams& params;
    const Errands& errands;
    const FieldKeeper& keeper;
    const Gauges& gauges;
    const Town* town;  ///< null if strollers roam open ground
    Legs& legs;
    std::span<const uint8_t> open_crossings;
    double clock;  ///< s since the run began
};

/// Whether the walkers of that party stroll.
bool strolls(const Errands& errands, int32_t party);
/// The field that they follow, or kNone.
uint32_t field_of_party(const Errands& errands, int32_t party);

/// Guides one chunk of walkers, and changes only their columns.
class Guide {
public:
    Guide(const Outing& outing, Chunk chunk, Diary& diary);

    /// Before the move. Valid until this thread's next call.
    const Wishes& advise();
    /// After it: measures, and takes out those who have arrived.
    void follow_up();

private:
    Vec2 wish_of(size_t i);
    Vec2 round_body(Body body, Point p, Vec2 wish) const;
    Vec2 roam(size_t i);
    void choose_aim(size_t i, Point p);

    bool is_in_town(size_t i) { return outing_.town && kParty.of(column(kPlan, i)) == 0; }
    void follow_link(size_t i, Leg& leg) {
        leg.follow(*outing_.town, column(kLink, i), kRoute.of(column(kPlan, i)));
    }
    Vec2 stroll_in_town(size_t i);
    std::optional<Vec2> pass_links(size_t i, Point p, Leg& leg);
    uint32_t next_link(size_t i, const Leg& leg);
    Vec2 approach_crossing(size_t i, Point p, const Course& crossing);
    Vec2 aim_along(size_t i, Vec2 at, const Course& course) const;
    void keep_to_way(size_t i, Vec2 at, Leg& leg);

    int32_t& column(WalkerColumn which, size_t i) { return columns_[which][i]; }
    Point position(size_t i) const { return frame_.point_at(agents_.spot(i)); }
    bool is_lingering(size_t i) { return millis_between(column(kDepart, i), now_) < 0; }
    bool is_alarmed(size_t i) const { return kAlarm.of(agents_.timers[i]) > 0; }
    Vec2 away(size_t i) { return direction_of(kAway.of(column(kPlan, i))); }
    /// Whether it has been held up for long enough to try something else. If so, its patience is renewed.
    bool gives_up(size_t i) {
        if (kImpatience.of(agents_.timers[i]) < kImpatience.most) return false;
        kImpatience.set(agents_.timers[i], kImpatience.most / 4);
        return true;
    }
    Random random_for(size_t i) const;
    void end_trip(size_t i, double time);
    /// Ends a stroller's trip, and has it pause before the next.
    void linger(size_t i);

    const Outing& outing_;
    Chunk chunk_;
    Diary& diary_;
    Agents& agents_;
    std::array<int32_t*, kWalkerColumns> columns_{};
    const Frame frame_;
    const Tick& tick_;
    int32_t now_;
    Wishes& wishes_;
};

}  // namespace throng::crowd
