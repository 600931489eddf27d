#include "view/panel/trends.hpp"

#include <algorithm>

namespace throng::ui {

bool Trends::is_due(double time) const {
    constexpr double kRounding = 1e-6;
    return samples_.empty() || time >= samples_.back().time + kInterval - kRounding;
}

void Trends::add(const Sample& sample) {
    samples_.push_back(sample);
    if (samples_.size() <= kMostSamples) return;
    samples_.erase(samples_.begin(), samples_.begin() + kMostSamples / 4);
    std::erase_if(marks_, [&](const Mark& mark) { return mark.time < samples_.front().time; });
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
