// Measuring lines and areas.
#pragma once

#include <vector>

#include "core/function_ref.hpp"
#include "crowd/walkers.hpp"

namespace throng::crowd {

struct LinePassing {
    double time = 0;  ///< s
    uint32_t walker = 0;
    uint32_t line = 0;
    int64_t sign = 0;  ///< 1 forward, −1 backward

    void transfer(Archive& archive) { archive("time", time, "walker", walker, "line", line, "sign", sign); }
};

struct Headcount {
    double persons = 0;
    double speeds = 0;  ///< m/s, summed

    void transfer(Archive& archive) { archive("persons", persons, "speeds", speeds); }
};

/// What one chunk of walkers showed the gauges in one step.
struct Sightings {
    std::vector<LinePassing> passages;
    std::vector<std::pair<uint32_t, Headcount>> areas;  ///< only those that someone is in
};

/// persons/s over the middle 80% of `count` people, of whom the nth passed at `time_of(n)`.
double middle_flow(size_t count, FunctionRef<double(size_t)> time_of);

class Gauges {
public:
    /// Refers to `setup`.
    explicit Gauges(const WalkerSetup& setup);

    bool empty() const { return lines_.empty() && areas_.empty(); }
    void watch(uint32_t walker, Point from, Point to, int floor, const Tick& tick, Sightings& seen) const;

    void begin_step(double dt);
    void add(const Sightings& seen, double dt);

    std::vector<LineReading> line_readings() const;
    std::vector<AreaReading> area_readings() const;
    void append_figures(Figures& figures) const;
    void transfer(Archive& archive);

private:
    struct LineLog {
        std::vector<LinePassing> passages;  ///< in order of time
        uint64_t forward = 0;

        void add(const LinePassing& passage);
        void transfer(Archive& archive) { archive("passages", passages, "forward", forward); }
    };
    struct AreaLog {
        Headcount now;
        Headcount over_time;

        void transfer(Archive& archive) { archive("now", now, "over_time", over_time); }
    };

    const WalkerSetup& setup_;
    BoxGrid line_grid_;
    BoxGrid area_grid_;
    std::vector<LineLog> lines_;
    std::vector<AreaLog> areas_;
    double seconds_ = 0;
};

}  // namespace throng::crowd
