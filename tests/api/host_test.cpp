// What a game reads, and how its bodies and its task groups meet the simulation.
#include <oneapi/tbb/task_group.h>

#include <numbers>

#include "api/cities.hpp"

namespace throng::test {
namespace {

using Kind = Simulator::Kind;

double distance_between(Simulator::Place a, Simulator::Place b) {
    return std::hypot(a.x - b.x, a.y - b.y);
}

TEST_CASE("a step inside a cancelled task group does all of its work") {
    const auto open_field = [] {
        Simulator field = Simulator::from_text("boids.count = 20000", {}, Simulator::WaveBackend::Cpu);
        field.send("[[wave]]\nat = [200, 150]");
        return field;
    };
    Simulator plain = open_field();
    Simulator hosted = open_field();
    run_for(plain, 0.25);
    tbb::task_group group;
    group.run_and_wait([&] {
        group.cancel();
        run_for(hosted, 0.25);
    });
    CHECK(hosted.hash() == plain.hash());
}

TEST_CASE("the tables of the world fit together") {
    Simulator town = busy_town();
    const Simulator::Lanes& lanes = town.lanes();
    const Simulator::Movements& movements = town.movements();
    REQUIRE(movements.turn.size() > 50);
    for (size_t i = 0; i < movements.turn.size(); ++i) {
        CHECK(distance_between(lanes.shape[movements.from_lane[i]].back(), movements.shape[i].front()) <
              0.05);
        CHECK(distance_between(lanes.shape[movements.to_lane[i]].front(), movements.shape[i].back()) < 0.05);
        CHECK(town.roads().to_junction[lanes.road[movements.from_lane[i]]] == movements.junction[i]);
    }
    CHECK(town.buildings().outline[0].size() >= 4);
    const size_t walls = town.walls().x1.size();
    town.send("[[wall]]\npoints = [[1, 2], [3, 4]]");
    CHECK(town.walls().y2[walls] == 4);
}

TEST_CASE("the flags tell of a wreck, and of the siren that comes for it") {
    Simulator town = busy_town();
    town.send("[[accident]]\nvehicle = 7");
    run_for(town, 5);
    const Simulator::Vehicles& cars = town.vehicles();
    CHECK(cars.id[row_with(cars.wrecked, true)] == 7);
    CHECK(town.vehicle_types().id[cars.type[row_with(cars.siren, true)]] == "emergency");
}

TEST_CASE("a loop sees each vehicle for as long as it takes to pass") {
    Simulator city = Simulator::from_text("dt = 0.5\nworld.map = '" THRONG_FIXTURES
                                          "/sumo/traffic_light.net.xml'\n"
                                          "[[detector]]\nname = 'loop'\nroad = 'wc'\nposition = 100");
    const uint32_t id = city.add_vehicle({roads_named(city, {"wc"})});
    city.slow_vehicle(id, 5);
    city.step();
    const float length = city.vehicles().length[0];
    double seconds = 0;
    while (!city.finished()) {
        city.step();
        const Simulator::Detectors& loops = city.detectors();
        seconds += 0.5 * loops.occupancy[0];
        CHECK(loops.mean_speed[0] == (loops.vehicles[0].empty() ? 0 : 5));
    }
    CHECK(city.detectors().passed[0] == 1);
    CHECK(seconds == Approx(length / 5).epsilon(0.01));
}

TEST_CASE("the arcs of a wave leave out the shadow of a rock") {
    Simulator field = Simulator::from_text("waves.speed = 100", {}, Simulator::WaveBackend::Cpu);
    field.send("[[rock]]\nat = [240, 150]\nradius = 4");
    field.send("[[wave]]\nat = [200, 150]");
    run_for(field, 0.5);
    const Simulator::Arcs& arcs = field.arcs();
    double turn = 0;
    for (size_t i = 0; i < arcs.wave.size(); ++i) turn += arcs.end[i] - arcs.start[i];
    CHECK(turn == Approx(2 * std::numbers::pi - 2 * std::asin(0.1)).margin(0.005));
    CHECK(arcs.radius[0] == Approx(51));
}

TEST_CASE("a contact begins once, and lasts while the bodies overlap") {
    const uint32_t bystanders = GENERATE(0, 20);
    Simulator city = empty_crossroads();
    city.slow_vehicle(city.add_vehicle({.route = roads_named(city, {"wc"}), .position = 100}), 0);
    city.step();
    const Simulator::Vehicles& cars = city.vehicles();
    const double side = cars.y[0] + cars.width[0] / 2;
    std::vector<Simulator::OutsideBody> bodies{{900, Kind::Walker, {cars.x[0], side + 0.6, 0, 2, 1, 1}}};
    bodies.push_back({901, Kind::Player, {cars.x[0], cars.y[0]}, 1});  // on a bridge
    for (uint32_t id = 0; id < bystanders; ++id) bodies.push_back({id, Kind::Vehicle, {10.0 * id, 20}});
    const auto began_with_gap = [&](double gap) {
        bodies[0].pose.y = side + 0.5 + gap;
        city.set_bodies(bodies);
        city.step();
        return std::ranges::count(city.events(), Simulator::Event::Type::Contact, &Simulator::Event::type);
    };
    CHECK(began_with_gap(0.1) == 0);
    CHECK(began_with_gap(-0.1) == 1);
    CHECK(began_with_gap(-0.2) == 0);
    const Simulator::Contacts& contacts = city.contacts();
    REQUIRE(contacts.body.size() == 1);
    CHECK(contacts.body[0] == 900);
    CHECK(contacts.agent_kind[0] == Kind::Vehicle);
    CHECK(contacts.depth[0] == Approx(0.2).margin(0.001));
    CHECK(contacts.y[0] == Approx(side));
    CHECK(contacts.speed[0] == Approx(2).margin(0.001));
    CHECK(began_with_gap(1) == 0);
    CHECK(began_with_gap(-0.1) == 1);
}

TEST_CASE("a choice is set as it was read, and a disc needs no length") {
    Simulator city = empty_crossroads();
    city.set("traffic.model", "idm");
    const std::string idm = city.get("traffic.model");
    city.set("traffic.model", "linear");
    city.set("traffic.model", idm);
    CHECK(city.get("traffic.model") == idm);
    Simulator::OutsideBody body{.kind = Simulator::Kind::Walker, .pose = {.length = 0, .width = 0.5F}};
    CHECK_NOTHROW(city.set_bodies({&body, 1}));
    body.kind = Simulator::Kind::Vehicle;
    CHECK_THROWS_WITH(city.set_bodies({&body, 1}), mentions("a length"));
}

TEST_CASE("a simulator that was moved from says so") {
    std::vector<Simulator> both;
    both.push_back(empty_crossroads());
    const Simulator taker = std::move(both.front());
    CHECK_THROWS_WITH(both.front().step(), mentions("moved from"));
}

}  // namespace
}  // namespace throng::test
