// Signal plans in scenarios: what the lights then show, and what is refused.
#include <fmt/core.h>

#include <set>

#include "core/text.hpp"
#include "io/scenario/scenario_file.hpp"
#include "io/snapshot.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/runs.hpp"
#include "world/signal_stages.hpp"

namespace throng::test {
namespace {

constexpr std::string_view kThreeStages = R"(offset = 7
[[junction.stage]]
go = ["north", "south"]
green = 20
amber = 4
all_red = 1
[[junction.stage]]
go = ["east left", "west left"]
green = 6
[[junction.stage]]
go = ["east", "west"]
green = 30
)";

/// The entry begins on line 3, and `rest` on line 5.
std::string grid_with_plan(std::string_view rest, std::string_view keys = "dt = 0.5") {
    return fmt::format("world = {{generate = 'grid', blocks = 2}}\n{}\n[[junction]]\nat = [300, 300]\n{}",
                       keys, rest);
}

const SetJunction& plan_in(const Scenario& scenario) {
    return *command_as<SetJunction>(scenario.events.at(0).command);
}

std::vector<SignalStage> stages_in(std::string_view rest) {
    return plan_in(load_text(grid_with_plan(rest), "a.toml", {})).timing.stages;
}

/// Found by its heading, and not by the names that are under test.
uint32_t movement_heading(const Simulation& simulation, double heading, Turn turn) {
    const RoadNetwork& network = simulation.world().map->network;
    for (const uint32_t index : network.junctions[plan_in(simulation.origin()).junction].movements) {
        const Movement& movement = network.movements[index];
        if (movement.turn == turn &&
            std::cos(network.pose_at(movement.path, 0).heading - radians(heading)) > 0.9)
            return index;
    }
    return kNone;
}

/// What the light shows in each of the next seconds, in SUMO's letters.
std::string lights_over(Simulation& simulation, uint32_t movement, int seconds) {
    std::string shown;
    for (int second = 0; second < seconds; ++second) {
        run_steps(simulation, 2);
        shown += "rygG"[static_cast<size_t>(simulation.traffic().aspects()[movement])];
    }
    return shown;
}

TEST_CASE("the lights keep the times and the offset of their stages") {
    const auto times = [](char letter, size_t seconds) { return std::string(seconds, letter); };
    const auto [heading, turn, cycle] = GENERATE_COPY(table<double, Turn, std::string>({
        {270, Turn::Straight, times('G', 20) + times('y', 4) + times('r', 47)},
        {90, Turn::Left, times('g', 20) + times('y', 4) + times('r', 47)},
        {0, Turn::Left, times('r', 25) + times('G', 6) + times('g', 35) + times('y', 3) + times('r', 2)},
        {180, Turn::Right, times('r', 36) + times('G', 30) + times('y', 3) + times('r', 2)},
    }));
    Simulation simulation = simulation_of(grid_with_plan(kThreeStages));
    CHECK(lights_over(simulation, movement_heading(simulation, heading, turn), 7 + 2 * 71) ==
          cycle.substr(71 - 7) + cycle + cycle);
}

TEST_CASE("a plan means the same however its movements are named") {
    const Scenario scenario = load_text(grid_with_plan(kThreeStages), "a.toml", {});
    const RoadNetwork& network = scenario.world.map->network;
    const MovementNames names(network, plan_in(scenario).junction);
    const std::string north = network.id_of(names.approaches()[0].road);
    const std::string south = network.id_of(names.approaches()[2].road);
    const auto with_first = [](const std::string& first) {
        return stages_in("green = 20\nstage = [{" + first + "}, {go = ['east', 'west']}]");
    };
    const std::vector<SignalStage> plain = with_first("go = ['north', 'south']");
    for (const std::string& form : std::vector<std::string>{
             "go = ['N', ' From South ']", "Go = ['southbound', 'NB']",
             fmt::format("go = [{}, '{}']", north, south), fmt::format("go = ['{}', '{}']", north, south),
             "go = ['north', 'south through', 'south to east'], give_way = 'south left'",
             "go = ['north lane 1', 'north lane 2', 'south'], green = '20 s'"}) {
        CAPTURE(form);
        CHECK(with_first(form) == plain);
    }
    const std::string by_id =
        fmt::format("world = {{generate = 'grid', blocks = 2}}\n[[junction]]\nid = {}\n{}",
                    junction_id(network, plan_in(scenario).junction), kThreeStages);
    CHECK(plan_in(load_text(by_id, "a.toml", {})).junction == plan_in(scenario).junction);
}

TEST_CASE("a faulty plan is refused with its line and cause") {
    const auto [text, cause] = GENERATE(table<const char*, const char*>({
        {"[[junction.stage]]\ngo = ['north', 'east']\ngreen = 9", "a.toml:5: junction 4, stage 1: '"},
        {"stage = [{go = ['north straight', 'east straight'], green = 9}]",
         "straight' cross, so they cannot both"},
        {"stage = [{go = ['north left', 'south straight'], green = 9}]", "cross, so they cannot both"},
        {"stage = [{go = ['north right', 'east straight'], green = 9}]", "lead into one lane"},
        {"stage = [{go = ['north', 'south', ], green = 9},\n{go = ['east', 'west straight'], green = 9}]",
         "a.toml:3: junction 4: no stage gives a green to 'west right', 'west left'"},
        {"[[junction.stage]]\ngreen = 9\ngo = 'nrth'",
         "a.toml:7: 'nrth' is not clearly one of the junction's approaches, which are 'north' (road"},
        {"stage = [{go = 'northeast', green = 9}]", "'northeast' is not clearly one"},
        {"stage = [{go = 'north to up', green = 9}]", "'up' is not clearly one of the junction's exits"},
        {"stage = [{go = 'north lane 3', green = 9}]", "no movement 'north lane 3'"},
        {"stage = [{go = 'north'}]", "needs the key 'green'"},
        {"stage = [{go = 'north', green = 0}]", "green = 0 is out of range"},
        {"stage = [{go = 'north', green = 9, ambre = 3}]", "did you mean 'amber'"},
        {"stage = [{go = 'north', green = 9, max_green = 30}]", "need actuated = true"},
        {"actuated = true\nstage = [{go = 'north', green = 9, min_green = 9, max_green = 5}]",
         "less than min_green"},
        {"[[junction.stages]]\ngo = 'north'",
         "a.toml:5: [[junction]] takes no list of tables 'stages'; did you mean 'stage'"},
        {"control = 'give_way'\nstage = [{go = 'north', green = 9}]", "only a light has stages"},
        {"id = 4\ncontrol = 'light'", "either 'at' or 'id'"},
        {"control = 'light'\n[[junction]]\nid = 'C'\ncontrol = 'light'",
         "a.toml:7: the map has no junction 'C'"},
    }));
    CHECK_THROWS_WITH(stages_in(text), mentions(cause));
}

TEST_CASE("too many stages are refused, and a command with faulty ones changes nothing") {
    std::string many;
    for (size_t i = 0; i <= kMostStages; ++i) many += "[[junction.stage]]\ngreen = 5\n";
    CHECK_THROWS_WITH(stages_in(many), mentions("limit of 64 stages"));

    Simulation simulation = simulation_of(grid_with_plan(kThreeStages));
    simulation.step();
    const uint64_t before = hash_of(simulation);
    SetJunction set = plan_in(simulation.origin());
    set.timing.stages[1].aspects.pop_back();
    CHECK_THROWS_WITH(simulation.apply(TrafficCommand(set)), mentions("stage 2"));
    CHECK(hash_of(simulation) == before);
}

TEST_CASE("an actuated stage lasts from its shortest to its longest green") {
    const auto longest_green = [](const char* keys) {
        Simulation simulation =
            simulation_of(grid_with_plan("actuated = true\nstage = [{go = ['north', 'south'], green = 20, "
                                         "min_green = 9, max_green = 33},\n"
                                         "{go = ['east', 'west'], green = 60, min_green = 60}]" +
                                         std::string(keys)));
        const std::string shown =
            lights_over(simulation, movement_heading(simulation, 90, Turn::Straight), 400);
        size_t longest = 0;
        for (const std::string_view green : split_at(shown, 'y'))
            longest = std::max<size_t>(longest, std::ranges::count(green, 'G'));
        return longest;
    };
    CHECK(longest_green("") == 9);
    CHECK(longest_green("\n[[flow]]\nfrom = [305, 100]\nto = [305, 500]\nper_hour = 3000") == 33);
}

TEST_CASE("walkers cross beside the traffic, or only in the stage that names them") {
    const bool own_stage = GENERATE(false, true);
    Simulation simulation = simulation_of(grid_with_plan(
        std::string("green = 20\nstage = [{go = ['north', 'south']}, {go = ['east', 'west']}") +
        (own_stage ? ", {go = 'walkers', green = 10}]" : "]")));
    const RoadNetwork& network = simulation.world().map->network;
    const Junction& junction = network.junctions[plan_in(simulation.origin()).junction];
    REQUIRE(junction.crossings.count == 4);
    int green_steps = 0;
    for (int step = 0; step < (own_stage ? 130 : 100); ++step) {
        simulation.step();
        for (const uint32_t crossing : junction.crossings) {
            if (simulation.traffic().walkers_light(crossing) != Aspect::Green) continue;
            ++green_steps;
            for (const uint32_t span : network.crossings[crossing].spans) {
                const uint32_t movement = network.crossing_spans[span].movement;
                if (own_stage || network.movements[movement].turn == Turn::Straight)
                    REQUIRE(simulation.traffic().aspects()[movement] == Aspect::Red);
            }
        }
    }
    CHECK(green_steps == 4 * 2 * (own_stage ? 10 : 7));
}

TEST_CASE("a plan that is given during a run is recorded, kept in snapshots and saved") {
    const Scenario planned = load_text(grid_with_plan(kThreeStages), "a.toml", {});
    Simulation simulation =
        simulation_of("world = {generate = 'grid', blocks = 2}\ndt = 0.5\ntraffic.vehicles = 80");
    Timeline timeline(simulation);
    const ScratchFolder folder;
    for (int step = 0; step < 300; ++step) {
        if (step == 50) timeline.apply(planned.events[0].command);
        if (step == 120) save_snapshot(simulation, folder.path() / "a.snap");
        timeline.step();
    }
    save_recording(simulation.origin(), timeline.recording(), folder.path() / "a.recording");

    Simulation resumed = on_the_cpu(folder.path() / "a.snap");
    CHECK(run_checked(resumed, 90).empty());
    CHECK(hash_of(resumed) == hash_of(simulation));
    Simulation replayed = on_the_cpu(folder.path() / "a.recording");
    Timeline(replayed).seek(300);
    CHECK(hash_of(replayed) == hash_of(simulation));

    const SetJunction saved = plan_in(load_text(scenario_text(simulation.scenario(), ""), "b.toml", {}));
    CHECK(saved.timing.stages == plan_in(planned).timing.stages);
    CHECK(saved.timing.offset == 7);
    simulation.apply(TrafficCommand(SetJunction{.junction = saved.junction, .as_mapped = true}));
    CHECK(simulation.scenario().events.empty());
}

TEST_CASE("a change of plan turns no green red without an amber, also across a snapshot") {
    std::string text = grid_with_plan("control = 'give_way'\n", "dt = 0.5\ntraffic.vehicles = 250");
    for (int time = 20; time < 300; time += 11) {
        text += fmt::format("[[junction]]\nid = 4\ntime = {}\n", time);
        text += time % 3 == 0 ? "control = 'map'\n"
                              : fmt::format("offset = {}{}", time * 7, kThreeStages.substr(10));
    }
    Simulation simulation = simulation_of(text);
    const ScratchFolder folder;
    simulation.step();
    for (int step = 1; step < 600; ++step) {
        if (step == 43) save_snapshot(simulation, folder.path() / "a.snap");
        const std::vector before(simulation.traffic().aspects().begin(),
                                 simulation.traffic().aspects().end());
        REQUIRE(run_checked(simulation, 0.5).empty());
        const auto jumps = [](Aspect from, Aspect to) { return from > Aspect::Amber && to == Aspect::Red; };
        REQUIRE(std::ranges::equal(before, simulation.traffic().aspects(), std::not_fn(jumps)));
    }
    Simulation resumed = on_the_cpu(folder.path() / "a.snap");
    run_steps(resumed, 600 - 43);
    CHECK(hash_of(resumed) == hash_of(simulation));
}

/// By time, through one cycle, and then by movement.
std::vector<Aspect> aspects_in_cycle(const JunctionRules& rules) {
    std::vector<Aspect> all;
    for (const SignalPhase& phase : rules.plan.phases) {
        for (int half = 0; half < std::lround(2 * phase.duration); ++half) {
            for (const uint16_t group : rules.signal_groups) all.push_back(phase.aspects[group]);
        }
    }
    return all;
}

/// Each light as stages, written into a scenario and read again.
void check_stages_of_map(Scenario scenario) {
    const RoadNetwork& network = scenario.world.map->network;
    std::set<std::string> ids;
    for (uint32_t junction = 0; junction < network.junctions.size(); ++junction) {
        CHECK(ids.insert(junction_id(network, junction)).second);
        if (network.junctions[junction].control != JunctionControl::Light) continue;
        const SignalTiming timing = stages_of(network, junction, rules_of(network, junction));
        scenario.events.push_back({0, TrafficCommand(SetJunction{junction, JunctionControl::Light, timing})});
    }
    REQUIRE(!scenario.events.empty());
    const Scenario again = load_text(scenario_text(scenario, ""), "again.toml", {});
    for (size_t i = 0; i < scenario.events.size(); ++i) {
        const SetJunction& set = *command_as<SetJunction>(scenario.events[i].command);
        CAPTURE(junction_id(network, set.junction));
        CHECK(command_as<SetJunction>(again.events.at(i).command)->timing.stages == set.timing.stages);
    }
}

TEST_CASE("the town's lights show the same as stages, which are saved as they are") {
    const Scenario town =
        load_input("town", with_settings({{"world.driving_side", std::string(GENERATE("right", "left"))}}));
    const RoadNetwork& network = town.world.map->network;
    for (uint32_t junction = 0; junction < network.junctions.size(); ++junction) {
        const JunctionRules made = make_rules(network, junction, JunctionControl::Light);
        if (network.junctions[junction].arms < 3) continue;
        CAPTURE(junction);
        const SignalTiming timing = stages_of(network, junction, made);
        CHECK(aspects_in_cycle(make_rules(network, junction, JunctionControl::Light, timing)) ==
              aspects_in_cycle(made));
    }
    check_stages_of_map(town);
}

TEST_CASE("the lights of real maps are saved as the stages that they show", "[real]") {
    const auto path = real_input(GENERATE("maps/helsinki.osm.pbf", "sumo/cologne8/cologne8.sumocfg",
                                          "sumo/ingolstadt7/ingolstadt7.sumocfg"));
    if (path) check_stages_of_map(load_input(path->string()));
}

}  // namespace
}  // namespace throng::test
