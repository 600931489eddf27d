// One renderer under the validation layer for all the tests, since building its pipelines takes seconds.
#pragma once

#include "support/catch.hpp"
#include "view/render/offscreen.hpp"

namespace throng::test {

/// Lives until the program ends.
const std::shared_ptr<gpu::Device>& studio_device();

/// Fails the test on any validation message.
Picture photograph(const Frame& frame, const Camera& camera, const ViewOptions& options = {}, double lag = 0);

/// The largest difference in any channel but opacity.
int colour_gap(Colour a, Colour b);

/// A picture that is asked by places on the ground.
struct Photo {
    Photo(const Frame& frame, const Camera& from, const ViewOptions& options = {}, double lag = 0)
        : camera(from), picture(photograph(frame, from, options, lag)) {}

    Colour at(Point place) const { return picture.at(camera.to_screen(place)); }
    bool shows(Point place, Colour colour, int tolerance = 3) const {
        return colour_gap(at(place), colour) <= tolerance;
    }

    Camera camera;
    Picture picture;
};

}  // namespace throng::test
