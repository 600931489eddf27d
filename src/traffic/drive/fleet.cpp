// Putting one vehicle on the road, and taking one off.
#include "traffic/drive/stages.hpp"

namespace throng::driving {
namespace {

/// m, by VehicleKind.
constexpr std::array<float, 5> kKindWidths{1.8F, kSmallBody.width, kLargeBody.width, kLargeBody.width,
                                           kSmallBody.width};

}  // namespace

uint32_t enlist(const Step& step, Errand errand, VehicleKind kind, uint32_t type) {
    Fleet& fleet = step.state.fleet;
    if (fleet.free_slots.empty()) {
        fleet.free_slots.push_back(fleet.progress.size());
        fleet.progress.emplace_back();
        fleet.papers.emplace_back();
        fleet.changes.emplace_back();
        fleet.routes.emplace_back();
    }
    const uint32_t slot = fleet.free_slots.back();
    fleet.free_slots.pop_back();
    const VehicleType* given = type == kNone ? nullptr : &step.state.setup.types[type];
    const ClassMask access = given != nullptr ? mask_of(given->vehicle_class) : access_of(step.params, kind);
    fleet.progress[slot] = {.id = static_cast<uint32_t>(fleet.slot_of.size()),
                            .access = access,
                            .end_position = is_kept(errand) ? kFar : kRoadEnd,
                            .errand = errand};
    fleet.papers[slot] = {.depart = step.tick.time,
                          .type = type,
                          .width = given != nullptr ? given->width : kKindWidths[static_cast<size_t>(kind)],
                          .kind = given != nullptr ? given->kind : kind,
                          .large = given != nullptr || (access & kLargeClasses) != 0};
    fleet.slot_of.push_back(slot);
    step.state.counters.kept += is_kept(errand) ? 1 : 0;
    return slot;
}

void dismiss(State& state, uint32_t slot) {
    free_slot(state, slot);
    state.fleet.slot_of.pop_back();
}

void free_slot(State& state, uint32_t slot) {
    Fleet& fleet = state.fleet;
    const Progress gone = std::exchange(fleet.progress[slot], {});
    state.counters.kept -= is_kept(gone.errand) ? 1 : 0;
    fleet.slot_of[gone.id] = kNone;
    fleet.routes[slot].clear();
    fleet.free_slots.push_back(slot);
    std::erase_if(state.edits, [&](const Edit& edit) { return edit.id == gone.id; });
}

Mover mover_for(const Step& step, uint32_t slot) {
    Mover mover{.slot = slot};
    dress(step, mover);
    return mover;
}

void put_on(const Step& step, uint32_t lane, size_t index, Mover& mover) {
    State& state = step.state;
    Progress& progress = state.fleet.progress[mover.slot];
    Papers& papers = state.fleet.papers[mover.slot];
    progress.lane = papers.depart_lane = lane;
    progress.distance = -mover.position;
    progress.ideal_seconds = -mover.position / mover.wanted(step.layout.tracks[lane].limit);
    papers.depart_delay = static_cast<float>(std::max(0.0, step.tick.time - papers.depart));
    papers.depart = step.tick.time;
    Scratch& scratch = state.scratch[thread_index()];
    if (state.fleet.routes[mover.slot].empty()) {
        state.fleet.routes[mover.slot].push_back(step.layout.tracks[lane].road);
        scratch.events.push_back({mover.slot, Event::Kind::Unplanned});
    } else if (!steer(step, lane, mover)) {
        scratch.events.push_back({mover.slot, Event::Kind::Missed});
    }
    std::vector<Mover>& movers = state.lanes[lane].movers;
    movers.insert(movers.begin() + index, mover);
    state.rouse(lane);
    ++scratch.started;
}

void count_starts(const Step& step) {
    State& state = step.state;
    for (Scratch& scratch : state.scratch) {
        state.counters.inserted += scratch.started;
        state.counters.running += std::exchange(scratch.started, 0);
        state.requests.insert(state.requests.end(), scratch.events.begin(), scratch.events.end());
        scratch.events.clear();
    }
    plan_routes(step);
}

bool try_to_start(const Step& step, uint32_t lane, const Mover& wanted) {
    Mover mover = wanted;
    const Neighbours around = neighbours_at(step, lane, mover.position);
    const Track& track = step.layout.tracks[lane];
    float gap = around.ahead.position - mover.position;
    for (const Blockage& blockage : step.state.blockages_on(lane)) {
        if (blockage.stretch.end > mover.rear() - 1)
            gap = std::min(gap, blockage.stretch.begin - mover.position);
    }
    if (gap < std::max(mover.stop_distance, kGapOnCurves) || around.behind_claims) return false;
    if (step.state.roads[track.road].closed) return false;

    mover.speed = std::min(
        {mover.speed, mover.wanted(track.limit),
         approach_speed(gap - mover.stop_distance, around.ahead.speed, mover.deceleration, mover.time_gap)});
    if (track.movements.count > 0) {
        mover.speed =
            std::min(mover.speed, approach_speed(track.length - mover.position, 0, mover.deceleration, 0));
    }
    if (!leaves_room_behind(around, mover, mover.time_gap / 2, mover.deceleration)) return false;
    if (takes_promised_room(step, lane, mover)) return false;
    put_on(step, lane, around.index, mover);
    return true;
}

void release_claims(State& state, Mover& mover) {
    if (!mover.is(Mover::Claims)) return;
    std::erase_if(state.passages[state.layout.tracks[state.lane_of(mover)].cluster],
                  [&](const Passage& passage) { return passage.slot == mover.slot && !passage.inside(); });
    mover.set(Mover::Claims | Mover::Cleared, false);
}

void take_off(State& state, uint32_t slot) {
    const uint32_t own = state.fleet.progress[slot].lane;
    release_claims(state, *state.find(own, slot));
    RoadState& road = state.roads[state.layout.tracks[own].road];
    for (const uint32_t lane : road.lanes) {
        const size_t erased =
            std::erase_if(state.lanes[lane].movers, [&](const Mover& it) { return it.slot == slot; });
        road.shadows -= erased - (lane == own ? 1 : 0);
        if (erased > 0) state.rouse(lane);
    }
    std::erase_if(state.requests, [&](const Event& request) { return request.slot == slot; });
    --state.counters.running;
    free_slot(state, slot);
}

void close_trip(const Step& step, uint32_t lane, const Mover& mover) {
    Progress& progress = step.state.fleet.progress[mover.slot];
    const Track& track = step.layout.tracks[lane];
    const float driven = std::min(mover.position, track.length);
    progress.distance += driven;
    progress.ideal_seconds += driven / mover.wanted(track.limit);
    progress.waiting += mover.stood;
    step.state.fleet.papers[mover.slot].arrival_speed = mover.speed;
}

const Region& region_for(State& state, ClassMask access) {
    return state.regions.try_emplace(access, state.network(), state.graph, access).first->second;
}

}  // namespace throng::driving
