#include "waves/vulkan/programs.hpp"

#include <fmt/core.h>

#include <array>

#include "core/embedded.hpp"
#include "waves/engine/records.hpp"

namespace throng {

std::span<const EmbeddedFile> wave_shaders();

namespace kernel {
namespace {

std::vector<VkDescriptorType> binding_types(const gpu::Device& device) {
    constexpr uint32_t kStorageBuffers = kWallStartsBinding - 1;
    const uint32_t most = device.limits().maxPerStageDescriptorStorageBuffers;
    if (most < kStorageBuffers) {
        throw gpu::NoDeviceError(
            fmt::format("the waves need {} storage buffers in a shader, and {} allows {}", kStorageBuffers,
                        device.info().name, most));
    }
    std::vector<VkDescriptorType> types(kWallStartsBinding, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
    types.resize(kBindingCount, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER);
    types[kRulesBinding] = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    return types;
}

}  // namespace

std::shared_ptr<Programs> Programs::of(const std::shared_ptr<gpu::Device>& device) {
    static std::mutex mutex;
    static std::vector<std::weak_ptr<Programs>> known;
    const std::scoped_lock lock(mutex);
    std::erase_if(known, [](const std::weak_ptr<Programs>& programs) { return programs.expired(); });
    for (const std::weak_ptr<Programs>& candidate : known) {
        if (std::shared_ptr<Programs> programs = candidate.lock(); programs && programs->device_ == device)
            return programs;
    }
    auto programs = std::make_shared<Programs>(device);
    known.push_back(programs);
    return programs;
}

Programs::Programs(std::shared_ptr<gpu::Device> device)
    : device_(std::move(device)), layout_(*device_, binding_types(*device_)) {}

const gpu::ComputePipeline& Programs::pipeline(Program program, uint32_t features) {
    constexpr std::array kFiles{"birth.comp.spv",  "sweep.comp.spv", "hear.comp.spv",
                                "expose.comp.spv", "reap.comp.spv",  "draw.comp.spv",
                                "resume.comp.spv", "trace.comp.spv", "advance.comp.spv"};
    // Most maps have no rocks and do not wrap. More variants would mean more pauses to build them.
    constexpr uint32_t kRare = kAnyRocks | kWrapping;
    const bool listens = program == Program::Hear || program == Program::Expose;
    const bool scans = listens || program == Program::Sweep || program == Program::Trace;
    const uint32_t left_out =
        (scans && (features & kRare) == 0 ? kRare : 0) | (listens ? kEchoes & ~features : 0);
    const std::array built{~left_out};
    const std::string_view spirv = find_embedded(wave_shaders(), kFiles[static_cast<size_t>(program)]);
    const std::scoped_lock lock(mutex_);
    return pipelines_.try_emplace({program, built[0]}, *device_, layout_, spirv, built).first->second;
}

}  // namespace kernel
}  // namespace throng
