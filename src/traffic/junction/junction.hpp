// Junctions. Round the four approvals there are three rules:
//
// 1. A reservation takes the conflicts of a whole leg and the room beyond it, or nothing (approvals.cpp).
// 2. A request's rank grows as it waits, and passes to whoever holds it up (wait_graph.cpp).
// 3. The vehicles of a cycle move up together (wait_graph.cpp), and pass each other's claims (passing.cpp).
#pragma once

#include "traffic/follow/follow.hpp"
#include "traffic/routing/navigation.hpp"
#include "traffic/step.hpp"

namespace throng::driving {

/// m/s²: a driver who would have to brake harder goes through on amber.
constexpr float kAmberDeceleration = 4.5F;

/// By cluster: grants or refuses what is asked, reviews what is reserved, and sets the marks that follow.
void arbitrate(const Step& step, Roads& roads, Scratches& scratches);
/// Takes those who have passed a stop line on to their next lanes, and releases what rears have cleared.
void cross_junctions(const Step& step, const Navigation& navigation, Roads& roads, Scratches& scratches);
/// Renews the tails of the cluster's lanes, and the links to them.
void renew_tails(const Step& step, Roads& roads, uint32_t cluster);

/// Gives up what the vehicle has asked for or reserved, unless it is over its line. Not in parallel, like the
/// next.
void cancel_reservations(const Step& step, Roads& roads, Slot slot);
/// The same for one that is taken off the road, with what it has entered too.
void vacate_junctions(const Step& step, Roads& roads, Slot slot);

/// Why the map as it is now bars the movement: a closed road, a wreck, a rock.
Hold barring_of(const Step& step, const Vehicles& vehicles, Slot slot, uint32_t movement);

/// In s of waiting: its own, with a head start for a siren and for one who stands in the way in a junction,
/// or else what it has inherited.
inline float rank_of(const Step& step, const Vehicles& vehicles, Slot slot) {
    constexpr float kSirenHeadStart = 1000;
    float rank = vehicles.stood[slot];
    if (vehicles.is(slot, Flag::InJunction) && rank > 0 && !step.layout.connectors[vehicles[slot].via].plain)
        rank += step.params.patience;
    if (vehicles.is(slot, Flag::Siren | Flag::ClearsWay)) rank += kSirenHeadStart;
    return std::max<float>(rank, vehicles[slot].inherited);
}

/// The first refused request of the vehicle; null if it has none.
const Reservation* request_of(const Layout& layout, const Roads& roads, Slot slot);
/// The one edge of the wait-for graph that leaves the vehicle; kNobody if it waits for no vehicle.
Slot awaited_by(const Layout& layout, const Roads& roads, Slot slot);
/// Follows the wait-for graph from each of `waiting`, passes its rank on, and makes cycles move up. Returns
/// how many of those are new.
uint32_t survey_waits(const Step& step, std::vector<Slot>& waiting, Roads& roads);
/// Lets one who is refused go ahead of `holder`, wherever that has only claimed the way or the room.
void let_pass(const Layout& layout, Roads& roads, Slot passer, Slot holder);
/// The vehicle behind which one who takes `movement` joins its lane: the last there that does not let it
/// pass.
Slot last_ahead_of(const Layout& layout, const Roads& roads, Slot slot, uint32_t movement);
/// Keeps those inside a junction out of the way of whom they have let pass.
void hold_for_passers(const Layout& layout, Roads& roads, std::vector<Barrier>& barriers);

}  // namespace throng::driving
