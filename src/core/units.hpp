// Throng computes in metres and seconds. People read and type other units too.
#pragma once

namespace throng {

/// A speed in m/s times this is in km/h.
constexpr double kToKmh = 3.6;

}  // namespace throng
