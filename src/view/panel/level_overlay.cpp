#include "view/panel/level_overlay.hpp"

#include "view/panel/labels.hpp"
#include "view/panel/parts.hpp"
#include "view/panel/widgets.hpp"

namespace throng::ui {
namespace {

void draw_grid(const PanelState& panel) {
    double step = panel.grid;
    if (step <= 0) return;
    while (step < panel.metres_in(px(9))) step *= 10;
    const Box seen = panel.camera.visible_area();
    const Rect& map = panel.layout.map;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (const int axis : {0, 1}) {
        for (auto line = static_cast<int64_t>(std::ceil(seen.min[axis] / step)); line * step < seen.max[axis];
             ++line) {
            Rect stripe = map;
            stripe.min[axis] = std::floor(panel.to_window(Point(line * step))[axis]);
            stripe.max[axis] = stripe.min[axis] + 1;
            list.AddRectFilled(im(stripe.min), im(stripe.max),
                               faded(ink::kBar, line % 10 == 0 ? 0.22F : 0.08F));
        }
    }
}

template <class Reading>
const Reading* reading_for(const std::vector<Reading>& readings, const DocumentEntry& entry) {
    const auto found = std::ranges::find(readings, name_of(entry), &Reading::name);
    return found == readings.end() ? nullptr : &*found;
}

/// Of a goal, a measuring line or a measuring area; empty for any other entry.
std::string reading_label(const Report& report, const DocumentEntry& entry) {
    const auto count = [](uint64_t number) { return quantity_text(static_cast<double>(number)); };
    if (const GoalReading* goal = entry.table == "goal" ? reading_for(report.goals, entry) : nullptr)
        return fmt::format("{}: {}", goal->name, count(goal->arrived));
    if (const LineReading* line =
            entry.table == "measuring_line" ? reading_for(report.lines, entry) : nullptr)
        return fmt::format("{}: {}", line->name, count(line->forward + line->backward));
    if (const AreaReading* area =
            entry.table == "measuring_area" ? reading_for(report.areas, entry) : nullptr)
        return fmt::format("{}: {:.1f}/m²", area->name, area->density);
    return "";
}

std::string plain_label(const DocumentEntry& entry) {
    if (entry.table == "road") return "";
    if (entry.table == "crowd" || entry.table == "flock")
        return fmt::format("{} of {}", entry.table, quantity_text(number_of(entry, "count")));
    if (entry.table == "source")
        return fmt::format("source of {}/s", quantity_text(number_of(entry, "rate")));
    return name_of(entry).empty() ? entry.table : name_of(entry);
}

ImU32 colour_for(const DocumentEntry& entry) {
    if (entry.table == "goal") return ink::kGreen;
    if (entry.table.starts_with("measuring") || entry.table == "detector") return ink::kPink;
    return entry.table == "crowd" || entry.table == "source" ? ink::kBlue : ink::kMuted;
}

/// Labels are left out where they would cover each other.
class EntryLabels {
public:
    explicit EntryLabels(const PanelState& panel) : panel_(panel) {}

    void add(const Line& points, const std::string& text, ImU32 colour) {
        const Box box = bounds_of(points);
        const WithFace small(Face::Small);
        const Vec2 size = size_of_text(text) + px(10, 4);
        const Vec2 above = panel_.to_window({box.centre().x, box.max.y}) - Vec2(size.x / 2, size.y + px(6));
        const Vec2 below = panel_.to_window({box.centre().x, box.min.y}) - Vec2(size.x / 2, -px(6));
        for (Vec2 corner : {above, below}) {
            corner =
                glm::floor(glm::max(glm::min(corner, panel_.layout.map.max - size), panel_.layout.map.min));
            const Box wanted{corner, corner + size};
            if (text.empty() ||
                std::ranges::any_of(taken_, [&](const Box& other) { return other.meets(wanted); }))
                continue;
            taken_.push_back(wanted);
            ImGui::GetWindowDrawList()->AddRectFilled(im(corner), im(corner + size), ink::kCard, px(4));
            draw_text(*ImGui::GetWindowDrawList(), corner + px(5, 2), {0, 0}, colour, text);
            return;
        }
    }

private:
    const PanelState& panel_;
    std::vector<Box> taken_;
};

bool has_reading(const DocumentEntry& entry) {
    return entry.table == "goal" || entry.table.starts_with("measuring");
}

bool is_outlined(const PanelState& panel, size_t index) {
    const DocumentEntry& entry = panel.editor.entries()[index];
    const bool shows_itself = entry.table == "wall" || entry.table == "rock" || entry.table == "building";
    const bool is_wanted = has_reading(entry) ? panel.view.places : panel.building && !shows_itself;
    return (is_wanted || panel.editor.faults().contains(index)) && is_on_map(panel, index) &&
           bounds_of(points_of(entry)).meets(panel.camera.visible_area());
}

void draw_entries(const PanelState& panel) {
    constexpr size_t kMostDrawn = 300;  // more could not be told apart
    const MapPen pen(panel);
    EntryLabels labels(panel);
    size_t drawn = 0;
    for (size_t i = 0; i < panel.editor.entries().size() && drawn < kMostDrawn; ++i) {
        if (!is_outlined(panel, i)) continue;
        ++drawn;
        const DocumentEntry& entry = panel.editor.entries()[i];
        if (panel.editor.faults().contains(i)) {
            draw_outline(pen, entry, ink::kRed, 1.5F);
            labels.add(points_of(entry), entry.table + " left out", ink::kRed);
            continue;
        }
        if (entry.table != "goal")
            draw_outline(pen, entry, colour_for(entry), entry.table == "road" ? 1 : 1.5F);
        labels.add(points_of(entry),
                   has_reading(entry) ? reading_label(panel.report, entry) : plain_label(entry),
                   colour_for(entry));
    }
}

}  // namespace

bool is_on_map(const PanelState& panel, size_t index) {
    const DocumentEntry& entry = panel.editor.entries()[index];
    const bool is_rule =
        entry.table == "junction" || entry.table == "speed_limit" || entry.table == "closure";
    const bool is_demand = entry.table == "flow" || entry.table == "trip";
    if (!lies_on_floor(entry, panel.view.floor)) return false;
    return panel.editor.faults().contains(index) || (!is_rule && (!is_demand || panel.building));
}

bool is_broad(const DocumentEntry& entry) {
    return form_of(entry) == Form::Area || entry.table == "road";
}

void draw_outline(const MapPen& pen, const DocumentEntry& entry, ImU32 colour, float width) {
    const Line points = points_of(entry);
    if (points.empty()) return;
    if (entry.table == "rock") {
        pen.circle(points.front(), number_of(entry, "radius"), colour);
    } else if (points.size() == 1) {
        pen.dot(points.front(), 3, colour);
    } else if (entry.table == "stair" || entry.table == "flow" || entry.table == "trip") {
        pen.arrow(points.front(), points.back(), colour);
    } else {
        pen.line(outline_of(form_of(entry), points), colour, width);
    }
}

std::vector<Handle> handles_of(const PanelState& panel, const DocumentEntry& entry) {
    const Form form = form_of(entry);
    const Line points = points_of(entry);
    std::vector<Handle> handles;
    handles.reserve(2 * points.size());
    for (size_t i = 0; i < points.size(); ++i) handles.push_back({points[i], Grab::Part::Point, i});
    const Line outline = outline_of(form, points);
    for (size_t i = 1; form >= Form::Path && i < outline.size(); ++i) {
        if (glm::distance(outline[i - 1], outline[i]) > panel.metres_in(px(40)))
            handles.push_back({(outline[i - 1] + outline[i]) / 2.0, Grab::Part::Side, i});
    }
    return handles;
}

void draw_level(const PanelState& panel) {
    constexpr size_t kMostHandles = 400;
    if (panel.building) draw_grid(panel);
    draw_entries(panel);
    const DocumentEntry* selected = panel.selected_entry();
    if (!selected) return;
    const MapPen pen(panel);
    draw_outline(pen, *selected, ink::kText, 2);
    size_t drawn = 0;
    for (const Handle& handle : handles_of(panel, *selected)) {
        if (!panel.layout.map.contains(panel.to_window(handle.at)) || ++drawn > kMostHandles) continue;
        handle.part == Grab::Part::Point ? pen.dot(handle.at, 4, ink::kAmber)
                                         : pen.dot(handle.at, 2.5F, ink::kText);
    }
}

}  // namespace throng::ui
