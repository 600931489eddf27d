// A SUMO network while it is read: edges become roads, and connections with their internal lanes movements.
#pragma once

#include "io/sumo/attributes.hpp"
#include "io/sumo/unsupported.hpp"
#include "world/map.hpp"

namespace throng::sumo {

/// What the file says of a movement or a crossing, beyond what the network holds.
struct LinkControl {
    uint32_t plan = kNone;
    uint32_t request = kNone;  ///< its row in its junction's table
    bool is_shortcut = false;  ///< Throng has added it, beside the one before
};

/// A row of a junction's table: for each other row, last first, whether this one gives way to it and whether
/// they meet.
struct Request {
    std::string response;
    std::string foes;
};

struct Net {
    Map map;
    Names<uint32_t> roads{"edge"};
    Names<uint32_t> lanes{"lane"};
    std::unordered_map<std::string, uint32_t> plans;
    /// By plan, and then by link: whether the signal only lets it go without priority after a stop.
    std::vector<std::vector<bool>> stops_first;
    std::vector<float> stated_lengths;           ///< by lane: SUMO measures places along it by this
    std::vector<LinkControl> links;              ///< by movement
    std::vector<std::vector<Request>> requests;  ///< by junction
    bool has_districts = false;                  ///< which are read with the demand

    /// A place that an attribute gives, along the lane's path. One below 0 counts from the end, and none is
    /// the end itself.
    float place_on(uint32_t lane, const XmlElement& element, std::string_view attribute) const;
    /// The same for metres as SUMO measures them.
    float place_on(uint32_t lane, double stated) const;
};

/// With roads, junctions and movements, but as yet no conflicts.
Net read_net(const std::string& path, Unsupported& unsupported);

/// Takes a <tlLogic>. The last one read for a signal is the one that runs.
void read_program(const XmlElement& element, Net& net, Unsupported& unsupported);

/// The junctions' tables then say who gives way.
void switch_signals_off(Net& net);

/// Opens every lane to the vehicles that heed no ban, but for a pavement beside a road.
void admit_ignoring(RoadNetwork& network);

/// Once all programs are read: finds the conflicts, and who gives way in each. `path` is for messages.
void settle_right_of_way(Net& net, const std::string& path);

/// SUMO does not mark bridges, so of two roads that cross with no junction one is raised.
void raise_flyovers(RoadNetwork& network);

}  // namespace throng::sumo
