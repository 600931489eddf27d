#include <fmt/core.h>

#include "core/units.hpp"
#include "view/panel/actions.hpp"
#include "view/panel/junction_editor.hpp"
#include "view/panel/labels.hpp"
#include "view/panel/parts.hpp"
#include "view/panel/rows.hpp"
#include "view/panel/widgets.hpp"
#include "view/render/palette.hpp"
#include "world/movement_names.hpp"

namespace throng::ui {
namespace {

bool edit_own(PanelState& panel, std::string_view name, float& field, const ParamInfo& info,
              std::string_view zero = {}) {
    return edit_number(panel, {fmt::format("inspector.{}", name), label_of(name), 0, zero}, &field, info);
}

std::string speed_text(float speed) {
    return fmt::format("{:.1f} m/s  ·  {:.0f} km/h", speed, speed * kToKmh);
}

void inspector_title(PanelState& panel, std::string_view title) {
    if (title_row("inspector.close", title)) panel.select({});
}

void follow_button(PanelState& panel, float width) {
    if (button("inspector.follow", "Follow", panel.following ? Look::Chosen : Look::Plain, width))
        press(panel, {"F"});
    hint(key_hint("F"));
}

void link_to(PanelState& panel, const std::string& name, std::string_view label, const Selection& target) {
    if (button(name, fmt::format("{}  →", label), Look::Plain, ImGui::GetContentRegionAvail().x))
        panel.select(target);
}

void explain_hold(PanelState& panel, const VehicleReport& vehicle) {
    if (vehicle.body.speed >= kStandingSpeed) return;
    paragraph(fmt::format("Standing for {:.0f} s: {}.", vehicle.standing_seconds,
                          kHoldTexts[static_cast<size_t>(vehicle.hold)]),
              ink::kAmber);
    if (vehicle.waits_for != kNone) {
        link_to(panel, "inspector.waits_for", fmt::format("Waits for vehicle {}", vehicle.waits_for),
                AgentPick{AgentKind::Vehicle, vehicle.waits_for});
    }
    if (vehicle.waits_at_junction != kNone) {
        link_to(panel, "inspector.waits_at", "Waits at this junction",
                JunctionPick{vehicle.waits_at_junction});
    }
}

void edit_vehicle(PanelState& panel, VehicleReport& vehicle) {
    VehicleAttributes& own = vehicle.attributes;
    const auto like = [&](const char* key) { return panel.editor.table().at(key).info(); };
    bool changed = edit_own(panel, "top_speed", own.max_velocity, like("traffic.max_velocity"));
    if (edit_own(panel, "brake_distance", own.brake_distance, like("traffic.brake_distance"))) {
        own.stop_distance = std::min(own.stop_distance, own.brake_distance - 0.1F);
        changed = true;
    }
    changed |= edit_own(panel, "stop_distance", own.stop_distance, like("traffic.stop_distance"));
    own.brake_distance = std::max(own.brake_distance, own.stop_distance + 0.1F);
    changed |= edit_own(panel, "length", own.length, like("traffic.length"));
    changed |= edit_own(panel, "acceleration", own.acceleration, like("traffic.max_acceleration"));
    changed |= edit_own(panel, "speed_offset", own.speed_offset, like("traffic.speed_offset"));
    if (changed) panel.editor.ask(TrafficCommand{EditVehicle{vehicle.body.id, own}});
}

void inspect(PanelState& panel, VehicleReport& vehicle) {
    inspector_title(panel, fmt::format("{} {}", label_of(vehicle.type), vehicle.name));
    fact("Speed", speed_text(vehicle.body.speed));
    fact("Gap ahead", vehicle.leader == kNone ? "free road" : fmt::format("{:.1f} m", vehicle.gap));
    gap(2);
    edit_vehicle(panel, vehicle);
    gap(2);
    const float width = half_width();
    follow_button(panel, width);
    ImGui::SameLine();
    if (button("inspector.wreck", "Wreck", Look::Plain, width))
        panel.editor.ask(TrafficCommand{WreckVehicle{vehicle.body.id}});
    // Last, because it comes and goes, and must not move the sliders from under the pointer.
    explain_hold(panel, vehicle);
}

bool edit_traits(PanelState& panel, Traits& traits, std::string_view reaction) {
    const ParamInfo factor{
        .unit = "×", .max = Traits::kLargestFactor, .help = "This one's own factor on the parameter"};
    gap(2);
    bool changed = edit_own(panel, "speed", traits.speed, factor);
    changed |= edit_own(panel, reaction, traits.reaction, factor);
    gap(2);
    follow_button(panel, ImGui::GetContentRegionAvail().x);
    return changed;
}

void inspect(PanelState& panel, BoidInspection& boid) {
    inspector_title(panel, fmt::format("Boid {}", boid.body.id));
    fact("State", state_colours(AgentKind::Boid)[boid.body.state].name);
    fact("Speed", fmt::format("{:.2f} of {:.2f} m/s", boid.body.speed, boid.wanted_speed));
    fact("Neighbours in sight", std::to_string(boid.neighbours.size()));
    fact("Reaction distance", fmt::format("{:.2f} m", boid.reaction_distance));
    fact("Obstacles within it", std::to_string(boid.bearings.size()));
    if (panel.report.params.boids.rule == BoidRule::Cautious) {
        const char* const none = boid.bearings.empty() ? "free" : "hemmed in";
        fact("Way out", boid.way_out ? fmt::format("{:.0f}°", degrees(*boid.way_out)) : none);
    }
    if (edit_traits(panel, boid.traits, "reaction_distance"))
        panel.editor.ask(BoidCommand{EditAgent{boid.body.id, boid.traits}});
}

void inspect(PanelState& panel, WalkerInspection& walker) {
    inspector_title(panel, fmt::format("Walker {}", walker.body.id));
    fact("Speed", fmt::format("{:.2f} of {:.2f} m/s", walker.body.speed, walker.wanted_speed));
    fact("Neighbours in sight", std::to_string(walker.neighbours.size()));
    if (edit_traits(panel, walker.traits, "time_gap"))
        panel.editor.ask(WalkerCommand{EditAgent{walker.body.id, walker.traits}});
    paragraph(fmt::format("It is {}.", walker.doing), ink::kAmber);
}

void inspect(PanelState& panel, const Body& body) {
    const bool is_player = std::get<AgentPick>(panel.report.inspected).kind == AgentKind::Player;
    inspector_title(panel, is_player ? "You" : fmt::format("Lizard {}", body.id));
    fact("Speed", speed_text(body.speed));
    fact("Place", fmt::format("{:.1f}, {:.1f} m", body.centre.x, body.centre.y));
    gap(2);
    const float width = half_width();
    follow_button(panel, width);
    ImGui::SameLine();
    if (!button("inspector.remove", "Remove", Look::Plain, width)) return;
    if (is_player) {
        panel.editor.ask(PlayerCommand{RemovePlayer{}});
    } else {
        panel.editor.erase_agents(body.centre, 1e-3);
    }
    panel.select({});
}

void inspect(PanelState& panel, JunctionReport& report) {
    const Junction& junction = panel.network().junctions[report.junction];
    inspector_title(panel, "Junction " + junction_id(panel.network(), report.junction));
    fact("Arms", std::to_string(junction.arms));
    gap(2);
    edit_junction(panel, report);
}

void inspect(PanelState& panel, RoadReport& report) {
    const Road& road = panel.network().roads[report.road];
    const std::string& name = panel.network().texts[road.name];
    inspector_title(panel, name.empty() ? "Road " + panel.network().id_of(report.road) : name);
    fact("Lanes this way", std::to_string(road.lanes.count));
    fact("Speed", speed_text(report.load.speed));
    fact("Flow", quantity_text(std::round(report.load.flow), "vehicles/h"));
    fact("Density", fmt::format("{:.0f} vehicles/km", report.load.density));
    gap(2);
    auto limit = static_cast<float>(report.limit * kToKmh);
    if (edit_own(panel, "speed_limit", limit, {.unit = "km/h", .min = 5, .max = 150})) {
        report.limit = static_cast<float>(std::round(limit) / kToKmh);
        panel.editor.set_rule("Speed limit", SetSpeedLimit{report.road, report.limit});
    }
    if (const std::optional<bool> closed = switch_row({"inspector.closed", "Closed"}, report.closed)) {
        report.closed = *closed;
        panel.editor.set_rule(*closed ? "Close road" : "Open road", CloseRoad{report.road, *closed});
    }
    if (road.opposite != kNone)
        link_to(panel, "inspector.opposite", "The other direction", RoadPick{road.opposite});
}

void inspect(PanelState& panel, std::monostate /*gone*/) {
    inspector_title(panel, "Gone");
    note("It has arrived, left the map or been erased.");
}

}  // namespace

void draw_inspector(PanelState& panel) {
    const bool is_entry = std::holds_alternative<EntryPick>(panel.selection);
    if (is_entry && !panel.selected_entry()) panel.select({});
    const bool is_reported =
        panel.report.inspected != Selection{} && !std::holds_alternative<EntryPick>(panel.report.inspected);
    if (panel.selection == Selection{} || (!is_entry && !is_reported)) return;
    const Vec2 corner(panel.layout.map.max.x - px(10), panel.layout.map.min.y + px(10));
    card("inspector", corner, {1, 0}, px(268), [&] {
        if (is_entry) {
            inspect_entry(panel);
            return;
        }
        std::visit([&](auto& inspected) { inspect(panel, inspected); }, panel.report.inspection);
    });
}

}  // namespace throng::ui
