#include "view/render/palette.hpp"

#include "core/angle.hpp"
#include "core/random.hpp"
#include "core/units.hpp"
#include "traffic/vehicle.hpp"

namespace throng {
namespace {

using Stop = ColourRamp::Stop;

constexpr std::array kDensityStops{
    Stop{0, rgb(0xfff2a8).with_opacity(0)},        Stop{0.05F, rgb(0xfde68a).with_opacity(0.7F)},
    Stop{0.5F, rgb(0xfbb03b).with_opacity(0.85F)}, Stop{1, rgb(0xef7234).with_opacity(0.88F)},
    Stop{2, rgb(0xc23a55).with_opacity(0.9F)},     Stop{3, rgb(0x7d1d6f).with_opacity(0.9F)},
    Stop{5, rgb(0x2b0b52).with_opacity(0.92F)}};
constexpr std::array kCongestionStops{Stop{0, rgb(0x7cc8f0)}, Stop{25, rgb(0xd5ecdc)},
                                      Stop{50, rgb(0xfbd34b)}, Stop{75, rgb(0xee7420)},
                                      Stop{100, rgb(0xb0122c)}};
constexpr std::array kExposureStops{
    Stop{30, rgb(0xfff7c0).with_opacity(0)},     Stop{40, rgb(0xfdeea0).with_opacity(0.6F)},
    Stop{50, rgb(0xfcc95a).with_opacity(0.72F)}, Stop{60, rgb(0xf58c3b).with_opacity(0.78F)},
    Stop{70, rgb(0xd6484e).with_opacity(0.8F)},  Stop{80, rgb(0x8f2370).with_opacity(0.84F)},
    Stop{90, rgb(0x3a0f5e).with_opacity(0.88F)}};
constexpr std::array kMassStops{
    Stop{0, rgb(0x3f7fc4).with_opacity(0)},         Stop{0.001F, rgb(0x3f7fc4).with_opacity(0.35F)},
    Stop{0.03F, rgb(0x3872b8).with_opacity(0.45F)}, Stop{0.3F, rgb(0x2a559c).with_opacity(0.62F)},
    Stop{1, rgb(0x1d3577).with_opacity(0.82F)},     Stop{4, rgb(0x0d1440).with_opacity(0.96F)}};

constexpr std::array<Stop, 5> speed_stops(float top) {
    return {{{0, rgb(0xd42a20)},
             {top / 4, rgb(0xf58a2a)},
             {top / 2, rgb(0xf2d750)},
             {top * 3 / 4, rgb(0x6cc3e8)},
             {top, rgb(0x2f7fe0)}}};
}
constexpr std::array kVehicleSpeedStops = speed_stops(60);
constexpr std::array kBoidSpeedStops = speed_stops(8);
constexpr std::array kWalkerSpeedStops = speed_stops(1.6F);

Colour vehicle_paint(const Body& body) {
    constexpr std::array kPaints{rgb(0xf4f4f2), rgb(0xf4f4f2), rgb(0xc4cad2), rgb(0x4f9be0), rgb(0x8fd0f0),
                                 rgb(0xe8563f), rgb(0xf2b33d), rgb(0x4dbf9a), rgb(0xe9dcb8), rgb(0xf08a4b)};
    if (static_cast<VehicleState>(body.state) == VehicleState::Wrecked) return rgb(0x4a4340);
    switch (static_cast<VehicleKind>(body.type)) {
        case VehicleKind::Bus: return rgb(0x2f8fe0);
        case VehicleKind::Emergency: return rgb(0xf6f04a);
        case VehicleKind::Bicycle: return rgb(0x7fd88f);
        default: return kPaints.at(scramble(body.id + 1) % kPaints.size());
    }
}

Colour natural_colour(AgentKind kind, const Body& body) {
    constexpr std::array kCrowds{paint::kBlue, paint::kVermilion, paint::kTeal,
                                 paint::kPink, paint::kOrange,    paint::kSky};
    switch (kind) {
        case AgentKind::Vehicle: return vehicle_paint(body);
        // A hue for each direction makes a flock's turns visible.
        case AgentKind::Boid:
            return blend(rgb(0x1b2a6b), rgb(0x7a2a8c), 0.5F + 0.5F * std::sin(body.heading));
        case AgentKind::Walker:
            return kCrowds.at((body.type == 0 ? scramble(body.id + 1) : body.type - 1) % kCrowds.size());
        case AgentKind::Lizard: return rgb(0x2fae4e);
        default: return rgb(0xf0309a);
    }
}

}  // namespace

Colour ColourRamp::at(float value) const {
    if (!(value > stops.front().value)) return stops.front().colour;
    for (size_t i = 1; i < stops.size(); ++i) {
        const Stop& low = stops[i - 1];
        if (value < stops[i].value)
            return blend(low.colour, stops[i].colour, (value - low.value) / (stops[i].value - low.value));
    }
    return stops.back().colour;
}

ColourRamp ramp_of(HeatMap heat_map) {
    switch (heat_map) {
        case HeatMap::Congestion: return {"Speed lost, % of the limit", kCongestionStops};
        case HeatMap::Exposure: return {"Wave exposure, dB", kExposureStops};
        default: return {"Crowd density, per m²", kDensityStops};
    }
}

ColourRamp speed_ramp(AgentKind kind) {
    switch (kind) {
        case AgentKind::Vehicle: return {"Vehicle speed, km/h", kVehicleSpeedStops};
        case AgentKind::Boid: return {"Boid speed, m/s", kBoidSpeedStops};
        case AgentKind::Walker: return {"Walker speed, m/s", kWalkerSpeedStops};
        default: return {};
    }
}

ColourRamp mass_ramp() {
    return {"Agents per m²", kMassStops};
}

std::span<const StateColour> state_colours(AgentKind kind) {
    static constexpr std::array<StateColour, 5> kVehicles{{{kVehicleStateNames[0], paint::kSky},
                                                           {kVehicleStateNames[1], paint::kYellow},
                                                           {kVehicleStateNames[2], paint::kVermilion},
                                                           {kVehicleStateNames[3], rgb(0xffffff)},
                                                           {kVehicleStateNames[4], paint::kPink}}};
    static constexpr std::array<StateColour, 3> kBoids{
        {{"moving", paint::kBlue}, {"waiting", paint::kVermilion}, {"scattering", paint::kPink}}};
    static constexpr std::array<StateColour, 3> kWalkers{
        {{"walking", paint::kBlue}, {"waiting", paint::kVermilion}, {"hurrying", paint::kPink}}};
    switch (kind) {
        case AgentKind::Vehicle: return kVehicles;
        case AgentKind::Boid: return kBoids;
        case AgentKind::Walker: return kWalkers;
        default: return {};
    }
}

Colour colour_of(AgentKind kind, const Body& body, Colouring colouring) {
    if (colouring == Colouring::Speed && !speed_ramp(kind).stops.empty()) {
        return speed_ramp(kind).at(
            static_cast<float>(std::abs(body.speed) * (kind == AgentKind::Vehicle ? kToKmh : 1)));
    }
    if (colouring == Colouring::State && body.state < state_colours(kind).size())
        return state_colours(kind)[body.state].colour;
    return natural_colour(kind, body);
}

}  // namespace throng
