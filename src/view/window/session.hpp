// Keeps the panel and the running simulation in step, and opens, saves, reloads and restarts.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>

#include "io/input.hpp"
#include "view/window/runner.hpp"

namespace throng::ui {

class Session {
public:
    /// `panel` must outlive it. `scenario` was loaded from `input`, with `overrides`.
    Session(PanelState& panel, Scenario scenario, std::string input, std::vector<Override> overrides,
            RunnerSetup setup);

    /// Takes in what the threads have made, and moves the picture on by `seconds` of wall time. Nothing may
    /// be drawing the panel's frame. Throws if the first scenario cannot start.
    void update(double seconds);
    /// Any request but those for the window itself: to quit, and for a screenshot.
    void serve(Request request);
    /// Tells the thread the panel's speed and view.
    void steer();

private:
    enum class Reason : uint8_t { Open, Reload, Restart, Trial };

    /// What the window needs of a scenario, copied on the loading thread.
    struct Origin {
        std::string name;
        std::string path;
        std::vector<std::string> input_files;
        LevelStart start;
        std::optional<History> history;  ///< if it was restarted from that
    };

    struct Load {
        Reason reason = Reason::Open;
        std::string input;
        std::vector<Override> overrides;
        std::shared_ptr<Origin> origin = std::make_shared<Origin>();
        std::chrono::steady_clock::time_point start;
        std::unique_ptr<Runner> runner;
    };

    using ScenarioLoader = std::function<Scenario(const LoadProgress&)>;

    void begin_load(Load load, Runner::Loader loader);
    void open(Load load, ScenarioLoader read);
    void open(Reason reason, const std::string& input, const std::vector<Override>& overrides);
    void restart();
    void amend(Amend amendment);
    void erase_agents(const EraseAgentsAt& disc);
    void save(const SaveFile& file);
    void note_saved(const std::string& path, const History& history, const LevelStart& saved);
    void watch_load();
    void adopt(Load load);
    void read_runner();
    void advance_picture(double seconds, double previous_time);
    void watch_file();
    void start_stress(const StartStress& wish);
    void end_stress();
    /// Opens the next count to try, or at the end the largest that held.
    void open_trial();
    void judge_trial(StressTrial trial);
    void watch_trial();
    void retire(std::unique_ptr<Runner> runner);
    bool is_restarting() const { return load_ && load_->reason == Reason::Restart; }
    Viewpoint viewpoint() const { return {panel_.camera, panel_.view, panel_.selection}; }

    PanelState& panel_;
    RunnerSetup setup_;
    std::string input_;
    std::vector<Override> overrides_;
    std::vector<std::string> input_files_;
    std::filesystem::file_time_type file_time_;  ///< of the scenario file, when it was last read or written
    std::filesystem::file_time_type seen_time_;  ///< at the last look
    std::chrono::steady_clock::time_point next_look_;
    double longest_lag_ = 0;
    WorldParams world_;  ///< the view is fitted anew when this changes

    StressPlan stress_plan_;
    std::optional<StressSearch> stress_;  ///< while it goes on
    uint64_t trial_steps_ = 0;

    std::vector<std::unique_ptr<Runner>> retired_;  ///< until their threads have ended
    std::unique_ptr<Runner> runner_;
    std::optional<Load> load_;
    std::optional<SaveFile> waiting_save_;  ///< for the run that is being restarted
};

}  // namespace throng::ui
