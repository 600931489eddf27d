// SUMO's vehicles, trips and flows.
#pragma once

#include "io/sumo/districts.hpp"
#include "io/sumo/routes.hpp"
#include "io/sumo/vehicle_types.hpp"

namespace throng::sumo {

/// Sets the lane, the place and the speed with which it sets off, and the place at which it arrives. `first`
/// and `last` are its roads, or kNone where they are not the same for all of its vehicles or not yet known.
void take_start_and_end(const XmlElement& element, uint32_t first, uint32_t last, Reading& in,
                        Departure& departure);

/// Sets the period or the rate, and the end. `interval` is the one that the flow lies in, if any. Returns
/// false for a flow of no vehicles.
bool take_repeats(const XmlElement& flow, const std::optional<Period>& interval,
                  const Configuration& configuration, Departure& departure);

class DepartureReader {
public:
    DepartureReader(Reading& reading, TypeTable& types, RouteTable& routes, Districts& districts)
        : in_(reading), types_(types), routes_(routes), districts_(districts) {}

    /// Takes a <vehicle>, a <trip> or a <flow>.
    void take(const XmlElement& element, const std::optional<Period>& interval);
    /// Once all are read.
    void finish();

private:
    void take_departure(const XmlElement& element, const std::optional<Period>& interval);
    std::optional<OpenEnds> take_way(const XmlElement& element, Departure& departure);
    void take_waypoints(const XmlElement& element, OpenEnds ends, Departure& departure);
    void require_room_for(const XmlElement& element, const Departure& departure, double count);
    void keep(const XmlElement& element, Departure departure);
    void add_vehicle(const XmlElement& element, Departure vehicle);
    void add_flow(const XmlElement& element, Departure flow);
    void warn_of_namesakes();

    Reading& in_;
    TypeTable& types_;
    RouteTable& routes_;
    Districts& districts_;
    size_t early_ = 0;     ///< vehicles
    size_t vehicles_ = 0;  ///< that were read and are not early
};

}  // namespace throng::sumo
