// Changing lanes. The vehicle joins the new lane at once, and leaves a shadow in the old one until it is
// across.
#pragma once

#include "traffic/follow/lanes.hpp"

namespace throng::driving {

/// m/s below which a driver only edges forward.
constexpr float kCrawl = 3;

/// How close a driver cuts in.
struct Boldness {
    float headway = 0;       ///< s
    float deceleration = 0;  ///< m/s²
};

inline bool can_follow(float gap, float stop_distance, float speed, float leader_speed, Boldness bold) {
    const float closing =
        std::max(0.0F, speed * speed - leader_speed * leader_speed) / (2 * bold.deceleration);
    return gap >= stop_distance + speed * bold.headway + closing;
}

/// m of gap from which a car that moves over within `run` gets past the corner of one that stands ahead.
inline float pull_out_gap(float run) {
    return 0.55F * run + 0.3F;
}

inline float pull_out_run(float gap) {
    return (gap - 0.3F) / 0.55F;
}

/// For one who has just come onto a lane with a queue: makes it want the next lane, if that has a shorter
/// one.
void pick_shorter_queue(const Step& step, Roads& roads, Slot slot);
/// Makes the vehicle stay far enough behind its leader to get round that.
void keep_room_to_pull_out(const Layout& layout, Roads& roads, Slot slot);
/// Tells those behind a vehicle that will stand for a while, and who need not wait for it, to look for
/// another lane.
void warn_of_obstruction(const Layout& layout, Roads& roads, Slot obstruction);

/// Whether the one behind a place on the lane could follow the vehicle, if that had its rear at `rear`.
bool leaves_room_behind(const Layout& layout, const Roads& roads, Slot slot, uint32_t lane,
                        const Surroundings& around, float rear, Boldness bold);

/// By cluster: lets those who look aside change lanes if they want to and can, and relinks the shadows.
void change_lanes(const Step& step, Roads& roads, Scratches& scratches);
/// For one that is taken off the road. Not in parallel.
void drop_shadow(const Step& step, Roads& roads, Slot slot);

}  // namespace throng::driving
