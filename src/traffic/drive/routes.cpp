// Giving vehicles their routes: at the start of a trip, and whenever the one they have will not do.
#include "traffic/drive/stages.hpp"

namespace throng::driving {
namespace {

constexpr size_t kRequestChunk = 4;
constexpr int kDestinationDraws = 3;
/// Roads of a random walk after which it ends wherever it is.
constexpr size_t kLongestWalk = 400;

/// The route of one vehicle that is on the road. It writes nothing but that vehicle's own columns.
class Planner {
public:
    Planner(const Step& step, uint32_t lane, const Mover& mover, Scratch& scratch)
        : step_(step),
          state_(step.state),
          lane_(lane),
          mover_(mover),
          progress_(state_.fleet.progress[mover.slot]),
          route_(state_.fleet.routes[mover.slot]),
          scratch_(scratch),
          random_(state_.seed, "route", progress_.id, state_.steps) {}

    void answer(Event::Kind reason) {
        list_starts(reason);
        if (reason == Event::Kind::Reached || reason == Event::Kind::Unplanned) {
            begin_trip();
            return;
        }
        // With no other way from here, the ways may still part further on.
        if (scratch_.starts.empty() && mover_.is(Mover::Gridlocked)) list_starts(Event::Kind::Missed);
        if (scratch_.starts.empty() && reason != Event::Kind::Missed) return;
        if (progress_.errand == Errand::Wanders || progress_.errand == Errand::Strays) {
            walk(0);
            return;
        }
        if (progress_.errand == Errand::Pinned ? rejoin() : head_for(route_.back())) {
            ++state_.fleet.papers[mover_.slot].reroutes;
            ++scratch_.reroutes;
        } else if (progress_.errand == Errand::Kept) {
            begin_trip();
        } else if (gives_up(reason)) {
            progress_.errand = Errand::Strays;
            progress_.next_stop = kNoStop;
            walk(0);
        }
    }

    void wander() {
        list_starts(Event::Kind::Unplanned);
        walk(0);
    }

private:
    /// The ways that it could take from its road.
    void list_starts(Event::Kind reason) {
        const bool held = reason == Event::Kind::Barred || reason == Event::Kind::Jammed;
        const bool stays = held || (reason == Event::Kind::Missed && mover_.stands());
        scratch_.starts.clear();
        for (const uint32_t lane :
             stays ? IndexRange{lane_, 1} : reachable_lanes(step_, mover_, lane_, mover_.position)) {
            for (const uint32_t movement : step_.layout.tracks[lane].movements) {
                if ((step_.layout.links[movement].allowed & progress_.access) == 0) continue;
                if (!held || is_way_out(movement))
                    scratch_.starts.push_back(state_.graph.edge_of(step_.network, movement));
            }
        }
    }

    bool is_way_out(uint32_t movement) const {
        const Link& link = step_.layout.links[movement];
        const float length = step_.layout.tracks[link.to].length;
        if (mover_.movement != kNone && link.to_road == step_.layout.links[mover_.movement].to_road)
            return false;
        return barring_of(state_, mover_, movement) == Hold::None &&
               has_room(step_, link.to, std::min(mover_.space(), length));
    }

    bool gives_up(Event::Kind reason) const {
        const bool lost = reason == Event::Kind::Missed && mover_.shift == 0 && mover_.movement == kNone;
        const bool for_good = reason == Event::Kind::Missed || mover_.hold == Hold::Closed;
        return lost || (for_good && mover_.stood > 3 * step_.params.patience);
    }

    /// Leaves the new route in `scratch_.route`.
    bool search(uint32_t goal) {
        scratch_.route.assign(1, step_.layout.tracks[lane_].road);
        const RouteQuery query{scratch_.starts, goal, progress_.access, state_.delays,
                               step_.params.route_greed};
        const float seconds =
            state_.router.find(step_.network, state_.graph, query, scratch_.search, scratch_.route);
        return seconds < (progress_.errand == Errand::Rescue ? kFar : kBarredDelay);
    }

    void adopt() {
        route_.assign(scratch_.route.begin(), scratch_.route.end());
        progress_.index = 0;
    }

    bool head_for(uint32_t goal) {
        if (!search(goal)) return false;
        adopt();
        return true;
    }

    /// Goes back to the given route as soon as it can, and no later than its next stop.
    bool rejoin() {
        constexpr size_t kTries = 4;
        const VehicleStop* stop = next_stop_of(state_, mover_.slot);
        const size_t first = std::min<size_t>(progress_.index + 2, route_.size() - 1);
        for (size_t index = progress_.index + 1; index < std::min(first + kTries, route_.size()); ++index) {
            const bool must = stop != nullptr && step_.layout.tracks[stop->lane].road == route_[index];
            if ((index >= first || must) && search(route_[index])) {
                scratch_.route.insert(scratch_.route.end(), route_.begin() + index + 1, route_.end());
                adopt();
                return true;
            }
            if (must) break;
        }
        return false;
    }

    void begin_trip() {
        const bool kept = is_kept(progress_.errand);
        const Region& region = state_.regions.at(progress_.access);
        if (step_.params.routing == Routing::Routes && region.keeps(state_.graph.node_of[lane_])) {
            const Point here = step_.network.lanes[lane_].path.origin;
            // Roads wind, so the straight line is shorter than the trip.
            constexpr double kDirectness = 0.75;
            for (int draw = 0; draw < kDestinationDraws; ++draw) {
                const uint32_t home =
                    region.home_about(here, step_.params.trip_length * kDirectness, random_);
                if (home == kNone || !search(step_.layout.tracks[home].road)) continue;
                if (kept) progress_.errand = Errand::Kept;
                progress_.end_position = kept ? kFar : kRoadEnd;
                adopt();
                return;
            }
        }
        if (kept) progress_.errand = Errand::Wanders;
        walk(kept ? 0 : step_.params.trip_length);
    }

    const RouteEdge* pick(std::span<const RouteEdge> edges, uint32_t from_road, const Region* region) {
        const RouteEdge* picked = nullptr;
        double total = 0;
        for (const RouteEdge& edge : edges) {
            if ((edge.allowed & progress_.access) == 0) continue;
            double weight = 1;
            if (edge.road == step_.network.roads[from_road].opposite) weight *= 1e-3;
            if (region != nullptr && is_kept(progress_.errand) && !region->keeps(edge.node)) weight *= 1e-9;
            if (region != nullptr && region->is_trap(edge.node)) weight *= 1e-12;
            if (state_.delays[edge.road] >= kBarredDelay) weight *= 1e-6;
            total += weight;
            if (random_.uniform() * total < weight) picked = &edge;
        }
        return picked;
    }

    /// A random route of at least `metres`, which ends on a lane between two clusters or at the map's edge.
    void walk(float metres) {
        const bool kept = is_kept(progress_.errand);
        const Region* region = kept || metres > 0 ? &state_.regions.at(progress_.access) : nullptr;
        route_.assign(1, step_.layout.tracks[lane_].road);
        progress_.index = 0;
        progress_.end_position = kRoadEnd;
        for (std::span<const RouteEdge> edges = scratch_.starts; route_.size() < kLongestWalk;) {
            const RouteEdge* edge = pick(edges, route_.back(), region);
            if (edge == nullptr) return;
            route_.push_back(edge->road);
            edges = state_.graph.out[edge->node];
            const Track& track = step_.layout.tracks[state_.roads[edge->road].lanes.first];
            metres -= track.length;
            if (metres <= 0 && !track.inside_cluster && !edges.empty()) break;
        }
        if (kept) progress_.end_position = kFar;
    }

    const Step& step_;
    State& state_;
    uint32_t lane_;
    const Mover& mover_;
    Progress& progress_;
    std::vector<uint32_t>& route_;
    Scratch& scratch_;
    Random random_;
};

/// Keeps each vehicle's most pressing request, unless it has begun a leg that it should finish.
void sift_requests(State& state) {
    std::ranges::sort(state.requests);
    const auto repeats = std::ranges::unique(state.requests, {}, &Event::slot);
    state.requests.erase(repeats.begin(), repeats.end());
    std::erase_if(state.requests, [&](const Event& request) {
        Mover& mover = *state.find(state.fleet.progress[request.slot].lane, request.slot);
        if (request.kind == Event::Kind::Barred || request.kind == Event::Kind::Jammed)
            release_claims(state, mover);
        return mover.is(Mover::Claims | Mover::Wreck);
    });
}

}  // namespace

void wander_on(const Step& step, uint32_t lane, const Mover& mover, Scratch& scratch) {
    Planner(step, lane, mover, scratch).wander();
}

bool route_through(const Step& step, uint32_t slot, std::span<const uint32_t> via, Scratch& scratch) {
    State& state = step.state;
    const ClassMask access = state.fleet.progress[slot].access;
    std::vector<uint32_t>& route = state.fleet.routes[slot];
    route.assign(via.begin(), via.begin() + std::min<size_t>(via.size(), 1));
    for (size_t i = 1; i < via.size(); ++i) {
        scratch.starts.clear();
        for (const uint32_t lane : state.roads[route.back()].lanes) {
            scratch.starts.push_back(
                {state.graph.node_of[lane], route.back(), step.layout.tracks[lane].allowed, 0});
        }
        route.pop_back();
        const RouteQuery query{scratch.starts, via[i], access, state.delays, step.params.route_greed};
        if (state.router.find(step.network, state.graph, query, scratch.search, route) < kFar) continue;
        route.clear();
        return false;
    }
    return !route.empty();
}

void prepare_router(State& state) {
    if (!state.router.ready()) state.router = Router(state.network(), state.graph);
}

void plan_routes(const Step& step) {
    State& state = step.state;
    if (state.requests.empty()) return;
    sift_requests(state);
    for (const Event& request : state.requests) {
        const Progress& progress = state.fleet.progress[request.slot];
        const bool is_new = request.kind == Event::Kind::Unplanned || progress.errand == Errand::Wanders;
        if (step.params.routing == Routing::Routes || !is_new) prepare_router(state);
    }
    const auto lane_for = [&](const Event& request) { return state.fleet.progress[request.slot].lane; };
    parallel_each(state.requests.size(), kRequestChunk, [&](size_t i) {
        const Event& request = state.requests[i];
        Planner(step, lane_for(request), *state.find(lane_for(request), request.slot),
                state.scratch[thread_index()])
            .answer(request.kind);
    });
    for (const Event& request : state.requests) {
        steer(step, lane_for(request), *state.find(lane_for(request), request.slot));
        state.rouse(lane_for(request));
    }
    state.requests.clear();
    for (Scratch& scratch : state.scratch) state.counters.reroutes += std::exchange(scratch.reroutes, 0);
}

}  // namespace throng::driving
