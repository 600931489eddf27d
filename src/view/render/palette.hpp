// Every colour of the picture. Those that carry meaning come from Okabe and Ito's set, or run from light to
// dark, so that colour-blind readers can tell them apart.
#pragma once

#include <glm/vec3.hpp>

#include <array>
#include <span>
#include <string_view>

#include "core/body.hpp"
#include "view/render/colour.hpp"
#include "view/render/options.hpp"

namespace throng {
namespace paint {

constexpr Colour kGround = rgb(0xe9e5da);
constexpr Colour kEarth = rgb(0xcbc8bc);  ///< the ground at street level, where kGround would glare
constexpr Colour kOutside = rgb(0xdcd8cd);
constexpr Colour kGreen = rgb(0xbcd8a0);
constexpr Colour kWood = rgb(0x9cc38a);
constexpr Colour kWater = rgb(0xa2cde6);
constexpr Colour kShore = rgb(0x86b6d4);
constexpr Colour kPavement = rgb(0xd2d1cf);
constexpr Colour kKerb = rgb(0xa3a4a6);
constexpr Colour kParapet = rgb(0x7b7e84);
constexpr Colour kAsphalt = rgb(0x565b64);
constexpr Colour kLesserRoad = rgb(0x8d9198);
constexpr Colour kTunnel = kAsphalt.with_opacity(0.12F);
constexpr Colour kMarking = rgb(0xeceff1);
constexpr Colour kCentreLine = rgb(0xf0dc96);
constexpr Colour kShadow = rgb(0x20283c).with_opacity(0.2F);
constexpr Colour kShade = rgb(0x39445c);
constexpr Colour kEaves = rgb(0x9a8776);
inline constexpr std::array kRoofs{rgb(0xd9c4ae), rgb(0xdcc0a8), rgb(0xd3c3b3), rgb(0xdfccb4), rgb(0xd6b9a6)};
inline constexpr std::array kTiles{rgb(0xe0a184), rgb(0xd8957c), rgb(0xe2b392), rgb(0xb4b2b6)};
inline constexpr std::array kCrowns{rgb(0x8fc470), rgb(0x7dba6e), rgb(0xa0ca6c)};
constexpr Colour kBark = rgb(0x7a604a);
inline constexpr std::array kFacades{rgb(0xf0e2c8), rgb(0xe9cf9c), rgb(0xdba98a), rgb(0xe8e4dc),
                                     rgb(0xc48770), rgb(0xcdd5cf), rgb(0xe5c3ae)};
constexpr Colour kWall = rgb(0x4b4540);
constexpr Colour kRock = rgb(0xa39e95);
constexpr Colour kInk = rgb(0x232830);

constexpr Colour kBlue = rgb(0x0072b2);
constexpr Colour kSky = rgb(0x56b4e9);
constexpr Colour kTeal = rgb(0x009e73);
constexpr Colour kYellow = rgb(0xf0e442);
constexpr Colour kOrange = rgb(0xe69f00);
constexpr Colour kVermilion = rgb(0xd55e00);
constexpr Colour kPink = rgb(0xcc79a7);

/// Red, amber, green. The green is bluish, as in real signals, and each has its own place in the head.
inline constexpr std::array kLamps{rgb(0xff3b24), rgb(0xffc21f), rgb(0x1fe0b0)};

/// From the north-west, as is the custom on maps.
constexpr glm::vec3 kToSun{-0.48F, 0.64F, 0.6F};

}  // namespace paint

/// A gradient whose stops are evenly spaced in a legend, whatever their values.
struct ColourRamp {
    struct Stop {
        float value = 0;
        Colour colour;
    };

    std::string_view title;
    std::span<const Stop> stops;

    /// Held to the ends.
    Colour at(float value) const;
};

ColourRamp ramp_of(HeatMap heat_map);
ColourRamp speed_ramp(AgentKind kind);
/// For agents that are too many to draw one by one.
ColourRamp mass_ramp();

struct StateColour {
    std::string_view name;
    Colour colour;
};

/// By Body::state; empty for a kind that has no states.
std::span<const StateColour> state_colours(AgentKind kind);

Colour colour_of(AgentKind kind, const Body& body, Colouring colouring);

}  // namespace throng
