#include "crowd/walk/exits.hpp"

#include "core/validate.hpp"
#include "crowd/walk/gauges.hpp"

namespace throng::crowd {
namespace {

constexpr std::array<std::pair<uint64_t, const char*>, 3> kPercentsOut{
    {{50, "out_50_seconds"}, {95, "out_95_seconds"}, {100, "out_all_seconds"}}};

}  // namespace

ExitLog::ExitLog(const WalkerSetup& setup) : setup_(setup), arrivals_(setup.goals.size()) {
    for (size_t n = 0; n < setup.goals.size(); ++n) index_of_goal_.emplace(setup.goals[n].name, n);
    for (const Crowd& crowd : setup.crowds) expected_ += crowd.goals.empty() ? 0 : crowd.count;
    const auto has_no_end = [](const Crowd& it) { return !it.goals.empty() && it.rate > 0 && it.count == 0; };
    if (std::ranges::any_of(setup.crowds, has_no_end)) expected_ = 0;
}

void ExitLog::add_arrival(const std::string& goal, double time) {
    const auto found = index_of_goal_.find(goal);
    if (found != index_of_goal_.end()) arrivals_[found->second].push_back(time);
}

void ExitLog::add_gone(uint64_t count, double time) {
    for (size_t n = 0; n < kPercentsOut.size(); ++n) {
        const uint64_t needed = (expected_ * kPercentsOut[n].first + 99) / 100;
        if (gone_ < needed && gone_ + count >= needed) out_times_[n] = std::round(time * 1e6) / 1e6;
    }
    gone_ += count;
}

std::vector<GoalReading> ExitLog::readings() const {
    std::vector<GoalReading> readings;
    for (size_t n = 0; n < arrivals_.size(); ++n) {
        const std::vector<double>& times = arrivals_[n];
        readings.push_back({setup_.goals[n].name, times.size(),
                            middle_flow(times.size(), [&](size_t nth) { return times[nth]; })});
    }
    return readings;
}

void ExitLog::append_figures(Figures& figures) const {
    for (size_t n = 0; n < kPercentsOut.size() && expected_ > 0; ++n) {
        Figure& figure = figures.emplace_back(Figure{kPercentsOut[n].second, std::string()});
        if (out_times_[n]) figure.value = out_times_[n].value_or(0);
    }
}

void ExitLog::transfer(Archive& archive) {
    archive("out_times", out_times_, "arrivals", arrivals_);
    if (archive.is_restoring()) Expect("a goal").that(arrivals_.size() == setup_.goals.size());
}

}  // namespace throng::crowd
