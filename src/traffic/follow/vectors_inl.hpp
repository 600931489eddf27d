// The vectors of the loop over all vehicles. Highway includes this once per instruction set.
#if defined(THRONG_TRAFFIC_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef THRONG_TRAFFIC_VECTORS_INL
#undef THRONG_TRAFFIC_VECTORS_INL
#else
#define THRONG_TRAFFIC_VECTORS_INL
#endif

#include <hwy/highway.h>

#include "traffic/follow/marks.hpp"
#include "traffic/follow/vector_pass.hpp"

HWY_BEFORE_NAMESPACE();
namespace throng::driving::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, kSlotBlock> kFloats;
constexpr hn::RebindToSigned<decltype(kFloats)> kInts;
constexpr hn::RebindToUnsigned<decltype(kFloats)> kWords;
constexpr size_t kLanes = hn::MaxLanes(kFloats);
using Floats = hn::Vec<decltype(kFloats)>;
using Ints = hn::Vec<decltype(kInts)>;
using Mask = hn::Mask<decltype(kFloats)>;

HWY_INLINE Floats all(float value) {
    return hn::Set(kFloats, value);
}
// By way of a float, which the compiler loads from memory. A whole number it would build in three steps.
HWY_INLINE Ints ints(uint32_t value) {
    return hn::BitCast(kInts, all(std::bit_cast<float>(value)));
}
HWY_INLINE Floats load(const float* column) {
    return hn::LoadU(kFloats, column);
}
HWY_INLINE Ints load(const uint32_t* column) {
    return hn::BitCast(kInts, hn::LoadU(kWords, column));
}
template <class Narrow>
HWY_INLINE Ints load(const Narrow* column) {
    return hn::PromoteTo(kInts, hn::LoadU(hn::Rebind<Narrow, decltype(kFloats)>(), column));
}
HWY_INLINE Mask equals(Ints values, uint32_t value) {
    return hn::RebindMask(kFloats, values == ints(value));
}
HWY_INLINE Mask lacks(Ints bits, uint32_t any) {
    return equals(bits & ints(any), 0);
}
HWY_INLINE Mask has(Ints bits, uint32_t bit) {
    return equals(bits & ints(bit), bit);
}
HWY_INLINE Mask none() {
    return hn::MaskFromVec(all(0));
}
HWY_INLINE bool any(Mask mask) {
    return !hn::AllFalse(kFloats, mask);
}
HWY_INLINE Ints choose(Mask mask, Ints yes, Ints no) {
    return hn::IfThenElse(hn::RebindMask(kInts, mask), yes, no);
}
HWY_INLINE Ints bit_if(Mask mask, uint32_t bit) {
    return hn::IfThenElseZero(hn::RebindMask(kInts, mask), ints(bit));
}

/// The columns, from the first slot of a group on.
struct Group {
    HWY_INLINE Group(const FollowRules& given, Vehicles& vehicles, Slot begin)
        : rules(given),
          first(begin),
          blocks(std::min<size_t>(kGroupSize, vehicles.flags.size() - begin) / kLanes),
          old_odometers(&vehicles.old_odometers[first]),
          old_speeds(&vehicles.old_speeds[first]),
          odometers(&vehicles.odometers[first]),
          speeds(&vehicles.speeds[first]),
          stood(&vehicles.stood[first]),
          stop_marks(&vehicles.stop_marks[first]),
          slow_marks(&vehicles.slow_marks[first]),
          slow_speeds(&vehicles.slow_speeds[first]),
          triggers(&vehicles.triggers[first]),
          wanted_speeds(&vehicles.wanted_speeds[first]),
          max_velocities(&vehicles.max_velocities[first]),
          time_gaps(&vehicles.time_gaps[first]),
          stop_distances(&vehicles.stop_distances[first]),
          accelerations(&vehicles.accelerations[first]),
          decelerations(&vehicles.decelerations[first]),
          flags(&vehicles.flags[first]),
          permits(&vehicles.permits[first]),
          statuses(&vehicles.statuses[first]) {}

    HWY_INLINE bool is_turn(uint32_t mask) const { return ((first / kGroupSize + rules.step) & mask) == 0; }

    FollowRules rules;
    Slot first;
    size_t blocks;
    const float* old_odometers;
    const float* old_speeds;
    float* odometers;
    float* speeds;
    float* stood;
    const float* stop_marks;
    const float* slow_marks;
    const uint16_t* slow_speeds;
    const float* triggers;
    const float* wanted_speeds;
    const float* max_velocities;
    const float* time_gaps;
    const float* stop_distances;
    const float* accelerations;
    const float* decelerations;
    const uint32_t* flags;
    uint16_t* permits;
    uint8_t* statuses;
};

/// Whether `distance` is within `sight_of` at the speed `now`. It takes no division.
HWY_INLINE Mask is_in_sight(const Group& group, size_t place, Floats distance, Floats now, Mask idm) {
    const Floats dt = all(group.rules.dt);
    Floats speed = load(group.wanted_speeds + place);
    if (group.rules.gradual)
        speed = hn::Max(now, hn::Min(speed, now + load(group.accelerations + place) * dt));
    const Floats left = distance - all(kSightMargin);
    const Floats following = speed * hn::Max(load(group.time_gaps + place), dt);
    if (!group.rules.gradual) return left <= following;
    const Floats run = hn::IfThenElse(idm, left - following, (left - speed * dt) * all(2));
    return hn::Or(left <= following, run * load(group.decelerations + place) <= speed * speed);
}

}  // namespace throng::driving::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
