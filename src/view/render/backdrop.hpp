// The ground-level map in the overview, kept as an image: drawing it is most of a picture's cost.
#pragma once

#include "view/render/painter.hpp"

namespace throng {

class Backdrop {
public:
    /// If it `scrolls`, it holds a margin round a view that is moving, and serves all views within that.
    Backdrop(const gpu::Device& device, const gpu::Layout& layout, VkFormat format, bool scrolls);

    /// Returns the camera to draw the picture with: `wanted`, moved by at most half a pixel if it scrolls.
    Camera aim(const World& world, const Camera& wanted);
    /// What the image has to be painted for; none if it still serves.
    std::optional<Camera> stale_view() const { return stale_ ? std::optional(view_) : std::nullopt; }
    /// Outside a render pass, as is the next. The canvas's shot has the stale view.
    void repaint(Canvas& canvas, const GroundPainter& painter);
    /// Fills `target`, and leaves it in VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL.
    void copy_to(VkCommandBuffer commands, VkImage target, glm::ivec2 size) const;

private:
    const gpu::Device* device_;
    VkFormat format_;
    bool scrolls_;
    Stage stage_;
    Image image_;
    World world_;
    Camera view_{{0, 0}};
    glm::ivec2 corner_{0};  ///< of the picture in the image
    bool stale_ = true;
};

}  // namespace throng
