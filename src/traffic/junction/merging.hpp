// Two that are let into one lane by different connectors form one file before their ways have met. Each is
// placed by how far it still has to that lane.
#pragma once

#include "traffic/follow/lanes.hpp"
#include "traffic/follow/marks.hpp"

namespace throng::driving {

/// m that one on `movement` keeps further behind one who merges from `other`, since two ways that bend
/// differently do not measure alike. kFar if they can only merge one at a time.
inline float merging_margin(const Layout& layout, uint32_t movement, uint32_t other, bool is_large) {
    constexpr float kCaution = 0.93F;
    constexpr float kWidest = 4;
    const Connector& own = layout.connectors[movement];
    const Connector& theirs = layout.connectors[other];
    const bool is_gentle = own.gentle && theirs.gentle;
    if (own.turns_round || theirs.turns_round || (is_large && !is_gentle)) return kFar;
    const Conflict* conflict = layout.conflict_between(movement, other);
    if (conflict == nullptr) return 0;
    const float here = own.length - conflict->here_for(is_large).begin;
    const float there = theirs.length - conflict->there_for(is_large).begin;
    const float margin = here - (is_gentle ? 1 : kCaution) * std::min(here, there);
    if (margin > kWidest) return kFar;
    // Drivers are wary of one who has just come in, which is why a zipper carries less than a free lane.
    return own.zips && theirs.zips ? kWidest : margin;
}

inline float merging_margin(const Layout& layout, const Vehicles& vehicles, Slot slot, uint32_t movement,
                            Slot leader, uint32_t other) {
    return merging_margin(layout, movement, other,
                          vehicles.is(slot, Flag::Large) || vehicles.is(leader, Flag::Large));
}

/// The same behind one who is on the lane already. It is 0 unless the two came, or come, as one file.
inline float margin_behind(const Layout& layout, const Vehicles& vehicles, Slot slot, uint32_t movement,
                           Slot leader) {
    const uint32_t other = vehicles[leader].via;
    if (other == movement || other == kNone || vehicles.rear(leader) >= 0 ||
        layout.connectors[other].to != layout.connectors[movement].to)
        return 0;
    const float margin = merging_margin(layout, vehicles, slot, movement, leader, other);
    return margin < kFar ? margin : 0;
}

/// m that the front of the holder of a reservation still has to the lane.
inline float way_to_lane(const Layout& layout, const Vehicles& vehicles, const Reservation& it) {
    return layout.connectors[it.movement].length - it.front(vehicles);
}

inline bool is_ahead_in_file(const Layout& layout, const Vehicles& vehicles, const Reservation& first,
                             const Reservation& second) {
    return std::pair(way_to_lane(layout, vehicles, first), first.movement) <
           std::pair(way_to_lane(layout, vehicles, second), second.movement);
}

/// m from the front of one holder to the rear of the one ahead, less the margin. Before the lines it is also
/// such that they cross those in their order.
inline float merging_gap(const Step& step, const Vehicles& vehicles, const Reservation& behind,
                         const Reservation& ahead) {
    const Connector& own = step.layout.connectors[behind.movement];
    const Connector& theirs = step.layout.connectors[ahead.movement];
    float margin =
        merging_margin(step.layout, vehicles, behind.slot, behind.movement, ahead.slot, ahead.movement);
    if (ahead.stage != Reservation::Stage::Entered) margin = std::max(margin, own.length - theirs.length);
    const float lead = way_to_lane(step.layout, vehicles, behind) - way_to_lane(step.layout, vehicles, ahead);
    const float gap = lead - vehicles[ahead.slot].length - margin;
    if (!own.zips || !theirs.zips || margin == kFar) return gap;
    // At a zipper they start out abreast, and have the whole gap a step before the line.
    const float speed = std::max(vehicles.speeds[behind.slot], vehicles.wanted_speeds[behind.slot]);
    const float share =
        std::clamp((-behind.front(vehicles) - speed * step.dt - kLeastGap) / kZipperRun, 0.0F, 1.0F);
    const float whole = vehicles[ahead.slot].length + margin + vehicles.curve_gap(behind.slot) +
                        vehicles.speeds[ahead.slot] * vehicles.time_gaps[behind.slot];
    return gap + share * whole;
}

}  // namespace throng::driving
