// An array on a Vulkan device that grows.
#pragma once

#include <algorithm>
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
template <class T>
class StagedPool {
public:
    StagedPool(const PoolSite& site, std::string_view contents)
        : pool_(site, contents, sizeof(T)), staging_(site, contents, sizeof(T), gpu::Memory::Upload) {}

    operator VkBuffer() const { return pool_; }

    void stage(std::span<const T> items) {
        pool_.reserve(items.size());
        staging_.reserve(items.size());
        std::ranges::copy(items, staging_.mapped<T>().begin());
        staged_bytes_ = items.size_bytes();
    }
    /// Records the copy of whatever was staged since the last one.
    void send(VkCommandBuffer commands) {
        gpu::copy(commands, staging_, pool_, std::exchange(staged_bytes_, 0));
    }

private:
    Pool pool_;
    Pool staging_;
    size_t staged_bytes_ = 0;
};

}  // namespace throng::kernel
