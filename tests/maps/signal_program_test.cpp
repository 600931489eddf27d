// SUMO's signal programs as they run.
#include <fmt/format.h>

#include "core/text.hpp"
#include "io/scenario/scenario_file.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/runs.hpp"
#include "world/signal_stages.hpp"

namespace throng::test {
namespace {

/// Three separate roads A, B and C, 100 m apart, which signal T stops with its links 0, 1 and 2. The last
/// `stub` metres before each light are an edge of their own.
struct ThreeLights {
    std::string program;
    std::string routes;
    double stub = 100;

    Scenario load() const {
        std::string edges;
        std::string junctions;
        std::string connections;
        for (int link = 0; link < 3; ++link) {
            const char name = static_cast<char>('A' + link);
            const std::array<double, 4> ends{0, 300 - stub, 300, 400};
            for (size_t i = 0; i < ends.size(); ++i) {
                junctions += fmt::format("<junction id='{}{}' type='{}' x='{}' y='{}'/>\n", name, i,
                                         i == 2 ? "traffic_light" : "priority", ends[i], 100 * link);
                if (i == 0) continue;
                edges += fmt::format(
                    "<edge id='{0}{1}' from='{0}{2}' to='{0}{1}'><lane id='{0}{1}_0' index='0' speed='14' "
                    "length='{3}' shape='{4},{6} {5},{6}'/></edge>\n",
                    name, i, i - 1, ends[i] - ends[i - 1] - 0.1, ends[i - 1] + 0.1, ends[i], 100 * link);
                if (i == 1) continue;
                connections += fmt::format(
                    "<connection from='{0}{1}' to='{0}{2}' fromLane='0' toLane='0' dir='s' {3}/>\n", name,
                    i - 1, i, i == 3 ? fmt::format("tl='T' linkIndex='{}' state='O'", link) : "state='M'");
            }
        }
        const ScratchFolder folder;
        folder.write("a.net.xml", "<net>" + edges + program + junctions + connections + "</net>");
        folder.write("a.rou.xml",
                     "<routes><vType id='DEFAULT_VEHTYPE' sigma='0' speedDev='0'/>" + routes + "</routes>");
        return load_input(folder.write(
            "a.sumocfg",
            "<configuration><net-file value='a.net.xml'/><route-files value='a.rou.xml'/></configuration>"));
    }
};

std::string flow_on(char road, double period, double begin = 0) {
    return fmt::format(
        "<flow id='{0}' from='{0}1' to='{0}3' begin='{2}' end='900' period='{1}' departSpeed='max'/>", road,
        period, begin);
}

uint32_t junction_called(const Scenario& scenario, const std::string& id) {
    const RoadNetwork& network = scenario.world.map->network;
    return std::ranges::find(network.junctions, id,
                             [&](const Junction& it) { return network.texts[it.id]; }) -
           network.junctions.begin();
}

/// For each second, the road that has green, or a dot.
std::string greens_over(Simulation& simulation, int seconds) {
    const RoadNetwork& network = simulation.world().map->network;
    std::string greens;
    for (int second = 0; second < seconds; ++second) {
        simulation.step();
        greens += '.';
        for (const char road : {'A', 'B', 'C'}) {
            const Junction& light = network.junctions[junction_called(simulation.origin(), {road, '2'})];
            if (simulation.traffic().aspects()[light.movements.first] > Aspect::Amber) greens.back() = road;
        }
    }
    return greens;
}

std::string greens_of(const ThreeLights& lights, int seconds) {
    Simulation simulation(lights.load(), {.backend = WaveBackend::Cpu});
    return greens_over(simulation, seconds);
}

size_t longest_green_of(char road, const std::string& greens) {
    size_t longest = 0;
    for (const std::string_view run : split_at(greens, '.'))
        longest = std::max<size_t>(longest, std::ranges::count(run, road));
    return longest;
}

std::string actuated_program(std::string_view limits) {
    return fmt::format(
        "<tlLogic id='T' type='actuated' programID='0'><phase duration='10' {} state='Grr'/><phase "
        "duration='3' state='yrr'/>"
        "<phase duration='20' state='rGr'/><phase duration='3' state='ryr'/></tlLogic>",
        limits);
}

constexpr std::string_view kSkippingProgram =
    "<tlLogic id='T' type='static' programID='0' offset='2'><phase duration='4' state='Grr' next='2 1'/>"
    "<phase duration='9' state='rrG'/><phase duration='3' state='rGr'/><phase duration='1' state='ryr' "
    "next='0'/>"
    "<phase duration='2' state='rrG'/></tlLogic>";

TEST_CASE("A static program follows its next phases from where its offset puts it") {
    CHECK(greens_of({std::string(kSkippingProgram), flow_on('A', 9)}, 26) == "CCAAAABBB.AAAABBB.AAAABBB.");
}

TEST_CASE("An actuated green lasts for as long as vehicles come, however short its edge") {
    const double stub = GENERATE(1.0, 2.6, 12.0, 100.0);
    CAPTURE(stub);
    const std::string program = actuated_program("minDur='5' maxDur='40'");
    CHECK(longest_green_of('A', greens_of({program, flow_on('A', 2.5), stub}, 200)) == 40);
    CHECK(longest_green_of('A', greens_of({program, flow_on('B', 2.5), stub}, 200)) == 5);
    CHECK(longest_green_of('A', greens_of({program, flow_on('A', 20), stub}, 200)) < 14);
}

std::string program_with(const std::map<std::string, std::string>& parameters) {
    std::string program = actuated_program("minDur='5' maxDur='40'");
    for (const auto& [key, value] : parameters)
        program.insert(program.find("<phase"), fmt::format("<param key='{}' value='{}'/>", key, value));
    return program;
}

TEST_CASE("A program's parameters set the gap that ends its green, and where its loops lie") {
    // The vehicles come 5 s apart, so each leaves the loop free for 4.6 s.
    CHECK(longest_green_of('A', greens_of({program_with({{"max-gap", "5"}}), flow_on('A', 5)}, 300)) == 40);
    CHECK(longest_green_of('A', greens_of({program_with({{"max-gap", "4"}}), flow_on('A', 5)}, 300)) < 30);

    // One vehicle waits at red, 1 m short of its line. It prolongs its green only if it stands on the loop.
    const auto green_with = [](const std::string& key, const std::string& value) {
        const std::string trip = "<trip id='a' depart='0' from='A1' to='A3' departSpeed='max'/>";
        return longest_green_of('A', greens_of({program_with({{"max-gap", "9"}, {key, value}}), trip}, 60));
    };
    CHECK(green_with("detector-gap", "2") == 5);
    CHECK(green_with("detector-gap", "0.2") > 9);  // the gap begins once it has left the loop
    CHECK(green_with("passing-time", "1000") > 9);
}

TEST_CASE("A plan that replaces a program keeps its parameters") {
    const Scenario scenario = ThreeLights{program_with({{"max-gap", "5"}}), flow_on('A', 5)}.load();
    Simulation simulation(scenario, {.backend = WaveBackend::Cpu});
    const SignalPlan plan{.phases = scenario.world.map->network.plans.front().phases, .actuated = true};
    simulation.apply(TrafficCommand(ReplacePlan{junction_called(scenario, "A2"), plan}));
    CHECK(longest_green_of('A', greens_over(simulation, 300)) == 40);
}

TEST_CASE("A program runs without the parameters that are wrong or unknown, and names them") {
    const Scenario scenario =
        ThreeLights{program_with({{"max-gap", "soon"}, {"jam-threshold", "30"}}), flow_on('A', 5)}.load();
    const std::string warnings = fmt::format("{}", fmt::join(scenario.warnings, "\n"));
    CHECK_THAT(warnings, mentions("soon") && mentions("it keeps its default") && mentions("'jam-threshold'"));
    CHECK(scenario.world.map->network.plans.front().loops.longest_gap == 3);
}

TEST_CASE("Throng's own actuated lights see past a short edge too") {
    Scenario scenario = ThreeLights{actuated_program(""), flow_on('A', 2.5), GENERATE(2.6, 100.0)}.load();
    const std::vector<SignalStage> stages{{{Aspect::Green}, 10, 3, 0, 5, 40}, {{Aspect::Red}, 20, 0, 0}};
    scenario.traffic.overrides.emplace_back(SetJunction{
        junction_called(scenario, "A2"), JunctionControl::Light, {.actuated = true, .stages = stages}});
    Simulation simulation(scenario, {.backend = WaveBackend::Cpu});
    const uint32_t light =
        scenario.world.map->network.junctions[junction_called(scenario, "A2")].movements.first;
    int green = 0;
    for (int second = 0; second < 28 + 2 * 63; ++second) {
        simulation.step();
        green += simulation.traffic().aspects()[light] == Aspect::Green ? 1 : 0;
    }
    CHECK(green == 5 + 2 * 40);
}

TEST_CASE("A green with only a shortest time has no longest, but ends if its traffic is stuck") {
    const std::string program = actuated_program("minDur='5'");
    CHECK(longest_green_of('A', greens_of({program, flow_on('A', 2.5)}, 400)) > 300);
    const std::string stuck =
        "<trip id='s' depart='0' from='A1' to='A3' departSpeed='max'><stop lane='A2_0' endPos='79' "
        "duration='999'/></trip>";
    CHECK(longest_green_of('A', greens_of({program, stuck}, 400)) == Approx(60).margin(5));
}

TEST_CASE("An actuated program takes the next phase that has traffic") {
    const std::string program =
        "<tlLogic id='T' type='actuated' programID='0'>"
        "<phase duration='9' minDur='5' maxDur='50' state='Grr' next='0 1 2'/>"
        "<phase duration='3' state='yrr' next='3'/><phase duration='3' state='yrr' next='5'/>"
        "<phase duration='9' minDur='5' maxDur='50' state='rGr'/><phase duration='3' state='ryr' next='0'/>"
        "<phase duration='9' minDur='5' maxDur='50' state='rrG'/><phase duration='3' state='rry' "
        "next='0'/></tlLogic>";
    CHECK(greens_of({program, flow_on('A', 30)}, 200) == std::string(200, 'A'));
    const char road = GENERATE('B', 'C');
    const std::string greens = greens_of({program, flow_on(road, 60)}, 200);
    CHECK(greens.find(road) == Approx(23).margin(2));
    CHECK(greens.find(road == 'B' ? 'C' : 'B') == std::string::npos);
    CHECK(greens.find('A', greens.find(road)) < 40);
}

TEST_CASE("A junction that gets the map's rules back runs as if it had never lost them") {
    const Scenario scenario = ThreeLights{std::string(kSkippingProgram), flow_on('A', 9, 200)}.load();
    const uint32_t junction = junction_called(scenario, GENERATE("A2", "B2"));
    const RoadNetwork& network = scenario.world.map->network;
    Simulation untouched(scenario, {.backend = WaveBackend::Cpu});
    Simulation undone(scenario, {.backend = WaveBackend::Cpu});
    SignalTiming timing = stages_of(network, junction, rules_of(network, junction));
    timing.stages.at(0).green += 5;
    run_steps(undone, 20);
    undone.apply(TrafficCommand(SetJunction{junction, JunctionControl::Light, timing}));
    run_steps(untouched, 20);
    CHECK(greens_over(undone, 117) != greens_over(untouched, 117));

    undone.apply(TrafficCommand(SetJunction{.junction = junction, .as_mapped = true}));
    for (Simulation* simulation : {&undone, &untouched}) run_steps(*simulation, 3);  // the amber
    CHECK(greens_over(undone, 200) == greens_over(untouched, 200));
    CHECK(figure_of(undone, "traffic.mean_trip_seconds") ==
          figure_of(untouched, "traffic.mean_trip_seconds"));
    CHECK_FALSE(undone.traffic().switch_of(junction));
    CHECK(scenario_text(undone.scenario(), "") == scenario_text(scenario, ""));
}

}  // namespace
}  // namespace throng::test
