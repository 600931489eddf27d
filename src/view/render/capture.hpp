// Copies what a camera sees out of a simulation.
#pragma once

#include "crowd/density.hpp"
#include "view/render/frame.hpp"

namespace throng {

class Simulation;

/// Keeps the last poses that it saw, and matches them by id to tell how each body moved since.
class FrameTaker {
public:
    /// Between steps, on the thread that steps. Takes a margin round the view, so that the camera can move a
    /// little before the next frame comes. Reuses the memory of `frame`, which must not be being drawn.
    void capture(Simulation& simulation, const Camera& camera, const ViewOptions& options, Frame& frame);

private:
    struct Seen {
        MovingBody moving;
        Point left_bridge_at{};  ///< where it last was on the layer that it is drawn on
    };

    void take_bodies(const Simulation& simulation, const Camera& camera, const Box& area, uint32_t most,
                     Frame& frame);
    /// Whether more than `most` of a crowd are in `area`; if so, adds them to `counts_`.
    bool is_throng(const Simulation& simulation, AgentKind kind, const Box& area, uint32_t most);
    void match_by_id(AgentKind kind, Frame& frame);
    void take_stop_lines(const Simulation& simulation, const Box& area, Frame& frame) const;
    void take_heat(Simulation& simulation, const Camera& camera, const Box& area, Frame& frame);
    void index_roads(const std::shared_ptr<const Map>& map);

    std::shared_ptr<const Map> map_;
    BoxGrid roads_;
    double time_ = 0;
    std::array<std::vector<Seen>, kAgentKindNames.size()> seen_;  ///< in order of id
    std::vector<Seen> matched_;
    std::vector<Body> bodies_;
    DensityGrid counts_;
    DensityGrid tally_;
    ExposureMap exposure_;
    double exposure_time_ = 0;
};

}  // namespace throng
