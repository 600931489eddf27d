// An agent as others see it: what is drawn, written to trajectories and avoided.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/archive.hpp"
#include "core/vec.hpp"

namespace throng {

enum class AgentKind : uint8_t { Vehicle, Boid, Walker, Lizard, Player };

constexpr std::array<std::string_view, 5> kAgentKindNames{"vehicle", "boid", "walker", "lizard", "player"};

struct Body {
    Point centre{};
    float heading = 0;  ///< in [0, 2π)
    float speed = 0;
    float length = 0;  ///< a disc's length and width are its diameter
    float width = 0;
    uint32_t id = 0;    ///< stable for the agent's life, and unique within its kind
    uint8_t state = 0;  ///< a value of the owning system's enum, for colouring
    uint8_t flags = 0;  ///< the owning system's bits: brake lights, say
    uint8_t type = 0;   ///< the owning system's enum: car or bus, say
    int8_t layer = 0;   ///< above 0 on a bridge, below 0 in a tunnel

    void transfer(Archive& archive) {
        archive("centre", centre, "heading", heading, "speed", speed, "length", length, "width", width, "id",
                id, "state", state, "flags", flags, "type", type, "layer", layer);
    }
};

struct Overlap {
    Point way_out{};   ///< the unit vector along which the first body leaves the second soonest
    double depth = 0;  ///< m; 0 or less if they are apart
};

/// How two bodies, taken as rectangles, lie in each other.
Overlap overlap_of(const Body& a, const Body& b);

inline double overlap_depth(const Body& a, const Body& b) {
    return overlap_of(a, b).depth;
}

/// The point of the body's rectangle that is nearest to `p`.
Point nearest_point(const Body& body, Point p);

/// The distance from `p` to the body's rectangle; 0 inside it.
double distance_to(const Body& body, Point p);

/// Anticlockwise from the front right.
std::array<Point, 4> corners_of(const Body& body);

}  // namespace throng
