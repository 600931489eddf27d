// The commands that change walkers.
#include "core/error.hpp"
#include "core/overloaded.hpp"
#include "crowd/walk/state.hpp"

namespace throng {

using namespace crowd;

namespace {

void require_floor(const Floors& floors, int floor) {
    if (floor < floors.lowest() || floor > floors.highest())
        throw InputError("the scenario has no floor {}", floor);
}

NamedArea area_round(Point place, int floor) {
    constexpr int kCorners = 8;
    NamedArea goal{.floor = floor};
    for (int n = 0; n < kCorners; ++n)
        goal.area.push_back(place + direction(n * kTau / kCorners) * WalkerGoal::kReach);
    return goal;
}

}  // namespace

uint32_t Walkers::State::stage_for(const World& world, const WalkerParams& params, const WalkerGoal& goal,
                                   Point from, int32_t level) {
    if (goal.empty()) return kNone;
    const Point place = goal.place.value_or(from);
    if (goal.name.empty()) require_floor(all_floors, goal.floor);
    if (!world.bounds.contains(place)) throw InputError("({}, {}) lies outside the world", place.x, place.y);
    const Order order{
        goal.name.empty() ? area_round(place, goal.floor) : itineraries.goal_named(goal.name, "a walker"),
        from};

    std::vector<bool> is_in_use(keeper.stage_count());
    for (size_t i = 0; i < population.now.count; ++i) {
        if (kHasGoal.of(plan_of(i))) is_in_use[population.now.extra[kStage][i]] = true;
    }
    const uint32_t stage =
        keeper.stage_for(world, params, order, level, [&](uint32_t n) -> bool { return is_in_use[n]; });
    if (stage != kNone) return stage;
    throw InputError("a walker has no way from ({:.2f}, {:.2f}){} to {}", from.x, from.y,
                     on_floor(floor_at(level)),
                     goal.name.empty() ? fmt::format("({}, {}){}", place.x, place.y, on_floor(goal.floor))
                                       : fmt::format("goal '{}'", goal.name));
}

void Walkers::State::add(const World& world, const WalkerParams& params, const AddWalker& command,
                         uint64_t seed) {
    require_floor(all_floors, command.floor);
    WalkerPlacer one = placer(world, params, seed);
    if (!one.has_room(command.at, command.floor))
        throw InputError("there is no room for a walker at ({}, {}){}", command.at.x, command.at.y,
                         on_floor(command.floor));
    const uint32_t stage = stage_for(world, params, command.goal, command.at, command.floor * kStorey);
    one.add(std::array{population.frame.spot_of(command.at)}, kLoner, command.floor,
            [&] { set_stage(population.now, population.now.count - 1, stage); });
    one.finish();
}

void Walkers::State::send(const World& world, const WalkerParams& params, const SendWalker& command) {
    const std::optional<size_t> i = population.find(command.id);
    if (!i) throw InputError("there is no walker {}", command.id);
    if (party_of(*i) == 0 && command.goal.empty()) return;
    const uint32_t stage = stage_for(world, params, command.goal, population.position(*i), level_of(*i));
    Agents& agents = population.now;
    if (link_of(*i)) {
        agents.extra[kLevel][*i] = 0;
        agents.extra[kStreet][*i] = 0;
    }
    if (party_of(*i) == 0 || (stage == kNone && !evacuates(party_of(*i))))
        kParty.set(agents.extra[kPlan][*i], kLoner);
    if (is_lingering(*i)) agents.extra[kDepart][*i] = millis_of(clock);
    agents.extra[kAnchor][*i] = 0;
    set_stage(agents, *i, stage);
}

void Walkers::apply(const World& world, const WalkerParams& params, const WalkerCommand& command,
                    const Tick& tick) {
    State& state = *state_;
    std::visit(Overloaded{[&](const EraseAgents& disc) {
                              const uint64_t before = state.yet_to_leave();
                              state.population.erase(disc);
                              state.exits.add_gone(before - state.yet_to_leave(), tick.time);
                          },
                          [&](const EditAgent& edit) { state.population.edit(edit); },
                          [&](const AddWalker& add) { state.add(world, params, add, tick.seed); },
                          [&](const SendWalker& send) { state.send(world, params, send); }},
               command);
}

}  // namespace throng
