#include "view/window/status.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/overloaded.hpp"
#include "gpu/devices.hpp"

namespace throng::ui {
namespace {

struct StatusLines {
    std::string text;

    template <class Value>
    void add(std::string_view name, const Value& value) {
        std::string line = fmt::format("{}\t{}", name, value);
        std::ranges::replace(line, '\n', ' ');
        text += line + '\n';
    }
    void add(std::string_view name, Point a) { add(name, fmt::format("{} {}", a.x, a.y)); }
};

void add_inspection(StatusLines& lines, const Inspection& inspection) {
    std::visit(
        Overloaded{
            [&](const VehicleReport& vehicle) {
                lines.add("inspected", fmt::format("vehicle {}", vehicle.body.id));
                lines.add("inspected.speed", vehicle.body.speed);
                lines.add("inspected.top_speed", vehicle.attributes.max_velocity);
                lines.add("inspected.hold", kHoldTexts[static_cast<size_t>(vehicle.hold)]);
            },
            [&](const BoidInspection& boid) { lines.add("inspected", fmt::format("boid {}", boid.body.id)); },
            [&](const WalkerInspection& walker) {
                lines.add("inspected", fmt::format("walker {}", walker.body.id));
            },
            [&](const JunctionReport& junction) {
                lines.add("inspected", fmt::format("junction {}", junction.junction));
                lines.add("inspected.control", kJunctionControlNames[static_cast<size_t>(junction.control)]);
                lines.add("inspected.as_mapped", junction.rules.as_mapped);
            },
            [&](const RoadReport& road) {
                lines.add("inspected", fmt::format("road {}", road.road));
                lines.add("inspected.limit", road.limit);
                lines.add("inspected.closed", road.closed);
            },
            [](const auto& /*nothing to tell*/) {}},
        inspection);
}

void add_run(StatusLines& lines, const Report& report) {
    constexpr size_t kBodiesListed = 8;
    lines.add("step", report.tick.step);
    lines.add("time", report.tick.time);
    lines.add("last_step", report.last_step);
    lines.add("step_ms", report.step_seconds * 1000);
    lines.add("old_samples", report.trends.abandoned().size());
    lines.add("rocks", report.frame.world.obstacles.rocks().size());
    lines.add("walls", report.frame.world.obstacles.placed_walls().size());
    lines.add("roads", report.frame.world.map->network.roads.size());
    lines.add("buildings", report.frame.world.obstacles.buildings().size());
    for (const GoalReading& goal : report.goals) lines.add("arrived." + goal.name, goal.arrived);
    if (report.all_out) lines.add("all_out", *report.all_out);
    lines.add("emitters", report.frame.emitters.size());
    lines.add("gridlocked", report.gridlock.size());
    lines.add("waves", report.waves);
    lines.add("arcs", report.frame.waves.arcs.count);
    lines.add("mean_speed", report.traffic.mean_speed);
    lines.add("standing", report.traffic.standing);
    for (size_t kind = 0; kind < kAgentKindNames.size(); ++kind) {
        lines.add(fmt::format("{}s", kAgentKindNames[kind]), report.counts[kind]);
        const std::vector<MovingBody>& bodies = report.frame.bodies[kind];
        for (size_t i = 0; i < std::min(bodies.size(), kBodiesListed); ++i)
            lines.add(fmt::format("{}.{}", kAgentKindNames[kind], i), bodies[i].body.centre);
    }
    if (report.player) {
        lines.add("player.speed", report.player->speed);
        lines.add("player.heading", report.player->pose.heading);
        lines.add("player.on_foot", report.player->on_foot);
    }
    add_inspection(lines, report.inspection);
    Params params = report.params;
    const ParamTable table = table_of(params);
    for (const Param& param : table.all()) lines.add("param." + param.key(), to_text(param.get()));
}

}  // namespace

std::string status_text(const PanelState& panel, uint64_t frame) {
    StatusLines lines;
    lines.add("frame", frame);
    lines.add("fps", panel.frame_rate);
    for (const StageTimes::Stage& pass : panel.passes)
        lines.add(fmt::format("{}_ms", pass.name), pass.seconds * 1000);
    lines.add("validation_messages", gpu::validation_messages());
    lines.add("name", panel.name);
    lines.add("settled", panel.settled);
    lines.add("unsaved", panel.editor.unsaved());
    lines.add("entries", panel.editor.entries().size());
    lines.add("left_out", panel.editor.faults().size());
    lines.add("floor", panel.view.floor);
    if (const DocumentEntry* entry = panel.selected_entry()) lines.add("selected", text_of(*entry).substr(1));
    lines.add("paused", panel.paused);
    lines.add("street", panel.camera.eye.has_value());
    lines.add("volume", panel.volume);
    lines.add("sounds_played", panel.sounds_played);
    lines.add("typing", ImGui::GetIO().WantTextInput);
    lines.add("problem", panel.problem);
    lines.add("notice", panel.notices.empty() ? "" : panel.notices.back().text);
    lines.add("camera.centre", panel.camera.centre);
    lines.add("camera.scale", panel.metres_in(1));
    if (panel.stress && !panel.stress->trying) lines.add("stress.largest", panel.stress->result.largest);
    add_run(lines, panel.report);
    for (const auto& [name, rect] : Theme::present().controls) {
        lines.add("control." + name,
                  fmt::format("{} {} {} {}", rect.min.x, rect.min.y, rect.max.x, rect.max.y));
    }
    return lines.text;
}

}  // namespace throng::ui
