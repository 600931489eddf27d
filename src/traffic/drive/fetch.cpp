#include "traffic/drive/fetch.hpp"

namespace throng::driving {
namespace {

template <class... Items>
void fetch(const Items&... items) {
    (__builtin_prefetch(&items), ...);
    asm volatile("");  // or GCC drops a function that only prefetches, as having no effect
}

void fetch_last_on(const LaneState& lane) {
    if (!lane.movers.empty()) fetch(lane.movers.back());
}

void fetch_passages_of(const State& state, uint32_t cluster) {
    for (const Passage& passage : state.passages[cluster]) fetch(passage);
}

}  // namespace

void fetch_callers(const State& state, std::span<const uint32_t> clusters, Scratch& scratch) {
    const Layout& layout = state.layout;
    scratch.fetched.clear();
    for (const uint32_t cluster : clusters) {
        fetch_passages_of(state, cluster);
        for (const uint32_t lane : layout.approaches[cluster]) {
            if (!state.is_calling(lane)) continue;
            const uint32_t movement = state.calls[lane].movement;
            fetch(state.lanes[lane], layout.tracks[lane]);
            if (movement == kNone) continue;
            fetch(layout.links[movement]);
            scratch.fetched.push_back(movement);
        }
    }
    for (const uint32_t movement : scratch.fetched) {
        const Link& link = layout.links[movement];
        if (!state.lanes[link.from].movers.empty()) fetch(state.lanes[link.from].movers.front());
        fetch(state.lanes[link.to], layout.tracks[link.to], state.entries[link.to]);
    }
    for (const uint32_t movement : scratch.fetched) fetch_last_on(state.lanes[layout.links[movement].to]);
}

void fetch_roads(const State& state, std::span<const uint32_t> roads) {
    for (const uint32_t road : roads) fetch(state.roads[road]);
    for (const uint32_t road : roads) {
        for (const uint32_t lane : state.roads[road].lanes)
            fetch(state.lanes[lane], state.layout.tracks[lane]);
    }
    for (const uint32_t road : roads) {
        for (const uint32_t lane : state.roads[road].lanes) {
            for (const Mover& mover : state.lanes[lane].movers) fetch(mover);
        }
    }
}

void fetch_passages(const State& state, std::span<const uint32_t> clusters) {
    const auto for_each_passage = [&](const auto& visit) {
        for (const uint32_t cluster : clusters) std::ranges::for_each(state.passages[cluster], visit);
    };
    for (const uint32_t cluster : clusters) fetch_passages_of(state, cluster);
    for_each_passage([&](const Passage& passage) { fetch(state.layout.links[passage.movement]); });
    for_each_passage([&](const Passage& passage) {
        const Link& link = state.layout.links[passage.movement];
        fetch(state.lanes[link.from]);
        if (passage.inside()) fetch(state.lanes[passage.lane], state.layout.tracks[link.from]);
    });
    for_each_passage([&](const Passage& passage) {
        const Link& link = state.layout.links[passage.movement];
        if (passage.inside()) {
            fetch_last_on(state.lanes[passage.lane]);
        } else if (state.lanes[link.from].departed) {
            fetch(state.outboxes[link.from], state.fleet.progress[passage.slot],
                  state.fleet.routes[passage.slot], state.lanes[link.to], state.layout.tracks[link.to]);
        }
    });
}

}  // namespace throng::driving
