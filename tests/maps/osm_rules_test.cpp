// Who may go where, and who goes first.
#include <fmt/core.h>

#include <algorithm>

#include "maps/osm_scene.hpp"

namespace throng::test {
namespace {

using ControlSet = std::set<Control>;

constexpr std::array<std::pair<char, VehicleClass>, 5> kInitials{{{'c', VehicleClass::Passenger},
                                                                  {'v', VehicleClass::Delivery},
                                                                  {'l', VehicleClass::Truck},
                                                                  {'b', VehicleClass::Bus},
                                                                  {'y', VehicleClass::Bicycle}}};

/// Of car, van, lorry, bus and bicycle ('y').
std::string initials_of(ClassMask classes) {
    std::string initials;
    for (const auto& [initial, vehicle_class] : kInitials) {
        if ((classes & mask_of(vehicle_class)) != 0) initials += initial;
    }
    return initials;
}

/// Way 1 runs east and off the map at both ends, beside an ordinary street.
World road_tagged(const std::string& tags) {
    OsmScene scene;
    scene.way({{-9, 0}, {0, 0}, {300, 0}, {309, 0}},
              tags.starts_with("highway=") ? tags : "highway=secondary," + tags);
    for (const double x : {-9, 309}) scene.forget({x, 0});
    scene.way({{0, 100}, {300, 100}}, "highway=secondary");
    return scene.read();
}

/// Who may use each lane from the kerb: those to the east, a bar, and those to the west.
std::string lanes_of_first_way(const World& world) {
    const RoadNetwork& network = world.map->network;
    std::array<std::string, 2> sides;
    for (const Road& road : roads_of(world, 1)) {
        std::string& side =
            sides[network.junctions[road.to].centre.x < network.junctions[road.from].centre.x];
        for (const uint32_t lane : road.lanes)
            side += (lane == road.lanes.first ? "" : " ") + initials_of(network.lanes[lane].allowed);
    }
    return sides[0] + "|" + sides[1];
}

void check_lanes(std::initializer_list<std::pair<std::string, std::string>> rows) {
    for (const auto& [tags, lanes] : rows) {
        CAPTURE(tags);
        CHECK(lanes_of_first_way(road_tagged(tags)) == lanes);
    }
}

/// Ways 1 to 4 run out to the east, north, west and south.
OsmScene arms_tagged(const std::array<std::string, 4>& tags) {
    OsmScene scene;
    for (size_t i = 0; i < tags.size(); ++i) {
        if (!tags[i].empty())
            scene.way({{0, 0}, direction(kPi / 2 * static_cast<double>(i)) * 150.0}, "highway=" + tags[i]);
    }
    return scene;
}

}  // namespace

TEST_CASE("Access by direction, where the more particular mode and then the direction decide") {
    check_lanes({{"motor_vehicle:forward=no", "|cvlby"},
                 {"vehicle:backward=no", "cvlby|"},
                 {"access:backward=private,lanes=4", "cvlby cvlby|"},
                 {"motorcar:forward=no,bus=yes", "by|cvlby"},
                 {"hgv:backward=no", "cvlby|cvby"},
                 {"hgv=no,hgv:forward=yes", "cvlby|cvby"},
                 {"access=no,motor_vehicle:forward=yes", "cvlb|"},
                 {"oneway=yes,motor_vehicle:forward=no", "|"},
                 {"oneway=yes,motor_vehicle:backward=no", "cvlby|"},
                 {"oneway:hgv=yes", "cvlby|cvby"},
                 {"oneway:motor_vehicle=-1", "|cvlby"}});
}

TEST_CASE("Official access is a right, and a list admits all that it names") {
    check_lanes({{"access=official", "cvlby|cvlby"},
                 {"access=no,motor_vehicle=official", "cvlb|cvlb"},
                 {"vehicle=no,psv=official", "b|b"},
                 {"motor_vehicle=agricultural;delivery", "vly|vly"},
                 {"motor_vehicle=agricultural;forestry", "|"}});
}

TEST_CASE("Lanes against a one-way are not its own, and are for buses only if a tag says so") {
    check_lanes({{"oneway=yes,lanes=3,lanes:backward=1", "cvlby cvlby|"},
                 {"oneway=-1,lanes=3,lanes:forward=2", "|cvlby"},
                 {"oneway=yes,lanes=2,lanes:backward=0", "cvlby cvlby|"},
                 {"oneway=yes,lanes=1,lanes:backward=1", "cvlby|"},
                 {"oneway=yes,lanes=3,lanes:backward=1,oneway:bus=no", "cvlby cvlby|b"},
                 {"oneway=yes,lanes=2,lanes:psv:backward=1", "cvlby|b"},
                 {"oneway=-1,lanes=3,busway=opposite_lane", "b|cvlby cvlby"},
                 {"oneway=yes,oneway:bicycle=no", "cvlby|"}});
}

TEST_CASE("Cars may use a dead end whose lane back is for buses") {
    OsmScene scene;
    scene.way({{0, 0}, {300, 0}}, "highway=secondary,oneway=yes,oneway:psv=no");
    CHECK(lanes_of_first_way(scene.read()).starts_with("cvlby|"));
}

TEST_CASE("Bicycles keep off motorways and roads that are closed to them") {
    check_lanes({{"highway=motorway,lanes=1", "cvlb|"},
                 {"highway=motorway_link,access=yes", "cvlb|"},
                 {"highway=motorway,lanes=1,bicycle=yes", "cvlby|"},
                 {"highway=trunk", "cvlby|cvlby"},
                 {"highway=trunk,motorroad=yes", "cvlb|cvlb"},
                 {"highway=busway", "b|b"},
                 {"bicycle=no", "cvlb|cvlb"},
                 {"bicycle=dismount", "cvlb|cvlb"},
                 {"bicycle:forward=use_sidepath", "cvlb|cvlby"},
                 {"motor_vehicle=no,bus=yes", "by|by"},
                 {"oneway=yes,lanes=2,lanes:bus=1", "by cvlby|"}});
}

TEST_CASE("A stretch that is closed to bicycles closes its street to them, however short it is") {
    const double end = 200 + GENERATE(5, 100, 400);
    OsmScene scene;
    scene.way({{200, 0}, {end, 0}}, "highway=secondary,oneway=yes,bicycle=no");
    scene.way({{0, 0}, {200, 0}}, "highway=secondary,oneway=yes");
    CHECK(lanes_of_first_way(scene.read()) == "cvlb|");
}

TEST_CASE("A locked barrier closes a street, whoever has the right to pass") {
    const auto [tags, passes] =
        GENERATE(table<std::string, bool>({{"barrier=gate", true},
                                           {"barrier=gate,locked=no", true},
                                           {"barrier=gate,locked=yes", false},
                                           {"barrier=lift_gate,locked=yes,access=yes", false},
                                           {"barrier=gate,locked=no,access=private", false},
                                           {"barrier=bollard,bicycle=yes", false},
                                           {"barrier=bollard,motorcar=official", true}}));
    CAPTURE(tags);
    OsmScene scene;
    scene.way({{0, 0}, {200, 0}, {400, 0}}, "highway=residential");
    scene.node({200, 0}, tags);
    CHECK(roads_of(scene.read(), 1).size() == (passes ? 2 : 4));
}

TEST_CASE("A zone gives the limit where no maxspeed does") {
    const auto [tags, kilometres_an_hour] =
        GENERATE(table<std::string, double>({{"zone:maxspeed=DE:30", 30},
                                             {"zone:maxspeed=20", 20},
                                             {"zone:maxspeed=BE-VLG:zone30", 30},
                                             {"zone:maxspeed=GB:20 mph", 32.19},
                                             {"zone:maxspeed=DE:30,maxspeed=10", 10},
                                             {"zone:maxspeed=FR:30,maxspeed=signals", 30},
                                             {"zone:maxspeed=DE:30,zone:traffic=DE:urban", 30},
                                             {"zone:traffic=DE:rural", 100},
                                             {"source:maxspeed=DE:zone:20", 20},
                                             {"source:maxspeed=survey:12", 50},
                                             {"maxspeed:type=GB:nsl_dual", 112.65},
                                             {"highway=living_street,zone:traffic=DE:urban", 15}}));
    CAPTURE(tags);
    CHECK(roads_of(road_tagged(tags), 1).at(0).speed_limit * 3.6 == Approx(kilometres_an_hour).margin(0.01));
}

TEST_CASE("Pavements follow the sidewalk tags of both sides") {
    const auto [tags, paved] =
        GENERATE(table<std::string, bool>({{"sidewalk:both=no", false},
                                           {"sidewalk:left=no,sidewalk:right=none", false},
                                           {"sidewalk:left=no", true},
                                           {"sidewalk:both=no,sidewalk:left=yes", true},
                                           {"sidewalk=left,sidewalk:left=no", false},
                                           {"highway=trunk", false},
                                           {"highway=trunk,sidewalk:both=yes", true},
                                           {"highway=trunk,sidewalk:right=yes", true},
                                           {"tunnel=yes,sidewalk:both=yes", true}}));
    CAPTURE(tags);
    CHECK((roads_of(road_tagged(tags), 1).at(0).pavement > 0) == paved);
}

TEST_CASE("A restriction binds only the classes that it names") {
    const auto [tags, turners] = GENERATE(table<std::string, std::string>(
        {{"type=restriction,restriction=no_left_turn", ""},
         {"type=restriction:hgv,restriction=no_left_turn", "cvby"},
         {"type=restriction:hgv,restriction:hgv=only_straight_on", "cvby"},
         {"type=restriction:bus,restriction=no_left_turn", "cvly"},
         {"type=restriction:bicycle,restriction=no_left_turn", "cvlb"},
         {"type=restriction:motorcar,restriction=no_left_turn", "lby"},
         {"type=restriction:caravan,restriction=no_left_turn", "cvlby"},
         {"type=restriction,restriction:motorcycle=no_left_turn", "cvlby"},
         {"type=restriction,restriction:motor_vehicle=no_left_turn", "y"},
         {"type=restriction,restriction:hgv=no_left_turn,restriction:psv=no_left_turn", "cvy"},
         {"type=restriction,restriction=no_left_turn,restriction:bus=none", "b"},
         {"type=restriction,restriction=no_left_turn,except=psv; bicycle", "by"},
         {"type=restriction,restriction=only_straight_on,except=hgv", "l"},
         {"type=restriction,restriction:conditional=no_left_turn @ (07:00-09:00)", "cvlby"}}));
    CAPTURE(tags);
    OsmScene scene;
    scene.crossroads("highway=primary,lanes=4");
    const int64_t to = tags.find("only_") == std::string::npos ? 2 : 1;
    scene.relation(fmt::format("w3=from,n{}=via,w{}=to", scene.node({0, 0}), to), tags);
    for (const Point end : {Point(150, 0), Point(0, 150), Point(-150, 0), Point(0, -150)}) {
        scene.way({end, end * 2.0, end * 3.0}, "highway=primary,lanes=4");
        scene.forget(end * 3.0);
    }
    const World world = scene.read();
    const RoadNetwork& network = world.map->network;
    ClassMask turning = 0;
    for (const Movement& movement : network.movements) {
        if (network.roads[network.lanes[movement.from].road].osm_way == 3 && movement.turn == Turn::Left)
            turning |= movement.allowed;
    }
    CHECK(initials_of(turning) == turners);
}

TEST_CASE("The ways that a restriction goes by may be many, and listed in any order") {
    const int count = GENERATE(2, 7, 90);
    OsmScene scene;
    std::string members = "w1=from,w2=to";
    const Point end(60.0 * count, 0);
    scene.way({{-100, 0}, {0, 0}}, "highway=primary");
    scene.way({end, end + Point(0, 100)}, "highway=primary");
    scene.way({{0, -100}, {0, 0}}, "highway=primary");
    scene.way({end, end + Point(100, 0)}, "highway=primary");
    for (int i = count; i > 0; --i)
        members +=
            fmt::format(",w{}=via", scene.way({{60.0 * i, 0}, {60.0 * (i - 1), 0}}, "highway=primary"));
    scene.relation(members, "type=restriction:motorcar,restriction=no_left_turn");
    const int64_t broken = scene.relation("w1=from,w4=via,w3=to", "type=restriction,restriction=no_u_turn");
    const World world = scene.read();
    const RoadNetwork& network = world.map->network;
    REQUIRE(network.banned_routes.size() == 1);
    const BannedRoute& ban = network.banned_routes[0];
    CHECK(initials_of(ban.classes) == "cv");
    CHECK(network.roads[ban.roads.front()].osm_way == 1);
    CHECK(network.roads[ban.roads.back()].osm_way == 2);
    CHECK(noted(world, "no turn that can be driven") == std::vector{broken});
}

TEST_CASE("A turn that is only for bicycles takes no lane from cars, and does not strand them") {
    OsmScene scene;
    scene.way({{-150, 0}, {0, 0}}, "highway=primary,oneway=yes,lanes=2");
    scene.way({{0, 0}, {0, 150}}, "highway=primary,oneway=yes");
    if (GENERATE(true, false)) scene.way({{0, 0}, {150, 0}}, "highway=primary,oneway=yes,lanes=1");
    scene.relation(fmt::format("w1=from,n{}=via,w2=to", scene.node({0, 0})),
                   "type=restriction,restriction=no_left_turn,except=bicycle");
    scene.way({{0, -150}, {0, 0}}, "highway=primary,oneway=yes");
    const World world = scene.read();
    const Road approach = roads_of(world, 1).at(0);
    for (const uint32_t lane : approach.lanes)
        CHECK(initials_of(world.map->network.lanes[lane].allowed).starts_with("cv"));
    CHECK(ways_after(world, 1).size() == 1);
}

TEST_CASE("A priority road outranks the class of the roads that it meets") {
    const std::string priority =
        "residential,priority_road=" + GENERATE(as<std::string>(), "designated", "yes_unposted");
    const auto first_ways = [](const OsmScene& scene) {
        const World world = scene.read();
        std::set<int64_t> ways;
        for (const int64_t way : {1, 2, 3, 4}) {
            if (controls_after(world, way) == ControlSet{Control::NoStop}) ways.insert(way);
        }
        return ways;
    };
    CHECK(first_ways(arms_tagged({priority, "primary", priority, "primary"})) == std::set<int64_t>{1, 3});
    SECTION("also where it bends") {
        CHECK(first_ways(arms_tagged({priority, priority, "primary", "primary"})) == std::set<int64_t>{1, 2});
        CHECK(first_ways(arms_tagged({priority, "tertiary,priority_road=designated", "primary",
                                      "primary"})) == std::set<int64_t>{1, 2});
    }
    SECTION("or has priority in one direction") {
        CHECK(first_ways(arms_tagged({"residential,priority_road:forward=designated", "primary",
                                      "residential,priority_road:backward=designated", "primary"})) ==
              std::set<int64_t>{3});
    }
    SECTION("but not where it ends") {
        CHECK(first_ways(arms_tagged({"primary", priority, "primary", ""})) == std::set<int64_t>{1, 3});
        const std::string ended = "residential,priority_road=end";
        CHECK(first_ways(arms_tagged({ended, "primary", ended, "primary"})) == std::set<int64_t>{2, 4});
    }
    SECTION("and a stop sign on the junction is for the others") {
        OsmScene scene = arms_tagged({priority, "primary", priority, "primary"});
        scene.node({0, 0}, "highway=stop");
        CHECK(first_ways(scene) == std::set<int64_t>{1, 3});
    }
}

TEST_CASE("A circular junction is one-way, but only a roundabout has the right of way") {
    const double radius = GENERATE(25, 60);
    const auto ring_tagged = [&](const std::string& tags) {
        OsmScene scene;
        std::vector<Point> ring(13);
        for (int i = 0; i <= 12; ++i) ring[i] = direction(kTau * (i % 12) / 12) * radius;
        scene.way(ring, "highway=tertiary," + tags);
        for (const size_t i : {0, 4, 8})
            scene.way({ring[i], ring[i] * 8.0}, i == 0 ? "highway=residential" : "highway=primary");
        return scene.read();
    };
    const World circle = ring_tagged("junction=circular");
    CHECK(roads_of(circle, 1).size() == 3);
    CHECK(controls_after(circle, 2) == ControlSet{Control::GiveWay});
    CHECK(controls_after(circle, 3) == ControlSet{Control::NoStop});
    CHECK(controls_after(ring_tagged("junction=roundabout"), 3) == ControlSet{Control::GiveWay});
    CHECK(roads_of(ring_tagged("junction=circular,oneway=no"), 1).size() == 6);
}

}  // namespace throng::test
