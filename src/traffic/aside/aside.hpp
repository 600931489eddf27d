// Vehicles that leave their lane for a while, to park or to pass in the oncoming lane. They keep their place
// along it, but are out of its list, so nobody follows them. They are few, and one thread sees to them.
#pragma once

#include "traffic/follow/follow.hpp"

namespace throng::driving {

/// m/s: a vehicle that can go no faster is passed in the oncoming lane.
constexpr float kSlowVehicle = 8.5F;
/// m before a stop from which a vehicle pulls in, and those behind it make ready to pass.
constexpr float kStopApproach = 15;

/// For one that is slow or at a stop: parks it, or lets those behind it pass.
void attend_obstruction(const Step& step, Roads& roads, Slot slot);
/// Brings back those who have passed, and adds what the others need kept free.
void attend_aside(const Step& step, Roads& roads, std::vector<Blockage>& blockages);
/// Stops those in the oncoming lane for what has come to lie there.
void hold_aside(const Step& step, const Roads& roads, std::vector<Barrier>& barriers);

// The parts of those.

void add_aside(Roads& roads, const Aside& aside);
void attend_parking(const Step& step, Roads& roads, Slot slot);
void keep_parked(const Step& step, const Roads& roads, const Aside& aside, std::vector<Blockage>& blockages);
void try_to_pass(const Step& step, Roads& roads, Slot obstruction);
void go_on_passing(const Step& step, Roads& roads, const Aside& aside, std::vector<Blockage>& blockages);

}  // namespace throng::driving
