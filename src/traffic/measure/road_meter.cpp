#include "traffic/measure/road_meter.hpp"

#include "core/parallel.hpp"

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

constexpr size_t kMeterChunk = 1024;

/// One who pulls away freely is in no queue, however slow it still is.
bool queues(const Vehicles& vehicles, Slot slot) {
    return both(vehicles.speeds[slot] < kHaltingSpeed, vehicles.hold(slot) != Hold::None,
                vehicles.hold(slot) != Hold::Stop);
}

/// For one that queues: its length, and the gap to the one that it queues behind.
float queue_space(const Vehicles& vehicles, Slot slot) {
    const Slot leader = vehicles[slot].leader;
    const float gap = vehicles.rear(leader) - vehicles.position(slot);
    return vehicles[slot].length + gap * one_if(both(queues(vehicles, leader), gap > 0, gap <= kJamGap));
}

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
    runs_.clear();
    queues_.assign(network.lanes.size(), 0);
}

void RoadMeter::add(const Step& step, const Vehicles& vehicles, const Visits& visits) {
    const std::span<const Visits::Start> starts = visits.starts();
    runs_.resize(std::max(runs_.size(), starts.size()));
    parts_.resize(chunk_count(starts.size(), kMeterChunk));
    parallel_chunks(starts.size(), kMeterChunk, [&](Chunk chunk) {
        Part& part = parts_[chunk.index];
        part.ended.clear();
        part.queues.clear();
        for (Slot slot = chunk.begin; slot < chunk.end; ++slot) {
            if (starts[slot].course == Visits::Course::Steady)
                extend_run(step, vehicles, slot, starts[slot], part);
            if (!both(starts[slot].course != Visits::Course::None, queues(vehicles, slot))) continue;
            const uint32_t lane = vehicles[slot].lane;
            if (part.queues.empty() || part.queues.back().first != lane) part.queues.emplace_back(lane, 0);
            part.queues.back().second += queue_space(vehicles, slot);
        }
    });
    for (const Part& part : parts_) {
        for (const Run& run : part.ended) add_run(run);
    }
    visits.for_each([&](const Visit& visit) { add_visit(step, visit); });
    add_queues(step);
}

std::vector<RoadSums> RoadMeter::take() {
    for (Run& run : runs_) add_run(std::exchange(run, {}));
    return std::exchange(sums_, std::vector<RoadSums>(sums_.size()));
}

void RoadMeter::extend_run(const Step& step, const Vehicles& vehicles, Slot slot, const Visits::Start& start,
                           Part& part) {
    const LaneLayout& lane = step.layout.lanes[start.lane];
    Run& run = runs_[slot];
    if (run.road != lane.road) part.ended.push_back(std::exchange(run, {lane.road}));
    const float metres = vehicles.position(slot) - start.front;
    const float limit = start.front < 0 ? step.layout.connectors[vehicles[slot].via].limit : lane.limit;
    run.seconds += step.dt;
    run.metres += metres;
    run.lost_seconds +=
        (step.dt - metres / vehicles.free_speed(slot, limit)) * one_if(!serves_stop(vehicles, slot));
}

void RoadMeter::add_run(const Run& run) {
    if (run.road == kNone) return;
    sums_[run.road].add({.seconds = run.seconds, .metres = run.metres, .lost_seconds = run.lost_seconds});
}

void RoadMeter::add_visit(const Step& step, const Visit& visit) {
    RoadSums& sums = sums_[step.layout.lanes[visit.lane].road];
    sums.seconds += visit.seconds;
    sums.metres += visit.metres;
    sums.lost_seconds += visit.lost_seconds;
    sums.entered += one_if(visit.enters);
    sums.left += one_if(visit.leaves);
    sums.departed += one_if(visit.departs);
    sums.arrived += one_if(visit.arrives);
}

void RoadMeter::add_queues(const Step& step) {
    for (const Part& part : parts_) {
        for (const auto& [lane, metres] : part.queues) queues_[lane] += metres;
    }
    // The first lane of a road to come up takes the queues of all, and leaves none for the others.
    for (const Part& part : parts_) {
        for (const auto& queue : part.queues) {
            const uint32_t road = step.layout.lanes[queue.first].road;
            float longest = 0;
            for (const uint32_t lane : step.layout.road_lanes[road])
                longest = std::max(longest, std::exchange(queues_[lane], 0));
            sums_[road].queue_metre_seconds += longest * step.tick.dt;
            sums_[road].longest_queue = std::max(sums_[road].longest_queue, longest);
        }
    }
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
