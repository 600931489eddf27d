// Turning what lies on the roads into marks that single vehicles keep behind.
#include "core/parallel.hpp"
#include "core/prefetch.hpp"
#include "traffic/aside/aside.hpp"
#include "traffic/incidents/incidents.hpp"
#include "traffic/junction/junction.hpp"

namespace throng::driving {
namespace {

class BarrierRaiser {
public:
    BarrierRaiser(const Step& step, Roads& roads, std::vector<Barrier>& barriers)
        : step_(step), layout_(step.layout), roads_(roads), vehicles_(roads.vehicles), barriers_(barriers) {}

    void hold_at(const Blockage& blockage) {
        if (blockage.segment < layout_.lanes.size()) {
            hold_on_lane(blockage);
        } else {
            hold_on_connector(blockage);
        }
    }

private:
    void hold_on_lane(const Blockage& blockage) {
        const uint32_t lane = blockage.segment;
        const LaneLayout& layout = layout_.lanes[lane];
        const bool passable =
            blockage.lasting && layout.has_neighbours() && !step_.conditions.roads[layout.road].blocked;
        for (Slot slot = roads_.lanes[lane].first; slot != kNobody; slot = vehicles_[slot].follower) {
            if (!hold(blockage, slot, vehicles_[slot].origin)) continue;
            if (!passable) break;
            evade(blockage, slot);
        }
        for (const LaneChange& change : roads_.clusters[layout.cluster].changes) {
            if (change.from != lane || vehicles_.odometers[change.slot] >= change.end) continue;
            const float begin = blockage.stretch.begin;
            hold(blockage, change.slot, change.origin + layout_.abreast(lane, begin, change.into) - begin);
        }
        for (const Reservation& it : roads_.clusters[layout.upstream].reservations) {
            const Connector& connector = layout_.connectors[it.movement];
            if (it.stage == Reservation::Stage::Granted && connector.to == lane)
                hold(blockage, it.slot, it.line + connector.length);
        }
    }

    /// Those who may yet give way to walkers are refused at the line. Beyond that, they stop for a polite
    /// blockage only where they would be in nobody's way.
    void hold_on_connector(const Blockage& blockage) {
        const uint32_t movement = blockage.segment - layout_.lanes.size();
        if (blockage.polite && !layout_.connectors[movement].plain) return;
        for (const Reservation& it :
             roads_.clusters[layout_.lanes[layout_.connectors[movement].from].cluster].reservations) {
            if (it.movement == movement && it.reaches(blockage.stretch)) hold(blockage, it.slot, it.line);
        }
    }

    /// `origin` is the vehicle's mark of the start of the blockage's segment. One that is half past the
    /// blockage drives on. Returns whether it is held.
    bool hold(const Blockage& blockage, Slot slot, float origin) {
        const float front = vehicles_.odometers[slot] - origin;
        const Stretch stretch = blockage.stretch;
        const bool is_before =
            front < (blockage.hold == Hold::Walkers ? stretch.begin : (stretch.begin + stretch.end) / 2);
        if (slot == blockage.except || !is_before) return false;
        if (blockage.polite &&
            !vehicles_.can_stop_within(slot, stretch.begin - front, vehicles_.decelerations[slot]))
            return false;
        barriers_.push_back({slot, origin + stretch.begin, blockage.speed, blockage.hold});
        return true;
    }

    /// It stops early enough to be able to pull out.
    void evade(const Blockage& blockage, Slot slot) {
        const float early = blockage.stretch.begin - kChangeRun - 1;
        const float gap = vehicles_.curve_gap(slot);
        if (vehicles_.position(slot) + gap > early + 0.1F || early - gap <= vehicles_[slot].length + 0.5F)
            return;
        barriers_.back().mark = vehicles_[slot].origin + early;
        vehicles_.set(slot, Flag::Evades | Flag::Looks, true);
        roads_.to_change.add(layout_.lanes[blockage.segment]);
    }

    const Step& step_;
    const Layout& layout_;
    Roads& roads_;
    Vehicles& vehicles_;
    std::vector<Barrier>& barriers_;
};

/// Most lie on connectors, and lead by their lanes to the reservations of their clusters. See fetch.hpp.
void fetch_blocked(const Layout& layout, const Roads& roads, std::span<const Blockage> blockages) {
    const auto for_each_movement = [&](const auto& fetch) {
        for (const Blockage& it : blockages) {
            if (it.segment >= layout.lanes.size()) fetch(it.segment - layout.lanes.size());
        }
    };
    const auto cluster_of = [&](size_t movement) {
        return layout.lanes[layout.connectors[movement].from].cluster;
    };
    for_each_movement([&](size_t it) { fetch_item(&layout.connectors[it].from, 0); });
    for_each_movement([&](size_t it) { fetch_item(&layout.lanes[layout.connectors[it].from].cluster, 0); });
    for_each_movement([&](size_t it) { fetch_at(cluster_of(it), roads.clusters); });
    for_each_movement([&](size_t it) { fetch_lines<1>(roads.clusters[cluster_of(it)].reservations.data()); });
}

}  // namespace

void raise_barriers(const Step& step, Roads& roads, Incidents& incidents) {
    std::vector<Barrier>& barriers = incidents.barriers;
    barriers = incidents.sweeps.barriers;
    // Only a lasting blockage makes anybody change lanes, so for the others nothing is written but barriers.
    constexpr size_t kBlockageChunk = 256;
    const std::vector<Blockage>& blockages = step.conditions.blockages;
    std::vector<std::vector<Barrier>> parts(chunk_count(blockages.size(), kBlockageChunk));
    parallel_chunks(blockages.size(), kBlockageChunk, [&](Chunk chunk) {
        const std::span some = std::span(blockages).subspan(chunk.begin, chunk.end - chunk.begin);
        fetch_blocked(step.layout, roads, some);
        BarrierRaiser raiser(step, roads, parts[chunk.index]);
        for (const Blockage& blockage : some) {
            if (!blockage.lasting) raiser.hold_at(blockage);
        }
    });
    append_parts(barriers, parts);
    for (const Blockage& blockage : incidents.things) {
        if (blockage.lasting) BarrierRaiser(step, roads, barriers).hold_at(blockage);
    }
    for (const Knock& knock : incidents.knocks) {
        const Slot slot = roads.vehicles.with_id(knock.id);
        const bool slides = knock.slid < 1 || knock.age <= step.dt;
        if (slot != kNobody && slides)
            barriers.push_back({slot, roads.vehicles.odometers[slot], 0, Hold::Obstacle});
    }
    hold_aside(step, roads, barriers);
    hold_for_passers(step.layout, roads, barriers);
    std::ranges::stable_sort(barriers, {}, [](const Barrier& it) { return std::pair(it.slot, it.mark); });
}

}  // namespace throng::driving
