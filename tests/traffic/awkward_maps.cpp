#include "traffic/awkward_maps.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/random.hpp"
#include "world/plan.hpp"

namespace throng::test {
namespace {

enum class Shape : uint8_t { Hairpins, AcuteMerges, Curves, ShortLinks, Signals, Roundabouts, Mixture };

constexpr std::array kShapeNames{"hairpins",    "acute merges",        "curved one-way roads",
                                 "short links", "clusters of signals", "small roundabouts",
                                 "a mixture"};

/// East, north, west and south.
constexpr std::array<Point, 4> kCompass{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

/// The nodes at which streets join a junction, by kCompass.
using Mouths = std::array<uint32_t, 4>;

/// Draws a line in straights and arcs.
struct Pen {
    void straight(double length) { points.push_back(points.back() + direction(heading) * length); }
    void arc(double radius, double angle) {
        const int pieces = static_cast<int>(std::ceil(std::abs(angle) / coarseness));
        for (int piece = 0; piece < pieces; ++piece) {
            heading += angle / pieces / 2;
            straight(2 * radius * std::sin(std::abs(angle) / pieces / 2));
            heading += angle / pieces / 2;
        }
    }
    /// Out to one side, across to the other and back to the line, which takes two bends of twice `angle`.
    void swing(double radius, double angle, double leg) {
        arc(radius, angle);
        straight(leg);
        arc(radius, -2 * angle);
        straight(2 * leg);
        arc(radius, 2 * angle);
        straight(leg);
        arc(radius, -angle);
    }

    double coarseness = 0;  ///< the most that it turns at a point
    double heading = 0;
    std::vector<Point> points{{0, 0}};
};

class AwkwardPlanner {
public:
    /// Buses and lorries are barred from most bends and turns unless the lanes are `wide`.
    AwkwardPlanner(Shape shape, bool wide, Random& random) : shape_(shape), wide_(wide), random_(random) {
        plan_.side = random_.chance(0.25) ? DrivingSide::Left : DrivingSide::Right;
        plan_.actuated_signals = random_.chance(0.5);
        shape == Shape::Curves&& random_.chance(0.7) ? add_circuit() : add_town();
    }

    const StreetPlan& plan() const { return plan_; }

private:
    static constexpr double kBlock = 260;  // m

    Shape next_shape() { return shape_ == Shape::Mixture ? static_cast<Shape>(random_.below(6)) : shape_; }
    double either_side() { return random_.chance(0.5) ? 1 : -1; }
    size_t some_lanes() { return random_.chance(0.6) ? 1 : 2; }
    /// As many from 10 to 20 as from 50 to 100.
    double any_scale(double low, double high) { return low * std::pow(high / low, random_.uniform(0, 1)); }

    Street some_street(bool one_way, size_t lanes) {
        const float limit = std::array{8.3F, 13.9F, 13.9F, 19.4F}[random_.below(4)];
        Street street = one_way ? Street::one_way(lanes, limit) : Street::two_way(lanes, limit);
        street.road_class = random_.chance(0.5) ? RoadClass::Secondary : RoadClass::Tertiary;
        street.lane_width =
            (wide_ ? std::array{3.5F, 4.0F, 4.5F} : std::array{2.9F, 3.2F, 3.5F})[random_.below(3)];
        return street;
    }

    uint32_t add_signed_node(Point at) {
        const uint32_t node = plan_.add_node(at);
        plan_.nodes[node].sign = static_cast<Sign>(random_.below(5));
        return node;
    }

    /// Three by three junctions. The streets round the outside may be one-way, all anticlockwise, and the
    /// four to the middle are two-way, so that there is a way from everywhere to everywhere.
    void add_town() {
        std::array<Mouths, 9> at{};
        for (int i = 0; i < 9; ++i) at[i] = add_junction(Point(glm::ivec2(i % 3, i / 3)) * kBlock);
        constexpr std::array kRound{0, 1, 2, 5, 8, 7, 6, 3, 0};
        for (int i = 0; i < 8; ++i) {
            const int along = i / 2;
            add_street(at[kRound[i]][along], at[kRound[i + 1]][(along + 2) % 4], true);
            if (i % 2 == 1) add_street(at[kRound[i]][(along + 1) % 4], at[4][(along + 3) % 4], false);
            if (random_.chance(0.5)) add_dead_end(at[kRound[i]][(along + 3) % 4], kCompass[(along + 3) % 4]);
        }
    }

    /// A winding one-way loop that needs no turn at a junction, so that buses and lorries can go round it.
    /// Its signals make queues in the bends, and its side streets make drivers change lanes.
    void add_circuit() {
        Pen pen{.coarseness = radians(random_.uniform(4, 30))};
        const double radius = any_scale(wide_ ? 15 : 8, 120);
        const double angle = radians(random_.uniform(15, 60));
        std::vector<size_t> corners;
        for (int side = 0; side < 4; ++side) {
            pen.straight(40);
            pen.swing(radius, angle, 1);
            pen.arc(radius, radians(90));
            corners.push_back(pen.points.size() - 1);
        }
        std::vector<uint32_t> nodes;
        for (const Point p : std::span(pen.points).subspan(1)) nodes.push_back(plan_.add_node(p));
        nodes.push_back(nodes.front());
        plan_.add_way(nodes, some_street(true, 2 + random_.below(4) / 3));
        for (int side = 0; side < 4; ++side) {
            const uint32_t corner = nodes[corners[side] - 1];
            if (side % 2 == 0) plan_.nodes[corner].sign = Sign::Signal;
            add_dead_end(corner, kCompass[side]);
        }
    }

    Mouths add_junction(Point centre) {
        const Shape shape = next_shape();
        if (shape == Shape::Roundabouts) return add_roundabout(centre);
        if (shape == Shape::Signals) return add_signal_cluster(centre);
        const uint32_t node = add_signed_node(centre);
        return {node, node, node, node};
    }

    Mouths add_roundabout(Point centre) {
        constexpr int kNodes = 16;
        const double radius = any_scale(6, 25);
        const bool clockwise = plan_.side == DrivingSide::Left;
        std::vector<uint32_t> ring(kNodes);
        for (int i = 0; i < kNodes; ++i)
            ring[i] = plan_.add_node(centre + direction(kTau * i / kNodes) * radius);
        const Mouths mouths{ring[0], ring[kNodes / 4], ring[kNodes / 2], ring[3 * kNodes / 4]};
        ring.push_back(ring.front());
        if (clockwise) std::ranges::reverse(ring);
        plan_.add_way(ring, some_street(true, radius > 12 ? some_lanes() : 1)).roundabout = true;
        return mouths;
    }

    /// Four signals round a small block.
    Mouths add_signal_cluster(Point centre) {
        const double apart = random_.uniform(12, 60);
        Mouths corners{};
        for (size_t i = 0; i < 4; ++i) {
            corners[i] = plan_.add_node(centre + (kCompass[i] + kCompass[(i + 3) % 4]) * (apart / 2));
            plan_.nodes[corners[i]].sign = Sign::Signal;
        }
        const bool one_way = random_.chance(0.5);
        plan_.add_way({corners[0], corners[1], corners[2], corners[3], corners[0]},
                      some_street(one_way, some_lanes()));
        return corners;
    }

    void add_dead_end(uint32_t from, Point toward) {
        const uint32_t end = plan_.add_node(plan_.nodes[from].at + toward * random_.uniform(25, 80));
        plan_.add_way({from, end}, Street::two_way(1, 8.3F));
    }

    void add_street(uint32_t from, uint32_t to, bool may_be_one_way) {
        const Shape shape = next_shape();
        const bool one_way = may_be_one_way && (shape == Shape::Curves || random_.chance(0.4));
        const size_t lanes = shape == Shape::Curves && one_way ? 2 + random_.below(5) / 4 : some_lanes();
        const Street street = some_street(one_way, lanes);
        if (shape == Shape::Hairpins) {
            add_winding(from, to, street, hairpins());
        } else if (shape == Shape::Curves) {
            add_winding(from, to, street, curves());
        } else if (shape == Shape::AcuteMerges) {
            add_with_slip_road(from, to, street);
        } else if (shape == Shape::ShortLinks) {
            add_in_short_links(from, to, street);
        } else {
            plan_.add_way({from, to}, street);
        }
    }

    Pen hairpins() {
        Pen pen{.coarseness = radians(random_.uniform(10, 60))};
        const double radius = any_scale(4, 16);
        const double angle = either_side() * radians(90);
        pen.swing(radius, angle, random_.uniform(5, 30));
        return pen;
    }

    Pen curves() {
        constexpr double kRoom = 150;  // m along the street
        Pen pen{.coarseness = radians(random_.uniform(4, 30))};
        const double radius = any_scale(9, 150);
        const double most = std::asin(std::min(1.0, kRoom / (6 * radius)));
        const double angle = either_side() * most;
        pen.swing(radius, angle * random_.uniform(0.5, 1), 1);
        return pen;
    }

    /// The pen's line lies anywhere along it. A signal may end it, so that queues stand in the bends.
    void add_winding(uint32_t from, uint32_t to, const Street& street, const Pen& pen) {
        const Point along = glm::normalize(plan_.nodes[to].at - plan_.nodes[from].at);
        const Point start =
            between(from, to, random_.uniform(0.38, 0.62)) - along * (pen.points.back().x / 2);
        std::vector nodes{from};
        for (const Point p : pen.points)
            nodes.push_back(plan_.add_node(start + along * p.x + left_of(along) * p.y));
        if (random_.chance(0.4)) {
            plan_.nodes.back().keep = true;
            plan_.nodes.back().sign = Sign::Signal;
        }
        nodes.push_back(to);
        plan_.add_way(nodes, street);
    }

    /// It leaves the street at a fine angle, and joins it again at another.
    void add_with_slip_road(uint32_t from, uint32_t to, const Street& street) {
        const uint32_t fork = plan_.add_node(between(from, to, random_.uniform(0.1, 0.25)));
        const uint32_t merge = add_signed_node(between(from, to, random_.uniform(0.7, 0.93)));
        const double side = either_side();
        const Point aside = left_of(glm::normalize(plan_.nodes[to].at - plan_.nodes[from].at)) * side;
        const Point apex = between(fork, merge, random_.uniform(0.3, 0.7));
        const uint32_t middle = plan_.add_node(apex + aside * any_scale(7, 35));
        plan_.add_way({from, fork, merge, to}, street);
        plan_.add_way({fork, middle, merge}, some_street(true, some_lanes())).slip = random_.chance(0.5);
        // Without somewhere to go on it, nobody would take the longer way.
        add_dead_end(middle, aside);
    }

    /// Side streets a few metres apart, between which the street gains and loses lanes.
    void add_in_short_links(uint32_t from, uint32_t to, const Street& street) {
        const Point along = glm::normalize(plan_.nodes[to].at - plan_.nodes[from].at);
        Point at = between(from, to, random_.uniform(0.25, 0.4));
        uint32_t last = from;
        double side = either_side();
        for (uint32_t left = 2 + random_.below(3); left > 0; --left) {
            const uint32_t node = add_signed_node(at);
            plan_.add_way({last, node},
                          random_.chance(0.3) ? some_street(street.is_one_way(), some_lanes()) : street);
            add_dead_end(node, left_of(along) * side + along * random_.uniform(-0.4, 0.4));
            at += along * any_scale(6, 35);
            side = -side;
            last = node;
        }
        plan_.add_way({last, to}, street);
    }

    Point between(uint32_t a, uint32_t b, double share) const {
        return glm::mix(plan_.nodes[a].at, plan_.nodes[b].at, share);
    }

    Shape shape_;
    bool wide_;
    Random& random_;
    StreetPlan plan_;
};

}  // namespace

AwkwardCase awkward_case(uint64_t seed) {
    constexpr std::array kSteps{0.1, 0.25, 0.5, 1.0};
    constexpr std::array kModelNames{"linear", "krauss", "idm"};
    Random random(seed, "awkward map");
    const size_t shape = seed % kShapeNames.size();
    const size_t model = seed % kModelNames.size();
    const bool heavy = random.chance(0.6);
    AwkwardCase it{.network = build_network(AwkwardPlanner(static_cast<Shape>(shape), heavy, random).plan()),
                   .params = {.trip_length = 600, .model = static_cast<FollowingModel>(model)},
                   .dt = kSteps[seed % kSteps.size()]};
    TrafficParams& params = it.params;
    const double density = random.uniform(8, 20);  // vehicles a kilometre of lane
    params.vehicles = static_cast<int>(density * it.network.lane_kilometres());
    params.stop_distance = std::array{0.1F, 0.1F, 0.5F, 1.2F, 2.0F, 2.0F}[random.below(6)];
    params.van.share = params.bus.share = params.lorry.share = heavy ? 0.1F : 0;
    it.description = fmt::format(
        "seed {}: {}, dt {}, model {}, stop_distance {}, {} vehicles ({:.0f} a km of lane), share of vans, "
        "of "
        "buses and of lorries {}",
        seed, kShapeNames[shape], it.dt, kModelNames[model], params.stop_distance, params.vehicles, density,
        params.bus.share);
    return it;
}

bool is_winding(uint64_t seed) {
    const auto shape = static_cast<Shape>(seed % kShapeNames.size());
    return shape == Shape::Hairpins || shape == Shape::Curves;
}

RoadNetwork wide_crossing(double apart, bool actuated) {
    StreetPlan plan{.actuated_signals = actuated};
    for (size_t i = 0; i < 4; ++i) {
        const Point corner = (kCompass[(i + 2) % 4] + kCompass[(i + 3) % 4]) * (apart / 2);
        plan.nodes.push_back({.at = corner, .sign = Sign::Signal});
    }
    for (uint32_t i = 0; i < 4; ++i) {
        const auto edge = [&](double along) {
            plan.nodes.push_back(
                {.at = kCompass[i] * along + kCompass[(i + 3) % 4] * (apart / 2), .map_edge = true});
            return static_cast<uint32_t>(plan.nodes.size() - 1);
        };
        plan.add_way({edge(-400), i, (i + 1) % 4, edge(400)}, Street::one_way(2, 13.9F)).road_class =
            RoadClass::Primary;
    }
    return build_network(plan);
}

}  // namespace throng::test
