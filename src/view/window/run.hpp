// A simulation with its timeline and its trends. All of it belongs to the thread that steps.
#pragma once

#include <chrono>
#include <deque>

#include "sim/timeline.hpp"
#include "view/panel/report.hpp"
#include "view/render/capture.hpp"

namespace throng::ui {

/// What the user is looking at.
struct Viewpoint {
    Camera camera;
    ViewOptions options;
    Selection selection;

    bool operator==(const Viewpoint&) const = default;
};

class Run {
public:
    Run(Scenario scenario, const WaveHardware& hardware);

    Simulation& simulation() { return simulation_; }
    Timeline& timeline() { return timeline_; }

    /// The level that it started from.
    void begin_history(History history);
    void apply(const Command& command);
    void amend(const Amend& amendment);
    /// Returns the scenario that is left.
    Scenario erase_agents(Point centre, double radius);
    void step();
    void describe(const Viewpoint& viewpoint, Report& report);
    Messages take_warnings();

private:
    /// What the history was from a step on.
    struct Edited {
        uint64_t step = 0;
        History history;
    };

    const History& history() const;
    void follow_recording();
    void note_cues();
    void sample();
    void average_stages();

    Simulation simulation_;
    Timeline timeline_;
    std::vector<Edited> edits_{{0, History()}};
    uint64_t recorded_until_;  ///< the last step that comes from the opened recording
    FrameTaker taker_;
    Trends trends_;
    AgentKind plotted_ = AgentKind::Vehicle;
    std::vector<Body> bodies_;
    std::vector<audio::Cue> cues_;
    bool told_divergence_ = false;
    std::optional<PressPedals> pedals_;  ///< as the user holds them, whatever step the run is at

    std::deque<double> last_steps_;  ///< as many as a stress trial times
    double step_seconds_ = 0;
    std::vector<StageTimes::Stage> stages_;
    /// The stretch of steps over which the next averages are being taken.
    std::chrono::steady_clock::time_point stretch_start_;
    std::vector<StageTimes::Stage> stages_at_start_;
    double stretch_seconds_ = 0;
    uint64_t stretch_steps_ = 0;
};

}  // namespace throng::ui
