// Draws the world from above.
#pragma once

#include "view/render/painter.hpp"
#include "view/render/palette.hpp"

namespace throng {

/// A ValueGrid as a texture.
class HeatLayer {
public:
    HeatLayer(const gpu::Device& device, const gpu::Layout& layout);

    /// Outside a render pass.
    void load(const Canvas& canvas, const ValueGrid& grid, const ColourRamp& ramp);
    void draw(Canvas& canvas, VkPipeline pipeline) const;

private:
    const gpu::Device* device_;
    gpu::Owned<VkSampler> sampler_;
    Image image_;
    gpu::Bindings bindings_;
    Box area_;
    std::vector<Colour> colours_;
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
    HeatLayer heat_;
    HeatLayer masses_;
    Sprites sprites_;
};

}  // namespace throng
