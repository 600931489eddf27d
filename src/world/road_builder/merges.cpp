#include "world/road_builder/merges.hpp"

#include <algorithm>
#include <optional>

#include "world/road_builder/lane_use.hpp"

namespace throng {
namespace {

constexpr double kWidestMerge = radians(60);
constexpr float kSlowestHighway = 55 / 3.6F;  ///< m/s; a slower trunk road is a town street
constexpr double kMergingSeconds = 8;         ///< at the main road's limit
constexpr size_t kMostAddedLanes = 2;

// In metres.
constexpr double kShortestAddedLane = 70;  ///< with the junctions at its ends
constexpr double kLongestAddedLane = 300;
constexpr double kLongestMappedLane = 700;  ///< one that runs further is a lane of the main road
constexpr double kRoadBeyond = 50;          ///< left between the end of the lane and the next junction
constexpr double kSighting = 30;            ///< over which a street's direction is taken
constexpr double kLongestNose = 150;
constexpr double kNoseBlend =
    20;  ///< on either side of the node, over which the lanes bend into their places

/// The ends, at the merge, of its three links.
struct Merge {
    LinkEnd main;
    LinkEnd branch;
    LinkEnd onward;
    bool at_kerb = true;  ///< the branch's side
};

/// The link's points from that end on.
std::vector<Point> points_from(const Draft& draft, LinkEnd end) {
    std::vector<Point> points = draft.links[end.link].points;
    if (end.end == 1) std::ranges::reverse(points);
    return points;
}

void set_points_from(Draft& draft, LinkEnd end, std::vector<Point> points) {
    if (end.end == 1) std::ranges::reverse(points);
    draft.links[end.link].points = std::move(points);
}

Point point_along(std::span<const Point> points, double distance) {
    for (size_t i = 1; i < points.size(); ++i) {
        const double step = glm::distance(points[i - 1], points[i]);
        if (step > distance) return glm::mix(points[i - 1], points[i], distance / step);
        distance -= step;
    }
    return points.back();
}

double heading_from(const Draft& draft, LinkEnd end) {
    const std::vector<Point> points = points_from(draft, end);
    return heading_of(point_along(points, kSighting) - points.front());
}

/// m by which a street lies to the left of another shortly before they meet. Their directions would not tell,
/// since a ramp may run alongside.
double leftward_of(const Draft& draft, LinkEnd end, LinkEnd other) {
    const std::vector<Point> own = points_from(draft, end);
    const OwnedPath line = centre_line(points_from(draft, other), 0);
    const Point at = point_along(own, std::min<double>(kSighting, line.length()));
    const Pose abreast = reversed(line.pose_at(line.nearest(at)));
    return cross(direction(abreast.heading), at - abreast.at);
}

std::optional<Merge> merge_at(const Draft& draft, const Site& site) {
    if (site.ends.size() != 3 || site.members.size() != 1 || site.sign > Sign::GiveWay) return std::nullopt;
    std::vector<LinkEnd> in;
    Merge merge;
    for (const LinkEnd end : site.ends) {
        const DraftLink& link = draft.links[end.link];
        if (!link.street.is_one_way() || link.street.roundabout || link.inner ||
            link.signs[end.end] > Sign::GiveWay)
            return std::nullopt;
        if (draft.leaving(end).lanes.empty()) in.push_back(end);
        if (draft.arriving(end).lanes.empty()) merge.onward = end;
    }
    if (in.size() != 2) return std::nullopt;
    const auto bearing = [&](LinkEnd end) {
        return std::abs(wrap_signed(heading_from(draft, end) + kPi - heading_from(draft, merge.onward)));
    };
    if (std::max(bearing(in[0]), bearing(in[1])) > kWidestMerge) return std::nullopt;
    std::ranges::stable_sort(in, {}, [&](LinkEnd end) {
        const Street& street = draft.links[end.link].street;
        return std::tuple(street.slip, street.road_class, -static_cast<int>(street.lane_count()),
                          bearing(end));
    });
    merge.main = in[0];
    merge.branch = in[1];
    merge.at_kerb = draft.kerb() * leftward_of(draft, merge.branch, merge.main) >= 0;
    return merge;
}

/// How many of the lanes beyond the merge the main street does not need, up to as many as the branch has.
uint32_t spare_lanes(const Draft& draft, const Merge& merge) {
    const uint32_t onward = general_lanes(draft.leaving(merge.onward).lanes).count;
    const uint32_t main = general_lanes(draft.arriving(merge.main).lanes).count;
    return std::min(onward - std::min(onward, main), general_lanes(draft.arriving(merge.branch).lanes).count);
}

/// The carriageway beyond a merge, as far as nothing but its tags change and it keeps its count of lanes.
struct Run {
    std::vector<LinkEnd> links;  ///< each by the end at which it is entered
    double length = 0;
    size_t lanes_beyond = 0;  ///< if it ends because that count changes
};

Run run_from(const Draft& draft, LinkEnd start) {
    Run run;
    for (LinkEnd next = start; run.length < kLongestMappedLane;) {
        run.links.push_back(next);
        run.length += polyline_length(draft.links[next.link].points);
        const LinkEnd end = next.far();
        const Site& site = draft.sites[draft.site_at(end)];
        if (site.ends.size() != 2 || site.sign != Sign::None ||
            draft.links[end.link].signs[end.end] != Sign::None)
            break;
        next = site.ends[site.ends[0] == end ? 1 : 0];
        if (!draft.arriving(next).lanes.empty()) break;
        if (draft.leaving(next).lanes.size() == draft.leaving(start).lanes.size()) continue;
        run.lanes_beyond = draft.leaving(next).lanes.size();
        break;
    }
    return run;
}

class RampBuilder {
public:
    RampBuilder(Draft& draft, const Merge& merge)
        : draft_(draft),
          merge_(merge),
          left_(merge.at_kerb ? draft.kerb() : -draft.kerb()),
          run_(run_from(draft, merge.onward)) {}

    /// Returns whether it added a lane.
    bool build() {
        const size_t through = draft_.arriving(merge_.main).lanes.size();
        const size_t mapped = draft_.leaving(merge_.onward).lanes.size();
        const size_t wanted =
            through + std::min(draft_.arriving(merge_.branch).lanes.size(), kMostAddedLanes);
        const size_t added = std::min(wanted - std::min(wanted, mapped), kMostAddedLanes);
        const bool narrows =
            run_.lanes_beyond >= through && run_.lanes_beyond < mapped && run_.length < kLongestMappedLane;
        if (narrows) {
            keep_through_lanes_straight(mapped - run_.lanes_beyond);
            end_lanes(mapped - run_.lanes_beyond);
        } else if (added > 0 && mapped + added > through && widen(added)) {
            bring_ramp_alongside();
            return true;
        }
        if (mapped > through) bring_ramp_alongside();
        return false;
    }

private:
    std::vector<PlanLane>& lanes_of(LinkEnd start) {
        return draft_.links[start.link].street.directions[start.end].lanes;
    }

    bool widen(size_t added) {
        const double wanted = std::clamp(kMergingSeconds * draft_.leaving(merge_.onward).speed_limit,
                                         kShortestAddedLane, kLongestAddedLane) +
                              kNoseBlend;
        const bool meets_mapped_lane =
            run_.lanes_beyond >= lanes_of(merge_.onward).size() + added && run_.length < wanted + kRoadBeyond;
        const double length = std::min(wanted, run_.length - kRoadBeyond);
        if (!meets_mapped_lane && length < kShortestAddedLane) return false;
        if (!meets_mapped_lane) shorten_run(length);
        for (const LinkEnd start : run_.links) {
            std::vector<PlanLane>& lanes = lanes_of(start);
            const PlanLane lane{lanes[general_lanes(lanes).first].allowed};
            lanes.insert(merge_.at_kerb ? lanes.begin() : lanes.end(), added, lane);
        }
        if (meets_mapped_lane) return true;
        keep_through_lanes_straight(added);
        end_lanes(added);
        return true;
    }

    /// Ends the run about there: at a site if one is near, else at a new one.
    void shorten_run(double length) {
        const auto length_of = [&](size_t i) {
            return polyline_length(draft_.links[run_.links[i].link].points);
        };
        size_t last = 0;
        while (last + 1 < run_.links.size() && length > length_of(last) + kRoadBeyond)
            length -= length_of(last++);
        const bool at_site = last + 1 < run_.links.size() && length > length_of(last) - kRoadBeyond / 2;
        run_.links.resize(last + 1);
        if (at_site) return;
        const LinkEnd whole = run_.links.back();
        const uint32_t site =
            draft_.split_link(whole.link, {.at = point_along(points_from(draft_, whole), length)});
        const LinkEnd first = draft_.sites[site].ends[whole.end].far();
        draft_.move_link(draft_.sites[site].ends[1 - whole.end].link, whole.link);
        draft_.links[first.link].added = true;
        run_.links.back() = first;
        merge_.onward = run_.links.front();
    }

    /// Lanes lie evenly about a link's line, so that moves by half of what the ramp's side gains.
    void keep_through_lanes_straight(size_t gained) {
        for (const LinkEnd start : run_.links) {
            const double shift =
                left_ * static_cast<double>(gained) * draft_.links[start.link].street.lane_width / 2;
            std::vector<Point> points = points_from(draft_, start);
            const OwnedPath line = centre_line(points, 0);
            for (Point& p : points) p = beside({p, line.pose_at(line.nearest(p)).heading}, shift).at;
            set_points_from(draft_, start, std::move(points));
        }
    }

    void end_lanes(size_t count) {
        std::vector<PlanLane>& lanes = lanes_of(run_.links.back());
        for (size_t i = 0; i < count; ++i) lanes[merge_.at_kerb ? i : lanes.size() - 1 - i].ends = true;
    }

    /// A map draws the ramp into the middle of the main road. This leads it to the road's edge instead.
    void bring_ramp_alongside() {
        const double apart = draft_.links[merge_.main.link].street.half_width() +
                             draft_.links[merge_.branch.link].street.half_width();
        const OwnedPath main = centre_line(points_from(draft_, merge_.main), 0);
        std::vector<Point> points = points_from(draft_, merge_.branch);
        const Point node = points.front();
        for (Point& p : std::span(points).first(points.size() - 1)) {
            const Pose pose = reversed(main.pose_at(main.nearest(p)));
            const double lack = apart - left_ * cross(direction(pose.heading), p - pose.at);
            if (lack <= 0 || glm::distance(p, node) > kLongestNose) break;
            p = beside({p, pose.heading}, left_ * lack).at;
        }
        set_points_from(draft_, merge_.branch, std::move(points));
        for (const LinkEnd end : {merge_.main, merge_.branch, merge_.onward}) {
            DraftLink& link = draft_.links[end.link];
            const double spare = std::max(polyline_length(link.points) - kRoadBeyond, 0.0);
            link.extra[end.end] = static_cast<float>(std::min(kNoseBlend, spare / 4));
        }
    }

    Draft& draft_;
    Merge merge_;
    double left_;  ///< 1 if the ramp comes from the left, else −1
    Run run_;
};

bool is_on_ramp(const Draft& draft, const Merge& merge) {
    const Street& highway = draft.links[merge.onward.link].street;
    const Carriageway& onward = draft.leaving(merge.onward);
    const bool fast = highway.road_class == RoadClass::Motorway ||
                      (highway.road_class == RoadClass::Trunk && onward.speed_limit >= kSlowestHighway);
    return fast && !highway.slip && !draft.links[merge.main.link].street.slip &&
           draft.links[merge.branch.link].street.slip &&
           general_lanes(onward.lanes).count == onward.lanes.size();
}

}  // namespace

void add_acceleration_lanes(Draft& draft, ImportReport& report) {
    for (uint32_t site = 0; site < draft.sites.size(); ++site) {
        const std::optional<Merge> merge = merge_at(draft, draft.sites[site]);
        if (!merge || !is_on_ramp(draft, *merge) || !RampBuilder(draft, *merge).build()) continue;
        report.add(Outcome::Guessed, "nodes where an on-ramp joins, given an acceleration lane",
                   draft.sites[site].node.id);
    }
}

IndexRange lanes_open_to(const Draft& draft, const Site& junction, LinkEnd approach, LinkEnd next) {
    const IndexRange all = general_lanes(draft.leaving(next).lanes);
    const std::optional<Merge> merge = merge_at(draft, junction);
    const uint32_t spare = merge ? spare_lanes(draft, *merge) : 0;
    if (spare == 0) return all;
    const bool is_branch = approach == merge->branch;
    const uint32_t count = is_branch ? spare : all.count - spare;
    return {is_branch == merge->at_kerb ? all.first : all.first + all.count - count, count};
}

bool runs_side_by_side(const Draft& draft, const Site& junction) {
    const std::optional<Merge> merge = merge_at(draft, junction);
    return merge && spare_lanes(draft, *merge) > 0 && std::ranges::all_of(junction.ends, [&](LinkEnd end) {
               return draft.links[end.link].signs[end.end] == Sign::None;
           });
}

}  // namespace throng
