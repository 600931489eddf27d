#include "gpu/handle.hpp"

#include <fmt/core.h>

#include "gpu/devices.hpp"

namespace throng::gpu {

void check(VkResult result, std::string_view doing) {
    if (result >= VK_SUCCESS) return;
    switch (result) {
        case VK_ERROR_DEVICE_LOST:
            throw Error(fmt::format(
                "the Vulkan device was lost while {}: its driver was reset or has crashed", doing));
        case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        case VK_ERROR_TOO_MANY_OBJECTS:
            throw Error(fmt::format("the Vulkan device ran out of memory while {}", doing));
        case VK_ERROR_OUT_OF_HOST_MEMORY:
            throw Error(fmt::format("the Vulkan driver ran out of memory while {}", doing));
        case VK_ERROR_SURFACE_LOST_KHR:
            throw Error(fmt::format("the window's surface was lost while {}", doing));
        default:
            throw Error(
                fmt::format("Vulkan failed with VkResult {} while {}", static_cast<int>(result), doing));
    }
}

}  // namespace throng::gpu
