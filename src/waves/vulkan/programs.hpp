// The compute pipelines of the wave model.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "gpu/pipeline.hpp"

namespace throng::kernel {

enum class Program : uint8_t { Birth, Sweep, Hear, Expose, Reap, Draw, Resume, Trace, Advance };

/// Building a pipeline can take a second, so each is built when first used, and shared by all simulations on
/// its device.
class Programs {
public:
    static std::shared_ptr<Programs> of(const std::shared_ptr<gpu::Device>& device);
    explicit Programs(std::shared_ptr<gpu::Device> device);

    const gpu::Layout& layout() const { return layout_; }
    /// One that can do all of `features`, which are those of Rules.
    const gpu::ComputePipeline& pipeline(Program program, uint32_t features);

private:
    std::shared_ptr<gpu::Device> device_;
    gpu::Layout layout_;
    std::mutex mutex_;
    std::map<std::pair<Program, uint32_t>, gpu::ComputePipeline> pipelines_;
};

}  // namespace throng::kernel
