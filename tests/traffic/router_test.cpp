#include "traffic/routing/router.hpp"

#include <queue>
#include <set>

#include "core/random.hpp"
#include "traffic/drive.hpp"

namespace throng::test {
namespace {

using driving::kFar;
using driving::RouteEdge;

constexpr float kClosedSeconds = 1e5F;

struct RoutedMap {
    explicit RoutedMap(const World& world) : network(world.map->network) {
        graph = driving::RouteGraph(network, driving::Layout(network));
        prepare();
    }

    /// A graph that no builder would make: one-way, in pieces, with hubs, loops, bans and roads at a crawl.
    explicit RoutedMap(Random& random) {
        const uint32_t roads = 1 + random.below(300);
        for (uint32_t road = 0; road < roads; ++road) {
            const IndexRange lanes{static_cast<uint32_t>(graph.size()), 1 + random.below(2)};
            network.roads.push_back({.lanes = lanes, .from = road, .to = road});
            network.junctions.emplace_back().centre = {random.uniform(0, 1000), random.uniform(0, 1000)};
            for (const uint32_t lane : lanes) {
                network.lanes.push_back({.path = {.length = 100}, .road = road});
                graph.node_of.push_back(lane);
                graph.road_of.push_back(road);
            }
        }
        const auto nodes = static_cast<uint32_t>(graph.size());
        const uint32_t reach = 2 + random.below(40);
        std::vector<std::pair<uint32_t, RouteEdge>> edges;
        for (uint32_t node = 0; node < nodes; ++node) {
            std::set<uint32_t> heads;
            for (uint32_t left = random.below(random.chance(0.05) ? 30 : 6); left > 0; --left)
                heads.insert((node + reach * nodes + random.below(2 * reach) - reach) % nodes);
            for (const uint32_t head : heads) {
                const double seconds = random.uniform(0.01, random.chance(0.01) ? 1e5 : 30);
                const ClassMask allowed = random.chance(0.8) ? kAllClasses : random.below(4);
                edges.emplace_back(
                    node, RouteEdge{head, graph.road_of[head], allowed, static_cast<float>(seconds)});
            }
        }
        graph.out = {nodes, edges};

        prepare();
    }

    void prepare() {
        router = driving::Router(network, graph);
        delays.resize(network.roads.size());
    }

    RouteEdge start_on(uint32_t node, float seconds = 0) const {
        return {node, graph.road_of[node], kAllClasses, seconds};
    }

    /// The road that ends nearest to a point, given as shares of the map's width and height.
    uint32_t road_at(Point shares) const {
        Point low(kFar);
        Point high(-kFar);
        for (const auto& junction : network.junctions) {
            low = glm::min(low, junction.centre);
            high = glm::max(high, junction.centre);
        }
        const auto away = [&](const Road& road) {
            return glm::distance(network.junctions[road.to].centre, low + shares * (high - low));
        };
        return std::ranges::min_element(network.roads, {}, away) - network.roads.begin();
    }

    uint32_t node_on(uint32_t road) const { return graph.node_of[network.roads[road].lanes.first]; }

    RoadNetwork network;
    driving::RouteGraph graph;
    driving::Router router;
    std::vector<float> delays;
};

/// Dijkstra's search, with no estimate and no shortcuts.
double plain_seconds(const RoutedMap& map, const driving::RouteQuery& query) {
    std::vector<bool> settled(map.graph.size());
    std::priority_queue<std::pair<double, uint32_t>> open;
    const auto follow = [&](std::span<const RouteEdge> edges, double minus_seconds) {
        for (const RouteEdge& edge : edges) {
            if ((edge.allowed & query.access) != 0)
                open.emplace(minus_seconds - edge.seconds - query.delays[edge.road], edge.node);
        }
    };
    for (follow(query.starts, 0); !open.empty();) {
        const auto [minus_seconds, node] = open.top();
        open.pop();
        if (map.graph.road_of[node] == query.goal) return -minus_seconds;
        if (!settled[node]) follow(map.graph.out[node], minus_seconds);
        settled[node] = true;
    }
    return kFar;
}

/// The least time in which these roads can be driven, in this order.
double seconds_along(const RoutedMap& map, const driving::RouteQuery& query,
                     std::span<const uint32_t> route) {
    std::map<uint32_t, double> reached{{kNone, 0}};
    for (const uint32_t road : route) {
        for (const auto& [node, before] : std::exchange(reached, {})) {
            for (const RouteEdge& edge : node == kNone ? query.starts : map.graph.out[node]) {
                if (edge.road != road || (edge.allowed & query.access) == 0) continue;
                double& least = reached.try_emplace(edge.node, kFar).first->second;
                least = std::min(least, before + edge.seconds + query.delays[road]);
            }
        }
    }
    double least = kFar;
    for (const auto& [node, seconds] : reached) least = std::min(least, seconds);
    return least;
}

/// Returns whether there is a way.
bool agrees_with_dijkstra(const RoutedMap& map, const driving::RouteQuery& query,
                          driving::RouteSearch& search) {
    constexpr double kRounding = 1 + 1e-5;
    std::vector<uint32_t> route{kNone};
    const float found = map.router.find(map.network, map.graph, query, search, route);
    const double best = plain_seconds(map, query);
    REQUIRE(route.front() == kNone);
    REQUIRE((found < kFar) == (best < kFar));
    REQUIRE((route.size() > 1) == (best < kFar));
    if (route.size() == 1) return false;
    REQUIRE(route.back() == query.goal);
    REQUIRE(seconds_along(map, query, std::span(route).subspan(1)) <= found * kRounding);
    REQUIRE(found <= best * query.greed * kRounding);

    driving::RouteSearch unused;
    std::vector<uint32_t> again{kNone};
    REQUIRE(map.router.find(map.network, map.graph, query, unused, again) == found);
    REQUIRE(again == route);
    return true;
}

/// Returns how many of them had a way.
int try_random_queries(RoutedMap& map, int count, Random& random, driving::RouteSearch& search) {
    const double jammed = random.uniform();
    const double closed = random.chance(0.5) ? 0 : 0.1;
    const double longest = random.chance(0.5) ? 30 : 900;
    for (float& delay : map.delays) {
        delay = random.chance(jammed) ? static_cast<float>(random.uniform(0, longest)) : 0;
        if (random.chance(closed)) delay += kClosedSeconds;
    }
    int ways = 0;
    for (int trial = 0; trial < count; ++trial) {
        std::vector<RouteEdge> starts;
        for (uint32_t left = 1 + random.below(3); left > 0; --left) {
            starts.push_back(
                map.start_on(random.below(map.graph.size()), static_cast<float>(random.uniform(0, 40))));
            if (random.chance(0.2)) starts.back().allowed = random.below(4);
        }
        const float greed = std::array{1.0F, 1.0F, 1.05F, 1.2F, 3.0F}[trial % 5];
        const uint32_t goal = random.below(map.network.roads.size());
        const ClassMask access = 1 + random.below(3);
        ways +=
            static_cast<int>(agrees_with_dijkstra(map, {starts, goal, access, map.delays, greed}, search));
    }
    return ways;
}

}  // namespace

TEST_CASE("a route can be driven, and takes no longer than its greed allows") {
    Random random(1, "router test");
    driving::RouteSearch search;
    for (RoutedMap map : {RoutedMap(generated("town", 900)), RoutedMap(generated("grid", 12))}) {
        for (int round = 0; round < 10; ++round) CHECK(try_random_queries(map, 50, random, search) > 25);
    }
}

TEST_CASE("a route asks a lorry for no change of lanes that only a car has room for") {
    // Only the kerb lane leads on.
    const auto [length, classes] =
        GENERATE(table<float, ClassMask>({{15, 0}, {20, kAllClasses & ~kLargeClasses}, {25, kAllClasses}}));
    const RoadNetwork network = crossroads(Sign::None, 2);
    driving::Layout layout(network);
    const uint32_t kerb = network.roads[road_between(network, kWest, {0, 0})].lanes.first;
    for (const uint32_t lane : {kerb, kerb + 1}) layout.lanes[lane].length = length;
    layout.lanes[kerb + 1].movements = {};
    for (const uint32_t movement : layout.lanes[kerb].movements)
        layout.connectors[movement].allowed = kAllClasses;
    const driving::RouteGraph graph(network, layout);
    ClassMask able = 0;
    for (const RouteEdge& edge : graph.out[graph.node_of[kerb + 1]]) able |= edge.allowed;
    CHECK(able == classes);
}

TEST_CASE("routes agree with Dijkstra's on awkward graphs") {
    Random random(2, "router test");
    driving::RouteSearch search;
    int ways = 0;
    for (int round = 0; round < 200; ++round) {
        RoutedMap map(random);
        ways += try_random_queries(map, 25, random, search);
    }
    CHECK(ways > 1000);
    CHECK(ways < 4900);
}

TEST_CASE("a search looks at little of a large map") {
    RoutedMap map(generated("grid", 60));
    const std::array starts{map.start_on(map.node_on(map.road_at({0.4, 0.4})))};
    uint32_t goal = map.road_at({0.5, 0.5});
    std::pair expected{1.0F, kClosedSeconds};
    SECTION("across the whole of it") {
        goal = map.road_at({1, 1});
    }
    SECTION("when the goal is closed") {
        map.delays[goal] = kClosedSeconds;
        expected = {kClosedSeconds, 2 * kClosedSeconds};
    }
    SECTION("when every way to the goal is closed") {
        const auto in = map.graph.reversed();
        for (const RouteEdge& edge : in[map.node_on(goal)])
            map.delays[map.graph.road_of[edge.node]] = kClosedSeconds;
        expected = {kClosedSeconds, 2 * kClosedSeconds};
    }
    SECTION("when every way to the goal is banned") {
        std::vector<std::pair<uint32_t, RouteEdge>> edges;
        for (uint32_t node = 0; node < map.graph.size(); ++node) {
            for (RouteEdge edge : map.graph.out[node]) {
                if (edge.road == goal) edge.allowed = mask_of(VehicleClass::Bus);
                edges.emplace_back(node, edge);
            }
        }
        map.graph.out = {map.graph.size(), edges};

        map.prepare();
        expected = {kFar, kFar};
    }
    driving::RouteSearch search;
    std::vector<uint32_t> route;
    const float found =
        map.router.find(map.network, map.graph,
                        {starts, goal, mask_of(VehicleClass::Passenger), map.delays, 1.2F}, search, route);
    CHECK(found >= expected.first);
    CHECK(found <= expected.second);
    const auto labels =
        std::ranges::count_if(search.labels, [](const auto& label) { return label.seconds > 0; });
    CHECK(static_cast<size_t>(labels) < map.graph.size() / 3);
}

}  // namespace throng::test
