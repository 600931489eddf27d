// The colour codes as readers without red cones, or without green cones, see them.
#include "view/render/palette.hpp"

#include <glm/exponential.hpp>

#include "support/catch.hpp"

namespace throng {
namespace {

/// The share of linear red, against green, in the one sensation that the two leave (Viénot, Brettel and
/// Mollon, 1999).
constexpr float kProtanRed = 0.11F;
constexpr float kDeutanRed = 0.29F;

/// Yellow and blue, from 0 to 255.
Vec2 seen_by(float red_share, Colour colour) {
    const Colour over_ground = blend(paint::kGround, colour, colour.a / 255.0F);
    const glm::vec3 light =
        glm::pow(glm::vec3(over_ground.r, over_ground.g, over_ground.b) / 255.0F, glm::vec3(2.2F));
    return glm::pow(Vec2(glm::mix(light.g, light.r, red_share), light.b), Vec2(1 / 2.2F)) * 255.0F;
}

float least_gap(const std::vector<Colour>& colours) {
    float least = 255;
    for (const float red_share : {kProtanRed, kDeutanRed}) {
        for (size_t i = 0; i < colours.size(); ++i) {
            for (size_t j = 0; j < i; ++j)
                least = std::min(
                    least, glm::distance(seen_by(red_share, colours[i]), seen_by(red_share, colours[j])));
        }
    }
    return least;
}

TEST_CASE("colour-blind readers can tell the colours of each code apart") {
    constexpr float kClearGap = 25;
    CHECK(least_gap({rgb(0xd04020), rgb(0x608820)}) < kClearGap);  // a red and a green that they confuse
    CHECK(least_gap({paint::kLamps.begin(), paint::kLamps.end()}) > kClearGap);
    std::vector ramps{ramp_of(HeatMap::Density), ramp_of(HeatMap::Congestion), ramp_of(HeatMap::Exposure)};
    for (const AgentKind kind : {AgentKind::Vehicle, AgentKind::Boid, AgentKind::Walker}) {
        std::vector<Colour> colours;
        for (const StateColour& state : state_colours(kind)) colours.push_back(state.colour);
        CHECK(least_gap(colours) > kClearGap);
        ramps.push_back(speed_ramp(kind));
    }
    for (const ColourRamp& ramp : ramps) {
        INFO(ramp.title);
        std::vector<Colour> colours;
        for (const ColourRamp::Stop& stop : ramp.stops) colours.push_back(stop.colour);
        CHECK(least_gap(colours) > kClearGap);
    }
}

}  // namespace
}  // namespace throng
