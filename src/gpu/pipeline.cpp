#include "gpu/pipeline.hpp"

#include <fmt/core.h>

namespace throng::gpu {

Owned<VkShaderModule> make_shader(const Device& device, std::string_view spirv) {
    if (spirv.empty()) throw std::logic_error("a shader is missing from the build");
    return device.create(vkCreateShaderModule, vkDestroyShaderModule,
                         {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                          .codeSize = spirv.size(),
                          .pCode = reinterpret_cast<const uint32_t*>(spirv.data())},
                         "loading a shader");
}

Layout::Layout(const Device& device, std::vector<VkDescriptorType> bindings) : types_(std::move(bindings)) {
    std::vector<VkDescriptorSetLayoutBinding> entries(types_.size());
    for (uint32_t i = 0; i < entries.size(); ++i)
        entries[i] = {i, types_[i], 1, VK_SHADER_STAGE_ALL, nullptr};
    set_layout_ = device.create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                                {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                 .bindingCount = static_cast<uint32_t>(entries.size()),
                                 .pBindings = entries.data()},
                                "creating a descriptor layout");
    const VkPushConstantRange range{VK_SHADER_STAGE_ALL, 0, kPushConstantBytes};
    pipeline_layout_ = device.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                                     {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                      .setLayoutCount = 1,
                                      .pSetLayouts = set_layout_.address(),
                                      .pushConstantRangeCount = 1,
                                      .pPushConstantRanges = &range},
                                     "creating a pipeline layout");
}

Layout::Layout(const Device& device, uint32_t storage_buffers)
    : Layout(device, std::vector<VkDescriptorType>(storage_buffers, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER)) {}

Bindings::Bindings(const Device& device, const Layout& layout)
    : device_(device), layout_(layout), types_(layout.types_) {
    std::vector<VkDescriptorPoolSize> sizes(layout.types_.size());
    for (size_t i = 0; i < sizes.size(); ++i) sizes[i] = {layout.types_[i], 1};
    pool_ = device.create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                          {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                           .maxSets = 1,
                           .poolSizeCount = static_cast<uint32_t>(sizes.size()),
                           .pPoolSizes = sizes.data()},
                          "creating a descriptor pool");
    const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                           .descriptorPool = pool_,
                                           .descriptorSetCount = 1,
                                           .pSetLayouts = layout.set_layout_.address()};
    check(vkAllocateDescriptorSets(device, &info, &set_), "creating a descriptor set");
}

void Bindings::write(uint32_t binding, VkWriteDescriptorSet source) {
    source.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
    source.dstSet = set_;
    source.dstBinding = binding;
    source.descriptorCount = 1;
    source.descriptorType = types_.at(binding);
    vkUpdateDescriptorSets(device_, 1, &source, 0, nullptr);
}

void Bindings::set(uint32_t binding, VkBuffer buffer) {
    const VkDescriptorBufferInfo info{buffer, 0, VK_WHOLE_SIZE};
    write(binding, {.pBufferInfo = &info});
}

void Bindings::set(uint32_t binding, VkImageView image, VkSampler sampler) {
    const VkDescriptorImageInfo info{sampler, image, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    write(binding, {.pImageInfo = &info});
}

void Bindings::set(uint32_t binding, VkBufferView texels) {
    write(binding, {.pTexelBufferView = &texels});
}

void Bindings::bind(VkCommandBuffer commands, VkPipelineBindPoint point) const {
    vkCmdBindDescriptorSets(commands, point, layout_, 0, 1, &set_, 0, nullptr);
}

ComputePipeline::ComputePipeline(const Device& device, const Layout& layout, std::string_view spirv,
                                 std::span<const uint32_t> constants)
    : device_(&device) {
    std::vector<VkSpecializationMapEntry> entries(constants.size());
    for (uint32_t i = 0; i < entries.size(); ++i)
        entries[i] = {i, static_cast<uint32_t>(i * sizeof(uint32_t)), sizeof(uint32_t)};
    const VkSpecializationInfo specialisation{static_cast<uint32_t>(entries.size()), entries.data(),
                                              constants.size_bytes(), constants.data()};
    const Owned<VkShaderModule> shader = make_shader(device, spirv);
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = shader,
                  .pName = "main",
                  .pSpecializationInfo = &specialisation},
        .layout = layout};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
          "building a compute pipeline");
    pipeline_ = {device, pipeline, vkDestroyPipeline};
}

void ComputePipeline::dispatch(VkCommandBuffer commands, uint32_t groups) const {
    const uint32_t most = device_->limits().maxComputeWorkGroupCount[0];
    if (groups > most)
        throw Error(
            fmt::format("{} work groups are more than the Vulkan device's limit of {}", groups, most));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
    vkCmdDispatch(commands, groups, 1, 1);
}

void ComputePipeline::dispatch_indirect(VkCommandBuffer commands, VkBuffer arguments,
                                        VkDeviceSize offset) const {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
    vkCmdDispatchIndirect(commands, arguments, offset);
}

}  // namespace throng::gpu
