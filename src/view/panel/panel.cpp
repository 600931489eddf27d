#include "view/panel/panel.hpp"

#include "view/panel/parts.hpp"
#include "view/panel/tools.hpp"
#include "view/panel/widgets.hpp"

namespace throng::ui {
namespace {

Layout divide(Vec2 window, const Desk& desk) {
    if (!desk.show_panel) return {.map = {Vec2(0), window}};
    const float top = px(42);
    const float side = std::min(px(324), std::floor(window.x / 2));
    const float bottom = window.y - px(desk.show_plots ? 146 : 38);
    return {.top = {{0, 0}, {window.x, top}},
            .side = {{0, top}, {side, window.y}},
            .bottom = {{side, bottom}, window},
            .map = {{side, top}, {window.x, std::max(bottom, top + 1)}}};
}

Eye player_eye(const Desk& desk, const PlayerReport& player) {
    const PlayerParams& params = desk.report.params.player;
    PlayerPose pose = player.pose;
    double length = params.wheelbase;
    const auto id = static_cast<uint32_t>(player.on_foot ? PlayerBody::Avatar : PlayerBody::Car);
    if (const MovingBody* moving = desk.find({AgentKind::Player, id})) {
        const double to_axle = glm::distance(moving->body.centre, pose.at);
        pose.heading = moving->heading_at(desk.lag);
        pose.at = moving->centre_at(desk.lag) - direction(pose.heading) * to_axle;
        length = moving->body.length;
    }
    if (desk.from_behind) return Eye::behind(desk.world().obstacles, pose.at, pose.heading, length);
    return Eye::first_person(pose.at, pose.heading, params.eye_height);
}

void aim_camera(Desk& desk) {
    desk.camera.eye.reset();
    if (std::exchange(desk.fit_wanted, false) && !desk.world().bounds.empty()) {
        desk.following = false;
        desk.camera.fit(desk.world().bounds);
    }
    if (desk.street && desk.report.player) desk.camera.eye = player_eye(desk, *desk.report.player);
    const std::optional<Body> followed = desk.following ? desk.selected_body() : std::nullopt;
    if (followed) desk.camera.centre = followed->centre;
}

}  // namespace

void lay_out(Desk& desk) {
    const ImGuiIO& io = ImGui::GetIO();
    desk.layout = divide(vec(io.DisplaySize), desk);
    desk.camera.size = glm::max(glm::ivec2(desk.layout.map.size() * vec(io.DisplayFramebufferScale)), 1);
    aim_camera(desk);
}

void draw_panel(Desk& desk) {
    Theme::present().controls.clear();
    if (!ImGui::IsAnyItemActive()) desk.bench.end_gesture();

    // The window is cleared to the panel's colour, which spares a software device much blending.
    docked("map", desk.layout.map, 0, Vec2(0), [&] {
        use_pointer(desk);
        if (!desk.street) draw_overlays(desk);
        draw_map_notes(desk);
    });
    if (desk.show_panel) {
        docked("top", desk.layout.top, ink::kBar, px(8, 8), [&] { draw_top_bar(desk); });
        docked("side", desk.layout.side, 0, px(0, 0), [&] { draw_sidebar(desk); });
        docked("bottom", desk.layout.bottom, 0, px(10, 6), [&] {
            draw_transport(desk);
            if (desk.show_plots) draw_plots(desk);
        });
    }
    if (!desk.street) draw_inspector(desk);
    if (desk.show_stages) draw_stage_times(desk);
    if (desk.stress) draw_stress(desk);
    draw_notices(desk);
    draw_dialog(desk);
}

}  // namespace throng::ui
