#include "view/render/renderer.hpp"

#include "gpu/commands.hpp"
#include "view/render/backdrop.hpp"
#include "view/render/overview.hpp"
#include "view/render/street.hpp"

namespace throng {

struct Renderer::Parts {
    Parts(std::shared_ptr<gpu::Device> shared, VkFormat pixels, bool for_stills)
        : device(std::move(shared)),
          format(pixels),
          in_a_hurry(!for_stills && device->info().kind == gpu::DeviceKind::Software) {}

    std::shared_ptr<gpu::Device> device;
    VkFormat format;
    bool in_a_hurry;  ///< a software device that has to keep up a frame rate
    gpu::Layout layout{*device, std::vector{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER}};
    Stream stream{*device};
    Tiles tiles{*device};
    // Each is made when it is first needed, since building pipelines takes time.
    std::optional<Backdrop> backdrop;
    std::optional<Overview> overview;
    std::optional<StreetView> street;

    GroundMesh overlay;
    std::vector<std::byte> overlay_bytes;
    PackedMesh packed_overlay;
    std::vector<const PackedMesh*> meshes;

    /// With the tiles that `shot` sees, and what `paint` adds. It serves until the next call.
    Canvas lay_canvas(VkCommandBuffer commands, const Shot& shot, void (*paint)(const Shot&, GroundMesh&)) {
        meshes.clear();
        tiles.gather(commands, stream, shot, meshes);
        paint(shot, overlay);
        packed_overlay = pack(overlay, {}, overlay_bytes);
        packed_overlay.place = stream.add(overlay_bytes);
        meshes.push_back(&packed_overlay);
        gpu::barrier(commands);
        return {commands, layout, stream, shot, meshes};
    }

    void record_street(VkCommandBuffer commands, const RenderTarget& target, const Shot& shot) {
        if (!street)
            street.emplace(*device, layout, format,
                           in_a_hurry ? VK_SAMPLE_COUNT_1_BIT : VK_SAMPLE_COUNT_4_BIT);
        Canvas canvas = lay_canvas(commands, shot, paint_overlay);
        change_layout(commands, target.image, VK_IMAGE_LAYOUT_UNDEFINED,
                      VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
        street->record(canvas, target.view);
    }

    void record_overview(VkCommandBuffer commands, const RenderTarget& target, const Shot& wanted) {
        if (!overview) overview.emplace(*device, layout, format);
        if (!backdrop) backdrop.emplace(*device, layout, format, in_a_hurry);
        const Camera camera = backdrop->aim(wanted.frame.world, wanted.camera);
        if (const std::optional<Camera> view = backdrop->stale_view()) {
            const Shot shot{wanted.frame, *view, wanted.options};
            Canvas canvas = lay_canvas(commands, shot, paint_outside);
            backdrop->repaint(canvas, overview->ground());
        }
        backdrop->copy_to(commands, target.image, camera.size);
        const Shot shot{wanted.frame, camera, wanted.options, wanted.lag};
        Canvas canvas = lay_canvas(commands, shot, paint_overlay);
        overview->record(canvas, target.view);
    }
};

Renderer::Renderer(std::shared_ptr<gpu::Device> device, VkFormat format, bool for_stills)
    : parts_(std::make_unique<Parts>(std::move(device), format, for_stills)) {}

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
    parts.tiles.restart(frame.world);
    if (camera.eye) {
        parts.record_street(commands, target, shot);
    } else {
        parts.record_overview(commands, target, shot);
    }
    gpu::barrier(commands);
}

}  // namespace throng
