#include "sim/timeline.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"

namespace throng {
namespace {

/// Hashing and saving may each take this share of the time that the steps take, or would in real time.
constexpr double kRecordingShare = 0.03;

}  // namespace

Timeline::Timeline(Simulation& simulation, size_t budget_bytes)
    : simulation_(simulation), budget_bytes_(budget_bytes), recording_(simulation.origin().recording) {
    const uint32_t models = std::exchange(recording_.models, kModelsVersion);
    if (models != kModelsVersion && recording_.last_step > 0) {
        recording_.hashes.clear();
        simulation.warn(
            fmt::format("the recording was made with version {} of the models, and this is version {}: its "
                        "commands are played at their steps, but the paths may differ",
                        models, kModelsVersion));
    }
    keyframes_.push_back({simulation.tick().step, bytes_of(simulation)});
    recording_.last_step = std::max(recording_.last_step, first_step());
    replay_commands();
}

void Timeline::apply(const Command& command) {
    simulation_.apply(command);
    const uint64_t now = simulation_.tick().step;
    const auto later = [&](const auto& item) { return item.step > now; };
    if (now < recording_.last_step) {
        recording_.commands.resize(next_command_);
        std::erase_if(recording_.hashes, later);
        std::erase_if(keyframes_, later);
        recording_.last_step = now;
    }
    recording_.commands.push_back({now, command});
    ++next_command_;
}

void Timeline::step() {
    const double seconds = seconds_of([&] { simulation_.step(); });
    compare_hash();
    record_step(seconds);
    replay_commands();
}

void Timeline::replay_commands() {
    const std::vector<RecordedCommand>& commands = recording_.commands;
    for (; next_command_ < commands.size() && commands[next_command_].step <= simulation_.tick().step;
         ++next_command_) {
        try {
            simulation_.apply(commands[next_command_].command);
        } catch (const InputError& refusal) {
            // It suited the run that was recorded, whose agents may have been elsewhere.
            simulation_.warn(fmt::format("the command recorded at step {} is left out: {}",
                                         commands[next_command_].step, refusal.what()));
        }
    }
}

void Timeline::compare_hash() {
    const uint64_t now = simulation_.tick().step;
    const auto recorded = std::ranges::lower_bound(recording_.hashes, now, {}, &RecordedHash::step);
    if (divergence_ || recorded == recording_.hashes.end() || recorded->step != now) return;
    if (recorded->hash == simulation_.hash()) return;
    const uint64_t agreed = recorded == recording_.hashes.begin() ? first_step() : std::prev(recorded)->step;
    divergence_ = fmt::format("the replay first differs from its recording at step {}", now);
    if (agreed + 1 < now)
        *divergence_ += fmt::format(" (the hash before that was recorded at step {})", agreed);
}

void Timeline::record_step(double step_seconds) {
    const uint64_t now = simulation_.tick().step;
    const double earned = kRecordingShare * std::max(step_seconds, std::min(simulation_.tick().dt, 1.0 / 60));
    hash_credit_ = std::min(hash_credit_ + earned, 0.01);
    keyframe_credit_ = std::min(keyframe_credit_ + earned, 0.01);
    if (now > recording_.last_step) {
        recording_.last_step = now;
        if (hash_credit_ > 0)
            hash_credit_ -= seconds_of([&] { recording_.hashes.push_back({now, simulation_.hash()}); });
    }
    if (now >= keyframes_.back().step + keyframe_interval_ && keyframe_credit_ > 0) {
        keyframe_credit_ -= seconds_of([&] { keyframes_.push_back({now, bytes_of(simulation_)}); });
        keyframes_.back().state.shrink_to_fit();
        keep_within_budget();
    }
}

void Timeline::keep_within_budget() {
    while (bytes_held() > budget_bytes_ && keyframes_.size() > 1) {
        for (size_t i = 1; i < keyframes_.size(); ++i)
            keyframes_.erase(keyframes_.begin() + static_cast<ptrdiff_t>(i));
        keyframe_interval_ *= 2;
    }
}

void Timeline::rewind_before(uint64_t step) {
    const auto after =
        std::ranges::upper_bound(keyframes_, std::max(step, first_step()), {}, &Keyframe::step);
    const Keyframe& keyframe = *std::prev(after);
    const uint64_t now = simulation_.tick().step;
    if (now <= step && now >= keyframe.step) return;
    restore(simulation_, keyframe.state);
    const auto first =
        std::ranges::lower_bound(recording_.commands, keyframe.step, {}, &RecordedCommand::step);
    next_command_ = static_cast<size_t>(first - recording_.commands.begin());
    replay_commands();
}

void Timeline::seek(uint64_t step) {
    rewind_before(step);
    while (simulation_.tick().step < std::min(step, last_step())) this->step();
}

void Timeline::resume() {
    const auto next =
        std::ranges::upper_bound(recording_.commands, simulation_.tick().step, {}, &RecordedCommand::step);
    next_command_ = static_cast<size_t>(next - recording_.commands.begin());
}

size_t Timeline::bytes_held() const {
    size_t bytes = 0;
    for (const Keyframe& keyframe : keyframes_) bytes += keyframe.state.size();
    return bytes;
}

const Recording& Timeline::recording() {
    // A replay should be checked to its very end, even if the last step earned no hash.
    const uint64_t now = simulation_.tick().step;
    const auto ends_now = [&](const auto& items) { return !items.empty() && items.back().step == now; };
    if (now == last_step() && !ends_now(recording_.hashes) && !ends_now(recording_.commands)) {
        recording_.hashes.push_back({now, simulation_.hash()});
    }
    return recording_;
}

}  // namespace throng
