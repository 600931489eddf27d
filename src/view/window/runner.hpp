// The thread that loads a run and steps it by the clock. No call from the window waits for a step.
#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

#include "view/panel/panel_state.hpp"
#include "view/window/run.hpp"
#include "world/progress.hpp"

namespace throng::ui {

struct RunnerSetup {
    int threads = 0;
    WaveHardware hardware;
    std::function<void()> wake;  ///< called on its thread when there is something to collect
};

/// What has happened since the window last asked.
struct RunnerNews {
    Progress progress;
    std::vector<Notice> notices;
    std::vector<std::function<void()>> follow_ups;  ///< of the jobs that have succeeded
    std::exception_ptr failure;                     ///< of the load, or of a step
};

class Runner {
public:
    using Loader = std::function<std::unique_ptr<Run>(const LoadProgress&, const WaveHardware&)>;
    using Job = std::function<void(Run&)>;

    /// Starts loading at once. It takes no step until it is given a speed.
    Runner(Loader load, RunnerSetup setup, Viewpoint viewpoint);
    Runner(const Runner&) = delete;
    Runner& operator=(const Runner&) = delete;
    ~Runner();

    /// Jobs run between steps, in order. What one throws becomes a notice.
    void post(Job job, std::function<void()> follow_up = {});
    /// A later seek cuts this one short.
    void seek(uint64_t step);
    /// `speed` is simulated seconds a second: 0 pauses, and infinity runs flat out.
    void steer(double speed, const Viewpoint& viewpoint);

    /// Exchanges `report` for a newer one, if there is one. Nothing may be drawing `report`.
    bool take_report(Report& report);
    bool has_done_all(const Report& report) const { return report.jobs_done == jobs_posted_; }
    RunnerNews peek_news();
    RunnerNews take_news();

    /// Lets the thread end, without waiting for it.
    void stop();
    bool has_ended() const { return ended_; }

private:
    using Clock = std::chrono::steady_clock;

    struct Posted {
        Job job;
        std::function<void()> follow_up;
    };

    struct Orders {
        std::vector<Posted> jobs;
        bool step = false;
    };

    void serve(Run& run);
    Orders wait_for_orders(double dt);
    void do_job(Run& run, Posted& posted);
    void publish(Run& run);
    void announce(const std::function<void(RunnerNews&)>& add);

    RunnerSetup setup_;
    uint64_t jobs_posted_ = 0;  ///< the window's own
    uint64_t jobs_done_ = 0;    ///< the thread's own, like the next
    Report filling_;

    std::mutex mutex_;  ///< guards all from here to `ready_`
    std::condition_variable changed_;
    std::vector<Posted> jobs_;
    double speed_ = 0;
    Clock::time_point next_step_;
    Viewpoint viewpoint_;
    RunnerNews news_;
    bool outdated_ = true;  ///< the last report no longer tells all
    bool is_ready_ = false;
    Report ready_;

    std::atomic<uint64_t> latest_seek_ = 0;
    std::atomic<bool> stopping_ = false;
    std::atomic<bool> ended_ = false;
    std::thread thread_;
};

}  // namespace throng::ui
