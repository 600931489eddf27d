// Pictures without a display. This header needs no Vulkan header.
#pragma once

#include <memory>

#include "gpu/devices.hpp"
#include "view/render/frame.hpp"
#include "view/render/picture.hpp"

namespace throng {

class Offscreen {
public:
    /// `device` is the one that holds the waves, if any does. See Renderer for `for_stills`.
    explicit Offscreen(std::shared_ptr<gpu::Device> device, bool for_stills = true);
    Offscreen(const Offscreen&) = delete;
    Offscreen& operator=(const Offscreen&) = delete;
    ~Offscreen();

    /// See Renderer.
    uint32_t most_bodies() const;
    /// Without lettering: annotate() adds that.
    Picture draw(const Frame& frame, const Camera& camera, const ViewOptions& options = {}, double lag = 0);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace throng
