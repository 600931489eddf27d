// A run of wave slots on the device, with their arcs and the pools that a step of them needs. Waves are
// spread over as many banks as it takes to keep each buffer and dispatch within the device's limits, and
// each submission well within the time after which a driver resets the card.
#pragma once

#include <array>

#include "waves/engine/engine.hpp"
#include "waves/vulkan/pool.hpp"
#include "waves/vulkan/programs.hpp"

namespace throng::kernel {

constexpr std::array<std::string_view, 6> kPassNames{"waves.gpu.upload", "waves.gpu.sweep",
                                                     "waves.gpu.trace",  "waves.gpu.hear",
                                                     "waves.gpu.expose", "waves.gpu.reap"};

/// What all banks share.
struct SharedBuffers {
    const Rules& rules;
    VkBuffer rules_buffer;
    VkBuffer exposure;
    std::array<VkBufferView, kBindingCount - kWallStartsBinding> tables;  ///< in the order of their bindings
};

/// How many rounds a submission has. Each is an even number, so that the tasks left over lie in the half of
/// their pool that round 0 reads.
struct Rounds {
    int sweep = 0;
    int trace = 0;
};

class Bank {
public:
    /// What the next submission has to do for this bank. Most steps take one.
    enum class Stage : uint8_t {
        Sweep,      ///< everything, from the sectors that the step began with
        SweepMore,  ///< further rounds for the tasks that are left, and all that follows
        Listen,     ///< the swaths that were broken off
        TooFull,    ///< nothing: its pools cannot grow enough, so two banks must take its place
        Done,
    };

    Bank(Programs& programs, const PoolSite& site, uint first_slot);

    /// Slots are counted over all banks, here and in what is read back.
    void add(Birth birth);
    void add(Sector sector);
    void add(Beam beam);
    /// Makes room for what was added, and starts a step if there is any wave.
    void prepare_step();
    Stage stage() const { return stage_; }

    /// Before each recording. `guest` takes the place of the births.
    void bind(const SharedBuffers& shared, VkBuffer guest = VK_NULL_HANDLE);
    void record_arrivals(VkCommandBuffer commands);
    void record_drawing(VkCommandBuffer commands, Pass pass) const;

    /// Submits what its stage asks for, with that many rounds, after whatever `upload` records.
    void submit(const SharedBuffers& shared, Rounds rounds, FunctionRef<void(VkCommandBuffer)> upload);
    /// Waits for that, takes its results and moves to the next stage. Returns how many rounds had work, or
    /// one more if they were too few.
    Rounds collect(StepResults& results, StageTimes& times);
    uint drawn() const { return readback_.mapped<Counters>()[0].drawn; }
    uint sector_count() const { return sector_count_; }
    uint beam_count() const { return beam_count_; }
    uint slot_count() const { return slot_count_; }
    /// All its waves as the step found them, with those that were added.
    Arrivals contents() const;
    void append_sectors(std::vector<Sector>& sectors) const;
    void append_beams(std::vector<Beam>& beams) const;

private:
    void dispatch(VkCommandBuffer commands, Program program, Pass pass) const;
    void dispatch_queue(VkCommandBuffer commands, Program program, int round, size_t queue_offset) const;
    void set_pass(VkCommandBuffer commands, Pass pass) const;
    void record_sweep(VkCommandBuffer commands, int rounds) const;
    void record_tracing(VkCommandBuffer commands, int rounds) const;
    void record_readback(VkCommandBuffer commands) const;
    /// False if that takes more than one buffer holds, and there are waves to spread over others.
    bool make_room(const Counters& needed);
    void take_results(const Counters& counters, StepResults& results);

    Programs* programs_;
    const PoolSite* site_;
    uint first_slot_;
    uint slot_count_ = 0;
    uint sector_count_ = 0;
    uint beam_count_ = 0;
    uint features_ = 0;
    Stage stage_ = Stage::Done;
    Rounds rounds_;     ///< of the last submission
    Counters start_{};  ///< what the counters are set to before the next submission
    Arrivals arrivals_;

    Pool waves_;
    Pool sectors_;
    Pool kept_;
    Pool tasks_;  ///< two halves, which the rounds of a sweep read and write in turn
    Pool beams_;
    Pool kept_beams_;
    Pool traces_;  ///< in two halves too
    Pool tallies_;
    Pool swaths_;
    Pool counters_;
    Pool births_;
    Pool new_sectors_;
    Pool new_beams_;
    Pool heard_;
    Pool deaths_;
    Pool readback_;
    gpu::Bindings bindings_;
    gpu::Timestamps timestamps_;
    gpu::Commands commands_;
};

}  // namespace throng::kernel
