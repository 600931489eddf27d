#include "native/work/signal_worlds.hpp"

#include "core/machine.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"

namespace throng::python {

/// Of the vehicles whose front is on a lane.
struct LaneCount {
    float vehicles = 0;
    float standing = 0;
    float metres = 0;
    float pace = 0;  ///< the sum of their speeds, each over the one that it wants
    float longest_wait = 0;
    float length = 0;  ///< of the lane

    /// As a share of those that the lane holds.
    float share(float count) const {
        constexpr float kGap = 2.5F;  // m, SUMO's usual
        return count > 0 ? std::min(1.0F, count * (kGap + metres / vehicles) / length) : 0;
    }
};

namespace {

float value_of(Feature feature, const LaneCount& lane) {
    constexpr float kLongWait = 120;  // s
    switch (feature) {
        case Feature::Queue: return lane.share(lane.standing);
        case Feature::Waiting: return std::min(1.0F, lane.longest_wait / kLongWait);
        case Feature::Speed: return lane.vehicles > 0 ? std::min(1.0F, lane.pace / lane.vehicles) : 1;
        default: return lane.share(lane.vehicles);
    }
}

float sum_of(std::span<const LaneCount> lanes, float LaneCount::* member) {
    float sum = 0;
    for (const LaneCount& lane : lanes) sum += lane.*member;
    return sum;
}

}  // namespace

class SignalWorld {
public:
    SignalWorld(const Scenario& origin, const SignalTask& task)
        : simulation(origin, {.backend = WaveBackend::Cpu}), task_(task) {
        simulation.time_stages(false);
    }

    void reset(const std::string& checkpoint, uint64_t seed) {
        restore(simulation, checkpoint);
        simulation.reseed(seed);
        began_ = now();
        arrived_before_ = probe_.arrived();
        waits_.clear();
        lights_.assign(task_.signals.size(), {.changed = began_});
        for (const ControlledSignal& signal : task_.signals) show(signal, signal.greens.front());
    }

    void step(std::span<const int64_t> actions) {
        for (size_t i = 0; i < lights_.size(); ++i) act(task_.signals[i], actions[i], lights_[i]);
        for (const double start = now(); !has_passed(task_.times.interval, start);) {
            for (size_t i = 0; i < lights_.size(); ++i) {
                if (!lights_[i].is_amber || !has_passed(task_.times.amber, lights_[i].changed)) continue;
                lights_[i].is_amber = false;
                show(task_.signals[i], task_.signals[i].greens[lights_[i].green]);
            }
            simulation.step();
        }
        simulation.take_warnings();  // nobody reads them, and they must not pile up
    }

    void report(const Outcomes& out) {
        float* next = out.observations.data();
        waits_.resize(probe_.next_id());
        for (uint32_t i = 0; i < lights_.size(); ++i) {
            const float waited = count_lanes(i);
            for (const Feature feature : task_.features)
                next = observe(feature, task_.signals[i], lights_[i], next);
            out.rewards[i] = reward_for(std::exchange(lights_[i].waited, waited) - waited);
        }
        const TrafficNow traffic = simulation.traffic().now();
        const std::array<double, kFigureNames.size()> figures{
            is_terminated() ? 1.0 : 0,
            is_truncated() ? 1.0 : 0,
            now(),
            static_cast<double>(probe_.arrived() - arrived_before_),
            static_cast<double>(traffic.running),
            static_cast<double>(traffic.standing),
            static_cast<double>(traffic.waiting)};
        std::ranges::copy(figures, out.figures.begin());
    }

    bool has_begun() const { return !lights_.empty(); }
    bool is_over() const { return is_terminated() || is_truncated(); }

    Simulation simulation;

private:
    struct Lights {
        size_t green = 0;    ///< that it shows, or is changing to
        double changed = 0;  ///< s: when the amber before that began
        bool is_amber = false;
        float waited = 0;  ///< s, by those at its lights, when it was last looked at
    };
    /// A vehicle's waiting counts for the signal at which it is seen next.
    struct Wait {
        uint32_t signal = kNone;
        float elsewhere = 0;  ///< s
        float total = 0;
    };

    double now() const { return simulation.tick().time; }
    bool has_passed(double seconds, double since) const {
        return now() + simulation.tick().dt * kClockTolerance >= since + seconds;
    }
    bool may_change(const Lights& lights) const {
        return has_passed(task_.times.amber + task_.times.min_green, lights.changed);
    }
    bool is_truncated() const { return task_.times.episode > 0 && has_passed(task_.times.episode, began_); }
    bool is_terminated() const {
        return task_.times.episode == 0 && simulation.traffic().finished(simulation.params().traffic);
    }

    void show(const ControlledSignal& signal, std::vector<Aspect> aspects) {
        simulation.apply(TrafficCommand(HoldAspects{signal.junction, std::move(aspects)}));
    }

    void act(const ControlledSignal& signal, size_t green, Lights& lights) {
        if (green == lights.green && has_passed(task_.times.amber + task_.times.max_green, lights.changed))
            green = (green + 1) % signal.greens.size();
        if (green == lights.green || !may_change(lights)) return;
        show(signal, amber_between(signal.greens[lights.green], signal.greens[green]));
        lights = {green, now(), true, lights.waited};
    }

    template <class Visit>
    LaneCount count_lane(uint32_t lane, const Visit& visit) const {
        LaneCount count{.length = simulation.world().map->network.lanes[lane].path.length};
        probe_.glimpse_lane(lane, [&](const VehicleGlimpse& it) {
            ++count.vehicles;
            count.standing += it.speed < kStandingSpeed ? 1 : 0;
            count.metres += it.length;
            count.pace += std::min(1.0F, it.speed / it.wanted_speed);
            count.longest_wait = std::max(count.longest_wait, it.stood);
            visit(it);
        });
        return count;
    }

    /// Returns for how long those on the signal's lanes have waited for it.
    float count_lanes(uint32_t index) {
        const ControlledSignal& signal = task_.signals[index];
        float waited = 0;
        const auto note_wait = [&](const VehicleGlimpse& it) {
            Wait& wait = waits_[it.id];
            // One of the kept population begins each trip with a clean sheet.
            if (it.waited < wait.total) wait = {};
            if (std::exchange(wait.signal, index) != index) wait.elsewhere = wait.total;
            wait.total = it.waited;
            waited += wait.total - wait.elsewhere;
        };
        lanes_.clear();
        exits_.clear();
        for (const uint32_t lane : signal.lanes) lanes_.push_back(count_lane(lane, note_wait));
        if (task_.reward == Reward::Pressure ||
            std::ranges::count(task_.features, Feature::ExitDensity) > 0) {
            for (const uint32_t lane : signal.exits)
                exits_.push_back(count_lane(lane, [](const VehicleGlimpse& /*it*/) {}));
        }
        return waited;
    }

    float* observe(Feature feature, const ControlledSignal& signal, const Lights& lights, float* next) const {
        if (feature == Feature::Phase) {
            for (size_t green = 0; green < signal.greens.size(); ++green)
                *next++ = green == lights.green ? 1 : 0;
        } else if (feature == Feature::MinGreen) {
            *next++ = may_change(lights) ? 1 : 0;
        } else {
            for (const LaneCount& lane : feature == Feature::ExitDensity ? exits_ : lanes_)
                *next++ = value_of(feature, lane);
        }
        return next;
    }

    double reward_for(double seconds_saved) const {
        const float vehicles = sum_of(lanes_, &LaneCount::vehicles);
        switch (task_.reward) {
            case Reward::Queue: return -sum_of(lanes_, &LaneCount::standing);
            case Reward::Pressure: return sum_of(exits_, &LaneCount::vehicles) - vehicles;
            case Reward::AverageSpeed: return vehicles > 0 ? sum_of(lanes_, &LaneCount::pace) / vehicles : 1;
            default: return seconds_saved / 100;
        }
    }

    const SignalTask& task_;
    TrafficProbe probe_{simulation.traffic()};
    double began_ = 0;
    uint64_t arrived_before_ = 0;
    std::vector<Lights> lights_;    ///< by signal
    std::vector<Wait> waits_;       ///< by id
    std::vector<LaneCount> lanes_;  ///< of the signal that is being looked at, like the next
    std::vector<LaneCount> exits_;
};

SignalWorlds::SignalWorlds(Simulator& simulator, SignalTask task, size_t count)
    : task_(std::move(task)), checkpoint_(bytes_of(simulator.internals().simulation)), worlds_(count) {
    const Scenario& origin = simulator.internals().simulation.origin();
    constexpr uint64_t kSpareBytes = uint64_t{256} << 20U;
    parallel_jobs(count, [&](size_t world) {
        if (available_memory_bytes() < kSpareBytes)
            throw InputError("{} worlds do not fit into the memory", count);
        worlds_[world] = std::make_unique<SignalWorld>(origin, task_);
        restore(worlds_[world]->simulation, checkpoint_);
    });
}

SignalWorlds::~SignalWorlds() = default;

Simulation& SignalWorlds::simulation(size_t world) {
    return worlds_.at(world)->simulation;
}

void SignalWorlds::reset(std::span<const int64_t> seeds, const Outcomes& outcomes) {
    require_room(outcomes);
    if (seeds.size() != size())
        throw InputError("{} worlds need as many seeds, and not {}", size(), seeds.size());
    parallel_jobs(size(), [&](size_t index) {
        SignalWorld& world = *worlds_[index];
        if (seeds[index] >= 0) world.reset(checkpoint_, seeds[index]);
        if (!world.has_begun()) throw InputError("the first reset must take in every world");
        world.report(row_of(outcomes, index));
    });
}

void SignalWorlds::step(std::span<const int64_t> actions, bool resets, const Outcomes& outcomes) {
    const size_t signals = task_.signals.size();
    require_room(outcomes);
    if (actions.size() != size() * signals) throw InputError("each signal of each world needs one action");
    for (size_t world = 0; world < size(); ++world) {
        if (!worlds_[world]->has_begun()) throw InputError("call reset() before step()");
        for (size_t i = 0; i < signals; ++i) {
            const int64_t action = actions[world * signals + i];
            const size_t greens = task_.signals[i].greens.size();
            if (static_cast<size_t>(action) >= greens)
                throw InputError("{} is no action: the signal in place {} has the greens 0 to {}", action, i,
                                 greens - 1);
        }
    }
    parallel_jobs(size(), [&](size_t index) {
        SignalWorld& world = *worlds_[index];
        const Outcomes out = row_of(outcomes, index);
        const bool starts_again = resets && world.is_over();
        if (starts_again) {
            world.reset(checkpoint_, Random(world.simulation.tick().seed, "episode").bits());
        } else {
            world.step(actions.subspan(index * signals, signals));
        }
        world.report(out);
        if (starts_again) std::ranges::fill(out.rewards, 0);
    });
}

Outcomes SignalWorlds::row_of(const Outcomes& all, size_t world) const {
    const auto row = [&](auto values) {
        return values.subspan(world * (values.size() / size()), values.size() / size());
    };
    return {row(all.observations), row(all.rewards), row(all.figures)};
}

void SignalWorlds::require_room(const Outcomes& outcomes) const {
    if (outcomes.observations.size() != size() * task_.observed() ||
        outcomes.rewards.size() != size() * task_.signals.size() ||
        outcomes.figures.size() != size() * kFigureNames.size())
        throw InputError("the arrays for the outcomes have the wrong shapes");
}

}  // namespace throng::python
