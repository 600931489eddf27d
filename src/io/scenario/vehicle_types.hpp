// A scenario's own vehicle types.
#pragma once

#include "io/scenario/tables.hpp"

namespace throng {

/// [[vehicle_type]].
Table vehicle_type_table();

/// The place in TrafficSetup::types of the type with that name, or kNone. A kind such as "bicycle" is a type
/// too, and is added when it is first asked for.
uint32_t find_vehicle_type(Scenario& scenario, std::string_view name);

}  // namespace throng
