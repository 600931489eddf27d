#include "view/window/session.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/overloaded.hpp"
#include "io/files.hpp"
#include "io/results/results.hpp"
#include "io/snapshot.hpp"

namespace throng::ui {
namespace {

std::string message_of(const std::exception_ptr& failure) {
    try {
        std::rethrow_exception(failure);
    } catch (const std::bad_alloc&) {
        return "Out of memory: try fewer agents or a smaller map.";
    } catch (const std::exception& error) {
        return error.what();
    }
}

std::filesystem::file_time_type time_of_file(const std::string& path) {
    std::error_code missing;
    return std::filesystem::last_write_time(path, missing);
}

bool is_same_file(const std::string& a, const std::string& b) {
    std::error_code missing;
    return std::filesystem::equivalent(a, b, missing);
}

Tab busiest_tab(const Report& report) {
    if (!report.frame.world.map->network.roads.empty()) return Tab::Traffic;
    if (report.count_of(AgentKind::Walker) > 0 || !report.frame.goals.empty()) return Tab::Walkers;
    return report.count_of(AgentKind::Boid) > 0 ? Tab::Boids : Tab::Waves;
}

void seat_player(Run& run, Point near) {
    const std::optional<PlayerPose> pose = run.simulation().room_for_player(near);
    if (!pose) throw InputError("There is no room for the car here.");
    run.apply(PlayerCommand{PlacePlayer{*pose}});
}

}  // namespace

Session::Session(PanelState& panel, Scenario scenario, std::string input, std::vector<Override> overrides,
                 RunnerSetup setup)
    : panel_(panel), setup_(std::move(setup)) {
    open({Reason::Open, std::move(input), std::move(overrides)},
         [held = std::make_shared<Scenario>(std::move(scenario))](const LoadProgress& /*done*/) {
             return std::move(*held);
         });
}

void Session::retire(std::unique_ptr<Runner> runner) {
    if (!runner) return;
    runner->stop();
    retired_.push_back(std::move(runner));
}

void Session::begin_load(Load load, Runner::Loader loader) {
    if (load.reason != Reason::Trial) end_stress();
    if (load_) retire(std::move(load_->runner));
    load.start = std::chrono::steady_clock::now();
    load.runner = std::make_unique<Runner>(std::move(loader), setup_, viewpoint());
    load_ = std::move(load);
}

void Session::open(Load load, ScenarioLoader read) {
    const auto loader = [origin = load.origin, read = std::move(read)](const LoadProgress& progress,
                                                                       const WaveHardware& hardware) {
        Scenario scenario = read(progress);
        progress("placing the agents", 1);
        auto run = std::make_unique<Run>(std::move(scenario), hardware);
        const Scenario& opened = run->simulation().origin();
        const bool is_tuned = !opened.saved_state.empty() || !opened.recording.commands.empty();
        *origin = {opened.name, opened.path, opened.input_files,
                   is_tuned ? level_of(run->simulation().scenario()) : level_of(opened)};
        run->begin_history(History(origin->start.level));
        return run;
    };
    begin_load(std::move(load), loader);
}

void Session::open(Reason reason, const std::string& input, const std::vector<Override>& overrides) {
    open({reason, input, overrides}, [input, overrides](const LoadProgress& progress) {
        return load_input(input, {overrides, progress});
    });
}

void Session::restart() {
    Load load{Reason::Restart, input_, overrides_};
    load.origin->history = panel_.editor.history();
    const auto loader = [origin = load.origin, world = panel_.editor.world(), name = panel_.name](
                            const LoadProgress& progress, const WaveHardware& hardware) {
        std::unique_ptr<Run> run;
        origin->start = start_level(origin->history->level(), world, progress, [&](Scenario scenario) {
            progress("placing the agents", 1);
            scenario.name = name;
            run = std::make_unique<Run>(std::move(scenario), hardware);
        });
        run->begin_history(*origin->history);
        return run;
    };
    begin_load(std::move(load), loader);
}

void Session::amend(Amend amendment) {
    if (!is_restarting()) runner_->post([held = std::move(amendment)](Run& run) { run.amend(held); });
}

void Session::erase_agents(const EraseAgentsAt& disc) {
    if (is_restarting()) return;
    const auto left = std::make_shared<Scenario>();
    runner_->post([=](Run& run) { *left = run.erase_agents(disc.at, disc.radius); },
                  [this, left, disc] { panel_.editor.note_erased(*left, disc.gesture); });
}

void Session::save(const SaveFile& file) {
    if (is_restarting()) {
        waiting_save_ = file;
        return;
    }
    std::vector<std::string> inputs = input_files_;
    if (file.kind == SaveKind::Scenario)
        std::erase_if(inputs, [&](const std::string& input) { return is_same_file(input, panel_.path); });
    std::string table;
    if (file.kind == SaveKind::Plots) table = panel_.report.trends.csv();
    if (file.kind == SaveKind::StressTable && panel_.stress) table = stress_csv(panel_.stress->result);
    const History& history = panel_.editor.history();
    const auto saved = std::make_shared<LevelStart>();
    const auto write = [=, world = panel_.editor.world()](Run& run) {
        refuse_to_replace(inputs, file.path);
        switch (file.kind) {
            case SaveKind::Scenario: *saved = save_level(history.level(), world, file.path); return;
            case SaveKind::Snapshot: save_snapshot(run.simulation(), file.path); return;
            case SaveKind::Recording:
                save_recording(run.simulation().origin(), run.timeline().recording(), file.path);
                return;
            case SaveKind::Plots:
            case SaveKind::StressTable: replace_file(file.path, table); return;
        }
    };
    runner_->post(write, [=, this, then = std::exchange(panel_.after_saving, {})] {
        const std::string path = std::filesystem::absolute(file.path).string();
        if (file.kind == SaveKind::Scenario) note_saved(path, history, *saved);
        panel_.tell("Saved " + path);
        if (then) panel_.editor.ask(*then);
    });
}

void Session::note_saved(const std::string& path, const History& history, const LevelStart& saved) {
    for (const std::string& text : saved.warnings) panel_.tell(text, true);
    if (!saved.faults.empty())
        panel_.tell("What is marked in red is kept in the file, but left out of the run: " +
                        saved.faults.begin()->second,
                    true);
    panel_.name = std::filesystem::path(path).stem().string();
    input_ = panel_.path = path;
    panel_.saved_here = true;
    panel_.editor.mark_saved(history, saved.faults);
    overrides_.clear();  // the file holds them now
    file_time_ = time_of_file(panel_.path);
}

void Session::serve(Request request) {
    if (auto* input = std::get_if<OpenInput>(&request)) {
        open(Reason::Open, input->input, {});
        return;
    }
    if (!runner_) return;
    std::visit(
        Overloaded{[&](Command& command) {
                       runner_->post([held = std::move(command)](Run& run) { run.apply(held); });
                   },
                   [&](Amend& amendment) { amend(std::move(amendment)); },
                   [&](EraseAgentsAt disc) { erase_agents(disc); },
                   [&](StepOn /*once*/) { runner_->post(&Run::step); },
                   [&](StepBack /*once*/) {
                       runner_->post([](Run& run) {
                           run.timeline().seek(std::max<uint64_t>(run.simulation().tick().step, 1) - 1);
                       });
                   },
                   [&](Seek seek) { runner_->seek(seek.step); },
                   [&](SeatPlayer seat) { runner_->post([seat](Run& run) { seat_player(run, seat.near); }); },
                   [&](Restart /*now*/) { restart(); },
                   [&](Reload /*now*/) { open(Reason::Reload, panel_.path, overrides_); },
                   [&](StartStress& wish) { start_stress(wish); }, [&](EndStress /*now*/) { end_stress(); },
                   [&](SaveFile& file) { save(file); }, [](auto& /*for the window*/) {}},
        request);
}

void Session::adopt(Load load) {
    retire(std::exchange(runner_, std::move(load.runner)));
    const Origin& origin = *load.origin;
    input_ = std::move(load.input);
    overrides_ = std::move(load.overrides);
    panel_.problem.clear();
    if (!origin.history || !std::holds_alternative<EntryPick>(panel_.selection)) panel_.select({});
    panel_.lag = longest_lag_ = 0;
    if (load.reason == Reason::Restart) {
        panel_.editor.restarted(*origin.history, origin.start);
    } else {
        panel_.saved_here = panel_.saved_here && load.reason == Reason::Reload;
        panel_.name = origin.name;
        panel_.path = origin.path;
        input_files_ = origin.input_files;
        panel_.editor.open(origin.start);
        panel_.sketch.clear();
        panel_.exposure_for_map = false;
        if (panel_.view.heat_map == HeatMap::Exposure && !panel_.report.params.waves.exposure)
            panel_.view.heat_map = HeatMap::None;
    }
    if (load.reason == Reason::Reload) panel_.tell("Reloaded " + panel_.path);
    const bool resized =
        std::exchange(world_, origin.start.level.params.world) != origin.start.level.params.world;
    if (load.reason == Reason::Trial) panel_.path.clear();  // a save must not replace the file with a trial
    if (load.reason == Reason::Open || load.reason == Reason::Trial) {
        file_time_ = time_of_file(panel_.path);
        panel_.street = false;
        panel_.tool = Tool::Wave;
        panel_.view.floor = 0;
        panel_.tab = busiest_tab(panel_.report);
    }
    panel_.fit_wanted = panel_.fit_wanted || resized || load.reason == Reason::Open;
    if (panel_.street && !panel_.report.player) serve(SeatPlayer{panel_.camera.centre});
}

void Session::watch_load() {
    constexpr std::chrono::milliseconds kUnnoticed(300);
    constexpr std::array kTitles{"That file was not opened", "The edited file was not loaded",
                                 "The run was not restarted", "That count was not run"};
    panel_.loading.reset();
    if (!load_) return;
    if (load_->runner->take_report(panel_.report)) {
        adopt(*std::exchange(load_, {}));
        return;
    }
    const RunnerNews news = load_->runner->peek_news();
    if (news.failure) {
        if (!runner_) std::rethrow_exception(news.failure);
        const auto reason = static_cast<size_t>(load_->reason);
        if (is_restarting()) panel_.editor.restart_failed();
        retire(std::move(std::exchange(load_, {})->runner));
        if (stress_) {
            judge_trial({.refusal = message_of(news.failure)});
            return;
        }
        panel_.problem = fmt::format("{}\n{}", kTitles[reason], message_of(news.failure));
    } else if (std::chrono::steady_clock::now() - load_->start > kUnnoticed) {
        panel_.loading = news.progress;
    }
}

void Session::read_runner() {
    const bool fresh = runner_->take_report(panel_.report);
    RunnerNews news = runner_->take_news();
    for (Notice& notice : news.notices) panel_.tell(std::move(notice.text), notice.bad);
    for (const std::function<void()>& follow_up : news.follow_ups) follow_up();
    if (news.failure) {
        panel_.problem = fmt::format("The run has stopped; you can still save it or restart\n{}",
                                     message_of(news.failure));
        panel_.paused = true;
    }
    if (!fresh || !runner_->has_done_all(panel_.report) || is_restarting()) return;
    panel_.editor.follow(panel_.report.params, panel_.report.history);
    panel_.street = panel_.street && panel_.report.player;
}

/// The picture's clock runs evenly, and stays between the last two reports, which come in fits.
void Session::advance_picture(double seconds, double previous_time) {
    constexpr double kLongestStraight = 0.1;  // s over which a body's path may be taken as straight
    const Report& report = panel_.report;
    const double gained = report.tick.time - previous_time;
    if (gained != 0) longest_lag_ = std::clamp(gained, 0.0, std::max(report.tick.dt, kLongestStraight));
    const double speed =
        std::min(kSpeeds[panel_.speed], report.tick.dt / std::max(report.step_seconds, 1e-9));
    panel_.lag = panel_.paused ? 0 : std::clamp(panel_.lag + gained - seconds * speed, 0.0, longest_lag_);
}

void Session::watch_file() {
    constexpr std::chrono::milliseconds kBetweenLooks(200);
    const auto now = std::chrono::steady_clock::now();
    if (panel_.path.empty() || now < next_look_ || !panel_.settled || panel_.dialog.kind != DialogKind::None)
        return;
    next_look_ = now + kBetweenLooks;
    // An editor may take a moment to write, or remove the file first: wait until it is there and at rest.
    const std::filesystem::file_time_type time = time_of_file(panel_.path);
    if (std::exchange(seen_time_, time) != time || time == file_time_ ||
        time == std::filesystem::file_time_type::min())
        return;
    file_time_ = time;
    panel_.leave_for(Reload{});
}

void Session::update(double seconds) {
    std::erase_if(retired_, [](const std::unique_ptr<Runner>& runner) { return runner->has_ended(); });
    watch_load();
    if (!runner_) return;
    const double previous_time = panel_.report.tick.time;
    read_runner();
    advance_picture(seconds, previous_time);
    if (waiting_save_ && !is_restarting()) panel_.editor.ask(*std::exchange(waiting_save_, {}));
    watch_file();
    watch_trial();
}

void Session::steer() {
    if (runner_) runner_->steer(panel_.paused ? 0 : kSpeeds[panel_.speed], viewpoint());
    panel_.settled = runner_ && runner_->has_done_all(panel_.report) && !load_;
}

}  // namespace throng::ui
