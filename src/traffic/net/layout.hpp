// The road network as drivers need it: packed for the step, and with the user's overrides applied.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <span>
#include <vector>

#include "core/large_vector.hpp"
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
/// m: the least gap in a junction, during a change of lanes, and to what is no vehicle.
constexpr float kLeastGap = 1.2F;
/// Curvatures are kept in a byte, rounded up to this many radians a metre.
constexpr float kCurvatureUnit = 1.0F / 512;

/// How many times a car can change lanes within `run` metres of where it first can.
inline int changes_within(float run) {
    return static_cast<int>(std::clamp((run - kChangeMargin) / kChangeRun, 0.0F, float{kMostLanes}));
}

/// Whether a vehicle waits at the line for one on the other connector. Those from one lane simply follow each
/// other, unless one way turns round and meets the other again.
inline bool shuts_out(const Conflict& conflict) {
    return conflict.kind != ConflictKind::Diverging ||
           std::abs(conflict.here.end - conflict.there.end) > kLargeBody.length;
}

/// For a set of one junction's movements. In a large junction, several share a bit.
inline uint32_t movement_bit(uint32_t movement) {
    return 1U << (movement % 32);
}

/// The way of one movement across a junction, under that movement's index.
struct Connector {
    uint32_t from = 0;  ///< lane
    uint32_t to = 0;    ///< lane
    uint32_t to_road = 0;
    ClassMask allowed = 0;
    float length = 0;
    float limit = 0;
    float parts_at = 0;   ///< a rear beyond this is clear of those that leave the same lane another way
    uint32_t rivals = 0;  ///< the `movement_bit` of each that can shut it out or leads into the same lane
    uint32_t first_conflict = 0;
    uint16_t conflict_count = 0;
    uint16_t place = 0;     ///< among the movements of its junction
    uint8_t entry = 0;      ///< one more than its place among those into its lane; 0 if that does not fit
    uint8_t curvature = 0;  ///< the greatest that a body meets which is partly on it
    Control control : 3 = Control::NoStop;
    bool keeps_clear : 1 = true;    ///< nobody enters it without room beyond
    bool waits_inside : 1 = false;  ///< one who gives way to oncoming traffic pulls forward to wait
    bool zips : 1 = false;          ///< it only merges, and takes turns with the others
    bool drops : 1 = false;         ///< its lane ends, and it merges into the next
    bool turns_round : 1 = false;   ///< by much more than a right angle
    bool yields : 1 = false;        ///< to anything
    bool plain : 1 = false;         ///< the lane just goes on, so that to stand here is in nobody's way
    bool fans_out : 1 = false;      ///< another connector leads from its lane into the same road
    bool roomy : 1 = false;         ///< any lane of the road that it leads into will do to enter that by
    bool sole : 1 = false;          ///< no lane beside its own leads into that road
    bool gentle : 1 = false;        ///< hardly longer than its chord
    bool loops : 1 = false;         ///< it comes back across its own way, so it takes one vehicle at a time
    bool has_foes : 1 = false;      ///< another can shut it out
    bool meets_none : 1 = true;     ///< but those from its own lane into its own road, where that widens
    bool switched : 1 = false;      ///< the user has changed the rules of its junction

    bool is_all_way_stop() const { return control == Control::StopSign && !yields && has_foes; }
};

struct LaneLayout {
    float length = 0;
    float limit = 0;
    uint32_t road = 0;
    uint32_t cluster = 0;   ///< the one at its end
    uint32_t upstream = 0;  ///< the one at its start
    uint32_t approach = 0;  ///< its place in Layout::approaches
    IndexRange movements;
    ClassMask allowed = 0;
    /// The lanes that can be reached by changing, counted toward the kerb and toward the centre line.
    uint8_t outward = 0;
    uint8_t inward = 0;
    uint8_t curvature = 0;            ///< the greatest of its road
    bool inside_cluster : 1 = false;  ///< too short to keep the junctions at its ends apart
    bool bends : 1 = false;           ///< enough to slow somebody down
    bool parallel : 1 = false;        ///< places abreast on its road's lanes are equally far along them
    bool zips : 1 = false;            ///< one of its connectors does
    bool narrow : 1 = false;          ///< too much so to squeeze by the corner of a vehicle ahead
    bool dead_end : 1 = false;        ///< its only way on comes back to the junction at its start
    bool on_wide_ring : 1 = false;    ///< of a roundabout whose lanes each hold any vehicle

    bool has_neighbours() const { return outward + inward != 0; }
};

/// m in which a driver can count on finding a gap for one change of lanes.
inline float easy_run(const LaneLayout& lane) {
    constexpr float kInTown = 60;
    constexpr float kTownLimit = 14;  // m/s
    constexpr float kSeconds = 30;  // so that on a motorway a driver gets into lane a kilometre or two ahead
    return kInTown + kSeconds * std::max(0.0F, lane.limit - kTownLimit);
}

/// Where a lane must be taken below its limit.
struct Bend {
    Stretch stretch;
    float speed = 0;
};

/// A lane that ends in a cluster, or with kNone the cluster itself.
struct Approach {
    uint32_t lane = kNone;
    uint32_t cluster = 0;
};

class Layout {
public:
    Layout() = default;
    /// Junctions are joined into clusters where a lane between them does not hold a bus, or the `longest`
    /// vehicle of a class that it allows, or is driven in about a second. One task decides all that happens
    /// in a cluster and on the lanes into it. Throws InputError if a road has more than kMostLanes. The
    /// network must outlive the layout.
    explicit Layout(const RoadNetwork& network, std::span<const float> longest = {});

    /// 0 restores the map's limit.
    void set_limit(uint32_t road, float limit);
    void set_rules(uint32_t junction, JunctionRules rules);
    void set_queue(uint32_t road, float metres);

    size_t cluster_count() const { return cluster_starts.empty() ? 0 : cluster_starts.size() - 1; }
    std::span<const Approach> approaches_of(uint32_t cluster) const {
        return {&approaches[cluster_starts[cluster]] + 1, approaches.data() + cluster_starts[cluster + 1]};
    }
    std::span<const Conflict> conflicts_of(const Connector& connector) const {
        const auto& table = connector.switched ? switched_conflicts_ : network_->conflicts;
        return {table.data() + connector.first_conflict, connector.conflict_count};
    }
    /// The movement that one of `movement`'s conflicts is with.
    uint32_t other_of(uint32_t movement, const Conflict& conflict) const {
        return movement - connectors[movement].place + conflict.other;
    }
    /// Null unless bodies on the two can touch.
    const Conflict* conflict_between(uint32_t movement, uint32_t other) const {
        const uint32_t place = other - (movement - connectors[movement].place);
        for (const Conflict& conflict : conflicts_of(connectors[movement])) {
            if (conflict.other == place) return &conflict;
        }
        return nullptr;
    }
    /// Of the lanes of its road, the one that leaves the least room for a change.
    uint32_t shortest_beside(uint32_t lane) const {
        if (lanes[lane].parallel) return lane;
        const IndexRange all = road_lanes[lanes[lane].road];
        const uint32_t inner = all.first + all.count - 1;
        return lanes[inner].length < lanes[all.first].length ? inner : all.first;
    }
    /// How many times a vehicle of that length can still change lanes. It starts once it is wholly on the
    /// lane.
    int changes_from(uint32_t lane, float position, float length) const {
        constexpr float kSpare = 0.4F;  // m, so that one who waits at the last place for it still can
        const auto run_on = [&](uint32_t other) {
            return lanes[other].length - std::max(abreast(lane, position, other) - kSpare, length + 0.5F);
        };
        return changes_within(std::min(run_on(lane), run_on(shortest_beside(lane))));
    }
    /// Whether the light of `later` is green, with priority, for as long as `first` lets anyone on.
    bool stays_green(uint32_t later, uint32_t first) const;
    /// m of the lane on which a change is easy, since it lies before the queue.
    float free_run(uint32_t lane) const {
        return std::max(0.0F, lanes[lane].length - queues[lanes[lane].road]);
    }
    /// Whether any lane of the road will do to enter it by.
    bool is_roomy(uint32_t road) const;
    /// The place on `other` that lies beside `position` on `lane`, of the same road.
    float abreast(uint32_t lane, float position, uint32_t other) const {
        const bool is_off_lane = position <= 0 || position >= lanes[lane].length;
        if (lanes[lane].parallel || lane == other || position <= 0) return position;
        return is_off_lane ? position - lanes[lane].length + lanes[other].length
                           : network_->abreast(lane, position, other);
    }

    LargeVector<LaneLayout> lanes;
    LargeVector<Connector> connectors;
    std::vector<IndexRange> road_lanes;
    std::vector<uint16_t> queues;   ///< by road: the metres that its queues have lately taken up
    std::vector<Control> controls;  ///< by movement
    Lists<Bend> bends;              ///< by lane, in order
    /// The least and the greatest corner, round the junction before it and all that a vehicle there can
    /// cover.
    std::vector<std::array<Vec2, 2>> road_bounds;
    std::vector<Approach> approaches;            ///< cluster by cluster: itself, and then its lanes
    std::vector<uint32_t> cluster_starts;        ///< in `approaches`, with their end
    std::map<uint32_t, JunctionRules> switched;  ///< by junction

private:
    void set_control(uint32_t movement, Control control);
    void set_connector_limit(uint32_t index);
    void add_connector(const Movement& movement);
    void group_junctions(std::span<const float> longest);
    void find_wide_rings(std::span<const float> longest);

    const RoadNetwork* network_ = nullptr;
    std::vector<Conflict> switched_conflicts_;
};

}  // namespace throng::driving
