// What holds the arcs and the exposure map, and steps them: a Vulkan device, or the CPU.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/tick.hpp"
#include "waves/engine/ear_grid.hpp"
#include "waves/engine/obstacle_grid.hpp"
#include "waves/views.hpp"

namespace throng::gpu {
class Device;
}

namespace throng::kernel {

constexpr size_t kWordsPerExposureCell = 3;

/// Waves that join, with their sectors and beams.
struct Arrivals {
    std::vector<Birth> births;
    std::vector<Sector> sectors;
    std::vector<Beam> beams;
};

/// All of it stays as it is until the step is finished.
struct StepWork {
    const Rules& rules;
    const Arrivals& arrivals;
    const ObstacleGrids& obstacles;
    const EarGrid& ears;
};

/// In no fixed order.
struct StepResults {
    std::vector<Heard> heard;
    std::vector<uint> deaths;  ///< slots
    bool overrun = false;      ///< a wave has lost its echoes, for having too many
};

class Engine {
public:
    virtual ~Engine() = default;

    virtual void begin_step(const StepWork& work, StageTimes& times) = 0;
    /// Appends to `results`.
    virtual void finish_step(StepResults& results, StageTimes& times) = 0;

    /// Replaces all waves.
    virtual void load_waves(const Arrivals& arrivals) = 0;
    /// Replaces the exposure map, and with that sets its size.
    virtual void load_exposure(std::span<const uint> words) = 0;
    /// In no fixed order.
    virtual std::vector<Sector> read_sectors() = 0;
    virtual std::vector<Beam> read_beams() = 0;
    virtual bool has_beams() const = 0;
    virtual std::vector<uint> read_exposure() = 0;
    virtual void draw(const Rules& rules, vec4 centre, vec2 half_size, ArcList& list) = 0;
};

std::unique_ptr<Engine> make_cpu_engine();

/// No buffer will be larger than `buffer_limit` bytes, or than the device allows.
std::unique_ptr<Engine> make_vulkan_engine(const std::shared_ptr<gpu::Device>& device, uint64_t buffer_limit);

}  // namespace throng::kernel
