// Walkers among vehicles.
#include "crowd/town/streetscape.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/runs.hpp"

namespace throng::test {
namespace {

/// Four arms of 120 m, which meet at lat 48 and lon 11. `crossing` is the tag 12 m up each, or empty.
std::string crossroads_map(std::string_view crossing) {
    const auto tag = [](std::string_view key, std::string_view value) {
        return fmt::format("<tag k='{}' v='{}'/>", key, value);
    };
    std::string text = fmt::format("<osm version='0.6'><node id='1' lat='48' lon='11'>{}</node>",
                                   crossing == "traffic_signals" ? tag("highway", crossing) : "");
    std::string ways;
    for (int arm = 0; arm < 4; ++arm) {
        const Point step = direction(arm * kPi / 2) * Point(1.611e-4, 1.079e-4);
        text += fmt::format(
            "<node id='{}' lat='{:.7f}' lon='{:.7f}'>{}</node><node id='{}' lat='{:.7f}' lon='{:.7f}'/>",
            2 * arm + 2, 48 + step.y, 11 + step.x, tag("highway", "crossing") + tag("crossing", crossing),
            2 * arm + 3, 48 + 10 * step.y, 11 + 10 * step.x);
        ways += fmt::format("<way id='{}'><nd ref='1'/><nd ref='{}'/><nd ref='{}'/>{}</way>", arm + 1,
                            2 * arm + 2, 2 * arm + 3,
                            tag("highway", "secondary") + tag("sidewalk", "both") + tag("maxspeed", "50"));
    }
    return text + ways + "</osm>";
}

constexpr std::string_view kWest = "{lat = 47.999982, lon = 10.9986575}";
constexpr std::string_view kEast = "{lat = 47.999982, lon = 11.0013425}";
constexpr std::string_view kSouth = "{lat = 47.9991007, lon = 10.9999731}";
constexpr std::string_view kEastInward = "{lat = 48.000018, lon = 11.0013425}";
constexpr std::string_view kWestOutward = "{lat = 48.000018, lon = 10.9986575}";

std::string flow(std::string_view from, std::string_view to, int per_hour) {
    return fmt::format("[[flow]]\nfrom = {}\nto = {}\nper_hour = {}\nend = 600\n", from, to, per_hour);
}

Simulation at_crossroads(std::string_view crossing, const std::string& tables) {
    const ScratchFolder folder;
    folder.write("map.osm", crossroads_map(crossing));
    return on_the_cpu(
        folder.write("case.toml", "dt = 0.1\n[world]\nmap = 'map.osm'\ndriving_side = 'right'\n" + tables)
            .string());
}

/// From south of the eastern arm to north of it, that many metres east of the junction.
std::string over_the_road(double east, double rate, int count) {
    const double lon = 11 + east * 1.3425e-5;
    return fmt::format(
        "[[source]]\narea = [{{lat = 47.9997302, lon = {0}}}, {{lat = 47.9997662, lon = {1}}}]\nrate = "
        "{2}\ncount = {3}\n"
        "goal = 'north'\n[[goal]]\nname = 'north'\narea = [{{lat = 48.0002338, lon = {0}}}, {{lat = "
        "48.0002698, lon = {1}}}]\n",
        lon, lon + 5e-5, rate, count);
}

const Messages kNoMessages;
const auto kNoFault = Catch::Matchers::Equals(kNoMessages);

}  // namespace

TEST_CASE("walkers with a goal take the crossing, on their green, and no vehicle touches one") {
    const auto [crossing, east, rate] = GENERATE(table<std::string, double, double>(
        {{"traffic_signals", 14, 0.4}, {"traffic_signals", 45, 1}, {"zebra", 30, 1}}));
    Simulation simulation = at_crossroads(crossing, over_the_road(east, rate, 80) + flow(kWest, kEast, 500) +
                                                        flow(kEastInward, kWestOutward, 500));
    const RoadNetwork& network = simulation.world().map->network;
    const Point middle = simulation.world().map->projection->to_world({48, 11});
    std::vector<double> last_green(network.crossings.size(), -1000);
    while (!simulation.walkers().finished() && simulation.tick().time < 600) {
        REQUIRE_THAT(run_checked(simulation, 0.5), kNoFault);
        for (uint32_t n = 0; n < last_green.size(); ++n) {
            if (simulation.traffic().walkers_light(n) != Aspect::Red) last_green[n] = simulation.tick().time;
        }
        for (const Body& walker : bodies_of(simulation, AgentKind::Walker)) {
            if (std::abs(walker.centre.y - middle.y) > 2.5) continue;
            const Crossing* nearest = &*std::ranges::min_element(
                network.crossings, {},
                [&](const Crossing& it) { return distance_to_segment(walker.centre, it.a, it.b); });
            REQUIRE(distance_to_segment(walker.centre, nearest->a, nearest->b) <= nearest->width / 2);
            REQUIRE(simulation.tick().time - last_green[nearest - network.crossings.data()] < 15);
        }
    }
    CHECK(simulation.walkers().finished());
    CHECK(figure_of(simulation, "traffic.longest_stop_seconds") < 120);
}

TEST_CASE("busy zebras starve neither the cars nor the walkers") {
    const int walkers = GENERATE(400, 800);
    Simulation simulation =
        at_crossroads("zebra", fmt::format("[walkers]\ncount = {}\n", walkers) + flow(kWest, kSouth, 200) +
                                   flow(kEastInward, kWestOutward, 200) + flow(kWest, kEast, 100));
    REQUIRE_THAT(run_checked(simulation, 400), kNoFault);
    CHECK(figure_of(simulation, "traffic.longest_stop_seconds") < 120);
    CHECK(figure_of(simulation, "traffic.arrived") > 35);
    CHECK(figure_of(simulation, "walkers.arrived") > walkers / 2.0);
}

TEST_CASE("buses that cut a corner wait for walkers, who make room") {
    Simulation simulation = simulation_of(R"(dt = 0.1
[world]
generate = "town"
size = [500, 400]
[traffic]
vehicles = 30
bus_share = 0.7
[walkers]
count = 1000
)");
    int seconds_swept = 0;
    for (int second = 0; second < 200; ++second) {
        REQUIRE_THAT(run_checked(simulation, 1), kNoFault);
        seconds_swept += simulation.traffic().sweeps().empty() ? 0 : 1;
    }
    CHECK(seconds_swept > 50);
    CHECK(figure_of(simulation, "traffic.longest_stop_seconds") < 150);
}

TEST_CASE("walkers with no crossing on their way are warned of, and get over the road unhurt") {
    Simulation simulation = simulation_of(fmt::format(R"(dt = {}
[world]
generate = "ring"
length = 300
[traffic]
vehicles = 10
)",
                                                      GENERATE(0.1, 0.5)));
    Scenario scenario = simulation.origin();
    const Box bounds = scenario.world.bounds;
    const auto square = [](Point p) { return Polygon{p, p + Point(3, 0), p + 3.0, p + Point(0, 3)}; };
    scenario.walkers = {
        .crowds = {{.area = square(bounds.centre()), .count = 20, .rate = 0.2, .goals = {"out"}}},
        .goals = {{"out", square(bounds.min + 1.0)}}};
    Simulation run(scenario, {.backend = WaveBackend::Cpu});
    CHECK_THAT(run.take_warnings().at(0),
               mentions("source 1 has no way to goal 'out' by pavements and crossings"));
    REQUIRE_THAT(run_checked(run, 300), kNoFault);
    CHECK(run.walkers().finished());
    CHECK(figure_of(run, "traffic.longest_stop_seconds") < 60);
}

TEST_CASE("people dodge the player's car, and hitting one stops it") {
    const auto [count, speed] = GENERATE(std::pair(20, 8), std::pair(500, 25));
    Simulation simulation = simulation_of(fmt::format(R"(
[world]
size = [200, 40]
[player]
at = [5, 20]
[[drive]]
speed = {}
[[crowd]]
count = {}
area = [[40, 14], [48, 26]]
heading = 0
delay = 1000
)",
                                                      speed, count));
    for (int step = 0; step < 450; ++step) {
        simulation.step();
        const Body car = bodies_of(simulation, AgentKind::Player).at(0);
        for (const Body& walker : bodies_of(simulation, AgentKind::Walker))
            REQUIRE(distance_to(car, walker.centre) > 0.199);
    }
    const bool crashes = count == 500;
    CHECK(simulation.player().speed() == (crashes ? 0 : speed));
    CHECK((simulation.player().pose().at.x < 48) == crashes);
    CHECK(figure_of(simulation, "waves.emitted") == (crashes ? 1 : 0));
}

TEST_CASE("the check lets be what a dropped rock or a raised radius overlaps") {
    Simulation simulation = simulation_of(std::string(R"(
[world]
size = [30, 30]
[walkers]
count = 300
[boids]
count = 300
rule = "cautious"
)") + GENERATE("[[rock]]\nat = [15, 15]\nradius = 5\ntime = 1",
               "[[wall]]\npoints = [[0, 0], [30, 30]]\ntime = 1",
               "[[set]]\ntime = 1\nwalkers.radius = 0.5\nboids.radius = 0.5"));
    CHECK_THAT(run_checked(simulation, 4), kNoFault);
}

TEST_CASE("no crossing that walkers use leads over a lane of another road", "[real]") {
    const auto input = real_input("maps/portland.osm.pbf");
    if (!input) return;
    const World world = load_input(input->string()).world;
    const RoadNetwork& network = world.map->network;
    const crowd::Streetscape streets(world);
    size_t usable = 0;
    for (const crowd::Crosswalk& it : streets.crosswalks()) usable += it.is_usable() ? 1 : 0;
    CHECK(usable > network.crossings.size() / 2);
    for (uint32_t lane = 0; lane < network.lanes.size(); ++lane) {
        if (network.roads[network.lanes[lane].road].layer != 0) continue;
        const auto is_on_lane = [&](uint32_t span) { return network.crossing_spans[span].lane == lane; };
        // Metre by metre, but for its ends, which the crossings of its junctions may touch.
        const Path& path = network.lanes[lane].path;
        for (int metres = 3; metres + 4 < path.length; ++metres) {
            const Point from = network.point_at(path, metres);
            const Point to = network.point_at(path, metres + 1);
            streets.for_each_crosswalk(
                Box::spanning(from, to), [&](const crowd::Crosswalk& it, uint32_t index) {
                    if (segment_crossing(it.a, it.b, from, to))
                        CHECK(std::ranges::any_of(network.crossings[index].spans, is_on_lane));
                });
        }
    }
}

TEST_CASE("among thousands of walkers no vehicle stands for five minutes, or touches one", "[.long][real]") {
    const auto [name, walkers] = GENERATE(
        table<std::string, double>({{"town", 2500}, {"helsinki.osm.pbf", 5000}, {"portland.osm.pbf", 5000}}));
    const auto input = name == "town" ? std::filesystem::path(name) : real_input("maps/" + name);
    if (!input) return;
    Simulation simulation =
        on_the_cpu(input->string(),
                   {{"dt", 0.1}, {"walkers.count", walkers}, {"boids.count", 0.0}, {"lizards.count", 0.0}});
    CHECK_THAT(run_checked(simulation, 1200), kNoFault);
    CHECK(figure_of(simulation, "traffic.longest_stop_seconds") < 300);
}

}  // namespace throng::test
