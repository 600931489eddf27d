// What OpenStreetMap's tags say of a street and of the nodes along it.
#pragma once

#include <optional>

#include "io/osm/osm_data.hpp"
#include "world/plan.hpp"

namespace throng {

/// Nothing unless the way is a kind of road.
std::optional<RoadClass> road_class_of(const Tags& tags);

/// Nothing, with a note why, if no motor traffic may use the road.
std::optional<Street> street_of(const OsmWay& way, RoadClass road_class, DrivingSide side,
                                ImportReport& report);

/// In m/s, from a value of `maxspeed` in lower case.
std::optional<float> parse_speed_limit(std::string_view text);

int8_t layer_from(const Tags& tags);

/// Sets the node's sign and crossing.
void read_node_tags(const Tags& tags, PlanNode& node);

/// The trimmed parts between the separators, empty ones too.
std::vector<std::string_view> split_tag(std::string_view text, char separator);

}  // namespace throng
