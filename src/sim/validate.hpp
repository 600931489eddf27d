// Each throws InputError at a value that no reader and no part of the window would have let through.
#pragma once

#include "core/function_ref.hpp"
#include "core/tick.hpp"
#include "sim/scenario.hpp"
#include "world/validate.hpp"

namespace throng {

/// What a system refuses by itself, with its own message, is left to it.
void validate(const Command& command);
void validate(const SetParam& change);
void validate(const Event& event);
void validate(const PlaceBoids& flock);
void validate(const Emitter& emitter);
void validate(const Recording& recording);
void validate(const Tick& tick, const Params& params);
/// All but its world.
void validate_setup(const Scenario& scenario);

/// Runs `read`, which restores and validates, and reports any InputError as damage to the snapshot.
void refuse_damage(FunctionRef<void()> read);
/// Adds one warning if restoring has passed over any `fields`.
void warn_of_unknown(std::span<const std::string> fields, Messages& warnings);

}  // namespace throng
