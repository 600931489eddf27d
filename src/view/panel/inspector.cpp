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

bool edit_own(Desk& desk, std::string_view name, float& field, const ParamInfo& info,
              std::string_view zero = {}) {
    return edit_number(desk, {fmt::format("inspector.{}", name), label_of(name), 0, zero}, &field, info);
}

std::string speed_text(float speed) {
    return fmt::format("{:.1f} m/s  ·  {:.0f} km/h", speed, speed * kToKmh);
}

void inspector_title(Desk& desk, std::string_view title) {
    if (title_row("inspector.close", title)) desk.select({});
}

float half_width() {
    return std::floor((ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2);
}

void follow_button(Desk& desk, float width) {
    if (button("inspector.follow", "Follow", desk.following ? Look::Chosen : Look::Plain, width))
        press(desk, {"F"});
    hint(key_hint("F"));
}

void link_to(Desk& desk, const std::string& name, std::string_view label, const Selection& target) {
    if (button(name, fmt::format("{}  →", label), Look::Plain, ImGui::GetContentRegionAvail().x))
        desk.select(target);
}

void explain_hold(Desk& desk, const VehicleReport& vehicle) {
    if (vehicle.body.speed >= kStandingSpeed) return;
    paragraph(fmt::format("Standing for {:.0f} s: {}.", vehicle.standing_seconds,
                          kHoldTexts[static_cast<size_t>(vehicle.hold)]),
              ink::kAmber);
    if (vehicle.waits_for != kNone) {
        link_to(desk, "inspector.waits_for", fmt::format("Waits for vehicle {}", vehicle.waits_for),
                AgentPick{AgentKind::Vehicle, vehicle.waits_for});
    }
    if (vehicle.waits_at_junction != kNone) {
        link_to(desk, "inspector.waits_at", "Waits at this junction",
                JunctionPick{vehicle.waits_at_junction});
    }
}

void edit_vehicle(Desk& desk, VehicleReport& vehicle) {
    VehicleAttributes& own = vehicle.attributes;
    const auto like = [&](const char* key) { return desk.bench.table().at(key).info(); };
    bool changed = edit_own(desk, "top_speed", own.max_velocity, like("traffic.max_velocity"));
    if (edit_own(desk, "brake_distance", own.brake_distance, like("traffic.brake_distance"))) {
        own.stop_distance = std::min(own.stop_distance, own.brake_distance - 0.1F);
        changed = true;
    }
    changed |= edit_own(desk, "stop_distance", own.stop_distance, like("traffic.stop_distance"));
    own.brake_distance = std::max(own.brake_distance, own.stop_distance + 0.1F);
    changed |= edit_own(desk, "length", own.length, like("traffic.length"));
    changed |= edit_own(desk, "acceleration", own.acceleration, like("traffic.max_acceleration"));
    changed |= edit_own(desk, "speed_offset", own.speed_offset, like("traffic.speed_offset"));
    if (changed) desk.bench.ask(TrafficCommand{EditVehicle{vehicle.body.id, own}});
}

void inspect(Desk& desk, VehicleReport& vehicle) {
    inspector_title(desk, fmt::format("{} {}", label_of(vehicle.type), vehicle.name));
    fact("Speed", speed_text(vehicle.body.speed));
    fact("Gap ahead", vehicle.leader == kNone ? "free road" : fmt::format("{:.1f} m", vehicle.gap));
    gap(2);
    edit_vehicle(desk, vehicle);
    gap(2);
    const float width = half_width();
    follow_button(desk, width);
    ImGui::SameLine();
    if (button("inspector.wreck", "Wreck", Look::Plain, width))
        desk.bench.ask(TrafficCommand{WreckVehicle{vehicle.body.id}});
    // Last, because it comes and goes, and must not move the sliders from under the pointer.
    explain_hold(desk, vehicle);
}

bool edit_traits(Desk& desk, Traits& traits, std::string_view reaction) {
    const ParamInfo factor{
        .unit = "×", .max = Traits::kLargestFactor, .help = "This one's own factor on the parameter"};
    gap(2);
    bool changed = edit_own(desk, "speed", traits.speed, factor);
    changed |= edit_own(desk, reaction, traits.reaction, factor);
    gap(2);
    follow_button(desk, ImGui::GetContentRegionAvail().x);
    return changed;
}

void inspect(Desk& desk, BoidInspection& boid) {
    inspector_title(desk, fmt::format("Boid {}", boid.body.id));
    fact("State", state_colours(AgentKind::Boid)[boid.body.state].name);
    fact("Speed", fmt::format("{:.2f} of {:.2f} m/s", boid.body.speed, boid.wanted_speed));
    fact("Neighbours in sight", std::to_string(boid.neighbours.size()));
    fact("Reaction distance", fmt::format("{:.2f} m", boid.reaction_distance));
    fact("Obstacles within it", std::to_string(boid.bearings.size()));
    if (desk.report.params.boids.rule == BoidRule::Cautious) {
        const char* const none = boid.bearings.empty() ? "free" : "hemmed in";
        fact("Way out", boid.way_out ? fmt::format("{:.0f}°", degrees(*boid.way_out)) : none);
    }
    if (edit_traits(desk, boid.traits, "reaction_distance"))
        desk.bench.ask(BoidCommand{EditAgent{boid.body.id, boid.traits}});
}

void inspect(Desk& desk, WalkerInspection& walker) {
    inspector_title(desk, fmt::format("Walker {}", walker.body.id));
    fact("Speed", fmt::format("{:.2f} of {:.2f} m/s", walker.body.speed, walker.wanted_speed));
    fact("Neighbours in sight", std::to_string(walker.neighbours.size()));
    if (edit_traits(desk, walker.traits, "time_gap"))
        desk.bench.ask(WalkerCommand{EditAgent{walker.body.id, walker.traits}});
    paragraph(fmt::format("It is {}.", walker.doing), ink::kAmber);
}

void inspect(Desk& desk, const Body& body) {
    const bool is_player = std::get<AgentPick>(desk.report.inspected).kind == AgentKind::Player;
    inspector_title(desk, is_player ? "You" : fmt::format("Lizard {}", body.id));
    fact("Speed", speed_text(body.speed));
    fact("Place", fmt::format("{:.1f}, {:.1f} m", body.centre.x, body.centre.y));
    gap(2);
    const float width = half_width();
    follow_button(desk, width);
    ImGui::SameLine();
    if (!button("inspector.remove", "Remove", Look::Plain, width)) return;
    if (is_player) {
        desk.bench.ask(PlayerCommand{RemovePlayer{}});
    } else {
        desk.bench.place(LizardCommand{EraseLizards{body.centre, body.length}});
    }
    desk.select({});
}

void inspect(Desk& desk, JunctionReport& report) {
    const Junction& junction = desk.network().junctions[report.junction];
    inspector_title(desk, "Junction " + junction_id(desk.network(), report.junction));
    fact("Arms", std::to_string(junction.arms));
    gap(2);
    edit_junction(desk, report);
}

void inspect(Desk& desk, RoadReport& report) {
    const Road& road = desk.network().roads[report.road];
    const std::string& name = desk.network().texts[road.name];
    inspector_title(desk, name.empty() ? "Road " + desk.network().id_of(report.road) : name);
    fact("Lanes this way", std::to_string(road.lanes.count));
    fact("Speed", speed_text(report.load.speed));
    fact("Flow", quantity_text(std::round(report.load.flow), "vehicles/h"));
    fact("Density", fmt::format("{:.0f} vehicles/km", report.load.density));
    gap(2);
    auto limit = static_cast<float>(report.limit * kToKmh);
    if (edit_own(desk, "speed_limit", limit, {.unit = "km/h", .min = 5, .max = 150})) {
        const SetSpeedLimit before{report.road, report.limit == road.speed_limit ? 0 : report.limit};
        report.limit = static_cast<float>(std::round(limit) / kToKmh);
        desk.bench.edit("Speed limit", TrafficCommand{SetSpeedLimit{report.road, report.limit}},
                        TrafficCommand{before});
    }
    if (const std::optional<bool> closed = switch_row({"inspector.closed", "Closed"}, report.closed)) {
        report.closed = *closed;
        desk.bench.edit(*closed ? "Close road" : "Open road", TrafficCommand{CloseRoad{report.road, *closed}},
                        TrafficCommand{CloseRoad{report.road, !*closed}});
    }
    if (road.opposite != kNone)
        link_to(desk, "inspector.opposite", "The other direction", RoadPick{road.opposite});
}

void inspect(Desk& desk, std::monostate /*gone*/) {
    inspector_title(desk, "Gone");
    note("It has arrived, left the map or been erased.");
}

}  // namespace

void draw_inspector(Desk& desk) {
    if (desk.selection == Selection{} || desk.report.inspected == Selection{}) return;
    const Vec2 corner(desk.layout.map.max.x - px(10), desk.layout.map.min.y + px(10));
    card("inspector", corner, {1, 0}, px(268),
         [&] { std::visit([&](auto& inspected) { inspect(desk, inspected); }, desk.report.inspection); });
}

}  // namespace throng::ui
