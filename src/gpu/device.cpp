#include "gpu/device.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "core/error.hpp"
#include "core/text.hpp"

namespace throng::gpu {
namespace {

std::vector<Adapter> matching(const std::vector<Adapter>& adapters, std::string_view choice) {
    const bool by_place = !choice.empty() && choice.size() <= 2 && parse_number(choice);
    std::vector<Adapter> matches;
    std::string known;
    for (size_t i = 0; i < adapters.size(); ++i) {
        const std::string& name = adapters[i].info.name;
        const bool fits = by_place ? choice == std::to_string(i)
                                   : lower_case(name).find(lower_case(choice)) != std::string::npos;
        if (fits) matches.push_back(adapters[i]);
        known += fmt::format("{}{}: {}", i == 0 ? "" : "; ", i, name);
    }
    if (matches.empty()) throw InputError("no Vulkan device fits '{}'; this machine has {}", choice, known);
    return matches;
}

/// In list_devices().
size_t place_of(std::string_view choice) {
    const Instance instance;
    const std::vector<Adapter> adapters = instance.adapters();
    return std::ranges::find(adapters, matching(adapters, choice).front().handle, &Adapter::handle) -
           adapters.begin();
}

}  // namespace

Device::Device(std::string_view choice, const Presentation& presentation)
    : instance_(presentation.instance_extensions) {
    choose_adapter(choice, presentation);
    VkPhysicalDeviceMaintenance3Properties sizes{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES};
    VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                           .pNext = &sizes};
    vkGetPhysicalDeviceProperties2(physical(), &properties);
    limits_ = properties.properties.limits;
    largest_allocation_ = sizes.maxMemoryAllocationSize;

    const std::array priorities{1.0F, 1.0F};
    const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                        .queueFamilyIndex = queue_family_,
                                        .queueCount = queue_count_,
                                        .pQueuePriorities = priorities.data()};
    const char* const swapchain = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    const VkDeviceCreateInfo device{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                    .queueCreateInfoCount = 1,
                                    .pQueueCreateInfos = &queue,
                                    .enabledExtensionCount = presentation.supported ? 1U : 0U,
                                    .ppEnabledExtensionNames = &swapchain};
    check(vkCreateDevice(physical(), &device, nullptr, &handle_), "opening " + adapter_.info.name);
    vkGetDeviceQueue(handle_, queue_family_, 0, &work_.handle);
    if (queue_count_ > 1) vkGetDeviceQueue(handle_, queue_family_, 1, &present_.handle);
}

Device::~Device() {
    wait_idle();
    vkDestroyDevice(handle_, nullptr);
}

void Device::choose_adapter(std::string_view choice, const Presentation& presentation) {
    constexpr VkQueueFlags kNeeded = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    for (const Adapter& adapter : matching(instance_.adapters(), choice)) {
        const auto families =
            enumerate<VkQueueFamilyProperties>([&](uint32_t* count, VkQueueFamilyProperties* items) {
                vkGetPhysicalDeviceQueueFamilyProperties(adapter.handle, count, items);
            });
        for (uint32_t family = 0; family < families.size(); ++family) {
            if ((families[family].queueFlags & kNeeded) != kNeeded) continue;
            if (presentation.supported && !presentation.supported(instance_, adapter.handle, family))
                continue;
            adapter_ = adapter;
            queue_family_ = family;
            timestamp_bits_ = families[family].timestampValidBits;
            queue_count_ = presentation.supported ? std::min(families[family].queueCount, 2U) : 1;
            return;
        }
    }
    throw NoDeviceError(
        "no Vulkan device can both compute and draw here; install the Vulkan driver of the card that drives "
        "the display, or the package mesa-vulkan-drivers");
}

VkDeviceSize Device::largest_buffer() const {
    // A driver may round a buffer's memory up.
    return largest_allocation_ - largest_allocation_ / 64;
}

Owned<VkDeviceMemory> Device::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags required,
                                       VkMemoryPropertyFlags preferred) const {
    const std::string doing = fmt::format("allocating {:.1f} MB", static_cast<double>(needs.size) / 1e6);
    if (needs.size > largest_allocation_) {
        check(VK_ERROR_OUT_OF_DEVICE_MEMORY,
              fmt::format("{} in one piece, of which it allows {:.1f} MB", doing,
                          static_cast<double>(largest_allocation_) / 1e6));
    }
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(physical(), &memory);
    for (const VkMemoryPropertyFlags wanted : {required | preferred, required}) {
        for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
            const VkMemoryType& offer = memory.memoryTypes[type];
            const bool fits = (needs.memoryTypeBits >> type & 1U) && (offer.propertyFlags & wanted) == wanted;
            if (!fits || needs.size > memory.memoryHeaps[offer.heapIndex].size) continue;
            return create(vkAllocateMemory, vkFreeMemory,
                          {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                           .allocationSize = needs.size,
                           .memoryTypeIndex = type},
                          doing);
        }
    }
    check(VK_ERROR_OUT_OF_DEVICE_MEMORY, doing);
    return {};
}

void Device::wait_idle() const noexcept {
    with_queue(vkQueueWaitIdle);
    if (presents_apart()) with_present_queue(vkQueueWaitIdle);
}

std::shared_ptr<Device> open_device(std::string_view choice) {
    static std::mutex mutex;
    static std::map<std::pair<size_t, bool>, std::weak_ptr<Device>> opened;
    const std::scoped_lock lock(mutex);
    std::weak_ptr<Device>& known = opened[{place_of(choice), validation_wanted()}];
    std::shared_ptr<Device> device = known.lock();
    if (!device || device->with_queue(vkQueueWaitIdle) == VK_ERROR_DEVICE_LOST)
        known = device = std::make_shared<Device>(choice);
    return device;
}

const DeviceInfo& info_of(const Device& device) {
    return device.info();
}

}  // namespace throng::gpu
