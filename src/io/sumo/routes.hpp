// SUMO's routes, their distributions and their stops.
#pragma once

#include <span>

#include "io/sumo/reading.hpp"

namespace throng::sumo {

/// A route, or a distribution of them.
struct RouteChoice {
    std::vector<Weighted> routes;
    std::vector<VehicleStop> stops;
};

/// Moves a timetable on.
void delay(std::span<VehicleStop> stops, double time);
bool is_stopping_place(std::string_view element);

class RouteTable {
public:
    explicit RouteTable(Reading& reading) : in_(reading) {}

    void add_stopping_place(const XmlElement& element);
    /// Takes a <route> or a <routeDistribution>.
    void add_route(const XmlElement& element);
    /// The routes that a vehicle, trip or flow names or holds, with their stops and its own.
    RouteChoice choice_of(const XmlElement& vehicle, double departure);

private:
    Names<VehicleStop>& places_of(std::string_view kind);
    uint32_t driving_lane(uint32_t road) const;
    bool leads_into(uint32_t road, uint32_t next) const;
    VehicleStop stop_in(const XmlElement& element);
    RouteChoice route_in(const XmlElement& element);
    RouteChoice route_distribution_in(const XmlElement& element);

    Reading& in_;
    Names<RouteChoice> routes_{"route"};
    std::map<std::string, Names<VehicleStop>> places_;  ///< by kind
};

}  // namespace throng::sumo
