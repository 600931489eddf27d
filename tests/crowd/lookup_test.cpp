// The sort, the table of bodies and the strollers' legs, each against the plain way of finding the same.
#include <numeric>
#include <set>

#include "crowd/body_table.hpp"
#include "crowd/rows.hpp"
#include "crowd/scenes.hpp"
#include "crowd/town/legs.hpp"
#include "world/generate.hpp"

namespace throng::test {
namespace {

/// In no order, with a third of them in one corner, some on the far edges, and some gone.
crowd::Agents scattered_agents(const crowd::Frame& frame, size_t count) {
    Random random(count, "test agents");
    crowd::Agents agents;
    agents.resize(count);
    for (size_t i = 0; i < count; ++i) {
        const Point spread = i % 3 == 0 ? Point(30) : frame.extent() * 1.01;
        const crowd::Spot spot = frame.spot_of(random.inside({Point(0), spread}));
        agents.x[i] = spot.x;
        agents.y[i] = random.below(20) == 0 || i / 2000 == 2 ? crowd::kGone : spot.y;
        agents.id[i] = static_cast<int32_t>(i);
    }
    return agents;
}

std::vector<crowd::Asphalt> asphalt_near(const crowd::Streetscape& streets, Point place) {
    std::vector<crowd::Asphalt> near;
    for (uint32_t n = 0; n < streets.asphalt_count(); ++n) {
        const crowd::Asphalt piece = streets.asphalt(n);
        if (piece.depth_at(place) > -10) near.push_back(piece);
    }
    return near;
}

int64_t count_within(std::span<const crowd::Asphalt> pieces, Point place, double distance) {
    return std::ranges::count_if(pieces,
                                 [&](const auto& piece) { return piece.depth_at(place) > -distance; });
}

int kerbs_within(crowd::Leg& leg, const crowd::Ways& ways, Vec2 at, float reach) {
    int found = 0;
    leg.for_each_kerb(ways, at, reach, [&](const crowd::Kerb& kerb) {
        found += glm::length(kerb.offset_from(at)) < kerb.half_width + reach + 1e-3 ? 1 : 0;
    });
    return found;
}

}  // namespace

TEST_CASE("the sort orders agents by row and cell, and keeps the order within a cell") {
    const crowd::Frame frame(field(GENERATE(100, 50'000), GENERATE(3, 100, 50'000)));
    const crowd::Agents from = scattered_agents(frame, GENERATE(0, 5, 20'003));
    crowd::Rows rows;
    rows.lay_out(frame, 2, from.count);
    std::vector<int32_t> expected(from.count);
    std::iota(expected.begin(), expected.end(), 0);
    std::erase_if(expected, [&](int32_t i) { return from.y[i] == crowd::kGone; });
    const auto row_of = [&](int32_t i) { return rows.row_of(from.y[i]); };
    std::ranges::stable_sort(expected, {},
                             [&](int32_t i) { return std::pair(row_of(i), rows.cell_start(from.x[i])); });
    on_each_instruction_set([&] {
        crowd::Agents to;
        rows.sort(from, to);
        CHECK(std::ranges::equal(std::span(to.id).first(to.count), expected));
        int misplaced = 0;
        for (int32_t row = 0; row <= rows.count(); ++row) {
            const auto first = std::ranges::lower_bound(expected, row, {}, row_of);
            misplaced += rows.start(row) == first - expected.begin() ? 0 : 1;
        }
        CHECK(misplaced == 0);
    });
}

TEST_CASE("the table of bodies shows a place all that are within reach, however closely they lie") {
    constexpr double kReach = 2;
    const Box area{Point(0), Point(400)};
    Random random(1, "test bodies");
    std::vector<Body> bodies;
    for (uint32_t id = 0; id < 400; ++id) {
        const Point centre = id % 20 == 0 ? random.inside(area) : bodies.back().centre + Point(0.9, 0.4);
        bodies.push_back(
            {.centre = centre, .heading = static_cast<float>(id % 7), .length = 12, .width = 2.5F, .id = id});
    }
    crowd::BodyTable table;
    table.fill(bodies, kReach);
    int met = 0;
    int missed = 0;
    for (int n = 0; n < 5000; ++n) {
        const Point place = random.inside(area);
        std::set<uint32_t> shown;
        table.for_each_near(place, [&](const Body& body) { shown.insert(body.id); });
        for (const Body& body : bodies) {
            if (distance_to(body, place) < kReach) ++(shown.contains(body.id) ? met : missed);
        }
    }
    CHECK(met > 500);
    CHECK(missed == 0);
}

TEST_CASE("walkers use no crossing that the traffic cannot see") {
    World world = generate_world({.size = {400, 300}, .generate = Generator::Town}, 1);
    REQUIRE(crowd::Streetscape(world).crosswalks()[0].is_usable());
    Map map = *world.map;
    map.network.crossings[0].spans.count = 0;
    world.map = std::make_shared<const Map>(std::move(map));
    CHECK_FALSE(crowd::Streetscape(world).crosswalks()[0].is_usable());
}

TEST_CASE("a leg finds all the asphalt that is within reach") {
    crowd::Town town;
    const World world = generate_world({.size = {400, 300}, .generate = Generator::Town}, 1);
    const crowd::Streetscape streets(world);
    town.ways = crowd::find_ways(*world.map, streets);
    town.signposts = crowd::put_up_signposts(town.ways, 100, 1);
    const crowd::Ways& ways = town.ways;
    const float reach = GENERATE(0.6F, 1.5F);
    Random random(1, "test legs");
    crowd::Leg leg;
    crowd::Leg::Details details;
    leg.keep_details_in(details);
    int met = 0;
    int missed = 0;
    int by_edge = 0;
    int beyond_edge = 0;
    for (uint32_t index = 0; index < ways.nodes.size() << crowd::kLinkBits; ++index) {
        if (!ways.has_link(index) || ways.crosses(index) || !random.chance(0.2)) continue;
        const crowd::WayLink link = ways.link(index);
        const std::vector<crowd::Asphalt> near = asphalt_near(streets, link.start);
        leg.follow(town, index, 0);
        Vec2 at{};
        for (int step = 0; step < 20; ++step) {
            at += Vec2(random.inside(Box::around({}, 0.4)));
            const Point p = link.start + Point(at);
            if (distance_to_segment(p, link.start, link.end) + reach > crowd::kLeash) continue;
            const int64_t expected = count_within(near, p, reach);
            met += int{expected > 0};
            missed += int{kerbs_within(leg, ways, at, reach) < expected};

            // Whatever is within reach, and short of the edge, is no asphalt.
            const crowd::Strip::Edge edge = leg.strip().edge_near(at, 0.2F, reach);
            const Vec2 probe = direction(static_cast<float>(random.uniform(0, kTau))) * reach;
            if (edge.spare < 0 || glm::dot(probe, edge.toward) > edge.distance) continue;
            by_edge += int{edge.distance < reach};
            beyond_edge += int{count_within(near, p + Point(probe), 0) > 0};
        }
    }
    CHECK(met > 1000);
    CHECK(missed == 0);
    CHECK(by_edge > 100);
    CHECK(beyond_edge == 0);
}

}  // namespace throng::test
