// The keys by which the tables of the traffic name a road.
#pragma once

#include "io/scenario/fields.hpp"

namespace throng {

/// Throws InputError if the world has no roads.
const RoadNetwork& network_in(const Fields& fields);

/// A place, or a road's id. A road is written as a place, which outlasts a new import.
void declare_end(Fields& fields, std::string_view place_key, std::string_view id_key, TripEnd& end);

}  // namespace throng
