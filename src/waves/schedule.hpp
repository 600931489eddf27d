// The waves that a scenario or a user has asked for, each at its time.
#pragma once

#include <span>
#include <vector>

#include "core/tick.hpp"
#include "waves/setup.hpp"

namespace throng {

class WaveSchedule {
public:
    explicit WaveSchedule(const WaveSetup& setup);

    void apply(const WaveCommand& command, const Tick& tick);
    /// The sources that will emit in this step.
    uint32_t sources_due(const Tick& tick) const;
    /// Appends the waves of this step, and forgets them.
    void take_due(const Tick& tick, std::vector<Emission>& emissions);

    std::span<const Emitter> emitters() const { return emitters_; }
    void transfer(Archive& archive);

private:
    double next_time_of(size_t emitter) const;

    std::vector<Emission> waiting_;  ///< the earliest last
    std::vector<Emitter> emitters_;
    std::vector<uint64_t> emitted_;  ///< by each emitter
};

}  // namespace throng
