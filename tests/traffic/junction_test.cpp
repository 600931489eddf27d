#include "traffic/drive.hpp"

namespace throng::test {
namespace {

Drive at_crossroads(JunctionControl control, const std::vector<Departure>& departures, double dt = 0.1,
                    const TrafficParams& params = plain_params()) {
    const RoadNetwork network = crossroads(Sign::None);
    const SetJunction set{junction_at(network, {0, 0}), control, {.green = 30}};
    return {world_of(network), params, {.departures = departures, .overrides = {set}}, dt};
}

const RoadNetwork& plain_crossroads() {
    static const RoadNetwork network = crossroads(Sign::None);
    return network;
}

Departure through(Point from, Point to, double time = 0) {
    return across(plain_crossroads(), from, to, time);
}

uint32_t straight_on_from(Point from) {
    const RoadNetwork& network = plain_crossroads();
    const Lane& lane = network.lanes[network.roads[road_between(network, from, {0, 0})].lanes.first];
    return *std::ranges::find(lane.movements, Turn::Straight,
                              [&](uint32_t i) { return network.movements[i].turn; });
}

/// The seconds from the start until the light for that movement first shows `aspect`.
double seconds_until(uint32_t movement, Aspect aspect) {
    Drive drive = at_crossroads(JunctionControl::Light, {});
    REQUIRE(drive.run_until([&] { return drive.traffic.aspects()[movement] == aspect; }, 200));
    return drive.tick.time;
}

}  // namespace

TEST_CASE("with no stop a vehicle drives through at the limit") {
    Drive drive = at_crossroads(JunctionControl::NoStop, {through(kWest, kEast)});
    drive.run(40);
    CHECK(drive.trip(0).waiting == 0);
    CHECK(drive.trip(0).time_lost < 0.3);
    CHECK(drive.trip(0).distance == Approx(395).margin(3));
}

TEST_CASE("nothing enters under always stop, until the control is switched") {
    Drive drive = at_crossroads(JunctionControl::AlwaysStop, {through(kWest, kEast)}, GENERATE(0.05, 1.0));
    drive.run(60);
    CHECK(drive.stands_for(0, Hold::Closed));
    const uint32_t junction = drive.report(0).waits_at_junction;
    CHECK(drive.traffic.control_of(drive.world, junction) == JunctionControl::AlwaysStop);
    drive.apply(SetJunction{junction, JunctionControl::NoStop});
    CHECK(drive.run_until([&] { return !drive.has(0); }, 25));
}

TEST_CASE("a vehicle waits at red and goes on green") {
    const double green = seconds_until(straight_on_from(kSouth), Aspect::Green);
    REQUIRE(green > 30);
    Drive drive = at_crossroads(JunctionControl::Light, {through(kSouth, kNorth)}, GENERATE(0.05, 1.0));
    drive.run(green - 1);
    CHECK(drive.stands_for(0, Hold::Light));
    drive.run(3);
    CHECK(drive.report(0).body.speed > 5);
}

TEST_CASE("on amber only those go who would have to brake harder than 4.5 m/s²") {
    // From 13.9 m/s that rate needs 21.5 m.
    const auto [distance, goes] = GENERATE(std::pair(18.0, true), std::pair(25.0, false));
    const uint32_t movement = straight_on_from(kWest);
    const double amber = seconds_until(movement, Aspect::Amber);
    const double run =
        plain_crossroads().lanes[plain_crossroads().movements[movement].from].path.length - 5.1 - distance;
    Drive drive =
        at_crossroads(JunctionControl::Light, {through(kWest, kEast, amber - run / kTownLimit)}, 0.02);
    drive.run(amber + 12);
    CHECK(drive.stands_for(0, Hold::Light) != goes);
}

TEST_CASE("a stop sign holds the minor road for the set time, and not the main road") {
    TrafficParams params = plain_params();
    params.stop_sign_wait = GENERATE(1.0F, 4.0F);
    Drive drive = at_crossroads(JunctionControl::StopSign,
                                {through(kSouth, kNorth), through(kWest, kEast, 30)}, 0.1, params);
    CHECK(drive.run_until([&] { return drive.stands_for(0, Hold::StopSign); }, 30));
    drive.run(50);
    CHECK(drive.trip(0).waiting == Approx(params.stop_sign_wait).margin(0.15));
    CHECK(drive.trip(1).waiting == 0);
}

TEST_CASE("an all-way stop serves in order of arrival") {
    std::array arms{kWest, kSouth, kEast, kNorth};
    std::ranges::rotate(arms, arms.begin() + GENERATE(0, 1, 2, 3));
    std::vector<Departure> departures;
    departures.reserve(arms.size());
    for (const Point arm : arms) departures.push_back(through(arm, -arm, 0.4 * departures.size()));
    Drive drive = at_crossroads(JunctionControl::AllWayStop, departures);
    std::vector<uint32_t> order;
    drive.run_until(
        [&] {
            for (const Body& body : drive.bodies()) {
                if (drive.report(body.id).movement != kNone && std::ranges::count(order, body.id) == 0)
                    order.push_back(body.id);
            }
            return false;
        },
        60);
    CHECK(order == std::vector<uint32_t>{0, 1, 2, 3});
    for (const Trip& trip : drive.trips) CHECK(trip.waiting >= 0.99);
}

TEST_CASE("the minor road and the turn across traffic wait for the main stream, which does not slow") {
    const auto [control, from, to] = GENERATE(std::tuple(JunctionControl::GiveWay, kSouth, kNorth),
                                              std::tuple(JunctionControl::StopSign, kSouth, kEast),
                                              std::tuple(JunctionControl::NoStop, kEast, kSouth));
    Drive drive = at_crossroads(control, {repeated(through(kWest, kEast), 2.5, 25), through(from, to, 1)});
    CHECK(drive.run_until([&] { return drive.stands_for(1, Hold::CrossingTraffic); }, 30));
    CHECK(drive.report(1).waits_for != kNone);
    drive.run(60);
    REQUIRE(drive.trips.size() == 11);
    for (const Trip& trip : drive.trips) CHECK((trip.id == 1 ? trip.waiting > 10 : trip.time_lost < 0.5));
}

TEST_CASE("one who gives way does not stop when nobody comes, and is let in when the stream never ends") {
    Drive alone = at_crossroads(JunctionControl::GiveWay, {through(kSouth, kNorth)});
    alone.run(40);
    CHECK(alone.trip(0).waiting == 0);

    Drive drive = at_crossroads(JunctionControl::GiveWay,
                                {repeated(through(kWest, kEast), 2.2, 500), through(kSouth, kNorth, 1)});
    drive.run(100);
    CHECK(drive.trip(1).waiting == Approx(drive.params.patience).margin(8));
}

TEST_CASE("without room beyond it, the junction stays clear for the traffic across") {
    const RoadNetwork& network = plain_crossroads();
    Departure blocker = through(kWest, kEast);
    blocker.stops = {{network.roads[blocker.via.back()].lanes.first, 22, 1000}};
    TrafficParams params = plain_params();
    params.room_share = GENERATE(0.5F, 1.0F);
    Drive drive =
        at_crossroads(JunctionControl::GiveWay,
                      {blocker, repeated(through(kWest, kEast, 3), 3, 16), through(kSouth, kNorth, 40)},
                      GENERATE(0.1, 1.0), params);
    drive.run(80);
    // 22 m hold three cars, and what is left of them is less than half a car and its gap.
    CHECK(drive.stands_for(3, Hold::NoRoom));
    CHECK(drive.report(3).waits_for == 2);
    CHECK(drive.trip(6).waiting == 0);
}

TEST_CASE("nobody counts on the room of one who may stop with its rear still on the lane") {
    // Just after the junction the limit changes, and a queue may stand across that place.
    StreetPlan plan;
    const uint32_t middle = plan.add_node({0, 0});
    const uint32_t sign = plan.add_node({GENERATE(22.0, 26.0), 0});
    plan.add_way({add_edge(plan, kWest), middle, sign}, Street::one_way(1, 8));
    plan.add_way({sign, add_edge(plan, kEast)}, Street::one_way(1, 9));
    plan.add_way({add_edge(plan, kSouth), middle, add_edge(plan, kNorth)}, Street::one_way(1, 8));
    const RoadNetwork network = build_network(plan);
    const Departure eastward{.via = edge_roads(network, kWest, kEast)};
    Departure blocker = eastward;
    const float blocked_at = GENERATE(range(12.0F, 20.0F, 1.0F));
    blocker.stops = {{network.roads[blocker.via.back()].lanes.first, blocked_at, 1000}};
    Drive drive(world_of(network), plain_params(), {.departures = {blocker, repeated(eastward, 2, 20)}},
                GENERATE(0.1, 1.0));
    drive.run(90);
    CAPTURE(plan.nodes[sign].at.x, blocked_at, drive.tick.dt);
    const Lane& beyond =
        network.lanes[network.roads[road_between(network, {0, 0}, plan.nodes[sign].at)].lanes.first];
    const double edge = network.point_at(beyond.path, 0).x;
    REQUIRE(drive.traffic.now().standing > 8);
    for (const Body& body : drive.bodies())
        CHECK((body.centre.x < -edge || body.centre.x - body.length / 2 > edge - 0.1));
}

TEST_CASE("the share of a vehicle that must fit decides whether it enters") {
    const auto [share, enters] = GENERATE(std::pair(0.5F, true), std::pair(1.0F, false));
    Departure blocker = through(kWest, kEast);
    blocker.stops = {{plain_crossroads().roads[blocker.via.back()].lanes.first, 10.5F, 1000}};
    TrafficParams params = plain_params();
    params.room_share = share;
    Drive drive = at_crossroads(JunctionControl::NoStop, {blocker, through(kWest, kEast, 15)}, 0.1, params);
    drive.run(50);
    CHECK(drive.stands_for(1, enters ? Hold::Leader : Hold::NoRoom));
}

TEST_CASE("an actuated light gives the busy road more than a fixed one does") {
    const auto time_lost = [](SignalMode mode) {
        TrafficParams params = plain_params();
        params.signals = mode;
        Drive drive =
            at_crossroads(JunctionControl::Light, {repeated(through(kWest, kEast), 5, 600)}, 0.5, params);
        drive.run(700);
        REQUIRE(drive.trips.size() == 120);
        double sum = 0;
        for (const Trip& trip : drive.trips) sum += trip.time_lost;
        return sum;
    };
    CHECK(time_lost(SignalMode::Actuated) < 0.75 * time_lost(SignalMode::Fixed));
}

TEST_CASE("a driver changes to the lane of its turn, and one who cannot takes another way") {
    const RoadNetwork network = crossroads(Sign::None, 2);
    Departure turner = across(network, kWest, kNorth);
    turner.lane_choice = DepartLane::Kerb;
    Drive drive(world_of(network), plain_params(), {.departures = {turner}});
    drive.run(45);
    CHECK(drive.figure("lane_changes") == 1);
    CHECK(drive.trip(0).waiting == 0);

    // The turning lane is walled off, so it goes round a block.
    World grid = generated("grid", 3);
    const RoadNetwork& streets = grid.map->network;
    turner.via = {road_between(streets, {0, 300}, {300, 300}), road_between(streets, {300, 300}, {300, 600})};
    const Path& inner = streets.lanes[streets.roads[turner.via[0]].lanes.first + 1].path;
    grid.obstacles.add({}, std::array{Wall{inner.origin, streets.point_at(inner, inner.length)}});
    Drive detour(grid, plain_params(), {.departures = {turner}}, 0.5);
    detour.run(600);
    CHECK(detour.trip(0).distance > 1200);
    CHECK(detour.figure("reroutes") >= 1);
}

TEST_CASE("a driver beside a gap that is too small is let in before its lane runs out") {
    const RoadNetwork network = crossroads(Sign::None, 2);
    Departure turner = across(network, kWest, kNorth);
    Departure follower = across(network, kWest, kEast);
    turner.lane_choice = follower.lane_choice = DepartLane::Given;
    turner.place = follower.place = DepartPlace::Given;
    turner.position = 29;
    follower.position = 20;
    follower.lane = 1;
    Drive drive(world_of(network), plain_params(), {.departures = {turner, follower}});
    REQUIRE(drive.run_until([&] { return drive.figure("lane_changes") == 1; }, 100));
    CHECK(drive.report(0).body.centre.x < -100);
}

TEST_CASE("nobody follows into a junction a vehicle whose way comes back across its own") {
    const bool comes_back = GENERATE(false, true);
    RoadNetwork network = crossroads(Sign::None);
    for (const Movement& movement : network.movements) {
        for (const uint32_t index : movement.conflicts) {
            Conflict& conflict = network.conflicts[index];
            if (!comes_back || conflict.kind != ConflictKind::Diverging) continue;
            (movement.turn == Turn::Left ? conflict.here : conflict.there).end += 30;
        }
    }
    Drive drive(world_of(network), plain_params(),
                {.departures = {across(network, kWest, kNorth), across(network, kWest, kEast, 2)}});
    const auto waits = [&] { return drive.has(1) && drive.report(1).hold == Hold::CrossingTraffic; };
    CHECK(drive.run_until(waits, 30) == comes_back);
}

TEST_CASE("a car overtakes a slow vehicle, unless that is switched off") {
    TrafficParams params = plain_params();
    params.overtake = GENERATE(true, false);
    const TrafficSetup setup{.types = {{.max_speed = 5}},
                             .departures = {{.types = {{0}}, .via = {0}, .lane_choice = DepartLane::Kerb},
                                            {.time = 10, .via = {0}, .lane_choice = DepartLane::Kerb}}};
    Drive drive(world_of(straight_road(2, 500)), params, setup);
    drive.run(120);
    CHECK((drive.trip(1).arrive < drive.trip(0).arrive) == params.overtake);
}

TEST_CASE("the check sees vehicles meet where the map says that they cannot") {
    RoadNetwork network = crossroads(Sign::None);
    for (Movement& movement : network.movements) movement.conflicts = {};
    // At a long step they are apart before it and after it.
    const auto [dt, seen] = GENERATE(std::pair(0.1, "overlap"), std::pair(1.0, "passed through"));
    Messages all;
    for (const float head_start : {0.0F, 3.0F, 6.0F, 9.0F}) {
        std::vector departures{across(network, kWest, kEast), across(network, kSouth, kNorth)};
        for (Departure& departure : departures) {
            departure.place = DepartPlace::Given;
            departure.position = 10 + head_start;
        }
        Drive drive(world_of(network), plain_params(), {.departures = departures}, dt);
        drive.expects_violations = true;
        drive.run(30);
        REQUIRE_FALSE(drive.violations.empty());
        all.insert(all.end(), drive.violations.begin(), drive.violations.end());
    }
    CHECK(std::ranges::any_of(
        all, [&, part = seen](const std::string& it) { return it.find(part) != std::string::npos; }));
}

}  // namespace throng::test
