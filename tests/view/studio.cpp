#include "view/studio.hpp"

namespace throng::test {

// Neither is ever destroyed: by the time statics are, the validation layer has torn itself down.
const std::shared_ptr<gpu::Device>& studio_device() {
    gpu::enable_validation();
    static const auto* const device = new std::shared_ptr(gpu::open_device());
    return *device;
}

Picture photograph(const Frame& frame, const Camera& camera, const ViewOptions& options, double lag) {
    static auto* const offscreen = new Offscreen(studio_device());
    Picture picture = offscreen->draw(frame, camera, options, lag);
    CHECK(gpu::validation_messages() == 0);
    return picture;
}

int colour_gap(Colour a, Colour b) {
    return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)});
}

}  // namespace throng::test
