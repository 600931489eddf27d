// What a picture shows.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>

#include "core/vec.hpp"

namespace throng {

enum class Colouring : uint8_t { Natural, Speed, State };
constexpr std::array<std::string_view, 3> kColouringNames{"natural", "speed", "state"};

enum class HeatMap : uint8_t { None, Density, Congestion, Exposure };
constexpr std::array<std::string_view, 4> kHeatMapNames{"none", "density", "congestion", "exposure"};

struct Picture;

/// A picture on the ground, in the overview.
struct Underlay {
    std::shared_ptr<const Picture> picture;
    Point at{};        ///< its south-west corner
    double width = 0;  ///< m

    bool operator==(const Underlay&) const = default;
};

struct ViewOptions {
    Colouring colouring = Colouring::Natural;
    HeatMap heat_map = HeatMap::None;  ///< in the overview only
    bool waves = true;
    bool places = true;  ///< goals, listeners and emitters
    /// With more of one kind in view, their density is drawn instead. Take Renderer::most_bodies().
    uint32_t most_bodies = 12000;
    int floor = 0;  ///< the one that the overview shows
    Underlay underlay{};

    bool operator==(const ViewOptions&) const = default;
};

}  // namespace throng
