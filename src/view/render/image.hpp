// Images on the device.
#pragma once

#include <glm/vec2.hpp>

#include "gpu/device.hpp"

namespace throng {

class Image {
public:
    Image() = default;
    Image(const gpu::Device& device, glm::ivec2 size, VkFormat format, VkImageUsageFlags usage,
          VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT);

    operator VkImage() const { return image_; }
    VkImageView view() const { return view_; }
    glm::ivec2 size() const { return size_; }

private:
    gpu::Owned<VkDeviceMemory> memory_;
    gpu::Owned<VkImage> image_;
    gpu::Owned<VkImageView> view_;
    glm::ivec2 size_{0};
};

gpu::Owned<VkImageView> make_view(const gpu::Device& device, VkImage image, VkFormat format,
                                  VkImageAspectFlags aspect);

/// Of a colour image, between all that came before and all that follows.
void change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to);

/// The whole of a colour image, tightly packed in a buffer.
VkBufferImageCopy whole_image(glm::ivec2 size, VkDeviceSize buffer_offset = 0);

}  // namespace throng
