#include "view/window/run.hpp"

#include <algorithm>
#include <utility>

#include "core/overloaded.hpp"
#include "measure/stress.hpp"

namespace throng::ui {
namespace {

template <class Result>
Inspection or_gone(std::optional<Result> result) {
    return result ? Inspection(std::move(*result)) : Inspection();
}

Inspection inspect_agent(const Simulation& simulation, AgentPick agent, std::vector<Body>& scratch) {
    const World& world = simulation.world();
    switch (agent.kind) {
        case AgentKind::Vehicle: return or_gone(simulation.traffic().inspect(world, agent.id));
        case AgentKind::Boid:
            return or_gone(simulation.boids().inspect(world, simulation.params().boids, agent.id));
        case AgentKind::Walker:
            return or_gone(simulation.walkers().inspect(world, simulation.params().walkers, agent.id));
        default: break;
    }
    scratch.clear();
    simulation.append_bodies(agent.kind, Box::everywhere(), scratch);
    const auto found = std::ranges::find(scratch, agent.id, &Body::id);
    return found == scratch.end() ? Inspection() : Inspection(*found);
}

Inspection inspect_junction(const Simulation& simulation, uint32_t junction) {
    const RoadNetwork& network = simulation.world().map->network;
    if (junction >= network.junctions.size()) return {};
    JunctionReport report{junction, simulation.traffic().control_of(simulation.world(), junction)};
    report.rules = simulation.traffic().switch_of(junction).value_or(
        SetJunction{.junction = junction, .as_mapped = true});
    const std::span<const Aspect> aspects = simulation.traffic().aspects();
    if (report.control == JunctionControl::Light && !aspects.empty()) {
        for (const uint32_t movement : network.junctions[junction].movements)
            report.aspects.push_back(aspects[movement]);
    }
    return report;
}

Inspection inspect_road(const Simulation& simulation, uint32_t road) {
    const World& world = simulation.world();
    if (road >= world.map->network.roads.size()) return {};
    const Traffic& traffic = simulation.traffic();
    const bool closed = std::ranges::count(traffic.closed_roads(), road) > 0;
    return RoadReport{road, traffic.speed_limit_of(world, road), closed, traffic.load_of(world, road)};
}

void list_gridlock(const Simulation& simulation, std::vector<GridlockLink>& links) {
    const auto inspect = [&](uint32_t id) {
        return simulation.traffic().inspect(simulation.world(), id, false);
    };
    links.clear();
    for (const uint32_t id : simulation.traffic().gridlocked()) {
        const std::optional<VehicleReport> waiting = inspect(id);
        const std::optional<VehicleReport> awaited = waiting ? inspect(waiting->waits_for) : std::nullopt;
        if (awaited) links.push_back({id, waiting->body.centre, awaited->body.centre});
    }
}

std::optional<double> time_all_out(const Walkers& walkers) {
    const Figures figures = walkers.figures();
    const auto figure = std::ranges::find(figures, "out_all_seconds", &Figure::name);
    const double* time = figure == figures.end() ? nullptr : std::get_if<double>(&figure->value);
    return time ? std::optional(*time) : std::nullopt;
}

/// A part of the world that holds enough of a large crowd for a mean, and few enough to copy often.
Box sampled_area(const Box& bounds, size_t count) {
    constexpr double kEnough = 20'000;
    if (static_cast<double>(count) <= kEnough) return Box::everywhere();
    const double half_height = bounds.size().y * kEnough / static_cast<double>(count) / 2;
    return {{bounds.min.x, bounds.centre().y - half_height}, {bounds.max.x, bounds.centre().y + half_height}};
}

}  // namespace

Run::Run(Scenario scenario, const WaveHardware& hardware)
    : simulation_(std::move(scenario), hardware),
      timeline_(simulation_),
      recorded_until_(simulation_.origin().recording.last_step) {
    sample();
}

void Run::begin_history(History history) {
    edits_ = {{0, std::move(history)}};
}

const History& Run::history() const {
    return std::prev(std::ranges::upper_bound(edits_, simulation_.tick().step, {}, &Edited::step))->history;
}

void Run::amend(const Amend& amendment) {
    const std::vector<Command> commands =
        amendment.is_done ? std::vector<Command>()
                          : commands_between(history().level(), amendment.history.level(), simulation_);
    apply(amendment.params);  // even with no change in it, which ends a rewound run's old future
    const uint64_t now = simulation_.tick().step;
    if (edits_.back().step == now) edits_.pop_back();
    edits_.push_back({now, amendment.history});
    for (const Command& command : commands) apply(command);
}

Scenario Run::erase_agents(Point centre, double radius) {
    if (simulation_.boids().count() > 0) apply(BoidCommand{EraseAgents{centre, radius}});
    if (simulation_.walkers().count() > 0) apply(WalkerCommand{EraseAgents{centre, radius}});
    if (simulation_.lizards().count() > 0) apply(LizardCommand{EraseLizards{centre, radius}});
    return simulation_.scenario();
}

/// The edits of an opened recording come as bare commands.
void Run::follow_recording() {
    const uint64_t now = simulation_.tick().step;
    if (now > recorded_until_ || now <= edits_.back().step) return;
    const auto recorded =
        std::ranges::equal_range(simulation_.origin().recording.commands, now, {}, &RecordedCommand::step);
    const auto drives = [](const RecordedCommand& it) {
        return std::holds_alternative<PlayerCommand>(it.command);
    };
    if (!std::ranges::all_of(recorded, drives))
        edits_.push_back({now, History(level_of(simulation_.scenario()).level)});
}

void Run::apply(const Command& command) {
    const Tick now = simulation_.tick();
    const bool branches = now.step < timeline_.last_step();
    timeline_.apply(command);
    if (const auto* pressed = command_as<PressPedals>(command)) pedals_ = *pressed;
    recorded_until_ = std::min(recorded_until_, now.step);
    if (branches) {
        trends_.branch(now.time);
        std::erase_if(edits_, [&](const Edited& edited) { return edited.step > now.step; });
    }
    // The old future held the release of any key that was down at this step.
    if (branches && pedals_) timeline_.apply(PlayerCommand(*pedals_));
    if (const auto changes = param_changes_in(command); !changes.empty())
        trends_.mark(now.time, changes.front().key);
}

void Run::step() {
    if (std::cmp_equal(last_steps_.size(), StressPlan{}.steps)) last_steps_.pop_front();
    stretch_seconds_ += last_steps_.emplace_back(seconds_of([&] { timeline_.step(); }));
    ++stretch_steps_;
    average_stages();
    follow_recording();
    note_cues();
    if (trends_.is_due(simulation_.tick().time)) sample();
}

void Run::note_cues() {
    // Older ones are from a seek, or from a run far faster than real time.
    constexpr double kFresh = 0.5;  // s
    const double now = simulation_.tick().time;
    std::erase_if(cues_, [&](const audio::Cue& cue) { return cue.time < now - kFresh || cue.time > now; });
    for (const Hearing& hearing : simulation_.waves().microphone_hearings())
        cues_.push_back(audio::cue_of(hearing, simulation_.player().pose().heading));
}

void Run::average_stages() {
    constexpr std::chrono::milliseconds kStretch(400);
    const auto now = std::chrono::steady_clock::now();
    if (now - stretch_start_ < kStretch) return;
    const auto steps = static_cast<double>(stretch_steps_);
    step_seconds_ = stretch_seconds_ / steps;
    const std::span<const StageTimes::Stage> totals = simulation_.stage_times().stages();
    stages_at_start_.resize(totals.size());
    stages_.clear();
    for (size_t i = 0; i < totals.size(); ++i)
        stages_.push_back({totals[i].name, (totals[i].seconds - stages_at_start_[i].seconds) / steps});
    std::ranges::stable_sort(stages_, {}, [](const StageTimes::Stage& stage) {
        return stage.name.substr(0, stage.name.find('.'));
    });
    stages_at_start_.assign(totals.begin(), totals.end());
    stretch_start_ = now;
    stretch_seconds_ = 0;
    stretch_steps_ = 0;
}

void Run::sample() {
    const TrafficNow traffic = simulation_.traffic().now();
    Sample sample{.time = simulation_.tick().time,
                  .mean_speed = traffic.mean_speed,
                  .stopped_share = 100.0 * static_cast<double>(traffic.standing) /
                                   static_cast<double>(std::max<uint64_t>(traffic.running, 1)),
                  .density = traffic.density,
                  .flow = traffic.flow,
                  .waves = static_cast<double>(simulation_.waves().alive()),
                  .step_ms = step_seconds_ * 1000,
                  .walkers_left = std::max(0.0, static_cast<double>(simulation_.walkers().count()) -
                                                    simulation_.params().walkers.count)};
    const size_t walkers = simulation_.walkers().count();
    const size_t crowd = walkers > 0 ? walkers : simulation_.boids().count();
    if (traffic.running > 0) {
        plotted_ = AgentKind::Vehicle;
    } else if (crowd > 0) {
        plotted_ = walkers > 0 ? AgentKind::Walker : AgentKind::Boid;
        bodies_.clear();
        simulation_.append_bodies(plotted_, sampled_area(simulation_.world().bounds, crowd), bodies_);
        for (const Body& body : bodies_) {
            sample.mean_speed += body.speed / static_cast<double>(bodies_.size());
            if (body.speed < kStandingSpeed)
                sample.stopped_share += 100 / static_cast<double>(bodies_.size());
        }
    }
    trends_.add(sample);
}

Messages Run::take_warnings() {
    Messages warnings = simulation_.take_warnings();
    if (timeline_.divergence() && !std::exchange(told_divergence_, true))
        warnings.push_back(*timeline_.divergence());
    return warnings;
}

void Run::describe(const Viewpoint& viewpoint, Report& report) {
    taker_.capture(simulation_, viewpoint.camera, viewpoint.options, report.frame);
    report.tick = simulation_.tick();
    report.params = simulation_.params();
    report.traffic = simulation_.traffic().now();
    list_gridlock(simulation_, report.gridlock);
    const Player& player = simulation_.player();
    report.counts = {report.traffic.running, simulation_.boids().count(), simulation_.walkers().count(),
                     simulation_.lizards().count(), player.present() ? 1U : 0U};
    report.waves = simulation_.waves().alive();
    report.player = player.present()
                        ? std::optional<PlayerReport>({player.pose(), player.speed(), player.on_foot()})
                        : std::nullopt;
    report.cues = std::exchange(cues_, {});
    simulation_.listen_as_player(viewpoint.camera.eye.has_value());
    report.inspected = viewpoint.selection;
    report.inspection =
        std::visit(Overloaded{[](std::monostate /*nothing*/) { return Inspection(); },
                              [](EntryPick /*the editor's*/) { return Inspection(); },
                              [&](AgentPick agent) { return inspect_agent(simulation_, agent, bodies_); },
                              [&](JunctionPick pick) { return inspect_junction(simulation_, pick.junction); },
                              [&](RoadPick pick) { return inspect_road(simulation_, pick.road); }},
                   viewpoint.selection);
    report.history = history();
    report.goals = simulation_.walkers().goal_readings();
    report.lines = simulation_.walkers().line_readings();
    report.areas = simulation_.walkers().area_readings();
    report.all_out = time_all_out(simulation_.walkers());
    report.trends = trends_;
    report.plotted = plotted_;
    report.stages = stages_;
    report.step_seconds = step_seconds_;
    report.last_steps.assign(last_steps_.begin(), last_steps_.end());
    report.first_step = timeline_.first_step();
    report.last_step = timeline_.last_step();
    report.timeline_bytes = timeline_.bytes_held();
}

}  // namespace throng::ui
