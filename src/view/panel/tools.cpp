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

bool draws_by_dragging(const Desk& desk) {
    return !desk.street && (desk.tool == Tool::Rock || desk.tool == Tool::Wall || desk.tool == Tool::Erase);
}

void edit_obstacles(Desk& desk, const std::string& label, Command command) {
    const std::span<const Rock> rocks = desk.world().obstacles.rocks();
    const std::span<const Wall> walls = desk.world().obstacles.placed_walls();
    desk.bench.edit(label, std::move(command),
                    ReplaceObstacles{{rocks.begin(), rocks.end()}, {walls.begin(), walls.end()}});
}

void drop_rock(Desk& desk, Point at, std::optional<double> radius = {}) {
    constexpr double kExtentAtStreetLevel = 60;  // m
    const double view = desk.metres_in(std::min(desk.layout.map.size().x, desk.layout.map.size().y));
    const Point world = desk.world().bounds.size();
    const double extent = desk.street ? kExtentAtStreetLevel : std::min(view, std::max(world.x, world.y));
    Rock rock = random_rock(at, extent, desk.report.tick.seed);
    rock.radius = radius.value_or(rock.radius);
    edit_obstacles(desk, "Rock", AddRock{rock});
}

void emit_wave(Desk& desk, Point at) {
    if (desk.world().obstacles.is_solid(at)) {
        desk.tell("No wave starts inside a building or a rock.");
        return;
    }
    desk.bench.ask(WaveCommand{EmitWave{at}});
    if (desk.paused) desk.tell("The wave sets off when the run goes on: press Space.");
}

void place_emitter(Desk& desk, Point at) {
    if (desk.world().obstacles.is_solid(at)) {
        desk.tell("An emitter needs open ground.");
        return;
    }
    desk.bench.edit("Emitter", WaveCommand{PlaceEmitter{{at}}}, WaveCommand{EraseEmitters{at, 1e-6}});
}

void erase_at(Desk& desk, Point at, double radius) {
    const Obstacles& obstacles = desk.world().obstacles;
    const auto rock_touched = [&](const Rock& rock) {
        return glm::distance(rock.at, at) < radius + rock.radius;
    };
    const auto wall_touched = [&](const Wall& wall) {
        return distance_to_segment(at, wall.a, wall.b) < radius;
    };
    if (std::ranges::any_of(obstacles.rocks(), rock_touched) ||
        std::ranges::any_of(obstacles.placed_walls(), wall_touched)) {
        edit_obstacles(desk, "Erase", EraseObstacles{at, radius});
    }
    const auto touches = [&](AgentKind kind) {
        const bool in_masses = desk.report.frame.of(kind).empty() && !desk.report.frame.masses.values.empty();
        return desk.report.count_of(kind) > 0 &&
               (in_masses || agent_at(desk.report.frame, 0, at, radius, kind));
    };
    if (touches(AgentKind::Boid)) desk.bench.place(BoidCommand{EraseAgents{at, radius}});
    if (touches(AgentKind::Walker)) desk.bench.place(WalkerCommand{EraseAgents{at, radius}});
    if (touches(AgentKind::Lizard)) desk.bench.place(LizardCommand{EraseLizards{at, radius}});
    if (std::ranges::any_of(desk.report.frame.emitters,
                            [&](Point place) { return glm::distance(place, at) <= radius; }))
        desk.bench.place(WaveCommand{EraseEmitters{at, radius}});
}

/// The agent that a click would take.
std::optional<AgentPick> agent_under(const Desk& desk, Point at) {
    constexpr double kReachAtStreetLevel = 1.5;  // m
    const double reach = desk.street ? kReachAtStreetLevel : desk.metres_in(px(kPickReach));
    switch (desk.tool) {
        case Tool::Wave: return agent_at(desk.report.frame, desk.lag, at, std::min(reach / 2, 1.5));
        case Tool::Inspect: return agent_at(desk.report.frame, desk.lag, at, reach);
        case Tool::Crash: return agent_at(desk.report.frame, desk.lag, at, 2 * reach, AgentKind::Vehicle);
        default: return std::nullopt;
    }
}

void click_with_tool(Desk& desk, Point at) {
    const std::optional<AgentPick> agent = agent_under(desk, at);
    switch (desk.tool) {
        case Tool::Wave: agent ? desk.select(*agent) : emit_wave(desk, at); return;
        case Tool::Inspect:
            desk.select(agent ? *agent : street_at(desk.network(), at, desk.metres_in(px(kPickReach))));
            return;
        case Tool::Rock: drop_rock(desk, at); return;
        case Tool::Boids:
            desk.bench.place(BoidCommand{PlaceBoids{at, ImGui::GetIO().KeyShift ? 1 : kFlockSize}});
            return;
        case Tool::Lizard: place_lizard(desk, at); return;
        case Tool::Emitter: place_emitter(desk, at); return;
        case Tool::Crash:
            if (!agent) {
                desk.tell("No vehicle is there.");
                return;
            }
            desk.bench.ask(TrafficCommand{WreckVehicle{agent->id}});
            return;
        case Tool::Car: desk.bench.ask(SeatPlayer{at}); return;
        case Tool::Wall:
        case Tool::Erase: return;
    }
}

/// Shows what the drag would make, and makes it once the button is `released`.
void drag_with_tool(Desk& desk, Point at, bool released) {
    const MapPen pen(desk);
    const double length = glm::distance(desk.drag_start, at);
    if (desk.tool == Tool::Rock && length > 0) {
        pen.circle(desk.drag_start, length, ink::kAmber);
        pen.label(at, quantity_text(length, "m"));
        if (released) drop_rock(desk, desk.drag_start, length);
    }
    if (desk.tool == Tool::Wall) {
        const double reach = desk.metres_in(px(2 * kPickReach));
        const std::vector ends{snapped_to_walls(desk.world().obstacles, desk.drag_start, reach),
                               snapped_to_walls(desk.world().obstacles, at, reach)};
        pen.line(ends, ink::kAmber, 3);
        pen.label(at, quantity_text(glm::distance(ends[0], ends[1]), "m"));
        if (released && ends[0] != ends[1]) edit_obstacles(desk, "Wall", AddWall{ends});
    }
}

void move_camera(Desk& desk, bool hovered, bool held) {
    constexpr double kZoomPerNotch = 1.25;
    const ImGuiIO& io = ImGui::GetIO();
    if (hovered && io.MouseWheel != 0) {
        const Vec2 pivot = desk.following ? desk.layout.map.centre() : vec(io.MousePos);
        desk.camera.zoom_at(desk.to_pixel(pivot), std::pow(kZoomPerNotch, io.MouseWheel));
    }
    for (const ImGuiMouseButton button :
         {ImGuiMouseButton_Left, ImGuiMouseButton_Right, ImGuiMouseButton_Middle}) {
        if (!held || !io.MouseDown[button] || !was_dragged(button)) continue;
        if (button == ImGuiMouseButton_Left && draws_by_dragging(desk)) continue;
        desk.camera.pan(vec(ImGui::GetMouseDragDelta(button, 0)) * desk.density());
        ImGui::ResetMouseDragDelta(button);
        desk.following = false;
    }
}

void show_tool(const Desk& desk, Point at) {
    const MapPen pen(desk);
    if (desk.tool == Tool::Erase) pen.circle(at, desk.metres_in(px(kEraserRadius)), ink::kRed);
    const std::optional<AgentPick> agent = agent_under(desk, at);
    if (!agent) return;
    pen.ring(body_at(*desk.find(*agent), desk.lag), desk.tool == Tool::Crash ? ink::kRed : ink::kText);
    ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
}

}  // namespace

void place_lizard(Desk& desk, Point at) {
    if (desk.world().obstacles.is_solid(at)) {
        desk.tell("A lizard needs open ground.");
        return;
    }
    desk.bench.place(LizardCommand{PlaceLizard{at}});
}

void use_pointer(Desk& desk) {
    ImGui::InvisibleButton("map", im(glm::max(desk.layout.map.size(), Vec2(1))),
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    name_last_item("map");
    const bool hovered = ImGui::IsItemHovered();
    const bool held = ImGui::IsItemActive();
    const bool let_go = ImGui::IsItemDeactivated();
    if (!hovered && !held && !let_go) return;
    if (!desk.street) move_camera(desk, hovered, held);

    const Point at = desk.to_world(vec(ImGui::GetIO().MousePos));
    if (ImGui::IsItemActivated()) desk.drag_start = at;
    if (hovered && !desk.street) show_tool(desk, at);
    if (let_go && ImGui::IsMouseReleased(ImGuiMouseButton_Right) && !was_dragged(ImGuiMouseButton_Right))
        drop_rock(desk, at);

    const bool down = held && ImGui::IsMouseDown(ImGuiMouseButton_Left);
    const bool released = let_go && ImGui::IsMouseReleased(ImGuiMouseButton_Left);
    if (down && desk.tool == Tool::Erase && !desk.street)
        erase_at(desk, at, desk.metres_in(px(kEraserRadius)));
    if (!was_dragged(ImGuiMouseButton_Left)) {
        if (released) click_with_tool(desk, at);
    } else if ((down || released) && draws_by_dragging(desk)) {
        drag_with_tool(desk, at, released);
    }
}

}  // namespace throng::ui
