// Opening, stepping, changing and saving a Simulator.
#include <atomic>

#include "api/internals.hpp"
#include "core/error.hpp"
#include "io/scenario/scenario_file.hpp"
#include "io/snapshot.hpp"

namespace throng {

struct Simulator::Checkpoint {
    uint64_t serial = 0;
    std::string state;
};

namespace {

std::atomic<uint64_t> simulators_made = 0;

LoadOptions options_with(const std::vector<Simulator::Setting>& settings) {
    LoadOptions options;
    for (const auto& [key, value] : settings)
        options.overrides.push_back({{key, value}, fmt::format("the setting {}={}", key, value)});
    return options;
}

WaveHardware hardware_for(Simulator::WaveBackend waves) {
    constexpr std::array kBackends{WaveBackend::Auto, WaveBackend::Vulkan, WaveBackend::Cpu};
    return {.backend = kBackends.at(static_cast<size_t>(waves))};
}

void set_live_param(Simulator::Internals& internals, const std::string& key, const ParamValue& value) {
    Params params;
    if (table_of(params).at(key).info().restart)
        throw InputError("{} shapes the run: give it as a setting when you open the simulator", key);
    internals.apply(SetParam{key, value});
}

Body outside_body(const Simulator::Pose& pose, size_t index) {
    constexpr float kLargest = 1000;  // m, and m/s
    const bool sound = std::isfinite(pose.x + pose.y + pose.heading) && std::abs(pose.speed) <= kLargest &&
                       pose.length > 0 && pose.length <= kLargest && pose.width > 0 && pose.width <= kLargest;
    if (!sound) {
        throw InputError(
            "outside body {} needs a finite pose, a size above 0 and up to {} m, and a speed up to {} m/s",
            index, kLargest, kLargest);
    }
    return {{pose.x, pose.y}, wrap_heading(pose.heading),  pose.speed, pose.length,
            pose.width,       static_cast<uint32_t>(index)};
}

}  // namespace

Simulator::Internals::Internals(Scenario scenario, const WaveHardware& hardware)
    : simulation(std::move(scenario), hardware), serial(++simulators_made) {
    if (simulation.origin().recording.last_step > 0) replay.emplace(simulation, 0);
}

void Simulator::Internals::apply(const Command& command) {
    simulation.apply(command);
    replay.reset();
}

Simulator start_simulator(Scenario scenario, const WaveHardware& hardware) {
    const std::string input = scenario.input_files.empty() ? scenario.name : scenario.input_files.back();
    std::unique_ptr<Simulator::Internals> internals;
    blame(input, [&] { internals = std::make_unique<Simulator::Internals>(std::move(scenario), hardware); });
    return Simulator(std::move(internals));
}

Simulator Simulator::open(const std::string& input, const std::vector<Setting>& settings, WaveBackend waves) {
    return start_simulator(load_input(input, options_with(settings)), hardware_for(waves));
}

Simulator Simulator::from_text(std::string_view scenario, const std::vector<Setting>& settings,
                               WaveBackend waves) {
    return start_simulator(load_text(scenario, "scenario", options_with(settings)), hardware_for(waves));
}

Simulator::Simulator(std::unique_ptr<Internals> internals) : internals_(std::move(internals)) {}
Simulator::Simulator(Simulator&& other) noexcept = default;
Simulator& Simulator::operator=(Simulator&& other) noexcept = default;
Simulator::~Simulator() = default;

void Simulator::step() {
    internals_->replay ? internals_->replay->step() : internals_->simulation.step();
}

double Simulator::time() const {
    return internals_->simulation.tick().time;
}

void Simulator::set(const std::string& key, const std::string& value) {
    set_live_param(*internals_, key, value);
}

void Simulator::set(const std::string& key, double value) {
    set_live_param(*internals_, key, value);
}

std::string Simulator::get(const std::string& key) const {
    Params params = internals_->simulation.params();
    return to_text(table_of(params).at(key).get());
}

void Simulator::send(std::string_view entry) {
    for (const Command& command : read_commands(entry, internals_->simulation)) internals_->apply(command);
}

void Simulator::set_outside_bodies(std::span<const Pose> bodies) {
    SetOutsideBodies command;
    for (const Pose& pose : bodies) command.bodies.push_back(outside_body(pose, command.bodies.size()));
    internals_->apply(command);
}

std::vector<std::string> Simulator::take_warnings() {
    return internals_->simulation.take_warnings();
}

std::vector<std::string> Simulator::check() {
    Messages violations;
    internals_->simulation.check(violations);
    return violations;
}

uint64_t Simulator::hash() {
    return internals_->simulation.hash();
}

void Simulator::save(const std::string& path) {
    save_snapshot(internals_->simulation, path);
}

std::shared_ptr<const Simulator::Checkpoint> Simulator::checkpoint() {
    return std::make_shared<Checkpoint>(Checkpoint{internals_->serial, bytes_of(internals_->simulation)});
}

void Simulator::restore(const Checkpoint& checkpoint) {
    if (checkpoint.serial != internals_->serial)
        throw InputError("the checkpoint is another simulator's: save() and open() carry a state across");
    throng::restore(internals_->simulation, checkpoint.state);
    internals_->replay.reset();
}

}  // namespace throng
