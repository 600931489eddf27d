#include "view/panel/shaping.hpp"

#include "view/panel/labels.hpp"
#include "view/panel/level_overlay.hpp"
#include "view/panel/picking.hpp"
#include "view/panel/widgets.hpp"

namespace throng::ui {
namespace {

std::string length_text(double metres) {
    return fmt::format("{:.{}f}", metres, metres < 10 ? 2 : 1);
}

/// The length of the last piece, or the sides of a rectangle.
void label_size(const MapPen& pen, Form form, const Line& points) {
    if (points.size() < 2 || points.back() == points[points.size() - 2]) return;
    const Point piece = glm::abs(points.back() - points[points.size() - 2]);
    pen.label(points.back(), form == Form::Area && points.size() == 2
                                 ? fmt::format("{} × {} m", length_text(piece.x), length_text(piece.y))
                                 : length_text(glm::length(piece)) + " m");
}

void show_shape(const PanelState& panel, Form form, const Line& points) {
    const MapPen pen(panel);
    pen.line(outline_of(form, points), ink::kAmber, 2.5F);
    for (const Point point : points) pen.dot(point, 3, ink::kAmber);
    label_size(pen, form, points);
}

bool add_drawn(PanelState& panel, Line points) {
    if (panel.tool == Tool::Scale) {
        panel.dialog = {.kind = DialogKind::TrueLength,
                        .drawn_length = glm::distance(points.front(), points.back())};
        panel.tool = Tool::Inspect;
        return true;
    }
    const DocumentEntry entry =
        new_entry(info_of(panel.tool).table, std::move(points), panel.view.floor, panel.editor.entries());
    const bool is_first_road = entry.table == "road" && panel.network().roads.empty();
    if (!add_to_level(panel, entry)) return false;
    panel.select({});
    if (is_first_road && panel.editor.params().traffic.vehicles == 0)
        panel.tell("Raise Vehicles, on the left, for traffic.");
    return true;
}

void drag_new(PanelState& panel, Point to, bool released) {
    Form form = info_of(panel.tool).form;
    Line points{snapped(panel, panel.drag_start), to};
    if (panel.tool == Tool::Wall && ImGui::GetIO().KeyShift) form = Form::Area;
    show_shape(panel, form, points);
    if (!released || points[0] == points[1]) return;
    add_drawn(panel, form == info_of(panel.tool).form ? points : outline_of(form, points));
}

void click_corner(PanelState& panel, Point pointer) {
    const Form form = info_of(panel.tool).form;
    Line& sketch = panel.sketch;
    const Point at = snapped(panel, pointer);
    const auto is_on = [&](Point corner) {
        return corner == at || glm::distance(corner, pointer) < panel.metres_in(px(kPickReach));
    };
    const bool closes = sketch.size() > 2 && is_on(sketch.front());
    const bool repeats = !sketch.empty() && is_on(sketch.back());
    if (closes && form == Form::Path) sketch.push_back(sketch.front());
    if (!closes && !repeats) sketch.push_back(at);
    if (closes || repeats || (form == Form::Segment && sketch.size() == 2)) finish_sketch(panel);
}

/// Nearest first; but the small before the large, and roads and areas after all else.
std::vector<size_t> entries_at(const PanelState& panel, Point place) {
    const double reach = panel.metres_in(px(kPickReach));
    const Entries& entries = panel.editor.entries();
    std::vector<std::tuple<bool, double, size_t>> found;
    for (size_t i = 0; i < entries.size(); ++i) {
        const double distance = is_on_map(panel, i) ? distance_to(entries[i], place) : INFINITY;
        if (distance > reach) continue;
        const Point size = bounds_of(points_of(entries[i])).size();
        found.emplace_back(is_broad(entries[i]), is_broad(entries[i]) ? glm::length(size) : distance, i);
    }
    std::ranges::sort(found);
    std::vector<size_t> indices;
    indices.reserve(found.size());
    for (const auto& each : found) indices.push_back(std::get<2>(each));
    return indices;
}

std::optional<Grab> grab_at(const PanelState& panel, Point place) {
    const double reach = panel.metres_in(px(kPickReach + 1));
    if (const DocumentEntry* entry = panel.selected_entry()) {
        const size_t index = std::get<EntryPick>(panel.selection).index;
        for (const Handle& handle : handles_of(panel, *entry)) {
            if (glm::distance(handle.at, place) < reach) return Grab{handle.part, index, handle.point};
        }
        if (distance_to(*entry, place) < reach) return Grab{Grab::Part::Whole, index};
    }
    // Otherwise a drag pans, as it does with the other tools.
    const std::vector<size_t> under = panel.building ? entries_at(panel, place) : std::vector<size_t>();
    return under.empty() ? std::nullopt : std::optional(Grab{Grab::Part::Whole, under.front()});
}

DocumentEntry as_dragged(const PanelState& panel, const Grab& grab, Point to) {
    const DocumentEntry& entry = panel.editor.entries()[grab.entry];
    if (grab.part == Grab::Part::Side) return with_point_before(entry, grab.point, snapped(panel, to));
    if (grab.part == Grab::Part::Point) return with_point_at(entry, grab.point, snapped(panel, to));
    return moved(entry, snapped(panel, to - panel.drag_start, false));
}

}  // namespace

Point snapped(const PanelState& panel, Point place, bool to_points) {
    const double step =
        panel.grid > 0 ? panel.grid : std::pow(10, std::floor(std::log10(panel.metres_in(1))));
    Point best = glm::round(place / step) * step;
    double reach = to_points ? panel.metres_in(px(kPickReach + 2)) : 0;
    const Entries& entries = panel.editor.entries();
    for (size_t i = 0; i < entries.size() && reach > 0; ++i) {
        if (!is_on_map(panel, i)) continue;
        const Line points = points_of(entries[i]);
        const bool is_held = panel.grab && panel.grab->entry == i;
        for (const Point point : is_held ? points : outline_of(form_of(entries[i]), points)) {
            const bool is_dragged =
                is_held && panel.grab->part == Grab::Part::Point && point == points[panel.grab->point];
            if (is_dragged || glm::distance(point, place) >= reach) continue;
            reach = glm::distance(point, place);
            best = point;
        }
    }
    return to_millimetres(best);
}

bool add_to_level(PanelState& panel, const DocumentEntry& entry) {
    constexpr std::array<std::string_view, 7> kOnAnyFloor{"wall", "stair",          "crowd",         "source",
                                                          "goal", "measuring_line", "measuring_area"};
    if (panel.view.floor == 0 || std::ranges::count(kOnAnyFloor, entry.table) > 0)
        return panel.attempt([&] { panel.editor.add(entry); });
    panel.tell(fmt::format("Each {} lies on the ground: go to floor 0 first.", entry.table), true);
    return false;
}

void show_sketch(const PanelState& panel, std::optional<Point> next) {
    Line points = panel.sketch;
    if (next) points.push_back(*next);
    if (!panel.street) show_shape(panel, Form::Path, points);
}

void draw_with_tool(PanelState& panel, const Pointer& pointer) {
    const Point at = snapped(panel, pointer.at);
    if (info_of(panel.tool).form == Form::Point) {
        show_sketch(panel, at);
        if (pointer.released && !pointer.dragged) add_drawn(panel, {at});
    } else if (panel.sketch.empty() && pointer.dragged && (pointer.down || pointer.released)) {
        drag_new(panel, at, pointer.released);
    } else {
        show_sketch(panel, at);
        if (pointer.released) click_corner(panel, pointer.at);
    }
}

void finish_sketch(PanelState& panel) {
    if (panel.sketch.size() > 1 && add_drawn(panel, panel.sketch)) panel.sketch.clear();
}

void select_next_at(PanelState& panel, Point place, std::optional<AgentPick> agent) {
    const Selection street = panel.view.floor == 0
                                 ? street_at(panel.network(), place, panel.metres_in(px(kPickReach)))
                                 : Selection();
    const bool is_junction = std::holds_alternative<JunctionPick>(street);
    std::vector<Selection> all;
    if (agent && !panel.building) all.emplace_back(*agent);
    const std::vector<size_t> entries = entries_at(panel, place);
    for (const bool broad : {false, true}) {
        if (broad && is_junction) all.push_back(street);
        for (const size_t index : entries) {
            if (is_broad(panel.editor.entries()[index]) == broad) all.emplace_back(EntryPick{index});
        }
    }
    if (std::holds_alternative<RoadPick>(street)) all.push_back(street);
    if (agent && panel.building) all.emplace_back(*agent);
    if (all.empty()) {
        panel.select({});
        return;
    }
    const auto present = std::ranges::find(all, panel.selection);
    panel.select(present == all.end() || present + 1 == all.end() ? all.front() : *(present + 1));
}

void drag_entry(PanelState& panel, const Pointer& pointer) {
    if (pointer.pressed) panel.grab = grab_at(panel, pointer.at);
    if (panel.grab &&
        (panel.grab->entry >= panel.editor.entries().size() || (!pointer.down && !pointer.released)))
        panel.grab.reset();
    if (!panel.grab) {
        if (!pointer.down && grab_at(panel, pointer.at)) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeAll);
        return;
    }
    const Grab grab = *panel.grab;
    if (!pointer.dragged) return;
    panel.select(EntryPick{grab.entry});
    DocumentEntry entry = as_dragged(panel, grab, pointer.at);
    const MapPen pen(panel);
    draw_outline(pen, entry, ink::kAmber, 2.5F);
    Line points = points_of(entry);
    if (grab.part == Grab::Part::Whole)
        points = {panel.drag_start, panel.drag_start + points[0] - points_of(*panel.selected_entry())[0]};
    if (points.size() > 2) {
        const size_t point = std::min(grab.point, points.size() - 1);
        points = {points[point > 0 ? point - 1 : 1], points[point]};
    }
    label_size(pen, points == points_of(entry) ? form_of(entry) : Form::Path, points);
    if (!pointer.released) return;
    panel.grab.reset();
    panel.attempt([&] {
        panel.editor.replace(grab.part == Grab::Part::Whole ? "Move" : "Reshape", grab.entry,
                             std::move(entry));
    });
}

void delete_selected(PanelState& panel) {
    if (!panel.selected_entry()) return;
    panel.editor.remove(std::get<EntryPick>(panel.selection).index);
    panel.select({});
}

void duplicate_selected(PanelState& panel) {
    const DocumentEntry* entry = panel.selected_entry();
    if (!entry) {
        panel.tell("Select something that was placed first.");
        return;
    }
    // Far enough for a road to be one of its own, and never along a straight one.
    const Line points = points_of(*entry);
    const bool runs_south_east =
        !points.empty() && (points.back() - points.front()).x * (points.back() - points.front()).y < 0;
    const double step = std::max({panel.metres_in(px(20)), panel.grid, entry->table == "road" ? 20.0 : 0.0});
    const Point offset = snapped(panel, Point(step, runs_south_east ? step : -step), false);
    panel.attempt([&] {
        panel.select(EntryPick{panel.editor.duplicate(std::get<EntryPick>(panel.selection).index, offset)});
    });
}

}  // namespace throng::ui
