#include "view/render/offscreen.hpp"

#include "gpu/buffer.hpp"
#include "gpu/commands.hpp"
#include "view/render/image.hpp"
#include "view/render/renderer.hpp"

namespace throng {

struct Offscreen::Parts {
    static constexpr VkFormat kFormat = VK_FORMAT_R8G8B8A8_UNORM;

    Parts(std::shared_ptr<gpu::Device> shared, bool for_stills)
        : device(std::move(shared)), renderer(device, kFormat, for_stills) {}

    std::shared_ptr<gpu::Device> device;
    Image image;
    gpu::Buffer pixels;
    Renderer renderer;
    gpu::Commands commands{*device};
};

Offscreen::Offscreen(std::shared_ptr<gpu::Device> device, bool for_stills)
    : parts_(std::make_unique<Parts>(std::move(device), for_stills)) {}

Offscreen::~Offscreen() = default;

uint32_t Offscreen::most_bodies() const {
    return parts_->renderer.most_bodies();
}

Picture Offscreen::draw(const Frame& frame, const Camera& camera, const ViewOptions& options, double lag) {
    Parts& parts = *parts_;
    if (parts.image.size() != camera.size) {
        parts.image = Image(*parts.device, camera.size, Parts::kFormat,
                            VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                VK_IMAGE_USAGE_TRANSFER_DST_BIT);
        parts.pixels =
            gpu::Buffer(*parts.device, sizeof(Colour) * camera.size.x * camera.size.y, gpu::Memory::Readback);
    }
    VkCommandBuffer commands = parts.commands.begin();
    parts.renderer.record(commands, {parts.image, parts.image.view()}, frame, camera, options, lag);
    change_layout(commands, parts.image, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                  VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    const VkBufferImageCopy region = whole_image(camera.size);
    vkCmdCopyImageToBuffer(commands, parts.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, parts.pixels, 1,
                           &region);
    parts.commands.submit();
    parts.commands.wait();
    const std::span<const Colour> pixels = parts.pixels.mapped<Colour>();
    return {camera.size, {pixels.begin(), pixels.end()}};
}

}  // namespace throng
