// A network while it is laid out: a graph that can be cut, merged and bent, with its geometry cached.
#pragma once

#include <array>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/machine.hpp"
#include "core/parallel.hpp"
#include "world/plan.hpp"
#include "world/road_builder/line.hpp"

namespace throng {

/// One end of a link: 0 at its first point, 1 at its last. Traffic of direction `end` sets off from there,
/// and that of direction `1 - end` arrives.
struct LinkEnd {
    uint32_t link = kNone;
    uint32_t end = 0;

    LinkEnd far() const { return {link, 1 - end}; }
    bool operator==(const LinkEnd&) const = default;
};

struct DraftLane {
    OwnedPath line;
    Band band;
    ClassMask allowed = 0;
};

/// Whether a link is a priority road at one of its ends.
struct Priority {
    bool arriving = false;
    bool leaving = false;
};

/// A street between two sites.
struct DraftLink {
    Street street;
    std::vector<Point> points;
    std::vector<int64_t> ways;    ///< those it was joined from, in order
    std::vector<PlanNode> marks;  ///< the signs and crossings along it
    std::array<uint32_t, 2> sites{};
    std::array<Sign, 2> signs{};  ///< for the traffic that arrives at each end
    std::array<Priority, 2> priority{};
    bool alive = true;
    bool inner = false;  ///< swallowed by a junction
    bool added = false;  ///< cut from another to hold an acceleration lane
    uint8_t mends = 0;

    OwnedPath centre;
    std::array<float, 2> overlap{};  ///< m from each end over which it overlaps other streets of the junction
    std::array<float, 2> margin{};   ///< m more that are wanted there, for corners and crossings
    std::array<float, 2> extra{};    ///< m more that mending has asked for
    std::array<float, 2> setback{};  ///< m from each end to where the lanes start
    std::array<std::vector<DraftLane>, 2> lanes;  ///< by direction
    Box box;
    bool reshaped = true;  ///< `centre` is out of date
    bool moved = true;     ///< `lanes` are
    bool unaudited = true;

    bool has_lanes() const { return alive && !inner; }
    /// The length that is left for margins and lanes.
    float room() const { return centre.length() - overlap[0] - overlap[1] - extra[0] - extra[1]; }
    /// The pose `distance` metres from an end, facing away from that end.
    Pose pose_from(uint32_t end, float distance) const {
        return end == 0 ? centre.pose_at(distance) : reversed(centre.pose_at(centre.length() - distance));
    }
};

struct DraftMovement {
    LinkEnd from;
    LinkEnd to;
    uint32_t from_lane = 0;
    uint32_t to_lane = 0;
    OwnedPath line;
    ClassMask allowed = 0;
    Turn turn = Turn::Straight;
};

/// A node at which links end. A junction is one site, or several merged into the one that is their `head`.
struct Site {
    PlanNode node;
    std::vector<LinkEnd> ends;
    uint32_t head = kNone;
    bool is_cut = false;  ///< it parts the two halves of a link, each of which lists the ways of the whole

    // The rest speaks for the whole junction, and only in its head.
    std::vector<uint32_t> members;
    std::vector<LinkEnd> arms;  ///< the ends of links with lanes
    std::vector<DraftMovement> movements;
    std::vector<std::array<LinkEnd, 2>> banned;  ///< turns for which there is no room
    std::vector<int64_t> restrictions_met;
    Box box;
    Sign sign = Sign::None;
    int8_t layer = 0;
    uint8_t mends = 0;
    bool can_loop = true;
    bool lifted = false;  ///< counts as on the bridge or in the tunnel that it joins
    bool restrictions_waived = false;
    bool regrouped = true;  ///< `arms` and their overlaps are out of date
    bool moved = true;      ///< `movements` are
    bool unaudited = true;
};

/// A BannedRoute.
struct DraftBan {
    std::vector<LinkEnd> roads;  ///< each by the end at which it is entered
    ClassMask classes = 0;
};

struct Draft {
    std::vector<DraftLink> links;
    std::vector<Site> sites;
    std::unordered_multimap<int64_t, TurnRestriction> restrictions;  ///< by the last of their `ways`
    DrivingSide side = DrivingSide::Right;

    /// 1 if the kerb is on the left, else −1.
    double kerb() const { return side == DrivingSide::Left ? 1 : -1; }
    uint32_t site_at(LinkEnd end) const { return links[end.link].sites[end.end]; }
    uint32_t junction_at(LinkEnd end) const { return sites[site_at(end)].head; }
    const Carriageway& arriving(LinkEnd end) const { return links[end.link].street.directions[1 - end.end]; }
    const Carriageway& leaving(LinkEnd end) const { return links[end.link].street.directions[end.end]; }
    const DraftLane& from_lane(const DraftMovement& movement) const {
        return links[movement.from.link].lanes[1 - movement.from.end][movement.from_lane];
    }
    const DraftLane& to_lane(const DraftMovement& movement) const {
        return links[movement.to.link].lanes[movement.to.end][movement.to_lane];
    }
    /// At the end of an arm's lanes, on its centre line, facing away from the junction.
    Pose mouth(LinkEnd arm) const {
        return links[arm.link].pose_from(arm.end, links[arm.link].setback[arm.end]);
    }
    /// Whether the junction is a dead end in which vehicles turn round.
    bool has_loop(const Site& junction) const;
    /// The diagonal of the box round the sites of two junctions.
    double extent(uint32_t junction, uint32_t other) const;

    uint32_t add_site(const PlanNode& node);
    uint32_t add_link(DraftLink link);
    void remove_link(uint32_t link);
    /// Gives a link the index of one that has been removed.
    void move_link(uint32_t link, uint32_t to);
    /// Cuts a link at the point of it that is nearest to `node`, and returns the new site there.
    uint32_t split_link(uint32_t link, const PlanNode& node);
    void merge_junctions(uint32_t junction, uint32_t other);
    /// Merges the junctions at the link's two ends, and makes it a part of them.
    void swallow_link(uint32_t link);
    /// Has all that depends on the link's shape worked out again.
    void touch_link(uint32_t link);
};

/// Of two layers, the one further from the ground.
inline int8_t outer_layer(int8_t a, int8_t b) {
    return std::abs(b) > std::abs(a) ? b : a;
}

/// The indices of the links or sites that pass `test`, in order. Most rounds of mending spend more time
/// finding their few parts than changing them.
template <class Item, class Test>
std::vector<uint32_t> indices_where(std::span<Item> items, const Test& test) {
    constexpr size_t kScanChunk = 4096;
    std::vector<std::vector<uint32_t>> found(chunk_count(items.size(), kScanChunk));
    parallel_chunks(items.size(), kScanChunk, [&](Chunk chunk) {
        for (size_t i = chunk.begin; i < chunk.end; ++i) {
            if (test(items[i])) found[chunk.index].push_back(i);
        }
    });
    std::vector<uint32_t> indices;
    for (const std::vector<uint32_t>& some : found) indices.insert(indices.end(), some.begin(), some.end());
    return indices;
}

/// Those that have the flag, which it clears.
template <class Item>
std::vector<uint32_t> take_flagged(std::vector<Item>& items, bool Item::* flag) {
    return indices_where(std::span(items),
                         [&](Item& item) { return item.*flag && std::exchange(item.*flag, false); });
}

/// The graph of the plan's streets, with signs and signals given to the junctions that they control.
Draft draft_from(const StreetPlan& plan, ImportReport& report);
void attach_signs(Draft& draft, ImportReport& report);
/// Has the other approaches give way wherever a priority road runs through a junction.
void sign_priority_roads(Draft& draft);

/// Brings centre lines, junction clusters and lanes up to date.
void lay_out_lanes(Draft& draft, ImportReport& report);
/// Brings movements up to date.
void lay_out_movements(Draft& draft);

/// The flat network, without conflicts or controls. Empties the draft of its geometry.
RoadNetwork assemble(Draft& draft, std::span<const DraftBan> bans);

}  // namespace throng
