#pragma once

#include <algorithm>
#include <cstdint>

namespace throng {

/// sRGB, in the byte order of VK_FORMAT_R8G8B8A8 and of ImGui.
struct Colour {
    uint8_t r = 0;
    uint8_t g = 0;
    uint8_t b = 0;
    uint8_t a = 0;

    constexpr Colour with_opacity(float opacity) const {
        return {r, g, b, static_cast<uint8_t>(std::clamp(opacity, 0.0F, 1.0F) * 255)};
    }
    constexpr bool operator==(const Colour&) const = default;
};

/// An opaque colour from 0xRRGGBB.
constexpr Colour rgb(uint32_t hex) {
    return {static_cast<uint8_t>(hex >> 16U), static_cast<uint8_t>(hex >> 8U), static_cast<uint8_t>(hex),
            255};
}

constexpr Colour blend(Colour from, Colour to, float share) {
    const auto between = [share](uint8_t a, uint8_t b) {
        return static_cast<uint8_t>(static_cast<float>(a) + static_cast<float>(b - a) * share);
    };
    return {between(from.r, to.r), between(from.g, to.g), between(from.b, to.b), between(from.a, to.a)};
}

}  // namespace throng
