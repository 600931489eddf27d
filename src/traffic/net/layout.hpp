// The road network as drivers need it: packed for the step, and with the user's overrides applied.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <span>
#include <vector>

#include "traffic/net/lists.hpp"
#include "world/junction_rules.hpp"
#include "world/road_network.hpp"

namespace throng::driving {

constexpr float kFar = std::numeric_limits<float>::infinity();
/// m: the shortest run in which a vehicle changes lanes, and the run that it sets aside for that.
constexpr float kLeastChangeRun = 8;
constexpr float kChangeRun = 8.5F;
constexpr uint32_t kMostLanes = 32;
/// m before the stop line by which a change of lanes is over.
constexpr float kChangeMargin = 2.5F;

/// Whether a vehicle waits at the line for one on the other movement. Those from one lane simply follow each
/// other, unless one way turns round and meets the other again.
inline bool shuts_out(const Conflict& conflict) {
    return conflict.kind != ConflictKind::Diverging ||
           std::abs(conflict.here.end - conflict.there.end) > kLargeBody.length;
}

/// A movement.
struct alignas(64) Link {
    uint32_t from = 0;  ///< lane
    uint32_t to = 0;    ///< lane
    uint32_t to_road = 0;
    ClassMask allowed = 0;
    float length = 0;
    float limit = 0;
    float parts_at = 0;       ///< a rear beyond this is clear of those that leave the same lane another way
    uint32_t first_peer = 0;  ///< the first movement of its junction
    uint64_t foes = 0;        ///< bit (movement % 64) of each movement that crosses or merges with it
    std::span<const Conflict> conflicts;
    Control control = Control::NoStop;
    bool yields = false;       ///< to anything
    bool plain = false;        ///< the lane just goes on, so that to stand here is in nobody's way
    bool fans_out = false;     ///< another movement leads from its lane into the same road
    bool gentle = false;       ///< hardly longer than its chord
    bool enters_ring = false;  ///< it leads on to a roundabout from outside

    /// Null unless a vehicle on `movement` shuts this one out.
    const Conflict* conflict_with(uint32_t movement) const {
        if ((foes >> (movement % 64) & 1U) == 0) return nullptr;
        for (const Conflict& conflict : conflicts) {
            if (first_peer + conflict.other == movement && shuts_out(conflict)) return &conflict;
        }
        return nullptr;
    }
};

/// A lane.
struct Track {
    float length = 0;
    float limit = 0;
    uint32_t road = 0;
    uint32_t cluster = 0;  ///< the one at its end
    IndexRange movements;
    ClassMask allowed = 0;
    /// The lanes that can be reached by changing, counted toward the kerb and toward the centre line.
    uint8_t outward = 0;
    uint8_t inward = 0;
    bool inside_cluster = false;  ///< too short to keep the junctions at its ends apart
    bool bends = false;
};

/// Where a lane must be taken below its limit.
struct Bend {
    Stretch stretch;
    float speed = 0;
};

class Layout {
public:
    Layout() = default;
    /// Junctions are joined into clusters where a lane between them is shorter than `holding_length`, or is
    /// driven in about a second. One task decides all that happens in a cluster.
    /// Throws InputError if a road has more than kMostLanes.
    Layout(const RoadNetwork& network, float holding_length);

    /// 0 restores the map's limit.
    void set_limit(const RoadNetwork& network, uint32_t road, float limit);
    void set_rules(const RoadNetwork& network, uint32_t junction, JunctionRules rules);

    JunctionControl control_of(const RoadNetwork& network, uint32_t junction) const;

    std::vector<Track> tracks;
    std::vector<Link> links;
    std::vector<Control> controls;  ///< by movement
    Lists<Bend> bends;              ///< by lane, in order
    std::vector<uint32_t> around;   ///< by lane: the next one round its roundabout, or kNone
    std::vector<Box> road_bounds;   ///< with the junction before it, and all that a vehicle there can cover
    Lists<uint32_t> approaches;     ///< by cluster: the lanes that end in it
    std::vector<uint32_t> cluster_of;            ///< by junction
    std::map<uint32_t, JunctionRules> switched;  ///< by junction

private:
    void group_junctions(const RoadNetwork& network, float holding_length);
};

/// How many times a car can change lanes within `run` metres of where it first can.
inline int changes_within(float run) {
    return static_cast<int>(std::clamp((run - kChangeMargin) / kChangeRun, 0.0F, float{kMostLanes}));
}

}  // namespace throng::driving
