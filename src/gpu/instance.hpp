// The connection to the Vulkan loader, and the devices that it offers.
#pragma once

#include <span>
#include <vector>

#include "gpu/devices.hpp"
#include "gpu/handle.hpp"

namespace throng::gpu {

struct Adapter {
    VkPhysicalDevice handle = VK_NULL_HANDLE;
    DeviceInfo info;
};

/// Whether an Instance made now runs under the validation layer.
bool validation_wanted();

class Instance {
public:
    /// Throws NoDeviceError if no driver is installed.
    explicit Instance(std::span<const char* const> extensions = {});
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;
    ~Instance();

    operator VkInstance() const { return handle_; }

    /// The devices with Vulkan 1.1 or later, best first. Throws NoDeviceError if there is none.
    std::vector<Adapter> adapters() const;

private:
    VkInstance handle_ = VK_NULL_HANDLE;
    VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
};

}  // namespace throng::gpu
