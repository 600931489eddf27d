#include "view/panel/panel.hpp"

#include "view/panel/parts.hpp"
#include "view/panel/tools.hpp"
#include "view/panel/tracing.hpp"
#include "view/panel/widgets.hpp"

namespace throng::ui {
namespace {

Layout divide(Vec2 window, const PanelState& panel) {
    if (!panel.show_panel) return {.map = {Vec2(0), window}};
    const float top = px(42);
    const float side = std::min(px(324), std::floor(window.x / 2));
    const float bottom = window.y - px(panel.show_plots ? 146 : 38);
    return {.top = {{0, 0}, {window.x, top}},
            .side = {{0, top}, {side, window.y}},
            .bottom = {{side, bottom}, window},
            .map = {{side, top}, {window.x, std::max(bottom, top + 1)}}};
}

Eye player_eye(const PanelState& panel, const PlayerReport& player) {
    const PlayerParams& params = panel.report.params.player;
    PlayerPose pose = player.pose;
    double length = params.wheelbase;
    const auto id = static_cast<uint32_t>(player.on_foot ? PlayerBody::Avatar : PlayerBody::Car);
    if (const MovingBody* moving = panel.find({AgentKind::Player, id})) {
        const double to_axle = glm::distance(moving->body.centre, pose.at);
        pose.heading = moving->heading_at(panel.lag);
        pose.at = moving->centre_at(panel.lag) - direction(pose.heading) * to_axle;
        length = moving->body.length;
    }
    Eye eye = panel.from_behind ? Eye::behind(panel.world().obstacles, pose.at, pose.heading, length)
                                : Eye::first_person(pose.at, pose.heading, params.eye_height);
    if (player.on_foot) eye.pitch += panel.look_up;
    return eye;
}

void aim_camera(PanelState& panel) {
    panel.camera.eye.reset();
    if (std::exchange(panel.fit_wanted, false) && !panel.world().bounds.empty()) {
        panel.following = false;
        panel.camera.fit(panel.world().bounds);
    }
    if (panel.street && panel.report.player) panel.camera.eye = player_eye(panel, *panel.report.player);
    const std::optional<Body> followed = panel.following ? panel.selected_body() : std::nullopt;
    if (followed) panel.camera.centre = followed->centre;
}

}  // namespace

void lay_out(PanelState& panel) {
    const ImGuiIO& io = ImGui::GetIO();
    panel.layout = divide(vec(io.DisplaySize), panel);
    panel.camera.size = glm::max(glm::ivec2(panel.layout.map.size() * vec(io.DisplayFramebufferScale)), 1);
    aim_camera(panel);
    lay_traced_picture(panel);
}

void draw_panel(PanelState& panel) {
    Theme::present().controls.clear();
    if (!ImGui::IsAnyItemActive()) panel.editor.end_gesture();

    // The window is cleared to the panel's colour, which spares a software device much blending.
    docked("map", panel.layout.map, 0, Vec2(0), [&] {
        if (!panel.street) {
            draw_street_names(panel);
            draw_level(panel);
        }
        use_pointer(panel);
        if (!panel.street) draw_overlays(panel);
        draw_map_notes(panel);
    });
    if (panel.show_panel) {
        docked("top", panel.layout.top, ink::kBar, px(8, 8), [&] { draw_top_bar(panel); });
        docked("side", panel.layout.side, 0, px(0, 0), [&] { draw_sidebar(panel); });
        docked("bottom", panel.layout.bottom, 0, px(10, 6), [&] {
            draw_transport(panel);
            if (panel.show_plots) draw_plots(panel);
        });
    }
    if (!panel.street && panel.large_plot.empty()) {
        draw_inspector(panel);
        if (panel.show_panel) draw_palette(panel);
        draw_evacuation(panel);
    }
    draw_large_plot(panel);
    if (panel.show_stages) draw_stage_times(panel);
    if (panel.stress) draw_stress(panel);
    draw_notices(panel);
    draw_dialog(panel);
}

}  // namespace throng::ui
