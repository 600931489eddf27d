#include "view/render/legend.hpp"

#include <fmt/core.h>

#include "view/render/frame.hpp"
#include "view/render/palette.hpp"

namespace throng {
namespace {

/// With the colours as they look over bare ground.
Legend legend_of(const ColourRamp& ramp) {
    Legend legend{std::string(ramp.title), true};
    for (const ColourRamp::Stop& stop : ramp.stops) {
        const Colour seen = blend(paint::kGround, stop.colour, stop.colour.a / 255.0F).with_opacity(1);
        legend.entries.push_back({seen, fmt::format("{:.3g}", stop.value)});
    }
    return legend;
}

Legend legend_of_states(AgentKind kind, std::string title) {
    Legend legend{std::move(title)};
    for (const StateColour& state : state_colours(kind))
        legend.entries.push_back({state.colour, std::string(state.name)});
    return legend;
}

}  // namespace

std::vector<Legend> legends_of(const Frame& frame, const ViewOptions& options) {
    std::vector<Legend> legends;
    if (frame.heat_map != HeatMap::None) legends.push_back(legend_of(ramp_of(frame.heat_map)));
    if (!frame.masses.values.empty()) legends.push_back(legend_of(mass_ramp()));
    for (const auto& [kind, title] :
         {std::pair{AgentKind::Vehicle, "Vehicles"}, std::pair{AgentKind::Boid, "Boids"},
          std::pair{AgentKind::Walker, "Walkers"}}) {
        if (frame.of(kind).empty()) continue;
        if (options.colouring == Colouring::Speed) legends.push_back(legend_of(speed_ramp(kind)));
        if (options.colouring == Colouring::State) legends.push_back(legend_of_states(kind, title));
    }
    return legends;
}

}  // namespace throng
