#include "crowd/town/ways.hpp"

namespace throng::crowd {

WayLink Ways::link(uint32_t index) const {
    constexpr float kShortcutHalfWidth = 0.6F;  // m
    const Edge edge = edge_of(index);
    WayLink link{.from = start_of(index), .to = edge.to(), .shortcut = edge.kind() == WayKind::Shortcut};
    link.start = place_of(link.from);
    link.end = place_of(link.to);
    const Vec2 run(link.end - link.start);
    link.length = glm::length(run);
    if (link.length > 0) link.along = run / link.length;
    link.half_width = link.shortcut ? kShortcutHalfWidth : nodes[link.from].half_width * WayNode::kWidthUnit;
    if (edge.kind() == WayKind::Crossing) {
        link.crossing = crossings[(link.from - first_crossing_node()) / 2];
        link.half_width = streets->crosswalks()[link.crossing].half_width;
    }
    return link;
}

uint32_t Ways::reverse_of(uint32_t link) const {
    const Edge edge = edge_of(link);
    uint32_t back = links_from(edge.to()).first;
    while (end_of(back) != start_of(link) || edge_of(back).kind() != edge.kind()) ++back;
    return back;
}

bool Ways::is_off_asphalt(const WayLink& link, Point p, double radius) const {
    if (link.crossing != kNone) return true;
    thread_local std::vector<uint32_t> found;
    found.clear();
    find_asphalt(link, p, p, radius, found);
    return found.empty();
}

void Ways::find_kerbs(const WayLink& link, std::vector<uint32_t>& found) const {
    if (link.crossing == kNone) find_asphalt(link, link.start, link.end, kLeash, found);
}

/// On the layers of both ends of the link.
void Ways::find_asphalt(const WayLink& link, Point a, Point b, double reach,
                        std::vector<uint32_t>& found) const {
    const int8_t first = nodes[link.from].layer;
    const int8_t last = nodes[link.to].layer;
    streets->find_asphalt(a, b, first, reach, found);
    if (last != first) streets->find_asphalt(a, b, last, reach, found);
}

}  // namespace throng::crowd
