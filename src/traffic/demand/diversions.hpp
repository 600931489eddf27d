// Roads that a scenario closes for a time, and the detours of those who pass its signs.
#pragma once

#include "traffic/routing/navigation.hpp"

namespace throng::driving {

struct State;

/// Closes and opens the barred roads whose time has come.
void bar_roads(const Step& step, State& state);

/// For a vehicle that is due and has its route: takes the detours that will be signed when it gets there,
/// going by the present travel times. Safe in parallel for different vehicles.
void divert(const Step& step, const Navigation& navigation, Vehicles& vehicles, Slot slot, Scratch& scratch);

}  // namespace throng::driving
