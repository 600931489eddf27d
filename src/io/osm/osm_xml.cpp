// OpenStreetMap XML. libosmium's own XML reader would keep the objects that JOSM marks as deleted, and
// refuses the geometry that Overpass writes into relations.
#include <charconv>
#include <cmath>

#include "core/text.hpp"
#include "io/osm/osm_data.hpp"
#include "io/xml.hpp"

namespace throng {
namespace {

int64_t id_in(const XmlElement& element, std::string_view attribute) {
    const std::string_view text = element[attribute];
    int64_t id = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), id);
    if (error != std::errc() || end != text.end()) element.fail("{}=\"{}\" is no id", attribute, text);
    return id;
}

LatLon place_in(const XmlElement& element) {
    const auto lat = parse_number(element["lat"]);
    const auto lon = parse_number(element["lon"]);
    if (!lat || !lon || std::abs(*lat) > 90 || std::abs(*lon) > 180) {
        const bool has_comma = element["lat"].find(',') != std::string_view::npos;
        element.fail(R"(lat="{}" lon="{}" is no place on Earth{})", element["lat"], element["lon"],
                     has_comma ? ": write a point for decimals" : "");
    }
    return {*lat, *lon};
}

Tags tags_in(const XmlElement& element) {
    Tags tags;
    for (const XmlElement& child : element.children) {
        if (child.name == "tag") tags.add(child["k"], child["v"]);
    }
    return tags;
}

/// Overpass may give a node's place inline, and leave out its id: then the place stands for that.
std::vector<int64_t> way_nodes_in(const XmlElement& way, OsmData& data) {
    std::vector<int64_t> ids;
    for (const XmlElement& node : way.children) {
        if (node.name != "nd" || (!node.has("lat") && !node.has("ref"))) continue;
        const LatLon at = node.has("lat") ? place_in(node) : LatLon{};
        ids.push_back(node.has("ref")
                          ? id_in(node, "ref")
                          : -(std::llround((at.lat + 91) * 1e7) << 32U) - std::llround((at.lon + 180) * 1e7));
        if (node.has("lat")) data.nodes.push_back({ids.back(), at});
    }
    return ids;
}

void add_relation(const XmlElement& element, OsmData& data) {
    OsmRelation relation{id_in(element, "id"), {}, tags_in(element)};
    for (const XmlElement& member : element.children) {
        if (member.name != "member" || member["type"] == "relation") continue;
        relation.members.push_back(
            {id_in(member, "ref"), std::string(member["role"]), member["type"] == "way"});
        if (!member.children.empty())
            data.ways.push_back({relation.members.back().id, way_nodes_in(member, data)});
    }
    data.relations.push_back(std::move(relation));
}

void add_object(const XmlElement& element, OsmData& data) {
    if (element.name == "error" ||
        (element.name == "remark" && element.text.find("error") != std::string_view::npos)) {
        element.fail("the server broke off its answer: {}", element.text);
    }
    if (element["action"] == "delete" || element["visible"] == "false") {
        ++data.deleted;
    } else if (element.name == "node") {
        const int64_t id = id_in(element, "id");
        if (element.has("lat") || element.has("lon")) data.nodes.push_back({id, place_in(element)});
        if (Tags tags = tags_in(element); !tags.empty()) data.tagged_nodes.push_back({id, std::move(tags)});
    } else if (element.name == "way") {
        data.ways.push_back({id_in(element, "id"), way_nodes_in(element, data), tags_in(element)});
    } else if (element.name == "relation") {
        add_relation(element, data);
    }
}

/// Nothing else marks a history file in XML. It lists the versions of an object one after the other.
class HistoryWatch {
public:
    void refuse_second_version(const XmlElement& element) {
        if (element.name == name_ && element["id"] == id_ && element.has("version") && !version_.empty() &&
            element["version"] != version_) {
            element.fail(
                "holds two versions of {} {}: take one moment of a history file with 'osmium time-filter'",
                name_, id_);
        }
        name_ = element.name;
        id_ = element["id"];
        version_ = element["version"];
    }

private:
    std::string name_;
    std::string id_;
    std::string version_;
};

void require_osm_root(const XmlElement& root) {
    if (root.name == "osmChange")
        root.fail("is a file of changes and no map: apply it to one with 'osmium apply-changes'");
    if (root.name != "osm")
        root.fail("is no OpenStreetMap file: it starts with <{}> instead of <osm>", root.name);
}

}  // namespace

OsmData read_osm_xml(const std::string& path) {
    OsmData data;
    HistoryWatch history;
    read_xml(
        path, [](const XmlElement& root) { require_osm_root(root); },
        [&](const XmlElement& element) {
            history.refuse_second_version(element);
            add_object(element, data);
            data.check_size(path);
        });
    return data;
}

}  // namespace throng
