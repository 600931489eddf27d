#include "view/panel/tools.hpp"

#include "view/panel/labels.hpp"
#include "view/panel/map_pen.hpp"
#include "view/panel/picking.hpp"
#include "view/panel/shaping.hpp"
#include "view/panel/widgets.hpp"

namespace throng::ui {
namespace {

constexpr float kClickSlack = 4;  // in units of the design, like the next
constexpr float kEraserRadius = 20;
constexpr uint32_t kFlockSize = 40;

bool was_dragged(ImGuiMouseButton button) {
    return ImGui::GetIO().MouseDragMaxDistanceSqr[button] > px(kClickSlack) * px(kClickSlack);
}

bool draws_by_dragging(const PanelState& panel) {
    const bool draws_lines = info_of(panel.tool).form > Form::Point;
    return !panel.street &&
           (panel.tool == Tool::Rock || panel.tool == Tool::Erase || draws_lines || panel.grab);
}

/// With one number besides its place, if `key` is not empty.
void place(PanelState& panel, std::string_view table, Point at, std::string_view key = {},
           double number = 0) {
    DocumentEntry entry = new_entry(table, {at}, 0, {});
    if (!key.empty()) set_key(entry, key, number);
    add_to_level(panel, entry);
}

/// `what` begins a sentence.
bool is_open_ground(PanelState& panel, Point at, std::string_view what) {
    const bool is_open = panel.world().bounds.contains(at) && !panel.world().obstacles.is_solid(at);
    if (!is_open) panel.tell(fmt::format("{} needs open ground.", what));
    return is_open;
}

void drop_rock(PanelState& panel, Point at, std::optional<double> radius = {}) {
    constexpr double kExtentAtStreetLevel = 60;  // m
    const double view = panel.metres_in(std::min(panel.layout.map.size().x, panel.layout.map.size().y));
    const Point world = panel.world().bounds.size();
    const double extent = panel.street ? kExtentAtStreetLevel : std::min(view, std::max(world.x, world.y));
    const double size = radius.value_or(random_rock(at, extent, panel.report.tick.seed).radius);
    place(panel, "rock", at, "radius", std::max(std::round(size * 100), 1.0) / 100);
}

void emit_wave(PanelState& panel, Point at) {
    if (panel.world().obstacles.is_solid(at)) {
        panel.tell("No wave starts inside a building or a rock.");
        return;
    }
    panel.editor.ask(WaveCommand{EmitWave{at}});
    if (panel.paused) panel.tell("The wave sets off when the run goes on: press Space.");
}

void erase_at(PanelState& panel, Point at, double radius) {
    // Until the run has answered, the same would be erased again.
    if (!panel.settled) return;
    panel.editor.erase(panel.view.floor, at, radius);
    const auto touches = [&](AgentKind kind) {
        const bool in_masses =
            panel.report.frame.of(kind).empty() && !panel.report.frame.masses.values.empty();
        return panel.report.count_of(kind) > 0 &&
               (in_masses || agent_at(panel.report.frame, 0, at, radius, kind));
    };
    if (touches(AgentKind::Boid) || touches(AgentKind::Walker) || touches(AgentKind::Lizard))
        panel.editor.erase_agents(at, radius);
}

std::optional<Doorway> doorway_under(const PanelState& panel, Point at) {
    return doorway_near(panel.editor.entries(), panel.view.floor, snapped(panel, at, false),
                        panel.metres_in(px(2 * kPickReach)) + panel.grid / 2, panel.door_width);
}

void cut_door_at(PanelState& panel, Point at) {
    const std::optional<Doorway> doorway = doorway_under(panel, at);
    if (!doorway) {
        panel.tell("No wall or building of yours is there.");
        return;
    }
    panel.select({});
    panel.editor.cut_door(*doorway);
}

/// The agent that a click would take.
std::optional<AgentPick> agent_under(const PanelState& panel, Point at) {
    constexpr double kReachAtStreetLevel = 1.5;  // m
    const double reach = panel.street ? kReachAtStreetLevel : panel.metres_in(px(kPickReach));
    switch (panel.tool) {
        case Tool::Wave: return agent_at(panel.report.frame, panel.lag, at, std::min(reach / 2, 1.5));
        case Tool::Inspect: return agent_at(panel.report.frame, panel.lag, at, reach);
        case Tool::Crash: return agent_at(panel.report.frame, panel.lag, at, 2 * reach, AgentKind::Vehicle);
        default: return std::nullopt;
    }
}

void click_with_tool(PanelState& panel, Point at) {
    const std::optional<AgentPick> agent = agent_under(panel, at);
    switch (panel.tool) {
        case Tool::Wave: agent ? panel.select(*agent) : emit_wave(panel, at); return;
        case Tool::Inspect: select_next_at(panel, at, agent); return;
        case Tool::Rock: drop_rock(panel, snapped(panel, at, false)); return;
        case Tool::Boids:
            place(panel, "flock", snapped(panel, at, false), "count",
                  ImGui::GetIO().KeyShift ? 1 : kFlockSize);
            return;
        case Tool::Lizard: place_lizard(panel, at); return;
        case Tool::Emitter:
            if (is_open_ground(panel, at, "An emitter")) place(panel, "emitter", snapped(panel, at, false));
            return;
        case Tool::Door: cut_door_at(panel, at); return;
        case Tool::Crash:
            if (!agent) {
                panel.tell("No vehicle is there.");
                return;
            }
            panel.editor.ask(TrafficCommand{WreckVehicle{agent->id}});
            return;
        case Tool::Car: panel.editor.ask(SeatPlayer{at}); return;
        default: return;
    }
}

void drag_rock(PanelState& panel, const Pointer& pointer) {
    const MapPen pen(panel);
    const double length = glm::distance(panel.drag_start, pointer.at);
    pen.circle(panel.drag_start, length, ink::kAmber);
    pen.label(pointer.at, quantity_text(length, "m"));
    if (pointer.released) drop_rock(panel, snapped(panel, panel.drag_start, false), length);
}

/// On foot, a drag turns the player and tilts the view.
void look_round(PanelState& panel) {
    constexpr double kSteepest = radians(50);
    if (!panel.camera.eye || !panel.report.player || !panel.report.player->on_foot) return;
    const Point turn = Point(vec(ImGui::GetIO().MouseDelta)) *
                       (-1.5 * panel.camera.eye->field_of_view / panel.layout.map.size().y);
    if (turn.x != 0) panel.editor.ask(PlayerCommand{TurnOnFoot{turn.x}});
    panel.look_up = std::clamp(panel.look_up + turn.y, -kSteepest, kSteepest);
}

/// The tools that need the overview.
void work_on_map(PanelState& panel, const Pointer& pointer) {
    if (info_of(panel.tool).form != Form::None) draw_with_tool(panel, pointer);
    if (panel.tool == Tool::Inspect) drag_entry(panel, pointer);
    if (panel.tool == Tool::Erase && pointer.down)
        erase_at(panel, pointer.at, panel.metres_in(px(kEraserRadius)));
    if (panel.tool == Tool::Rock && pointer.dragged && (pointer.down || pointer.released))
        drag_rock(panel, pointer);
}

void move_camera(PanelState& panel, bool hovered, bool held) {
    constexpr double kZoomPerNotch = 1.25;
    const ImGuiIO& io = ImGui::GetIO();
    if (hovered && io.MouseWheel != 0) {
        const Vec2 pivot = panel.following ? panel.layout.map.centre() : vec(io.MousePos);
        panel.camera.zoom_at(panel.to_pixel(pivot), std::pow(kZoomPerNotch, io.MouseWheel));
    }
    for (const ImGuiMouseButton button :
         {ImGuiMouseButton_Left, ImGuiMouseButton_Right, ImGuiMouseButton_Middle}) {
        if (!held || !io.MouseDown[button] || !was_dragged(button)) continue;
        if (button == ImGuiMouseButton_Left && draws_by_dragging(panel)) continue;
        panel.camera.pan(vec(ImGui::GetMouseDragDelta(button, 0)) * panel.density());
        ImGui::ResetMouseDragDelta(button);
        panel.following = false;
    }
}

void show_tool(const PanelState& panel, Point at) {
    const MapPen pen(panel);
    if (panel.tool == Tool::Erase) pen.circle(at, panel.metres_in(px(kEraserRadius)), ink::kRed);
    if (const auto doorway = panel.tool == Tool::Door ? doorway_under(panel, at) : std::nullopt) {
        pen.line(doorway->gap, ink::kGreen, 5);
        pen.label(at, quantity_text(panel.door_width, "m"));
    }
    const std::optional<AgentPick> agent = agent_under(panel, at);
    if (!agent || (panel.building && panel.tool == Tool::Inspect)) return;
    pen.ring(body_at(*panel.find(*agent), panel.lag), panel.tool == Tool::Crash ? ink::kRed : ink::kText);
    ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
}

}  // namespace

void take_tool(PanelState& panel, Tool tool) {
    panel.tool = tool;
    panel.sketch.clear();
}

void place_lizard(PanelState& panel, Point at) {
    at = snapped(panel, at, false);
    if (is_open_ground(panel, at, "A lizard")) place(panel, "lizard", at);
}

void use_pointer(PanelState& panel) {
    ImGui::InvisibleButton("map", im(glm::max(panel.layout.map.size(), Vec2(1))),
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    name_last_item("map");
    const bool hovered = ImGui::IsItemHovered();
    const bool held = ImGui::IsItemActive();
    const bool let_go = ImGui::IsItemDeactivated();
    if (!hovered && !held && !let_go) {
        show_sketch(panel, {});
        return;
    }
    if (panel.street && held && !ImGui::IsItemActivated()) look_round(panel);
    if (!panel.street) move_camera(panel, hovered, held);

    const Pointer pointer{.at = panel.to_world(vec(ImGui::GetIO().MousePos)),
                          .pressed = held && ImGui::IsMouseClicked(ImGuiMouseButton_Left),
                          .down = held && ImGui::IsMouseDown(ImGuiMouseButton_Left),
                          .released = let_go && ImGui::IsMouseReleased(ImGuiMouseButton_Left),
                          .dragged = was_dragged(ImGuiMouseButton_Left)};
    if (pointer.pressed) panel.drag_start = pointer.at;
    if (hovered && !panel.street) show_tool(panel, pointer.at);
    if (let_go && ImGui::IsMouseReleased(ImGuiMouseButton_Right) && !was_dragged(ImGuiMouseButton_Right))
        drop_rock(panel, pointer.at);
    if (pointer.released && !pointer.dragged) click_with_tool(panel, pointer.at);
    if (!panel.street) work_on_map(panel, pointer);
}

}  // namespace throng::ui
