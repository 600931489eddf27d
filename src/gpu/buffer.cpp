#include "gpu/buffer.hpp"

#include <algorithm>

#include "gpu/commands.hpp"

namespace throng::gpu {

Buffer::Buffer(const Device& device, VkDeviceSize bytes, Memory memory) : size_(bytes) {
    constexpr VkDeviceSize kSmallest = 16;  // Vulkan has no empty buffer
    constexpr VkBufferUsageFlags kUsage =
        VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
        VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
        VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
        VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT;
    constexpr VkMemoryPropertyFlags kMapped =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    buffer_ = device.create(
        vkCreateBuffer, vkDestroyBuffer,
        {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = std::max(bytes, kSmallest), .usage = kUsage},
        "creating a buffer");
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, buffer_, &needs);
    if (memory == Memory::Device) {
        memory_ = device.allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    } else {
        memory_ = device.allocate(needs, kMapped,
                                  memory == Memory::Readback ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : 0);
        check(vkMapMemory(device, memory_, 0, VK_WHOLE_SIZE, 0, &mapped_), "mapping a buffer");
    }
    check(vkBindBufferMemory(device, buffer_, memory_, 0), "binding a buffer");
}

bool Buffer::reserve(const Device& device, VkDeviceSize bytes, Memory memory) {
    if (buffer_ != VK_NULL_HANDLE && bytes <= size_) return false;
    *this = Buffer(device, std::max(bytes, std::min(size_ + size_ / 2, device.largest_buffer())), memory);
    return true;
}

Buffer upload(const Device& device, std::span<const std::byte> bytes) {
    Buffer buffer(device, bytes.size(), Memory::Device);
    const Buffer staging(device, bytes.size(), Memory::Upload);
    std::ranges::copy(bytes, staging.mapped<std::byte>().begin());
    run_now(device, [&](VkCommandBuffer commands) { copy(commands, staging, buffer, bytes.size()); });
    return buffer;
}

void download(const Device& device, VkBuffer buffer, std::span<std::byte> bytes) {
    const Buffer staging(device, bytes.size(), Memory::Readback);
    run_now(device, [&](VkCommandBuffer commands) { copy(commands, buffer, staging, bytes.size()); });
    std::ranges::copy(staging.mapped<std::byte>(), bytes.begin());
}

}  // namespace throng::gpu
