// How a level's entries show on the map.
#pragma once

#include "view/panel/map_pen.hpp"

namespace throng::ui {

/// Whether the entry can be seen and picked now. A junction's rules are reached through the junction instead.
bool is_on_map(const PanelState& panel, size_t index);
/// Whether it covers ground on which other things stand.
bool is_broad(const DocumentEntry& entry);
void draw_outline(const MapPen& pen, const DocumentEntry& entry, ImU32 colour, float width);

struct Handle {
    Point at{};
    Grab::Part part = Grab::Part::Point;
    size_t point = 0;
};

/// Its points, and then the middles of the sides that are long enough to take hold of.
std::vector<Handle> handles_of(const PanelState& panel, const DocumentEntry& entry);

}  // namespace throng::ui
