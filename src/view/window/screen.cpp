#include "view/window/screen.hpp"

#include <algorithm>

namespace throng::ui {
namespace {

constexpr std::array<std::string_view, 2> kPassNames{"map", "panel"};

}  // namespace

Screen::Screen(const Display& display, std::shared_ptr<gpu::Device> device)
    : device_(std::move(device)),
      display_(display),
      swapchain_(*device_, display.handle()),
      renderer_(device_, swapchain_.format()),
      timestamps_(*device_, kPassNames.size()),
      commands_(*device_) {}

std::vector<StageTimes::Stage> Screen::finish_frame() {
    commands_.wait();
    std::vector<StageTimes::Stage> passes;
    for (const double seconds : timestamps_.seconds()) passes.push_back({kPassNames[passes.size()], seconds});
    return passes;
}

void Screen::begin_frame(const InputEvents& events) {
    const Vec2 scale(display_.scale(), display_.density());
    if (std::exchange(gui_scale_, scale) != scale)
        gui_.emplace(*device_, display_.handle(), swapchain_.pass(), scale.x, scale.y);
    gui_->begin_frame(events.struck);
}

void Screen::record_map(VkCommandBuffer commands, VkImage target, const PanelState& panel) {
    change_layout(commands, target, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    const ImVec4 ground = ImGui::ColorConvertU32ToFloat4(ink::kPanel);
    const VkClearColorValue colour{{ground.x, ground.y, ground.z, 1}};
    const VkImageSubresourceRange whole{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    vkCmdClearColorImage(commands, target, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, &colour, 1, &whole);

    const glm::ivec2 corner = panel.layout.map.min * panel.density();
    const glm::ivec2 size = glm::min(panel.camera.size, swapchain_.size() - corner);
    if (panel.world().bounds.empty() || size.x <= 0 || size.y <= 0) return;
    if (map_.size() != panel.camera.size) {
        map_ = Image(*device_, panel.camera.size, swapchain_.format(),
                     VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                         VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    }
    renderer_.record(commands, {map_, map_.view()}, panel.report.frame, panel.camera, panel.view, panel.lag);
    gpu::barrier(commands);
    change_layout(commands, map_, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                  VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    const VkBufferImageCopy shape = whole_image(size);
    const VkImageCopy region{
        shape.imageSubresource, {}, shape.imageSubresource, {corner.x, corner.y, 0}, shape.imageExtent};
    vkCmdCopyImage(commands, map_, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, target,
                   VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
}

void Screen::record_panel(VkCommandBuffer commands, const Swapchain::Target& target) const {
    change_layout(commands, target.image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                  VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    const glm::uvec2 size = swapchain_.size();
    const VkRenderPassBeginInfo pass{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     .renderPass = swapchain_.pass(),
                                     .framebuffer = target.framebuffer,
                                     .renderArea = {{}, {size.x, size.y}}};
    vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
    gui_->record(commands);
    vkCmdEndRenderPass(commands);
}

Picture Screen::read_picture() {
    commands_.wait();
    const glm::ivec2 size = swapchain_.size();
    const std::span<const Colour> pixels =
        readback_.mapped<Colour>().first(static_cast<size_t>(size.x) * size.y);
    Picture picture{size, {pixels.begin(), pixels.end()}};
    if (swapchain_.format() == VK_FORMAT_B8G8R8A8_UNORM) {
        for (Colour& pixel : picture.pixels) std::swap(pixel.r, pixel.b);
    }
    return picture;
}

std::optional<Picture> Screen::show(const PanelState& panel, bool keep) {
    const Swapchain::Target* target = swapchain_.acquire(display_.pixels());
    if (!target) return std::nullopt;
    VkCommandBuffer commands = commands_.begin();
    timestamps_.start(commands);
    record_map(commands, target->image, panel);
    timestamps_.mark(commands);
    record_panel(commands, *target);
    timestamps_.mark(commands);

    VkImageLayout layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    if (keep) {
        const glm::ivec2 size = swapchain_.size();
        readback_.reserve(*device_, sizeof(Colour) * size.x * size.y, gpu::Memory::Readback);
        change_layout(commands, target->image, layout, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
        layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
        const VkBufferImageCopy region = whole_image(size);
        vkCmdCopyImageToBuffer(commands, target->image, layout, readback_, 1, &region);
    }
    change_layout(commands, target->image, layout, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    commands_.submit(target->drawn);
    swapchain_.present();
    return keep ? std::optional(read_picture()) : std::nullopt;
}

}  // namespace throng::ui
