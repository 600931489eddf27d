#pragma once

#include "io/sumo/attributes.hpp"
#include "io/sumo/unsupported.hpp"
#include "traffic/setup.hpp"

namespace throng::sumo {

/// What SUMO takes for a vehicle of the class when its type says no more.
VehicleType default_type(VehicleClass vehicle_class);

/// Takes a <vType>.
VehicleType type_in(const XmlElement& element, Unsupported& unsupported);

}  // namespace throng::sumo
