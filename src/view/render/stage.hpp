// A render pass with its attachments, and the pipelines that draw in it.
#pragma once

#include <initializer_list>
#include <string_view>

#include "gpu/pipeline.hpp"
#include "view/render/colour.hpp"
#include "view/render/image.hpp"

namespace throng {

struct VertexInput {
    VkVertexInputRate rate = VK_VERTEX_INPUT_RATE_VERTEX;
    uint32_t stride = 0;
    std::vector<VkFormat> attributes;  ///< packed one after another; locations count on across the inputs
};

struct PipelineRecipe {
    std::string_view vertex_shader;  ///< "ground" for ground.vert
    std::string_view fragment_shader;
    std::vector<VertexInput> inputs;
    bool strip = false;
    bool blend = false;
    bool solid = false;  ///< writes depth and has a back that is not drawn; anything else only tests depth
    uint32_t shape = 0;  ///< specialisation constant 1
};

enum class StageKind : uint8_t {
    Backdrop,
    Overview,  ///< draws over what its target holds; its pipelines serve the backdrop too
    Street     ///< has depth
};

class Stage {
public:
    /// With several samples, it is resolved into the target.
    Stage(const gpu::Device& device, const gpu::Layout& layout, VkFormat format, StageKind kind,
          VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT);

    gpu::Owned<VkPipeline> make_pipeline(const PipelineRecipe& recipe) const;

    /// Begins the pass on a target in VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, which it stays in. What the
    /// last call recorded must have finished.
    void begin(VkCommandBuffer commands, VkImageView target, glm::ivec2 size, Colour background = {});

private:
    const gpu::Device* device_;
    const gpu::Layout* layout_;
    VkFormat format_;
    VkFormat depth_format_ = VK_FORMAT_UNDEFINED;
    bool street_;
    VkSampleCountFlagBits samples_;
    gpu::Owned<VkRenderPass> pass_;
    Image depth_;
    Image multisampled_;
    gpu::Owned<VkFramebuffer> framebuffer_;
};

}  // namespace throng
