#include "waves/vulkan/pool.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "core/parallel.hpp"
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

StagedPool::StagedPool(const PoolSite& site, std::string_view contents, size_t item_bytes)
    : pool_(site, contents, item_bytes),
      staging_(site, contents, item_bytes, gpu::Memory::Upload),
      item_bytes_(item_bytes) {}

void StagedPool::stage(std::span<const std::byte> items) {
    pool_.reserve(items.size() / item_bytes_);
    staging_.reserve(items.size() / item_bytes_);
    constexpr size_t kBytesPerChunk = 1U << 20U;
    parallel_chunks(items.size(), kBytesPerChunk, [&](Chunk chunk) {
        std::memcpy(&staging_.mapped<std::byte>()[chunk.begin], &items[chunk.begin], chunk.end - chunk.begin);
    });
    staged_bytes_ = items.size();
}

void StagedPool::send(VkCommandBuffer commands) {
    gpu::copy(commands, staging_, pool_, std::exchange(staged_bytes_, 0));
}

Table::Table(const PoolSite& site, std::string_view contents, size_t item_bytes)
    : texel_bytes_(item_bytes == sizeof(uint) ? sizeof(uint) : sizeof(vec4)),
      site_{site.device,
            std::min(site.byte_limit, uint64_t{site.device.limits().maxTexelBufferElements} * texel_bytes_)},
      staged_(site_, contents, item_bytes) {
    make_view();
}

void Table::make_view() {
    view_ = site_.device.create(
        vkCreateBufferView, vkDestroyBufferView,
        {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
         .buffer = staged_.pool(),
         .format = texel_bytes_ == sizeof(uint) ? VK_FORMAT_R32_UINT : VK_FORMAT_R32G32B32A32_UINT,
         .range = VK_WHOLE_SIZE},
        "creating a view of a buffer");
}

void Table::stage(std::span<const std::byte> items) {
    const uint32_t room = staged_.pool().room();
    staged_.stage(items);
    if (staged_.pool().room() != room) make_view();
}

}  // namespace throng::kernel
