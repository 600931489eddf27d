#include "view/render/street.hpp"

#include "view/render/palette.hpp"

namespace throng {

StreetView::StreetView(const gpu::Device& device, const gpu::Layout& layout, VkFormat format,
                       VkSampleCountFlagBits samples)
    : stage_(device, layout, format, StageKind::Street, samples),
      ground_(stage_),
      sky_(stage_.make_pipeline({.vertex_shader = "sky", .fragment_shader = "sky", .strip = true})),
      facade_(stage_.make_pipeline(
          {.vertex_shader = "facade",
           .fragment_shader = "facade",
           .inputs = {{VK_VERTEX_INPUT_RATE_VERTEX, sizeof(FacadeVertex), {kFloat3, kFloat2, kRgba}}},
           .solid = true})),
      model_(stage_.make_pipeline(
          {.vertex_shader = "model",
           .fragment_shader = "model",
           .inputs =
               {{VK_VERTEX_INPUT_RATE_VERTEX, sizeof(ModelVertex), {kFloat3, kFloat3, kRgba}},
                {VK_VERTEX_INPUT_RATE_INSTANCE, sizeof(Solid), {kFloat3, kFloat2, kFloat3, kRgba, kUint}}},
           .solid = true})),
      model_vertices_(gpu::upload(device, std::as_bytes(std::span(models_.vertices)))),
      model_indices_(gpu::upload(device, std::as_bytes(std::span(models_.indices)))) {}

void StreetView::draw_solids(Canvas& canvas, bool far_off) const {
    canvas.use(model_);
    canvas.place(canvas.shot.origin(), {paint::kToSun, 0});
    canvas.feed(0, {model_vertices_});
    vkCmdBindIndexBuffer(canvas.commands, model_indices_, 0, VK_INDEX_TYPE_UINT32);
    for (size_t model = 0; model < kModels; ++model) {
        const std::vector<Solid>& solids = solids_[far_off][model];
        if (solids.empty()) continue;
        const ModelSet::Range& range = models_.ranges[model];
        canvas.feed(1, canvas.stream.add(solids));
        vkCmdDrawIndexed(canvas.commands, far_off ? range.coarse : range.count, solids.size(), range.first, 0,
                         0);
    }
}

void StreetView::draw_facades(Canvas& canvas) const {
    canvas.use(facade_);
    for (const PackedMesh* mesh : canvas.meshes) {
        if (mesh->facade_vertices == 0) continue;
        canvas.place(mesh->origin);
        canvas.feed(0, {mesh->place.buffer, mesh->place.offset + mesh->facades_offset});
        vkCmdDraw(canvas.commands, mesh->facade_vertices, 1, 0, 0);
    }
}

void StreetView::draw_sky(Canvas& canvas) const {
    const Eye& eye = *canvas.shot.camera.eye;
    canvas.use(sky_);
    canvas.place(eye.at, {std::tan(eye.pitch) / std::tan(eye.field_of_view / 2), 0, 0, 0});
    vkCmdDraw(canvas.commands, 4, 1, 0, 0);
}

// What stands goes first, nearest first, so that the depth test spares the shading of what it hides.
void StreetView::record(Canvas& canvas, VkImageView target) {
    list_solids(canvas.shot, solids_);
    stage_.begin(canvas.commands, target, canvas.shot.camera.size, rgb(shader::kHazeColour));
    draw_solids(canvas, false);
    draw_facades(canvas);
    draw_solids(canvas, true);
    draw_sky(canvas);
    for (int deck = 0; deck < kDecks; ++deck) ground_.draw_coats(canvas, deck);
    ground_.draw_waves(canvas);
    vkCmdEndRenderPass(canvas.commands);
}

}  // namespace throng
