#include "crowd/walk/roam.hpp"

#include "crowd/walk/columns.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "crowd/walk/roam_simd.cpp"
#include <hwy/foreach_target.h>

#include "core/places_inl.hpp"
#include "crowd/lanes_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace throng::crowd::HWY_NAMESPACE {
namespace {

HWY_FLATTEN size_t roam_lanes(const Population& population, Chunk chunk, int32_t now, float near_enough,
                              Wishes& wishes, int32_t* others) {
    const Agents& walkers = population.now;
    const Floats unit = all(population.frame.unit);
    Ints places = hn::Iota(kInts, 0) + all(static_cast<int32_t>(chunk.begin));
    size_t count = 0;
    for (size_t i = chunk.begin; i < chunk.end; i += kLanes, places = places + all(int32_t{kLanes})) {
        const auto load = [&](const LargeVector<int32_t>& column)
                              HWY_ATTR { return hn::LoadU(kInts, &column[i]); };
        const Ints aim_y = load(walkers.extra[kAimY]);
        const Vectors way = Vectors{to_floats(load(walkers.extra[kAimX]) - load(walkers.x)),
                                    to_floats(aim_y - load(walkers.y))} *
                            unit;
        hn::StoreU(way.x, kFloats, &wishes.x[i - chunk.begin]);
        hn::StoreU(way.y, kFloats, &wishes.y[i - chunk.begin]);

        const Ints plan = load(walkers.extra[kPlan]);
        const Ints timers = load(walkers.timers);
        const auto is_busy =
            (field_of(plan, kParty) | field_of(plan, kAtKerb) | field_of(timers, kAlarm)) > all(0);
        const auto gives_up = field_of(timers, kImpatience) == all(kImpatience.most);
        const auto lingers = all(now) - load(walkers.extra[kDepart]) < all(0);
        const auto arrives =
            hn::RebindMask(kInts, way.x * way.x + way.y * way.y < all(near_enough * near_enough));
        const auto needs_aim = hn::Or(hn::Or(gives_up, arrives), aim_y == all(kGone));
        const auto is_other = hn::And(hn::Or(hn::Or(is_busy, lingers), needs_aim),
                                      places < all(static_cast<int32_t>(chunk.end)));
        count += simd::HWY_NAMESPACE::list_places(kInts, is_other, static_cast<int32_t>(i), others + count);
    }
    return count;
}

}  // namespace
}  // namespace throng::crowd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace throng::crowd {

HWY_EXPORT(roam_lanes);

size_t roam_on(const Population& population, Chunk chunk, int32_t now, float near_enough, Wishes& wishes,
               int32_t* others) {
    return HWY_DYNAMIC_DISPATCH(roam_lanes)(population, chunk, now, near_enough, wishes, others);
}

}  // namespace throng::crowd
#endif
