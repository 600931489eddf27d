// Arithmetic on one value for each of several agents. Highway includes this once per instruction set.
#if defined(THRONG_CROWD_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef THRONG_CROWD_LANES_INL
#undef THRONG_CROWD_LANES_INL
#else
#define THRONG_CROWD_LANES_INL
#endif

#include <hwy/highway.h>

#include "crowd/agents.hpp"

HWY_BEFORE_NAMESPACE();
namespace throng::crowd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, kMostLanes>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
using Mask = hn::Mask<FloatTag>;

constexpr FloatTag kFloats;
constexpr IntTag kInts;
constexpr size_t kLanes = hn::MaxLanes(kFloats);

HWY_INLINE Floats all(double value) {
    return hn::Set(kFloats, static_cast<float>(value));
}

HWY_INLINE Floats all(float value) {
    return hn::Set(kFloats, value);
}

HWY_INLINE Ints all(int32_t value) {
    return hn::Set(kInts, value);
}

HWY_INLINE Floats zero() {
    return hn::Zero(kFloats);
}

HWY_INLINE Floats to_floats(Ints value) {
    return hn::ConvertTo(kFloats, value);
}

HWY_INLINE int32_t least_of(Ints values) {
    return hn::GetLane(hn::MinOfLanes(kInts, values));
}

HWY_INLINE int32_t greatest_of(Ints values) {
    return hn::GetLane(hn::MaxOfLanes(kInts, values));
}

HWY_INLINE Floats above_zero(Floats value) {
    return hn::Max(value, zero());
}

HWY_INLINE Floats within_unit(Floats value) {
    return hn::Min(above_zero(value), all(1.0F));
}

constexpr bool kIsAvx512 = HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3;
/// AVX-512 defines its estimates to the bit. Those of the older sets differ between Intel and AMD.
constexpr bool kHasPortableEstimates = kIsAvx512;

/// Good to four digits at least.
HWY_INLINE Floats rough_reciprocal(Floats value) {
    return kHasPortableEstimates ? hn::ApproximateReciprocal(value) : all(1.0F) / value;
}

HWY_INLINE Floats rough_reciprocal_root(Floats value) {
    return kHasPortableEstimates ? hn::ApproximateReciprocalSqrt(value) : all(1.0F) / hn::Sqrt(value);
}

HWY_INLINE Floats mix(Floats from, Floats to, Floats share) {
    return hn::MulAdd(to - from, share, from);
}

HWY_INLINE Ints field_of(Ints words, BitField field) {
    return hn::And(hn::ShiftRightSame(words, field.shift), all(field.most));
}

/// Held to the field's range.
HWY_INLINE Ints added_to_field(Ints words, BitField field, Ints change) {
    const Ints old = field_of(words, field);
    const Ints held = hn::Min(hn::Max(old + change, all(0)), all(field.most));
    return words + hn::ShiftLeftSame(held - old, field.shift);
}

/// A smooth wave from −1 to 1, close to a sine, whose period is the range of the integers.
HWY_INLINE Floats wave(Ints phase) {
    const Floats t = to_floats(phase) * all(0x1p-31F);
    return all(4.0F) * hn::NegMulAdd(t, hn::Abs(t), t);
}

/// The phase after that many periods.
inline int32_t phase_of(double periods) {
    return static_cast<int32_t>(static_cast<uint32_t>((periods - std::floor(periods)) * 0xffffffff));
}

/// Phases that spread evenly over consecutive ids, by the golden ratio.
HWY_INLINE Ints personal_phase(Ints id) {
    return id * all(static_cast<int32_t>(0x9e3779b9U));
}

/// A vector in the plane for each agent.
struct Vectors {
    Floats x;
    Floats y;
};

HWY_INLINE Vectors no_vectors() {
    return {zero(), zero()};
}

HWY_INLINE Vectors operator+(Vectors a, Vectors b) {
    return {a.x + b.x, a.y + b.y};
}

HWY_INLINE Vectors operator-(Vectors a, Vectors b) {
    return {a.x - b.x, a.y - b.y};
}

HWY_INLINE Vectors operator*(Vectors a, Floats factor) {
    return {a.x * factor, a.y * factor};
}

/// a × factor + sum
HWY_INLINE Vectors mul_add(Vectors a, Floats factor, Vectors sum) {
    return {hn::MulAdd(a.x, factor, sum.x), hn::MulAdd(a.y, factor, sum.y)};
}

HWY_INLINE Floats dot(Vectors a, Vectors b) {
    return hn::MulAdd(a.x, b.x, a.y * b.y);
}

/// Above 0 if `b` lies to the left of `a`.
HWY_INLINE Floats cross(Vectors a, Vectors b) {
    return hn::NegMulAdd(a.y, b.x, a.x * b.y);
}

HWY_INLINE Vectors left_of(Vectors a) {
    return {hn::Neg(a.y), a.x};
}

HWY_INLINE Vectors select(Mask mask, Vectors yes, Vectors no) {
    return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y)};
}

HWY_INLINE Vectors select(Mask mask, Vectors yes) {
    return {hn::IfThenElseZero(mask, yes.x), hn::IfThenElseZero(mask, yes.y)};
}

/// Adds to sums in some lanes only. AVX-512 does that in one instruction. The older sets would have to blend
/// each sum, and are quicker to weigh what they add by 0 or 1.
class Where {
public:
    HWY_INLINE explicit Where(Mask mask) : mask_(mask), weight_(hn::IfThenElseZero(mask, all(1.0F))) {}

    HWY_INLINE Floats count(Floats sum) const {
        return kIsAvx512 ? hn::IfThenElse(mask_, sum + all(1.0F), sum) : sum + weight_;
    }
    HWY_INLINE Floats add(Floats value, Floats sum) const {
        return kIsAvx512 ? hn::IfThenElse(mask_, sum + value, sum) : sum + hn::IfThenElseZero(mask_, value);
    }
    HWY_INLINE Vectors add(Vectors value, Vectors sum) const {
        return kIsAvx512 ? select(mask_, sum + value, sum) : mul_add(value, weight_, sum);
    }
    HWY_INLINE Floats add_product(Floats value, Floats factor, Floats sum) const {
        return kIsAvx512 ? hn::IfThenElse(mask_, hn::MulAdd(value, factor, sum), sum)
                         : hn::MulAdd(hn::IfThenElseZero(mask_, value), factor, sum);
    }

private:
    Mask mask_;
    Floats weight_;
};

struct Polar {
    Vectors heading;  ///< of length 1
    Floats length;
};

/// A vector too short to have a direction takes `fallback`'s.
HWY_INLINE Polar polar(Vectors a, Vectors fallback) {
    const Floats length = hn::Sqrt(dot(a, a));
    const Floats least = all(kAtRest / 100);
    return {select(length > least, a * (all(1.0F) / hn::Max(length, least)), fallback), length};
}

HWY_INLINE Polar polar(Vectors a) {
    return polar(a, {all(1.0F), zero()});
}

}  // namespace throng::crowd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
