// Two that leave one lane by different connectors follow each other until their ways have parted.
#pragma once

#include "traffic/state/vehicles.hpp"

namespace throng::driving {

/// m by which one on `other` must keep further behind one from the same lane on `movement`, since two ways
/// that bend differently do not measure alike.
inline float parting_margin(const Layout& layout, uint32_t movement, uint32_t other) {
    constexpr float kCaution = 0.93F;
    const Conflict* conflict = layout.conflict_between(movement, other);
    return conflict == nullptr
               ? 0
               : conflict->here.end - kCaution * std::min(conflict->here.end, conflict->there.end);
}

/// Whether the vehicle, with its rear so far along `movement`, is clear of all who take `other`.
inline bool has_parted(const Layout& layout, const Vehicles& vehicles, Slot slot, float rear,
                       uint32_t movement, uint32_t other) {
    const Conflict* conflict = layout.conflict_between(movement, other);
    return conflict == nullptr || rear > conflict->here_for(vehicles.is(slot, Flag::Large)).end;
}

}  // namespace throng::driving
