// Draws frames with Vulkan, for the window and for pictures alike.
#pragma once

#include <memory>

#include "gpu/device.hpp"
#include "view/render/frame.hpp"

namespace throng {

/// An image as large as the camera's picture, made for use as a COLOR_ATTACHMENT and a TRANSFER_DST.
struct RenderTarget {
    VkImage image = VK_NULL_HANDLE;
    VkImageView view = VK_NULL_HANDLE;
};

class Renderer {
public:
    /// `format` is that of the targets: R8G8B8A8_UNORM or B8G8R8A8_UNORM. With `for_stills`, a software
    /// device too smooths the street-level view, which it cannot do 30 times a second.
    Renderer(std::shared_ptr<gpu::Device> device, VkFormat format, bool for_stills = false);
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;
    ~Renderer();

    /// As many bodies of one kind as this device can draw in good time.
    uint32_t most_bodies() const;

    /// Records passes that fill `target` with the world as it was `lag` seconds before `frame`, and leave it
    /// in VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL. What the last call recorded must have finished, and
    /// `frame` must stay as it is until this has.
    void record(VkCommandBuffer commands, const RenderTarget& target, const Frame& frame,
                const Camera& camera, const ViewOptions& options, double lag = 0);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace throng
