#include "view/render/renderer.hpp"

#include "gpu/commands.hpp"
#include "view/render/overview.hpp"
#include "view/render/street.hpp"

namespace throng {

struct Renderer::Parts {
    std::shared_ptr<gpu::Device> device;
    VkFormat format;
    bool in_a_hurry;  ///< a software device that has to keep up a frame rate
    gpu::Layout layout{*device, std::vector{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER}};
    Stream stream{*device};
    Tiles tiles{*device};
    // Each is made when it is first needed, since building pipelines takes time.
    std::optional<Overview> overview;
    std::optional<StreetView> street;

    GroundMesh overlay;
    std::vector<std::byte> overlay_bytes;
    std::vector<const PackedMesh*> meshes;
};

Renderer::Renderer(std::shared_ptr<gpu::Device> device, VkFormat format, bool for_stills) {
    const bool in_a_hurry = !for_stills && device->info().kind == gpu::DeviceKind::Software;
    parts_.reset(new Parts{std::move(device), format, in_a_hurry});
}

Renderer::~Renderer() {
    parts_->device->wait_idle();
}

uint32_t Renderer::most_bodies() const {
    return parts_->in_a_hurry ? ViewOptions{}.most_bodies : 200'000;
}

void Renderer::record(VkCommandBuffer commands, const RenderTarget& target, const Frame& frame,
                      const Camera& camera, const ViewOptions& options, double lag) {
    Parts& parts = *parts_;
    const Shot shot{frame, camera, options, lag};
    parts.stream.restart();
    parts.meshes.clear();
    parts.tiles.gather(commands, parts.stream, shot, parts.meshes);
    paint_overlay(shot, parts.overlay);
    PackedMesh overlay = pack(parts.overlay, {}, parts.overlay_bytes);
    overlay.place = parts.stream.add(parts.overlay_bytes);
    parts.meshes.push_back(&overlay);

    gpu::barrier(commands);
    change_layout(commands, target.image, VK_IMAGE_LAYOUT_UNDEFINED,
                  VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    Canvas canvas{commands, parts.layout, parts.stream, shot, parts.meshes};
    if (camera.eye) {
        if (!parts.street)
            parts.street.emplace(*parts.device, parts.layout, parts.format,
                                 parts.in_a_hurry ? VK_SAMPLE_COUNT_1_BIT : VK_SAMPLE_COUNT_4_BIT);
        parts.street->record(canvas, target.view);
    } else {
        if (!parts.overview) parts.overview.emplace(*parts.device, parts.layout, parts.format);
        parts.overview->record(canvas, target.view);
    }
    gpu::barrier(commands);
}

}  // namespace throng
