// The keys of the selected entry. They come from its table's own declaration, so a new key needs nothing
// here.
#include "view/panel/actions.hpp"
#include "view/panel/labels.hpp"
#include "view/panel/parts.hpp"
#include "view/panel/rows.hpp"
#include "view/panel/tools.hpp"
#include "view/panel/widgets.hpp"
#include "world/road_builder/line.hpp"

namespace throng::ui {
namespace {

/// Returns the new value, as it would be typed.
std::optional<std::string> key_row(const DocumentEntry& entry, const KeyInfo& key) {
    Row row{"inspector.key." + key.key, label_of(key.key)};
    if (!key.info.unit.empty()) row.label += fmt::format(", {}", key.info.unit);
    if (key.kind == KeyInfo::Kind::Flag && key.value) {
        const std::optional<bool> on = switch_row(row, std::get<bool>(*key.value));
        return on ? std::optional(to_text(*on)) : std::nullopt;
    }
    const std::string present = typed_key(entry, key);
    if (key.kind == KeyInfo::Kind::Choice) {
        const auto chosen =
            choice_row(row, key.choices, std::ranges::find(key.choices, present) - key.choices.begin());
        return chosen ? std::optional<std::string>(key.choices[*chosen]) : std::nullopt;
    }
    const std::optional<ParamValue> typed = text_row(row, present);
    return typed ? std::optional(std::get<std::string>(*typed)) : std::nullopt;
}

void tell_size(const DocumentEntry& entry) {
    const Form form = form_of(entry);
    const Line outline = outline_of(form, points_of(entry));
    if (form == Form::Area) fact("Area", quantity_text(std::abs(signed_area(outline)), "m²"));
    if (form == Form::Path || form == Form::Segment)
        fact("Length", quantity_text(polyline_length(outline), "m"));
}

}  // namespace

void inspect_entry(PanelState& panel) {
    const size_t index = std::get<EntryPick>(panel.selection).index;
    EntryKeys& cached = panel.entry_keys;
    if (cached.entries != panel.editor.level().entries || cached.index != index)
        cached = {panel.editor.level().entries, index, panel.editor.keys_of(index)};
    const DocumentEntry& entry = (*cached.entries)[index];

    const bool closes = title_row("inspector.close", label_of(entry.table));
    if (const auto fault = panel.editor.faults().find(index); fault != panel.editor.faults().end())
        note("Left out: " + fault->second, ink::kRed);
    tell_size(entry);
    gap(2);
    for (const KeyInfo& key : cached.keys) {
        if (const std::optional<std::string> typed = key_row(entry, key))
            panel.attempt([&] { panel.editor.type_key(index, key, *typed); });
    }
    gap(2);
    if (entry.table == "picture" && button("inspector.scale", "Set the scale by a known length", Look::Plain,
                                           ImGui::GetContentRegionAvail().x))
        take_tool(panel, Tool::Scale);
    const float width = half_width();
    if (button("inspector.duplicate", "Duplicate", Look::Plain, width)) press(panel, {"Ctrl+D"});
    hint(key_hint("Ctrl+D"));
    ImGui::SameLine();
    if (button("inspector.delete", "Delete", Look::Plain, width)) press(panel, {"Delete"});
    hint(key_hint("Delete"));
    if (closes) panel.select({});
}

}  // namespace throng::ui
