// The contents of an OpenStreetMap file, less the tags that nothing here reads.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "world/projection.hpp"

namespace throng {

class Tags {
public:
    Tags() = default;
    Tags(std::initializer_list<std::pair<std::string_view, std::string_view>> tags);

    /// Keeps the tag if it can matter. Values other than names are trimmed and put in lower case.
    void add(std::string_view key, std::string_view value);
    /// Empty if there is no such tag.
    std::string_view operator[](std::string_view key) const;
    bool has(std::string_view key) const { return !(*this)[key].empty(); }
    /// Whether the tag is there and is not "no".
    bool affirms(std::string_view key) const { return has(key) && (*this)[key] != "no"; }
    bool is_one_of(std::string_view key, std::initializer_list<std::string_view> values) const;
    bool empty() const { return tags_.empty(); }

private:
    std::vector<std::pair<std::string, std::string>> tags_;
};

struct OsmNode {
    int64_t id = 0;
    LatLon place;
};

struct OsmTaggedNode {
    int64_t id = 0;
    Tags tags;
};

struct OsmWay {
    int64_t id = 0;
    std::vector<int64_t> nodes;
    Tags tags;
};

struct OsmMember {
    int64_t id = 0;
    std::string role;
    bool is_way = false;  ///< else a node
};

struct OsmRelation {
    int64_t id = 0;
    std::vector<OsmMember> members;
    Tags tags;
};

struct OsmData {
    std::vector<OsmNode> nodes;
    std::vector<OsmTaggedNode> tagged_nodes;
    std::vector<OsmWay> ways;
    std::vector<OsmRelation> relations;
    uint64_t deleted = 0;  ///< objects that the file marks so

    /// Throws InputError once there are more nodes or ways than the limit.
    void check_size(const std::string& path) const;
    /// Sorts by id, and keeps one of each id: the first that has tags. The look-ups need that.
    void index();
    /// Null if the file lacks it.
    const OsmNode* node(int64_t id) const;
    const OsmWay* way(int64_t id) const;
    const Tags* tags_of_node(int64_t id) const;
};

OsmData read_osm_xml(const std::string& path);
OsmData read_osm_pbf(const std::string& path);

}  // namespace throng
