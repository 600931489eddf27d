// An open Vulkan 1.1 device with one queue for graphics, compute and copies, and if it can one more for
// presenting. Threads may share it.
#pragma once

#include <functional>
#include <mutex>
#include <vector>

#include "gpu/instance.hpp"

namespace throng::gpu {

/// What a window needs of the device. Left empty, the device needs no display.
struct Presentation {
    std::vector<const char*> instance_extensions;
    /// Whether a queue family can present: glfwGetPhysicalDevicePresentationSupport fits.
    std::function<bool(VkInstance, VkPhysicalDevice, uint32_t)> supported;
};

/// Whatever is made from a device must be destroyed before it: hold the shared_ptr as the first member.
class Device {
public:
    /// See open_device() for `choice` and for what is thrown.
    explicit Device(std::string_view choice = {}, const Presentation& presentation = {});
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();

    operator VkDevice() const { return handle_; }
    VkInstance instance() const { return instance_; }
    VkPhysicalDevice physical() const { return adapter_.handle; }
    const DeviceInfo& info() const { return adapter_.info; }
    const VkPhysicalDeviceLimits& limits() const { return limits_; }
    /// The most bytes that one buffer may have.
    VkDeviceSize largest_buffer() const;
    uint32_t queue_family() const { return queue_family_; }
    /// 0 if the queue has no clock.
    uint32_t timestamp_bits() const { return timestamp_bits_; }

    /// `create(vkCreateFence, vkDestroyFence, info, "creating a fence")`.
    template <class Info, class Handle>
    Owned<Handle> create(VkResult(VKAPI_PTR* make)(VkDevice, const Info*, const VkAllocationCallbacks*,
                                                   Handle*),
                         typename Owned<Handle>::Destroy destroy, const std::type_identity_t<Info>& info,
                         std::string_view doing) const {
        Handle handle = VK_NULL_HANDLE;
        check(make(handle_, &info, nullptr, &handle), doing);
        return {handle_, handle, destroy};
    }

    /// Memory with all the `required` properties, and with the `preferred` ones too if there is such.
    Owned<VkDeviceMemory> allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags required,
                                   VkMemoryPropertyFlags preferred = 0) const;

    /// Calls `use(VkQueue)` while no other thread uses the queue.
    template <class Use>
    auto with_queue(const Use& use) const {
        return work_.lend(use);
    }
    /// Presenting can block its queue until the next refresh, or for as long as the window is hidden. Unless
    /// it has a queue of its own, no work can be submitted meanwhile.
    bool presents_apart() const { return present_.handle != VK_NULL_HANDLE; }
    template <class Use>
    auto with_present_queue(const Use& use) const {
        return (presents_apart() ? present_ : work_).lend(use);
    }

    /// Waits for all submitted work. Never throws, so that destructors can call it: a lost device is idle.
    void wait_idle() const noexcept;

private:
    struct Queue {
        VkQueue handle = VK_NULL_HANDLE;
        mutable std::mutex mutex;

        template <class Use>
        auto lend(const Use& use) const {
            const std::scoped_lock lock(mutex);
            return use(handle);
        }
    };

    void choose_adapter(std::string_view choice, const Presentation& presentation);

    Instance instance_;
    Adapter adapter_;
    VkPhysicalDeviceLimits limits_{};
    VkDeviceSize largest_allocation_ = 0;
    VkDevice handle_ = VK_NULL_HANDLE;
    uint32_t queue_family_ = 0;
    uint32_t timestamp_bits_ = 0;
    uint32_t queue_count_ = 1;
    Queue work_;
    Queue present_;
};

}  // namespace throng::gpu
