// Checked calls and owned handles.
#pragma once

#include <vulkan/vulkan.h>

#include <string_view>
#include <utility>
#include <vector>

namespace throng::gpu {

/// Throws gpu::Error if `result` is an error. `doing` completes "while ...": "creating a buffer".
void check(VkResult result, std::string_view doing);

/// The two calls by which Vulkan returns a list; `query(count, items)` makes one of them.
template <class Item, class Query>
std::vector<Item> enumerate(const Query& query) {
    uint32_t count = 0;
    query(&count, static_cast<Item*>(nullptr));
    std::vector<Item> items(count);
    query(&count, items.data());
    items.resize(count);
    return items;
}

/// Owns one object of a device, which must outlive it. Made by Device::create().
template <class Handle>
class Owned {
public:
    using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);

    Owned() = default;
    Owned(VkDevice device, Handle handle, Destroy destroy)
        : device_(device), handle_(handle), destroy_(destroy) {}
    Owned(Owned&& other) noexcept { swap(other); }
    Owned& operator=(Owned&& other) noexcept {
        Owned(std::move(other)).swap(*this);
        return *this;
    }
    ~Owned() {
        if (handle_ != VK_NULL_HANDLE) destroy_(device_, handle_, nullptr);
    }

    operator Handle() const { return handle_; }
    const Handle* address() const { return &handle_; }

    void swap(Owned& other) noexcept {
        std::swap(device_, other.device_);
        std::swap(handle_, other.handle_);
        std::swap(destroy_, other.destroy_);
    }

private:
    VkDevice device_ = VK_NULL_HANDLE;
    Handle handle_ = VK_NULL_HANDLE;
    Destroy destroy_ = nullptr;
};

}  // namespace throng::gpu
