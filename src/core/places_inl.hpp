// From a mask to the list of its places, without a branch. Highway includes this once per instruction set.
#if defined(THRONG_CORE_PLACES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef THRONG_CORE_PLACES_INL
#undef THRONG_CORE_PLACES_INL
#else
#define THRONG_CORE_PLACES_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace throng::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// For each byte, the places of its bits that are set, one to a byte.
inline constexpr auto kPlacesOfBits = [] {
    std::array<uint64_t, 256> table{};
    for (size_t bits = 1; bits < table.size(); ++bits)
        table[bits] = table[bits & (bits - 1)] << 8U | std::countr_zero(bits);
    return table;
}();

/// Writes `first` plus each place of the mask, and returns how many those are. `places` needs room for a
/// whole vector.
template <class Tag>
HWY_INLINE size_t list_places(Tag tag, hn::Mask<Tag> mask, hn::TFromD<Tag> first, hn::TFromD<Tag>* places) {
    if constexpr (hn::MaxLanes(Tag()) > 8) {
        hn::StoreU(hn::Compress(hn::Iota(tag, 0) + hn::Set(tag, first), mask), tag, places);
    } else {
        // With no instruction for Compress, Highway 1.0 has GCC copy a table to the stack at each call.
        std::array<uint8_t, 8> bits{};
        hn::StoreMaskBits(tag, mask, bits.data());
        const auto* const found = reinterpret_cast<const uint8_t*>(&kPlacesOfBits[bits[0]]);
        const auto bytes = hn::LoadU(hn::Rebind<uint8_t, Tag>(), found);
        hn::StoreU(hn::PromoteTo(tag, bytes) + hn::Set(tag, first), tag, places);
    }
    return hn::CountTrue(tag, mask);
}

/// The same for places that fit a byte. They need room for eight more.
template <class Tag>
HWY_INLINE size_t list_byte_places(Tag tag, hn::Mask<Tag> mask, size_t first, uint8_t* places) {
    std::array<uint8_t, 8> bits{};
    hn::StoreMaskBits(tag, mask, bits.data());
    size_t count = 0;
    for (size_t i = 0; i * 8 < hn::MaxLanes(tag); ++i) {
        const uint64_t found = kPlacesOfBits[bits[i]] + (first + i * 8) * 0x0101010101010101;
        std::memcpy(places + count, &found, sizeof found);
        count += std::popcount(bits[i]);
    }
    return count;
}

}  // namespace throng::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
