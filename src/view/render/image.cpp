#include "view/render/image.hpp"

namespace throng {
namespace {

VkExtent3D extent_of(glm::ivec2 size) {
    return {static_cast<uint32_t>(size.x), static_cast<uint32_t>(size.y), 1};
}

}  // namespace

Image::Image(const gpu::Device& device, glm::ivec2 size, VkFormat format, VkImageUsageFlags usage,
             VkSampleCountFlagBits samples)
    : size_(size) {
    image_ = device.create(vkCreateImage, vkDestroyImage,
                           {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                            .imageType = VK_IMAGE_TYPE_2D,
                            .format = format,
                            .extent = extent_of(size),
                            .mipLevels = 1,
                            .arrayLayers = 1,
                            .samples = samples,
                            .usage = usage},
                           "creating an image");
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, image_, &needs);
    memory_ = device.allocate(needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    gpu::check(vkBindImageMemory(device, image_, memory_, 0), "binding an image");
    const VkImageAspectFlags aspect = usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                          ? VK_IMAGE_ASPECT_DEPTH_BIT
                                          : VK_IMAGE_ASPECT_COLOR_BIT;
    view_ = make_view(device, image_, format, aspect);
}

gpu::Owned<VkImageView> make_view(const gpu::Device& device, VkImage image, VkFormat format,
                                  VkImageAspectFlags aspect) {
    return device.create(vkCreateImageView, vkDestroyImageView,
                         {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                          .image = image,
                          .viewType = VK_IMAGE_VIEW_TYPE_2D,
                          .format = format,
                          .subresourceRange = {aspect, 0, 1, 0, 1}},
                         "creating an image view");
}

void change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                      .oldLayout = from,
                                      .newLayout = to,
                                      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                      .image = image,
                                      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                         0, nullptr, 0, nullptr, 1, &change);
}

VkBufferImageCopy whole_image(glm::ivec2 size, VkDeviceSize buffer_offset) {
    return {.bufferOffset = buffer_offset,
            .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
            .imageExtent = extent_of(size)};
}

}  // namespace throng
