#include "view/panel/parts.hpp"
#include "view/panel/widgets.hpp"

namespace throng::ui {
namespace {

void draw_progress(const Progress& progress) {
    heading("Loading");
    note(progress.doing);
    const Vec2 corner = vec(ImGui::GetCursorScreenPos());
    const Vec2 size(ImGui::GetContentRegionAvail().x, px(5));
    ImGui::Dummy(im(size));
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(im(corner), im(corner + size), ink::kHover, px(2));
    list.AddRectFilled(im(corner), im(corner + size * Vec2(std::clamp(progress.share, 0.02, 1.0), 1)),
                       ink::kBlue, px(2));
}

}  // namespace

void draw_notices(PanelState& panel) {
    constexpr double kNoticeSeconds = 4;
    constexpr double kBadNoticeSeconds = 10;
    const Rect& map = panel.layout.map;
    const float width = std::min(px(440), map.size().x - px(20));
    if (panel.loading)
        card("loading", map.centre(), kMiddle, px(300), [&] { draw_progress(*panel.loading); });
    if (!panel.problem.empty()) {
        card("problem", {map.centre().x, map.min.y + px(40)}, {0.5F, 0}, width, [&] {
            const size_t title_end = panel.problem.find('\n');
            const bool dismissed = title_row("problem.close", panel.problem.substr(0, title_end), ink::kRed);
            paragraph(panel.problem.substr(title_end + 1));
            if (dismissed) panel.problem.clear();
        });
    }
    for (Notice& notice : panel.notices) notice.age += ImGui::GetIO().DeltaTime;
    std::erase_if(panel.notices, [](const Notice& notice) {
        return notice.age > (notice.bad ? kBadNoticeSeconds : kNoticeSeconds);
    });
    if (panel.notices.empty()) return;
    float longest = 0;
    for (const Notice& notice : panel.notices) longest = std::max(longest, size_of_text(notice.text).x);
    const auto list = [&] {
        for (const Notice& notice : panel.notices)
            paragraph(notice.text, notice.bad ? ink::kAmber : ink::kText);
    };
    // The pointer goes through it, or a notice would get in the way of drawing.
    card("notices", {map.centre().x, map.max.y - px(36)}, {0.5F, 1}, std::min(width, longest + px(28)), list,
         ImGuiWindowFlags_NoMouseInputs);
}

}  // namespace throng::ui
