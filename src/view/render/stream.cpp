#include "view/render/stream.hpp"

#include <algorithm>

namespace throng {

void Stream::restart() {
    if (chunks_.size() > 1) chunks_.erase(chunks_.begin(), chunks_.end() - 1);
    used_ = 0;
}

Stream::Slice Stream::add_bytes(std::span<const std::byte> bytes) {
    constexpr VkDeviceSize kFirstChunk = 1U << 20U;
    constexpr VkDeviceSize kAlignment = 16;
    if (chunks_.empty() || used_ + bytes.size() > chunks_.back().size()) {
        const VkDeviceSize doubled = chunks_.empty() ? kFirstChunk : 2 * chunks_.back().size();
        chunks_.emplace_back(*device_, std::max<VkDeviceSize>(doubled, bytes.size()), gpu::Memory::Upload);
        used_ = 0;
    }
    const Slice slice{chunks_.back(), used_};
    std::ranges::copy(bytes, chunks_.back().mapped<std::byte>().begin() + used_);
    used_ += (bytes.size() + kAlignment - 1) / kAlignment * kAlignment;
    return slice;
}

}  // namespace throng
