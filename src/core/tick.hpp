// What every system is told about the step it takes.
#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/archive.hpp"

namespace throng {

/// Two times count as one if they differ by less than this share of a step.
constexpr double kClockTolerance = 1e-3;

struct Tick {
    uint64_t step = 0;  ///< how many steps came before
    double time = 0;    ///< s, at the start of the step
    double dt = 0;      ///< s
    uint64_t seed = 0;

    double end_time() const { return time + dt; }
    Tick next() const { return {step + 1, end_time(), dt, seed}; }
    void transfer(Archive& archive) { archive("step", step, "time", time, "dt", dt, "seed", seed); }
};

/// The wall time that `work` takes.
template <class Work>
double seconds_of(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The wall time spent in each named stage of the step, summed over all steps.
class StageTimes {
public:
    struct Stage {
        std::string_view name;
        double seconds = 0;
    };

    /// `name` is a literal such as "traffic.follow".
    template <class Work>
    void run(std::string_view name, const Work& work) {
        const auto start = is_on_ ? Clock::now() : Clock::time_point();
        work();
        if (is_on_) add(name, std::chrono::duration<double>(Clock::now() - start).count());
    }
    /// In a world of a few dozen vehicles, reading the clock takes a good part of a step.
    void switch_to(bool on) { is_on_ = on; }

    void add(std::string_view name, double seconds) {
        for (Stage& stage : stages_) {
            if (stage.name != name) continue;
            stage.seconds += seconds;
            return;
        }
        stages_.push_back({name, seconds});
    }

    std::span<const Stage> stages() const { return stages_; }

private:
    using Clock = std::chrono::steady_clock;

    std::vector<Stage> stages_;
    bool is_on_ = true;
};

}  // namespace throng
