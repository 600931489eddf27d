// Who has left by which goal, and when.
#pragma once

#include <array>
#include <map>

#include "crowd/walkers.hpp"

namespace throng::crowd {

class ExitLog {
public:
    /// Refers to `setup`.
    explicit ExitLog(const WalkerSetup& setup);

    /// `goal` may be none of the setup's.
    void add_arrival(const std::string& goal, double time);
    /// Of the walkers of crowds and sources with a goal, `count` more are gone.
    void add_gone(uint64_t count, double time);

    std::vector<GoalReading> readings() const;
    void append_figures(Figures& figures) const;
    void transfer(Archive& archive);
    /// After restoring: that many have yet to go.
    void expect(uint64_t remaining) { gone_ = expected_ - std::min(expected_, remaining); }

private:
    const WalkerSetup& setup_;
    std::map<std::string_view, size_t> index_of_goal_;
    uint64_t expected_ = 0;  ///< 0 if a source has no end
    uint64_t gone_ = 0;
    std::array<std::optional<double>, 3> out_times_;  ///< s at which 50%, 95% and all were gone
    std::vector<std::vector<double>> arrivals_;       ///< s, by goal
};

}  // namespace throng::crowd
