#include "view/render/stage.hpp"

#include <array>
#include <string>

#include "core/embedded.hpp"

namespace throng {

std::span<const EmbeddedFile> view_shaders();

namespace {

/// Every device can draw to one of these two.
VkFormat depth_format_of(const gpu::Device& device) {
    VkFormatProperties properties;
    vkGetPhysicalDeviceFormatProperties(device.physical(), VK_FORMAT_D32_SFLOAT, &properties);
    return properties.optimalTilingFeatures & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT
               ? VK_FORMAT_D32_SFLOAT
               : VK_FORMAT_X8_D24_UNORM_PACK32;
}

uint32_t bytes_of(VkFormat attribute) {
    switch (attribute) {
        case VK_FORMAT_R32G32B32A32_SFLOAT: return 16;
        case VK_FORMAT_R32G32B32_SFLOAT: return 12;
        case VK_FORMAT_R32G32_SFLOAT: return 8;
        default: return 4;
    }
}

struct VertexLayout {
    std::vector<VkVertexInputBindingDescription> bindings;
    std::vector<VkVertexInputAttributeDescription> attributes;

    explicit VertexLayout(std::span<const VertexInput> inputs) {
        for (uint32_t binding = 0; binding < inputs.size(); ++binding) {
            bindings.push_back({binding, inputs[binding].stride, inputs[binding].rate});
            uint32_t offset = 0;
            for (const VkFormat format : inputs[binding].attributes) {
                attributes.push_back({static_cast<uint32_t>(attributes.size()), binding, format, offset});
                offset += bytes_of(format);
            }
        }
    }

    VkPipelineVertexInputStateCreateInfo info() const {
        return {VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                nullptr,
                0,
                static_cast<uint32_t>(bindings.size()),
                bindings.data(),
                static_cast<uint32_t>(attributes.size()),
                attributes.data()};
    }
};

/// Both write an opacity of 1, which a window's compositor may look at.
VkPipelineColorBlendAttachmentState blending(bool blend) {
    return {blend,
            VK_BLEND_FACTOR_SRC_ALPHA,
            VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
            VK_BLEND_OP_ADD,
            VK_BLEND_FACTOR_ONE,
            VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
            VK_BLEND_OP_ADD,
            VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT |
                VK_COLOR_COMPONENT_A_BIT};
}

}  // namespace

Stage::Stage(const gpu::Device& device, const gpu::Layout& layout, VkFormat format, StageKind kind,
             VkSampleCountFlagBits samples)
    : device_(&device),
      layout_(&layout),
      format_(format),
      depth_format_(depth_format_of(device)),
      street_(kind == StageKind::Street),
      samples_(samples) {
    constexpr VkImageLayout kColour = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    constexpr VkImageLayout kDepth = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
    const auto attachment = [kind](VkFormat pixels, VkSampleCountFlagBits count, VkImageLayout in_layout,
                                   bool is_target) {
        return VkAttachmentDescription{
            0,
            pixels,
            count,
            kind == StageKind::Overview ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_CLEAR,
            is_target ? VK_ATTACHMENT_STORE_OP_STORE : VK_ATTACHMENT_STORE_OP_DONT_CARE,
            VK_ATTACHMENT_LOAD_OP_DONT_CARE,
            VK_ATTACHMENT_STORE_OP_DONT_CARE,
            is_target ? in_layout : VK_IMAGE_LAYOUT_UNDEFINED,
            in_layout};
    };
    const bool resolves = samples != VK_SAMPLE_COUNT_1_BIT;
    std::vector attachments{attachment(format, VK_SAMPLE_COUNT_1_BIT, kColour, true)};
    if (street_) attachments.push_back(attachment(depth_format_, samples, kDepth, false));
    if (resolves) attachments.push_back(attachment(format, samples, kColour, false));
    const VkAttachmentReference target{0, kColour};
    const VkAttachmentReference depth{1, kDepth};
    const VkAttachmentReference multisampled{2, kColour};
    const VkSubpassDescription subpass{.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
                                       .colorAttachmentCount = 1,
                                       .pColorAttachments = resolves ? &multisampled : &target,
                                       .pResolveAttachments = resolves ? &target : nullptr,
                                       .pDepthStencilAttachment = street_ ? &depth : nullptr};
    pass_ = device.create(vkCreateRenderPass, vkDestroyRenderPass,
                          {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                           .attachmentCount = static_cast<uint32_t>(attachments.size()),
                           .pAttachments = attachments.data(),
                           .subpassCount = 1,
                           .pSubpasses = &subpass},
                          "creating a render pass");
}

gpu::Owned<VkPipeline> Stage::make_pipeline(const PipelineRecipe& recipe) const {
    const auto load = [&](std::string_view name, const char* suffix) {
        return gpu::make_shader(*device_, find_embedded(view_shaders(), std::string(name) + suffix));
    };
    const auto vertex = load(recipe.vertex_shader, ".vert.spv");
    const auto fragment = load(recipe.fragment_shader, ".frag.spv");
    const std::array<uint32_t, 2> constants{street_, recipe.shape};
    const std::array<VkSpecializationMapEntry, 2> entries{{{0, 0, 4}, {1, 4, 4}}};
    const VkSpecializationInfo special{2, entries.data(), sizeof(constants), constants.data()};
    constexpr VkStructureType kStage = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
    const std::array<VkPipelineShaderStageCreateInfo, 2> stages{
        {{kStage, nullptr, 0, VK_SHADER_STAGE_VERTEX_BIT, vertex, "main", &special},
         {kStage, nullptr, 0, VK_SHADER_STAGE_FRAGMENT_BIT, fragment, "main", &special}}};
    const VertexLayout layout(recipe.inputs);
    const VkPipelineVertexInputStateCreateInfo input = layout.info();
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology =
            recipe.strip ? VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = recipe.solid ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE,
        .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo sampling{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = samples_};
    const VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = street_,
        .depthWriteEnable = recipe.solid,
        .depthCompareOp = VK_COMPARE_OP_GREATER_OR_EQUAL};
    const VkPipelineColorBlendAttachmentState colour = blending(recipe.blend);
    const VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &colour};
    const std::array changing{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = 2,
        .pDynamicStates = changing.data()};
    const VkGraphicsPipelineCreateInfo info{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            nullptr,
                                            0,
                                            2,
                                            stages.data(),
                                            &input,
                                            &assembly,
                                            nullptr,
                                            &viewport,
                                            &raster,
                                            &sampling,
                                            &depth,
                                            &blend,
                                            &dynamic,
                                            *layout_,
                                            pass_};
    VkPipeline pipeline = VK_NULL_HANDLE;
    gpu::check(vkCreateGraphicsPipelines(*device_, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
               "building a graphics pipeline");
    return {*device_, pipeline, vkDestroyPipeline};
}

void Stage::begin(VkCommandBuffer commands, VkImageView target, glm::ivec2 size, Colour background) {
    const bool resolves = samples_ != VK_SAMPLE_COUNT_1_BIT;
    framebuffer_ = {};
    if (street_ && depth_.size() != size) {
        depth_ = Image(*device_, size, depth_format_, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, samples_);
        if (resolves)
            multisampled_ = Image(*device_, size, format_, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, samples_);
    }
    const std::array views{target, depth_.view(), multisampled_.view()};
    const uint32_t count = 1 + street_ + resolves;
    const VkRect2D area{{0, 0}, {static_cast<uint32_t>(size.x), static_cast<uint32_t>(size.y)}};
    framebuffer_ = device_->create(vkCreateFramebuffer, vkDestroyFramebuffer,
                                   {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, pass_, count,
                                    views.data(), area.extent.width, area.extent.height, 1},
                                   "creating a framebuffer");
    const VkClearValue colour{
        .color = {{background.r / 255.0F, background.g / 255.0F, background.b / 255.0F, 1}}};
    const std::array clears{colour, VkClearValue{.depthStencil = {0, 0}}, colour};
    const VkRenderPassBeginInfo info{
        VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, pass_, framebuffer_, area, count, clears.data()};
    vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    const VkViewport viewport{0, 0, static_cast<float>(size.x), static_cast<float>(size.y), 0, 1};
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &area);
}

}  // namespace throng
