// Finds how far each street is set back from its junctions, merges the junctions that leave no room for a
// lane between them, and lays the lanes.
#include <algorithm>

#include "core/geometry.hpp"
#include "core/parallel.hpp"
#include "world/road_builder/draft.hpp"

namespace throng {
namespace {

// All in metres.
constexpr float kShortestLane = 7.5F;
constexpr float kLeastLane = 2;  ///< where merging would make a junction too large
constexpr float kLeastMargin = 1;
constexpr float kMajorMargin = 5.5F;
constexpr float kMinorMargin = 4.5F;
constexpr float kLoopMargin = 11;
constexpr float kLongestOverlap = 26;  ///< streets that part more slowly are pushed apart instead
constexpr float kMedianRoom = 20;      ///< a shorter road across a dual carriageway is part of the junction
constexpr float kSignalLane = 17;      ///< so is one that leaves a shorter lane between two lights
constexpr float kViaRoom = 50;         ///< and a shorter one that a turn restriction goes by
constexpr double kLargeJunction = 60;
constexpr double kLargeSignalledJunction = 100;
constexpr double kLargestJunction = 150;

constexpr size_t kLayoutChunk = 32;

/// The part of a street near a junction, as its centre line from there on.
struct Ribbon {
    LinkEnd end;
    std::vector<Point> points;
    double half_width = 0;
};

Ribbon ribbon_from(const Draft& draft, LinkEnd end, float reach) {
    const DraftLink& link = draft.links[end.link];
    const float length = link.centre.length();
    const float run = std::min(reach, link.sites[0] == link.sites[1] && !link.inner ? length / 3 : length);
    Ribbon ribbon{end, {}, link.street.half_width()};
    for (const Pose& pose :
         end.end == 0 ? link.centre.poses_between(0, run) : link.centre.poses_between(length, length - run)) {
        ribbon.points.push_back(pose.at);
    }
    return ribbon;
}

/// How deep the deepest of `places`, which lie within `area`, is in the ribbon, whose ends are square.
double depth_in(const Ribbon& ribbon, std::span<const Point> places, const Box& area) {
    const std::vector<Point>& points = ribbon.points;
    const Box near = area.grown(ribbon.half_width);
    const auto is_before = [&](Point p, size_t i) {
        return glm::dot(p - points[i - 1], points[i] - points[i - 1]) < -1e-3;
    };
    double least = ribbon.half_width * ribbon.half_width;
    for (size_t i = 1; i < points.size(); ++i) {
        if (!near.meets(Box::spanning(points[i - 1], points[i]))) continue;
        const Point along = points[i] - points[i - 1];
        const double inverse = 1 / (glm::dot(along, along) + 1e-12);
        for (const Point p : places) {
            const double share = glm::dot(p - points[i - 1], along) * inverse;
            if (i <= 2 && is_before(p, 1) && is_before(p, i)) continue;
            if (i + 1 == points.size() && share > 1) continue;
            const Point gap = p - points[i - 1] - along * std::min(std::max(share, 0.0), 1.0);
            least = std::min(least, glm::dot(gap, gap));
        }
    }
    return ribbon.half_width - std::sqrt(least);
}

/// The distance along an arm at which its whole width is first clear of the junction's other streets.
float overlap_of(const Draft& draft, LinkEnd arm, std::span<const Ribbon> ribbons) {
    const DraftLink& link = draft.links[arm.link];
    const double half_width = link.street.half_width();
    const auto steps = static_cast<int>(link.street.lane_count());
    const float most = std::min(kLongestOverlap, link.centre.length());
    std::vector<Point> places(steps + 1);
    float distance = 0.1F;
    while (distance < most) {
        const Pose pose = link.pose_from(arm.end, distance);
        const Point across = beside(pose, half_width).at - pose.at;
        for (int i = 0; i <= steps; ++i) places[i] = pose.at + across * (2.0 * i / steps - 1);
        const Box area = Box::spanning(places.front(), places.back());
        double depth = 0;
        for (const Ribbon& ribbon : ribbons) {
            if (ribbon.end != arm) depth = std::max(depth, depth_in(ribbon, places, area));
        }
        if (depth < 0.05) break;
        distance += std::max(static_cast<float>(depth), 0.5F);
    }
    return std::min(distance, most);
}

/// Where one street goes on as another, the room that its lanes need to shift and to bend.
float through_margin(const Draft& draft, const Site& junction) {
    const DraftLink& first = draft.links[junction.arms[0].link];
    const DraftLink& second = draft.links[junction.arms[1].link];
    const double bend = std::abs(wrap_signed(first.pose_from(junction.arms[0].end, 0).heading + kPi -
                                             second.pose_from(junction.arms[1].end, 0).heading));
    const float shift = std::abs(first.street.half_width() - second.street.half_width());
    const float least = junction.sign == Sign::Signal ? 3 : kLeastMargin;
    return least + std::min(4 * shift, 10.0F) +
           static_cast<float>(std::min(bend, 1.7)) * (1 + first.street.half_width());
}

float margin_of(const Draft& draft, const Site& junction, LinkEnd arm) {
    const Street& street = draft.links[arm.link].street;
    if (junction.arms.size() == 1) return draft.has_loop(junction) ? kLoopMargin : 0;
    if (junction.arms.size() == 2) return through_margin(draft, junction);
    if (street.roundabout) return 2 * kLeastMargin;
    return street.road_class <= RoadClass::Tertiary ? kMajorMargin : kMinorMargin;
}

/// A junction lies on the ground if two streets of three or more do.
int8_t layer_of(const Draft& draft, const Site& junction, std::span<const Ribbon> ribbons) {
    int8_t layer = 0;
    for (const Ribbon& ribbon : ribbons)
        layer = outer_layer(layer, draft.links[ribbon.end.link].street.layer);
    const auto on_ground = std::ranges::count_if(
        ribbons, [&](const Ribbon& ribbon) { return draft.links[ribbon.end.link].street.layer == 0; });
    const bool spans = std::ranges::any_of(ribbons, [&](const Ribbon& ribbon) {
        return draft.links[ribbon.end.link].inner && draft.links[ribbon.end.link].street.layer > 0;
    });
    return junction.arms.size() > 2 && on_ground >= 2 && !spans && !junction.lifted ? int8_t{0} : layer;
}

/// Writes only to the junction and to its own ends of its links.
void regroup(Draft& draft, Site& junction) {
    junction.arms.clear();
    std::vector<Ribbon> ribbons;
    const auto reach =
        static_cast<float>(1.3 * kLongestOverlap + (junction.members.size() > 1 ? kLargeJunction / 2 : 0));
    for (const uint32_t member : junction.members) {
        for (const LinkEnd end : draft.sites[member].ends) {
            const bool inner = draft.links[end.link].inner;
            if (!inner) junction.arms.push_back(end);
            if (!inner || end.end == 0) ribbons.push_back(ribbon_from(draft, end, reach));
        }
    }
    for (const LinkEnd arm : junction.arms) {
        draft.links[arm.link].overlap[arm.end] = overlap_of(draft, arm, ribbons);
        draft.links[arm.link].margin[arm.end] = margin_of(draft, junction, arm);
    }
    junction.layer = layer_of(draft, junction, ribbons);
}

/// Whether a one-way street other than `link` runs through the junction.
bool is_on_carriageway(const Draft& draft, uint32_t junction, uint32_t link) {
    bool in = false;
    bool out = false;
    for (const LinkEnd arm : draft.sites[junction].arms) {
        if (arm.link == link || draft.links[arm.link].street.roundabout) continue;
        in = in || draft.leaving(arm).lanes.empty();
        out = out || draft.arriving(arm).lanes.empty();
    }
    return in && out;
}

bool is_restricted_via(const Draft& draft, const DraftLink& link) {
    return std::ranges::any_of(link.ways, [&](int64_t way) {
        const auto [first, last] = draft.restrictions.equal_range(way);
        return std::any_of(first, last, [](const auto& entry) { return entry.second.ways.size() > 1; });
    });
}

/// The room below which a link is better off inside a junction.
float room_wanted(const Draft& draft, uint32_t index) {
    const DraftLink& link = draft.links[index];
    const uint32_t a = draft.junction_at({index, 0});
    const uint32_t b = draft.junction_at({index, 1});
    if (a != b && link.street.roundabout) return kShortestLane + kLeastMargin;
    if (a != b && is_restricted_via(draft, link)) return kViaRoom;
    if (draft.sites[a].sign == Sign::Signal && draft.sites[b].sign == Sign::Signal)
        return kSignalLane + std::max(link.margin[0] + link.margin[1], 2 * kMajorMargin);
    if (a == b || (is_on_carriageway(draft, a, index) && is_on_carriageway(draft, b, index)))
        return kMedianRoom;
    return kShortestLane + 2 * kLeastMargin;
}

void drop_stub_or_loop(Draft& draft, LinkEnd dead_end, ImportReport& report) {
    const DraftLink& link = draft.links[dead_end.link];
    Site& junction = draft.sites[draft.junction_at(dead_end)];
    const bool alone = draft.sites[draft.junction_at(dead_end.far())].arms.size() == 1;
    if (alone && draft.has_loop(junction)) {
        junction.can_loop = false;
        junction.regrouped = true;
        return;
    }
    report.add(Outcome::LeftOut, "ways with a dead end too short to hold a car", link.ways.front());
    draft.remove_link(dead_end.link);
}

/// Deals with a link that has too little room for its lanes.
void make_room(Draft& draft, uint32_t index, ImportReport& report) {
    const DraftLink& link = draft.links[index];
    const std::array junctions{draft.junction_at({index, 0}), draft.junction_at({index, 1})};
    for (const uint32_t end : {0U, 1U}) {
        if (draft.sites[junctions[end]].arms.size() != 1) continue;
        if (link.room() < kShortestLane + link.margin[0] + link.margin[1])
            drop_stub_or_loop(draft, {index, end}, report);
        return;
    }
    if (link.room() >= room_wanted(draft, index)) return;
    const double extent = draft.extent(junctions[0], junctions[1]);
    const bool fits_at_all = link.room() >= kLeastLane + kLeastMargin;
    double largest = fits_at_all ? kLargeJunction : kLargestJunction;
    // Two signals with plans of their own let only as many through in a cycle as fit between them.
    if (std::ranges::all_of(junctions,
                            [&](uint32_t junction) { return draft.sites[junction].sign == Sign::Signal; })) {
        largest = link.room() < kShortestLane ? kLargestJunction : kLargeSignalledJunction;
    }
    if (junctions[0] == junctions[1] || extent < largest) {
        draft.swallow_link(index);
    } else if (!fits_at_all) {
        report.add(Outcome::LeftOut, "ways with no room between two large junctions", link.ways.front());
        draft.remove_link(index);
    }
}

/// On a short link the margins shrink to leave room for a lane.
std::array<float, 2> setbacks_of(const DraftLink& link) {
    const float wanted = std::max(link.margin[0] + link.margin[1], 0.01F);
    const float granted = std::min(wanted, std::max(link.room() - kShortestLane, kLeastMargin));
    const auto at = [&](size_t end) {
        return link.overlap[end] + link.extra[end] + link.margin[end] * granted / wanted;
    };
    return {at(0), at(1)};
}

/// One round of merging, the tightest links first. Returns whether there was anything to look at.
bool settle_clusters(Draft& draft, ImportReport& report) {
    const std::vector<uint32_t> reshaped = take_flagged(draft.links, &DraftLink::reshaped);
    parallel_each(reshaped.size(), kLayoutChunk, [&](size_t i) {
        DraftLink& link = draft.links[reshaped[i]];
        if (link.alive) link.centre = centre_line(link.points, 9 + 2 * link.street.half_width());
    });
    const std::vector<uint32_t> regrouped = take_flagged(draft.sites, &Site::regrouped);
    parallel_each(regrouped.size(), kLayoutChunk,
                  [&](size_t i) { regroup(draft, draft.sites[regrouped[i]]); });

    std::vector<std::pair<float, uint32_t>> tight;
    for (const uint32_t junction : regrouped) {
        draft.sites[junction].moved = true;
        for (const LinkEnd arm : draft.sites[junction].arms) {
            DraftLink& link = draft.links[arm.link];
            link.moved = link.moved || link.setback != setbacks_of(link);
            if (link.room() < kViaRoom) tight.emplace_back(link.room(), arm.link);
        }
    }
    std::ranges::sort(tight);
    for (const auto& [room, link] : tight) {
        // A junction that has changed in this round is looked at again in the next.
        const bool settled = !draft.sites[draft.junction_at({link, 0})].regrouped &&
                             !draft.sites[draft.junction_at({link, 1})].regrouped;
        if (settled && draft.links[link].has_lanes()) make_room(draft, link, report);
    }
    return !regrouped.empty();
}

void lay_lanes(DraftLink& link, double kerb) {
    link.lanes = {};
    link.box = {};
    if (!link.has_lanes()) return;
    link.setback = setbacks_of(link);
    const std::array ends{link.setback[0], link.centre.length() - link.setback[1]};
    for (const size_t way : {0, 1}) {
        const std::vector<Pose> centre = link.centre.poses_between(ends[way], ends[1 - way]);
        std::vector<Pose> poses(centre.size());
        double offset = link.street.half_width() - link.street.lane_width / 2;
        for (const PlanLane& planned : link.street.directions[way].lanes) {
            std::ranges::transform(centre, poses.begin(),
                                   [&](const Pose& pose) { return beside(pose, kerb * offset); });
            link.lanes[way].push_back({OwnedPath::through(poses), {}, planned.allowed});
            offset -= link.street.lane_width;
        }
    }
}

}  // namespace

void lay_out_lanes(Draft& draft, ImportReport& report) {
    while (settle_clusters(draft, report)) continue;
    const std::vector<uint32_t> moved = take_flagged(draft.links, &DraftLink::moved);

    parallel_each(moved.size(), kLayoutChunk,
                  [&](size_t i) { lay_lanes(draft.links[moved[i]], draft.kerb()); });
    // Apart from the lanes, so that the bands lie together in memory and can be given back whole.
    parallel_each(moved.size(), kLayoutChunk, [&](size_t i) {
        DraftLink& link = draft.links[moved[i]];
        for (DraftLane& lane : std::views::join(link.lanes)) {
            lane.band = sweep_lane(lane.line.track());
            link.box.add(lane.band.box);
        }
    });
    for (const uint32_t link : moved) {
        draft.links[link].unaudited = true;
        for (const uint32_t end : {0U, 1U}) draft.sites[draft.junction_at({link, end})].moved = true;
    }
}

}  // namespace throng
