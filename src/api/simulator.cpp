// Opening, stepping, changing and saving a Simulator.
#include <atomic>
#include <filesystem>

#include "api/internals.hpp"
#include "core/error.hpp"
#include "io/files.hpp"
#include "io/results/output_folder.hpp"
#include "io/scenario/scenario_file.hpp"
#include "io/snapshot.hpp"

namespace throng {

struct Simulator::Checkpoint {
    uint64_t serial = 0;
    std::string state;
    bool is_replaying = false;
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
    if (waves > Simulator::WaveBackend::Cpu)
        throw InputError("there is no wave backend {}", static_cast<int>(waves));
    return {.backend = kBackends[static_cast<size_t>(waves)]};
}

void set_live_param(Simulator::Internals& internals, const std::string& key, const ParamValue& value) {
    Params params;
    if (table_of(params).at(key).info().restart)
        throw InputError("{} shapes the run: give it as a setting when you open the simulator", key);
    internals.apply(SetParam{key, value});
}

Simulator::Internals& held_by(const std::unique_ptr<Simulator::Internals>& internals) {
    if (!internals) throw InputError("the simulator has been moved from");
    return *internals;
}

/// The host may change its working directory at any time.
std::string absolute_path(const std::string& path) {
    return path.empty() ? path : std::filesystem::absolute(path).string();
}

/// Only a snapshot may give way to one that goes on from it.
void spare_inputs(const Simulator::Internals& self, const std::string& path) {
    const bool is_earlier_state = !self.replay && starts_as(path, is_snapshot);
    if (!is_earlier_state) refuse_to_replace(self.input_files, path);
}

/// Of a state that no step has led to.
void forget_last_step(Simulator::Internals& self) {
    self.last_step_began.reset();
    self.contacts = find_contacts(self.simulation, {});
    for (BodyContact& contact : self.contacts) contact.began = false;
}

}  // namespace

Simulator::Internals::Internals(Scenario scenario, const WaveHardware& hardware)
    : simulation(std::move(scenario), hardware), serial(++simulators_made) {
    if (simulation.origin().recording.last_step > 0) replay.emplace(simulation, 0);
    is_replaying = replay.has_value();
    for (const std::string& file : simulation.origin().input_files)
        input_files.push_back(absolute_path(file));
    forget_last_step(*this);
}

void Simulator::Internals::apply(const Command& command) {
    simulation.apply(command);
    is_replaying = false;
    if (tape) tape->recording.commands.push_back({simulation.tick().step, command});
}

void Simulator::Internals::step() {
    constexpr uint64_t kStepsBetweenHashes = 100;
    const auto advance = [&] { is_replaying ? replay->step() : simulation.step(); };
    last_step_began = simulation.tick().time;
    if (results) {
        results_record.step_seconds += seconds_of(advance);
        ++results_record.steps;
        results_record.sim_seconds += simulation.tick().time - *last_step_began;
        results->after_step(simulation);
    } else {
        advance();
    }
    contacts = find_contacts(simulation, contacts);
    const uint64_t steps = simulation.tick().step;
    if (tape && steps % kStepsBetweenHashes == 0)
        tape->recording.hashes.push_back({steps, simulation.hash()});
}

PublicTable& Simulator::Internals::fresh_table(std::string_view name) {
    PublicTable& table = tables[name];
    table.clear();
    return table;
}

Simulator start_simulator(Scenario scenario, const WaveHardware& hardware) {
    const std::string input = scenario.input_files.empty() ? scenario.name : scenario.input_files.back();
    std::unique_ptr<Simulator::Internals> internals;
    blame(input, [&] { internals = std::make_unique<Simulator::Internals>(std::move(scenario), hardware); });
    return Simulator(std::move(internals));
}

Simulator embed_simulator(Scenario scenario, Simulator::WaveBackend waves) {
    Simulator simulator = start_simulator(std::move(scenario), hardware_for(waves));
    simulator.internals().simulation.time_stages(false);
    return simulator;
}

Simulator Simulator::open(const std::string& input, const std::vector<Setting>& settings, WaveBackend waves) {
    return embed_simulator(load_input(input, options_with(settings)), waves);
}

Simulator Simulator::from_text(std::string_view scenario, const std::vector<Setting>& settings,
                               WaveBackend waves) {
    return embed_simulator(load_text(scenario, "scenario", options_with(settings)), waves);
}

Simulator::Simulator(std::unique_ptr<Internals> internals) : internals_(std::move(internals)) {}
Simulator::Simulator(Simulator&& other) noexcept = default;
Simulator& Simulator::operator=(Simulator&& other) noexcept = default;
Simulator::~Simulator() = default;

Simulator::Internals& Simulator::internals() {
    return held_by(internals_);
}

Simulator::Internals& Simulator::internals() const {
    return held_by(internals_);
}

void Simulator::step() {
    internals().step();
}

bool Simulator::finished() const {
    const Simulation& simulation = internals().simulation;
    return simulation.traffic().finished(simulation.params().traffic) && simulation.walkers().finished();
}

double Simulator::time() const {
    return internals().simulation.tick().time;
}

void Simulator::set(const std::string& key, const std::string& value) {
    set_live_param(internals(), key, value);
}

void Simulator::set(const std::string& key, double value) {
    set_live_param(internals(), key, value);
}

std::string Simulator::get(const std::string& key) const {
    Params params = internals().simulation.params();
    return to_text(table_of(params).at(key).get());
}

void Simulator::send(std::string_view entry) {
    for (const Command& command : read_commands(entry, internals().simulation)) internals().apply(command);
}

std::vector<std::string> Simulator::take_warnings() {
    return internals().simulation.take_warnings();
}

std::vector<std::string> Simulator::check() {
    Messages violations;
    internals().simulation.check(violations);
    return violations;
}

uint64_t Simulator::hash() {
    return internals().simulation.hash();
}

void Simulator::save(const std::string& path) {
    spare_inputs(internals(), path);
    save_snapshot(internals().simulation, path);
}

std::shared_ptr<const Simulator::Checkpoint> Simulator::checkpoint() {
    Internals& self = internals();
    return std::make_shared<Checkpoint>(
        Checkpoint{self.serial, bytes_of(self.simulation), self.has_more_to_replay()});
}

void Simulator::restore(const Checkpoint& checkpoint) {
    Internals& self = internals();
    if (checkpoint.serial != self.serial)
        throw InputError("the checkpoint is another simulator's: save() and open() carry a state across");
    if (self.results) throw InputError("results cannot go back in time: finish them first");
    if (self.tape && checkpoint.is_replaying)
        throw InputError("a recording cannot go back to where another was being replayed");
    throng::restore(self.simulation, checkpoint.state);
    self.is_replaying = checkpoint.is_replaying;
    if (self.is_replaying) self.replay->resume();
    forget_last_step(self);
    if (self.tape) start_recording();
}

void Simulator::start_recording() {
    Internals& self = internals();
    if (self.has_more_to_replay())
        throw InputError("a recording cannot start while another is being replayed");
    self.tape = {bytes_of(self.simulation)};
}

void Simulator::save_recording(const std::string& path) {
    Internals& self = internals();
    if (!self.tape) throw InputError("nothing has been recorded: start the recording first");
    spare_inputs(self, path);
    Scenario origin = self.simulation.origin();
    origin.saved_state = self.tape->first_state;
    origin.overrides = {};
    Recording recording = self.tape->recording;
    const uint64_t now = recording.last_step = self.simulation.tick().step;
    // A replay is checked to its end, unless a command has come since the last step.
    const auto ends_now = [&](const auto& items) { return !items.empty() && items.back().step == now; };
    if (!ends_now(recording.hashes) && !ends_now(recording.commands))
        recording.hashes.push_back({now, hash()});
    throng::save_recording(origin, recording, path);
}

void Simulator::start_results(const std::string& folder, double sample_seconds) {
    Internals& self = internals();
    if (self.results) throw InputError("results are being gathered already: finish those first");
    if (!std::isfinite(sample_seconds) || sample_seconds < 0)
        throw InputError("the time between samples is 0 or more, and not {}", sample_seconds);
    self.simulation.take_road_sums();  // they have gone on since any earlier results
    self.results = std::make_unique<Results>(
        self.simulation, ResultOptions{.folder = absolute_path(folder), .sample_seconds = sample_seconds});
    self.results_record = {};
    self.simulation.time_stages(true);
}

void Simulator::finish_results() {
    Internals& self = internals();
    if (!self.results) throw InputError("no results are being gathered: start them first");
    self.simulation.time_stages(false);
    // Whether or not the files can be written, these results are over.
    const std::unique_ptr<Results> results = std::move(self.results);
    results->finish(self.simulation, summarise(self.simulation, self.results_record));
}

}  // namespace throng
