// Tells each walker where it wants to go: down a distance field, along a heading, or on a stroll.
#pragma once

#include <span>
#include <vector>

#include "crowd/motion.hpp"
#include "crowd/walk/columns.hpp"
#include "crowd/walk/field_keeper.hpp"
#include "crowd/walk/gauges.hpp"
#include "crowd/walk/signposts.hpp"
#include "crowd/walk/walk.hpp"

namespace throng::crowd {

/// m: how far ahead a walker sees that a body is in its way.
constexpr double kBodyForesight = 2;

/// The ways of a map, made when the first stroller needs them.
struct Town {
    Ways ways;
    Signposts signposts;
};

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

    /// Before the move. Returns `contacts` with any kerbs added.
    std::span<const ContactLanes> advise(size_t first, size_t count, std::span<const ContactLanes> contacts,
                                         Wishes& wishes);
    /// After it: measures, and takes out those who have arrived.
    void follow_up();

private:
    Vec2 wish_of(size_t i, Point p);
    Vec2 round_body(Body body, Point p, Vec2 wish) const;
    Vec2 roam(size_t i, Point p);
    void choose_aim(size_t i, Point p);

    void prefetch_ways(size_t i);
    Vec2 stroll_in_town(size_t i, Point p);
    uint32_t next_link(size_t i, const WayLink& link);
    Vec2 approach_crossing(size_t i, Point p, uint32_t crossing_link);
    Vec2 aim_along(size_t i, Point p, const WayLink& link) const;
    void keep_to_way(Point p, const WayLink& link);

    int32_t& column(WalkerColumn which, size_t i) { return columns_[which][i]; }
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
    std::vector<Contact>& kerbs_;  ///< of the walker in hand
    std::vector<ContactLanes>& contacts_;
};

}  // namespace throng::crowd
