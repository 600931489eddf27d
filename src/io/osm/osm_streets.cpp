#include <algorithm>

#include "io/osm/access_tags.hpp"
#include "io/osm/osm_features.hpp"
#include "io/osm/street_tags.hpp"

namespace throng {
namespace {

/// m. A longer step between two nodes of a road is a stray node.
constexpr double kLongestStep = 30'000;

bool is_footway(const Tags& tags) {
    const bool walkable = tags.is_one_of("highway", {"footway", "path", "pedestrian", "steps"}) ||
                          (tags.is_one_of("highway", {"cycleway", "track", "service"}) &&
                           tags.is_one_of("foot", {"yes", "designated"}));
    const bool closed =
        tags["foot"] == "no" || (!tags.has("foot") && tags.is_one_of("access", {"no", "private"}));
    return walkable && !closed && tags["area"] != "yes" && !tags.affirms("indoor");
}

class PlanReader {
public:
    PlanReader(const OsmData& data, const Projection& projection, DrivingSide side, ImportReport& report)
        : data_(data),
          projection_(projection),
          report_(report),
          plan_{.side = side, .actuated_signals = true},
          node_of_(data.nodes.size(), kNone) {}

    StreetPlan read() {
        const bool only_service = std::ranges::none_of(data_.ways, [](const OsmWay& way) {
            return road_class_of(way.tags).value_or(RoadClass::Service) != RoadClass::Service;
        });
        for (const OsmWay& way : data_.ways) {
            const auto road_class = road_class_of(way.tags);
            if (!road_class) continue;
            if (*road_class == RoadClass::Service && !only_service) {
                report_.add(Outcome::LeftOut, "service ways: driveways, car parks and alleys", way.id);
            } else if (const auto street = street_of(way, *road_class, plan_.side, report_)) {
                add_pieces(way, *street);
            }
        }
        plan_.restrictions = restrictions_in(data_, report_);
        mark_footway_crossings();
        count_signs();
        return std::move(plan_);
    }

private:
    /// Each way gets a barrier's node for itself, so that none meet there.
    uint32_t plan_node(const OsmNode& node, bool own_copy) {
        uint32_t& known = node_of_[&node - data_.nodes.data()];
        if (known != kNone && !own_copy) return known;
        known = plan_.add_node(projection_.to_world(node.place));
        plan_.nodes.back().id = node.id;
        if (const Tags* tags = data_.tags_of_node(node.id)) read_node_tags(*tags, plan_.nodes.back());
        return known;
    }

    /// A way falls into pieces at missing nodes and at barriers.
    void add_pieces(const OsmWay& way, const Street& street) {
        const size_t ways_before = plan_.ways.size();
        std::vector<uint32_t> piece;
        bool after_gap = false;
        const auto end_piece = [&](bool at_gap) {
            if (piece.size() > 1) {
                if (at_gap) plan_.nodes[piece.back()].map_edge = true;
                if (after_gap) plan_.nodes[piece.front()].map_edge = true;
                plan_.add_way(piece, street, way.id);
            }
            if (at_gap)
                report_.add(Outcome::Repaired, "ways with missing or stray nodes, kept as far as they exist",
                            way.id);
            piece.clear();
            after_gap = at_gap;
        };
        for (const int64_t id : way.nodes) {
            const OsmNode* node = data_.node(id);
            const Tags* tags = data_.tags_of_node(id);
            const bool barrier = tags && blocks_traffic(*tags);
            if (!node) {
                end_piece(true);
                continue;
            }
            const uint32_t index = plan_node(*node, barrier);
            if (!piece.empty() &&
                !(glm::distance(plan_.nodes[piece.back()].at, plan_.nodes[index].at) < kLongestStep))
                end_piece(true);
            piece.push_back(index);
            if (!barrier) continue;
            report_.add(Outcome::Read, "barrier nodes that close a road", id);
            end_piece(false);
            piece.push_back(plan_node(*node, true));
        }
        end_piece(false);
        if (plan_.ways.size() > ways_before) {
            report_.add_count(Outcome::Read, "drivable ways", 1);
        } else {
            report_.add(Outcome::LeftOut, "ways with fewer than two nodes in the file", way.id);
        }
    }

    /// Where a footway runs through a node of a road, people cross, whether or not the map says so.
    void mark_footway_crossings() {
        for (const OsmWay& way : data_.ways) {
            if (way.nodes.size() < 3 || !is_footway(way.tags)) continue;
            for (const int64_t id : std::span(way.nodes).subspan(1, way.nodes.size() - 2)) {
                const OsmNode* node = data_.node(id);
                const uint32_t index = node ? node_of_[node - data_.nodes.data()] : kNone;
                if (index != kNone)
                    plan_.nodes[index].crossing =
                        std::max(plan_.nodes[index].crossing, CrossingKind::Unmarked);
            }
        }
    }

    void count_signs() {
        const auto count = [&](Sign sign) { return std::ranges::count(plan_.nodes, sign, &PlanNode::sign); };
        report_.add_count(Outcome::Read, "signal nodes", count(Sign::Signal));
        report_.add_count(Outcome::Read, "stop signs", count(Sign::Stop) + count(Sign::AllWayStop));
        report_.add_count(Outcome::Read, "give-way signs", count(Sign::GiveWay));
    }

    const OsmData& data_;
    const Projection& projection_;
    ImportReport& report_;
    StreetPlan plan_;
    std::vector<uint32_t> node_of_;  ///< by the place in `data_.nodes`
};

}  // namespace

StreetPlan streets_in(const OsmData& data, const Projection& projection, DrivingSide side,
                      ImportReport& report) {
    return PlanReader(data, projection, side, report).read();
}

std::vector<Footway> footways_in(const OsmData& data, const Projection& projection) {
    constexpr float kFootwayWidth = 2.5F;
    constexpr float kPedestrianStreetWidth = 6;
    std::vector<Footway> footways;
    for (const OsmWay& way : data.ways) {
        const Tags& tags = way.tags;
        if (!is_footway(tags)) continue;
        Footway footway{
            {}, tags["highway"] == "pedestrian" ? kPedestrianStreetWidth : kFootwayWidth, layer_from(tags)};
        const auto end_piece = [&] {
            if (footway.points.size() > 1) footways.push_back(footway);
            footway.points.clear();
        };
        for (const int64_t id : way.nodes) {
            const OsmNode* node = data.node(id);
            const Point at = node ? projection.to_world(node->place) : Point{};
            if (!node ||
                (!footway.points.empty() && !(glm::distance(at, footway.points.back()) < kLongestStep)))
                end_piece();
            if (node && (footway.points.empty() || footway.points.back() != at)) footway.points.push_back(at);
        }
        end_piece();
    }
    return footways;
}

}  // namespace throng
