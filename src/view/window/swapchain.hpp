// The images that the window shows, and the render pass in which the panel is drawn on them.
#pragma once

#include <glm/vec2.hpp>

#include <memory>
#include <vector>

#include "gpu/device.hpp"

struct GLFWwindow;

namespace throng::ui {

class Swapchain {
public:
    struct Target {
        VkImage image = VK_NULL_HANDLE;
        gpu::Owned<VkImageView> view;
        gpu::Owned<VkFramebuffer> framebuffer;
        gpu::Owned<VkSemaphore> drawn;
    };

    /// `device` must outlive it.
    Swapchain(const gpu::Device& device, GLFWwindow* window);
    Swapchain(const Swapchain&) = delete;
    Swapchain& operator=(const Swapchain&) = delete;
    ~Swapchain();

    VkFormat format() const { return format_.format; }
    /// Keeps what the image holds, and starts and ends in VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL.
    VkRenderPass pass() const { return pass_; }
    glm::ivec2 size() const { return size_; }

    /// Null if there is no image of that size just now.
    const Target* acquire(glm::ivec2 pixels);
    /// Shows the acquired image once its `drawn` is signalled.
    void present();

private:
    /// Destroyed after the swapchain, also if the constructor throws.
    using Surface = std::shared_ptr<std::remove_pointer_t<VkSurfaceKHR>>;

    void rebuild(glm::ivec2 pixels);
    Target make_target(VkImage image) const;

    const gpu::Device& device_;
    Surface surface_;
    VkSurfaceFormatKHR format_{};
    gpu::Owned<VkRenderPass> pass_;
    gpu::Owned<VkFence> acquired_;
    gpu::Owned<VkSwapchainKHR> chain_;
    std::vector<Target> targets_;
    glm::ivec2 size_{0};
    uint32_t index_ = 0;
    bool stale_ = true;
};

}  // namespace throng::ui
