#include <fmt/core.h>

#include "core/text.hpp"
#include "view/panel/actions.hpp"
#include "view/panel/labels.hpp"
#include "view/panel/param_groups.hpp"
#include "view/panel/parts.hpp"
#include "view/panel/rows.hpp"
#include "view/panel/widgets.hpp"

namespace throng::ui {
namespace {

constexpr float kSideMargin = 12;
/// Right of the rows, for the mark of a change.
constexpr float kSideGutter = 32;

float side_row_width(const PanelState& panel) {
    return panel.layout.side.size().x - px(kSideMargin) - px(kSideGutter);
}

std::string value_text(const Param& param, const ParamValue& value) {
    const auto* number = std::get_if<double>(&value);
    return number ? quantity_text(*number, param.info().unit) : to_text(value);
}

void explain_param(const Param& param) {
    const ParamInfo& info = param.info();
    heading(param.key());
    paragraph(info.help);
    if (info.restart) note("Takes effect at the next restart.", ink::kAmber);
    if (param.kind() != ParamKind::Number && param.kind() != ParamKind::Integer) return;
    note(fmt::format("From {} to {}. Drag, with Shift for fine steps, or click to type.",
                     quantity_text(info.min), quantity_text(info.max, info.unit)));
}

/// A population's slider counts only those that have no entry of their own, and says how many more there are.
std::string others_beside(const PanelState& panel, const Param& param) {
    constexpr std::array<std::string_view, 4> kKeys{"traffic.vehicles", "boids.count", "walkers.count",
                                                    "lizards.count"};
    const auto kind = static_cast<size_t>(std::ranges::find(kKeys, param.key()) - kKeys.begin());
    if (kind == kKeys.size()) return "";
    const double others = static_cast<double>(panel.report.counts.at(kind)) - std::get<double>(param.get());
    return others > 0 ? quantity_text(others) : "";
}

void draw_param(PanelState& panel, const Param& param) {
    const std::string label = label_of(param);
    const std::string others = others_beside(panel, param);
    const std::string only_others = others.empty() ? "" : others + " from the level";
    const std::optional<ParamValue> value = param_row(
        {param.key(), label, side_row_width(panel), only_others, others.empty() ? "" : " + " + others},
        param);
    tooltip([&] { explain_param(param); });
    if (value) panel.set(label, {{{param.key(), *value}}});
    if (!panel.editor.is_changed(param)) return;

    const ParamValue saved = panel.editor.saved_value(param);
    ImGui::SameLine(0, 0);
    const bool reset =
        ImGui::InvisibleButton((param.key() + ".reset").c_str(), {px(22), ImGui::GetFrameHeight()});
    draw_icon(Icon::Restart, name_last_item(param.key() + ".reset").centre() + px(1, 0),
              ImGui::IsItemHovered() ? ink::kText : ink::kAmber);
    hint("Changed. Reset to " + value_text(param, saved));
    if (reset) panel.set("Reset " + lower_case(label), {{{param.key(), saved}}});
}

size_t changes_in(const PanelState& panel, const ParamGroup& group) {
    return std::ranges::count_if(
        group.members, [&](size_t i) { return panel.editor.is_changed(panel.editor.table().all()[i]); });
}

void draw_group(PanelState& panel, const ParamGroup& group) {
    const std::string name = fmt::format(
        "fold.{}.{}", group.tab ? kTabNames[static_cast<size_t>(*group.tab)] : "all", group.title);
    ImGuiStorage& folds = *ImGui::GetStateStorage();
    const ImGuiID id = ImGui::GetID(name.c_str());
    const bool open = folds.GetBool(id, group.open);
    const size_t changes = open ? 0 : changes_in(panel, group);
    if (fold(name, group.title, changes > 0 ? fmt::format("{} changed", changes) : "", open,
             side_row_width(panel)))
        folds.SetBool(id, !open);
    if (!open) return;
    for (const size_t member : group.members) draw_param(panel, panel.editor.table().all()[member]);
    ImGui::PushItemWidth(side_row_width(panel));
    if (group.curve == Curve::Following) draw_following_curve(panel);
    if (group.curve == Curve::Intensity) draw_intensity_curve(panel);
    ImGui::PopItemWidth();
    gap(2);
}

void draw_tabs(PanelState& panel, std::span<const ParamGroup> groups) {
    const WithFace small(Face::Small);
    const float width = panel.layout.side.size().x - 2 * px(kSideMargin);
    float spare = width;
    for (const std::string_view name : kTabNames) spare -= size_of_text(label_of(name)).x;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (size_t i = 0; i < kTabNames.size(); ++i) {
        const auto tab = static_cast<Tab>(i);
        const std::string name = fmt::format("tab.{}", kTabNames[i]);
        const std::string label = label_of(kTabNames[i]);
        if (i > 0) ImGui::SameLine(0, 0);
        if (ImGui::InvisibleButton(
                name.c_str(), {std::max(size_of_text(label).x + spare / kTabNames.size(), 1.0F), px(30)}))
            panel.tab = tab;
        const Rect area = name_last_item(name);
        const bool chosen = panel.tab == tab;
        draw_text(list, area.centre(), kMiddle, chosen || ImGui::IsItemHovered() ? ink::kText : ink::kMuted,
                  label);
        list.AddRectFilled({area.min.x, area.max.y - px(chosen ? 2 : 1)}, im(area.max),
                           chosen ? ink::kBlue : ink::kLine);
        const auto changed = [&](const ParamGroup& group) {
            return group.tab == tab && changes_in(panel, group) > 0;
        };
        if (std::ranges::any_of(groups, changed))
            list.AddCircleFilled({area.max.x - px(5), area.min.y + px(7)}, px(2), ink::kAmber);
    }
}

constexpr size_t kMostStreetsFound = 6;

void go_to_street(PanelState& panel, const StreetNames::Block& block) {
    constexpr double kShownRound = 80;  // m
    panel.street = panel.following = false;
    panel.view.floor = 0;
    panel.camera.fit(block.box.grown(kShownRound));
    panel.select(RoadPick{block.road});
}

/// Returns whether there are any.
bool draw_streets_found(PanelState& panel) {
    const std::vector<StreetNames::Block> streets = panel.street_names.find(panel.search, kMostStreetsFound);
    if (!streets.empty()) note("Streets");
    for (const StreetNames::Block& block : streets) {
        const std::string& name = panel.street_names.name_of(block);
        if (list_item("street." + name, name, "→", panel.selection == Selection(RoadPick{block.road}),
                      side_row_width(panel)))
            go_to_street(panel, block);
    }
    return !streets.empty();
}

void draw_matches(PanelState& panel, std::span<const ParamGroup> groups) {
    bool found = draw_streets_found(panel);
    for (const ParamGroup& group : groups) {
        bool titled = false;
        for (const size_t member : group.members) {
            const Param& param = panel.editor.table().all()[member];
            if (!matches(param, panel.search)) continue;
            if (!std::exchange(titled, true)) {
                gap(2);
                note(group.tab ? fmt::format("{} › {}", label_of(kTabNames[static_cast<size_t>(*group.tab)]),
                                             group.title)
                               : group.title);
            }
            draw_param(panel, param);
            found = true;
        }
    }
    if (!found) note("No street has that in its name, and no parameter in its name or help.");
}

void draw_search(PanelState& panel) {
    panel.street_names.index(panel.world().map);
    const bool entered = text_field("search", "Search parameters and streets", panel.search,
                                    side_row_width(panel), std::exchange(panel.focus_search, false));
    if (entered && !trimmed(panel.search).empty()) {
        for (const StreetNames::Block& block : panel.street_names.find(panel.search, 1))
            go_to_street(panel, block);
    }
    if (panel.search.empty()) return;
    ImGui::SameLine(0, px(2));
    if (icon_button("search.clear", Icon::Close)) panel.search.clear();
}

bool awaits_restart(const PanelState& panel) {
    Params running = panel.report.params;
    running.generated_rocks = panel.editor.params().generated_rocks;  // which acts at once
    return !copy_params(panel.editor.params(), running, true).empty();
}

}  // namespace

void draw_sidebar(PanelState& panel) {
    static const std::vector<ParamGroup> kGroups = group_params(panel.editor.table());
    const Rect& side = panel.layout.side;
    ImGui::GetWindowDrawList()->AddRectFilled({side.max.x - px(1), side.min.y}, im(side.max), ink::kBar);
    ImGui::Indent(px(kSideMargin));
    gap(6);
    draw_search(panel);
    if (!panel.world().bounds.empty() && awaits_restart(panel) &&
        button("restart.pending", "Restart to apply  (R)", Look::Chosen, side_row_width(panel))) {
        press(panel, {"R"});
    }
    const bool searching = !trimmed(panel.search).empty();
    if (!searching) {
        draw_group(panel, kGroups.front());
        draw_tabs(panel, kGroups);
    }
    // One child for each tab, so that each keeps its own scrolling.
    const std::string child = searching ? "matches" : std::string(kTabNames[static_cast<size_t>(panel.tab)]);
    if (ImGui::BeginChild(child.c_str(), {0, 0}, {}, ImGuiWindowFlags_NoNav)) {
        if (searching) draw_matches(panel, kGroups);
        for (const ParamGroup& group : kGroups) {
            if (!searching && group.tab == panel.tab) draw_group(panel, group);
        }
        gap(6);
    }
    ImGui::EndChild();
}

}  // namespace throng::ui
