// Turn restrictions that go by ways.
#include <algorithm>
#include <queue>
#include <set>

#include "core/random.hpp"
#include "traffic/drive.hpp"
#include "traffic/routing/router.hpp"

namespace throng::test {
namespace {

/// Two-way streets of one way a block, and restrictions along random walks that may overlap.
StreetPlan restricted_lattice(Random& random) {
    constexpr uint32_t kSide = 4;
    StreetPlan plan;
    for (uint32_t i = 0; i < kSide * kSide; ++i)
        plan.nodes.push_back({.at = Point(i % kSide, i / kSide) * 120.0, .id = i + 1, .keep = true});
    for (uint32_t i = 0; i < kSide * kSide; ++i) {
        for (const uint32_t next : {i % kSide + 1 < kSide ? i + 1 : kNone, i + kSide}) {
            if (next < kSide * kSide)
                plan.add_way({i, next}, Street::two_way(1, kTownLimit), std::ssize(plan.ways) + 1);
        }
    }
    while (plan.restrictions.size() < 14) {
        TurnRestriction restriction{.id = std::ssize(plan.restrictions) + 1, .only = random.chance(0.15)};
        restriction.exempt = random.chance(0.3) ? mask_of(VehicleClass::Delivery) : 0;
        uint32_t node = random.below(kSide * kSide);
        const size_t count = 3 + random.below(3);
        for (int tries = 0; tries < 200 && restriction.ways.size() < count; ++tries) {
            const PlanWay& way = plan.ways[random.below(plan.ways.size())];
            if (std::ranges::count(way.nodes, node) == 0 || std::ranges::count(restriction.ways, way.id) > 0)
                continue;
            restriction.ways.push_back(way.id);
            node = way.nodes[0] + way.nodes[1] - node;
        }
        if (restriction.ways.size() < count) continue;
        restriction.to = restriction.ways.back();
        restriction.ways.pop_back();
        plan.restrictions.push_back(restriction);
    }
    return plan;
}

/// Reads the restrictions as they are written, with no help from the builder or the router.
struct RestrictionOracle {
    const StreetPlan& plan;
    const RoadNetwork& network;
    const driving::RouteGraph& open;  ///< without restrictions
    ClassMask access;

    /// Whether the last of the roads may follow the others.
    bool allows_last(std::span<const uint32_t> roads) const {
        const auto way_of = [&](uint32_t road) { return network.roads[road].osm_way; };
        const auto before = roads.first(roads.size() - 1);
        return std::ranges::none_of(plan.restrictions, [&](const TurnRestriction& rule) {
            const size_t most = std::min(rule.ways.size(), before.size());
            for (size_t count = rule.only ? 1 : rule.ways.size(); count <= most; ++count) {
                const int64_t next = count < rule.ways.size() ? rule.ways[count] : rule.to;
                if ((access & ~rule.exempt) != 0 && leads_to(before.back(), next) &&
                    std::ranges::equal(before.last(count), std::span(rule.ways).first(count), {}, way_of) &&
                    (way_of(roads.back()) == next) != rule.only)
                    return true;
            }
            return false;
        });
    }

    bool leads_to(uint32_t road, int64_t way) const {
        return std::ranges::any_of(network.roads, [&](const Road& next) {
            return next.osm_way == way && next.from == network.roads[road].to;
        });
    }

    /// By road. Dijkstra's search over the last four roads driven; a node is a road here.
    std::vector<float> seconds_from(uint32_t start) const {
        std::vector<float> least(network.roads.size(), driving::kFar);
        std::set<std::vector<uint32_t>> settled;
        std::priority_queue<std::pair<float, std::vector<uint32_t>>> queue;
        for (queue.push({0, {start}}); !queue.empty();) {
            auto [minus_seconds, roads] = queue.top();
            queue.pop();
            if (roads.size() > 4) roads.erase(roads.begin());
            if (!settled.insert(roads).second) continue;
            least[roads.back()] = std::min(least[roads.back()], -minus_seconds);
            for (const driving::RouteEdge& edge : open.out[roads.back()]) {
                roads.push_back(edge.road);
                if (allows_last(roads)) queue.emplace(minus_seconds - edge.seconds, roads);
                roads.pop_back();
            }
        }
        return least;
    }
};

void check_routes_from(uint32_t start, const RestrictionOracle& oracle, const driving::RouteGraph& graph) {
    const driving::Router router(oracle.network, graph);
    const std::vector<float> least = oracle.seconds_from(start);
    const std::vector<float> delays(least.size());
    const std::array starts{driving::RouteEdge{start, start, kAllClasses, 0}};
    driving::RouteSearch search;
    for (uint32_t goal = 0; goal < least.size(); ++goal) {
        CAPTURE(start, goal);
        std::vector<uint32_t> route;
        const float seconds =
            router.find(oracle.network, graph, {starts, goal, oracle.access, delays}, search, route);
        REQUIRE(seconds == Approx(least[goal]).epsilon(1e-3));
        for (size_t count = 2; count <= route.size(); ++count)
            REQUIRE(oracle.allows_last(std::span(route).first(count)));
    }
}

/// Two roads join, run east as the ways that a restriction goes by, and fork into a short way and three
/// detours.
struct Fork {
    enum Way : uint8_t { From = 1, Other, Short, Detour, SecondDetour, LastDetour, Last, Side, FirstVia };

    Fork(double length, int count, bool only) {
        const uint32_t start = plan.add_node({0, 0});
        add(From, {plan.add_node({-200, 0}), start});
        add(Other, {plan.add_node({0, -200}), start});
        TurnRestriction restriction{.id = 1, .ways = {From}, .to = only ? LastDetour : Short, .only = only};
        uint32_t fork = start;
        for (int i = 0; i < count; ++i) {
            const uint32_t middle = plan.add_node({length * (i + 0.5) / count, 0});
            add(FirstVia + i, {fork, middle, middle + 1});
            fork = plan.add_node({length * (i + 1) / count, 0});
            restriction.ways.push_back(FirstVia + i);
            // A signal that stands by itself cuts a way in two, and so does a side street.
            if (length > 300 && i == 0) plan.nodes[middle].sign = Sign::Signal;
            if (length > 300 && i == count / 2)
                add(Side, {middle, plan.add_node(plan.nodes[middle].at + Point(0, 100))});
        }
        const uint32_t end = plan.add_node({length + 400, 0});
        add(Short, {fork, end});
        for (const auto& [way, y] : {std::pair(0, 150), {1, -250}, {2, 700}})
            add(Detour + way, {fork, plan.add_node({length + 200, y}), end});
        add(Last, {end, plan.add_node({length + 600, 0})});
        plan.restrictions.push_back(restriction);
        network = build_network(plan);
    }

    void add(int64_t way, std::vector<uint32_t> nodes) {
        plan.add_way(std::move(nodes), Street::one_way(1, kTownLimit), way);
    }
    uint32_t road(int64_t way) const {
        return std::ranges::find(network.roads, way, &Road::osm_way) - network.roads.begin();
    }
    Drive drive_from(Way way) const {
        return {world_of(network), plain_params(), {.departures = {{.via = {road(way), road(Last)}}}}, 0.5};
    }
    bool arrives_by(Drive& drive, int64_t way) const {
        return drive.run_until([&] { return drive.figure("arrived") == 1; }, 900) &&
               drive.traffic.totals_of(road(way)).vehicle_metres > 0;
    }

    StreetPlan plan;
    RoadNetwork network;
};

}  // namespace

TEST_CASE("Routes are the quickest that overlapping restrictions by ways allow") {
    const uint64_t seed = GENERATE(range(0, 8));
    CAPTURE(seed);
    Random random(seed, "restrictions");
    const StreetPlan plan = restricted_lattice(random);
    StreetPlan open_plan = plan;
    open_plan.restrictions.clear();
    const RoadNetwork network = build_network(plan);
    const RoadNetwork open_network = build_network(open_plan);
    const driving::RouteGraph graph(network, driving::Layout(network));
    const driving::RouteGraph open(open_network, driving::Layout(open_network));
    REQUIRE(open.size() == network.roads.size());
    for (const VehicleClass vehicle_class : {VehicleClass::Passenger, VehicleClass::Delivery}) {
        for (int i = 0; i < 3; ++i)
            check_routes_from(random.below(open.size()), {plan, network, open, mask_of(vehicle_class)},
                              graph);
    }
}

TEST_CASE("A restriction by ways of any length and number binds only those who come by its first way") {
    const auto [length, count] =
        GENERATE(table<double, int>({{25, 1}, {80, 1}, {80, 5}, {600, 3}, {3000, 70}}));
    const bool only = GENERATE(false, true);
    CAPTURE(length, count, only);
    const Fork fork(length, count, only);
    Drive bound = fork.drive_from(Fork::From);
    CHECK(fork.arrives_by(bound, only ? Fork::LastDetour : Fork::Detour));
    Drive free = fork.drive_from(Fork::Other);
    CHECK(fork.arrives_by(free, Fork::Short));
}

TEST_CASE("A restriction still binds one who looks for a new route, and again, on the way that it goes by") {
    const Fork fork(600, 3, false);
    Drive drive = fork.drive_from(Fork::From);
    REQUIRE(drive.run_until([&] { return drive.traffic.totals_of(fork.road(Fork::From)).vehicle_metres > 0; },
                            60));
    drive.run(10);
    drive.apply(CloseRoad{fork.road(Fork::Detour)});
    REQUIRE(drive.run_until([&] { return drive.figure("reroutes") == 1; }, 300));
    drive.apply(CloseRoad{fork.road(Fork::SecondDetour)});
    CHECK(fork.arrives_by(drive, Fork::LastDetour));
}

}  // namespace throng::test
