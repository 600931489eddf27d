// Which runs a sweep is made of.
#pragma once

#include <string>
#include <vector>

#include "io/input.hpp"

namespace throng {

/// One --vary: KEY=FROM:TO:STEP or KEY=A,B,C; for a random sample also KEY=FROM:TO.
struct Variation {
    std::string key;
    std::vector<ParamValue> values;  ///< empty for a range to sample from
    double from = 0;
    double to = 0;
    bool whole = false;
};

/// Throws InputError for an unknown key or a value that it does not take.
Variation parse_variation(const std::string& typed);

/// Runs are numbered from 0: the seeds of the first point, then those of the second, and so on.
class SweepPlan {
public:
    static constexpr size_t kMostRuns = 1'000'000;

    /// `samples` points at random, or with 0 the whole grid. Throws InputError if that is too many runs.
    SweepPlan(std::vector<Variation> variations, int samples, int first_seed, int seeds);

    size_t runs() const { return points_ * seeds_; }
    std::span<const Variation> variations() const { return variations_; }
    bool is_grid() const { return samples_ == 0; }
    size_t point_of(size_t run) const { return run / seeds_; }
    int seed_of(size_t run) const { return first_seed_ + static_cast<int>(run % seeds_); }
    ParamValue value_of(size_t run, size_t variation) const;
    std::vector<Override> overrides_of(size_t run) const;

private:
    std::vector<Variation> variations_;
    size_t samples_;
    size_t points_ = 1;
    int first_seed_;
    size_t seeds_;
};

/// As to_text, but text has no quotes.
std::string plain_text(const ParamValue& value);

}  // namespace throng
