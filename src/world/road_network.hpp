// Roads, lanes and junctions as flat arrays that refer to each other by index.
//
// A vehicle's way alternates lanes and movements. A lane ends at its stop line, where its movements begin,
// and a movement ends where its next lane begins.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/angle.hpp"
#include "core/archive.hpp"
#include "core/curves.hpp"
#include "core/ids.hpp"
#include "world/vehicle_class.hpp"

namespace throng {

enum class DrivingSide : uint8_t { Right, Left };

/// A line to drive along, measured by arc length. Paths of one shape may share their vertices.
struct Path {
    Point origin{};
    IndexRange vertices;     ///< two at least
    float length = 0;        ///< m, above 0
    float least_radius = 0;  ///< m, of its tightest bend; kStraightRadius at most

    void transfer(Archive& archive) {
        archive("origin", origin, "vertices", vertices, "length", length, "least_radius", least_radius);
    }
};

/// From the most important down.
enum class RoadClass : uint8_t {
    Motorway,
    Trunk,
    Primary,
    Secondary,
    Tertiary,
    Residential,
    Living,
    Service
};

/// One direction of a street, from one junction to the next.
struct Road {
    int64_t osm_way = 0;        ///< 0 if it came from elsewhere
    IndexRange lanes;           ///< from the kerb to the centre line
    uint32_t from = kNone;      ///< junction
    uint32_t to = kNone;        ///< junction
    uint32_t opposite = kNone;  ///< the road that runs the other way along the same street
    uint32_t name = 0;          ///< in `texts`
    uint32_t id = 0;            ///< in `texts`: the SUMO edge's id; see RoadNetwork::id_of
    float speed_limit = 0;      ///< m/s; the highest of its lanes'
    float pavement = 0;         ///< m of pavement beside the kerb lane, and on the far side too if one-way
    RoadClass road_class = RoadClass::Residential;
    int8_t layer = 0;  ///< above 0 on a bridge, below 0 in a tunnel; only bodies of one layer can touch
    bool roundabout = false;
    bool slip = false;  ///< a slip road or ramp

    void transfer(Archive& archive) {
        archive("osm_way", osm_way, "lanes", lanes, "from", from, "to", to, "opposite", opposite, "name",
                name, "id", id, "speed_limit", speed_limit, "pavement", pavement, "road_class", road_class,
                "layer", layer, "roundabout", roundabout, "slip", slip);
    }
};

struct Lane {
    Path path;
    IndexRange movements;  ///< those that leave its end
    IndexRange incoming;   ///< in RoadNetwork::incoming: the movements that lead into it
    uint32_t road = kNone;
    uint32_t inner = kNone;  ///< the lane to change to on the side of the centre line
    uint32_t outer = kNone;  ///< the lane to change to on the side of the kerb
    ClassMask allowed = kAllClasses;
    float width = 0;
    float speed_limit = 0;  ///< m/s

    /// The map ends here, or the street does and leaves no room to turn: vehicles leave the simulation.
    bool is_exit() const { return movements.count == 0; }
    void transfer(Archive& archive) {
        archive("path", path, "movements", movements, "incoming", incoming, "road", road, "inner", inner,
                "outer", outer, "allowed", allowed, "width", width, "speed_limit", speed_limit);
    }
};

enum class Turn : uint8_t { Straight, Left, Right, Back };

/// What a driver meets at the stop line.
enum class Control : uint8_t { NoStop, AlwaysStop, Light, StopSign, GiveWay };

/// A stretch of a path, in metres from its start. A vehicle is in it from when its front passes `begin` until
/// its rear passes `end`.
struct Stretch {
    float begin = 0;
    float end = 0;

    void transfer(Archive& archive) { archive("begin", begin, "end", end); }
};

/// One way across a junction.
struct Movement {
    Path path;
    IndexRange conflicts;
    uint32_t from = kNone;  ///< lane
    uint32_t to = kNone;    ///< lane
    uint32_t junction = kNone;
    ClassMask allowed = kAllClasses;  ///< never more than both of its lanes allow
    float speed_limit = 0;            ///< m/s, from its lanes' limits and its curvature
    uint16_t signal_group = 0;        ///< under a Light: its place in each phase's `aspects`
    Turn turn = Turn::Straight;
    Control control = Control::NoStop;

    void transfer(Archive& archive) {
        archive("path", path, "conflicts", conflicts, "from", from, "to", to, "junction", junction, "allowed",
                allowed, "speed_limit", speed_limit, "signal_group", signal_group, "turn", turn, "control",
                control);
    }
};

/// What only a SUMO network says of a movement.
struct MovementRules {
    bool keep_clear = true;    ///< nobody enters it without room beyond
    bool waits_inside = true;  ///< a driver who gives way to oncoming traffic may pull forward to wait
    bool zipper = false;       ///< it takes turns with those that it merges with
    bool stops_first = false;  ///< under a Light, a permissive green counts as a stop sign
    bool stops_singly = true;  ///< at an all-way stop, it also waits for those whose ways it does not meet
    /// From where one who gives way can see the others, to where it would stop for them. Empty if it sees
    /// them from afar.
    Stretch view{};

    void transfer(Archive& archive) {
        archive("keep_clear", keep_clear, "waits_inside", waits_inside, "zipper", zipper, "stops_first",
                stops_first, "stops_singly", stops_singly, "view", view);
    }
};

/// By how much a stretch is shorter at each end for a body no larger than kSmallBody.
struct Trim {
    static constexpr float kUnit = 0.25F;  // m

    uint8_t begin = 0;
    uint8_t end = 0;

    Stretch applied_to(Stretch stretch, bool is_large) const {
        const float unit = is_large ? 0 : kUnit;
        return {stretch.begin + begin * unit, stretch.end - end * unit};
    }
    void transfer(Archive& archive) { archive("begin", begin, "end", end); }
};

enum class ConflictKind : uint8_t {
    Crossing,
    Merging,   ///< both lead into one lane
    Diverging  ///< both leave one lane; neither yields
};

/// Two movements of one junction on which bodies can touch, but only while both are in their stretches. Each
/// of the two lists it, in order of `here.begin`. Junctions of one shape may share their conflicts.
struct Conflict {
    Stretch here;
    Stretch there;
    uint32_t other = 0;  ///< counted from the junction's first movement; see RoadNetwork::other_of
    ConflictKind kind = ConflictKind::Crossing;
    bool yields = false;  ///< this movement gives way to the other. If neither does, the first to come goes
    bool large_only = false;  ///< two bodies no larger than kSmallBody pass each other freely
    Trim here_trim{};
    Trim there_trim{};

    Stretch here_for(bool is_large) const { return here_trim.applied_to(here, is_large); }
    Stretch there_for(bool is_large) const { return there_trim.applied_to(there, is_large); }
    void transfer(Archive& archive) {
        archive("here", here, "there", there, "other", other, "kind", kind, "yields", yields, "large_only",
                large_only, "here_trim", here_trim, "there_trim", there_trim);
    }
};

/// A permissive green goes after giving way to the conflicts that it yields to.
enum class Aspect : uint8_t { Red, Amber, Permissive, Green };

struct SignalPhase {
    std::vector<Aspect> aspects;  ///< by signal group
    float duration = 0;           ///< s, above 0
    float min_duration = 0;       ///< s; an actuated plan ends the phase between these two, as traffic thins
    float max_duration = 0;
    std::vector<uint32_t> next{};  ///< the phases that may follow; if empty, the next in the plan

    void transfer(Archive& archive) {
        archive("aspects", aspects, "duration", duration, "min_duration", min_duration, "max_duration",
                max_duration, "next", next);
    }
};

/// Of the induction loops of an actuated plan from SUMO, in s.
struct LoopTiming {
    float longest_gap = 3;  ///< without a vehicle on any of them, which ends a green
    float lead = 2;         ///< from a loop to its line, at the limit
    float headway = 1.9F;   ///< in a queue that moves off

    void transfer(Archive& archive) { archive("longest_gap", longest_gap, "lead", lead, "headway", headway); }
};

struct SignalPlan {
    std::vector<SignalPhase> phases;
    std::string id;    ///< SUMO's, or empty
    float offset = 0;  ///< s: the time at which a cycle starts, on the clock of the input
    bool actuated = false;
    LoopTiming loops{};

    void transfer(Archive& archive) {
        archive("phases", phases, "id", id, "offset", offset, "actuated", actuated, "loops", loops);
    }
};

/// How a whole junction is run. Under StopSign and GiveWay the main road has no stop.
enum class JunctionControl : uint8_t { NoStop, AlwaysStop, Light, StopSign, AllWayStop, GiveWay };

constexpr std::array<std::string_view, 6> kJunctionControlNames{"no_stop",   "always_stop",  "light",
                                                                "stop_sign", "all_way_stop", "give_way"};

/// Wherever roads meet or end, also where one just goes on as another.
struct Junction {
    Point centre{};
    int64_t osm_node = 0;  ///< 0 if it came from elsewhere
    IndexRange movements;  ///< in order of their `from` lane
    IndexRange conflicts;  ///< those of all its movements
    IndexRange crossings;
    IndexRange outline;     ///< in `outlines`, from `centre`, anticlockwise; may be empty
    uint32_t plan = kNone;  ///< under a Light. Junctions may share one
    uint32_t id = 0;        ///< in `texts`: the SUMO junction's id
    float island = 0;       ///< m: the radius of the island at `centre`, if it is a whole small roundabout
    uint16_t arms = 0;      ///< streets that meet here: 1 at a dead end, 2 where a street goes on
    JunctionControl control = JunctionControl::NoStop;
    int8_t layer = 0;  ///< a body that lies on several layers counts as on the one furthest from 0

    void transfer(Archive& archive) {
        archive("centre", centre, "osm_node", osm_node, "movements", movements, "conflicts", conflicts,
                "crossings", crossings, "outline", outline, "plan", plan, "id", id, "island", island, "arms",
                arms, "control", control, "layer", layer);
    }
};

/// Where a crossing lies over a lane or else a movement.
struct CrossingSpan {
    uint32_t lane = kNone;
    uint32_t movement = kNone;
    Stretch stretch;

    void transfer(Archive& archive) { archive("lane", lane, "movement", movement, "stretch", stretch); }
};

constexpr uint16_t kNoSignal = UINT16_MAX;

/// The bits by which walkers tell the traffic how they use a crossing.
constexpr uint8_t kCrossingWanted = 1;
constexpr uint8_t kCrossingOccupied = 2;

/// For walkers, from kerb to kerb. One of a junction spans only its movements, any other only lanes.
struct Crossing {
    Point a{};
    Point b{};
    IndexRange spans;
    uint32_t junction = kNone;
    float width = 0;
    uint32_t road = kNone;              ///< one of the roads of the street that it crosses
    uint16_t signal_group = kNoSignal;  ///< in its junction's plan; walkers set off on Green
    bool marked = false;                ///< painted on the road
    int8_t layer = 0;

    void transfer(Archive& archive) {
        archive("a", a, "b", b, "spans", spans, "junction", junction, "width", width, "road", road,
                "signal_group", signal_group, "marked", marked, "layer", layer);
    }
};

/// Roads that some classes may not drive one after the other: a turn restriction over several junctions.
struct BannedRoute {
    std::vector<uint32_t> roads;  ///< two at least
    ClassMask classes = 0;

    void transfer(Archive& archive) { archive("roads", roads, "classes", classes); }
};

struct RoadNetwork {
    std::vector<Road> roads;
    std::vector<Lane> lanes;
    std::vector<Movement> movements;
    std::vector<Conflict> conflicts;
    std::vector<Junction> junctions;
    std::vector<SignalPlan> plans;
    std::vector<Crossing> crossings;
    std::vector<CrossingSpan> crossing_spans;
    std::vector<uint32_t> incoming;
    std::vector<PathVertex> vertices;
    std::vector<Vec2> outlines;
    std::vector<std::string> texts{""};
    DrivingSide side = DrivingSide::Right;
    std::vector<BannedRoute> banned_routes;
    std::vector<MovementRules> movement_rules;  ///< by movement; empty if all have the usual ones

    std::span<const PathVertex> vertices_of(const Path& path) const {
        return {vertices.data() + path.vertices.first, path.vertices.count};
    }
    /// Beyond either end the path runs straight on.
    Pose pose_at(const Path& path, float distance) const {
        const PathVertex vertex = vertex_at(vertices_of(path), distance);
        return {path.origin + Point(vertex.at), wrap_heading(static_cast<double>(vertex.heading))};
    }
    Point point_at(const Path& path, float distance) const {
        return path.origin + Point(vertex_at(vertices_of(path), distance).at);
    }
    /// Of the line itself: grow it by half a lane's width.
    Box bounds_of(const Path& path) const;
    /// The distance along `path` at which it comes nearest to `p`.
    float nearest_on(const Path& path, Point p) const;
    /// The distance along lane `other` that lies abreast of `distance` along `lane`, of the same road.
    float abreast(uint32_t lane, float distance, uint32_t other) const;

    const MovementRules& rules_of(uint32_t movement) const {
        static constexpr MovementRules kUsual;
        return movement_rules.empty() ? kUsual : movement_rules[movement];
    }
    std::span<const Conflict> conflicts_of(const Movement& movement) const {
        return {conflicts.data() + movement.conflicts.first, movement.conflicts.count};
    }
    uint32_t other_of(const Movement& movement, const Conflict& conflict) const {
        return junctions[movement.junction].movements.first + conflict.other;
    }
    std::span<const uint32_t> movements_into(const Lane& lane) const {
        return {incoming.data() + lane.incoming.first, lane.incoming.count};
    }
    std::span<const Vec2> outline_of(const Junction& junction) const {
        return {outlines.data() + junction.outline.first, junction.outline.count};
    }
    /// Whether none of its lanes leads on. One lane that ends beside others is no way off the map.
    bool is_exit(uint32_t road) const;
    /// Unique: SUMO's id, or else the road's index, after its OSM way and "#" if it has one.
    std::string id_of(uint32_t road) const;
    /// For messages: its name, if it has one, and its id.
    std::string describe_road(uint32_t road) const;
    double lane_kilometres() const;

    /// Appends the vertices of the path through `poses`.
    Path add_path(std::span<const Pose> poses);
    Path add_path(Point origin, std::span<const PathVertex> table);
    uint32_t add_text(std::string text);
    /// Fills in each lane's `movements` and `incoming`, once all movements are there.
    void index_movements();

    void transfer(Archive& archive);
};

/// m/s: how fast a driver takes a bend of that radius.
float bend_speed(float radius);
/// The same for a way across a junction, whose corner a driver cuts.
float turning_speed(const RoadNetwork& network, const Path& path);

}  // namespace throng
