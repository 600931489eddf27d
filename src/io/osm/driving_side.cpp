#include "io/osm/driving_side.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/geometry.hpp"

namespace throng {
namespace {

/// As (longitude, latitude).
std::vector<Polygon> lands_on_the_left() {
    const auto box = [](double west, double south, double east, double north) {
        return Polygon{{west, south}, {east, south}, {east, north}, {west, north}};
    };
    return {
        // Britain, Ireland and the Channel Islands
        {{-11, 49.8}, {-3, 49.1}, {-1.95, 49.1}, {-2.05, 49.9}, {1, 50.7}, {2.2, 51.6}, {0, 61.2}, {-11, 59}},
        box(14.1, 35.7, 14.7, 36.15),  // Malta
        box(32.2, 34.5, 34.7, 35.8),   // Cyprus
        // Japan
        {{122.8, 23.9},
         {143, 23.9},
         {146, 43.4},
         {142, 45.7},
         {139, 44},
         {132.5, 36.6},
         {129.2, 34.8},
         {128, 32},
         {122.8, 25}},
        // Pakistan, India, Nepal, Bhutan, Bangladesh, Sri Lanka and the Maldives
        {{61.6, 25},   {63.2, 27},   {61, 29.7},   {66.3, 29.7}, {66.5, 31},  {69.3, 31.9}, {71.1, 34.2},
         {71.5, 36.4}, {75, 37},     {79, 34.3},   {78.8, 31.3}, {86, 28.1},  {92, 28},     {96, 29.3},
         {97.2, 27.6}, {95.1, 26.5}, {93.3, 22.5}, {92.3, 20.8}, {94.3, 6.5}, {72, -1}},
        // Thailand
        {{97.9, 7.5},   {98.7, 10.3},  {99.5, 11.9},   {98.2, 15},     {98.55, 16.7},
         {97.5, 18.5},  {98, 19.7},    {100.1, 20.43}, {101.2, 19.5},  {101, 17.6},
         {102.6, 17.9}, {103.5, 18.4}, {104.8, 17.4},  {104.73, 16.5}, {105.6, 15.6},
         {105.2, 14.3}, {103, 14.3},   {102.4, 13.5},  {102.9, 11.6},  {102.5, 6}},
        // Malaysia, Indonesia, Papua New Guinea, Australia and New Zealand
        {{94, 7.5},
         {117.3, 7.5},
         {119.5, 4.4},
         {128, 4.6},
         {163, -5},
         {162, -26},
         {180, -26},
         {180, -50},
         {110, -50}},
        box(113.83, 22.15, 114.45, 22.51),  // Hong Kong
        box(113.53, 22.1, 113.6, 22.215),   // Macau
        // East and southern Africa
        {{11.5, -17.3}, {22, -17.7},  {22, -13},    {24, -13},    {24, -11},    {27.5, -12.1}, {29.7, -13.3},
         {28.4, -11.5}, {28.8, -8.5}, {30.5, -8.2}, {29.5, -4.6}, {30.8, -3.2}, {30.7, -1.1},  {29.6, -1.35},
         {29.9, 0.7},   {31.3, 2.2},  {30.9, 3.6},  {35.5, 4.7},  {39.5, 3.5},  {41.8, 4},     {41, 2.7},
         {41.6, -2},    {41.5, -15},  {33, -36},    {16, -36}},
        box(56.5, -21, 64, -19),         // Mauritius
        box(55, -5, 56.2, -4),           // Seychelles
        box(176.5, -20, 180, -15.5),     // Fiji
        box(-176, -22, -171.2, -13),     // Tonga and Samoa
        box(-60, 1.5, -54.05, 8.4),      // Guyana and Suriname
        box(-61.9, 10, -59.3, 14.2),     // Trinidad to Saint Lucia
        box(-61.6, 15.1, -61.2, 15.7),   // Dominica
        box(-62.9, 16.6, -61.6, 17.45),  // Saint Kitts to Antigua
        box(-65.1, 17.6, -64.2, 18.8),   // the Virgin Islands
        box(-81.5, 17.6, -76, 19.8),     // Jamaica and the Caymans
        box(-79.4, 23.3, -73, 27.4),     // the Bahamas
        box(-65, 32.2, -64.6, 32.5),     // Bermuda
    };
}

/// 1 if the way bends to the right like a roundabout of left-hand traffic, −1 if to the left.
int roundabout_vote(const OsmData& data, const Projection& projection, const OsmWay& way) {
    if (way.tags["junction"] != "roundabout") return 0;
    Polygon arc;
    for (const int64_t id : way.nodes) {
        if (const OsmNode* node = data.node(id)) arc.push_back(projection.to_world(node->place));
    }
    if (arc.size() < 4) return 0;
    return (signed_area(arc) < 0) != (way.tags["oneway"] == "-1") ? 1 : -1;
}

}  // namespace

DrivingSide driving_side_at(LatLon place) {
    const auto holds = [&](const Polygon& land) { return polygon_contains(land, {place.lon, place.lat}); };
    return std::ranges::any_of(lands_on_the_left(), holds) ? DrivingSide::Left : DrivingSide::Right;
}

DrivingSide guess_driving_side(const OsmData& data, const Projection& projection, ImportReport& report) {
    int tagged = 0;
    int roads = 0;
    int turning = 0;
    for (const OsmWay& way : data.ways) {
        if (!way.tags.has("highway")) continue;
        ++roads;
        if (way.tags.has("driving_side")) tagged += way.tags["driving_side"] == "left" ? 1 : -1;
        turning += roundabout_vote(data, projection, way);
    }
    const auto choose = [&](bool left, std::string_view evidence) {
        report.add_count(Outcome::Guessed,
                         fmt::format("driving side: {}, {} (world.driving_side overrides it)",
                                     left ? "left" : "right", evidence),
                         1);
        return left ? DrivingSide::Left : DrivingSide::Right;
    };
    // On a few roads the tag marks an exception to the country's rule.
    if (2 * std::abs(tagged) > roads) return choose(tagged > 0, "as the roads are tagged");
    if (std::abs(turning) >= 2) return choose(turning > 0, "as the roundabouts turn");
    return choose(driving_side_at(projection.to_lat_lon({})) == DrivingSide::Left, "from where the map lies");
}

}  // namespace throng
