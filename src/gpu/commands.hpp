// Recording work, submitting it, waiting for it and timing it.
#pragma once

#include <vector>

#include "core/function_ref.hpp"
#include "gpu/device.hpp"

namespace throng::gpu {

/// A reusable command buffer with its fence, for one thread at a time. Each submission starts and ends with
/// a barrier(), so it sees all that was submitted before it, and the host sees all that it wrote. Declare
/// it after the objects that it uses: its destructor waits for the device.
class Commands {
public:
    explicit Commands(const Device& device);
    Commands(const Commands&) = delete;
    Commands& operator=(const Commands&) = delete;
    ~Commands();

    /// Waits for the previous submission, then starts recording afresh.
    VkCommandBuffer begin();
    /// Returns at once. `signal` is for a swapchain to wait on.
    void submit(VkSemaphore signal = VK_NULL_HANDLE);
    /// Returns when the last submission, if any, has finished.
    void wait();

private:
    const Device* device_;
    Owned<VkCommandPool> pool_;
    Owned<VkFence> fence_;
    VkCommandBuffer buffer_ = VK_NULL_HANDLE;
    bool pending_ = false;
};

/// Records, submits and waits.
void run_now(const Device& device, FunctionRef<void(VkCommandBuffer)> record);

/// All that follows, on the device or the host, sees all that came before.
void barrier(VkCommandBuffer commands);

/// Does nothing if `bytes` is 0.
void copy(VkCommandBuffer commands, VkBuffer from, VkBuffer to, VkDeviceSize bytes,
          VkDeviceSize from_offset = 0, VkDeviceSize to_offset = 0);

/// Times the passes of one submission by the device's clock.
class Timestamps {
public:
    Timestamps(const Device& device, uint32_t most_passes);

    /// Before the first pass, outside any render pass.
    void start(VkCommandBuffer commands);
    /// After each pass.
    void mark(VkCommandBuffer commands);
    /// The length of each pass. Empty if the submission has not finished, or the device has no clock.
    const std::vector<double>& seconds();

private:
    const Device* device_;
    Owned<VkQueryPool> pool_;
    uint32_t written_ = 0;
    std::vector<uint64_t> ticks_;
    std::vector<double> seconds_;
};

}  // namespace throng::gpu
