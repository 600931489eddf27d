#include "view/window/gui.hpp"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_vulkan.h>

#include <array>
#include <utility>

#include "gpu/commands.hpp"

namespace throng::ui {
namespace {

gpu::Owned<VkDescriptorPool> make_gui_pool(const gpu::Device& device) {
    constexpr uint32_t kTextures = 16;
    const std::array<VkDescriptorPoolSize, 3> sizes{{{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, kTextures},
                                                     {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, kTextures},
                                                     {VK_DESCRIPTOR_TYPE_SAMPLER, kTextures}}};
    return device.create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                         {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                          .flags = VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT,
                          .maxSets = kTextures,
                          .poolSizeCount = sizes.size(),
                          .pPoolSizes = sizes.data()},
                         "creating the panel's descriptor pool");
}

void start_backend(const gpu::Device& device, VkDescriptorPool pool, VkRenderPass pass) {
    ImGui_ImplVulkan_InitInfo info{};
    info.Instance = device.instance();
    info.PhysicalDevice = device.physical();
    info.Device = device;
    info.QueueFamily = device.queue_family();
    info.Queue = device.with_queue([](VkQueue queue) { return queue; });
    info.DescriptorPool = pool;
    info.MinImageCount = info.ImageCount = 2;  // of its vertex buffers; one frame is in flight at a time
    info.CheckVkResultFn = [](VkResult result) { gpu::check(result, "drawing the panel"); };
#if IMGUI_VERSION_NUM >= 19240
    info.PipelineInfoMain.RenderPass = pass;
    ImGui_ImplVulkan_Init(&info);
#elif IMGUI_VERSION_NUM >= 19030
    info.RenderPass = pass;
    ImGui_ImplVulkan_Init(&info);
#else
    ImGui_ImplVulkan_Init(&info, pass);
#endif
#if IMGUI_VERSION_NUM < 19000
    gpu::run_now(device, [](VkCommandBuffer commands) { ImGui_ImplVulkan_CreateFontsTexture(commands); });
    ImGui_ImplVulkan_DestroyFontUploadObjects();
#elif IMGUI_VERSION_NUM < 19200
    device.with_queue([](VkQueue /*used by ImGui*/) { ImGui_ImplVulkan_CreateFontsTexture(); });
#endif
}

/// Before 1.87, ImGui misses a key that goes down and up between two frames. This holds it for one.
void keep_short_strokes([[maybe_unused]] GLFWwindow* window, [[maybe_unused]] const std::vector<int>& earlier,
                        [[maybe_unused]] const std::vector<int>& struck) {
#if IMGUI_VERSION_NUM < 18700
    ImGuiIO& io = ImGui::GetIO();
    for (const int key : earlier) io.KeysDown[key] = glfwGetKey(window, key) == GLFW_PRESS;
    for (const int key : struck) io.KeysDown[key] = true;
    io.KeyCtrl = io.KeysDown[GLFW_KEY_LEFT_CONTROL] || io.KeysDown[GLFW_KEY_RIGHT_CONTROL];
    io.KeyShift = io.KeysDown[GLFW_KEY_LEFT_SHIFT] || io.KeysDown[GLFW_KEY_RIGHT_SHIFT];
#endif
}

}  // namespace

Gui::Gui(const gpu::Device& device, GLFWwindow* window, VkRenderPass pass, float scale, float density)
    : device_(device), window_(window), pool_(make_gui_pool(device)) {
    ImGui::CreateContext();
    theme_.emplace(scale, density);
    ImGui_ImplGlfw_InitForVulkan(window, true);
    start_backend(device, pool_, pass);
}

Gui::~Gui() {
    device_.wait_idle();
    ImGui_ImplVulkan_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

void Gui::begin_frame(const std::vector<int>& struck) {
    keep_short_strokes(window_, std::exchange(struck_, struck), struck);
    ImGui_ImplVulkan_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
}

void Gui::record(VkCommandBuffer commands) const {
    // From 1.92 on, this submits new glyphs to the queue.
    device_.with_queue(
        [&](VkQueue /*used by ImGui*/) { ImGui_ImplVulkan_RenderDrawData(ImGui::GetDrawData(), commands); });
}

}  // namespace throng::ui
