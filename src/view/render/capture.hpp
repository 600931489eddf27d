// Copies what a camera sees out of a simulation.
#pragma once

#include "view/render/frame.hpp"

namespace throng {

class Simulation;

/// Keeps the last poses that it saw, and matches them by id to tell how each body moved since.
class FrameTaker {
public:
    /// Between steps, on the thread that steps. Takes a margin round the view, so that the camera can move a
    /// little before the next frame comes. Reuses the memory of `frame`, which must not be being drawn.
    void capture(Simulation& simulation, const Camera& camera, const ViewOptions& options, Frame& frame);
};

}  // namespace throng
