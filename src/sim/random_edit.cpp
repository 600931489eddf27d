#include "sim/random_edit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/random.hpp"

namespace throng {
namespace {

/// Near the value that the run began with: at the far ends of some ranges a step takes minutes.
double random_number(const Param& param, Random& random) {
    const ParamInfo& info = param.info();
    const double start = std::get<double>(param.get());
    double value = start * std::exp2(random.uniform(-2, param.kind() == ParamKind::Integer ? 1 : 2));
    if (start == 0)
        value = random.uniform() * std::min(info.max, param.kind() == ParamKind::Integer ? 100.0 : 2.0);
    if (random.chance(0.2)) value = start;
    return std::clamp(param.kind() == ParamKind::Integer ? std::round(value) : value, info.min, info.max);
}

RandomEdit random_slider(Params original, Random& random) {
    const ParamTable table = table_of(original);
    std::vector<Param> live;
    std::ranges::copy_if(table.all(), std::back_inserter(live),
                         [](const Param& param) { return !param.info().restart; });
    const Param& param = live[random.below(static_cast<uint32_t>(live.size()))];
    ParamValue value = param.get();
    if (param.kind() == ParamKind::Flag) value = random.chance(0.5);
    if (param.kind() == ParamKind::Choice)
        value = std::string(param.choices()[random.below(static_cast<uint32_t>(param.choices().size()))]);
    if (std::holds_alternative<double>(value)) value = random_number(param, random);
    return {SetParam{param.key(), value}, fmt::format("{} = {}", param.key(), to_text(value))};
}

RandomEdit random_road_change(const RoadNetwork& network, Point at, Random& random) {
    const uint32_t road = random.below(static_cast<uint32_t>(network.roads.size()));
    const auto control = static_cast<JunctionControl>(random.below(kJunctionControlNames.size()));
    switch (random.below(3)) {
        case 0: return {TrafficCommand(WreckVehicle{.near = at}), "an accident"};
        case 1:
            return {TrafficCommand(CloseRoad{road, random.chance(0.3)}),
                    fmt::format("road {} closed or opened", road)};
        default:
            return {TrafficCommand(SetJunction{network.roads[road].to, control}),
                    fmt::format("junction {} set to {}", network.roads[road].to,
                                kJunctionControlNames[static_cast<size_t>(control)])};
    }
}

RandomEdit random_placement(Point at, uint64_t seed, Random& random) {
    constexpr double kView = 100;  // m
    switch (random.below(8)) {
        case 0: return {AddRock{random_rock(at, kView, seed)}, "a rock"};
        case 1:
            return {AddWall{{at, at + direction(random.uniform(0, kTau)) * random.uniform(1, 30)}}, "a wall"};
        case 2: return {EraseObstacles{at, kView}, "obstacles erased"};
        case 3: return {BoidCommand(PlaceBoids{at, 1 + random.below(50)}), "boids"};
        case 4: return {BoidCommand(EraseAgents{at, kView / 2}), "boids erased"};
        case 5: return {LizardCommand(PlaceLizard{at}), "a lizard"};
        case 6: return {LizardCommand(EraseLizards{at, 2 * kView}), "lizards erased"};
        default: return {WaveCommand(EmitWave{at}), "a wave"};
    }
}

}  // namespace

RandomEdit random_edit(const Simulation& simulation) {
    const Tick& tick = simulation.tick();
    Random random(tick.seed, "meddling", 0, tick.step);
    if (random.chance(0.5)) return random_slider(simulation.origin().params, random);
    const Point at = random.inside(simulation.world().bounds);
    const RoadNetwork& network = simulation.world().map->network;
    RandomEdit edit = !network.roads.empty() && random.chance(0.3) ? random_road_change(network, at, random)
                                                                   : random_placement(at, tick.seed, random);
    edit.description += fmt::format(" near ({:.0f}, {:.0f})", at.x, at.y);
    return edit;
}

}  // namespace throng
