#include "view/panel/trends.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace throng::ui {

bool Trends::is_due(double time) const {
    constexpr double kRounding = 1e-6;
    return samples_.empty() || time >= samples_.back().time + interval_ - kRounding;
}

void Trends::add(const Sample& sample) {
    samples_.push_back(sample);
    if (samples_.size() <= kMostSamples) return;
    size_t index = 0;
    std::erase_if(samples_, [&](const Sample& /*any*/) { return index++ % 2 == 1; });
    interval_ *= 2;
}

std::string Trends::csv() const {
    std::string text = "run,time,mean_speed,stopped_percent,density,flow,waves,step_ms,walkers_left\n";
    for (const auto& [run, samples] : {std::pair("present", &samples_), std::pair("earlier", &abandoned_)}) {
        for (const Sample& it : *samples) {
            text += fmt::format("{},{:.3f},{:.4g},{:.4g},{:.4g},{:.5g},{},{:.4g},{}\n", run, it.time,
                                it.mean_speed, it.stopped_share, it.density, it.flow, it.waves, it.step_ms,
                                it.walkers_left);
        }
    }
    return text;
}

void Trends::mark(double time, const std::string& key) {
    constexpr double kPauseInDrag = 2;  // s
    const bool same_drag = !marks_.empty() && marks_.back().key == key && time - last_change_ < kPauseInDrag;
    if (!same_drag) marks_.push_back({time, key});
    last_change_ = time;
}

void Trends::branch(double time) {
    const auto later = std::ranges::upper_bound(samples_, time, {}, &Sample::time);
    // With the last sample that both share, so that the old curve is seen to leave the new one.
    abandoned_.assign(later == samples_.begin() ? later : std::prev(later), samples_.end());
    samples_.erase(later, samples_.end());
    std::erase_if(marks_, [&](const Mark& mark) { return mark.time > time; });
}

}  // namespace throng::ui
