// Buffers, laid out for a discrete card: shaders work on device memory, and the host reaches it by copies.
#pragma once

#include <cstddef>
#include <span>

#include "gpu/device.hpp"

namespace throng::gpu {

enum class Memory : uint8_t {
    Device,    ///< device-local, never mapped
    Upload,    ///< mapped and coherent; slow for the host to read
    Readback,  ///< mapped, coherent and cached; valid after the Commands that wrote it were waited for
};

class Buffer {
public:
    Buffer() = default;
    /// Any buffer can be copied from and to, and serve as a storage, uniform, vertex, index or indirect
    /// buffer.
    Buffer(const Device& device, VkDeviceSize bytes, Memory memory);

    operator VkBuffer() const { return buffer_; }
    /// In bytes; 0 if default-constructed.
    VkDeviceSize size() const { return size_; }

    /// The contents of an Upload or Readback buffer.
    template <class T>
    std::span<T> mapped() const {
        return {static_cast<T*>(mapped_), static_cast<size_t>(size_ / sizeof(T))};
    }

    /// Makes this a buffer of at least `bytes`, with room to grow. If it has to be replaced, its contents
    /// are lost and the result is true. The device must not be using it.
    bool reserve(const Device& device, VkDeviceSize bytes, Memory memory);

private:
    Owned<VkDeviceMemory> memory_;
    Owned<VkBuffer> buffer_;
    VkDeviceSize size_ = 0;
    void* mapped_ = nullptr;
};

/// A device-local buffer that holds `bytes`. Waits for the copy, so it suits loading rather than each step.
Buffer upload(const Device& device, std::span<const std::byte> bytes);

/// Fills `bytes` from the start of `buffer`, after all work submitted so far. Waits for the copy.
void download(const Device& device, VkBuffer buffer, std::span<std::byte> bytes);

}  // namespace throng::gpu
