// Small OpenStreetMap files, drawn in metres.
#pragma once

#include <map>
#include <set>

#include "support/catch.hpp"
#include "world/params.hpp"
#include "world/world.hpp"

namespace throng::test {

/// Tags are written as "key=value,key=value". Ways share a node wherever they name the same point.
class OsmScene {
public:
    explicit OsmScene(LatLon origin = {48, 11}) : projection_(Projection::centred_on(origin)) {}

    /// Each returns the object's id. Ways count from 1.
    int64_t node(Point at, std::string_view tags = "");
    int64_t way(const std::vector<Point>& points, std::string_view tags);
    /// Members are written as "w1=from,n5=via".
    int64_t relation(std::string_view members, std::string_view tags);
    /// Leaves the node out of the file.
    void forget(Point at) { nodes_.erase(node(at)); }
    /// Four two-way streets that lead out from (0, 0): ways 1 to 4 run east, north, west and south.
    void crossroads(std::string_view tags = "highway=residential");

    std::string nodes_xml() const;
    const std::string& objects_xml() const { return objects_; }
    std::string xml() const;
    /// Also checks that the network is sound and has no overlaps.
    World read(const WorldParams& params = {}) const;
    /// Where a point of the scene lies in a world that was read from it.
    Point place(const World& world, Point at) const {
        return world.map->projection->to_world(projection_.to_lat_lon(at));
    }

private:
    Projection projection_;
    std::map<std::pair<double, double>, int64_t> ids_;
    std::map<int64_t, std::pair<LatLon, std::string>> nodes_;
    std::string objects_;
    int64_t objects_count_ = 0;
};

/// Reads the bytes as a map file named "map.osm".
World read_osm_bytes(std::string_view bytes, const WorldParams& params = {});

/// The way's roads.
std::vector<Road> roads_of(const World& world, int64_t way);
/// The ways that a vehicle of that class can turn into from the way.
std::set<int64_t> ways_after(const World& world, int64_t way,
                             VehicleClass vehicle_class = VehicleClass::Passenger);
/// The controls of the movements that leave the way at junctions of three arms or more.
std::set<Control> controls_after(const World& world, int64_t way);
/// The ids under the note that holds the words.
std::vector<int64_t> noted(const World& world, std::string_view words);

std::string gzipped(std::string_view bytes);

}  // namespace throng::test
