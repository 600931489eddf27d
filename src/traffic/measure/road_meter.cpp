#include "traffic/measure/road_meter.hpp"

namespace throng {

void RoadSums::add(const RoadSums& more) {
    for (const auto sum :
         {&RoadSums::seconds, &RoadSums::metres, &RoadSums::lost_seconds, &RoadSums::queue_metre_seconds})
        this->*sum += more.*sum;
    for (const auto count : {&RoadSums::entered, &RoadSums::left, &RoadSums::departed, &RoadSums::arrived})
        this->*count += more.*count;
    longest_queue = std::max(longest_queue, more.longest_queue);
}

void LaneSums::add(const LaneSums& other) {
    for (const auto sum :
         {&LaneSums::seconds, &LaneSums::metres, &LaneSums::front_seconds, &LaneSums::front_metres,
          &LaneSums::length_seconds, &LaneSums::covered_seconds, &LaneSums::standing_seconds,
          &LaneSums::lost_seconds, &LaneSums::departed, &LaneSums::arrived, &LaneSums::entered,
          &LaneSums::left, &LaneSums::changed_from, &LaneSums::changed_to})
        this->*sum += other.*sum;
}

namespace driving {
namespace {

/// m of the lane that lie behind a point `behind` the front, as a mean over the step.
double mean_passed(const Visit& visit, double behind, double lane_length) {
    const double from = visit.before - behind;
    const double to = visit.after - behind;
    const double first = std::clamp(from, 0.0, lane_length);
    const double last = std::clamp(to, 0.0, lane_length);
    if (to <= from) return first;
    const double beyond = std::max(to, lane_length) - std::max(from, lane_length);
    return ((last - first) * (first + last) / 2 + beyond * lane_length) / (to - from);
}

void add_to_lane(const Step& step, const Vehicles& vehicles, const Visit& visit, LaneSums& sums) {
    const double lane_length = step.layout.lanes[visit.lane].length;
    const double length = vehicles[visit.slot].length;
    const double seconds = visit.seconds_between(0, lane_length + length);
    sums.seconds += seconds;
    sums.metres += visit.metres_between(0, lane_length + length);
    sums.front_seconds += visit.seconds_between(0, lane_length);
    sums.front_metres += visit.metres_between(0, lane_length);
    sums.length_seconds += length * seconds;
    sums.covered_seconds += visit.duration * std::max(0.0, mean_passed(visit, 0, lane_length) -
                                                               mean_passed(visit, length, lane_length));
    if (!serves_stop(vehicles, visit.slot)) {
        if (vehicles.stands(visit.slot)) sums.standing_seconds += seconds;
        sums.lost_seconds += seconds * share_lost(step.layout, vehicles, visit);
    }
    sums.departed += one_if(visit.departs);
    sums.arrived += one_if(visit.arrives);
    sums.entered += one_if(visit.enters);
    sums.left += one_if(visit.leaves);
    sums.changed_to += one_if(visit.changed_by != 0);
}

}  // namespace

void RoadMeter::switch_on(const RoadNetwork& network) {
    sums_.assign(network.roads.size(), {});
    queues_.assign(network.lanes.size(), 0);
}

void RoadMeter::add(const Step& step, const Visits& visits) {
    visits.for_each([&](const Visit& visit) {
        RoadSums& sums = sums_[step.layout.lanes[visit.lane].road];
        sums.seconds += visit.seconds;
        sums.metres += visit.metres;
        sums.lost_seconds += visit.lost_seconds;
        sums.entered += one_if(visit.enters);
        sums.left += one_if(visit.leaves);
        sums.departed += one_if(visit.departs);
        sums.arrived += one_if(visit.arrives);
        if (visit.queued == 0) return;
        if (queues_[visit.lane] == 0) queued_.push_back(visit.lane);
        queues_[visit.lane] += visit.queued;
    });
    // The first lane of a road to come up takes the queues of all.
    for (const uint32_t queued : queued_) {
        const uint32_t road = step.layout.lanes[queued].road;
        float longest = 0;
        for (const uint32_t lane : step.layout.road_lanes[road])
            longest = std::max(longest, std::exchange(queues_[lane], 0));
        sums_[road].queue_metre_seconds += longest * step.tick.dt;
        sums_[road].longest_queue = std::max(sums_[road].longest_queue, longest);
    }
    queued_.clear();
}

std::vector<LaneSums> blank_edge_data(const RoadNetwork& network, const Detector& detector) {
    std::vector<uint32_t> lanes(detector.lanes.empty() ? network.lanes.size() : 0);
    std::iota(lanes.begin(), lanes.end(), 0);
    for (const uint32_t given : detector.lanes) {
        for (const uint32_t lane : network.roads[network.lanes[given].road].lanes) lanes.push_back(lane);
    }
    std::ranges::sort(lanes);
    lanes.erase(std::ranges::unique(lanes).begin(), lanes.end());
    std::vector<LaneSums> sums;
    sums.reserve(lanes.size());
    for (const uint32_t lane : lanes) sums.push_back({.lane = lane});
    return sums;
}

void add_edge_data(const Step& step, const Vehicles& vehicles, const Visits& visits, const Detector& detector,
                   std::span<LaneSums> lanes) {
    const bool covers_all = lanes.size() == step.layout.lanes.size();
    visits.for_each([&](const Visit& visit) {
        const auto sums = covers_all ? lanes.begin() + visit.lane
                                     : std::ranges::lower_bound(lanes, visit.lane, {}, &LaneSums::lane);
        if (sums == lanes.end() || sums->lane != visit.lane || !sees(detector, vehicles, visit.slot)) return;
        add_to_lane(step, vehicles, visit, *sums);
        // All lanes of a road are covered, and lie side by side.
        if (visit.changed_by != 0) ++(sums - visit.changed_by)->changed_from;
    });
}

}  // namespace driving
}  // namespace throng
