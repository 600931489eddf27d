#include "traffic/lane_change/overtaking.hpp"

namespace throng::driving {

Slot LaneJudge::leader_at(uint32_t lane, float position) {
    Slot& leader = found_[lane % found_.size()];
    if (vehicles_[leader].lane != lane) leader = roads_.lanes[lane].last;
    while (leader != kNobody && position_of(leader) <= position) leader = vehicles_[leader].leader;
    Slot next = leader != kNobody ? vehicles_[leader].follower : roads_.lanes[lane].first;
    while (next != kNobody && position_of(next) > position)
        leader = std::exchange(next, vehicles_[next].follower);
    return leader;
}

bool LaneJudge::is_faster(Slot slot, int side) {
    constexpr float kForesight = 3;    // s: a leader is judged by where it will be after this long
    constexpr float kWorthwhile = 12;  // m
    if (!is_open_beside(layout_, vehicles_, slot, side)) return false;
    const uint32_t lane = vehicles_[slot].lane;
    const LaneLayout& own = layout_.lanes[lane];
    const float wanted = vehicles_.wanted(slot, own.limit);
    const float position = position_of(slot);
    const Slot leader = vehicles_.links[Ahead].leaders[slot];
    const float gap = odometers_[leader] + vehicles_.links[Ahead].offsets[slot] - odometers_[slot];
    const float needed = position + gap + speeds_[leader] * kForesight + kWorthwhile;
    const float furthest = std::min(position + wanted * kForesight, own.length) + wanted * kForesight;
    if (speeds_[leader] > 0.9F * wanted || needed > furthest) return false;
    const Slot other = leader_at(lane + side, layout_.abreast(lane, position, lane + side));
    return position_of(other) - vehicles_[other].length + std::min(speeds_[other], wanted) * kForesight >=
           needed;
}

bool LaneJudge::has_faster_lane(Slot slot) {
    const LaneLayout& own = layout_.lanes[vehicles_[slot].lane];
    // Most have one neighbour, and which it is would be a branch that cannot be guessed.
    const int side = 2 * static_cast<int>(one_if(own.inward != 0)) - 1;
    return is_faster(slot, side) || (own.inward * own.outward != 0 && is_faster(slot, -side));
}

bool LaneJudge::is_free_outward(Slot slot) {
    constexpr float kUndisturbed = 10;  // s
    constexpr float kHeadway = 2;       // s
    if (!is_open_beside(layout_, vehicles_, slot, -1)) return false;
    const uint32_t lane = vehicles_[slot].lane;
    const float wanted = vehicles_.wanted(slot, layout_.lanes[lane].limit);
    const float position = layout_.abreast(lane, position_of(slot), lane - 1);
    const Slot other = leader_at(lane - 1, position);
    const float closing = std::max(0.0F, wanted - speeds_[other]) * kUndisturbed;
    return position_of(other) - vehicles_[other].length - position >= wanted * kHeadway + closing;
}

float LaneJudge::speed_without_undertaking(Slot slot) {
    constexpr float kClosing = 3;          // s
    constexpr float kDroppingBack = 0.5F;  // m/s
    if (!is_open_beside(layout_, vehicles_, slot, 1)) return kFar;
    const uint32_t lane = vehicles_[slot].lane;
    const float position = layout_.abreast(lane, position_of(slot), lane + 1);
    const Slot other = leader_at(lane + 1, position);
    // It leaves the other room to move over.
    const float kept = vehicles_.stop_distances[slot] + speeds_[other] * vehicles_.time_gaps[slot];
    const float gap = position_of(other) - vehicles_[other].length - position - kept;
    return std::max(kDenseSpeed, speeds_[other] + std::max(gap / kClosing, -kDroppingBack));
}

}  // namespace throng::driving
