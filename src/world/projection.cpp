#include "world/projection.hpp"

#include <GeographicLib/TransverseMercator.hpp>

namespace throng {
namespace {

const GeographicLib::TransverseMercator& true_to_scale() {
    static const GeographicLib::TransverseMercator mercator(GeographicLib::Constants::WGS84_a(),
                                                            GeographicLib::Constants::WGS84_f(), 1);
    return mercator;
}

}  // namespace

Projection Projection::centred_on(LatLon centre) {
    Projection projection{centre.lon};
    projection.offset = -projection.to_world(centre);
    return projection;
}

Projection Projection::utm(int zone, bool south, Point shift) {
    return {zone * 6.0 - 183, 0.9996, shift + Point(5e5, south ? 1e7 : 0)};
}

Point Projection::to_world(LatLon place) const {
    Point p;
    true_to_scale().Forward(central_meridian, glm::clamp(place.lat, -90.0, 90.0), place.lon, p.x, p.y);
    return offset + p * scale;
}

LatLon Projection::to_lat_lon(Point p) const {
    const Point metres = (p - offset) / scale;
    LatLon place;
    true_to_scale().Reverse(central_meridian, metres.x, metres.y, place.lat, place.lon);
    return place;
}

}  // namespace throng
