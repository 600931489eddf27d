#include "waves/vulkan/pool.hpp"

#include <fmt/core.h>

#include "waves/engine/records.hpp"

namespace throng::kernel {

Pool::Pool(const PoolSite& site, std::string_view contents, size_t item_bytes, gpu::Memory memory)
    : site_(&site), contents_(contents), item_bytes_(item_bytes), memory_(memory) {
    reserve(1);
}

size_t Pool::limit() const {
    const uint64_t items = site_->byte_limit / item_bytes_;
    const uint64_t invocations = uint64_t{site_->device.limits().maxComputeWorkGroupCount[0]} * kGroupSize;
    return item_bytes_ > sizeof(uint) ? std::min(items, invocations) : items;
}

void Pool::reserve(size_t items, size_t preserved) {
    if (items <= room()) return;
    if (items > limit()) {
        throw gpu::Error(fmt::format("they need room for {} {} in one buffer, and {} has room for {}", items,
                                     contents_, site_->device.info().name, limit()));
    }
    constexpr size_t kFewestBytes = 16384;
    const size_t grown_items = std::min(std::max(items + items / 2, kFewestBytes / item_bytes_), limit());
    gpu::Buffer grown(site_->device, grown_items * item_bytes_, memory_);
    if (preserved > 0) {
        gpu::run_now(site_->device, [&](VkCommandBuffer commands) {
            const size_t bytes = preserved * item_bytes_;
            gpu::copy(commands, buffer_, grown, bytes);
            vkCmdFillBuffer(commands, grown, bytes, VK_WHOLE_SIZE, 0);
        });
    }
    buffer_ = std::move(grown);
}

}  // namespace throng::kernel
