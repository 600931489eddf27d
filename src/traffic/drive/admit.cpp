// What the first vehicle of each lane finds beyond its stop line.
#include "traffic/drive/approvals.hpp"
#include "traffic/drive/fetch.hpp"

namespace throng::driving {
namespace {

class LookAhead {
public:
    LookAhead(const Step& step, uint32_t cluster, uint32_t lane, Scratch& scratch)
        : step_(step),
          pace_(step.pace),
          approvals_(step, cluster, lane, scratch),
          lane_(step.state.lanes[lane]),
          track_(step.layout.tracks[lane]),
          mover_(lane_.movers.front()),
          limit_{pace_.free_speed(mover_, limit_at(track_, mover_))},
          sight_(pace_.sight(mover_, pace_.free_speed(mover_, track_.limit))) {}

    void run() {
        const uint32_t movement = chosen_movement();
        Hop hop{movement, 0, track_.length - mover_.position};
        size_t passed = 0;
        while (pass_line(hop)) {
            if (++passed == kMostHops) limit_.keep_before(pace_, hop.distance, Hold::Leader);
            if (passed == kMostHops || !pass_lane(hop)) break;
        }
        const Passage* first = approvals_.claim_on(movement);
        lane_.lookout = {limit_.speed,     movement,
                         limit_.hold,      true,
                         first != nullptr, first != nullptr && first->stage == Passage::Stage::Granted};
    }

private:
    /// Where the lane fans out into several of the next road, the emptiest of those that suit the route.
    uint32_t chosen_movement() const {
        constexpr float kCostPerVehicle = 1;
        constexpr float kCostPerChange = 2.5F;
        const auto& links = step_.layout.links;
        if (mover_.is(Mover::Claims) || !links[mover_.movement].fans_out) return mover_.movement;
        const Progress& progress = step_.state.fleet.progress[mover_.slot];
        std::pair best{kUndrivable, mover_.movement};
        for (const uint32_t movement : track_.movements) {
            const Link& link = links[movement];
            if (link.to_road != links[mover_.movement].to_road || (link.allowed & progress.access) == 0)
                continue;
            const float changes = steering_for(step_, mover_, link.to, progress.index + 1, 0).cost;
            const float queue = kCostPerVehicle * step_.state.lanes[link.to].movers.size();
            best = std::min(best, {kCostPerChange * changes + queue, movement});
        }
        return best.second;
    }

    bool pass_line(const Hop& hop) {
        const Link& link = step_.layout.links[hop.movement];
        const Track& track = step_.layout.tracks[link.from];
        if (hop.distance > sight_ && !(decides_ && is_granted(hop))) return false;
        if (!decides_) return foresee_line(step_, track, hop.movement, mover_, hop.distance, limit_);

        const Hold hold = approvals_.ask(hop);
        if (hold != Hold::None) {
            limit_.stop_after(pace_, mover_, hop.distance - line_gap(pace_, track, mover_), hold);
            return false;
        }
        limit_.lower(pace_.slowing(mover_, limit_.speed, hop.distance, mover_.wanted(link.limit)),
                     Hold::None);
        Passage& own = *approvals_.claim_on(hop.movement);
        own.front = -hop.distance;
        own.speed = limit_.speed;
        return true;
    }

    bool is_granted(const Hop& hop) const {
        const Passage* own = approvals_.claim_on(hop.movement);
        return own != nullptr && own->stage == Passage::Stage::Granted;
    }

    /// Heeds what is on the movement and on the lane after it, and moves `hop` on to the next stop line.
    bool pass_lane(Hop& hop) {
        const Link& link = step_.layout.links[hop.movement];
        const Track& track = step_.layout.tracks[link.to];
        const LaneState& lane = step_.state.lanes[link.to];
        const float start = hop.distance + link.length;
        if (!lane.movers.empty()) {
            const Mover& last = lane.movers.back();
            // One who merges ahead of a vehicle that has not been admitted holds it at the line, not before.
            follow(std::max(start + last.rear(), decides_ ? -kFar : hop.distance), last.speed, last.slot);
        } else if (lane.tail.position < kFar) {
            follow(start + lane.tail.position, lane.tail.speed, lane.tail.slot);
        }
        heed_blockages(step_.state.way_of(hop.movement), hop.distance);
        heed_blockages(link.to, start);
        decides_ = decides_ && lane.movers.empty() && track.inside_cluster;

        const VehicleStop* stop = next_stop_of(step_.state, mover_.slot);
        if (stop != nullptr && step_.layout.tracks[stop->lane].road == track.road) {
            limit_.stop_after(pace_, mover_, start + std::min(stop->position, track.length), Hold::Stop);
        }
        const float furthest_wait = kChangeMargin + kChangeRun * (track.inward + track.outward + 2);
        if (!track.inside_cluster && start + track.length - furthest_wait > sight_) return false;
        int shift = 0;
        hop = approvals_.next_after(hop, &shift);
        if (hop.movement != kNone) return true;
        if (shift != 0) {
            limit_.stop_after(pace_, mover_, start + last_change_place(track, mover_, 0, shift),
                              Hold::LaneChange);
        } else if (!leaves_before(hop)) {
            limit_.keep_before(pace_, hop.distance, Hold::Leader);
        }
        return false;
    }

    bool leaves_before(const Hop& hop) const {
        const Progress& progress = step_.state.fleet.progress[mover_.slot];
        return progress.end_position < kFar &&
               progress.index + hop.ahead + 1 >= step_.state.fleet.routes[mover_.slot].size();
    }

    void follow(float gap, float speed, uint32_t slot) {
        const float before = limit_.speed;
        limit_.lower(pace_.behind_on_curve(mover_, limit_.speed, gap, speed), Hold::Leader);
        if (limit_.speed < before) lane_.waits_for = slot;
    }

    void heed_blockages(uint32_t way, float start) {
        for (const Blockage& blockage : step_.state.blockages_on(way)) {
            const bool refused_already = blockage.hold == Hold::Walkers && way >= step_.state.lanes.size();
            const float gap = start + blockage.stretch.begin;
            if (blockage.except == mover_.slot || refused_already) continue;
            if (blockage.polite && !can_stop_within(mover_, gap, mover_.deceleration)) continue;
            limit_.lower(pace_.behind_on_curve(mover_, limit_.speed, gap, blockage.speed), blockage.hold);
        }
    }

    const Step& step_;
    const Pace& pace_;
    Approvals approvals_;
    LaneState& lane_;
    const Track& track_;
    const Mover& mover_;
    Limit limit_;
    float sight_;
    bool decides_ = true;  ///< the line is in this cluster, and no vehicle is before it
};

Entry& entry_of(State& state, uint32_t lane) {
    Entry& entry = state.entries[lane];
    if (entry.step != state.steps) entry = {state.steps, -kFar};
    return entry;
}

/// Keeps those who change lanes out of the room that others insist on.
void announce_insisting(const Step& step, std::span<const Insisting> insisting) {
    for (const Insisting& it : insisting) {
        if (it.lane == kNone) continue;
        Entry& entry = entry_of(step.state, it.lane);
        entry.reserved = std::max(entry.reserved, it.metres);
    }
}

/// Tells each lane beyond the cluster of those that are about to enter it.
void announce_entries(const Step& step, std::span<const Passage> passages) {
    for (const Passage& passage : passages) {
        if (passage.inside()) continue;
        const Link& link = step.layout.links[passage.movement];
        Entry& entry = entry_of(step.state, link.to);
        entry.reserved += passage.reserves;
        const auto goes_on = [&](const Passage& later) {
            return later.slot == passage.slot && step.layout.links[later.movement].from == link.to &&
                   !later.inside();
        };
        if (step.layout.tracks[link.to].inside_cluster && std::ranges::any_of(passages, goes_on))
            entry.passes = 1;
        const float furthest = passage.front + passage.speed * step.dt - link.length;
        if (passage.stage != Passage::Stage::Granted || furthest <= entry.position) continue;
        entry.position = furthest;
        entry.speed = passage.speed;
    }
}

/// In s of waiting. One that has a claim goes before all but sirens and the starved.
float precedence_of(const Step& step, const LaneState& lane) {
    const Mover& first = lane.movers.front();
    if (first.is(Mover::Siren | Mover::ClearsWay)) return kFar;
    const float waited = lane.seniority() >= step.overdue() ? lane.seniority() : lane.denied;
    return first.is(Mover::Claims) ? std::max(waited, step.starved()) : waited;
}

/// Lists the lanes that call, in the order in which they are served.
void list_callers(const Step& step, uint32_t cluster, std::vector<std::pair<float, uint32_t>>& callers) {
    callers.clear();
    for (const uint32_t lane : step.layout.approaches[cluster]) {
        const bool calls = step.state.is_calling(lane);
        step.state.calls[lane] = {};
        if (!calls) continue;
        const LaneState& state = step.state.lanes[lane];
        if (state.movers.empty()) continue;
        const Mover& first = state.movers.front();
        if (first.movement == kNone || first.is(Mover::Shadow | Mover::Wreck)) continue;
        callers.emplace_back(-precedence_of(step, state), lane);
    }
    std::ranges::sort(callers);
}

}  // namespace

void admit_vehicles(const Step& step) {
    const auto fetch = [&](std::span<const uint32_t> clusters, int thread) {
        fetch_callers(step.state, clusters, step.state.scratch[thread]);
    };
    step.state.called_clusters.keep_if(fetch, [&](uint32_t cluster, int thread) {
        Scratch& scratch = step.state.scratch[thread];
        scratch.insisting.clear();
        list_callers(step, cluster, scratch.callers);
        for (const auto& [rank, lane] : scratch.callers) LookAhead(step, cluster, lane, scratch).run();
        const std::vector<Passage>& passages = step.state.passages[cluster];
        announce_entries(step, passages);
        announce_insisting(step, scratch.insisting);
        if (!passages.empty()) step.state.busy_clusters.add(cluster);
        return false;
    });
}

}  // namespace throng::driving
