#include "io/sumo/net.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "io/map_extent.hpp"
#include "io/osm/street_tags.hpp"
#include "io/sumo/connections.hpp"

namespace throng::sumo {
namespace {

constexpr double kUsualLaneWidth = 3.2;  // m
constexpr size_t kMostEdgeLanes = 32;
constexpr ClassMask kOnFoot = mask_of(VehicleClass::Pedestrian);

RoadClass road_class_in(const XmlElement& edge, const Road& road) {
    const std::vector<std::string_view> parts = words(edge["type"], ".|");
    if (parts.size() > 1) {
        if (const auto tagged = road_class_of({{parts[0], parts[1]}})) return *tagged;
    }
    return road.lanes.count > 1 ? RoadClass::Secondary : RoadClass::Tertiary;
}

Turn turn_named(std::string_view direction) {
    if (direction == "t" || direction == "T") return Turn::Back;
    if (direction == "l" || direction == "L") return Turn::Left;
    return direction == "r" || direction == "R" ? Turn::Right : Turn::Straight;
}

/// m before the place where it would stop, from which a driver who gives way sees the others.
float visibility_of(const XmlElement& connection) {
    constexpr double kUsual = 4.5;
    const double given = parse_number(connection["visibility"]).value_or(kUsual);
    return static_cast<float>(given >= 0 ? std::min(given, 1e4) : kUsual);
}

Control control_named(std::string_view state) {
    if (state == "s" || state == "w") return Control::StopSign;
    return state == "m" || state == "=" || state == "o" ? Control::GiveWay : Control::NoStop;
}

/// Each corner faces half way between its two sides. A single point faces `heading`.
std::vector<Pose> poses_along(std::span<const Point> shape, double heading) {
    if (shape.size() == 1) return {{shape[0], heading}, {shape[0], heading}};
    std::vector<Pose> poses;
    for (size_t i = 0; i < shape.size(); ++i) {
        const Point before = i > 0 ? glm::normalize(shape[i] - shape[i - 1]) : Point(0);
        const Point after = i + 1 < shape.size() ? glm::normalize(shape[i + 1] - shape[i]) : Point(0);
        poses.push_back({shape[i], heading_of(before + after)});
    }
    return poses;
}

class NetReader {
public:
    explicit NetReader(Unsupported& unsupported) : unsupported_(unsupported) {}

    Net read(const std::string& path) {
        read_xml(
            path, [this](const XmlElement& root) { take_root(root); },
            [this](const XmlElement& element) { take(element); });
        if (network().roads.empty()) throw InputError("{}: the network has no edges", path);
        for (const auto& [id, index] : junctions_) {
            if (!defined_[index])
                throw InputError("{}: an edge ends at '{}', which is no junction of the file", path, id);
        }
        require_map_within_limit(extent(), path);
        pair_opposites();
        add_movements(connections_, inner_, lane_order_, path, net_);
        add_crossings();
        raise_flyovers(network());
        return std::move(net_);
    }

private:
    RoadNetwork& network() { return net_.map.network; }

    Box extent() {
        Box box;
        for (const Lane& lane : network().lanes) box.add(network().bounds_of(lane.path));
        for (const InnerLane& lane : inner_) box.add(bounds_of(lane.shape));
        for (const Junction& junction : network().junctions) {
            box.add(junction.centre);
            for (const Vec2 corner : network().outline_of(junction)) box.add(junction.centre + Point(corner));
        }
        return box;
    }

    void take_root(const XmlElement& root) {
        if (root.name != "net")
            root.fail("is no SUMO network: it starts with <{}> instead of <net>", root.name);
        if (flag(root, "lefthand")) network().side = DrivingSide::Left;
    }

    void take(const XmlElement& element) {
        if (element.name == "edge") {
            take_edge(element);
        } else if (element.name == "connection") {
            take_connection(element);
        } else if (element.name == "junction") {
            take_junction(element);
        } else if (element.name == "tlLogic") {
            read_program(element, net_, unsupported_);
        } else if (element.name == "location") {
            take_location(element);
        } else if (element.name == "taz") {
            net_.has_districts = true;
        } else if (element.name == "roundabout") {
            for (const std::string_view id : words(element["edges"]))
                network().roads[net_.roads.at(element, id)].roundabout = true;
        } else if (element.name != "type" && element.name != "prohibition") {
            // netconvert has already worked both into the lanes and the junctions' tables.
            unsupported_.add_element(element);
        }
    }

    void take_location(const XmlElement& element) {
        const std::vector<std::string_view> terms = words(element["projParameter"], " =");
        const auto zone = std::ranges::find(terms, "+zone");
        const std::vector<Point> offset = points(element, "netOffset");
        if (std::ranges::count(terms, "utm") == 0 || terms.end() - zone < 2 || offset.empty()) return;
        const auto index = static_cast<int>(std::clamp(parse_number(zone[1]).value_or(0), 1.0, 60.0));
        net_.map.projection = Projection::utm(index, std::ranges::count(terms, "+south") > 0, offset.front());
    }

    /// Edges come before the junctions that they name.
    uint32_t junction_named(std::string_view id) {
        const auto [entry, added] = junctions_.try_emplace(std::string(id), network().junctions.size());
        if (!added) return entry->second;
        network().junctions.push_back({.id = network().add_text(std::string(id))});
        net_.requests.emplace_back();
        lane_order_.emplace_back();
        defined_.push_back(false);
        return entry->second;
    }

    static InnerLane lane_in(const XmlElement& element) {
        required(element, "shape");
        InnerLane lane{points(element, "shape"), static_cast<float>(number(element, "speed", {0, 1e4})),
                       static_cast<float>(number(element, "width", {0.01, 100}, kUsualLaneWidth)),
                       permissions_of(element)};
        if (lane.shape.empty()) element.fail("the lane has no shape");
        if (lane.speed == 0) lane.allowed = 0;
        lane.speed = std::max(lane.speed, 0.1F);
        return lane;
    }

    void take_inner_edge(const XmlElement& edge) {
        for (const XmlElement& element : edge.children) {
            if (element.name != "lane") continue;
            inner_names_.add(element, static_cast<uint32_t>(inner_.size()));
            InnerLane& lane = inner_.emplace_back(lane_in(element));
            if (edge["function"] != "crossing" || lane.shape.size() < 2) continue;
            lane.crossed = static_cast<uint32_t>(crossings_.size());
            crossings_.push_back(
                {{.a = lane.shape.front(), .b = lane.shape.back(), .width = lane.width, .marked = true},
                 std::string(edge["crossingEdges"].substr(0, edge["crossingEdges"].find(' ')))});
        }
    }

    /// SUMO lets a lane be longer or shorter than it is drawn. Where that is plainly meant, the stated length
    /// counts.
    void stretch(Path& path, float stated) {
        if (std::abs(stated - path.length) < std::max(0.2F * path.length, 10.0F)) return;
        for (const uint32_t vertex : path.vertices)
            network().vertices[vertex].distance *= stated / path.length;
        path.length = network().vertices_of(path).back().distance;
        net_.map.report.add_count(Outcome::Read, "lanes whose length is not that of their shape", 1);
    }

    void add_lane(const XmlElement& element, Road& road) {
        InnerLane read = lane_in(element);
        const auto index = static_cast<uint32_t>(network().lanes.size());
        net_.lanes.add(element, index);
        Lane lane{.path = network().add_path(poses_along(read.shape, 0)),
                  .road = static_cast<uint32_t>(network().roads.size()),
                  .allowed = read.allowed,
                  .width = read.width,
                  .speed_limit = read.speed};
        lane.path.least_radius = kStraightRadius;  // SUMO's drivers slow down only for limits
        net_.stated_lengths.push_back(static_cast<float>(number(element, "length", {1e-3, 1e6})));
        stretch(lane.path, net_.stated_lengths.back());
        if (road.lanes.count++ > 0 && (lane.allowed & network().lanes.back().allowed & ~kOnFoot) != 0) {
            lane.outer = index - 1;
            network().lanes.back().inner = index;
        }
        road.speed_limit = std::max(road.speed_limit, lane.speed_limit);
        network().lanes.push_back(lane);
        if (lane.allowed == kOnFoot && read.shape.size() > 1)
            net_.map.footways.push_back({std::move(read.shape), lane.width});
        if (element.has("changeLeft") || element.has("changeRight"))
            unsupported_.add(element, "bans on changing lanes");
        for (const XmlElement& child : element.children) {
            if (child.name != "param") unsupported_.add_element(child);
        }
    }

    void take_edge(const XmlElement& edge) {
        const std::string_view function = edge["function"];
        if (function == "internal" || function == "crossing" || function == "walkingarea") {
            take_inner_edge(edge);
            return;
        }
        net_.roads.add(edge, static_cast<uint32_t>(network().roads.size()));
        Road road{.lanes = {static_cast<uint32_t>(network().lanes.size()), 0},
                  .from = junction_named(required(edge, "from")),
                  .to = junction_named(required(edge, "to")),
                  .name = network().add_text(std::string(edge["name"])),
                  .id = network().add_text(std::string(edge["id"])),
                  .slip = edge["type"].ends_with("_link")};
        for (const XmlElement& child : edge.children) {
            if (child.name == "lane") add_lane(child, road);
            if (child.name != "lane" && child.name != "param") unsupported_.add_element(child);
        }
        if (road.lanes.count == 0 || road.lanes.count > kMostEdgeLanes)
            edge.fail("an edge needs from 1 to {} lanes", kMostEdgeLanes);
        road.road_class = road_class_in(edge, road);
        network().roads.push_back(road);
    }

    void take_junction(const XmlElement& element) {
        const std::string_view type = element["type"];
        if (type == "internal") return;
        const uint32_t index = junction_named(required(element, "id"));
        defined_[index] = true;
        Junction& junction = network().junctions[index];
        junction.centre = {number(element, "x", kAnySign), number(element, "y", kAnySign)};
        if (type == "allway_stop") junction.control = JunctionControl::AllWayStop;
        if (type == "priority_stop") junction.control = JunctionControl::StopSign;
        if (type.starts_with("rail_"))
            unsupported_.add(element, "railway signals and the barriers of level crossings");
        Polygon outline = points(element, "shape");
        if (outline.size() > 2 && signed_area(outline) < 0) std::ranges::reverse(outline);
        junction.outline = {static_cast<uint32_t>(network().outlines.size()),
                            static_cast<uint32_t>(outline.size())};
        for (const Point corner : outline) network().outlines.emplace_back(corner - junction.centre);
        for (const std::string_view id : words(element["incLanes"])) {
            if (const uint32_t* lane = net_.lanes.find(id)) lane_order_[index].push_back(*lane);
        }
        for (const XmlElement& request : element.children) {
            if (request.name != "request") continue;
            const auto row = static_cast<size_t>(number(request, "index", {0, kMostLinks}));
            net_.requests[index].resize(std::max(net_.requests[index].size(), row + 1));
            net_.requests[index][row] = {std::string(request["response"]), std::string(request["foes"])};
        }
    }

    uint32_t plan_of(const XmlElement& connection) const {
        const auto found = net_.plans.find(std::string(connection["tl"]));
        return found != net_.plans.end() && number(connection, "linkIndex", kAnySign, -1) >= 0 ? found->second
                                                                                               : kNone;
    }

    static uint16_t group_of(const XmlElement& connection) {
        return static_cast<uint16_t>(number(connection, "linkIndex", {0, kNoSignal - 1}));
    }

    void take_connection(const XmlElement& element) {
        const std::string from =
            fmt::format("{}_{}", required(element, "from"), required(element, "fromLane"));
        const std::string to = fmt::format("{}_{}", required(element, "to"), required(element, "toLane"));
        const uint32_t via = element.has("via") ? inner_names_.at(element, element["via"]) : kNone;
        const uint32_t plan = plan_of(element);
        if (const uint32_t* inner = inner_names_.find(to)) {
            if (inner_[*inner].crossed != kNone && plan != kNone)
                crossings_[inner_[*inner].crossed].first.signal_group = group_of(element);
            return;
        }
        if (const uint32_t* inner = inner_names_.find(from)) {
            inner_[*inner].next = via;
            return;
        }
        Movement movement{.from = net_.lanes.at(element, from),
                          .to = net_.lanes.at(element, to),
                          .allowed = permissions_of(element),
                          .signal_group = plan != kNone ? group_of(element) : uint16_t{0},
                          .turn = turn_named(element["dir"]),
                          .control = plan != kNone ? Control::Light : control_named(element["state"])};
        const MovementRules rules{.keep_clear = flag(element, "keepClear", true),
                                  .zipper = element["state"] == "Z",
                                  .stops_singly = false,
                                  .view = {-visibility_of(element), 0}};
        movement.junction = network().roads[network().lanes[movement.from].road].to;
        if (movement.junction != network().roads[network().lanes[movement.to].road].from) {
            element.fail("the edges '{}' and '{}' do not meet", element["from"], element["to"]);
        }
        connections_.push_back({movement, rules, {plan}, via});
    }

    void pair_opposites() {
        std::map<std::pair<uint32_t, uint32_t>, uint32_t> by_ends;
        std::set<std::pair<uint32_t, uint32_t>> neighbours;
        const auto middle = [&](const Road& road) {
            const Path& path = network().lanes[road.lanes.first + road.lanes.count - 1].path;
            return network().point_at(path, path.length / 2);
        };
        for (uint32_t i = 0; i < network().roads.size(); ++i) {
            Road& road = network().roads[i];
            neighbours.insert({{road.from, road.to}, {road.to, road.from}});
            const auto back = by_ends.find({road.to, road.from});
            if (back != by_ends.end() &&
                glm::distance(middle(road), middle(network().roads[back->second])) < 2 * kUsualLaneWidth) {
                road.opposite = back->second;
                network().roads[back->second].opposite = i;
                by_ends.erase(back);
            } else {
                by_ends[{road.from, road.to}] = i;
            }
        }
        for (const auto& [junction, other] : neighbours) ++network().junctions[junction].arms;
    }

    void add_crossings() {
        std::vector<Crossing>& crossings = network().crossings;
        for (auto& [crossing, edge] : crossings_) {
            const uint32_t* road = net_.roads.find(edge);
            if (!road) continue;
            crossing.road = *road;
            const Path& path = network().lanes[network().roads[*road].lanes.first].path;
            const bool at_start =
                network().nearest_on(path, (crossing.a + crossing.b) / 2.0) < path.length / 2;
            crossing.junction = at_start ? network().roads[*road].from : network().roads[*road].to;
            crossings.push_back(crossing);
        }
        std::ranges::stable_sort(crossings, {}, &Crossing::junction);
        for (uint32_t i = 0; i < crossings.size(); ++i) {
            IndexRange& range = network().junctions[crossings[i].junction].crossings;
            if (range.count++ == 0) range.first = i;
        }
    }

    Unsupported& unsupported_;
    Net net_;
    std::map<std::string, uint32_t> junctions_;
    std::vector<bool> defined_;                      ///< by junction
    std::vector<std::vector<uint32_t>> lane_order_;  ///< by junction
    Names<uint32_t> inner_names_{"internal lane"};
    std::vector<InnerLane> inner_;
    std::vector<Connection> connections_;
    std::vector<std::pair<Crossing, std::string>> crossings_;  ///< with an edge that each crosses
};

}  // namespace

float Net::place_on(uint32_t lane, const XmlElement& element, std::string_view attribute) const {
    const double place = number(element, attribute, kAnySign, stated_lengths[lane]);
    return place_on(lane, place < 0 ? stated_lengths[lane] + place : place);
}

float Net::place_on(uint32_t lane, double stated) const {
    return static_cast<float>(std::clamp(stated / stated_lengths[lane], 0.0, 1.0)) *
           map.network.lanes[lane].path.length;
}

void admit_ignoring(RoadNetwork& network) {
    constexpr ClassMask kIgnoring = mask_of(VehicleClass::Ignoring);
    for (const Road& road : network.roads) {
        const auto is_pavement = [&](uint32_t lane) { return network.lanes[lane].allowed == kOnFoot; };
        const bool is_footway = std::ranges::all_of(road.lanes, is_pavement);
        for (const uint32_t index : road.lanes) {
            if (is_pavement(index) && !is_footway) continue;
            network.lanes[index].allowed |= kIgnoring;
            if (index == road.lanes.first || is_pavement(index - 1)) continue;
            network.lanes[index].outer = index - 1;
            network.lanes[index - 1].inner = index;
        }
    }
    for (Movement& movement : network.movements)
        movement.allowed |=
            kIgnoring & network.lanes[movement.from].allowed & network.lanes[movement.to].allowed;
}

Net read_net(const std::string& path, Unsupported& unsupported) {
    return NetReader(unsupported).read(path);
}

}  // namespace throng::sumo
