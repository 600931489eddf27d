// Shaders, what they are bound to, and compute pipelines.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "gpu/device.hpp"

namespace throng::gpu {

/// The room for push constants that every device has.
constexpr uint32_t kPushConstantBytes = 128;

/// `spirv` comes from find_embedded().
Owned<VkShaderModule> make_shader(const Device& device, std::string_view spirv);

/// What a family of shaders shares: the bindings of set 0, and push constants. All stages see both.
class Layout {
public:
    Layout(const Device& device, std::vector<VkDescriptorType> bindings);
    /// Bindings 0 to `storage_buffers` − 1.
    Layout(const Device& device, uint32_t storage_buffers);

    operator VkPipelineLayout() const { return pipeline_layout_; }

    template <class Constants>
    void push(VkCommandBuffer commands, const Constants& constants) const {
        static_assert(sizeof(Constants) <= kPushConstantBytes && sizeof(Constants) % 4 == 0);
        vkCmdPushConstants(commands, pipeline_layout_, VK_SHADER_STAGE_ALL, 0, sizeof(Constants), &constants);
    }

private:
    friend class Bindings;

    std::vector<VkDescriptorType> types_;
    Owned<VkDescriptorSetLayout> set_layout_;
    Owned<VkPipelineLayout> pipeline_layout_;
};

/// One descriptor set of a Layout, which must outlive it. Change it only while no recorded work uses it.
class Bindings {
public:
    Bindings(const Device& device, const Layout& layout);

    void set(uint32_t binding, VkBuffer buffer);
    /// An image that will be in VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL.
    void set(uint32_t binding, VkImageView image, VkSampler sampler);
    void set(uint32_t binding, VkBufferView texels);
    void bind(VkCommandBuffer commands, VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_COMPUTE) const;

private:
    /// `source` names only what is bound.
    void write(uint32_t binding, VkWriteDescriptorSet source);

    VkDevice device_;
    VkPipelineLayout layout_;
    std::vector<VkDescriptorType> types_;
    Owned<VkDescriptorPool> pool_;
    VkDescriptorSet set_ = VK_NULL_HANDLE;
};

class ComputePipeline {
public:
    /// `constants[i]` is the value of the specialisation constant with id i.
    ComputePipeline(const Device& device, const Layout& layout, std::string_view spirv,
                    std::span<const uint32_t> constants = {});

    /// Throws gpu::Error beyond the device's maxComputeWorkGroupCount, which may be as low as 65,535.
    void dispatch(VkCommandBuffer commands, uint32_t groups) const;
    void dispatch_indirect(VkCommandBuffer commands, VkBuffer arguments, VkDeviceSize offset = 0) const;

private:
    const Device* device_;
    Owned<VkPipeline> pipeline_;
};

}  // namespace throng::gpu
