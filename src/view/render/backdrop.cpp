#include "view/render/backdrop.hpp"

#include "view/render/palette.hpp"

namespace throng {

Backdrop::Backdrop(const gpu::Device& device, const gpu::Layout& layout, VkFormat format, bool scrolls)
    : device_(&device),
      format_(format),
      scrolls_(scrolls),
      stage_(device, layout, format, StageKind::Backdrop) {}

Camera Backdrop::aim(const World& world, const Camera& wanted) {
    constexpr int kMargin = 80;  // pixels on each side
    const bool same_map = has_same_map(world, world_) && world.bounds.min == world_.bounds.min &&
                          world.bounds.max == world_.bounds.max;
    world_ = world;
    if (!scrolls_ || !same_map || wanted.metres_per_pixel != view_.metres_per_pixel) {
        stale_ = stale_ || !same_map || wanted != view_;
        view_ = wanted;
        corner_ = {0, 0};
        return wanted;
    }
    const double pixel = wanted.metres_per_pixel;
    const Point spare(view_.size - wanted.size);
    const Point moved = (wanted.centre - view_.centre) / pixel * Point(1, -1);
    Point corner = glm::round(spare / 2.0 + moved);
    if (corner != glm::clamp(corner, Point(0), spare) || spare.x < 0 || spare.y < 0) {
        // The margin goes where the view is heading.
        const Point lead =
            glm::round(moved * (kMargin / std::max({std::abs(moved.x), std::abs(moved.y), 1.0})));
        view_ = {wanted.size + 2 * kMargin, wanted.centre + lead * Point(1, -1) * pixel, pixel};
        corner = Point(kMargin) - lead;
        stale_ = true;
    }
    corner_ = corner;
    return {wanted.size,
            view_.centre + (corner - Point(view_.size - wanted.size) / 2.0) * Point(1, -1) * pixel, pixel};
}

void Backdrop::repaint(Canvas& canvas, const GroundPainter& painter) {
    if (image_.size() != view_.size) {
        image_ = Image(*device_, view_.size, format_,
                       VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    }
    change_layout(canvas.commands, image_, VK_IMAGE_LAYOUT_UNDEFINED,
                  VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    stage_.begin(canvas.commands, image_.view(), view_.size, paint::kGround);
    painter.draw_coats(canvas, 0);
    vkCmdEndRenderPass(canvas.commands);
    change_layout(canvas.commands, image_, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                  VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    stale_ = false;
}

void Backdrop::copy_to(VkCommandBuffer commands, VkImage target, glm::ivec2 size) const {
    const VkBufferImageCopy shape = whole_image(size);
    const VkImageCopy region{
        shape.imageSubresource, {corner_.x, corner_.y, 0}, shape.imageSubresource, {}, shape.imageExtent};
    change_layout(commands, target, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdCopyImage(commands, image_, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, target,
                   VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
    change_layout(commands, target, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                  VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
}

}  // namespace throng
