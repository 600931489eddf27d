// Memory for what is sent to the device anew with each picture.
#pragma once

#include <vector>

#include "gpu/buffer.hpp"

namespace throng {

class Stream {
public:
    struct Slice {
        VkBuffer buffer = VK_NULL_HANDLE;
        VkDeviceSize offset = 0;
    };

    explicit Stream(const gpu::Device& device) : device_(&device) {}

    /// Forgets all slices. The device must have finished with them.
    void restart();

    template <class T>
    Slice add(const std::vector<T>& items) {
        return add_bytes(std::as_bytes(std::span(items)));
    }

private:
    Slice add_bytes(std::span<const std::byte> bytes);

    const gpu::Device* device_;
    std::vector<gpu::Buffer> chunks_;  ///< each larger than those before it together
    VkDeviceSize used_ = 0;            ///< of the last
};

}  // namespace throng
