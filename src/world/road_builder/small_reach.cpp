#include "world/road_builder/small_reach.hpp"

#include <algorithm>

namespace throng {
namespace {

/// Beyond its ends, the path runs straight on.
Vec2 place_on(const Band& band, float distance) {
    const auto next = std::ranges::upper_bound(band.stations.begin() + 1, band.stations.end() - 1, distance,
                                               {}, &Station::distance);
    const Station& last = next[-1];
    return glm::mix(last.at, next->at, (distance - last.distance) / (next->distance - last.distance));
}

bool is_within(Vec2 p, float reach, const Band& band) {
    const auto is_near = [&](const Station& a, const Station& b) {
        const Vec2 along = b.at - a.at;
        const float share =
            std::clamp(glm::dot(p - a.at, along) / (glm::dot(along, along) + 1e-9F), 0.0F, 1.0F);
        const Vec2 gap = p - a.at - along * share;
        return glm::dot(gap, gap) < reach * reach;
    };
    return std::ranges::adjacent_find(band.stations, is_near) != band.stations.end();
}

}  // namespace

void SmallReach::add(const Contact& contact, size_t own, size_t other_size) {
    const float reach = contact.reach[1 - own][other_size];
    if (contact.gap >= contact.reach[own][kSmall] + reach) return;
    low_ = std::min(low_, contact.distance[own]);
    high_ = std::max(high_, contact.distance[own]);
    widest_ = std::max(widest_, reach);
}

/// Moves a body toward the middle of the contacts, with its leading end at `from` to begin with. In a bend it
/// lies along its chord, so its side may touch before that end does.
float SmallReach::last_free(float from, float toward, const Band& own, const Band& other) const {
    constexpr float kStep = 0.5F;     // m
    constexpr float kMargin = 0.15F;  // m
    const float way = toward > from ? 1 : -1;
    const float reach = widest_ + kSmallBody.width / 2 + kMargin;
    const Vec2 shift(own.origin - other.origin);
    const auto touches = [&](float end) {
        const Vec2 leading = place_on(own, end) + shift;
        const Vec2 chord = place_on(own, end - way * kSmallBody.length) + shift - leading;
        const bool bends = glm::length(chord) < kSmallBody.length - 0.002F;
        return is_within(leading, reach, other) ||
               (bends && (is_within(leading + chord / 4.0F, reach, other) ||
                          is_within(leading + chord / 2.0F, reach, other)));
    };
    while (way * (toward - from) > kStep && !touches(from + way * kStep)) from += way * kStep;
    return from;
}

Trim SmallReach::trim(Stretch stretch, const Band& own, const Band& other) const {
    if (low_ > high_ || own.stations.size() < 2) return {};
    const auto units = [](float metres) {
        return static_cast<uint8_t>(std::clamp<float>(metres / Trim::kUnit, 0, UINT8_MAX));
    };
    const float middle = std::clamp((low_ + high_) / 2, stretch.begin, stretch.end);
    return {units(last_free(low_ - kStationStep, middle, own, other) - stretch.begin),
            units(stretch.end - last_free(high_ + kStationStep, middle, own, other))};
}

}  // namespace throng
