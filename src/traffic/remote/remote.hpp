// The commands by which a program controls signals and single vehicles. Each is carried out whole, or throws
// InputError.
#pragma once

#include "traffic/state/state.hpp"

namespace throng::driving {

void obey(const Step& step, const StartPhase& command, State& state);
void obey(const Step& step, const HoldAspects& command, State& state);
void obey(const Step& step, const ReplacePlan& command, State& state);

void obey(const Step& step, const AddVehicle& command, State& state);
void obey(const Step& step, const RemoveVehicle& command, State& state);
void obey(const Step& step, const RerouteVehicle& command, State& state);
void obey(const Step& step, const CapSpeed& command, State& state);

/// Checks what a restored state holds of these commands, and gives the added vehicles their departures.
void take_up_remote(State& state);

}  // namespace throng::driving
