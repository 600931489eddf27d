// A copy of all that one picture shows, so that one thread can draw while another steps the simulation.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "core/body.hpp"
#include "crowd/setup.hpp"
#include "view/render/camera.hpp"
#include "view/render/options.hpp"
#include "waves/views.hpp"
#include "world/world.hpp"

namespace throng {

/// A body, and how it came to where it is.
struct MovingBody {
    Body body;
    Vec2 velocity{};      ///< m/s
    float turn_rate = 0;  ///< rad/s

    /// Where it was `lag` seconds before the frame.
    Point centre_at(double lag) const { return body.centre - Point(velocity) * lag; }
    double heading_at(double lag) const { return body.heading - turn_rate * lag; }
};

/// Values over the ground, row by row from the south-west.
struct ValueGrid {
    Box area;
    glm::ivec2 cells{};
    std::vector<float> values;
};

/// What a driver sees at the end of a lane that has a light or a sign, or is closed.
struct StopLine {
    uint32_t lane = 0;
    Control control = Control::NoStop;
    Aspect aspect = Aspect::Red;  ///< under a Light: the best of the lane's movements
};

struct RoadCongestion {
    uint32_t road = 0;
    float share = 0;  ///< of the speed limit that its vehicles lose
};

struct DrawnWaves {
    ArcList arcs;
    Point origin{};  ///< of the arcs
    double thickness_ratio = 1;
    double threshold = 0.01;
    double reach = 0;  ///< m, of the waves that go furthest
};

struct Frame {
    double time = 0;  ///< s
    World world;
    /// By AgentKind: those in and near the view. Empty for a kind that went into `masses` instead.
    std::array<std::vector<MovingBody>, kAgentKindNames.size()> bodies;
    /// Agents a square metre, of the kinds that are too many or too small to draw one by one.
    ValueGrid masses;
    std::vector<StopLine> stop_lines;
    bool has_floors = false;
    int floor = 0;                  ///< the one that is shown; off the ground there are only walkers
    std::vector<Wall> floor_walls;  ///< of that floor, unless it is the ground
    std::vector<Stair> stairs;      ///< those that begin or end on it
    std::vector<Polygon> goals;
    std::vector<Point> listeners;
    std::vector<Point> emitters;
    std::vector<uint32_t> closed_roads;
    DrawnWaves waves;

    HeatMap heat_map = HeatMap::None;
    ValueGrid heat;                          ///< agents a square metre, or exposure in dB
    std::vector<RoadCongestion> congestion;  ///< of the roads that have vehicles

    const std::vector<MovingBody>& of(AgentKind kind) const { return bodies[static_cast<size_t>(kind)]; }
    std::vector<MovingBody>& of(AgentKind kind) { return bodies[static_cast<size_t>(kind)]; }
};

}  // namespace throng
