#include <algorithm>

#include "io/input.hpp"
#include "io/sumo/read_sumo.hpp"
#include "maps/osm_scene.hpp"
#include "support/files.hpp"
#include "world/network_oracle.hpp"

namespace throng::test {
namespace {

/// A road from the west and one from the south cross at (0, 0). The first has a pavement as its lane 0. The
/// junction lists the southern lane first, so that its table is not in the order of the file.
constexpr std::string_view kCrossingNet = R"(<net>
<location netOffset="-500000,-5000000" projParameter="+proj=utm +zone=32 +ellps=WGS84"/>
<edge id=":C_0" function="internal"><lane id=":C_0_0" speed="9" length="10" shape="0,-5 0,5"/></edge>
<edge id=":C_1" function="internal"><lane id=":C_1_0" speed="8" length="4" shape="-5,0 -1,0"/></edge>
<edge id=":C_2" function="internal"><lane id=":C_2_0" speed="7" length="6" shape="-1,0 5,0"/></edge>
<edge id="w" from="W" to="C" type="highway.primary" name="West Road">
  <lane id="w_0" allow="pedestrian" speed="2" length="100" shape="-105,-3 -5,-3"/>
  <lane id="w_1" disallow="pedestrian truck" speed="14" length="100" shape="-105,0 -5,0"/></edge>
<edge id="e" from="C" to="E"><lane id="e_0" speed="14" length="100" shape="5,0 105,0"/></edge>
<edge id="s" from="S" to="C"><lane id="s_0" speed="14" length="100" shape="0,-105 0,-5"/></edge>
<edge id="n" from="C" to="N"><lane id="n_0" speed="14" length="400" shape="0,5,2 0,105,3"/></edge>
<tlLogic id="T" type="static" offset="4"><phase duration="20" state="Gr"/><phase duration="10" state="gG"/></tlLogic>
<junction id="C" type="priority" x="0" y="0" incLanes="s_0 w_0 w_1" shape="-5,5 5,5 5,-5 -5,-5">
  <request index="0" response="10" foes="10"/><request index="1" response="00" foes="01"/></junction>
<junction id="W" x="-105" y="0"/><junction id="E" x="105" y="0"/><junction id="S" x="0" y="-105"/><junction id="N" x="0" y="105"/>
<connection from="w" to="e" fromLane="1" toLane="0" via=":C_1_0" dir="s" state="M" WEST/>
<connection from="s" to="n" fromLane="0" toLane="0" via=":C_0_0" dir="s" state="s" keepClear="0" SOUTH/>
<connection from=":C_1" to="e" fromLane="0" toLane="0" via=":C_2_0"/>
<prohibition prohibitor="w->e" prohibited="s->n"/>
</net>)";

struct SumoFiles {
    std::string routes;
    std::string additions;
    std::string options;
    bool signalled = false;

    SumoScenario read() const { return read_sumo(write_into(ScratchFolder())); }

    std::string write_into(const ScratchFolder& folder) const {
        std::string net(kCrossingNet);
        net.replace(net.find("WEST"), 4, signalled ? "tl='T' linkIndex='0'" : "");
        net.replace(net.find("SOUTH"), 5, signalled ? "tl='T' linkIndex='1'" : "");
        folder.write("a b.net.xml.gz", gzipped(net));
        folder.write("a.rou.xml", "<routes>\n" + routes + "</routes>");
        folder.write("a.add.xml", "<additional>" + additions + "</additional>");
        return folder.write(
            "a.sumocfg",
            "<configuration><input><net-file value='a b.net.xml.gz'/><route-files value='a.rou.xml'/>"
            "<additional-files value='a.add.xml'/></input>" +
                options + "</configuration>");
    }
};

/// The times at which a flow of fixed period departs.
std::vector<double> times_of(const Departure& flow) {
    std::vector<double> times;
    for (int i = 0; flow.time + i * flow.period < flow.end; ++i) times.push_back(flow.time + i * flow.period);
    return times;
}

}  // namespace

TEST_CASE("A SUMO network keeps its lanes, permissions and right of way") {
    const SumoScenario scenario = SumoFiles{}.read();
    const RoadNetwork& network = scenario.world.map->network;
    CHECK(structure_faults(network) == kNoFaults);
    CHECK(scenario.world.map->report.warnings.empty());
    CHECK(network.describe_road(0) == "West Road (road w)");
    CHECK(network.lanes[0].allowed == mask_of(VehicleClass::Pedestrian));
    CHECK(network.lanes[1].allowed ==
          (kAllClasses & ~mask_of(VehicleClass::Pedestrian, VehicleClass::Truck, VehicleClass::Ignoring)));
    CHECK(network.lanes[4].path.length == Approx(400));
    REQUIRE(network.movements.size() == 2);
    const Movement& west = network.movements[0];
    const Movement& south = network.movements[1];
    CHECK(west.path.length == Approx(10));
    CHECK(west.speed_limit == 7);
    CHECK(south.control == Control::StopSign);
    CHECK(network.rules_of(0).waits_inside);
    CHECK_FALSE(network.rules_of(1).waits_inside);
    CHECK(network.rules_of(0).keep_clear);
    CHECK_FALSE(network.rules_of(1).keep_clear);
    CHECK(network.conflicts_of(south)[0].yields);
    CHECK_FALSE(network.conflicts_of(west)[0].yields);
    // Zone 32's meridian is 9° east, and 5,000 km up it lies at 45.1535° north.
    CHECK(scenario.world.map->projection->to_lat_lon({0, 0}).lon == Approx(9));
    CHECK(scenario.world.map->projection->to_lat_lon({0, 0}).lat == Approx(45.1535).margin(1e-4));
}

TEST_CASE("SUMO's signal programs run, and the last one loaded counts") {
    const World built_in = SumoFiles{.signalled = true}.read().world;
    const RoadNetwork& network = built_in.map->network;
    CHECK(network.plans.at(0).offset == 4);
    CHECK(network.plans[0].phases.at(1).aspects == std::vector{Aspect::Permissive, Aspect::Green});
    CHECK(network.conflicts_of(network.movements[0])[0].yields);

    const World added =
        SumoFiles{
            .additions =
                "<tlLogic id='T' type='actuated'><phase duration='9' minDur='5' "
                "maxDur='30' state='ry'/><phase duration='9' minDur='5' state='Gr' next='1 0'/></tlLogic>",
            .signalled = true}
            .read()
            .world;
    const SignalPlan& plan = added.map->network.plans.at(0);
    CHECK(plan.actuated);
    CHECK(plan.phases.at(0).max_duration == 30);
    CHECK(plan.phases.at(1).max_duration > 86'400);
    CHECK(plan.phases[1].next == std::vector<uint32_t>{1, 0});
}

TEST_CASE("A signal's state s asks for a stop, unless the link also has a permissive green") {
    const auto [other_state, stops] = GENERATE(table<std::string, bool>({{"rG", true}, {"rg", false}}));
    const World world =
        SumoFiles{.additions = "<tlLogic id='T'><phase duration='9' state='Gs'/><phase duration='9' state='" +
                               other_state + "'/></tlLogic>",
                  .signalled = true}
            .read()
            .world;
    CHECK_FALSE(world.map->network.rules_of(0).stops_first);
    CHECK(world.map->network.rules_of(1).stops_first == stops);
}

TEST_CASE("Vehicle types start from the defaults of their class") {
    const TrafficSetup traffic =
        SumoFiles{R"x(<vType id="b" vClass="bus" accel="0.9" speedFactor="normc(1.2,0.2,0.5,2)"/>
        <vTypeDistribution id="mix" vTypes="b"><vType id="l" vClass="truck" probability="3"/></vTypeDistribution>
        <trip id="1" type="mix" depart="0" from="s" to="n"/><trip id="2" depart="0" from="s" to="n"/>)x"}
            .read()
            .traffic;
    REQUIRE(traffic.types.size() == 3);
    CHECK(traffic.types[0].length == 12);
    CHECK(traffic.types[0].acceleration == Approx(0.9));
    CHECK(traffic.types[0].speed_factor == Approx(1.2));
    CHECK(traffic.types[1].length == Approx(7.1));
    CHECK(traffic.types[2].max_speed == Approx(VehicleType{}.max_speed).epsilon(1e-3));
    CHECK(traffic.departures.at(0).types.at(1).weight == 3);
    for (const std::string_view name : kVehicleClassNames) {
        const TrafficSetup one =
            SumoFiles{"<vType id='t' vClass='" + std::string(name) + "'/>"}.read().traffic;
        CHECK(kVehicleClassNames.at(static_cast<size_t>(one.types.at(0).vehicle_class)) == name);
    }
}

TEST_CASE("Flows depart at the times that SUMO gives them") {
    const auto [attributes, times] = GENERATE(
        table<std::string, std::vector<double>>({{"begin='100' end='130' period='10'", {100, 110, 120}},
                                                 {"begin='100' end='120' number='4'", {100, 105, 110, 115}},
                                                 {"begin='100' number='2' vehsPerHour='60'", {100, 160}},
                                                 {"begin='0' end='0:02:10' period='40'", {120}},
                                                 {"period='150'", {100, 250}}}));
    CAPTURE(attributes);
    const SumoScenario scenario =
        SumoFiles{
            "<flow id='f' from='s' to='n' " + attributes + "/><trip id='early' depart='99' from='s' to='n'/>",
            "", "<time><begin value='100'/><end value='400'/><step-length value='0.5'/></time>"}
            .read();
    REQUIRE(scenario.traffic.departures.size() == 1);
    CHECK(times_of(scenario.traffic.departures[0]) == times);
    CHECK(scenario.step_length == 0.5);
}

TEST_CASE("A scenario whose vehicles all depart too early stays empty, and says so") {
    const ScratchFolder folder;
    const SumoFiles files{"<trip id='1' depart='5' from='s' to='n'/>", "", "<begin value='100'/>"};
    const Scenario scenario = load_input(files.write_into(folder));
    CHECK(scenario.params.traffic.vehicles + scenario.params.boids.count == 0);
    CHECK_THAT(scenario.warnings.back(), mentions("no vehicle departs"));
}

TEST_CASE("Routes, their distributions, stops and timetables") {
    const TrafficSetup traffic =
        SumoFiles{R"x(<route id="r" edges="s n"><stop busStop="halt" until="50"/></route>
        <routeDistribution id="d"><route edges="w e" probability="0.25"/><route edges="s n" probability="0.75"/></routeDistribution>
        <flow id="line" route="r" begin="10" end="100" period="60"/>
        <flow id="any" route="d" end="100" period="exp(0.2)"/>
        <vehicle id="v" depart="5" departLane="1" departPos="-10" departSpeed="max" arrivalPos="30">
          <route edges="w e"/><stop lane="e_0" endPos="20" duration="15"/></vehicle>)x",
                  R"(<busStop id="halt" lane="n_0" startPos="80" endPos="100"/>)"}
            .read()
            .traffic;
    REQUIRE(traffic.departures.size() == 4);
    CHECK(traffic.departures[1].id == "line.1");
    CHECK(traffic.departures[1].stops.at(0).until == 120);
    CHECK(traffic.departures[1].stops[0].position == Approx(100));
    CHECK(traffic.departures[2].rate == 0.2);
    CHECK(traffic.departures[2].routes.at(1).weight == 0.75F);
    const Departure& vehicle = traffic.departures[3];
    CHECK(traffic.routes.at(vehicle.routes.at(0).index) == std::vector<uint32_t>{0, 1});
    CHECK(vehicle.lane == 1);
    CHECK(vehicle.position == Approx(90));
    CHECK(vehicle.arrival_position == Approx(30));
    CHECK(vehicle.stops.at(0).duration == 15);
}

TEST_CASE("What is not supported is named once") {
    const SumoScenario scenario =
        SumoFiles{
            "<person id='a'/>\n<person id='b'/>\n<vType id='t' lcSpeedGain='2' color='red'/>"
            "<trip id='z' depart='0' fromXY='0,0' toXY='9,9'/>"}
            .read();
    REQUIRE(scenario.world.map->report.warnings.size() == 1);
    CHECK_THAT(scenario.world.map->report.warnings[0],
               mentions("a.rou.xml: not supported, and ignored: <person> (line 2), lcSpeedGain of <vType> "
                        "(line 4), trips between coordinates"));
}

TEST_CASE("A few lines that stand for more demand than the limits allow are refused") {
    std::string doubling = "<vType id='t0'/>";
    for (int i = 0; i < 40; ++i)
        doubling += fmt::format("<vTypeDistribution id='t{1}' vTypes='t{0} t{0}'/>", i, i + 1);
    CHECK_THROWS_WITH(SumoFiles{doubling}.read(), mentions("limit of 1000000 members"));
    CHECK_THROWS_WITH(
        SumoFiles{"<flow id='f' from='s' to='n' period='0.001'><stop lane='n_0' until='9'/></flow>"}.read(),
        mentions("limit of 5000000 vehicles"));
}

TEST_CASE("A SUMO network is no wider than any other map") {
    const ScratchFolder folder;
    CHECK_THROWS_WITH(read_sumo(folder.write("a.net.xml", R"(<net>
        <edge id="e" from="a" to="b"><lane id="e_0" speed="9" length="9" shape="0,0 3e7,0"/></edge>
        <junction id="a" x="0" y="0"/><junction id="b" x="3e7" y="0"/></net>)")),
                      mentions("30000 km across"));
}

TEST_CASE("A bad SUMO file is refused with its name, its line and the cause") {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"<trip id='1' depart='0' from='x' to='n'/>", "there is no edge 'x'"},
        {"<route id='r' edges='w n'/>", "no connection leads from edge 'w' to 'n'"},
        {"<vehicle id='1' depart='0' route='r'/>", "there is no route 'r'"},
        {"<vehicle id='1' depart='0'/>", "<vehicle> '1' needs a route"},
        {"<trip id='1' depart='soon' from='s' to='n'/>", "depart=\"soon\" of <trip> is no number"},
        {"<trip id='1' depart='0' departLane='3' from='s' to='n'/>",
         "departLane=\"3\" of <trip> must be from 0 to 0"},
        {"<flow id='1' from='s' to='n' period='0'/>", "period=\"0\" of <flow> must be from"},
        {"<flow id='1' from='s' to='n'/>", "flow '1' needs a period"},
        {"<flow id='1' from='s' to='n' number='1.5'/>", "number=\"1.5\" is no whole number"},
        {"<flow id='1' from='s' to='n' period='5' vehsPerHour='9'/>", "flow '1' takes only one of"},
        {"<vType id='t' length='nan'/>", "length=\"nan\" of <vType> is no number"},
        {"<vType id='t'/><vType id='t'/>", "there is already a vehicle type 't'"},
        {"<vType id='t'", "the XML is damaged"}};
    for (const auto& [routes, message] : cases)
        CHECK_THROWS_WITH(SumoFiles{routes}.read(), mentions("a.rou.xml:2: " + message));
    CHECK_THROWS_WITH((SumoFiles{.options = "<r value='gone.xml'/>"}.read()),
                      mentions("a.sumocfg:1: there is no file"));
    CHECK_THROWS_WITH((SumoFiles{.additions = "<tlLogic id='T'><phase duration='9' state='G'/></tlLogic>",
                                 .signalled = true}
                           .read()),
                      mentions("no state for its link 1"));
}

}  // namespace throng::test
