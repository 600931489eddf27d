#include "maps/osm_scene.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include "io/osm/read_osm.hpp"
#include "io/osm/street_tags.hpp"
#include "support/files.hpp"
#include "world/network_oracle.hpp"

namespace throng::test {
namespace {

std::string tags_xml(std::string_view tags) {
    std::string xml;
    for (const std::string_view tag : split_tag(tags, ',')) {
        const size_t equals = tag.find('=');
        if (!tag.empty())
            xml += fmt::format("<tag k='{}' v='{}'/>", tag.substr(0, equals), tag.substr(equals + 1));
    }
    return xml;
}

template <class Visit>
void for_each_movement_after(const RoadNetwork& network, int64_t way, const Visit& visit) {
    for (const Movement& movement : network.movements) {
        if (network.roads[network.lanes[movement.from].road].osm_way == way) visit(movement);
    }
}

}  // namespace

int64_t OsmScene::node(Point at, std::string_view tags) {
    const auto [entry, added] = ids_.try_emplace({at.x, at.y}, 101 + ids_.size());
    if (added) nodes_[entry->second].first = projection_.to_lat_lon(at);
    if (!tags.empty()) nodes_[entry->second].second = tags_xml(tags);
    return entry->second;
}

int64_t OsmScene::way(const std::vector<Point>& points, std::string_view tags) {
    objects_ += fmt::format("<way id='{}'>", ++objects_count_);
    for (const Point at : points) objects_ += fmt::format("<nd ref='{}'/>", node(at));
    objects_ += tags_xml(tags) + "</way>\n";
    return objects_count_;
}

int64_t OsmScene::relation(std::string_view members, std::string_view tags) {
    objects_ += fmt::format("<relation id='{}'>", ++objects_count_);
    for (const std::string_view member : split_tag(members, ',')) {
        const size_t equals = member.find('=');
        objects_ += fmt::format("<member type='{}' ref='{}' role='{}'/>", member[0] == 'w' ? "way" : "node",
                                member.substr(1, equals - 1), member.substr(equals + 1));
    }
    objects_ += tags_xml(tags) + "</relation>\n";
    return objects_count_;
}

void OsmScene::crossroads(std::string_view tags) {
    for (const Point end : {Point(150, 0), Point(0, 150), Point(-150, 0), Point(0, -150)})
        way({{0, 0}, end / 10.0, end}, tags);
}

std::string OsmScene::nodes_xml() const {
    std::string xml;
    for (const auto& [id, node] : nodes_)
        xml += fmt::format("<node id='{}' lat='{:.7f}' lon='{:.7f}'>{}</node>\n", id, node.first.lat,
                           node.first.lon, node.second);
    return xml;
}

std::string OsmScene::xml() const {
    return "<?xml version='1.0' encoding='UTF-8'?>\n<osm version='0.6'>\n" + nodes_xml() + objects_ +
           "</osm>\n";
}

World OsmScene::read(const WorldParams& params) const {
    World world = read_osm_bytes(xml(), params);
    CHECK(structure_faults(world.map->network) == kNoFaults);
    CHECK(overlap_faults(world.map->network, 1.5F) == kNoFaults);
    return world;
}

World read_osm_bytes(std::string_view bytes, const WorldParams& params) {
    return read_osm(ScratchFolder().write("map.osm", bytes).string(), params);
}

std::vector<Road> roads_of(const World& world, int64_t way) {
    std::vector<Road> roads = world.map->network.roads;
    std::erase_if(roads, [&](const Road& road) { return road.osm_way != way; });
    return roads;
}

std::set<int64_t> ways_after(const World& world, int64_t way, VehicleClass vehicle_class) {
    const RoadNetwork& network = world.map->network;
    std::set<int64_t> ways;
    for_each_movement_after(network, way, [&](const Movement& movement) {
        if ((movement.allowed & mask_of(vehicle_class)) != 0)
            ways.insert(network.roads[network.lanes[movement.to].road].osm_way);
    });
    ways.erase(way);
    return ways;
}

std::set<Control> controls_after(const World& world, int64_t way) {
    const RoadNetwork& network = world.map->network;
    std::set<Control> controls;
    for_each_movement_after(network, way, [&](const Movement& movement) {
        if (network.junctions[movement.junction].arms > 2) controls.insert(movement.control);
    });
    return controls;
}

std::vector<int64_t> noted(const World& world, std::string_view words) {
    const ImportNote* note = world.map->report.find(words);
    return note ? note->ids : std::vector<int64_t>{};
}

std::string gzipped(std::string_view bytes) {
    const ScratchFolder folder;
    const std::filesystem::path path = folder.path() / "packed";
    gzFile file = gzopen(path.c_str(), "wb");
    gzwrite(file, bytes.data(), static_cast<unsigned>(bytes.size()));
    gzclose(file);
    return contents_of(path);
}

}  // namespace throng::test
