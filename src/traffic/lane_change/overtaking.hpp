// Whether a driver who is held up would get on better in the next lane.
#pragma once

#include "traffic/step.hpp"

namespace throng::driving {

/// Whether the vehicle may use the lane on that side: 1 is toward the centre line, and -1 toward the kerb.
inline bool is_open_beside(const Layout& layout, const Vehicles& vehicles, Slot slot, int side) {
    const uint32_t lane = vehicles[slot].lane;
    const LaneLayout& own = layout.lanes[lane];
    if (std::array{own.outward, own.inward}[one_if(side > 0)] == 0) return false;
    const ClassMask allowed = layout.lanes[lane + side].allowed;
    return allowed == own.allowed || (allowed & vehicles.route(slot).access()) != 0;
}

/// m/s: up to this speed traffic counts as a queue, which may be passed on either side.
constexpr float kDenseSpeed = 60 / 3.6F;

/// Whether drivers on the lane keep to the kerb, and pass only on the other side.
inline bool has_lane_discipline(const TrafficParams& params, const LaneLayout& lane) {
    constexpr float kFastRoad = 71 / 3.6F;  // m/s
    return lane.limit > kFastRoad && lane.has_neighbours() && params.lane_discipline && params.overtake;
}

/// It takes the places and speeds from the columns that it is given, so it can work while new ones are
/// written.
class LaneJudge {
public:
    LaneJudge(const Layout& layout, const Roads& roads, std::span<const float> odometers,
              std::span<const float> speeds)
        : layout_(layout), roads_(roads), vehicles_(roads.vehicles), odometers_(odometers), speeds_(speeds) {}

    bool is_faster(Slot slot, int side);
    bool has_faster_lane(Slot slot);
    /// Whether it could keep its speed for a while in the next lane toward the kerb.
    bool is_free_outward(Slot slot);
    /// The most at which it does not pass anybody on the kerb side.
    float speed_without_undertaking(Slot slot);

private:
    float position_of(Slot slot) const { return odometers_[slot] - vehicles_[slot].origin; }
    Slot leader_at(uint32_t lane, float position);

    const Layout& layout_;
    const Roads& roads_;
    const Vehicles& vehicles_;
    std::span<const float> odometers_;
    std::span<const float> speeds_;
    /// By lane, modulo their number: where the last search ended, so that a long lane is walked only once.
    std::array<Slot, 8> found_{};
};

}  // namespace throng::driving
