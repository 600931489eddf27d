#include "world/drawn.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/validate.hpp"
#include "world/plan.hpp"
#include "world/world.hpp"

namespace throng {
namespace {

/// m: a road meets a street at a node that is this near, rather than at a new one.
constexpr double kNodeReach = 2;

Street street_for(const DrawnRoad& road) {
    const auto lanes = static_cast<size_t>(road.lanes);
    Street street = road.oneway ? Street::one_way(lanes, road.limit) : Street::two_way(lanes, road.limit);
    street.name = road.name;
    street.road_class = road.lanes > 1 ? RoadClass::Secondary : RoadClass::Residential;
    return street;
}

/// Threads roads through the nodes of a plan, piece by piece, so that a road also meets its own earlier part.
class RoadThreader {
public:
    explicit RoadThreader(StreetPlan& plan)
        : plan_(plan), most_nodes_(plan.nodes.size() + 2 * kMostRoadPoints) {
        for (const PlanWay& way : plan.ways) {
            Box& box = boxes_.emplace_back();
            for (const uint32_t node : way.nodes) box.add(at(node));
        }
    }

    /// Returns the length that was left out, because it lies on another street.
    double add(const DrawnRoad& road) {
        double doubled = 0;
        way_ = kNone;
        uint32_t last = node_for(road.points.front());
        for (const Point point : std::span(road.points).subspan(1)) {
            const uint32_t end = node_for(point);
            for (const uint32_t next : nodes_between(last, end)) {
                if (next == last) continue;
                if (are_joined(last, next)) {
                    doubled += glm::distance(at(last), at(next));
                    way_ = kNone;
                } else {
                    join(last, next, road);
                }
                last = next;
            }
        }
        return doubled;
    }

private:
    /// A node that a straight piece passes.
    struct Stop {
        double along = 0;  ///< m from the piece's start
        double aside = 0;  ///< m from the piece
        uint32_t node = 0;
    };

    Point at(uint32_t node) const { return plan_.nodes[node].at; }
    double reach_of(size_t way) const { return plan_.ways[way].street.half_width(); }

    std::vector<size_t> ways_near(const Box& area) const {
        std::vector<size_t> near;
        for (size_t way = 0; way < boxes_.size(); ++way) {
            if (boxes_[way].meets(area.grown(reach_of(way))) && plan_.ways[way].street.layer == 0)
                near.push_back(way);
        }
        return near;
    }

    uint32_t new_node(Point place) {
        if (plan_.nodes.size() >= most_nodes_)
            throw InputError("the roads make more than the limit of {} junctions", kMostRoadPoints);
        return plan_.add_node(place);
    }

    /// The node at a place on the piece of a way that ends at its node number `index`.
    uint32_t cut(size_t way, size_t index, Point place) {
        std::vector<uint32_t>& nodes = plan_.ways[way].nodes;
        const auto away = [&](uint32_t node) { return glm::distance(at(node), place); };
        const uint32_t nearer = std::ranges::min(nodes[index - 1], nodes[index], {}, away);
        if (away(nearer) < kNodeReach) return nearer;
        return *nodes.insert(nodes.begin() + static_cast<ptrdiff_t>(index), new_node(place));
    }

    /// On the nearest street that the place lies on, if there is one.
    uint32_t node_for(Point place) {
        double least = INFINITY;
        std::pair<size_t, size_t> piece;
        Point nearest{};
        for (const size_t way : ways_near({place, place})) {
            const std::vector<uint32_t>& nodes = plan_.ways[way].nodes;
            for (size_t i = 1; i < nodes.size(); ++i) {
                const Point foot = nearest_on_segment(place, at(nodes[i - 1]), at(nodes[i]));
                if (glm::distance(foot, place) >= std::min(least, reach_of(way))) continue;
                least = glm::distance(foot, place);
                piece = {way, i};
                nearest = foot;
            }
        }
        return std::isinf(least) ? new_node(place) : cut(piece.first, piece.second, nearest);
    }

    /// Where the piece from `a` to `b` crosses a way or runs over its nodes. Of those that lie close together
    /// it takes the nearest, so that a crossing is one junction.
    void add_stops(size_t way, Point a, Point b, std::vector<Stop>& stops) {
        const std::vector<uint32_t>& nodes = plan_.ways[way].nodes;
        for (size_t i = 1; i < nodes.size(); ++i) {
            if (const auto share = segment_crossing(a, b, at(nodes[i - 1]), at(nodes[i])))
                cut(way, i, nearest_on_segment(glm::mix(a, b, *share), at(nodes[i - 1]), at(nodes[i])));
        }
        const double length = glm::distance(a, b);
        std::vector<Stop> passed;
        for (const uint32_t node : nodes) {
            const Stop stop{glm::dot(at(node) - a, b - a) / length, distance_to_segment(at(node), a, b),
                            node};
            if (stop.aside < std::max(reach_of(way), kNodeReach)) passed.push_back(stop);
        }
        for (const Stop& stop : passed) {
            const auto is_better = [&](const Stop& other) {
                return other.aside < stop.aside - 0.01 &&
                       std::abs(other.along - stop.along) < 2 * reach_of(way);
            };
            if (stop.along > 0 && stop.along < length && std::ranges::none_of(passed, is_better))
                stops.push_back(stop);
        }
    }

    /// In order, up to and with `to`.
    std::vector<uint32_t> nodes_between(uint32_t from, uint32_t to) {
        if (at(from) == at(to)) return {};
        std::vector<Stop> stops;
        for (const size_t way : ways_near(Box::spanning(at(from), at(to))))
            add_stops(way, at(from), at(to), stops);
        std::ranges::sort(stops, {}, [](const Stop& stop) { return std::pair(stop.along, stop.node); });
        std::vector<uint32_t> nodes;
        for (const Stop& stop : stops) {
            if (stop.node != from && stop.node != to) nodes.push_back(stop.node);
        }
        nodes.push_back(to);
        return nodes;
    }

    /// Whether a way leads from one to the other without leaving the straight line between them.
    bool are_joined(uint32_t a, uint32_t b) const {
        return std::ranges::any_of(ways_near({at(a), at(a)}), [&](size_t way) {
            uint32_t entered_at = kNone;
            for (const uint32_t node : plan_.ways[way].nodes) {
                if (node == a || node == b) {
                    if (entered_at != kNone && entered_at != node) return true;
                    entered_at = node;
                } else if (distance_to_segment(at(node), at(a), at(b)) >= reach_of(way)) {
                    entered_at = kNone;
                }
            }
            return false;
        });
    }

    void join(uint32_t from, uint32_t to, const DrawnRoad& road) {
        if (way_ == kNone) {
            way_ = static_cast<uint32_t>(plan_.ways.size());
            plan_.add_way({from}, street_for(road));
            boxes_.push_back({at(from), at(from)});
        }
        plan_.ways[way_].nodes.push_back(to);
        boxes_[way_].add(at(to));
        plan_.nodes[from].map_edge = plan_.nodes[to].map_edge = false;
    }

    StreetPlan& plan_;
    size_t most_nodes_;
    std::vector<Box> boxes_;  ///< by way
    uint32_t way_ = kNone;    ///< the one that is being drawn
};

bool runs_through(const DrawnRoad& road, const Polygon& outline) {
    const double half_width = street_for(road).half_width();
    const Box box = bounds_of(outline).grown(half_width);
    for (size_t i = 1; i < road.points.size(); ++i) {
        const Point a = road.points[i - 1];
        const Point b = road.points[i];
        if (!box.meets(Box::spanning(a, b))) continue;
        if (polygon_contains(outline, a)) return true;
        Point before = outline.back();
        for (const Point corner : outline) {
            if (segment_crossing(a, b, std::exchange(before, corner), corner) ||
                distance_to_segment(corner, a, b) < half_width)
                return true;
        }
    }
    return false;
}

/// The first of its ends, and of the middles of its pieces, that has neither a lane nor a junction near it.
std::optional<Point> unbuilt_place(const DrawnRoad& road, const RoadNetwork& network, const BoxGrid& lanes) {
    constexpr double kSlack = 8;             // m, since the builder rounds corners
    constexpr double kWidestJunction = 100;  // m
    const double reach = street_for(road).half_width() + kSlack;
    Line places{road.points.front(), road.points.back()};
    for (const Wall& piece : walls_along(road.points)) places.push_back((piece.a + piece.b) / 2.0);
    for (const Point place : places) {
        bool found = false;
        const auto look_at = [&](const Path& path) {
            found = found ||
                    glm::distance(network.point_at(path, network.nearest_on(path, place)), place) < reach;
        };
        lanes.for_each(Box::around(place, kWidestJunction), [&](uint32_t lane) {
            look_at(network.lanes[lane].path);
            for (const uint32_t movement : network.lanes[lane].movements)
                look_at(network.movements[movement].path);
        });
        if (!found) return place;
    }
    return std::nullopt;
}

}  // namespace

std::string DrawnRoad::label() const {
    if (!name.empty()) return fmt::format("the road '{}'", name);
    return fmt::format("the road from ({:.0f}, {:.0f}) to ({:.0f}, {:.0f})", points.front().x,
                       points.front().y, points.back().x, points.back().y);
}

void DrawnRoad::transfer(Archive& archive) {
    archive("points", points, "name", name, "lanes", lanes, "oneway", oneway, "limit", limit);
    if (!archive.is_restoring()) return;
    constexpr Expect kRoad("a drawn road");
    kRoad.places(points, 2);
    kRoad.within(1, kMostLanes, lanes);
    kRoad.flag(oneway);
    kRoad.within(0.5, 100, limit);
}

void add_drawn_roads(StreetPlan& plan, std::span<const DrawnRoad> roads, ImportReport& report) {
    constexpr double kUnnoticed = 5;  // m
    if (roads.empty()) return;
    RoadThreader threader(plan);
    for (const DrawnRoad& road : roads) {
        const double doubled = threader.add(road);
        if (doubled < kUnnoticed) continue;
        report.warn(fmt::format("{} lies on another road for {:.0f} m, and is left out there", road.label(),
                                doubled));
    }
    report.add_count(Outcome::Read, "roads that the scenario draws", roads.size());
}

Messages make_way_for(std::span<const DrawnRoad> roads, World& world) {
    constexpr double kVerge = 12;  // m, which holds a turning loop and its pavement
    if (roads.empty()) return {};
    const RoadNetwork& network = world.map->network;
    std::vector<Box> boxes;
    boxes.reserve(network.lanes.size());
    for (const Lane& lane : network.lanes) boxes.push_back(network.bounds_of(lane.path));
    const BoxGrid lanes(boxes, 100);

    Messages warnings;
    std::vector<Building> buildings(world.obstacles.buildings().begin(), world.obstacles.buildings().end());
    for (const DrawnRoad& road : roads) {
        const Box box = bounds_of(road.points).grown(street_for(road).half_width() + kVerge);
        world.bounds.add(box);
        const size_t removed = std::erase_if(buildings, [&](const Building& building) {
            return box.meets(bounds_of(building.rings.front())) && runs_through(road, building.rings.front());
        });
        if (removed > 0)
            warnings.push_back(
                fmt::format("{} takes the place of {} of the map's buildings", road.label(), removed));
        if (const std::optional<Point> place = unbuilt_place(road, network, lanes)) {
            warnings.push_back(
                fmt::format("{} has no lanes at ({:.0f}, {:.0f}): a dead end needs about 30 m, and a short "
                            "road must meet another",
                            road.label(), place->x, place->y));
        }
    }
    Obstacles cleared(std::move(buildings));
    cleared.add(world.obstacles.rocks(), world.obstacles.placed_walls());
    world.obstacles = std::move(cleared);
    return warnings;
}

Building building_from(Polygon outline, float height) {
    outline.erase(std::ranges::unique(outline).begin(), outline.end());
    if (outline.size() > 1 && outline.front() == outline.back()) outline.pop_back();
    const size_t count = outline.size();
    if (count > kMostBuildingCorners)
        throw InputError("the outline has {} corners, and the limit is {}", count, kMostBuildingCorners);
    for (size_t i = 0; i + 2 < count; ++i) {
        for (size_t j = i + 2; j < count - (i == 0 ? 1 : 0); ++j) {
            const Point end = outline[(j + 1) % count];
            const auto share = segment_crossing(outline[i], outline[i + 1], outline[j], end);
            // Rounding can make two sides cross that lie apart on one line.
            if (!share || !Box::spanning(outline[i], outline[i + 1]).meets(Box::spanning(outline[j], end)))
                continue;
            const Point place = glm::mix(outline[i], outline[i + 1], *share);
            throw InputError("the outline crosses itself at ({:.1f}, {:.1f})", place.x, place.y);
        }
    }
    if (count < 3 || signed_area(outline) == 0) throw InputError("the outline encloses nothing");
    if (signed_area(outline) < 0) std::ranges::reverse(outline);
    return {{std::move(outline)}, height};
}

}  // namespace throng
