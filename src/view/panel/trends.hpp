// The course of a run, for the plots.
#pragma once

#include <string>
#include <vector>

namespace throng::ui {

struct Sample {
    double time = 0;           ///< s
    double mean_speed = 0;     ///< m/s
    double stopped_share = 0;  ///< %
    double density = 0;        ///< vehicles a kilometre of lane
    double flow = 0;           ///< vehicles an hour and lane
    double waves = 0;
    double step_ms = 0;
    double walkers_left = 0;  ///< of the crowds and sources
};

/// The moment at which a parameter changed.
struct Mark {
    double time = 0;
    std::string key;
};

class Trends {
public:
    static constexpr double kInterval = 0.5;      ///< s between samples, at least
    static constexpr size_t kMostSamples = 4000;  ///< beyond which every other one goes

    /// False while a rewound run repeats what has been sampled.
    bool is_due(double time) const;
    void add(const Sample& sample);
    /// One drag of a slider leaves one mark.
    void mark(double time, const std::string& key);
    /// The run takes another course from `time` on. What followed is kept for comparison.
    void branch(double time);

    const std::vector<Sample>& samples() const { return samples_; }
    const std::vector<Sample>& abandoned() const { return abandoned_; }
    const std::vector<Mark>& marks() const { return marks_; }

    /// A row for each sample of both runs.
    std::string csv() const;

private:
    std::vector<Sample> samples_;
    std::vector<Sample> abandoned_;
    std::vector<Mark> marks_;
    double interval_ = kInterval;
    double last_change_ = 0;
};

}  // namespace throng::ui
