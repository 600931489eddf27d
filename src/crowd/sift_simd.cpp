#include "crowd/sift.hpp"

#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "crowd/sift_simd.cpp"
#include <hwy/foreach_target.h>

#include "crowd/lanes_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace throng::crowd::HWY_NAMESPACE {
namespace {

/// Calls `visit(index, x, y)`. Lanes beyond the block hold agents that are gone.
template <class Visit>
HWY_INLINE void for_each_in_block(const Agents& agents, const Block& block, const Visit& visit) {
    const int32_t* const xs = agents.x.data();
    const int32_t* const ys = agents.y.data();
    const size_t end = block.end;
    Ints index = hn::Iota(kInts, 0) + all(static_cast<int32_t>(block.begin));
    size_t i = block.begin;
    for (; i + kLanes <= end; i += kLanes, index = index + all(int32_t{kLanes}))
        visit(index, hn::LoadU(kInts, xs + i), hn::LoadU(kInts, ys + i));
    if (i == end) return;
    const auto used = hn::FirstN(kInts, end - i);
    visit(index, hn::IfThenElse(used, hn::LoadU(kInts, xs + i), all(xs[i])),
          hn::IfThenElse(used, hn::LoadU(kInts, ys + i), all(kGone)));
}

HWY_FLATTEN Block survey_lanes(const Agents& agents, const RowLayout& layout, uint32_t begin, uint32_t end) {
    Block block{begin, end};
    Ints west = all(INT32_MAX);
    Ints east = all(0);
    Ints south = all(INT32_MAX);
    Ints north = all(kGone);
    uint32_t remaining = 0;
    for_each_in_block(agents, block, [&](Ints /*index*/, Ints x, Ints y) HWY_ATTR {
        west = hn::Min(west, x);
        east = hn::Max(east, x);
        south = hn::Min(south, hn::And(y, all(INT32_MAX)));  // so that kGone counts for neither end
        north = hn::Max(north, y);
        remaining += hn::CountTrue(kInts, y > all(kGone));
    });
    block.gone = end - begin - remaining;
    if (remaining == 0) return block;
    block.low_row = layout.row_of(least_of(south));
    block.high_row = layout.row_of(greatest_of(north));
    block.west = least_of(west);
    block.east = greatest_of(east);
    return block;
}

/// By value, since the compiler must else assume that each store changes them.
HWY_FLATTEN Sifted sift_lanes(const Agents& agents, RowLayout layout, Block block, Band band,
                              int32_t* indices, int32_t* bins) {
    Sifted sifted;
    for_each_in_block(agents, block, [&](Ints index, Ints x, Ints y) HWY_ATTR {
        const Ints row =
            hn::Min(hn::ConvertTo(kInts, to_floats(y) * all(layout.rows_per_unit)), all(layout.rows - 1));
        const Ints bin = (row - all(band.first_row)) * all(band.bins_per_row) +
                         hn::ShiftRightSame(x - all(band.west), band.bin_bits);
        const auto remains = y > all(kGone);
        const auto south = hn::And(remains, row < all(band.first_row));
        const auto within = hn::AndNot(south, hn::And(remains, row < all(band.end_row)));
        hn::StoreU(index, kInts, indices + sifted.written);
        hn::StoreU(hn::IfThenElse(within, bin, all(band.bin_count())), kInts, bins + sifted.written);
        sifted.written += static_cast<size_t>(!hn::AllFalse(kInts, within)) * kLanes;
        sifted.south += hn::CountTrue(kInts, south);
    });
    return sifted;
}

HWY_FLATTEN int32_t furthest_lanes(const Agents& before, const Agents& after, size_t begin, size_t end) {
    Ints furthest = all(0);
    size_t i = begin;
    for (; i + kLanes <= end; i += kLanes) {
        const Ints y = hn::LoadU(kInts, &after.y[i]);
        const Ints east = hn::LoadU(kInts, &after.x[i]) - hn::LoadU(kInts, &before.x[i]);
        const Ints north =
            hn::IfThenElse(y == all(kGone), all(INT32_MAX), y - hn::LoadU(kInts, &before.y[i]));
        furthest = hn::Max(furthest, hn::Max(hn::Abs(east), hn::Abs(north)));
    }
    int32_t found = greatest_of(furthest);
    for (; i < end; ++i) {
        const Spot move = glm::abs(after.spot(i) - before.spot(i));
        found = std::max({found, move.x, after.y[i] == kGone ? INT32_MAX : move.y});
    }
    return found;
}

HWY_FLATTEN void sum_lanes(std::span<int32_t> counts) {
    const Ints lanes = hn::Iota(kInts, 0);
    const auto pick = [](Ints values, Ints from)
                          HWY_ATTR { return hn::TableLookupLanes(values, hn::IndicesFromVec(kInts, from)); };
    Ints before = all(0);
    size_t i = 0;
    for (; i + kLanes <= counts.size(); i += kLanes) {
        const Ints own = hn::LoadU(kInts, &counts[i]);
        Ints sums = own;
        for (int32_t back = 1; back < int32_t{kLanes}; back *= 2)
            sums =
                sums + hn::IfThenZeroElse(lanes < all(back), pick(sums, hn::Max(lanes - all(back), all(0))));
        hn::StoreU(before + sums - own, kInts, &counts[i]);
        before = before + pick(sums, all(int32_t{kLanes} - 1));
    }
    std::exclusive_scan(counts.begin() + static_cast<ptrdiff_t>(i), counts.end(),
                        counts.begin() + static_cast<ptrdiff_t>(i), hn::GetLane(before));
}

}  // namespace
}  // namespace throng::crowd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace throng::crowd {

HWY_EXPORT(survey_lanes);
HWY_EXPORT(sift_lanes);
HWY_EXPORT(furthest_lanes);
HWY_EXPORT(sum_lanes);

Block survey_block(const Agents& agents, const RowLayout& layout, uint32_t begin, uint32_t end) {
    return HWY_DYNAMIC_DISPATCH(survey_lanes)(agents, layout, begin, end);
}

Sifted sift(const Agents& agents, const RowLayout& layout, const Block& block, const Band& band,
            int32_t* indices, int32_t* bins) {
    return HWY_DYNAMIC_DISPATCH(sift_lanes)(agents, layout, block, band, indices, bins);
}

int32_t furthest_move(const Agents& before, const Agents& after, size_t begin, size_t end) {
    return HWY_DYNAMIC_DISPATCH(furthest_lanes)(before, after, begin, end);
}

void counts_to_starts(std::span<int32_t> counts) {
    HWY_DYNAMIC_DISPATCH(sum_lanes)(counts);
}

}  // namespace throng::crowd
#endif
