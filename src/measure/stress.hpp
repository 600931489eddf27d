// How many agents hold a step budget on this machine.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/function_ref.hpp"
#include "measure/measure.hpp"
#include "sim/ramp.hpp"

namespace throng {

enum class Population : uint8_t { Vehicles, Boids, Walkers, Waves, All };
constexpr std::array<std::string_view, 5> kPopulationNames{"vehicles", "boids", "walkers", "waves", "all"};

/// Which of a trial's steps must be within the budget.
enum class StressJudge : uint8_t { Median, P99 };
constexpr std::array<std::string_view, 2> kStressJudgeNames{"median", "p99"};

struct StressPlan {
    Population population = Population::Boids;
    std::string input;  ///< if empty, a standard world that grows with the count
    std::vector<Override> overrides;
    WaveHardware hardware;
    double budget_seconds = 1.0 / 60;
    int most = 20'000'000;
    int steps = 100;
    StressJudge judge = StressJudge::Median;
};

struct StressTrial {
    int count = 0;
    std::string refusal;  ///< why it was not run, if it was not
    Measurement measurement;
    bool holds = false;  ///< the step that it is judged by is within the budget
};

struct StressResult {
    std::vector<StressTrial> trials;
    int largest = 0;
    std::string limited_by;
};

/// Says which count to try next, for whoever runs the trials.
class StressSearch {
public:
    explicit StressSearch(const StressPlan& plan);

    /// Nothing once the search is over.
    std::optional<int> next() const { return ramp_.next(); }
    /// Judges the trial of next(), which has a measurement or a refusal.
    const StressTrial& add(StressTrial trial);
    const StressResult& result() const { return result_; }

private:
    double budget_seconds_;
    double quantile_;
    Ramp ramp_;
    StressResult result_{.limited_by = "the highest count asked for"};
};

/// `go_on` sees each trial, and ends the search by returning false.
StressResult run_stress(const StressPlan& plan, FunctionRef<bool(const StressTrial&)> go_on);

std::string stress_table_head();
std::string stress_table_row(const StressTrial& trial);
std::string stress_csv(const StressResult& result);
std::string stress_json(const StressPlan& plan, const StressResult& result);
bool is_stress_json(std::string_view start);
std::string stress_chart(const StressPlan& plan, StressResult result);

/// The workload with its populations at `count`.
Workload stress_workload(const StressPlan& plan, int count);

}  // namespace throng
