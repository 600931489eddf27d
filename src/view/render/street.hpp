// Draws the world in perspective, from street level.
#pragma once

#include "view/render/painter.hpp"

namespace throng {

class StreetView {
public:
    StreetView(const gpu::Device& device, const gpu::Layout& layout, VkFormat format,
               VkSampleCountFlagBits samples);

    void record(Canvas& canvas, VkImageView target);

private:
    void draw_solids(Canvas& canvas, bool far_off) const;
    void draw_facades(Canvas& canvas) const;
    void draw_sky(Canvas& canvas) const;

    Stage stage_;
    GroundPainter ground_;
    gpu::Owned<VkPipeline> sky_;
    gpu::Owned<VkPipeline> facade_;
    gpu::Owned<VkPipeline> model_;
    ModelSet models_ = make_models();
    gpu::Buffer model_vertices_;
    gpu::Buffer model_indices_;
    Solids solids_;
};

}  // namespace throng
