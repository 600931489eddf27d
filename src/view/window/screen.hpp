// Puts the map and the panel on the screen, one frame at a time.
#pragma once

#include <optional>

#include "gpu/buffer.hpp"
#include "gpu/commands.hpp"
#include "view/panel/panel_state.hpp"
#include "view/render/image.hpp"
#include "view/render/picture.hpp"
#include "view/render/renderer.hpp"
#include "view/window/display.hpp"
#include "view/window/gui.hpp"
#include "view/window/swapchain.hpp"

namespace throng::ui {

class Screen {
public:
    /// `display` must outlive it.
    Screen(const Display& display, std::shared_ptr<gpu::Device> device);

    uint32_t most_bodies() const { return renderer_.most_bodies(); }
    /// Waits until the device has done with the last frame, whose data may then change. Returns its passes.
    std::vector<StageTimes::Stage> finish_frame();
    /// Starts an ImGui frame, with new fonts if the window has moved to a screen of another scale.
    void begin_frame(const InputEvents& events);
    /// After ImGui::Render(). Returns the picture if it is asked to `keep` it, and the window took one.
    std::optional<Picture> show(const PanelState& panel, bool keep);

private:
    void record_map(VkCommandBuffer commands, VkImage target, const PanelState& panel);
    void record_panel(VkCommandBuffer commands, const Swapchain::Target& target) const;
    Picture read_picture();

    std::shared_ptr<gpu::Device> device_;
    const Display& display_;
    Swapchain swapchain_;
    Renderer renderer_;
    Image map_;  ///< no larger than the map's part of the window, so that nothing is drawn under the panel
    gpu::Buffer readback_;
    std::optional<Gui> gui_;
    Vec2 gui_scale_{};
    gpu::Timestamps timestamps_;
    gpu::Commands commands_;
};

}  // namespace throng::ui
