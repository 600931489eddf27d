// SUMO's districts, rerouters, detectors, options and paths.
#include <cstdlib>

#include "maps/sumo_scene.hpp"

namespace throng::test {
namespace {

/// The ids of the edges that a trip must pass.
std::string waypoints_of(const SumoScene& scene) {
    const SumoScenario scenario = scene.read();
    const Departure& trip = scenario.traffic.departures.at(0);
    std::string ids;
    for (const uint32_t road :
         trip.via.empty() ? scenario.traffic.routes.at(trip.routes.at(0).index) : trip.via)
        ids += (ids.empty() ? "" : " ") + scenario.world.map->network.id_of(road);
    return ids;
}

std::string rerouter_with(std::string_view edges, std::string_view closing) {
    return fmt::format(
        "<rerouter id='r' edges='{}'><interval begin='100' end='300'>"
        "<closingReroute id='short' {}/></interval></rerouter>",
        edges, closing);
}

constexpr std::string_view kEveryMinute =
    "<route id='r' edges='in short out'/><flow id='f' route='r' begin='0' period='60' number='7'/>";

/// For each vehicle of kEveryMinute: whether it went the long way, or stood for long.
std::string ways_of(const SumoOutcome& outcome) {
    std::string ways;
    for (const auto& [name, journey] : outcome.journeys) {
        const char moving = journey.trip.distance > 1400 ? 'L' : '.';
        ways += journey.trip.waiting > 20 ? 'W' : moving;
    }
    return ways;
}

}  // namespace

TEST_CASE("A trip between districts or junctions takes the quickest pair of their edges") {
    const auto [attributes, edges] = GENERATE(
        table<std::string, std::string>({{"fromTaz='west' toTaz='east'", "short out"},
                                         {"from='in' toTaz='middle'", "in short"},
                                         {"fromTaz='west' to='up'", "down up"},
                                         {"fromTaz='west' via='up' toTaz='east'", "down up out"},
                                         {"from='in' to='out' fromTaz='west' toTaz='middle'", "in out"},
                                         {"fromJunction='A' toJunction='C'", "in short"},
                                         {"fromJunction='B' toJunction='D'", "down"}}));
    CAPTURE(attributes);
    const SumoScene scene{
        .routes = "<trip id='t' depart='0' " + attributes + "/>",
        .additions =
            "<taz id='west'><tazSource id='in' weight='9'/><tazSource id='down' weight='1'/>"
            "<tazSource id='short' weight='1'/></taz><taz id='middle' edges='up short'/>",
        .net_elements = "<taz id='east' edges='out'/>"};
    CHECK(waypoints_of(scene) == edges);
    CHECK(scene.warnings().empty());
}

TEST_CASE("A district's trip keeps to the edges of its class, and its flow arrives") {
    const SumoScene scene{.routes = "<flow id='f' fromJunction='B' toJunction='C' number='3' period='9'/>",
                          .short_attributes = "allow='bus'"};
    CHECK(waypoints_of(scene) == "down up");
    CHECK(scene.run(100).journeys.size() == 3);
}

TEST_CASE("A rerouter sends those who pass it round a closed edge, during its interval") {
    // The second vehicle is just past the edge's start when that closes.
    const auto [signs, closing, ways] = GENERATE(table<std::string, std::string, std::string>(
        {{"in", "", "..LLL.."}, {"out", "", "......."}, {"in", "disallow='all'", "..LLL.."}}));
    CAPTURE(signs, closing);
    CHECK(ways_of(SumoScene{std::string(kEveryMinute), rerouter_with(signs, closing)}.run(520)) == ways);
}

TEST_CASE("A closed edge lets its allowed classes through, and without a ban those who have no other way") {
    const std::string bus =
        "<vType id='b' vClass='bus'/><trip id='g' type='b' from='in' to='short' depart='150'/>";
    const SumoOutcome allowed =
        SumoScene{std::string(kEveryMinute) + bus, rerouter_with("in", "allow='bus'")}.run(520);
    CHECK(ways_of(allowed) == "..LLL...");
    CHECK_THAT(allowed.warnings, mentions("edge 'short' is closed to only some"));

    const std::string to_it = "<trip id='t' from='in' to='short' depart='200'/>";
    CHECK(ways_of(SumoScene{to_it, rerouter_with("in", "")}.run(400)) == ".");
    CHECK(ways_of(SumoScene{to_it, rerouter_with("in", "disallow='passenger'")}.run(400)) == "W");
}

TEST_CASE("Detectors are read with their places, times and files") {
    const SumoScene scene{
        .routes = "<vType id='a'/><vType id='b'/>",
        .additions =
            "<e1Detector id='loop' lane='in_0' pos='-10' freq='60' file='out/a.xml' vTypes='b'/>"
            "<laneAreaDetector id='on' lane='in_0' pos='350' length='200' file='other\\a.xml'/>"
            "<laneAreaDetector id='back' lane='out_0' endPos='50' length='200' file='NUL'/>"
            "<e2Detector id='listed' lanes='in_0 down_0' pos='10' endPos='20' file='out/a.xml'/>"
            "<edgeData id='all' file='../../e.xml' begin='30' end='90' excludeEmpty='true'/>",
        .options = "<tripinfo-output value='/somewhere/trips%20one.xml'/>"};
    const Measurements read = scene.read().traffic.measurements;
    CHECK(scene.warnings().empty());
    CHECK(read.tripinfo_file == "trips one.xml");
    REQUIRE(read.detectors.size() == 5);
    using Indices = std::vector<uint32_t>;
    const auto place_of = [&](size_t i) {
        const Detector& it = read.detectors[i];
        return std::tuple(it.lanes, std::round(it.position), std::round(it.end_position), it.file);
    };
    CHECK(place_of(0) == std::tuple(Indices{0}, 390.0F, 0.0F, "a.xml"));
    // A junction takes up 30 m.
    CHECK(place_of(1) == std::tuple(Indices{0, 1}, 350.0F, 120.0F, "2-a.xml"));
    CHECK(place_of(2) == std::tuple(Indices{1, 2}, 280.0F, 50.0F, ""));
    CHECK(place_of(3) == std::tuple(Indices{0, 3}, 10.0F, 20.0F, "a.xml"));
    CHECK(read.detectors[0].period == 60);
    CHECK(read.detectors[0].types == Indices{2});
    const Detector& data = read.detectors[4];
    CHECK(std::tuple(data.kind, data.begin, data.end, data.omits_empty, data.file) ==
          std::tuple(DetectorKind::EdgeData, 30.0, 90.0, true, "e.xml"));
}

TEST_CASE("A fault in what a scenario can run without is a warning that names its place") {
    const auto [additions, message] = GENERATE(table<std::string, std::string>(
        {{"<inductionLoop id='d' lane='x' pos='1'/>", "there is no lane 'x'; the detector is left out"},
         {"<e2Detector id='d' lanes='in_0 out_0'/>", "lane 'out_0' does not follow"},
         {"<edgeData id='d' period='0'/>", "period=\"0\" of <edgeData> must be from"},
         {"<taz id='z' edges='x'/>", "there is no edge 'x'; the district is left out"},
         {"<trip id='z' depart='0' fromTaz='y' to='out'/>",
          "there is no junction or district 'y'; the trip is left out"},
         {"<trip id='z' depart='0' fromJunction='E' to='out'/>", "no edge leads from 'E'"},
         {"<rerouter id='r' edges='x'/>", "there is no edge 'x'"},
         {"<include href='gone.xml'/>", "there is no file"},
         {"<tlLogic id='T'><phase duration='9' state='G' next='1'/></tlLogic>",
          "'1' in next of <phase> is no phase"}}));
    const SumoScene scene{"<trip id='t' depart='0' from='in' to='out'/>", additions};
    CHECK_THAT(scene.warnings(), mentions("s.add.xml:1: " + message));
    CHECK(scene.read().traffic.departures.size() == 1);
}

TEST_CASE("Two trips of one name both run, with a warning") {
    const SumoScene scene{
        "<trip id='t' depart='0' from='in' to='out'/>\n<trip id='t' depart='5' from='in' to='up'/>"};
    CHECK_THAT(scene.warnings(), mentions("s.rou.xml:2: there is already a vehicle 't'"));
    CHECK(scene.read().traffic.departures.size() == 2);
}

TEST_CASE("An interval gives its flows their times, and ends them") {
    // The numbers that SUMO 1.15 sends off.
    const auto [attributes, count] = GENERATE(table<std::string, size_t>({{"number='4'", 4},
                                                                          {"period='40'", 3},
                                                                          {"period='60' number='4'", 2},
                                                                          {"begin='150' number='2'", 2}}));
    CAPTURE(attributes);
    const SumoOutcome outcome = SumoScene{"<interval begin='100' end='200'><flow id='f' from='in' to='in' " +
                                          attributes + "/></interval>"}
                                    .run(400);
    CHECK(outcome.journeys.size() == count);
    for (const auto& [name, journey] : outcome.journeys) CHECK(journey.trip.depart == Approx(150).margin(50));
}

TEST_CASE("A random flow meets its number, and a probability is drawn once a step") {
    CHECK(
        SumoScene{"<flow id='f' from='in' to='in' probability='0.1' number='7'/>"}.run(400).journeys.size() ==
        7);
    const SumoOutcome sure =
        SumoScene{.routes = "<flow id='f' from='in' to='in' probability='1' end='20' departLane='free'/>",
                  .lanes = 4}
            .run(60);
    REQUIRE(sure.journeys.size() == 20);
    for (int i = 0; i < 20; ++i) CHECK(sure[fmt::format("f.{}", i)].trip.depart == i);
}

TEST_CASE("The option scale thins or multiplies vehicles and flows alike") {
    const double scale = GENERATE(0.5, 2.5);
    std::string routes = "<flow id='f' from='out' to='out' end='200' number='10'/>";
    for (int i = 0; i < 10; ++i)
        routes += fmt::format("<trip id='t{}' depart='{}' from='in' to='in'/>", i, 20 * i);
    const SumoScene scene{.routes = routes, .options = fmt::format("<scale value='{}'/>", scale)};
    CHECK(static_cast<double>(scene.run(260).journeys.size()) == 20 * scale);
}

TEST_CASE("Paths may hold variables and escapes, and additional files routes and other files") {
    const ScratchFolder folder;
    std::filesystem::create_directory(folder.path() / "my files");
    folder.write("my files/s.net.xml", SumoScene{}.net());
    folder.write("my files/100%20.xml",
                 "<additional><include href='more.xml'/><vehicle id='v' route='r' depart='0'/></additional>");
    folder.write("my files/more.xml",
                 "<additional><routes><route id='r' edges='in short'/></routes></additional>");
    const std::string path = folder.write("s.sumocfg",
                                          "<configuration><n value='my%20files/s.net.xml'/><a "
                                          "value='${THRONG_TEST_FOLDER}/100%20.xml'/></configuration>");
    CHECK_THROWS_WITH(read_sumo(path), mentions("the variable in its name is not set"));
    setenv("THRONG_TEST_FOLDER", (folder.path() / "my files").c_str(), 1);
    const SumoScenario scenario = read_sumo(path);
    unsetenv("THRONG_TEST_FOLDER");
    CHECK(scenario.traffic.departures.size() == 1);
    CHECK(scenario.files.size() == 4);
}

TEST_CASE("Rerouters and detectors past their limits are left out, with a warning") {
    const auto repeated = [](size_t count, std::string_view pattern) {
        std::string text;
        for (size_t i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i);
        return text;
    };
    SECTION("edges") {
        const SumoScene scene{.additions = rerouter_with(repeated(10'001, "in "), "")};
        CHECK(scene.read().traffic.diversions.empty());
        CHECK_THAT(scene.warnings(), mentions("limit of 10000 edges"));
    }
    SECTION("intervals") {
        const std::string intervals =
            repeated(10'001, "<interval begin='{0}' end='{0}.5'><closingReroute id='short'/></interval>");
        const SumoScene scene{.additions = "<rerouter id='r' edges='in'>" + intervals + "</rerouter>"};
        CHECK(scene.read().traffic.diversions.size() == 10'000);
        CHECK_THAT(scene.warnings(), mentions("limit of 10000 intervals"));
    }
    SECTION("types") {
        const SumoScene scene{
            .routes =
                "<vTypeDistribution id='all'>" + repeated(2000, "<vType id='t{}'/>") + "</vTypeDistribution>",
            .additions =
                repeated(5001, "<e1Detector id='d{}' lane='in_0' pos='1' file='NUL' vTypes='all'/>")};
        CHECK(scene.read().traffic.measurements.detectors.size() == 5000);
        CHECK_THAT(scene.warnings(), mentions("limit of 10000000 types"));
    }
}

TEST_CASE("A file that includes itself is stopped at the limit") {
    const ScratchFolder folder;
    folder.write("loop.xml", "<additional><include href='loop.xml'/><include href='loop.xml'/></additional>");
    const SumoScenario scenario =
        read_sumo(SumoScene{.additions = "<include href='loop.xml'/>"}.write_into(folder));
    CHECK_THAT(scenario.world.map->report.warnings.at(0), mentions("past the limit of 8 deep"));
}

TEST_CASE("A stop is off the road in a parking area, or if it says so") {
    const TrafficSetup traffic =
        SumoScene{
            "<trip id='t' depart='0' from='in' to='out'><stop lane='in_0' parking='true'/><stop "
            "parkingArea='p'/>"
            "<stop lane='out_0'/></trip>",
            "<parkingArea id='p' lane='short_0'/>"}
            .read()
            .traffic;
    const std::vector<VehicleStop>& stops = traffic.departures.at(0).stops;
    CHECK(std::tuple(stops.at(0).parking, stops.at(1).parking, stops.at(2).parking) ==
          std::tuple(true, true, false));
}

TEST_CASE("A plain SUMO run sounds no horns") {
    CHECK_FALSE(load_input(SumoScene{}.write_into(ScratchFolder())).params.traffic.horns);
}

}  // namespace throng::test
