// Signal control as a task to learn: what an agent may choose, what it sees, and how it is rewarded.
#pragma once

#include "api/internals.hpp"

namespace throng::python {

enum class Feature : uint8_t { Phase, MinGreen, Density, Queue, Waiting, Speed, ExitDensity };
constexpr std::array<std::string_view, 7> kFeatureNames{"phase",   "min_green", "density",     "queue",
                                                        "waiting", "speed",     "exit_density"};

enum class Reward : uint8_t { DiffWaitingTime, Queue, Pressure, AverageSpeed };
constexpr std::array<std::string_view, 4> kRewardNames{"diff-waiting-time", "queue", "pressure",
                                                       "average-speed"};

/// In seconds.
struct TaskTimes {
    double episode = 0;   ///< 0 until the last trip has ended
    double interval = 0;  ///< between two actions
    double amber = 0;
    double min_green = 0;
    double max_green = 0;
};

struct ControlledSignal {
    uint32_t row = 0;  ///< in Simulator::signals()
    uint32_t junction = 0;
    std::vector<std::vector<Aspect>> greens;  ///< by action
    std::vector<uint32_t> lanes;              ///< that end at its lights, in the order of their groups
    std::vector<uint32_t> exits;
    size_t observed = 0;  ///< how many numbers it adds to an observation
};

class SignalTask {
public:
    /// Without `rows` it takes every signal that has a green. Throws InputError if it cannot be run.
    SignalTask(Simulator& simulator, const std::vector<uint32_t>& rows,
               const std::vector<std::string>& feature_names, const std::string& reward_name,
               const TaskTimes& given_times);

    size_t observed() const;

    std::vector<ControlledSignal> signals;
    std::vector<Feature> features;
    Reward reward{};
    TaskTimes times;
};

/// The lights on the way from one green to another.
std::vector<Aspect> amber_between(std::span<const Aspect> from, std::span<const Aspect> to);

}  // namespace throng::python
