#include "view/render/overview.hpp"

#include "view/render/picture.hpp"

namespace throng {

GroundTexture::GroundTexture(const gpu::Device& device, const gpu::Layout& layout)
    : device_(&device),
      sampler_(device.create(vkCreateSampler, vkDestroySampler,
                             {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                              .magFilter = VK_FILTER_LINEAR,
                              .minFilter = VK_FILTER_LINEAR,
                              .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                              .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE},
                             "creating a sampler")),
      bindings_(device, layout) {}

void GroundTexture::load(const Canvas& canvas, const ValueGrid& grid, const ColourRamp& ramp) {
    area_ = grid.values.empty() ? Box{} : grid.area;
    if (area_.empty()) return;
    colours_.resize(grid.values.size());
    std::ranges::transform(grid.values, colours_.begin(), [&](float value) { return ramp.at(value); });
    upload(canvas, grid.cells);
}

void GroundTexture::load(const Canvas& canvas, const Underlay& underlay) {
    constexpr float kOpacity = 0.5F;  // so that what has been traced shows through
    area_ = {};
    if (!underlay.picture) return;
    const Picture& picture = *underlay.picture;
    area_ = {underlay.at, underlay.at + Point(picture.size) * (underlay.width / picture.size.x)};
    if (std::exchange(loaded_, underlay.picture) == underlay.picture) return;
    for (int y = picture.size.y - 1; y >= 0; --y) {
        for (int x = 0; x < picture.size.x; ++x) {
            Colour& pixel = colours_.emplace_back(picture.at({x, y}));
            pixel.a = static_cast<uint8_t>(pixel.a * kOpacity);
        }
    }
    upload(canvas, picture.size);
    colours_ = std::vector<Colour>();
}

void GroundTexture::upload(const Canvas& canvas, glm::ivec2 size) {
    if (image_.size() != size) {
        image_ = Image(*device_, size, kRgba, VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
        bindings_.set(0, image_.view(), sampler_);
    }
    const Stream::Slice staged = canvas.stream.add(colours_);
    const VkBufferImageCopy region = whole_image(size, staged.offset);
    change_layout(canvas.commands, image_, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdCopyBufferToImage(canvas.commands, staged.buffer, image_, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1,
                           &region);
    change_layout(canvas.commands, image_, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                  VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
}

void GroundTexture::draw(Canvas& canvas, VkPipeline pipeline) const {
    if (area_.empty()) return;
    canvas.use(pipeline);
    bindings_.bind(canvas.commands, VK_PIPELINE_BIND_POINT_GRAPHICS);
    canvas.place(area_.min, {area_.size(), 0, 0});
    vkCmdDraw(canvas.commands, 4, 1, 0, 0);
}

Overview::Overview(const gpu::Device& device, const gpu::Layout& layout, VkFormat format)
    : stage_(device, layout, format, StageKind::Overview),
      ground_(stage_),
      heat_pipeline_(stage_.make_pipeline(
          {.vertex_shader = "heat", .fragment_shader = "heat", .strip = true, .blend = true})),
      heat_(device, layout),
      masses_(device, layout),
      underlay_(device, layout) {
    for (uint32_t shape = 0; shape < shader::kShapeCount; ++shape) {
        sprite_pipelines_[shape] = stage_.make_pipeline(
            {.vertex_shader = "sprite",
             .fragment_shader = "sprite",
             .inputs = {{VK_VERTEX_INPUT_RATE_INSTANCE, sizeof(Sprite), {kFloat4, kFloat2, kRgba, kUint}}},
             .strip = true,
             .blend = true,
             .shape = shape});
    }
}

void Overview::draw_sprites(Canvas& canvas, int deck) const {
    for (uint32_t shape = 0; shape < shader::kShapeCount; ++shape) {
        const std::vector<Sprite>& sprites = sprites_[deck][shape];
        if (sprites.empty()) continue;
        canvas.use(sprite_pipelines_[shape]);
        canvas.place(canvas.shot.origin());
        canvas.feed(0, canvas.stream.add(sprites));
        vkCmdDraw(canvas.commands, 4, sprites.size(), 0, 0);
    }
}

void Overview::record(Canvas& canvas, VkImageView target) {
    const Frame& frame = canvas.shot.frame;
    list_sprites(canvas.shot, sprites_);
    heat_.load(canvas, frame.heat, ramp_of(frame.heat_map));
    masses_.load(canvas, frame.masses, mass_ramp());
    underlay_.load(canvas, canvas.shot.options.underlay);

    stage_.begin(canvas.commands, target, canvas.shot.camera.size);

    underlay_.draw(canvas, heat_pipeline_);
    Canvas overlay = canvas;
    overlay.meshes = canvas.meshes.last(1);
    ground_.draw_coats(overlay, 0);
    if (frame.heat_map == HeatMap::Exposure) heat_.draw(canvas, heat_pipeline_);
    draw_sprites(canvas, 0);
    for (int deck = 1; deck < kDecks; ++deck) {
        ground_.draw_coats(canvas, deck);
        draw_sprites(canvas, deck);
    }
    masses_.draw(canvas, heat_pipeline_);
    if (frame.heat_map == HeatMap::Density) {
        heat_.draw(canvas, heat_pipeline_);
        ground_.draw_coats(overlay, kDecks - 1);  // the placed walls, which the blur runs over
    }
    ground_.draw_waves(canvas);
    draw_sprites(canvas, kDecks);
    vkCmdEndRenderPass(canvas.commands);
}

}  // namespace throng
