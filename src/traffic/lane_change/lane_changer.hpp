// One look of one driver at the lanes beside it.
#pragma once

#include "traffic/lane_change/lane_change.hpp"
#include "traffic/lane_change/overtaking.hpp"

namespace throng::driving {

class LaneChanger {
public:
    /// `known` holds, for each side, a vehicle of that lane that is ahead, or kNobody.
    LaneChanger(const Step& step, Roads& roads, Slot slot, std::array<Slot, 2>& known)
        : step_(step),
          layout_(step.layout),
          roads_(roads),
          vehicles_(roads.vehicles),
          slot_(slot),
          vehicle_(vehicles_[slot]),
          lane_(vehicle_.lane),
          own_(layout_.lanes[lane_]),
          position_(vehicles_.position(slot)),
          speed_(vehicles_.speeds[slot]),
          leader_(nearest_ahead(layout_, roads, lane_, vehicle_.leader, position_)),
          known_(known) {}

    /// Returns whether it has changed.
    bool run(LaneJudge& judge);

private:
    enum class Need : uint8_t { None, InTime, Pressing };

    // lane_choice.cpp
    bool wants_shift() const;
    bool follow_route();
    bool evade();
    bool gains_by(int side) const;
    bool make_room();
    float cost_of(uint32_t lane) const;
    float saving() const { return cost_of(lane_) - cost_of(lane_ + vehicle_.shift); }
    float burden_of(uint32_t lane) const;
    bool suits_route(uint32_t other) const;

    // manoeuvre.cpp
    float gap_between(Slot behind, Slot ahead) const;
    Surroundings look(int side, float position) const;
    float run_for(int side) const;
    float sure_run(const Neighbour& ahead, float kept) const;
    float run_behind_leader(float kept) const;
    bool is_obstructed(uint32_t lane, float front, float run) const;
    bool would_back_into_follower(uint32_t lane, float rear) const;
    bool may_stand_astride() const;
    bool takes_room_of_others(uint32_t lane, const Surroundings& around, bool pressed) const;
    float spare_behind(const Surroundings& around) const;
    bool try_side(int side, Need need);
    void move_over(uint32_t lane, float front, float run, const Surroundings& around);

    // courtesy.cpp
    void ask_for_gap(float rear, Slot other) const;
    void match_speed(const Neighbour& ahead, float front);
    bool is_let_in_by(Slot other) const;

    const Step& step_;
    const Layout& layout_;
    Roads& roads_;
    Vehicles& vehicles_;
    Slot slot_;
    Vehicle& vehicle_;
    uint32_t lane_;
    const LaneLayout& own_;
    float position_;
    float speed_;
    Neighbour leader_;
    std::array<Slot, 2>& known_;
    /// Its own lane and the last other one that `cost_of` was asked for, with the answers.
    mutable std::array<std::pair<uint32_t, float>, 2> costs_{{{kNone, 0}, {kNone, 0}}};
};

/// Whether the driver asks others for a gap. One who waited for the end of its lane, or of the queue beside
/// it, would stand there, in the way of all behind.
bool is_pressed(const Layout& layout, const Vehicles& vehicles, Slot slot);
/// Whether what is ahead of it will be there for a while.
bool is_behind_obstruction(const Step& step, const Vehicles& vehicles, Slot slot);
/// Whether one who starts to move over with `gap` to `leader` is past its corner before it could reach that.
bool clears(const Step& step, const Vehicles& vehicles, Slot slot, Slot leader, float gap, float run);
void end_courtesy(Vehicles& vehicles, Slot giver);
/// It goes on for as long as the other wants its lane.
void review_courtesy(const Step& step, Vehicles& vehicles, Slot giver);

}  // namespace throng::driving
