#include "view/window/swapchain.hpp"

#include <GLFW/glfw3.h>

#include <glm/common.hpp>

#include <algorithm>

#include "view/render/image.hpp"

namespace throng::ui {
namespace {

VkSurfaceFormatKHR choose_format(const gpu::Device& device, VkSurfaceKHR surface) {
    const auto formats = gpu::enumerate<VkSurfaceFormatKHR>([&](uint32_t* count, VkSurfaceFormatKHR* items) {
        gpu::check(vkGetPhysicalDeviceSurfaceFormatsKHR(device.physical(), surface, count, items),
                   "asking for the window's formats");
    });
    for (const VkSurfaceFormatKHR& offer : formats) {
        const bool plain =
            offer.format == VK_FORMAT_B8G8R8A8_UNORM || offer.format == VK_FORMAT_R8G8B8A8_UNORM;
        if (plain && offer.colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR) return offer;
    }
    throw gpu::Error("the display offers no format with 8 bits a colour; run it at a depth of 24 bits");
}

gpu::Owned<VkRenderPass> make_panel_pass(const gpu::Device& device, VkFormat format) {
    constexpr VkImageLayout kLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    const VkAttachmentDescription attachment{.format = format,
                                             .samples = VK_SAMPLE_COUNT_1_BIT,
                                             .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                                             .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                             .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                             .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                             .initialLayout = kLayout,
                                             .finalLayout = kLayout};
    const VkAttachmentReference reference{0, kLayout};
    const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &reference};
    return device.create(vkCreateRenderPass, vkDestroyRenderPass,
                         {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                          .attachmentCount = 1,
                          .pAttachments = &attachment,
                          .subpassCount = 1,
                          .pSubpasses = &subpass},
                         "creating the panel's render pass");
}

gpu::Owned<VkSemaphore> make_semaphore(const gpu::Device& device) {
    return device.create(vkCreateSemaphore, vkDestroySemaphore,
                         {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO}, "creating a semaphore");
}

glm::ivec2 size_of(VkExtent2D extent) {
    return glm::min(glm::uvec2(extent.width, extent.height), glm::uvec2(INT32_MAX));
}

}  // namespace

Swapchain::Swapchain(const gpu::Device& device, GLFWwindow* window)
    : device_(device),
      acquired_(device.create(vkCreateFence, vkDestroyFence, {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO},
                              "creating a fence")) {
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    gpu::check(glfwCreateWindowSurface(device.instance(), window, nullptr, &surface),
               "connecting to the window");
    surface_.reset(surface, [instance = device.instance()](VkSurfaceKHR old) {
        vkDestroySurfaceKHR(instance, old, nullptr);
    });
    VkBool32 supported = VK_FALSE;
    gpu::check(
        vkGetPhysicalDeviceSurfaceSupportKHR(device.physical(), device.queue_family(), surface, &supported),
        "connecting to the window");
    if (!supported)
        throw gpu::Error(device.info().name + " cannot draw in this window; choose another with --device");
    format_ = choose_format(device, surface);
    pass_ = make_panel_pass(device, format_.format);
}

Swapchain::~Swapchain() {
    device_.wait_idle();
}

Swapchain::Target Swapchain::make_target(VkImage image) const {
    Target target{.image = image, .drawn = make_semaphore(device_)};
    target.view = make_view(device_, image, format_.format, VK_IMAGE_ASPECT_COLOR_BIT);
    target.framebuffer = device_.create(vkCreateFramebuffer, vkDestroyFramebuffer,
                                        {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                         .renderPass = pass_,
                                         .attachmentCount = 1,
                                         .pAttachments = target.view.address(),
                                         .width = static_cast<uint32_t>(size_.x),
                                         .height = static_cast<uint32_t>(size_.y),
                                         .layers = 1},
                                        "creating the window's framebuffer");
    return target;
}

void Swapchain::rebuild(glm::ivec2 pixels) {
    VkSurfaceCapabilitiesKHR limits;
    gpu::check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device_.physical(), surface_.get(), &limits),
               "asking for the window's size");
    const glm::ivec2 size =
        glm::clamp(pixels, size_of(limits.minImageExtent), size_of(limits.maxImageExtent));
    if (size.x == 0 || size.y == 0) return;
    device_.wait_idle();
    targets_.clear();
    size_ = size;
    const uint32_t lowest_alpha =
        limits.supportedCompositeAlpha & -limits.supportedCompositeAlpha;  // opaque, if offered
    chain_ = device_.create(
        vkCreateSwapchainKHR, vkDestroySwapchainKHR,
        {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
         .surface = surface_.get(),
         .minImageCount = limits.minImageCount + (limits.maxImageCount == limits.minImageCount ? 0 : 1),
         .imageFormat = format_.format,
         .imageColorSpace = format_.colorSpace,
         .imageExtent = {static_cast<uint32_t>(size.x), static_cast<uint32_t>(size.y)},
         .imageArrayLayers = 1,
         .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                       VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
         .preTransform = limits.currentTransform,
         .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(lowest_alpha),
         .presentMode = VK_PRESENT_MODE_FIFO_KHR,
         .clipped = VK_FALSE,  // a screenshot reads the covered parts too
         .oldSwapchain = chain_},
        "creating the window's images");
    const auto images = gpu::enumerate<VkImage>([&](uint32_t* count, VkImage* items) {
        gpu::check(vkGetSwapchainImagesKHR(device_, chain_, count, items), "listing the window's images");
    });
    for (VkImage image : images) targets_.push_back(make_target(image));
    stale_ = false;
}

const Swapchain::Target* Swapchain::acquire(glm::ivec2 pixels) {
    constexpr uint64_t kPatience = 100'000'000;  // ns; a hidden window may never get an image
    // Some drivers never report a resize, so the size is compared too.
    if (stale_ || pixels != size_) rebuild(pixels);
    if (stale_ || pixels != size_) return nullptr;
    const VkResult result =
        vkAcquireNextImageKHR(device_, chain_, kPatience, VK_NULL_HANDLE, acquired_, &index_);
    stale_ = result == VK_ERROR_OUT_OF_DATE_KHR;
    // Some drivers answer VK_NOT_READY in spite of the timeout. Neither answer signals the fence.
    if (stale_ || result == VK_TIMEOUT || result == VK_NOT_READY) return nullptr;
    gpu::check(result, "taking the window's next image");
    // Waited for here and not on the queue, where the waves would wait for the screen too.
    gpu::check(vkWaitForFences(device_, 1, acquired_.address(), VK_TRUE, UINT64_MAX),
               "waiting for the screen");
    gpu::check(vkResetFences(device_, 1, acquired_.address()), "resetting a fence");
    return &targets_[index_];
}

void Swapchain::present() {
    const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                .waitSemaphoreCount = 1,
                                .pWaitSemaphores = targets_[index_].drawn.address(),
                                .swapchainCount = 1,
                                .pSwapchains = chain_.address(),
                                .pImageIndices = &index_};
    const VkResult result =
        device_.with_present_queue([&](VkQueue queue) { return vkQueuePresentKHR(queue, &info); });
    stale_ = result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR;
    if (!stale_) gpu::check(result, "showing a picture");
}

}  // namespace throng::ui
