// Every parameter at the ends of its range, and beyond them.
#include <algorithm>

#include "core/error.hpp"
#include "core/random.hpp"
#include "support/catch.hpp"
#include "support/runs.hpp"

namespace throng::test {
namespace {

/// With some of everything.
constexpr std::string_view kBusyTown = R"(
dt = 0.1
world = {generate = "town", size = [330, 310]}
traffic = {vehicles = 20, van_share = 0.1, bus_share = 0.1, lorry_share = 0.1, engines = true}
boids.count = 40
walkers.count = 20
lizards.count = 2
wave = [{at = [5, 5]}]
emitter = [{at = [5, 300]}]
accident = [{vehicle = 1}]
)";

bool is_slider(const Param& param) {
    return param.kind() == ParamKind::Number || param.kind() == ParamKind::Integer;
}

Simulation busy_town_with_driver(const Scenario& town) {
    Simulation simulation(town, {.backend = WaveBackend::Cpu});
    simulation.apply(PlayerCommand(PlacePlayer{simulation.room_for_player({165, 155}).value()}));
    simulation.apply(PlayerCommand(PressPedals{1, 1}));
    simulation.apply(PlayerCommand(SoundHorn{}));
    simulation.step();
    return simulation;
}

/// A refusal must name the slider: it contradicts another.
void move_slider(Simulation& simulation, const Param& param, double value) {
    // The largest populations take the machine's whole memory, and have tests of their own.
    if (param.key().ends_with(".count") || param.key() == "traffic.vehicles") value = std::min(value, 200.0);
    try {
        simulation.apply(SetParam{param.key(), value});
    } catch (const InputError& refusal) {
        CHECK_THAT(refusal.what(), mentions(param.key().substr(param.key().find('.') + 1)));
    }
}

/// Also that its state can be restored, which holds each saved number to its range.
void require_sound_steps(Simulation& simulation, int steps) {
    run_steps(simulation, steps);
    for (size_t kind = 0; kind < kAgentKindNames.size(); ++kind) {
        const auto is_finite = [](const Body& body) {
            return std::isfinite(body.centre.x + body.centre.y + body.heading + body.speed + body.length);
        };
        REQUIRE(std::ranges::all_of(bodies_of(simulation, static_cast<AgentKind>(kind)), is_finite));
    }
    for (const Figure& figure : flattened(simulation.figures())) {
        const auto* number = std::get_if<double>(&figure.value);
        if (number && !std::isfinite(*number)) FAIL(figure.name);
    }
    REQUIRE_NOTHROW(restore(simulation, bytes_of(simulation)));
}

TEST_CASE("each slider can sit at either end") {
    const Scenario town = load_text(kBusyTown, "town", {});
    Simulation simulation = busy_town_with_driver(town);
    const std::string start = bytes_of(simulation);
    Params params;
    const ParamTable table = table_of(params);
    for (const Param& param : table.all()) {
        if (!is_slider(param) || param.info().restart) continue;
        for (const double end : {param.info().min, param.info().max}) {
            CAPTURE(param.key(), end);
            restore(simulation, start);
            move_slider(simulation, param, end);
            require_sound_steps(simulation, 8);
        }
    }
}

TEST_CASE("all sliders can sit at their ends together") {
    const Scenario town = load_text(kBusyTown, "town", {});
    Params params;
    const ParamTable table = table_of(params);
    for (uint64_t round = 0; round < 24; ++round) {
        CAPTURE(round);
        Simulation simulation = busy_town_with_driver(town);
        Random random(round, "ends");
        const double share_at_top = std::array{0.0, 1.0, 0.5}[std::min<size_t>(round, 2)];
        for (const Param& param : table.all()) {
            if (param.info().restart) continue;
            const auto choices = static_cast<uint32_t>(param.choices().size());
            if (choices > 0)
                simulation.apply(SetParam{param.key(), std::string(param.choices()[random.below(choices)])});
            if (param.kind() == ParamKind::Flag) simulation.apply(SetParam{param.key(), random.chance(0.5)});
            if (is_slider(param))
                move_slider(simulation, param,
                            random.chance(share_at_top) ? param.info().max : param.info().min);
        }
        simulation.apply(SetParam{"lizards.count", 2.0});
        require_sound_steps(simulation, 4);
    }
}

TEST_CASE("no parameter takes NaN, infinity or a value beyond its ends") {
    Params params;
    const ParamTable table = table_of(params);
    for (const Param& param : table.all()) {
        if (!is_slider(param) && param.kind() != ParamKind::Pair) continue;
        for (const double number :
             {double{NAN}, double{INFINITY}, param.info().min - 1 - std::abs(param.info().min),
              2 * param.info().max + 1}) {
            const ParamValue value = is_slider(param) ? ParamValue(number) : ParamValue(Point(number));
            CHECK_THROWS_WITH(param.set(value), mentions(param.key()));
        }
    }
}

TEST_CASE("agents that are all put on one spot come apart, or are refused") {
    Simulation flocks = simulation_of(
        "flock = [{at = [9, 9], count = 100}, {at = [9, 9], count = 100}]\n"
        "lizard = [{at = [9, 9]}, {at = [9, 9]}, {at = [9, 9]}]");
    require_sound_steps(flocks, 60);
    std::vector<Body> boids = bodies_of(flocks, AgentKind::Boid);
    CHECK(boids.size() == 200);
    CHECK(std::ranges::adjacent_find(boids, {}, &Body::centre) == boids.end());
    CHECK_THROWS_WITH(simulation_of("crowd = [{area = [[9, 9], [9.01, 9.01]], count = 50}]"),
                      mentions("room for only"));
    CHECK_THROWS_WITH(simulation_of("crowd = [{area = [[9, 9], [9, 9]], count = 50}]"),
                      mentions("two different places"));
}

TEST_CASE("the number that a refusal offers does fit") {
    const std::string key = GENERATE("traffic.vehicles", "boids.count", "walkers.count");
    const auto town_with = [&](double count) {
        return on_the_cpu("town", {{"world.size", Point(330, 310)},
                                   {"boids.radius", 2.0},
                                   {"walkers.radius", 0.5},
                                   {"boids.count", 0.0},
                                   {"walkers.count", 0.0},
                                   {"traffic.vehicles", 0.0},
                                   {key, count}});
    };
    std::string message;
    try {
        town_with(1e5);
    } catch (const InputError& refusal) {
        message = refusal.what();
    }
    REQUIRE_THAT(message, mentions("only "));
    const int offered = std::stoi(message.substr(message.find("only ") + 5));
    CHECK(offered > 100);
    CHECK_NOTHROW(town_with(offered));
}

}  // namespace
}  // namespace throng::test
