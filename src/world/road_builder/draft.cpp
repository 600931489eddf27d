#include "world/road_builder/draft.hpp"

#include <algorithm>

#include "core/geometry.hpp"

namespace throng {

bool Draft::has_loop(const Site& junction) const {
    if (junction.arms.size() != 1 || !junction.can_loop) return false;
    const LinkEnd arm = junction.arms.front();
    // Cars that may not drive back leave the map, as they do at the end of a one-way.
    const ClassMask trapped = arriving(arm).classes() & ~leaving(arm).classes();
    return !links[arm.link].street.is_one_way() && (trapped & mask_of(VehicleClass::Passenger)) == 0 &&
           !sites[site_at(arm)].node.map_edge;
}

double Draft::extent(uint32_t junction, uint32_t other) const {
    Box box;
    for (const uint32_t head : {junction, other}) {
        for (const uint32_t member : sites[head].members) box.add(sites[member].node.at);
    }
    return glm::length(box.size());
}

uint32_t Draft::add_site(const PlanNode& node) {
    const auto index = static_cast<uint32_t>(sites.size());
    sites.push_back({.node = node, .head = index, .members = {index}});
    return index;
}

uint32_t Draft::add_link(DraftLink link) {
    const auto index = static_cast<uint32_t>(links.size());
    for (const uint32_t end : {0U, 1U}) sites[link.sites[end]].ends.push_back({index, end});
    links.push_back(std::move(link));
    touch_link(index);
    return index;
}

void Draft::touch_link(uint32_t link) {
    links[link].reshaped = links[link].moved = true;
    for (const uint32_t end : {0U, 1U}) sites[junction_at({link, end})].regrouped = true;
}

void Draft::remove_link(uint32_t link) {
    touch_link(link);
    for (const uint32_t end : {0U, 1U}) std::erase(sites[site_at({link, end})].ends, LinkEnd{link, end});
    links[link].alive = false;
}

void Draft::move_link(uint32_t link, uint32_t to) {
    links[to] = links[link];
    links[link].alive = false;
    for (const uint32_t end : {0U, 1U})
        std::ranges::replace(sites[site_at({to, end})].ends, LinkEnd{link, end}, LinkEnd{to, end});
    touch_link(to);
}

uint32_t Draft::split_link(uint32_t link, const PlanNode& node) {
    const auto nearest_segment = [](const std::vector<Point>& points, Point p) {
        return std::ranges::min(std::views::iota(size_t{1}, points.size()), {},
                                [&](size_t i) { return distance_to_segment(p, points[i - 1], points[i]); });
    };
    remove_link(link);
    const DraftLink whole = links[link];
    const size_t cut = nearest_segment(whole.points, node.at);
    const uint32_t site = add_site(node);
    sites[site].is_cut = true;
    const Point at = sites[site].node.at =
        nearest_on_segment(node.at, whole.points[cut - 1], whole.points[cut]);
    const auto progress = [&](Point p) {
        const size_t segment = nearest_segment(whole.points, p);
        return std::pair(segment, glm::distance(whole.points[segment - 1], p));
    };
    for (const uint32_t end : {0U, 1U}) {
        DraftLink half{
            .street = whole.street, .ways = whole.ways, .sites = {site, site}, .mends = whole.mends};
        half.sites[end] = whole.sites[end];
        half.added = whole.added;
        half.signs[end] = whole.signs[end];
        half.priority[end] = whole.priority[end];
        half.extra[end] = whole.extra[end];
        const auto middle = whole.points.begin() + static_cast<std::ptrdiff_t>(cut);
        half.points =
            end == 0 ? std::vector(whole.points.begin(), middle) : std::vector(middle, whole.points.end());
        half.points.insert(end == 0 ? half.points.end() : half.points.begin(), at);
        std::ranges::copy_if(whole.marks, std::back_inserter(half.marks), [&](const PlanNode& mark) {
            return (progress(mark.at) < progress(at)) == (end == 0);
        });
        add_link(std::move(half));
    }
    return site;
}

void Draft::merge_junctions(uint32_t junction, uint32_t other) {
    Site& kept = sites[std::min(junction, other)];
    kept.regrouped = true;
    if (junction == other) return;
    Site& merged = sites[std::max(junction, other)];
    for (const uint32_t member : merged.members) sites[member].head = kept.head;
    kept.members.insert(kept.members.end(), merged.members.begin(), merged.members.end());
    kept.sign = std::max(kept.sign, merged.sign);
    merged.members.clear();
    merged.regrouped = true;
}

void Draft::swallow_link(uint32_t link) {
    merge_junctions(junction_at({link, 0}), junction_at({link, 1}));
    links[link].inner = links[link].moved = true;
}

}  // namespace throng
