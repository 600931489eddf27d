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

void draw_notices(Desk& desk) {
    constexpr double kNoticeSeconds = 4;
    constexpr double kBadNoticeSeconds = 10;
    const Rect& map = desk.layout.map;
    const float width = std::min(px(440), map.size().x - px(20));
    if (desk.loading) card("loading", map.centre(), kMiddle, px(300), [&] { draw_progress(*desk.loading); });
    if (!desk.problem.empty()) {
        card("problem", {map.centre().x, map.min.y + px(40)}, {0.5F, 0}, width, [&] {
            const size_t title_end = desk.problem.find('\n');
            const bool dismissed = title_row("problem.close", desk.problem.substr(0, title_end), ink::kRed);
            paragraph(desk.problem.substr(title_end + 1));
            if (dismissed) desk.problem.clear();
        });
    }
    for (Notice& notice : desk.notices) notice.age += ImGui::GetIO().DeltaTime;
    std::erase_if(desk.notices, [](const Notice& notice) {
        return notice.age > (notice.bad ? kBadNoticeSeconds : kNoticeSeconds);
    });
    if (desk.notices.empty()) return;
    float longest = 0;
    for (const Notice& notice : desk.notices) longest = std::max(longest, size_of_text(notice.text).x);
    card("notices", {map.centre().x, map.max.y - px(36)}, {0.5F, 1}, std::min(width, longest + px(28)), [&] {
        for (const Notice& notice : desk.notices)
            paragraph(notice.text, notice.bad ? ink::kAmber : ink::kText);
    });
}

}  // namespace throng::ui
