// What users stored with the first release. No test here depends on the paths that the models take.
#include <fmt/core.h>

#include <map>

#include "cli/program.hpp"
#include "io/snapshot.hpp"
#include "support/runs.hpp"

namespace throng::test {
namespace {

std::string released(const std::string& name) {
    return THRONG_SOURCE "/tests/fixtures/format-1/" + name;
}

void check_same_agents(const std::string& found, const std::string& wanted) {
    const std::vector<std::string_view> rows = split_at(trimmed(found), '\n');
    const std::vector<std::string_view> wanted_rows = split_at(trimmed(wanted), '\n');
    REQUIRE(rows.size() == wanted_rows.size());
    for (size_t row = 1; row < rows.size(); ++row) {
        const std::vector<std::string_view> cells = split_at(rows[row], ',');
        const std::vector<std::string_view> wanted_cells = split_at(wanted_rows[row], ',');
        bool same = cells.size() >= wanted_cells.size();
        for (size_t i = 0; same && i < wanted_cells.size(); ++i) {
            const std::optional<double> number = parse_number(wanted_cells[i]);
            same = number ? std::abs(parse_number(cells[i]).value_or(NAN) - *number) < 1e-3
                          : cells[i] == wanted_cells[i];
        }
        INFO(rows[row] << " should be " << wanted_rows[row]);
        CHECK(same);
    }
}

void run_soundly(Simulation& simulation, double seconds) {
    const Messages violations = run_checked(simulation, seconds);
    CAPTURE(violations);
    REQUIRE(violations.empty());
}

size_t count_vehicles(const Simulation& simulation, bool (*matches)(const Body&)) {
    return std::ranges::count_if(bodies_of(simulation, AgentKind::Vehicle), matches);
}

bool is_wreck(const Body& body) {
    return body.state == static_cast<uint8_t>(VehicleState::Wrecked);
}

/// As commands.recording has them.
std::vector<Command> one_of_each_command() {
    return {SetParam{"traffic.brake_distance", 45.0},
            SetParams{{{"boids.rule", "nearest"}, {"traffic.horns", false}, {"world.size", Point(70, 80)}}},
            AddRock{{{100, 110}, 2, 0.5}},
            AddWall{{{120, 100}, {125, 101}, {126, 107}}},
            EraseObstacles{{126, 107}, 0.5},
            ReplaceObstacles{{{{101, 111}, 3, 0.25}}, {{{120, 100}, {125, 102}}}},
            SetOutsideBodies{{{{150, 140}, 1, 2, 4, 1.5F, 7, 1, 2, 3, 0}}},
            TrafficCommand(SetJunction{1, JunctionControl::Light, {9, 3, 1, true}}),
            TrafficCommand(SetSpeedLimit{2, 6}),
            TrafficCommand(CloseRoad{3, true}),
            TrafficCommand(WreckVehicle{4, {5, 6}}),
            TrafficCommand(KnockVehicle{5, {1, 2}}),
            TrafficCommand(EditVehicle{6, {10, 30, 2, 4, 3, 1}}),
            TrafficCommand(SendEmergency{{30, 100}, {330, 200}}),
            BoidCommand(PlaceBoids{{200, 210}, 5}),
            BoidCommand(EraseAgents{{200, 211}, 0.5}),
            BoidCommand(EditAgent{1, {1.5F, 0.5F}}),
            WalkerCommand(EraseAgents{{160, 161}, 0.25}),
            WalkerCommand(EditAgent{2, {0.75F, 1.25F}}),
            WaveCommand(EmitWave{{90, 95}, Source::Crash}),
            WaveCommand(PlaceEmitter{{{80, 85}, 2, 0.25, Source::Engine}}),
            WaveCommand(EraseEmitters{{220, 221}, 3}),
            LizardCommand(PlaceLizard{{140, 120}}),
            LizardCommand(EraseLizards{{10, 11}, 1}),
            PlayerCommand(RemovePlayer{}),
            PlayerCommand(PlacePlayer{{{180, 190}, 1}}),
            PlayerCommand(PressPedals{1, 0.5}),
            PlayerCommand(SoundHorn{}),
            PlayerCommand(ToggleOnFoot{}),
            PlayerCommand(HoldControls{1, 20})};
}

TEST_CASE_METHOD(Program, "a released snapshot opens with every agent and figure, also once saved again") {
    const std::string name = GENERATE("town", "hall", "blocks", "commands");
    const nlohmann::json figures = nlohmann::json::parse(contents_of(released(name + ".json")));
    for (const std::string& input :
         {released(name + ".snap") + " --save again.snap", std::string("again.snap")}) {
        CAPTURE(input);
        const nlohmann::json opened = json_of("run " + input + " --steps 0 --waves cpu --sample 1 --out out");
        CHECK(file("errors.txt").empty());
        check_same_agents(file("out/trajectories.csv"), contents_of(released(name + ".agents.csv")));
        for (const auto& [system, own] : figures.items()) {
            for (const auto& [figure, value] : own.items()) CHECK(opened[system][figure] == value);
        }
    }
    const std::string more = " --seconds 5 --check --waves cpu";
    CHECK(json_of("run again.snap" + more)["hash"] ==
          json_of("run " + released(name + ".snap") + more)["hash"]);
}

TEST_CASE("the released town goes on with its changed roads, its wreck and the entries still to come") {
    Simulation town = on_the_cpu(released("town.snap"));
    const Traffic& traffic = town.traffic();
    const RoadNetwork& network = town.world().map->network;
    size_t changes = 0;
    for (const Event& event : town.origin().events) {
        if (const auto* set = command_as<SetJunction>(event.command))
            changes += traffic.control_of(town.world(), set->junction) == JunctionControl::AllWayStop;
        if (const auto* set = command_as<SetSpeedLimit>(event.command))
            changes += traffic.speed_limit_of(town.world(), set->road) == 5;
    }
    CHECK(changes == 2);
    CHECK(std::ranges::equal(traffic.closed_roads(), std::array{nearest_road(network, {600, 150})}));
    CHECK(count_vehicles(town, is_wreck) == 1);
    CHECK(count_vehicles(town, [](const Body& body) { return (body.flags & kSirenOn) != 0; }) == 2);
    CHECK(town.params().traffic.brake_distance == 50);
    const double heard = figure_of(town, "waves.heard");

    run_soundly(town, 25);
    CHECK(town.params().traffic.brake_distance == 30);
    CHECK(traffic.closed_roads().empty());
    CHECK(count_vehicles(town, is_wreck) + figure_of(town, "traffic.towed") == 1);
    CHECK(figure_of(town, "waves.heard") > heard);

    run_soundly(town, 90);
    CHECK(figure_of(town, "traffic.towed") == 1);
    CHECK(std::ranges::any_of(bodies_of(town, AgentKind::Vehicle), [&](const Body& body) {
        const std::string name = traffic.inspect(town.world(), body.id, false)->name;
        return name.starts_with("across.") && parse_number(name.substr(7)) > 4.0;
    }));
}

TEST_CASE(
    "the released SUMO run ends each trip where its route does, with its flows, its stop and its late trip") {
    Simulation blocks = on_the_cpu(released("blocks.snap"));
    const std::map<std::string, std::string> destinations{
        {"east", "C1C2"}, {"north", "B2A2"}, {"line 1", "A1A0"}, {"late", "B2C2"}};
    const RoadNetwork& network = blocks.world().map->network;
    std::map<std::string, std::vector<Trip>> trips;
    uint32_t last_of_east = 0;
    while (!blocks.traffic().finished(blocks.params().traffic)) {
        REQUIRE(blocks.tick().time < 1000);
        run_soundly(blocks, blocks.tick().dt);
        for (size_t i = 0; i < blocks.traffic().trips().size(); ++i) {
            const TripDetail& detail = blocks.traffic().trip_details()[i];
            const std::string& name = blocks.origin().traffic.departures.at(detail.departure).id;
            CHECK(network.id_of(network.lanes[detail.arrival_lane].road) == destinations.at(name));
            trips[name].push_back(blocks.traffic().trips()[i]);
            if (name == "east") last_of_east = std::max(last_of_east, detail.repeat);
        }
    }
    CHECK(figure_of(blocks, "traffic.arrived") == figure_of(blocks, "traffic.inserted"));
    CHECK(last_of_east == 49);
    // A trip that was under way counts what it had driven before.
    const auto [first, last] = std::ranges::minmax(trips.at("east"), {}, &Trip::depart);
    CHECK(first.depart < 40);
    CHECK(first.distance == Approx(last.distance).epsilon(0.05));
    CHECK(std::ranges::max(trips.at("north"), {}, &Trip::depart).depart > 150);
    CHECK(trips.at("late").at(0).depart >= 150);
    const Trip bus = trips.at("line 1").at(0);
    CHECK(bus.depart == 5);
    CHECK(bus.arrive - bus.depart > 60 + bus.distance / 14);
}

TEST_CASE("the released hall empties, with those who were still to start") {
    Simulation hall = on_the_cpu(released("hall.snap"));
    while (!hall.walkers().finished()) {
        REQUIRE(hall.tick().time < 600);
        run_soundly(hall, 10);
    }
    CHECK(figure_of(hall, "walkers.arrived") == 250);
}

TEST_CASE("a driver that the first release had edited stays so") {
    Simulation city = on_the_cpu(released("commands.snap"));
    run_soundly(city, 1);
    const VehicleAttributes edited = city.traffic().inspect(city.world(), 6).value().attributes;
    CHECK(edited.max_velocity == Approx(10));
    CHECK(edited.brake_distance == Approx(30));
    CHECK(edited.length == Approx(4));
}

TEST_CASE_METHOD(Program, "the released recording plays every step, and says once that paths may differ") {
    CHECK(json_of("run " + released("town.recording") + " --waves cpu --check")["steps"] == 1338);
    REQUIRE(messages().size() == 1);
    CHECK_THAT(file("errors.txt"), mentions("version 1 of the models") && mentions("paths may differ"));

    Simulation town = on_the_cpu(released("town.recording"));
    const size_t rocks = town.world().obstacles.rocks().size();
    Timeline timeline(town);
    bool saw_wave = false;
    while (town.tick().step < timeline.last_step()) {
        timeline.step();
        saw_wave =
            saw_wave || std::ranges::count(town.waves().live_waves(), Source::Placed, &LiveWave::source) > 0;
    }
    CHECK(saw_wave);
    CHECK(town.world().obstacles.rocks().size() == rocks + 1);
}

TEST_CASE_METHOD(Program, "each kind of command in a released recording is read as it was given") {
    Recording recording = load_snapshot(released("commands.recording")).recording;
    std::vector<Command> commands = one_of_each_command();
    REQUIRE(recording.commands.size() == commands.size());
    for (size_t i = 0; i < commands.size(); ++i) {
        CAPTURE(i);
        CHECK(recording.commands[i].step == i + 1);
        CHECK(hash_of(recording.commands[i].command) == hash_of(commands[i]));
    }
    CHECK(json_of("run " + released("commands.recording") + " --waves cpu")["steps"] == commands.size() + 1);
}

TEST_CASE_METHOD(Program, "a released scenario runs, and its snapshot still holds what it reads as") {
    const std::string name = GENERATE("town.toml", "hall.toml", "blocks.sumocfg", "commands.toml");
    CAPTURE(name);
    CHECK(json_of("run " + released(name) + " --seconds 85 --check --waves cpu")["violations"] == 0);
    Scenario read = load_input(released(name));
    Scenario saved = load_snapshot(released(name.substr(0, name.find('.')) + ".snap"));
    CHECK(hash_of(saved.walkers) == hash_of(read.walkers));
    CHECK(hash_of(saved.waves) == hash_of(read.waves));
    CHECK(hash_of(saved.rocks) == hash_of(read.rocks));
    CHECK(hash_of(saved.walls) == hash_of(read.walls));
    CHECK(saved.traffic.departures.size() == read.traffic.departures.size());
}

/// The values that a cell of the column "range" names: the ends of a range, or all choices.
std::vector<std::string> values_in_range(std::string_view range, bool is_pair) {
    std::vector<std::string> values;
    const std::vector<std::string_view> words = split_at(range, ' ');
    if (words.size() >= 3 && words[1] == "to") {
        for (const std::string_view end : {words[0], words[2]})
            values.push_back(is_pair ? fmt::format("[{0}, {0}]", end) : std::string(end));
    } else {
        for (const std::string_view choice : split_at(range, ',')) values.emplace_back(trimmed(choice));
    }
    return values;
}

TEST_CASE("every released key is taken from a scenario, and over its whole range") {
    Params params;
    const ParamTable table = table_of(params);
    const std::string page = contents_of(released("parameters.md"));
    std::string section;
    size_t keys = 0;
    for (const std::string_view line : split_at(page, '\n')) {
        if (line.starts_with("## [")) section = std::string(line.substr(4, line.size() - 5)) + ".";
        if (!line.starts_with("| `")) continue;
        const std::vector<std::string_view> cells = split_at(line, '|');
        const std::string key = section + std::string(split_at(cells[1], '`')[1]);
        const std::string_view usual = trimmed(cells[2]);
        CAPTURE(key);
        CHECK_NOTHROW(load_text(fmt::format("{} = {}", key, usual), "keys.toml", {}));
        for (const std::string& value : values_in_range(trimmed(cells[3]), usual.starts_with('[')))
            CHECK_NOTHROW(table.at(key).set(value));
        ++keys;
    }
    CHECK(keys == 151);
}

}  // namespace
}  // namespace throng::test
