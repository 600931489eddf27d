// The C interface, beside the C++ one.
#include <throng/throng.h>

#include "api/cities.hpp"

namespace throng::test {
namespace {

constexpr const char* kEverything = R"(
[[wall]]
points = [[1, 2], [3, 4]]
[[rock]]
at = [10, 20]
radius = 3
[[detector]]
name = "loop"
at = [300, 200]
[[listener]]
name = "ear"
at = [5, 300]
)";

template <class C, class T>
bool same(const C* theirs, std::span<const T> ours) {
    return std::equal(ours.begin(), ours.end(), theirs, [](const T& a, const C& b) {
        if constexpr (std::is_same_v<T, Simulator::Place>) {
            return a.x == b.x && a.y == b.y;
        } else {
            return a == static_cast<T>(b);
        }
    });
}

template <class C, class T>
bool same(const C& theirs, const Simulator::Lists<T>& ours) {
    return same(theirs.items, ours.items) && same(theirs.starts, ours.starts);
}

/// One simulator of each interface, in one state.
struct Twins {
    Twins() { REQUIRE(throng_from_text(text.c_str(), nullptr, 0, THRONG_WAVES_CPU, &c) == THRONG_OK); }
    Twins(const Twins&) = delete;
    Twins& operator=(const Twins&) = delete;
    ~Twins() { throng_close(c); }

    void step(int steps) {
        for (; steps > 0; --steps) {
            cpp.step();
            REQUIRE(throng_step(c) == THRONG_OK);
        }
    }
    uint64_t c_hash() const {
        uint64_t hash = 0;
        REQUIRE(throng_hash(c, &hash) == THRONG_OK);
        return hash;
    }
    template <class Table>
    const Table& table(ThrongStatus (*read)(ThrongSimulator, const Table**)) const {
        const Table* found = nullptr;
        REQUIRE(read(c, &found) == THRONG_OK);
        return *found;
    }

    std::string text = std::string(kBusyTown) + kEverything;
    Simulator cpp = Simulator::from_text(text, {}, Simulator::WaveBackend::Cpu);
    ThrongSimulator c{};
};

// The structs of C are filled by the order of the columns, so each is compared by its name.
#define THRONG_SAME(method, column) CHECK(same(table(throng_##method).column, cpp.method().column))
#define THRONG_SAME_3(method, a, b, c) \
    THRONG_SAME(method, a);            \
    THRONG_SAME(method, b);            \
    THRONG_SAME(method, c)

TEST_CASE_METHOD(Twins, "C has the same tables of the world") {
    CHECK(table(throng_roads).count == cpp.roads().id.size());
    THRONG_SAME_3(roads, id, name, from_junction);
    THRONG_SAME_3(roads, to_junction, lanes, layer);
    THRONG_SAME_3(lanes, id, road, length);
    THRONG_SAME_3(lanes, width, speed_limit, shape);
    THRONG_SAME_3(movements, from_lane, to_lane, junction);
    THRONG_SAME_3(movements, turn, length, shape);
    THRONG_SAME_3(junctions, id, x, y);
    THRONG_SAME(junctions, outline);
    THRONG_SAME(junctions, layer);
    THRONG_SAME(buildings, height);
    THRONG_SAME(buildings, outline);
    THRONG_SAME(courtyards, building);
    THRONG_SAME(courtyards, outline);
    THRONG_SAME_3(walls, x1, y1, x2);
    THRONG_SAME_3(rocks, x, y, radius);
    THRONG_SAME(vehicle_types, id);
    THRONG_SAME(vehicle_types, looks_like);
}

TEST_CASE_METHOD(Twins, "C has the same tables of the state, after the same commands") {
    const std::array<uint32_t, 2> route{cpp.vehicles().route[0].front(), cpp.vehicles().route[0].back()};
    const std::string state(cpp.signals().state[0].size(), 'g');
    const ThrongPhase phase{state.c_str(), 9, 4, 12};
    const ThrongBody body{8, THRONG_PLAYER, 0, 300, 200, 1, 2, 200, 100};
    ThrongNewVehicle vehicle = THRONG_NEW_VEHICLE;
    vehicle.route = route.data();
    vehicle.route_count = route.size();
    step(60);
    uint32_t id = 0;
    CHECK((throng_set_plan(c, 0, &phase, 1) | throng_set_phase(c, 0, 0, 7) | throng_slow_vehicle(c, 1, 2) |
           throng_remove_vehicle(c, 2) | throng_reroute_vehicle(c, 3, &route[1], 1) |
           throng_set_bodies(c, &body, 1) | throng_set(c, "waves.speed", "20") |
           throng_send(c, "[[wave]]\nat = [5, 295]")) == THRONG_OK);
    cpp.set_plan(0, std::array{Simulator::Phase{state, 9, 4, 12}});
    cpp.set_phase(0, 0, 7);
    cpp.slow_vehicle(1, 2);
    cpp.remove_vehicle(2);
    cpp.reroute_vehicle(3, std::span(route).last(1));
    cpp.set_bodies(
        std::array{Simulator::OutsideBody{8, Simulator::Kind::Player, {300, 200, 1, 2, 200, 100}}});
    cpp.set("waves.speed", 20);
    cpp.send("[[wave]]\nat = [5, 295]");
    step(1);
    CHECK(throng_add_vehicle(c, &vehicle, &id) == THRONG_OK);
    CHECK(id == cpp.add_vehicle({{route.begin(), route.end()}}));
    CHECK(c_hash() == cpp.hash());

    THRONG_SAME_3(vehicles, id, name, type);
    THRONG_SAME_3(vehicles, x, y, heading);
    THRONG_SAME_3(vehicles, speed, length, width);
    THRONG_SAME_3(vehicles, lane, movement, position);
    THRONG_SAME_3(vehicles, route, route_index, wanted_speed);
    THRONG_SAME_3(vehicles, waiting, total_waiting, distance);
    THRONG_SAME_3(vehicles, time_lost, braking, wrecked);
    THRONG_SAME_3(backlog, id, name, road);
    THRONG_SAME_3(lane_traffic, vehicles, queue, mean_speed);
    THRONG_SAME(lane_traffic, occupancy);
    THRONG_SAME_3(signals, id, state, phase);
    THRONG_SAME(signals, remaining);
    THRONG_SAME_3(lights, signal, group, movement);
    THRONG_SAME_3(phases, state, duration, min_duration);
    THRONG_SAME_3(detectors, id, lane, position);
    THRONG_SAME_3(detectors, passed, vehicles, occupancy);
    THRONG_SAME_3(arcs, x, y, radius);
    THRONG_SAME_3(arcs, start, end, intensity);
    THRONG_SAME_3(contacts, body, body_kind, agent);
    THRONG_SAME_3(contacts, x, depth, began);
    REQUIRE(table(throng_hearings).count == 1);
    CHECK(table(throng_hearings).path_length[0] == cpp.hearings()[0].path_length);
    REQUIRE(table(throng_events).count == cpp.events().size());
    CHECK(table(throng_events).type[cpp.events().size() - 1] == THRONG_EVENT_CONTACT);
    const ThrongAgents* agents = nullptr;
    REQUIRE(throng_agents(c, THRONG_VEHICLE, &agents) == THRONG_OK);
    CHECK(same(agents->width, cpp.vehicles().width));
}

TEST_CASE("C adds a walker, and sends it to a place and then to a goal") {
    const char* const scenario =
        "dt = 0.1\nworld.size = [30, 30]\n[[goal]]\nname = 'gate'\narea = [[4, 14], [6, 14], [6, 16], [4, "
        "16]]";
    ThrongSimulator field{};
    uint32_t id = THRONG_NONE;
    REQUIRE(throng_from_text(scenario, nullptr, 0, THRONG_WAVES_CPU, &field) == THRONG_OK);
    REQUIRE(throng_add_walker(field, {5, 5}, 0, &id) == THRONG_OK);
    const auto walk = [&](int steps) {
        const ThrongAgents* walkers = nullptr;
        for (; steps > 0; --steps) throng_step(field);
        throng_agents(field, THRONG_WALKER, &walkers);
        return walkers;
    };
    CHECK(throng_send_walker(field, id, {25, 5}, 0) == THRONG_OK);
    CHECK(walk(50)->x[0] == Approx(11).margin(2.5));
    CHECK(throng_send_walker_to_goal(field, id, "gate") == THRONG_OK);
    CHECK(walk(200)->count == 0);
    CHECK(throng_close(field) == THRONG_OK);
}

TEST_CASE_METHOD(Twins, "C goes back to a checkpoint until that is released") {
    ThrongCheckpoint checkpoint{};
    REQUIRE(throng_checkpoint(c, &checkpoint) == THRONG_OK);
    CHECK(throng_step(c) == THRONG_OK);
    CHECK(throng_restore(c, checkpoint) == THRONG_OK);
    CHECK(c_hash() == cpp.hash());
    CHECK(throng_release(c, checkpoint) == THRONG_OK);
    CHECK(throng_restore(c, checkpoint) == THRONG_BAD_HANDLE);
}

TEST_CASE_METHOD(Twins, "C gets a code and words for each fault") {
    const auto fails = [](ThrongStatus status, ThrongStatus expected, const char* words) {
        CHECK(status == expected);
        CHECK_THAT(throng_last_error(), mentions(words));
    };
    ThrongSimulator other{7};
    const ThrongAgents* agents = nullptr;
    fails(throng_open("nowhere.toml", nullptr, 0, THRONG_WAVES_CPU, &other), THRONG_REFUSED, "nowhere.toml");
    fails(throng_step(other), THRONG_BAD_HANDLE, "never opened");
    fails(throng_open("ring", nullptr, 1, THRONG_WAVES_CPU, &other), THRONG_REFUSED, "'settings' is null");
    fails(throng_open("ring", nullptr, 0, 9, &other), THRONG_REFUSED, "no wave backend 9");
    fails(throng_lanes(c, nullptr), THRONG_REFUSED, "is null");
    fails(throng_agents(c, 9, &agents), THRONG_REFUSED, "no such kind");
    fails(throng_set_state(c, 0, nullptr), THRONG_REFUSED, "'state' is null");
    fails(throng_remove_vehicle(c, 5000), THRONG_REFUSED, "no vehicle 5000");
    CHECK(c_hash() == cpp.hash());
    CHECK(throng_close(c) == THRONG_OK);
    fails(throng_step(c), THRONG_BAD_HANDLE, "closed");
    fails(throng_close(c), THRONG_BAD_HANDLE, "closed");
}

}  // namespace
}  // namespace throng::test
