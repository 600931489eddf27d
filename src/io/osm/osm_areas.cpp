// Buildings, parks, water and squares, from closed ways and multipolygon relations.
#include <algorithm>
#include <unordered_map>
#include <utility>

#include "core/function_ref.hpp"
#include "core/text.hpp"
#include "io/osm/osm_features.hpp"

namespace throng {
namespace {

using Rings = std::vector<Polygon>;

constexpr double kLeastRingArea = 0.5;      // m²
constexpr double kWidestBuilding = 5000;    // m; a wider one has a stray node
constexpr size_t kMostCornersTested = 400;  // for crossing sides, which takes quadratic time

/// Without the nodes that are missing or repeat a place.
Polygon polygon_of(const OsmData& data, const Projection& projection, std::span<const int64_t> ring) {
    Polygon polygon;
    for (const int64_t id : ring) {
        const OsmNode* node = data.node(id);
        if (!node) continue;
        const Point at = projection.to_world(node->place);
        if (polygon.empty() || polygon.back() != at) polygon.push_back(at);
    }
    if (polygon.size() > 1 && polygon.front() == polygon.back()) polygon.pop_back();
    return polygon;
}

/// Turns round the stretch between any two sides that cross, which leaves a simple outline with the same
/// corners.
bool untangle(Polygon& polygon) {
    const size_t count = polygon.size();
    const auto sides_cross = [&](size_t i, size_t j) {
        const Point a = polygon[i];
        const Point b = polygon[i + 1];
        const Point c = polygon[j];
        const Point d = polygon[(j + 1) % count];
        return cross(b - a, c - a) * cross(b - a, d - a) < -1e-9 &&
               cross(d - c, a - c) * cross(d - c, b - c) < -1e-9;
    };
    const auto untangle_one = [&] {
        for (size_t i = 0; i + 2 < count; ++i) {
            for (size_t j = i + 2; j < count; ++j) {
                if (!sides_cross(i, j)) continue;
                std::ranges::reverse(std::span(polygon).subspan(i + 1, j - i));
                return true;
            }
        }
        return false;
    };
    size_t mended = 0;
    while (count <= kMostCornersTested && mended < 4 * count && untangle_one()) ++mended;
    return mended > 0;
}

/// Whether there is a ring at all.
bool orient(Polygon& polygon, bool anticlockwise) {
    const double area = polygon.size() < 3 ? 0 : signed_area(polygon);
    if ((area > 0) != anticlockwise) std::ranges::reverse(polygon);
    return std::abs(area) >= kLeastRingArea;
}

/// Joins the members of one role end to end. Rings that do not close are left out.
std::vector<std::vector<int64_t>> closed_rings(const OsmData& data, const OsmRelation& relation, bool inner) {
    std::vector<const OsmWay*> ways;
    std::unordered_multimap<int64_t, size_t> by_end;
    for (const OsmMember& member : relation.members) {
        const OsmWay* way =
            member.is_way && (member.role == "inner") == inner ? data.way(member.id) : nullptr;
        if (!way || way->nodes.size() < 2) continue;
        by_end.insert({{way->nodes.front(), ways.size()}, {way->nodes.back(), ways.size()}});
        ways.push_back(way);
    }
    std::vector<std::vector<int64_t>> rings;
    for (const OsmWay*& start : ways) {
        if (!start) continue;
        std::vector<int64_t> ring = std::exchange(start, nullptr)->nodes;
        while (ring.front() != ring.back()) {
            const auto [first, last] = by_end.equal_range(ring.back());
            const auto next =
                std::find_if(first, last, [&](const auto& entry) { return ways[entry.second] != nullptr; });
            if (next == last) break;
            const std::vector<int64_t>& nodes = std::exchange(ways[next->second], nullptr)->nodes;
            if (nodes.front() == ring.back()) {
                ring.insert(ring.end(), nodes.begin() + 1, nodes.end());
            } else {
                ring.insert(ring.end(), nodes.rbegin() + 1, nodes.rend());
            }
        }
        if (ring.front() == ring.back()) rings.push_back(std::move(ring));
    }
    return rings;
}

/// One object of the file, as the outlines that it has, each with its holes.
struct Shapes {
    const Tags& tags;
    int64_t id = 0;
    bool is_relation = false;
    bool untangled = false;
    std::vector<Rings> outlines;

    void add_outline(Polygon polygon) {
        untangled = untangle(polygon) || untangled;
        if (orient(polygon, true)) outlines.push_back({std::move(polygon)});
    }
    void add_hole(Polygon polygon) {
        if (!orient(polygon, false)) return;
        const auto around = std::ranges::find_if(outlines, [&](const Rings& rings) {
            return std::ranges::any_of(polygon, [&](Point p) { return polygon_contains(rings.front(), p); });
        });
        if (around != outlines.end()) around->push_back(std::move(polygon));
    }
};

void for_each_shape(const OsmData& data, const Projection& projection, FunctionRef<bool(const Tags&)> wanted,
                    FunctionRef<void(Shapes&)> visit) {
    for (const OsmWay& way : data.ways) {
        if (!wanted(way.tags)) continue;
        Shapes shapes{way.tags, way.id};
        if (!way.nodes.empty() && way.nodes.front() == way.nodes.back())
            shapes.add_outline(polygon_of(data, projection, way.nodes));
        visit(shapes);
    }
    for (const OsmRelation& relation : data.relations) {
        if (relation.tags["type"] != "multipolygon" || !wanted(relation.tags)) continue;
        Shapes shapes{relation.tags, relation.id, true};
        for (const auto& ring : closed_rings(data, relation, false))
            shapes.add_outline(polygon_of(data, projection, ring));
        for (const auto& ring : closed_rings(data, relation, true))
            shapes.add_hole(polygon_of(data, projection, ring));
        visit(shapes);
    }
}

bool stands_on_the_ground(const Tags& tags) {
    const bool aloft = parse_number(tags["building:min_level"]).value_or(0) > 0;
    const bool sunk =
        tags["location"] == "underground" || (tags["layer"].starts_with('-') && !tags.has("building:levels"));
    return tags.affirms("building") && !tags.is_one_of("building", {"roof", "carport", "bridge"}) && !aloft &&
           !sunk;
}

std::optional<double> tagged_height(const Tags& tags) {
    constexpr double kStorey = 3.2;
    constexpr double kFoot = 0.3048;
    constexpr double kTallest = 1000;
    std::string text(tags["height"]);
    std::ranges::replace(text, ',', '.');
    const size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
    const std::string_view unit = trimmed(std::string_view(text).substr(digits));
    double height = parse_number(text.substr(0, digits)).value_or(0) *
                    (unit.starts_with('\'') || unit.starts_with('f') ? kFoot : 1);
    if (height <= 0) height = kStorey * parse_number(tags["building:levels"]).value_or(0);
    return height > 0 && height < kTallest ? std::optional(height) : std::nullopt;
}

/// From a shed's 3 m, by way of a house's 7, to 18 for a whole block.
double guessed_height(const Polygon& outline) {
    return std::clamp(0.75 * std::sqrt(signed_area(outline)), 3.0, 18.0);
}

Polygon crown_at(Point trunk) {
    constexpr int kCorners = 8;
    constexpr double kRadius = 2.5;
    Polygon crown(kCorners);
    for (int i = 0; i < kCorners; ++i) crown[i] = trunk + direction(kTau * i / kCorners) * kRadius;
    return crown;
}

std::optional<AreaKind> area_kind_of(const Tags& tags) {
    if (tags.empty() || tags.affirms("building")) return std::nullopt;
    if (tags["natural"] == "water" || tags.is_one_of("waterway", {"riverbank", "dock"}) ||
        tags.is_one_of("landuse", {"reservoir", "basin"}))
        return AreaKind::Water;
    if (tags.is_one_of("natural", {"wood", "scrub"}) || tags["landuse"] == "forest") return AreaKind::Wood;
    if (tags.is_one_of("leisure", {"park", "garden", "pitch", "golf_course", "common"}) ||
        tags.is_one_of("natural", {"grassland", "heath"}) ||
        tags.is_one_of("landuse",
                       {"grass", "meadow", "village_green", "recreation_ground", "cemetery", "allotments"})) {
        return AreaKind::Green;
    }
    const bool paved =
        tags.is_one_of("highway", {"pedestrian", "footway"}) && (tags["area"] == "yes" || tags.has("type"));
    return paved && !tags["layer"].starts_with('-') && !tags.affirms("indoor")
               ? std::optional(AreaKind::Square)
               : std::nullopt;
}

}  // namespace

std::vector<Building> buildings_in(const OsmData& data, const Projection& projection, ImportReport& report) {
    std::vector<Building> buildings;
    for_each_shape(
        data, projection, [](const Tags& tags) { return tags.affirms("building"); },
        [&](Shapes& shapes) {
            const auto note = [&](Outcome outcome, std::string_view what) {
                report.add(
                    outcome,
                    std::string(shapes.is_relation ? "building relations " : "building ways ").append(what),
                    shapes.id);
            };
            if (!stands_on_the_ground(shapes.tags)) {
                note(Outcome::LeftOut, "that are roofs, aloft or underground");
                return;
            }
            std::erase_if(shapes.outlines, [](const Rings& rings) {
                return !(glm::length(bounds_of(rings.front()).size()) < kWidestBuilding);
            });
            if (shapes.outlines.empty()) {
                note(Outcome::LeftOut, "with no closed outline, or a stray node in it");
                return;
            }
            if (shapes.untangled) note(Outcome::Repaired, "whose outline crossed itself");
            const auto height = tagged_height(shapes.tags);
            if (!height) note(Outcome::Guessed, "with no height, given one by their size");
            for (Rings& rings : shapes.outlines) {
                const auto metres = static_cast<float>(height.value_or(guessed_height(rings.front())));
                buildings.push_back({std::move(rings), metres});
            }
        });
    report.add_count(Outcome::Read, "buildings", buildings.size());
    return buildings;
}

std::vector<Area> areas_in(const OsmData& data, const Projection& projection) {
    std::vector<std::pair<double, Area>> sized;
    for_each_shape(
        data, projection, [](const Tags& tags) { return area_kind_of(tags).has_value(); },
        [&](Shapes& shapes) {
            for (Rings& rings : shapes.outlines) {
                const double size = signed_area(rings.front());
                sized.emplace_back(size, Area{std::move(rings), *area_kind_of(shapes.tags)});
            }
        });
    std::ranges::stable_sort(sized, std::greater{}, [](const auto& entry) { return entry.first; });
    std::vector<Area> areas;
    areas.reserve(sized.size());
    for (auto& [size, area] : sized) areas.push_back(std::move(area));
    for (const OsmTaggedNode& tagged : data.tagged_nodes) {
        const OsmNode* tree = tagged.tags["natural"] == "tree" ? data.node(tagged.id) : nullptr;
        if (tree) areas.push_back({{crown_at(projection.to_world(tree->place))}, AreaKind::Wood});
    }
    return areas;
}

}  // namespace throng
