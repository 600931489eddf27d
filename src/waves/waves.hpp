// Circular fronts that grow, fade, break on rocks and walls, and are heard.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/report.hpp"
#include "core/tick.hpp"
#include "waves/params.hpp"
#include "waves/setup.hpp"
#include "waves/views.hpp"
#include "world/world.hpp"

namespace throng {

/// Read during Waves::begin_step() only.
struct WaveInputs {
    /// In a fixed order. One from an earlier step starts at the radius that it would have reached.
    std::span<const Emission> emissions;
    /// Keep each system at the same place in this list; at most 30 groups.
    std::span<const EarGroup> groups;
    /// An ear that is no part of the state: whether it listens changes no result.
    std::optional<Ear> microphone;
};

class Waves {
public:
    /// Opens no device yet, unless the hardware insists on Vulkan or names a device.
    Waves(const WaveSetup& setup, WaveHardware hardware);
    Waves(Waves&& other) noexcept;
    Waves& operator=(Waves&& other) noexcept;
    ~Waves();

    void apply(const WaveCommand& command, const Tick& tick);

    /// A step has two halves, so that a device can work while the CPU steps the other systems. Between them
    /// call only hearings(), which still gives those of the step before.
    void begin_step(const World& world, const WaveParams& params, const Tick& tick, const WaveInputs& inputs,
                    StageTimes& times);
    void finish_step(StageTimes& times);

    /// Whether ears that listen for these sources could hear anything in the coming step. If not, their
    /// group may be left empty.
    bool may_be_heard(uint32_t sources, std::span<const Emission> emissions, const Tick& tick) const;
    /// What a group heard in the last finished step, by ear, then time, then wave.
    std::span<const Hearing> hearings(size_t group) const;
    /// The same for the listeners; `listener` is a place in listeners().
    std::span<const Hearing> listener_hearings() const;
    std::span<const Hearing> microphone_hearings() const;

    std::span<const Listener> listeners() const;
    std::span<const Emitter> emitters() const;
    size_t alive() const;
    /// By id. This and exposure() read back from the device.
    std::vector<LiveWave> live_waves();
    ExposureMap exposure();
    /// Lists the arcs that may meet `area`. The device must have finished drawing what `list` held.
    void draw_arcs(const Box& area, ArcList& list);
    /// The device that holds the waves, for a renderer to share; null if none does.
    std::shared_ptr<gpu::Device> device() const;
    /// Chooses between a device and the CPU now. Other waves that are given the result run where these do,
    /// with the same pipelines, or fail.
    WaveHardware settle_hardware();

    void check(const World& world, Messages& violations);
    Figures figures() const;
    Messages take_warnings();
    void transfer(Archive& archive);

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace throng
