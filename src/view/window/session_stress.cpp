// The stress test in the window: each trial is opened like any other input, and timed while it is watched.
#include <algorithm>

#include "view/window/session.hpp"

namespace throng::ui {

void Session::start_stress(const StartStress& wish) {
    const std::string earlier = panel_.stress ? panel_.stress->earlier_input : input_;
    stress_plan_ = {.population = wish.population,
                    .input = wish.here ? earlier : "",
                    .budget_seconds = 1 / wish.hertz,
                    .most = wish.most,
                    .judge = wish.judge};
    stress_.emplace(stress_plan_);
    panel_.stress = {wish, earlier};
    panel_.paused = false;
    panel_.speed = kRealTime;
    open_trial();
}

void Session::end_stress() {
    if (stress_ && load_) retire(std::move(std::exchange(load_, {})->runner));
    stress_.reset();
    panel_.stress.reset();
}

void Session::open_trial() {
    StressView& view = *panel_.stress;
    view.result = stress_->result();
    view.trying = stress_->next();
    if (!view.trying) stress_.reset();
    const int count = view.trying.value_or(view.result.largest);
    if (count == 0) return;
    const Workload workload = stress_workload(stress_plan_, count);
    trial_steps_ = workload.warm_up_steps + workload.steps;
    open(Reason::Trial, workload.input, workload.overrides);
}

void Session::judge_trial(StressTrial trial) {
    trial.count = *stress_->next();
    stress_->add(std::move(trial));
    open_trial();
}

void Session::watch_trial() {
    if (!stress_ || load_ || panel_.report.last_step - panel_.report.first_step < trial_steps_) return;
    StressTrial trial{.measurement = {.step_seconds = panel_.report.last_steps}};
    std::ranges::sort(trial.measurement.step_seconds);
    judge_trial(std::move(trial));
}

}  // namespace throng::ui
