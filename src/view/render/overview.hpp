// Draws the world from above.
#pragma once

#include "view/render/painter.hpp"
#include "view/render/palette.hpp"

namespace throng {

/// A ValueGrid or an underlay as a texture on the ground.
class GroundTexture {
public:
    GroundTexture(const gpu::Device& device, const gpu::Layout& layout);

    /// Outside a render pass.
    void load(const Canvas& canvas, const ValueGrid& grid, const ColourRamp& ramp);
    void load(const Canvas& canvas, const Underlay& underlay);
    void draw(Canvas& canvas, VkPipeline pipeline) const;

private:
    void upload(const Canvas& canvas, glm::ivec2 size);

    const gpu::Device* device_;
    gpu::Owned<VkSampler> sampler_;
    Image image_;
    gpu::Bindings bindings_;
    Box area_;
    std::vector<Colour> colours_;  ///< row by row from the south
    std::shared_ptr<const Picture> loaded_;
};

class Overview {
public:
    Overview(const gpu::Device& device, const gpu::Layout& layout, VkFormat format);

    const GroundPainter& ground() const { return ground_; }
    /// Adds what moves, and the bridges, to a target that holds the backdrop.
    void record(Canvas& canvas, VkImageView target);

private:
    void draw_sprites(Canvas& canvas, int deck) const;

    Stage stage_;
    GroundPainter ground_;
    gpu::Owned<VkPipeline> heat_pipeline_;
    std::array<gpu::Owned<VkPipeline>, shader::kShapeCount> sprite_pipelines_;
    GroundTexture heat_;
    GroundTexture masses_;
    GroundTexture underlay_;
    Sprites sprites_;
};

}  // namespace throng
