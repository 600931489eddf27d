// Between latitude and longitude and the world's metres.
#pragma once

#include "core/archive.hpp"
#include "core/vec.hpp"

namespace throng {

/// Degrees on WGS 84.
struct LatLon {
    double lat = 0;
    double lon = 0;
};

/// Transverse Mercator on the WGS 84 ellipsoid.
struct Projection {
    double central_meridian = 0;  ///< degrees
    double scale = 1;             ///< on that meridian
    Point offset{};               ///< where the meridian meets the equator, in the world

    /// True to scale at `centre`, which becomes (0, 0), with north straight up there.
    static Projection centred_on(LatLon centre);
    /// A zone of UTM, shifted by `shift`.
    static Projection utm(int zone, bool south, Point shift);

    Point to_world(LatLon place) const;
    LatLon to_lat_lon(Point p) const;
    void transfer(Archive& archive) {
        archive("central_meridian", central_meridian, "scale", scale, "offset", offset);
    }
};

}  // namespace throng
