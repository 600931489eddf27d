#include "gpu/commands.hpp"

namespace throng::gpu {

Commands::Commands(const Device& device)
    : device_(&device),
      pool_(device.create(
          vkCreateCommandPool, vkDestroyCommandPool,
          {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = device.queue_family()},
          "creating a command pool")),
      fence_(device.create(vkCreateFence, vkDestroyFence, {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO},
                           "creating a fence")) {
    const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = pool_,
                                           .level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
                                           .commandBufferCount = 1};
    check(vkAllocateCommandBuffers(device, &info, &buffer_), "creating a command buffer");
}

Commands::~Commands() {
    // An error here means that the device is lost, and then nothing runs any more.
    if (pending_) vkWaitForFences(*device_, 1, fence_.address(), VK_TRUE, UINT64_MAX);
}

VkCommandBuffer Commands::begin() {
    wait();
    check(vkResetCommandPool(*device_, pool_, 0), "resetting a command buffer");
    const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(vkBeginCommandBuffer(buffer_, &info), "recording commands");
    barrier(buffer_);
    return buffer_;
}

void Commands::submit(VkSemaphore signal) {
    barrier(buffer_);
    check(vkEndCommandBuffer(buffer_), "recording commands");
    check(vkResetFences(*device_, 1, fence_.address()), "resetting a fence");
    const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &buffer_,
                            .signalSemaphoreCount = signal != VK_NULL_HANDLE ? 1U : 0U,
                            .pSignalSemaphores = &signal};
    check(device_->with_queue([&](VkQueue queue) { return vkQueueSubmit(queue, 1, &info, fence_); }),
          "submitting work");
    pending_ = true;
}

void Commands::wait() {
    if (!pending_) return;
    check(vkWaitForFences(*device_, 1, fence_.address(), VK_TRUE, UINT64_MAX), "running submitted work");
    pending_ = false;
}

void run_now(const Device& device, FunctionRef<void(VkCommandBuffer)> record) {
    Commands commands(device);
    record(commands.begin());
    commands.submit();
    commands.wait();
}

void barrier(VkCommandBuffer commands) {
    const VkMemoryBarrier memory{
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &memory, 0,
                         nullptr, 0, nullptr);
}

void copy(VkCommandBuffer commands, VkBuffer from, VkBuffer to, VkDeviceSize bytes, VkDeviceSize from_offset,
          VkDeviceSize to_offset) {
    const VkBufferCopy region{from_offset, to_offset, bytes};
    if (bytes > 0) vkCmdCopyBuffer(commands, from, to, 1, &region);
}

Timestamps::Timestamps(const Device& device, uint32_t most_passes)
    : device_(&device),
      pool_(device.create(vkCreateQueryPool, vkDestroyQueryPool,
                          {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                           .queryType = VK_QUERY_TYPE_TIMESTAMP,
                           .queryCount = most_passes + 1},
                          "creating a query pool")),
      ticks_(most_passes + 1) {}

void Timestamps::start(VkCommandBuffer commands) {
    vkCmdResetQueryPool(commands, pool_, 0, ticks_.size());
    written_ = 0;
    mark(commands);
}

void Timestamps::mark(VkCommandBuffer commands) {
    if (written_ == ticks_.size()) throw std::logic_error("more passes were timed than were announced");
    if (device_->timestamp_bits() > 0)
        vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_, written_++);
}

const std::vector<double>& Timestamps::seconds() {
    seconds_.clear();
    if (written_ == 0) return seconds_;
    const VkResult result = vkGetQueryPoolResults(*device_, pool_, 0, written_, written_ * sizeof(uint64_t),
                                                  ticks_.data(), sizeof(uint64_t), VK_QUERY_RESULT_64_BIT);
    check(result, "reading the device's clock");
    if (result == VK_NOT_READY) return seconds_;
    const uint64_t valid = UINT64_MAX >> (64 - device_->timestamp_bits());
    for (uint32_t i = 1; i < written_; ++i) {
        seconds_.push_back(static_cast<double>((ticks_[i] - ticks_[i - 1]) & valid) *
                           device_->limits().timestampPeriod * 1e-9);
    }
    return seconds_;
}

}  // namespace throng::gpu
