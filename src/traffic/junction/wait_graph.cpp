// Who waits for whom. Each vehicle waits for one other at most, so a walk from any of them ends, or comes
// round to itself.
#include "traffic/follow/follow.hpp"
#include "traffic/follow/lanes.hpp"
#include "traffic/follow/marks.hpp"
#include "traffic/junction/junction.hpp"

namespace throng::driving {
namespace {

bool lacks_room(const Vehicles& vehicles, Slot slot) {
    return vehicles.stop_reason(slot) == Hold::NoRoom || vehicles.stop_reason(slot) == Hold::Light;
}

/// Whether the first, once it stood in its junction, could keep the second out.
bool would_shut_out(const Layout& layout, const Roads& roads, Slot first, Slot second) {
    const uint32_t cluster = layout.lanes[roads.vehicles[first].lane].cluster;
    if (first == second || cluster != layout.lanes[roads.vehicles[second].lane].cluster) return false;
    const std::vector<Reservation>& reservations = roads.clusters[cluster].reservations;
    return std::ranges::any_of(reservations, [&](const Reservation& own) {
        return own.slot == first && own.stage == Reservation::Stage::Requested &&
               std::ranges::any_of(reservations, [&](const Reservation& other) {
                   const Conflict* conflict = layout.conflict_between(own.movement, other.movement);
                   return other.slot == second && other.stage != Reservation::Stage::Entered &&
                          conflict != nullptr;
               });
    });
}

/// Two who want each other's lane stand side by side. One bound for the kerb waits further back than it must,
/// and so can move up.
void part_changers(const Step& step, Vehicles& vehicles, std::span<const Slot> cycle) {
    for (const Slot slot : cycle) {
        const Vehicle& vehicle = vehicles[slot];
        if (vehicles.hold(slot) != Hold::LaneChange || !vehicles.stands(slot) || vehicle.movement != kNone)
            continue;
        vehicles.set(slot, Flag::Gridlocked, true);
        if (vehicles.is(slot, Flag::Stops)) continue;
        const float last = last_change_place(step.layout, vehicles, slot, vehicle.lane, kFar, vehicle.shift);
        vehicles.stop_marks[slot] = std::max(vehicles.stop_marks[slot], vehicle.origin + last);
    }
}

/// Each member that lacks room is granted the room that the next one leaves. Until then it waits inside the
/// junction, so one who would be in the way of another member there stays. Returns whether the cycle is new.
bool move_up(const Step& step, Roads& roads, std::span<const Slot> cycle) {
    Vehicles& vehicles = roads.vehicles;
    part_changers(step, vehicles, cycle);
    std::vector<Slot> members;
    for (const Slot slot : cycle) {
        if (request_of(step.layout, roads, slot) != nullptr) members.push_back(slot);
    }
    // A circle of those who only give way to each other ends when the first of them is overdue.
    const auto is_stuck = [&](Slot slot) {
        const bool has_claim = vehicles.is(slot, Flag::InJunction) || vehicles.may(slot, Permit::Reserved);
        return lacks_room(vehicles, slot) || (has_claim && vehicles.stands(slot));
    };
    if (members.empty() || std::ranges::none_of(cycle, is_stuck) ||
        !std::ranges::all_of(members, [&](Slot slot) { return vehicles.stands(slot); }))
        return false;
    const bool is_new =
        std::ranges::none_of(members, [&](Slot slot) { return vehicles.is(slot, Flag::Gridlocked); });
    for (const Slot slot : members) {
        const auto is_shut_out = [&](Slot other) { return would_shut_out(step.layout, roads, slot, other); };
        vehicles.set(slot, Flag::Gridlocked, true);
        let_pass(step.layout, roads, slot, awaited_by(step.layout, roads, slot));
        if (lacks_room(vehicles, slot) && std::ranges::none_of(members, is_shut_out))
            vehicles.set(slot, Flag::MovesUp, true);
    }
    return is_new;
}

/// Each refused vehicle on the way ranks a little above the last, so that the room goes to the one who must
/// move first. Returns where in `roads.heirs` a cycle begins, or their end.
size_t pass_rank_on(const Step& step, Roads& roads, Slot slot, float rank) {
    Vehicles& vehicles = roads.vehicles;
    const size_t first = roads.heirs.size();
    while (slot != kNobody && vehicles[slot].inherited == 0) {
        vehicles[slot].inherited = static_cast<uint16_t>(std::clamp<float>(rank, 1, UINT16_MAX));
        roads.heirs.push_back(slot);
        const Hold hold = vehicles.hold(slot);
        if (hold == Hold::Light && roads.heirs.size() > first + 1)
            roads.to_arbitrate.add(step.layout.lanes[vehicles[slot].lane]);
        // One who defers to a senior has nothing to pass to it.
        if (hold == Hold::Courtesy && !vehicles.is(slot, Flag::Courteous)) return roads.heirs.size();
        if (hold != Hold::Leader) rank += roads.heirs.size() == first + 1 ? kSurveyPeriod + step.dt + 1 : 1;
        slot = awaited_by(step.layout, roads, slot);
    }
    return std::find(roads.heirs.begin() + first, roads.heirs.end(), slot) - roads.heirs.begin();
}

}  // namespace

const Reservation* request_of(const Layout& layout, const Roads& roads, Slot slot) {
    if (!roads.vehicles.may(slot, kHoldBits)) return nullptr;
    for (const Reservation& it :
         roads.clusters[layout.lanes[roads.vehicles[slot].lane].cluster].reservations) {
        if (it.slot == slot && it.stage == Reservation::Stage::Requested) return &it;
    }
    return nullptr;
}

Slot awaited_by(const Layout& layout, const Roads& roads, Slot slot) {
    const Vehicles& vehicles = roads.vehicles;
    const Vehicle& vehicle = vehicles[slot];
    const Hold hold = vehicles.hold(slot);
    const int link = (vehicles.statuses[slot] & Status::LinkBits) / Status::by_link(Ahead);
    Slot awaited = kNobody;
    if (link != 0) {
        if (hold == Hold::Leader || hold == Hold::Courtesy) awaited = vehicles.links[link - 1].leaders[slot];
    } else if (const Reservation* request = request_of(layout, roads, slot)) {
        awaited = request->waits_for;
    } else if (hold == Hold::LaneChange && vehicle.shift != 0 && !vehicles.may(slot, Permit::Reserved)) {
        const uint32_t other = vehicle.lane + (vehicle.shift > 0 ? 1 : -1);
        const float rear = layout.abreast(vehicle.lane, vehicles.rear(slot), other);
        awaited = surroundings_at(layout, roads, other, rear - vehicles.curve_gap(slot)).ahead.slot;
    }
    return vehicles.is(awaited, Flag::Absent) ? kNobody : awaited;
}

uint32_t survey_waits(const Step& step, std::vector<Slot>& waiting, Roads& roads) {
    Vehicles& vehicles = roads.vehicles;
    for (const Slot slot : roads.heirs) {
        vehicles[slot].inherited = 0;
        vehicles.set(slot, Flag::MovesUp, false);
    }
    roads.heirs.clear();
    std::vector<std::pair<float, Slot>> ranked;
    ranked.reserve(waiting.size());
    for (const Slot slot : waiting) {
        if (!vehicles.is(slot, Flag::Absent)) ranked.emplace_back(rank_of(step, vehicles, slot), slot);
    }
    std::ranges::sort(ranked, std::greater{});
    uint32_t cycles = 0;
    for (const auto& [rank, slot] : ranked) {
        const size_t cycle = pass_rank_on(step, roads, slot, rank);
        if (cycle < roads.heirs.size() && move_up(step, roads, std::span(roads.heirs).subspan(cycle)))
            ++cycles;
    }
    return cycles;
}

}  // namespace throng::driving
