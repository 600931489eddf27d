#include <fmt/core.h>

#include <algorithm>

#include "io/osm/driving_side.hpp"
#include "maps/osm_scene.hpp"

namespace throng::test {
namespace {

using Ids = std::vector<int64_t>;
using Ways = std::set<int64_t>;
using Controls = std::set<Control>;

/// Way 1 runs east, beside an ordinary street.
World street_with(const std::string& tags) {
    OsmScene scene;
    scene.way({{0, 0}, {300, 0}}, "highway=secondary," + tags);
    scene.way({{0, 100}, {300, 100}}, "highway=secondary");
    return scene.read();
}

/// The counts of lanes to the east and to the west.
std::pair<uint32_t, uint32_t> lanes_with(const std::string& tags) {
    const World world = street_with(tags);
    const RoadNetwork& network = world.map->network;
    std::pair<uint32_t, uint32_t> lanes;
    for (const Road& road : roads_of(world, 1)) {
        (network.junctions[road.to].centre.x > network.junctions[road.from].centre.x ? lanes.first
                                                                                     : lanes.second) =
            road.lanes.count;
    }
    return lanes;
}

size_t count_of(const World& world, JunctionControl control) {
    return std::ranges::count(world.map->network.junctions, control, &Junction::control);
}

}  // namespace

TEST_CASE("Speed limits are read in each of their forms") {
    const auto [text, kilometres_an_hour] = GENERATE(table<std::string, double>({{"70", 70},
                                                                                 {"30 mph", 48.28},
                                                                                 {"30mph", 48.28},
                                                                                 {"60 km/h", 60},
                                                                                 {"50; 40", 40},
                                                                                 {"DE:urban", 50},
                                                                                 {"DE:rural", 100},
                                                                                 {"DE:zone30", 30},
                                                                                 {"GB:nsl_single", 96.56},
                                                                                 {"none", 130},
                                                                                 {"walk", 7}}));
    CAPTURE(text);
    CHECK(roads_of(street_with("maxspeed=" + text), 1).at(0).speed_limit * 3.6 ==
          Approx(kilometres_an_hour).margin(0.01));
}

TEST_CASE("A limit that is missing or senseless gives way to the class's, and the report says so") {
    const World world =
        street_with("maxspeed=" + GENERATE(as<std::string>(), "fast", "0", "-50", "nan", "1e99"));
    CHECK(roads_of(world, 1).at(0).speed_limit == Approx(50 / 3.6));
    CHECK(noted(world, "limit that is not understood") == Ids{1});
    CHECK(noted(world, "no speed limit") == Ids{2});
}

TEST_CASE("One-ways and counts of lanes") {
    const auto [tags, east, west] =
        GENERATE(table<std::string, uint32_t, uint32_t>({{"", 1, 1},
                                                         {"oneway=yes", 1, 0},
                                                         {"oneway=-1,lanes=2", 0, 2},
                                                         {"lanes=4", 2, 2},
                                                         {"oneway=yes,lanes=1;2", 1, 0},
                                                         {"lanes=3,lanes:forward=2", 2, 1},
                                                         {"lanes=5,lanes:both_ways=1", 2, 2},
                                                         {"lanes=0", 1, 1},
                                                         {"lanes=900", 1, 1},
                                                         {"access=private", 0, 0},
                                                         {"motor_vehicle=no", 0, 0},
                                                         {"access=no,motorcar=yes", 1, 1},
                                                         {"access=destination", 1, 1}}));
    CAPTURE(tags);
    CHECK(lanes_with(tags) == std::pair(east, west));
}

TEST_CASE("Access tags keep classes off a road or a lane") {
    const auto allows = [](const World& world, uint32_t lane, VehicleClass vehicle_class) {
        return (world.map->network.lanes[roads_of(world, 1).at(0).lanes.first + lane].allowed &
                mask_of(vehicle_class)) != 0;
    };
    const World no_lorries = street_with("oneway=yes,hgv=no");
    CHECK(allows(no_lorries, 0, VehicleClass::Bus));
    CHECK_FALSE(allows(no_lorries, 0, VehicleClass::Truck));
    const World bus_lane = street_with("oneway=yes,lanes=2,bus:lanes=|designated");
    CHECK(allows(bus_lane, 0, VehicleClass::Bus));
    CHECK_FALSE(allows(bus_lane, 0, VehicleClass::Passenger));
    CHECK(allows(bus_lane, 1, VehicleClass::Passenger));
}

TEST_CASE("Lanes take the turns that their arrows show, or else those of their place") {
    using Turns = std::vector<std::set<Turn>>;
    const auto turns_with = [](const std::string& tags) {
        OsmScene scene;
        scene.way({{-150, 0}, {0, 0}}, "highway=primary,oneway=yes,lanes=3," + tags);
        for (const Point end : {Point(150, 0), Point(0, 150), Point(0, -150)})
            scene.way({{0, 0}, end}, "highway=primary,oneway=yes,lanes=3");
        const World world = scene.read();
        Turns turns(3);
        for (const Movement& movement : world.map->network.movements)
            turns.at(movement.from - roads_of(world, 1)[0].lanes.first).insert(movement.turn);
        return turns;
    };
    CHECK(turns_with("turn:lanes=left|left;through|right") ==
          Turns{{Turn::Right}, {Turn::Straight, Turn::Left}, {Turn::Left}});
    CHECK(turns_with("") ==
          Turns{{Turn::Straight, Turn::Right}, {Turn::Straight}, {Turn::Straight, Turn::Left}});
}

TEST_CASE("Turn restrictions by a node") {
    const auto [tags, ways] =
        GENERATE(table<std::string, Ways>({{"restriction=no_left_turn", {1, 4}},
                                           {"restriction=only_left_turn", {2}},
                                           {"restriction:hgv=no_left_turn", {1, 2, 4}},
                                           {"restriction=no_left_turn,except=motorcar", {1, 2, 4}}}));
    OsmScene scene;
    scene.crossroads();
    scene.relation(fmt::format("w3=from,n{}=via,w2=to", scene.node({0, 0})), "type=restriction," + tags);
    const World world = scene.read();
    CHECK(ways_after(world, 3) == ways);
    CHECK(ways_after(world, 1) == Ways{2, 3, 4});
}

TEST_CASE("A restriction by a way bans the whole manoeuvre, and no part of it") {
    const double gap = GENERATE(20, 45);
    OsmScene scene;
    scene.way({{0, -150}, {0, 0}}, "highway=tertiary");
    scene.way({{0, 0}, {gap, 0}}, "highway=tertiary");
    scene.way({{gap, 0}, {gap, 150}}, "highway=tertiary");
    scene.way({{-150, 0}, {0, 0}}, "highway=tertiary");
    scene.way({{gap, 0}, {200, 0}}, "highway=tertiary");
    scene.relation("w1=from,w2=via,w3=to", "type=restriction,restriction=no_left_turn");
    const World world = scene.read();
    CHECK(ways_after(world, 1) == Ways{4, 5});
    CHECK(ways_after(world, 4) == Ways{1, 3, 5});
}

TEST_CASE("Signs and signals on an approach belong to its junction") {
    OsmScene scene;
    scene.crossroads();
    SECTION("a stop sign") {
        scene.node({15, 0}, "highway=stop,direction=backward");
        const World world = scene.read();
        CHECK(controls_after(world, 1) == Controls{Control::StopSign});
        CHECK(controls_after(world, 2) == Controls{Control::NoStop});
    }
    SECTION("but not one that faces away") {
        scene.node({15, 0}, "highway=stop,direction=forward");
        CHECK_FALSE(controls_after(scene.read(), 1).contains(Control::StopSign));
    }
    SECTION("give-way signs") {
        for (const double x : {-15, 15}) scene.node({x, 0}, "highway=give_way");
        const World world = scene.read();
        CHECK(controls_after(world, 3) == Controls{Control::GiveWay});
        CHECK(controls_after(world, 4) == Controls{Control::NoStop});
    }
    SECTION("an all-way stop") {
        scene.node({0, 0}, "highway=stop,stop=all");
        CHECK(count_of(scene.read(), JunctionControl::AllWayStop) == 1);
    }
    SECTION("signals") {
        for (const Point at : {Point(15, 0), Point(0, 15), Point(-15, 0)})
            scene.node(at, "highway=traffic_signals");
        const World world = scene.read();
        CHECK(world.map->network.plans.size() == 1);
        CHECK(controls_after(world, 4) == Controls{Control::Light});
    }
}

TEST_CASE("Two dual carriageways cross in one junction with one signal plan") {
    OsmScene scene;
    for (const double side : {1, -1}) {
        scene.way({{-200 * side, -7 * side},
                   {-7 * side, -7 * side},
                   {7 * side, -7 * side},
                   {200 * side, -7 * side}},
                  "highway=primary,oneway=yes");
        scene.way(
            {{7 * side, -200 * side}, {7 * side, -7 * side}, {7 * side, 7 * side}, {7 * side, 200 * side}},
            "highway=primary,oneway=yes");
        for (const double y : {-7, 7}) scene.node({7 * side, y}, "highway=traffic_signals");
    }
    const World world = scene.read();
    CHECK(count_of(world, JunctionControl::Light) == 1);
    CHECK(world.map->network.roads.size() == 8);
    CHECK(ways_after(world, 1) == Ways{2, 4});
    CHECK(noted(world, "merged into one junction").size() == 1);
}

TEST_CASE("Those who enter a roundabout give way to those on it") {
    OsmScene scene;
    std::vector<Point> ring;
    for (int i = 0; i <= 12; ++i) ring.push_back(direction(kTau * (i % 12) / 12) * 25.0);
    scene.way(ring, "highway=tertiary,junction=roundabout");
    for (const size_t i : {0, 4, 8}) scene.way({ring[i], ring[i] * 8.0}, "highway=primary");
    const World world = scene.read();
    CHECK(roads_of(world, 1).size() == 3);
    CHECK(controls_after(world, 1) == Controls{Control::NoStop});
    CHECK(controls_after(world, 2) == Controls{Control::GiveWay});
}

TEST_CASE("No way through a small roundabout crosses itself, whichever way round it is mapped") {
    const double turn = GENERATE(1, -1) * kTau;
    const double radius = GENERATE(4.5, 6.0);
    OsmScene scene;
    std::vector<Point> ring(13);
    for (int i = 0; i <= 12; ++i) ring[i] = direction(turn * (i % 12) / 12) * radius;
    scene.way(ring, "highway=residential,junction=roundabout");
    for (const size_t i : {0, 4, 8}) scene.way({ring[i], ring[i] * 30.0}, "highway=residential");
    const World world = scene.read();
    const RoadNetwork& network = world.map->network;
    int crossings = 0;
    for (const Movement& movement : network.movements) {
        const auto at = [&](int metres) {
            return network.point_at(movement.path, static_cast<float>(metres));
        };
        for (int late = 2; late + 1 < static_cast<int>(movement.path.length); ++late) {
            for (int early = 0; early + 1 < late; ++early)
                crossings += segment_crossing(at(early), at(early + 1), at(late), at(late + 1)) ? 1 : 0;
        }
    }
    CHECK(crossings == 0);
    CHECK(ways_after(world, 2).size() >= 2);
}

TEST_CASE("A slip road joins by a lane of its own, and a dropped lane leads on") {
    OsmScene scene;
    scene.way({{-400, 0}, {0, 0}}, "highway=motorway,lanes=3");
    scene.way({{0, 0}, {400, 0}}, "highway=motorway,lanes=3");
    scene.way({{400, 0}, {800, 0}}, "highway=motorway,lanes=2");
    scene.way({{-300, -80}, {-100, -20}, {0, 0}}, "highway=motorway_link");
    const World world = scene.read();
    CHECK(noted(world, "acceleration lane") == Ids{scene.node({0, 0})});
    CHECK(controls_after(world, 4) == Controls{Control::NoStop});
    CHECK(controls_after(world, 1) == Controls{Control::NoStop});
    const auto has_no_way_on = [](const Lane& lane) { return lane.movements.count == 0; };
    CHECK(std::ranges::count_if(world.map->network.lanes, has_no_way_on) == 1 + 2);
}

TEST_CASE("Bridges and tunnels cross without meeting") {
    const auto [tags, layer] = GENERATE(
        table<std::string, int>({{"bridge=yes", 1}, {"tunnel=yes", -1}, {"bridge=viaduct,layer=2", 2}}));
    OsmScene scene;
    scene.way({{-200, 0}, {200, 0}}, "highway=primary");
    scene.way({{0, -200}, {0, 200}}, "highway=primary," + tags);
    const World world = scene.read();
    CHECK(roads_of(world, 2).at(0).layer == layer);
    CHECK(ways_after(world, 1).empty());
}

TEST_CASE("A motorway that merges on a bridge takes no part in the signals beneath it") {
    OsmScene scene;
    scene.crossroads("highway=primary");
    scene.node({0, 0}, "highway=traffic_signals");
    scene.way({{-60, -60}, {14, 12}}, "highway=motorway,bridge=yes,lanes=3");
    scene.way({{-50, -62}, {14, 12}}, "highway=motorway_link,bridge=yes");
    scene.way({{14, 12}, {200, 198}}, "highway=motorway,lanes=3");
    scene.way({{14, 12}, {200, 150}}, "highway=motorway_link");
    const World world = scene.read();
    CHECK(controls_after(world, 5) == Controls{Control::NoStop});
    CHECK(ways_after(world, 3) == Ways{1, 2, 4});
}

TEST_CASE("Traffic keeps to the side of the country that the map lies in, unless told otherwise") {
    const auto kerb_is_north = [](LatLon origin, SideChoice choice) {
        OsmScene scene(origin);
        scene.way({{0, 0}, {300, 0}}, "highway=primary");
        const World world = scene.read({.driving_side = choice});
        const RoadNetwork& network = world.map->network;
        const Pose pose = network.pose_at(network.lanes[0].path, 50);
        return (pose.at.y > scene.place(world, {0, 0}).y) == (std::cos(pose.heading) > 0);
    };
    CHECK(kerb_is_north({52, -1}, SideChoice::Auto));
    CHECK_FALSE(kerb_is_north({48, 11}, SideChoice::Auto));
    CHECK_FALSE(kerb_is_north({52, -1}, SideChoice::Right));
    // Tokyo, Sydney, Mumbai, Nairobi, Dublin, Bangkok; then Seoul, Calais, Kigali, Manila, Chicago, Lhasa.
    for (const LatLon place :
         {LatLon{35.7, 139.7}, {-33.9, 151.2}, {19.1, 72.9}, {-1.3, 36.8}, {53.3, -6.3}, {13.8, 100.5}})
        CHECK(driving_side_at(place) == DrivingSide::Left);
    for (const LatLon place :
         {LatLon{37.6, 127}, {50.95, 1.85}, {-1.95, 30.1}, {14.6, 121}, {41.9, -87.6}, {29.7, 91.1}})
        CHECK(driving_side_at(place) == DrivingSide::Right);
}

TEST_CASE("Dead ends get a loop, cut roads an exit, and small islands are left out") {
    OsmScene scene;
    scene.way({{0, 0}, {600, 0}, {700, 0}, {800, 0}}, "highway=residential");
    scene.forget({800, 0});
    scene.way({{0, 300}, {50, 300}}, "highway=residential");
    const World world = scene.read();
    const RoadNetwork& network = world.map->network;
    REQUIRE(network.movements.size() == 1);
    CHECK(network.movements[0].turn == Turn::Back);
    CHECK(glm::distance(network.movements[0].path.origin, scene.place(world, {0, 0})) < 15);
    CHECK(noted(world, "missing or stray nodes") == Ids{1});
    CHECK(noted(world, "small islands") == Ids{2});
}

TEST_CASE("A bollard closes a street, and a footway across one makes a crossing") {
    OsmScene scene;
    scene.way({{0, 0}, {100, 0}, {200, 0}}, "highway=residential");
    scene.way({{200, 0}, {400, 0}}, "highway=residential");
    scene.way({{100, -30}, {100, 0}, {100, 30}}, "highway=footway");
    scene.node({200, 0}, "barrier=bollard");
    const World world = scene.read();
    CHECK(ways_after(world, 1).empty());
    CHECK(world.map->footways.size() == 1);
    REQUIRE(world.map->network.crossings.size() == 1);
    CHECK(world.map->network.crossings[0].spans.count == 2);
}

TEST_CASE("A multipolygon building has its courtyard, and a map needs no roads") {
    OsmScene scene;
    scene.way({{0, 0}, {60, 0}, {60, 60}}, "");
    scene.way({{0, 0}, {0, 60}, {60, 60}}, "");
    scene.way({{20, 20}, {40, 20}, {40, 40}, {20, 40}, {20, 20}}, "");
    scene.relation("w1=outer,w2=outer,w3=inner", "type=multipolygon,building=yes,building:levels=5");
    const World world = scene.read();
    REQUIRE(world.obstacles.buildings().size() == 1);
    CHECK(world.obstacles.buildings()[0].height == Approx(16));
    CHECK(world.obstacles.is_solid(scene.place(world, {10, 30})));
    CHECK_FALSE(world.obstacles.is_solid(scene.place(world, {30, 30})));
    CHECK_THAT(world.map->report.warnings.at(0), mentions("no roads"));
}

TEST_CASE("A badly drawn building is solid and has walls all round, and the report names the repair") {
    OsmScene scene;
    const auto relation = [&](const std::vector<Point>& one, const std::vector<Point>& other,
                              std::string_view members) {
        scene.way(one, "");
        scene.way(other, "");
        scene.relation(members, "type=multipolygon,building=yes");
    };
    const auto building = [&](const std::vector<Point>& points) { scene.way(points, "building=yes"); };
    std::string repair = "not closed";
    double area = 900;
    SECTION("a small gap") {
        building({{0, 0}, {30, 0}, {30, 30}, {0, 30}, {0, 0.02}});
    }
    SECTION("a side missing") {
        building({{0, 0}, {30, 0}, {30, 30}, {0, 30}});
    }
    SECTION("members that nearly meet") {
        relation({{0, 0}, {30, 0}, {30, 30}}, {{0, 0.05}, {0, 30}, {29.95, 30}}, "w1=outer,w2=outer");
    }
    SECTION("members of one ring in different roles") {
        relation({{0, 0}, {30, 0}, {30, 30}}, {{0, 0}, {0, 30}, {30, 30}}, "w1=outer,w2=inner");
    }
    SECTION("an overrun, after a lead-in") {
        building({{-9, -9}, {0, 0}, {30, 0}, {30, 30}, {0, 30}, {0, 0}, {30, 0}});
        repair = "past its start";
    }
    SECTION("twice round") {
        building({{0, 0}, {30, 0}, {30, 30}, {0, 30}, {0, 0}, {30, 0}, {30, 30}, {0, 30}, {0, 0}});
        repair = "past its start";
    }
    SECTION("a figure of eight with a node at its waist") {
        building({{0, 0}, {15, 15}, {30, 30}, {30, 0}, {15, 15}, {0, 30}, {0, 0}});
        repair = "crossed itself";
        area = 450;
    }
    SECTION("swapped roles") {
        relation({{0, 0}, {30, 0}, {30, 30}, {0, 30}, {0, 0}},
                 {{10, 10}, {20, 10}, {20, 20}, {10, 20}, {10, 10}}, "w1=inner,w2=outer");
        repair = "roles were wrong";
        area = 800;
    }
    const World world = scene.read();
    CHECK(noted(world, repair).size() == 1);
    CHECK(world.obstacles.is_solid(scene.place(world, {3, 15})));
    CHECK(world.obstacles.is_solid(scene.place(world, {27, 15})));
    double enclosed = 0;
    for (const Wall& wall : world.obstacles.building_walls()) enclosed += cross(wall.a, wall.b) / 2;
    CHECK(enclosed == Approx(area).margin(3));
}

TEST_CASE("A courtyard whose building lies outside the file does not become a building") {
    OsmScene scene;
    scene.crossroads();
    scene.way({{20, 20}, {40, 20}, {40, 40}, {20, 40}, {20, 20}}, "");
    scene.relation("w99=outer,w5=inner", "type=multipolygon,building=yes");
    CHECK(scene.read().obstacles.buildings().empty());
}

TEST_CASE("Degenerate geometry is repaired or left out") {
    OsmScene scene;
    scene.way({{0, 0}, {0, 0}, {100, 0}, {100, 0.001}, {100, 0.001}, {300, 0}}, "highway=residential");
    scene.way({{300, 0}, {300, 0.001}}, "highway=residential");
    scene.way({{0, 0}}, "highway=residential");
    scene.way({{0, 50}, {30, 80}, {30, 50}, {0, 80}, {0, 50}}, "building=yes");
    scene.way({{100, 50}, {130, 50}, {100, 50}}, "building=yes");
    const World world = scene.read();
    CHECK(world.map->network.lane_kilometres() == Approx(0.56).margin(0.03));
    REQUIRE(world.obstacles.buildings().size() == 1);
    CHECK(signed_area(world.obstacles.buildings()[0].rings[0]) == Approx(900).margin(2));
    CHECK(noted(world, "crossed itself") == Ids{4});
    CHECK(noted(world, "no closed outline") == Ids{5});
}

}  // namespace throng::test
