// Krüger's series to the third power of the flattening, which is good to a millimetre within 3,000 km of the
// central meridian.
#include "world/projection.hpp"

#include <array>
#include <complex>

#include "core/angle.hpp"

namespace throng {
namespace {

constexpr double kFlattening = 1 / 298.257223563;
constexpr double kN = kFlattening / (2 - kFlattening);
constexpr double kN2 = kN * kN;
constexpr double kN3 = kN2 * kN;
/// The radius of a circle as long as a meridian.
constexpr double kRectifyingRadius = 6378137 / (1 + kN) * (1 + kN2 / 4 + kN2 * kN2 / 64);

using Series = std::array<double, 3>;
constexpr Series kToPlane{kN / 2 - 2 * kN2 / 3 + 5 * kN3 / 16, 13 * kN2 / 48 - 3 * kN3 / 5, 61 * kN3 / 240};
constexpr Series kFromPlane{kN / 2 - 2 * kN2 / 3 + 37 * kN3 / 96, kN2 / 48 + kN3 / 15, 17 * kN3 / 480};
constexpr Series kToLatitude{2 * kN - 2 * kN2 / 3 - 2 * kN3, 7 * kN2 / 3 - 8 * kN3 / 5, 56 * kN3 / 15};

/// The sum of terms[j] · sin(2 (j + 1) z).
template <class T>
T sine_series(const Series& terms, T z) {
    const T twice_cosine = 2.0 * std::cos(2.0 * z);
    return std::sin(2.0 * z) * (terms[0] - terms[2] + twice_cosine * (terms[1] + twice_cosine * terms[2]));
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
    const double eccentricity = std::sqrt(kFlattening * (2 - kFlattening));
    const double sine = std::sin(radians(glm::clamp(place.lat, -89.999999, 89.999999)));
    const double conformal = std::sinh(std::atanh(sine) - eccentricity * std::atanh(eccentricity * sine));
    const double east = radians(place.lon - central_meridian);
    std::complex z(std::atan2(conformal, std::cos(east)),
                   std::atanh(std::sin(east) / std::sqrt(1 + conformal * conformal)));
    z += sine_series(kToPlane, z);
    return offset + Point(z.imag(), z.real()) * (scale * kRectifyingRadius);
}

LatLon Projection::to_lat_lon(Point p) const {
    const Point unit = (p - offset) / (scale * kRectifyingRadius);
    std::complex z(unit.y, unit.x);
    z -= sine_series(kFromPlane, z);
    const double conformal = std::asin(std::sin(z.real()) / std::cosh(z.imag()));
    const double east = std::atan2(std::sinh(z.imag()), std::cos(z.real()));
    return {degrees(conformal + sine_series(kToLatitude, conformal)),
            std::remainder(central_meridian + degrees(east), 360.0)};
}

}  // namespace throng
