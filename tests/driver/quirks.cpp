// Preloaded into the program, this makes any driver behave as some real ones do. Each quirk is on while a
// file of its name is in the working directory.
//
//   card          the device calls itself a graphics card
//   one-device    no second device can be opened
//   no-device     no device can be opened
//   one-queue     a queue family has one queue
//   two-queues    it has two
//   hidden        presenting blocks, as on Wayland; each submission meanwhile adds a byte to "submitted"
//   not-ready     acquiring an image answers VK_NOT_READY

#include <unistd.h>

#include <atomic>
#include <fstream>
#include <mutex>

#include "driver/interpose.hpp"

namespace {

bool has_quirk(const char* name) {
    return access(name, F_OK) == 0;
}

std::atomic<int> devices_opened = 0;
std::atomic<bool> presenting = false;
/// Two pretended queues are one real one.
std::mutex real_queue;

}  // namespace

// The names are Vulkan's.
// NOLINTBEGIN(readability-identifier-naming)
void vkGetPhysicalDeviceProperties(VkPhysicalDevice physicalDevice, VkPhysicalDeviceProperties* pProperties) {
    THRONG_REAL(vkGetPhysicalDeviceProperties)(physicalDevice, pProperties);
    if (has_quirk("card")) pProperties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
}

void vkGetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice physicalDevice,
                                              uint32_t* pQueueFamilyPropertyCount,
                                              VkQueueFamilyProperties* pQueueFamilyProperties) {
    THRONG_REAL(vkGetPhysicalDeviceQueueFamilyProperties)(physicalDevice, pQueueFamilyPropertyCount,
                                                          pQueueFamilyProperties);
    if (pQueueFamilyProperties == nullptr) return;
    if (has_quirk("one-queue")) pQueueFamilyProperties->queueCount = 1;
    if (has_quirk("two-queues")) pQueueFamilyProperties->queueCount = 2;
}

VkResult vkCreateDevice(VkPhysicalDevice physicalDevice, const VkDeviceCreateInfo* pCreateInfo,
                        const VkAllocationCallbacks* pAllocator, VkDevice* pDevice) {
    if (has_quirk("no-device") || (devices_opened++ > 0 && has_quirk("one-device")))
        return VK_ERROR_TOO_MANY_OBJECTS;
    VkDeviceQueueCreateInfo queue = *pCreateInfo->pQueueCreateInfos;
    queue.queueCount = 1;
    VkDeviceCreateInfo info = *pCreateInfo;
    info.pQueueCreateInfos = &queue;
    return THRONG_REAL(vkCreateDevice)(physicalDevice, &info, pAllocator, pDevice);
}

void vkGetDeviceQueue(VkDevice device, uint32_t queueFamilyIndex, uint32_t /*queueIndex*/, VkQueue* pQueue) {
    THRONG_REAL(vkGetDeviceQueue)(device, queueFamilyIndex, 0, pQueue);
}

VkResult vkQueueSubmit(VkQueue queue, uint32_t submitCount, const VkSubmitInfo* pSubmits, VkFence fence) {
    const std::scoped_lock lock(real_queue);
    if (presenting) std::ofstream("submitted", std::ios::app) << '.';
    return THRONG_REAL(vkQueueSubmit)(queue, submitCount, pSubmits, fence);
}

VkResult vkQueueWaitIdle(VkQueue queue) {
    const std::scoped_lock lock(real_queue);
    return THRONG_REAL(vkQueueWaitIdle)(queue);
}

VkResult vkQueuePresentKHR(VkQueue queue, const VkPresentInfoKHR* pPresentInfo) {
    presenting = true;
    while (has_quirk("hidden")) usleep(5000);
    presenting = false;
    const std::scoped_lock lock(real_queue);
    return THRONG_REAL(vkQueuePresentKHR)(queue, pPresentInfo);
}

VkResult vkAcquireNextImageKHR(VkDevice device, VkSwapchainKHR swapchain, uint64_t timeout,
                               VkSemaphore semaphore, VkFence fence, uint32_t* pImageIndex) {
    if (has_quirk("not-ready")) return VK_NOT_READY;
    return THRONG_REAL(vkAcquireNextImageKHR)(device, swapchain, timeout, semaphore, fence, pImageIndex);
}
// NOLINTEND(readability-identifier-naming)
