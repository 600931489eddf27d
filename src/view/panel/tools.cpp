#include "view/panel/tools.hpp"

#include "view/panel/labels.hpp"
#include "view/panel/map_pen.hpp"
#include "view/panel/picking.hpp"
#include "view/panel/widgets.hpp"

namespace throng::ui {
namespace {

constexpr float kClickSlack = 4;  // in units of the design, like the next two
constexpr float kPickReach = 6;
constexpr float kEraserRadius = 20;
constexpr uint32_t kFlockSize = 40;

bool was_dragged(ImGuiMouseButton button) {
    return ImGui::GetIO().MouseDragMaxDistanceSqr[button] > px(kClickSlack) * px(kClickSlack);
}

bool draws_by_dragging(const PanelState& panel) {
    return !panel.street &&
           (panel.tool == Tool::Rock || panel.tool == Tool::Wall || panel.tool == Tool::Erase);
}

void edit_obstacles(PanelState& panel, const std::string& label, Command command) {
    const std::span<const Rock> rocks = panel.world().obstacles.rocks();
    const std::span<const Wall> walls = panel.world().obstacles.placed_walls();
    panel.editor.edit(label, std::move(command),
                      ReplaceObstacles{{rocks.begin(), rocks.end()}, {walls.begin(), walls.end()}});
}

void drop_rock(PanelState& panel, Point at, std::optional<double> radius = {}) {
    constexpr double kExtentAtStreetLevel = 60;  // m
    const double view = panel.metres_in(std::min(panel.layout.map.size().x, panel.layout.map.size().y));
    const Point world = panel.world().bounds.size();
    const double extent = panel.street ? kExtentAtStreetLevel : std::min(view, std::max(world.x, world.y));
    Rock rock = random_rock(at, extent, panel.report.tick.seed);
    rock.radius = radius.value_or(rock.radius);
    edit_obstacles(panel, "Rock", AddRock{rock});
}

void emit_wave(PanelState& panel, Point at) {
    if (panel.world().obstacles.is_solid(at)) {
        panel.tell("No wave starts inside a building or a rock.");
        return;
    }
    panel.editor.ask(WaveCommand{EmitWave{at}});
    if (panel.paused) panel.tell("The wave sets off when the run goes on: press Space.");
}

void place_emitter(PanelState& panel, Point at) {
    if (panel.world().obstacles.is_solid(at)) {
        panel.tell("An emitter needs open ground.");
        return;
    }
    panel.editor.edit("Emitter", WaveCommand{PlaceEmitter{{at}}}, WaveCommand{EraseEmitters{at, 1e-6}});
}

void erase_at(PanelState& panel, Point at, double radius) {
    const Obstacles& obstacles = panel.world().obstacles;
    const auto rock_touched = [&](const Rock& rock) {
        return glm::distance(rock.at, at) < radius + rock.radius;
    };
    const auto wall_touched = [&](const Wall& wall) {
        return distance_to_segment(at, wall.a, wall.b) < radius;
    };
    if (std::ranges::any_of(obstacles.rocks(), rock_touched) ||
        std::ranges::any_of(obstacles.placed_walls(), wall_touched)) {
        edit_obstacles(panel, "Erase", EraseObstacles{at, radius});
    }
    const auto touches = [&](AgentKind kind) {
        const bool in_masses =
            panel.report.frame.of(kind).empty() && !panel.report.frame.masses.values.empty();
        return panel.report.count_of(kind) > 0 &&
               (in_masses || agent_at(panel.report.frame, 0, at, radius, kind));
    };
    if (touches(AgentKind::Boid)) panel.editor.place(BoidCommand{EraseAgents{at, radius}});
    if (touches(AgentKind::Walker)) panel.editor.place(WalkerCommand{EraseAgents{at, radius}});
    if (touches(AgentKind::Lizard)) panel.editor.place(LizardCommand{EraseLizards{at, radius}});
    if (std::ranges::any_of(panel.report.frame.emitters,
                            [&](Point place) { return glm::distance(place, at) <= radius; }))
        panel.editor.place(WaveCommand{EraseEmitters{at, radius}});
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
        case Tool::Inspect:
            panel.select(agent ? *agent : street_at(panel.network(), at, panel.metres_in(px(kPickReach))));
            return;
        case Tool::Rock: drop_rock(panel, at); return;
        case Tool::Boids:
            panel.editor.place(BoidCommand{PlaceBoids{at, ImGui::GetIO().KeyShift ? 1 : kFlockSize}});
            return;
        case Tool::Lizard: place_lizard(panel, at); return;
        case Tool::Emitter: place_emitter(panel, at); return;
        case Tool::Crash:
            if (!agent) {
                panel.tell("No vehicle is there.");
                return;
            }
            panel.editor.ask(TrafficCommand{WreckVehicle{agent->id}});
            return;
        case Tool::Car: panel.editor.ask(SeatPlayer{at}); return;
        case Tool::Wall:
        case Tool::Erase: return;
    }
}

/// Shows what the drag would make, and makes it once the button is `released`.
void drag_with_tool(PanelState& panel, Point at, bool released) {
    const MapPen pen(panel);
    const double length = glm::distance(panel.drag_start, at);
    if (panel.tool == Tool::Rock && length > 0) {
        pen.circle(panel.drag_start, length, ink::kAmber);
        pen.label(at, quantity_text(length, "m"));
        if (released) drop_rock(panel, panel.drag_start, length);
    }
    if (panel.tool == Tool::Wall) {
        const double reach = panel.metres_in(px(2 * kPickReach));
        const std::vector ends{snapped_to_walls(panel.world().obstacles, panel.drag_start, reach),
                               snapped_to_walls(panel.world().obstacles, at, reach)};
        pen.line(ends, ink::kAmber, 3);
        pen.label(at, quantity_text(glm::distance(ends[0], ends[1]), "m"));
        if (released && ends[0] != ends[1]) edit_obstacles(panel, "Wall", AddWall{ends});
    }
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
    const std::optional<AgentPick> agent = agent_under(panel, at);
    if (!agent) return;
    pen.ring(body_at(*panel.find(*agent), panel.lag), panel.tool == Tool::Crash ? ink::kRed : ink::kText);
    ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
}

}  // namespace

void place_lizard(PanelState& panel, Point at) {
    if (panel.world().obstacles.is_solid(at)) {
        panel.tell("A lizard needs open ground.");
        return;
    }
    panel.editor.place(LizardCommand{PlaceLizard{at}});
}

void use_pointer(PanelState& panel) {
    ImGui::InvisibleButton("map", im(glm::max(panel.layout.map.size(), Vec2(1))),
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    name_last_item("map");
    const bool hovered = ImGui::IsItemHovered();
    const bool held = ImGui::IsItemActive();
    const bool let_go = ImGui::IsItemDeactivated();
    if (!hovered && !held && !let_go) return;
    if (!panel.street) move_camera(panel, hovered, held);

    const Point at = panel.to_world(vec(ImGui::GetIO().MousePos));
    if (ImGui::IsItemActivated()) panel.drag_start = at;
    if (hovered && !panel.street) show_tool(panel, at);
    if (let_go && ImGui::IsMouseReleased(ImGuiMouseButton_Right) && !was_dragged(ImGuiMouseButton_Right))
        drop_rock(panel, at);

    const bool down = held && ImGui::IsMouseDown(ImGuiMouseButton_Left);
    const bool released = let_go && ImGui::IsMouseReleased(ImGuiMouseButton_Left);
    if (down && panel.tool == Tool::Erase && !panel.street)
        erase_at(panel, at, panel.metres_in(px(kEraserRadius)));
    if (!was_dragged(ImGuiMouseButton_Left)) {
        if (released) click_with_tool(panel, at);
    } else if ((down || released) && draws_by_dragging(panel)) {
        drag_with_tool(panel, at, released);
    }
}

}  // namespace throng::ui
