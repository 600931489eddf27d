// An array on a Vulkan device that grows.
#pragma once

#include <span>
#include <string_view>

#include "gpu/buffer.hpp"
#include "gpu/commands.hpp"

namespace throng::kernel {

/// Where pools are made, and how large they may become.
struct PoolSite {
    const gpu::Device& device;
    uint64_t byte_limit;
};

class Pool {
public:
    /// `contents` names the items in a message: "arcs".
    Pool(const PoolSite& site, std::string_view contents, size_t item_bytes,
         gpu::Memory memory = gpu::Memory::Device);

    operator VkBuffer() const { return buffer_; }
    uint32_t room() const { return static_cast<uint32_t>(buffer_.size() / item_bytes_); }
    /// The most items that a shader can reach; if they are records, with one invocation for each.
    size_t limit() const;
    template <class T>
    std::span<T> mapped() const {
        return buffer_.mapped<T>();
    }

    /// Makes room for `items`, or throws gpu::Error. If the buffer has to be replaced, which the device must
    /// not be using, its first `preserved` items carry over, and if there are any the rest are zero.
    void reserve(size_t items, size_t preserved = 0);

private:
    const PoolSite* site_;
    std::string_view contents_;
    size_t item_bytes_;
    gpu::Memory memory_;
    gpu::Buffer buffer_;
};

/// A device-local pool that the host fills through a staging buffer.
class StagedPool {
public:
    StagedPool(const PoolSite& site, std::string_view contents, size_t item_bytes);

    const Pool& pool() const { return pool_; }
    void stage(std::span<const std::byte> items);
    /// Records the copy of whatever was staged since the last one.
    void send(VkCommandBuffer commands);

private:
    Pool pool_;
    Pool staging_;
    size_t item_bytes_;
    size_t staged_bytes_ = 0;
};

/// A staged pool that shaders read as texels: of one word if its items are words, else of four.
class Table {
public:
    Table(const PoolSite& site, std::string_view contents, size_t item_bytes);

    operator VkBufferView() const { return view_; }
    void stage(std::span<const std::byte> items);
    void send(VkCommandBuffer commands) { staged_.send(commands); }

private:
    void make_view();

    uint32_t texel_bytes_;
    PoolSite site_;
    StagedPool staged_;
    gpu::Owned<VkBufferView> view_;
};

}  // namespace throng::kernel
