// Buildings, parks, water and squares, from ways and multipolygon relations.
#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "io/osm/osm_features.hpp"
#include "io/osm/osm_shapes.hpp"

namespace throng {
namespace {

constexpr double kWidestBuilding = 5000;  // m; a wider one has a stray node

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
            for (const std::string_view repair : shapes.repairs) note(Outcome::Repaired, repair);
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
