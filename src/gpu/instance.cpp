#include "gpu/instance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>

namespace throng::gpu {
namespace {

constexpr const char* kValidationLayer = "VK_LAYER_KHRONOS_validation";
constexpr const char* kNoDevice =
    "no Vulkan 1.1 device was found; install your graphics card's Vulkan driver (NVIDIA's also needs the "
    "package libegl1), or the package mesa-vulkan-drivers, which includes a software device";

std::atomic<bool> validation_enabled = false;
std::atomic<uint64_t> validation_count = 0;

VKAPI_ATTR VkBool32 VKAPI_CALL report(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                      VkDebugUtilsMessageTypeFlagsEXT /*types*/,
                                      const VkDebugUtilsMessengerCallbackDataEXT* data, void* /*user*/) {
    ++validation_count;
    fmt::print(stderr, "Vulkan validation: {}\n", data->pMessage);
    return VK_FALSE;
}

// General messages are left out: they are the loader's remarks on drivers for hardware that is absent.
constexpr VkDebugUtilsMessengerCreateInfoEXT kMessenger{
    .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
    .messageSeverity =
        VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
    .messageType =
        VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
    .pfnUserCallback = report};

constexpr VkApplicationInfo kApplication{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                         .pApplicationName = "Throng",
                                         .apiVersion = VK_API_VERSION_1_1};

/// The drivers are unloaded with the last instance, and NVIDIA's can be loaded only about 30 times in one
/// process. So this one is never destroyed.
VkInstance instance_that_keeps_drivers() {
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pApplicationInfo = &kApplication};
    VkInstance instance = VK_NULL_HANDLE;
    return vkCreateInstance(&info, nullptr, &instance) == VK_SUCCESS ? instance : VK_NULL_HANDLE;
}

template <class Function>
Function instance_function(VkInstance instance, const char* name) {
    return reinterpret_cast<Function>(vkGetInstanceProcAddr(instance, name));
}

DeviceKind kind_of(VkPhysicalDeviceType type) {
    switch (type) {
        case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return DeviceKind::Discrete;
        case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return DeviceKind::Integrated;
        case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU: return DeviceKind::Virtual;
        case VK_PHYSICAL_DEVICE_TYPE_CPU: return DeviceKind::Software;
        default: return DeviceKind::Other;
    }
}

uint64_t local_memory_of(VkPhysicalDevice device) {
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(device, &memory);
    uint64_t largest = 0;
    for (const VkMemoryHeap& heap : std::span(memory.memoryHeaps, memory.memoryHeapCount)) {
        if (heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) largest = std::max<uint64_t>(largest, heap.size);
    }
    return largest;
}

}  // namespace

Instance::Instance(std::span<const char* const> extensions) {
    const bool validate = validation_wanted();
    std::vector<const char*> names(extensions.begin(), extensions.end());
    if (validate)
        names.insert(names.end(),
                     {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME});

    const VkValidationFeatureEnableEXT synchronisation =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT features{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                           .pNext = &kMessenger,
                                           .enabledValidationFeatureCount = 1,
                                           .pEnabledValidationFeatures = &synchronisation};
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pNext = validate ? &features : nullptr,
                                    .pApplicationInfo = &kApplication,
                                    .enabledLayerCount = validate ? 1U : 0U,
                                    .ppEnabledLayerNames = &kValidationLayer,
                                    .enabledExtensionCount = static_cast<uint32_t>(names.size()),
                                    .ppEnabledExtensionNames = names.data()};
    const VkResult result = vkCreateInstance(&info, nullptr, &handle_);
    if (result == VK_ERROR_LAYER_NOT_PRESENT) {
        throw Error(
            "Vulkan validation was asked for, but its layer is missing; install vulkan-validationlayers");
    }
    if (result != VK_SUCCESS && result != VK_ERROR_OUT_OF_HOST_MEMORY) throw NoDeviceError(kNoDevice);
    check(result, "starting");
    [[maybe_unused]] static auto* const keeper = instance_that_keeps_drivers();
    if (!validate) return;

    const auto create =
        instance_function<PFN_vkCreateDebugUtilsMessengerEXT>(handle_, "vkCreateDebugUtilsMessengerEXT");
    const VkResult listening = create(handle_, &kMessenger, nullptr, &messenger_);
    if (listening != VK_SUCCESS) vkDestroyInstance(handle_, nullptr);
    check(listening, "starting validation");
}

Instance::~Instance() {
    if (messenger_ != VK_NULL_HANDLE) {
        instance_function<PFN_vkDestroyDebugUtilsMessengerEXT>(handle_, "vkDestroyDebugUtilsMessengerEXT")(
            handle_, messenger_, nullptr);
    }
    vkDestroyInstance(handle_, nullptr);
}

std::vector<Adapter> Instance::adapters() const {
    const auto handles = enumerate<VkPhysicalDevice>([&](uint32_t* count, VkPhysicalDevice* items) {
        const VkResult result = vkEnumeratePhysicalDevices(handle_, count, items);
        // The loader's answer when drivers are installed but none finds its hardware.
        if (result == VK_ERROR_INITIALIZATION_FAILED) throw NoDeviceError(kNoDevice);
        check(result, "listing the devices");
    });
    std::vector<Adapter> adapters;
    for (VkPhysicalDevice handle : handles) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(handle, &properties);
        const uint32_t version = properties.apiVersion;
        if (version < VK_API_VERSION_1_1) continue;
        adapters.push_back({handle,
                            {properties.deviceName, kind_of(properties.deviceType),
                             fmt::format("{}.{}.{}", VK_API_VERSION_MAJOR(version),
                                         VK_API_VERSION_MINOR(version), VK_API_VERSION_PATCH(version)),
                             local_memory_of(handle)}});
    }
    if (adapters.empty()) throw NoDeviceError(kNoDevice);
    std::ranges::stable_sort(adapters, [](const Adapter& a, const Adapter& b) {
        return a.info.kind != b.info.kind ? a.info.kind < b.info.kind
                                          : a.info.memory_bytes > b.info.memory_bytes;
    });
    return adapters;
}

std::string_view name_of(DeviceKind kind) {
    constexpr std::array<std::string_view, 5> kNames{"discrete", "integrated", "virtual", "other",
                                                     "software"};
    return kNames.at(static_cast<size_t>(kind));
}

std::vector<DeviceInfo> list_devices() {
    std::vector<DeviceInfo> devices;
    for (const Adapter& adapter : Instance().adapters()) devices.push_back(adapter.info);
    return devices;
}

void enable_validation() {
    validation_enabled = true;
}

bool validation_wanted() {
    const char* setting = std::getenv("THRONG_VALIDATE");
    return validation_enabled || (setting != nullptr && *setting != '\0' && std::string_view(setting) != "0");
}

uint64_t validation_messages() {
    return validation_count;
}

}  // namespace throng::gpu
