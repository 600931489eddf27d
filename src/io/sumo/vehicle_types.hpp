// SUMO's vehicle types, and their distributions.
#pragma once

#include "io/sumo/reading.hpp"

namespace throng::sumo {

/// Throng's model for one of SUMO's; none, with a warning, if it has nothing like it.
std::optional<FollowingModel> model_named(const XmlElement& element, std::string_view name,
                                          Unsupported& unsupported);

class TypeTable {
public:
    explicit TypeTable(Reading& reading) : in_(reading) {}

    /// Takes a <vType>.
    Weighted add_type(const XmlElement& element);
    /// Takes a <vTypeDistribution>.
    void take_type_distribution(const XmlElement& element);
    /// Those that a vehicle, trip or flow draws from.
    std::vector<Weighted> types_of(const XmlElement& vehicle);
    /// The places in TrafficSetup::types of all that a list of types and distributions covers.
    std::vector<uint32_t> covered_by(std::string_view ids) const;

private:
    std::vector<Weighted> types_named(const XmlElement& user, std::string_view id);

    Reading& in_;
    Names<std::vector<Weighted>> types_{"vehicle type"};
    std::map<VehicleClass, uint32_t> built_in_types_;
};

}  // namespace throng::sumo
