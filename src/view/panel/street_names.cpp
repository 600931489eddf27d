#include "view/panel/street_names.hpp"

#include <map>

#include "core/text.hpp"
#include "io/search_text.hpp"
#include "view/panel/parts.hpp"
#include "view/panel/widgets.hpp"

namespace throng::ui {
namespace {

/// A line along a name as it is drawn, in the window's coordinates.
struct PlacedName {
    std::string_view name;
    Point begin{};
    Point end{};
};

bool gets_in_the_way(const PlacedName& a, const PlacedName& b) {
    if (a.name == b.name) return glm::distance(a.begin, b.begin) < px(420);
    return segment_crossing(a.begin, a.end, b.begin, b.end) ||
           std::min({distance_to_segment(a.begin, b.begin, b.end), distance_to_segment(a.end, b.begin, b.end),
                     distance_to_segment(b.begin, a.begin, a.end),
                     distance_to_segment(b.end, a.begin, a.end)}) < px(16);
}

/// Upright, and beside the kerb so that it hides no vehicle.
PlacedName place_name(const PanelState& panel, const StreetNames::Block& block, std::string_view name) {
    const RoadNetwork& network = panel.network();
    const Road& road = network.roads[block.road];
    const Lane& kerb = network.lanes[road.lanes.first];
    const double length = size_of_text(name).x;
    float along = block.length / 2;
    if (!panel.layout.map.contains(panel.to_window(network.point_at(kerb.path, along))))
        along = network.nearest_on(kerb.path, panel.camera.centre);
    const Pose pose = network.pose_at(kerb.path, along);
    const Point outward =
        left_of(direction(pose.heading)) * (network.side == DrivingSide::Right ? -1.0 : 1.0);
    const Point middle = panel.to_window(pose.at + outward * (kerb.width / 2 + panel.metres_in(px(8))));
    Point ahead = direction(-pose.heading);
    if (ahead.x < -0.05 || (ahead.x < 0.05 && ahead.y > 0)) ahead = -ahead;
    return {name, middle - ahead * (length / 2), middle + ahead * (length / 2)};
}

void draw_name(const PlacedName& placed) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const int first = list.VtxBuffer.Size;
    const Vec2 middle = glm::floor((placed.begin + placed.end) / 2.0);
    list.PushClipRectFullScreen();
    for (const Vec2 shift : {Vec2(-1, 0), Vec2(1, 0), Vec2(0, -1), Vec2(0, 1)})
        draw_text(list, middle + shift, kMiddle, IM_COL32(250, 249, 245, 215), placed.name);
    draw_text(list, middle, kMiddle, IM_COL32(38, 42, 52, 255), placed.name);
    list.PopClipRect();
    const Vec2 ahead = glm::normalize(placed.end - placed.begin);
    for (int i = first; i < list.VtxBuffer.Size; ++i) {
        const Vec2 offset = vec(list.VtxBuffer[i].pos) - middle;
        list.VtxBuffer[i].pos = im(middle + ahead * offset.x + left_of(ahead) * offset.y);
    }
}

}  // namespace

void StreetNames::index(const std::shared_ptr<const Map>& map) {
    if (map == map_) return;
    *this = {};
    map_ = map;
    const RoadNetwork& network = map->network;
    for (uint32_t index = 0; index < network.roads.size(); ++index) {
        const Road& road = network.roads[index];
        if (network.texts[road.name].empty() || road.opposite < index || road.layer < 0) continue;
        const Path& path = network.lanes[road.lanes.first].path;
        blocks_.push_back({index, path.length, network.bounds_of(path)});
    }
    std::ranges::stable_sort(blocks_, std::greater(), &Block::length);
    std::map<std::string, Block> longest;
    for (const Block& block : blocks_) longest.emplace(name_of(block), block);
    for (const auto& [name, block] : longest) streets_.emplace_back(folded_for_search(name), block);
}

std::vector<StreetNames::Block> StreetNames::find(std::string_view words, size_t most) const {
    const std::string wanted = folded_for_search(trimmed(words));
    std::vector<Block> found;
    for (const bool at_start : {true, false}) {
        for (const auto& [name, block] : streets_) {
            const size_t place = name.find(wanted);
            if (place != std::string::npos && (place == 0) == at_start && found.size() < most)
                found.push_back(block);
        }
    }
    return found;
}

void draw_street_names(PanelState& panel) {
    constexpr size_t kMostLetters = 900;  // each is drawn five times
    panel.street_names.index(panel.world().map);
    if (!panel.show_names || panel.view.floor != 0) return;
    const WithFace small(Face::Small);
    const Box seen = panel.camera.visible_area();
    std::vector<PlacedName> all;
    size_t letters = 0;
    for (const StreetNames::Block& block : panel.street_names.blocks()) {
        if (block.length < panel.metres_in(px(30)) || letters > kMostLetters) break;
        const std::string& name = panel.street_names.name_of(block);
        if (!block.box.meets(seen) || block.length < 0.6 * panel.metres_in(size_of_text(name).x)) continue;
        const PlacedName placed = place_name(panel, block, name);
        const Box inside = Box{panel.layout.map.min, panel.layout.map.max}.grown(-px(8));
        if (!inside.contains(placed.begin) || !inside.contains(placed.end) || placed.begin == placed.end ||
            std::ranges::any_of(all, [&](const PlacedName& other) { return gets_in_the_way(placed, other); }))
            continue;
        draw_name(placed);
        all.push_back(placed);
        letters += name.size();
    }
}

}  // namespace throng::ui
