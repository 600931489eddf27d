// Trips that start or end in a district (a TAZ) or at a junction.
#pragma once

#include "io/sumo/reading.hpp"

namespace throng::sumo {

/// The districts that a trip leaves open, of its own table; kNone where it names an edge.
struct OpenEnds {
    uint32_t from = kNone;
    uint32_t to = kNone;
};

/// Such a trip takes the quickest way from any edge that leaves the one to any that reaches the other.
class Districts {
public:
    explicit Districts(Reading& reading) : in_(reading) {}

    /// Takes a <taz>.
    void add(const XmlElement& element);
    /// Throws InputError if the trip names a district or a junction that is not there, or has no edge to use.
    OpenEnds ends_of(const XmlElement& trip);
    /// Any road of the district, to stand in `Departure::via` until the choice is made.
    uint32_t stand_in(uint32_t district) const { return roads_[district].front(); }
    /// For a departure whose `via` begins or ends with a stand-in.
    void leave_open(size_t departure, OpenEnds ends);
    /// Once all are read: replaces the stand-ins, going by the times on empty roads.
    void choose_roads();

private:
    /// Two places in `roads_`.
    struct District {
        uint32_t sources = 0;
        uint32_t sinks = 0;
    };

    /// The stretch of a trip from its start to its first given road, or from its last given road to its end.
    struct Leg {
        ClassMask access = 0;
        uint32_t from = 0;  ///< in `roads_`
        uint32_t to = 0;
        uint32_t departure = 0;
        uint32_t place = 0;  ///< in its `via`, of the first road

        auto operator<=>(const Leg& other) const = default;
    };

    uint32_t keep(std::vector<uint32_t> roads);
    uint32_t only(uint32_t road);
    District at_junction(const XmlElement& trip, std::string_view id);
    uint32_t end_of(const XmlElement& trip, const std::string& end);
    void choose_roads(std::span<const Leg> legs);

    Reading& in_;
    std::vector<std::vector<uint32_t>> roads_;
    Names<District> districts_{"district"};
    std::map<std::string, District, std::less<>> junctions_;  ///< made when the first is asked for
    std::map<uint32_t, uint32_t> single_roads_;
    std::vector<Leg> legs_;
    size_t listed_ = 0;  ///< sources and sinks
};

}  // namespace throng::sumo
