#include "crowd/shuffle.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "crowd/shuffle_simd.cpp"
#include <hwy/foreach_target.h>

#include "core/places_inl.hpp"
#include "crowd/lanes_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace throng::crowd::HWY_NAMESPACE {
namespace {

constexpr int32_t kWidth = kLanes;

/// So that a stray among the three does not decide.
HWY_INLINE int32_t base_for(const int32_t* order) {
    const int32_t first = order[0];
    const int32_t middle = order[kWidth / 2] - kWidth / 2;
    const int32_t last = order[kWidth - 1] - (kWidth - 1);
    const int32_t median = std::max(std::min(first, middle), std::min(std::max(first, middle), last));
    return std::max(median - kWidth / 2, 0);
}

HWY_FLATTEN void plan_lanes(Shuffle::Plan& plan) {
    const std::span<const int32_t> order = plan.order;
    plan.bases.resize(order.size() / kLanes);
    plan.strays.resize(std::max(plan.strays.size(), order.size() + kLanes));
    int32_t* stray = plan.strays.data();
    for (size_t n = 0; n < plan.bases.size(); ++n) {
        const int32_t base = plan.bases[n] = base_for(&order[n * kLanes]);
        const Ints offset = hn::LoadU(kInts, &order[n * kLanes]) - all(base);
        const auto is_stray = hn::Or(offset<all(0), offset> all(2 * kWidth - 1));
        stray += simd::HWY_NAMESPACE::list_places(kInts, is_stray, static_cast<int32_t>(n) * kWidth, stray);
    }
    for (size_t place = plan.bases.size() * kLanes; place < order.size(); ++place)
        *stray++ = static_cast<int32_t>(place);
    plan.stray_count = stray - plan.strays.data();
}

template <class Value>
HWY_INLINE void copy_lanes(const Shuffle::Plan& plan, const Value* from, Value* to) {
    const hn::Rebind<Value, FloatTag> tag;
    const int32_t* const order = plan.order.data();
    size_t place = 0;
    for (const int32_t base : plan.bases) {
        const Ints offset = hn::LoadU(kInts, order + place) - all(base);
        const auto lanes = hn::IndicesFromVec(tag, hn::And(offset, all(kWidth - 1)));
        const auto early = hn::TableLookupLanes(hn::LoadU(tag, from + base), lanes);
        const auto late = hn::TableLookupLanes(hn::LoadU(tag, from + base + kWidth), lanes);
        hn::StoreU(hn::IfThenElse(hn::RebindMask(tag, offset < all(kWidth)), early, late), tag, to + place);
        place += kLanes;
    }
    for (const int32_t stray : std::span(plan.strays).first(plan.stray_count)) to[stray] = from[order[stray]];
}

HWY_FLATTEN void copy_ints(const Shuffle::Plan& plan, const int32_t* from, int32_t* to) {
    copy_lanes(plan, from, to);
}

HWY_FLATTEN void copy_floats(const Shuffle::Plan& plan, const float* from, float* to) {
    copy_lanes(plan, from, to);
}

}  // namespace
}  // namespace throng::crowd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace throng::crowd {

HWY_EXPORT(plan_lanes);
HWY_EXPORT(copy_ints);
HWY_EXPORT(copy_floats);

void Shuffle::plan(std::span<const int32_t> order) {
    plan_.order = order;
    HWY_DYNAMIC_DISPATCH(plan_lanes)(plan_);
}

void Shuffle::copy(const int32_t* from, int32_t* to) const {
    HWY_DYNAMIC_DISPATCH(copy_ints)(plan_, from, to);
}

void Shuffle::copy(const float* from, float* to) const {
    HWY_DYNAMIC_DISPATCH(copy_floats)(plan_, from, to);
}

}  // namespace throng::crowd
#endif
