#include "view/window/runner.hpp"

#include "core/parallel.hpp"

namespace throng::ui {
namespace {

/// How much lost time a run makes up for. Beyond it, it simply runs slower than it was asked to.
constexpr std::chrono::milliseconds kLongestCatchUp(250);

/// Thrown through a load that nobody waits for any more.
struct LoadAbandoned : std::exception {};

}  // namespace

Runner::Runner(Loader load, RunnerSetup setup, Viewpoint viewpoint)
    : setup_(std::move(setup)), viewpoint_(std::move(viewpoint)) {
    thread_ = std::thread([this, load = std::move(load)] {
        const LoadProgress progress = [this](std::string_view doing, double share) {
            if (stopping_) throw LoadAbandoned();
            announce([&](RunnerNews& news) { news.progress = {std::string(doing), share}; });
        };
        try {
            with_threads(setup_.threads, [&] { serve(*load(progress, setup_.hardware)); });
        } catch (...) {
            announce([](RunnerNews& news) { news.failure = std::current_exception(); });
        }
        ended_ = true;
    });
}

Runner::~Runner() {
    stop();
    thread_.join();
}

void Runner::stop() {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
    changed_.notify_one();
}

void Runner::post(Job job, std::function<void()> follow_up) {
    ++jobs_posted_;
    const std::scoped_lock lock(mutex_);
    jobs_.push_back({std::move(job), std::move(follow_up)});
    changed_.notify_one();
}

void Runner::seek(uint64_t step) {
    post([this, step, ticket = ++latest_seek_](Run& run) {
        const auto wanted = [&] { return latest_seek_ == ticket && !stopping_; };
        if (wanted()) run.timeline().rewind_before(step);
        while (wanted() && run.simulation().tick().step < std::min(step, run.timeline().last_step()))
            run.step();
    });
}

void Runner::steer(double speed, const Viewpoint& viewpoint) {
    const std::scoped_lock lock(mutex_);
    if (speed == speed_ && viewpoint == viewpoint_) return;
    if (speed != speed_) next_step_ = Clock::now();
    if (speed != speed_ || viewpoint.selection != viewpoint_.selection ||
        viewpoint.options != viewpoint_.options) {
        // An empty job, so that has_done_all() tells which report is the first to show this.
        ++jobs_posted_;
        jobs_.push_back({[](Run& /*as it is*/) {}});
    }
    outdated_ = true;
    speed_ = speed;
    viewpoint_ = viewpoint;
    changed_.notify_one();
}

bool Runner::take_report(Report& report) {
    const std::scoped_lock lock(mutex_);
    if (!std::exchange(is_ready_, false)) return false;
    std::swap(report, ready_);
    changed_.notify_one();
    return true;
}

RunnerNews Runner::peek_news() {
    const std::scoped_lock lock(mutex_);
    return news_;
}

RunnerNews Runner::take_news() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(news_, {});
}

void Runner::announce(const std::function<void(RunnerNews&)>& add) {
    {
        const std::scoped_lock lock(mutex_);
        add(news_);
    }
    setup_.wake();
}

Runner::Orders Runner::wait_for_orders(double dt) {
    std::unique_lock lock(mutex_);
    const auto step_is_due = [&] { return speed_ > 0 && Clock::now() >= next_step_; };
    while (!stopping_ && jobs_.empty() && !step_is_due() && (!outdated_ || is_ready_)) {
        if (speed_ > 0) {
            changed_.wait_until(lock, next_step_);
        } else {
            changed_.wait(lock);
        }
    }
    Orders orders{std::exchange(jobs_, {}), step_is_due()};
    if (orders.step) {
        next_step_ = std::max(next_step_, Clock::now() - kLongestCatchUp) +
                     std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(dt / speed_));
    }
    outdated_ = outdated_ || orders.step || !orders.jobs.empty();
    return orders;
}

void Runner::do_job(Run& run, Posted& posted) {
    try {
        posted.job(run);
        if (posted.follow_up)
            announce([&](RunnerNews& news) { news.follow_ups.push_back(std::move(posted.follow_up)); });
    } catch (const std::exception& error) {
        announce([&](RunnerNews& news) { news.notices.push_back({error.what(), true}); });
    }
    ++jobs_done_;
}

void Runner::publish(Run& run) {
    std::unique_lock lock(mutex_);
    if (!outdated_ || is_ready_) return;
    outdated_ = false;
    const Viewpoint viewpoint = viewpoint_;
    lock.unlock();
    run.describe(viewpoint, filling_);
    filling_.jobs_done = jobs_done_;
    Messages warnings = run.take_warnings();
    announce([&](RunnerNews& news) {
        std::swap(filling_, ready_);
        is_ready_ = true;
        for (std::string& warning : warnings) news.notices.push_back({std::move(warning), true});
    });
}

void Runner::serve(Run& run) {
    publish(run);
    // After a failure it steps no more, but still does jobs, so that the tuning can be saved or restarted.
    bool broken = false;
    while (true) {
        Orders orders = wait_for_orders(run.simulation().tick().dt);
        for (Posted& posted : orders.jobs) do_job(run, posted);
        if (stopping_) return;
        try {
            if (orders.step && !broken) run.step();
            publish(run);
        } catch (const std::exception&) {
            if (!std::exchange(broken, true))
                announce([](RunnerNews& news) { news.failure = std::current_exception(); });
        }
    }
}

}  // namespace throng::ui
