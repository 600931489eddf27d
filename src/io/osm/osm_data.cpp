#include "io/osm/osm_data.hpp"

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "core/text.hpp"

namespace throng {
namespace {

constexpr size_t kMostOsmNodes = 30'000'000;
constexpr size_t kMostOsmWays = 5'000'000;

/// Sorted. A key counts by what comes before its first colon.
constexpr std::array<std::string_view, 49> kKeysRead{"access",
                                                     "area",
                                                     "barrier",
                                                     "bicycle",
                                                     "bridge",
                                                     "building",
                                                     "bus",
                                                     "busway",
                                                     "coach",
                                                     "covered",
                                                     "crossing",
                                                     "direction",
                                                     "driving_side",
                                                     "emergency",
                                                     "except",
                                                     "foot",
                                                     "footway",
                                                     "goods",
                                                     "height",
                                                     "hgv",
                                                     "highway",
                                                     "indoor",
                                                     "junction",
                                                     "landuse",
                                                     "lanes",
                                                     "layer",
                                                     "leisure",
                                                     "location",
                                                     "locked",
                                                     "maxspeed",
                                                     "motor_vehicle",
                                                     "motorcar",
                                                     "motorroad",
                                                     "natural",
                                                     "oneway",
                                                     "place",
                                                     "priority_road",
                                                     "psv",
                                                     "restriction",
                                                     "sidewalk",
                                                     "stop",
                                                     "taxi",
                                                     "traffic_signals",
                                                     "tunnel",
                                                     "turn",
                                                     "type",
                                                     "vehicle",
                                                     "waterway",
                                                     "zone"};
static_assert(std::ranges::is_sorted(kKeysRead));

template <class Item>
void index_by_id(std::vector<Item>& items) {
    const auto order = [](const Item& item) {
        if constexpr (requires { item.tags; }) return std::pair(item.id, item.tags.empty());
        return std::pair(item.id, false);
    };
    if (!std::ranges::is_sorted(items, {}, order)) std::ranges::stable_sort(items, {}, order);
    const auto repeats = std::ranges::unique(items, {}, &Item::id);
    items.erase(repeats.begin(), repeats.end());
}

template <class Item>
const Item* find_by_id(const std::vector<Item>& items, int64_t id) {
    const auto found = std::ranges::lower_bound(items, id, {}, &Item::id);
    return found != items.end() && found->id == id ? &*found : nullptr;
}

}  // namespace

Tags::Tags(std::initializer_list<std::pair<std::string_view, std::string_view>> tags) {
    for (const auto& [key, value] : tags) add(key, value);
}

void Tags::add(std::string_view key, std::string_view value) {
    if (key == "name" || key == "ref") {
        tags_.emplace_back(key, value);
    } else if (std::ranges::binary_search(kKeysRead, key.substr(0, key.find(':'))) ||
               key == "source:maxspeed") {
        tags_.emplace_back(key, lower_case(trimmed(value)));
    }
}

std::string_view Tags::operator[](std::string_view key) const {
    for (const auto& [own, value] : tags_) {
        if (own == key) return value;
    }
    return {};
}

bool Tags::is_one_of(std::string_view key, std::initializer_list<std::string_view> values) const {
    return std::ranges::count(values, (*this)[key]) > 0;
}

void OsmData::check_size(const std::string& path) const {
    if (nodes.size() <= kMostOsmNodes && ways.size() <= kMostOsmWays) return;
    throw InputError(
        "{}: has more than the limit of {} nodes or {} ways: cut out a part, as with 'osmium extract'", path,
        kMostOsmNodes, kMostOsmWays);
}

void OsmData::index() {
    index_by_id(nodes);
    index_by_id(tagged_nodes);
    index_by_id(ways);
    index_by_id(relations);
}

const OsmNode* OsmData::node(int64_t id) const {
    return find_by_id(nodes, id);
}

const OsmWay* OsmData::way(int64_t id) const {
    return find_by_id(ways, id);
}

const Tags* OsmData::tags_of_node(int64_t id) const {
    const OsmTaggedNode* found = find_by_id(tagged_nodes, id);
    return found ? &found->tags : nullptr;
}

}  // namespace throng
