// Dear ImGui on GLFW and Vulkan, from version 1.86 to 1.92.
#pragma once

#include <optional>
#include <vector>

#include "gpu/device.hpp"
#include "view/panel/theme.hpp"

struct GLFWwindow;

namespace throng::ui {

/// Only one may exist at a time. `device` must outlive it.
class Gui {
public:
    /// `scale` and `density` are as Theme takes them.
    Gui(const gpu::Device& device, GLFWwindow* window, VkRenderPass pass, float scale, float density);
    Gui(const Gui&) = delete;
    Gui& operator=(const Gui&) = delete;
    ~Gui();

    /// `struck` are the keys that have gone down since the last frame.
    void begin_frame(const std::vector<int>& struck);
    /// After ImGui::Render(), inside the render pass.
    void record(VkCommandBuffer commands) const;

private:
    const gpu::Device& device_;
    GLFWwindow* window_;
    std::vector<int> struck_;
    gpu::Owned<VkDescriptorPool> pool_;
    std::optional<Theme> theme_;
};

}  // namespace throng::ui
