// From the finished draft to flat arrays.
#include <algorithm>

#include "core/parallel.hpp"
#include "world/road_builder/merges.hpp"
#include "world/road_builder/surface.hpp"

namespace throng {
namespace {

// In metres.
constexpr float kCrossingWidth = 2.5F;
constexpr float kCrossingInset = 1.9F;  ///< from the stop line to the middle of the crossing
constexpr float kCrossingReach = 9;     ///< a mapped crossing this near a mouth is that mouth's
constexpr float kKerbStep = 0.4F;       ///< how far a crossing reaches on to the pavement

Control control_for(Sign sign) {
    if (sign == Sign::None) return Control::NoStop;
    return sign == Sign::GiveWay ? Control::GiveWay : Control::StopSign;
}

class Assembler {
public:
    explicit Assembler(Draft& draft)
        : draft_(draft),
          roads_(draft.links.size(), {kNone, kNone}),
          junction_of_(draft.sites.size(), kNone) {}

    RoadNetwork run(std::span<const DraftBan> bans) {
        network_.side = draft_.side;
        for (DraftLink& link : draft_.links) {
            for (DraftLane& lane : std::views::join(link.lanes)) lane.band = {};
        }
        return_freed_memory();
        reserve();
        // The outlines, which many threads can shape, fill the time that one needs for all the rest.
        parallel_each(2, 1, [&](size_t task) { task == 0 ? add_ways() : shape_junctions(); });
        for (const DraftBan& ban : bans) {
            BannedRoute& route = network_.banned_routes.emplace_back(BannedRoute{.classes = ban.classes});
            for (const LinkEnd road : ban.roads) route.roads.push_back(roads_[road.link][road.end]);
        }
        return std::move(network_);
    }

private:
    void add_ways() {
        // A road's id holds its index and scenarios store such ids, so added roads come after the map's own.
        for (const bool added : {false, true}) {
            for (uint32_t link = 0; link < draft_.links.size(); ++link) {
                if (draft_.links[link].added != added) continue;
                if (draft_.links[link].has_lanes()) add_roads(link);
                draft_.links[link].lanes = {};
            }
        }
        return_freed_memory();
        for (const Site& site : draft_.sites) {
            if (!site.arms.empty()) add_junction(site);
        }
        for (uint32_t link = 0; link < draft_.links.size(); ++link) {
            if (draft_.links[link].has_lanes()) add_crossings_along(link);
        }
        network_.index_movements();
    }

    void reserve() {
        size_t vertices = 0;
        size_t movements = 0;
        uint32_t junctions = 0;
        size_t lanes = 0;
        for (const DraftLink& link : draft_.links) {
            lanes += link.lanes[0].size() + link.lanes[1].size();
            for (const DraftLane& lane : std::views::join(link.lanes)) vertices += lane.line.table.size();
        }
        network_.lanes.reserve(lanes);
        for (const Site& site : draft_.sites) {
            if (!site.arms.empty()) junction_of_[site.head] = junctions++;
            movements += site.movements.size();
            for (const DraftMovement& movement : site.movements) vertices += movement.line.table.size();
        }
        network_.vertices.reserve(vertices);
        network_.movements.reserve(movements);
        network_.junctions.resize(junctions);
    }

    uint32_t name_of(const Street& street) {
        const auto [entry, added] = names_.try_emplace(street.name);
        if (added) entry->second = network_.add_text(street.name);
        return entry->second;
    }

    void add_roads(uint32_t index) {
        const DraftLink& link = draft_.links[index];
        const Street& street = link.street;
        for (const uint32_t way : {0U, 1U}) {
            if (link.lanes[way].empty()) continue;
            roads_[index][way] = static_cast<uint32_t>(network_.roads.size());
            const IndexRange lanes{static_cast<uint32_t>(network_.lanes.size()),
                                   static_cast<uint32_t>(link.lanes[way].size())};
            const float limit = street.directions[way].speed_limit;
            network_.roads.push_back({.osm_way = way == 0 ? link.ways.back() : link.ways.front(),
                                      .lanes = lanes,
                                      .from = junction_of_[draft_.junction_at({index, way})],
                                      .to = junction_of_[draft_.junction_at({index, 1 - way})],
                                      .name = name_of(street),
                                      .speed_limit = limit,
                                      .pavement = street.pavement,
                                      .road_class = street.road_class,
                                      .layer = street.layer,
                                      .roundabout = street.ring_goes_first(),
                                      .slip = street.slip});
            for (const uint32_t lane : lanes) {
                const DraftLane& drafted = link.lanes[way][lane - lanes.first];
                network_.lanes.push_back({.path = network_.add_path(drafted.line.origin, drafted.line.table),
                                          .road = roads_[index][way],
                                          .inner = lanes.contains(lane + 1) ? lane + 1 : kNone,
                                          .outer = lane > lanes.first ? lane - 1 : kNone,
                                          .allowed = drafted.allowed,
                                          .width = street.lane_width,
                                          .speed_limit = limit});
            }
        }
        if (street.is_one_way()) return;
        for (const uint32_t way : {0U, 1U})
            network_.roads[roads_[index][way]].opposite = roads_[index][1 - way];
    }

    uint32_t from_lane(const DraftMovement& movement) const {
        return network_.roads[roads_[movement.from.link][1 - movement.from.end]].lanes.first +
               movement.from_lane;
    }
    uint32_t to_lane(const DraftMovement& movement) const {
        return network_.roads[roads_[movement.to.link][movement.to.end]].lanes.first + movement.to_lane;
    }

    void add_movement(const Site& site, const DraftMovement& drafted) {
        const Lane& from = network_.lanes[from_lane(drafted)];
        const Lane& to = network_.lanes[to_lane(drafted)];
        const Path path = network_.add_path(drafted.line.origin, drafted.line.table);
        network_.movements.push_back(
            {.path = path,
             .from = from_lane(drafted),
             .to = to_lane(drafted),
             .junction = junction_of_[site.head],
             .allowed = drafted.allowed & from.allowed & to.allowed,
             .speed_limit = std::min({from.speed_limit, to.speed_limit, turning_speed(network_, path)}),
             .turn = drafted.turn,
             .control = control_for(draft_.links[drafted.from.link].signs[drafted.from.end])});
    }

    /// Only what the map says: the rules for it are made once the conflicts are known.
    JunctionControl signed_control(const Site& site) const {
        if (site.sign == Sign::Signal && site.arms.size() > 1) return JunctionControl::Light;
        size_t approaches = 0;
        size_t stops = 0;
        for (const LinkEnd arm : site.arms) {
            if (draft_.arriving(arm).lanes.empty()) continue;
            ++approaches;
            stops += draft_.links[arm.link].signs[arm.end] == Sign::Stop ? 1 : 0;
        }
        if (site.sign == Sign::AllWayStop || (stops > 1 && stops == approaches))
            return JunctionControl::AllWayStop;
        if (site.sign == Sign::Stop || stops > 0) return JunctionControl::StopSign;
        if (runs_side_by_side(draft_, site)) return JunctionControl::NoStop;
        return site.arms.size() > 2 && approaches > 1 ? JunctionControl::GiveWay : JunctionControl::NoStop;
    }

    /// Sets the centre, and the island if the junction holds a whole roundabout.
    void place(const Site& site, Junction& junction) const {
        Box mouths;
        for (const LinkEnd arm : site.arms) mouths.add(draft_.mouth(arm).at);
        junction.centre = site.members.size() > 1 ? mouths.centre() : site.node.at;
        if (std::ranges::any_of(site.arms,
                                [&](LinkEnd arm) { return draft_.links[arm.link].street.roundabout; }))
            return;
        Box ring;
        float half_width = 0;
        for (const uint32_t member : site.members) {
            for (const LinkEnd end : draft_.sites[member].ends) {
                if (!draft_.links[end.link].street.roundabout) continue;
                ring.add(bounds_of(draft_.links[end.link].points));
                half_width = draft_.links[end.link].street.lane_width / 2;
            }
        }
        if (ring.empty()) return;
        junction.centre = ring.centre();
        junction.island =
            std::max(static_cast<float>(std::min(ring.size().x, ring.size().y)) / 2 - half_width - 1, 0.0F);
    }

    void shape_junctions() {
        std::vector<std::vector<Vec2>> outlines(network_.junctions.size());
        parallel_each(draft_.sites.size(), 256, [&](size_t i) {
            if (junction_of_[i] == kNone) return;
            Junction& junction = network_.junctions[junction_of_[i]];
            place(draft_.sites[i], junction);
            const Polygon outline = junction_outline(draft_, draft_.sites[i], junction.centre);
            outlines[junction_of_[i]].assign(outline.begin(), outline.end());
        });
        for (size_t i = 0; i < outlines.size(); ++i) {
            network_.junctions[i].outline = {static_cast<uint32_t>(network_.outlines.size()),
                                             static_cast<uint32_t>(outlines[i].size())};
            network_.outlines.insert(network_.outlines.end(), outlines[i].begin(), outlines[i].end());
        }
    }

    Crossing& add_crossing(uint32_t link, const Pose& middle, bool marked) {
        const Street& street = draft_.links[link].street;
        const double reach = street.half_width() + kKerbStep;
        return network_.crossings.emplace_back(Crossing{.a = beside(middle, -reach).at,
                                                        .b = beside(middle, reach).at,
                                                        .width = kCrossingWidth,
                                                        .road = std::min(roads_[link][0], roads_[link][1]),
                                                        .marked = marked,
                                                        .layer = street.layer});
    }

    static bool is_at_mouth(const DraftLink& link, const PlanNode& mark, uint32_t end) {
        const float along = link.centre.nearest(mark.at);
        return (end == 0 ? along : link.centre.length() - along) < link.setback[end] + kCrossingReach;
    }

    bool has_crossings(const Site& site) const {
        return site.arms.size() > 2 || signed_control(site) == JunctionControl::Light;
    }

    /// Where there are pavements, walkers may cross each arm. Where a street just goes on, one crossing does.
    void add_crossings_at(const Site& site, Junction& junction) {
        junction.crossings.first = static_cast<uint32_t>(network_.crossings.size());
        if (!has_crossings(site)) return;
        const bool has_pavement = std::ranges::any_of(
            site.arms, [&](LinkEnd arm) { return draft_.links[arm.link].street.pavement > 0; });
        for (const LinkEnd arm : site.arms) {
            const DraftLink& link = draft_.links[arm.link];
            CrossingKind mapped = CrossingKind::None;
            for (const PlanNode& mark : link.marks) {
                if (is_at_mouth(link, mark, arm.end)) mapped = std::max(mapped, mark.crossing);
            }
            const bool walkable = link.street.pavement > 0 || mapped != CrossingKind::None ||
                                  (has_pavement && link.street.road_class > RoadClass::Motorway);
            if (link.street.roundabout || !walkable) continue;
            Pose middle = draft_.mouth(arm);
            middle.at -= direction(middle.heading) *
                         static_cast<double>(site.arms.size() == 2 ? 1.5F * kCrossingInset : kCrossingInset);
            const bool marked = mapped >= CrossingKind::Marked || junction.control == JunctionControl::Light;
            Crossing& crossing = add_crossing(arm.link, middle, marked);
            crossing.junction = junction_of_[site.head];
            crossing.layer = junction.layer;
            ++junction.crossings.count;
            if (site.arms.size() == 2) return;
        }
    }

    void add_crossings_along(uint32_t index) {
        const DraftLink& link = draft_.links[index];
        const float first = link.setback[0] + kCrossingWidth;
        const float last = link.centre.length() - link.setback[1] - kCrossingWidth;
        for (const PlanNode& mark : link.marks) {
            const auto taken = [&](uint32_t end) {
                return is_at_mouth(link, mark, end) &&
                       has_crossings(draft_.sites[draft_.junction_at({index, end})]);
            };
            if (mark.crossing == CrossingKind::None || last < first || taken(0) || taken(1)) continue;
            const Pose middle = link.centre.pose_at(std::clamp(link.centre.nearest(mark.at), first, last));
            Crossing& crossing = add_crossing(index, middle, mark.crossing >= CrossingKind::Marked);
            crossing.spans.first = static_cast<uint32_t>(network_.crossing_spans.size());
            for (const uint32_t road : roads_[index]) {
                for (const uint32_t lane : road != kNone ? network_.roads[road].lanes : IndexRange{}) {
                    const float at = network_.nearest_on(network_.lanes[lane].path, middle.at);
                    network_.crossing_spans.push_back(
                        {lane, kNone, {at - kCrossingWidth / 2, at + kCrossingWidth / 2}});
                    ++crossing.spans.count;
                }
            }
        }
    }

    void add_junction(const Site& site) {
        Junction& junction = network_.junctions[junction_of_[site.head]];
        junction.osm_node = site.node.id;
        junction.movements = {static_cast<uint32_t>(network_.movements.size()),
                              static_cast<uint32_t>(site.movements.size())};
        junction.arms = static_cast<uint16_t>(site.arms.size());
        junction.control = signed_control(site);
        junction.layer = site.layer;
        for (const DraftMovement& movement : site.movements) add_movement(site, movement);
        std::ranges::stable_sort(std::span(network_.movements).last(site.movements.size()), {},
                                 &Movement::from);
        add_crossings_at(site, junction);
    }

    Draft& draft_;
    RoadNetwork network_;
    std::vector<std::array<uint32_t, 2>> roads_;  ///< by link and direction
    std::vector<uint32_t> junction_of_;           ///< by site
    std::unordered_map<std::string, uint32_t> names_;
};

}  // namespace

RoadNetwork assemble(Draft& draft, std::span<const DraftBan> bans) {
    return Assembler(draft).run(bans);
}

}  // namespace throng
