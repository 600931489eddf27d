// Which of the vehicles that have just moved need scalar work. Highway includes this once per instruction
// set.
#if defined(THRONG_TRAFFIC_FLAGS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef THRONG_TRAFFIC_FLAGS_INL
#undef THRONG_TRAFFIC_FLAGS_INL
#else
#define THRONG_TRAFFIC_FLAGS_INL
#endif

#include "traffic/follow/vectors_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace throng::driving::HWY_NAMESPACE {

HWY_INLINE Mask holds(Ints bits, Hold hold) {
    return equals(bits & ints(kHoldBits), static_cast<uint8_t>(hold));
}

HWY_INLINE Mask stands(const Group& group, size_t place) {
    return load(group.speeds + place) < all(kStandingSpeed);
}

/// Counts a turn to ask again off those that are to be skipped, and returns who had none.
HWY_INLINE Mask take_turn(const Group& group, size_t place, Ints permits) {
    constexpr hn::Rebind<uint16_t, decltype(kFloats)> kShorts;
    const Mask is_awake = lacks(permits, Permit::SkipBits);
    hn::StoreU(hn::DemoteTo(kShorts, choose(is_awake, permits, permits - ints(Permit::OneSkip))), kShorts,
               group.permits + place);
    return is_awake;
}

HWY_INLINE Mask asks(const Group& group, size_t place, bool retries, Mask idm) {
    const Ints permits = load(group.permits + place);
    const Mask is_still = stands(group, place);
    // One who stands behind another, on its lane or beside it, has no use for the junction yet.
    const Mask queues = hn::And(is_still, has(load(group.statuses + place), Status::by_link(Ahead)));
    const Mask at_sign = holds(permits, Hold::StopSign);
    const Mask is_new = holds(permits, Hold::None);
    Mask is_due =
        hn::Or(hn::AndNot(queues, is_new), hn::And(at_sign, load(group.speeds + place) < all(kPullUpSpeed)));
    if (retries)
        is_due = hn::Or(is_due, hn::AndNot(hn::Or(at_sign, is_new), take_turn(group, place, permits)));
    const Floats to_stop = load(group.stop_marks + place) - load(group.odometers + place);
    const Mask is_near = is_in_sight(group, place, to_stop, load(group.speeds + place), idm);
    const Mask calls = hn::And(hn::And(has(permits, Permit::Asks), is_near), is_due);
    if (!retries) return calls;
    const Mask is_stalled = hn::And(is_still, load(group.stood + place) > all(kStallSeconds));
    return hn::Or(calls, hn::And(is_stalled, has(permits, Permit::Reserved)));
}

/// The share of its wanted speed up to which a leader is slow enough to pass in this step; negative if nobody
/// looks. The less there is to gain, the longer a driver puts up with it.
HWY_INLINE float overtaking_share(const Group& group) {
    const uint32_t mask = group.rules.overtake_mask;
    if (!group.rules.overtakes || !group.is_turn(mask)) return -1;
    if (group.is_turn(4 * mask + 3)) return 0.9F;
    return group.is_turn(2 * mask + 1) ? 0.7F : 0.4F;
}

HWY_INLINE Mask may_change(Ints flags, Ints permits) {
    const Ints bits = flags & ints(Flag::MayChange | Flag::InJunction | Flag::Changing);
    return hn::And(equals(bits, Flag::MayChange), lacks(permits, Permit::Reserved));
}

/// Who must look at the next lane. Those whose route asks for it do so within `reach` of their stop marks.
/// Those with the flag `reviewed` do so in any case.
HWY_INLINE Mask looks(const Group& group, size_t place, float reach, uint32_t reviewed) {
    const Ints flags = load(group.flags + place);
    const Floats to_stop = load(group.stop_marks + place) - load(group.odometers + place);
    const Mask wants =
        hn::Or(hn::And(has(flags, Flag::Shifts), to_stop < all(reach)), has(flags, Flag::ClearsWay));
    return hn::Or(hn::And(wants, may_change(flags, load(group.permits + place))),
                  hn::Not(lacks(flags, reviewed)));
}

/// Nobody pulls out from behind one who draws away, or just before a line.
HWY_INLINE Mask is_held_up(const Group& group, size_t place, Floats leader_speed, float share) {
    constexpr float kLeastRun = 20;  // m
    const Ints flags = load(group.flags + place);
    const Floats to_stop = load(group.stop_marks + place) - load(group.odometers + place);
    const Mask is_free = hn::And(hn::And(to_stop > all(kLeastRun), has(flags, Flag::MayOvertake)),
                                 may_change(flags, load(group.permits + place)));
    const Mask follows = hn::AndNot(stands(group, place), holds(load(group.statuses + place), Hold::Leader));
    const Floats slow =
        hn::Min(all(share) * load(group.wanted_speeds + place), load(group.old_speeds + place) + all(0.5F));
    return hn::And(hn::And(is_free, follows), leader_speed <= slow);
}

HWY_INLINE Mask is_impatient(const Group& group, size_t place) {
    const Ints status = load(group.statuses + place);
    const Floats patience =
        hn::IfThenElse(holds(status, Hold::Leader), all(group.rules.impatient_in_queue),
                       hn::IfThenElse(holds(status, Hold::Light), all(group.rules.impatient_at_light),
                                      all(group.rules.impatient_at_head)));
    const Mask waits = hn::AndNot(holds(status, Hold::Stop), stands(group, place));
    return hn::And(waits, load(group.stood + place) >= patience);
}

}  // namespace throng::driving::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
