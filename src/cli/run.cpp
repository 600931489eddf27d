// throng run: steps a simulation without a window, and writes its results.
#include "cli/console.hpp"
#include "cli/input_options.hpp"
#include "cli/pictures.hpp"
#include "cli/result_options.hpp"
#include "cli/run_length.hpp"
#include "cli/sound_track.hpp"
#include "core/error.hpp"
#include "io/files.hpp"
#include "io/results/results.hpp"
#include "io/results/summary.hpp"
#include "io/snapshot.hpp"

namespace throng {
namespace {

struct RunOptions {
    InputOptions input;
    MachineOptions machine;
    LengthOptions length;
    ResultOptions results;
    PictureOptions pictures;
    SoundOptions sound;
    bool check = false;
    bool json = false;
    std::string save;
    double checkpoint_seconds = 0;
};

void validate_run_options(const RunOptions& options) {
    validate_result_options(options.results, !options.results.folder.empty(), "name their folder with --out");
    if (options.checkpoint_seconds > 0 && options.save.empty())
        throw InputError("--checkpoint-every needs --save FILE");
    if (options.sound.wav.empty() && !options.sound.listener.empty())
        throw InputError("--wav-listener needs --wav FILE");
    refuse_to_share(options.save, options.pictures.png);
    refuse_to_share(options.sound.wav, options.save);
    refuse_to_share(options.sound.wav, options.pictures.png);
}

class HeadlessRun {
public:
    explicit HeadlessRun(const RunOptions& options) : options_(options) {
        InputOptions input = options.input;
        WaveHardware hardware = options.machine.hardware;
        pictures_.emplace(options.pictures, input, hardware);
        record_.load_seconds =
            seconds_of([&] { simulator_ = start_simulator(load_with_progress(input), hardware); });
        simulation_ = &simulator_->internals().simulation;
        if (options.check) record_.violations = 0;
    }

    ExitStatus run() {
        const RunLength length(options_.length, *simulation_);
        open_outputs();
        if (!options_.sound.wav.empty()) sound_.emplace(options_.sound, *simulation_);
        catch_interrupts();
        say_warnings(simulator_->take_warnings());
        run_steps(length);
        record_.interrupted = interrupted();
        if (record_.interrupted)
            say(fmt::format("interrupted after {} steps; the results cover those", record_.steps));
        write_outputs();
        if (diverged()) say("throng: " + *replay()->divergence());
        return diverged() || record_.violations.value_or(0) > 0 ? RunFailed : Success;
    }

private:
    const std::optional<Timeline>& replay() const { return simulator_->internals().replay; }
    bool diverged() const { return replay() && replay()->divergence(); }

    /// Before the run, so that a path that will not do costs no time.
    void open_outputs() {
        pictures_->start(*simulation_);
        if (!options_.results.folder.empty()) {
            ResultOptions results = options_.results;
            results.other_outputs = {options_.save, options_.pictures.png, options_.sound.wav};
            results_.emplace(*simulation_, std::move(results));
        }
        if (options_.save.empty()) return;
        require_writable(options_.save);
        // A snapshot may take the place of the one that it continues.
        const Scenario& origin = simulation_->origin();
        if (origin.saved_state.empty() || replay()) refuse_to_replace(origin.input_files, options_.save);
        refuse_to_replace_other(options_.save, "snapshot", is_snapshot);
    }

    void run_steps(const RunLength& length) {
        ProgressBar bar;
        const double start = simulation_->tick().time;
        double checkpoints = 0;
        while (!length.over(*simulation_) && !interrupted() && !diverged()) {
            record_.step_seconds += seconds_of([&] { simulator_->step(); });
            ++record_.steps;
            record_.sim_seconds = simulation_->tick().time - start;
            say_warnings(simulator_->take_warnings());
            if (options_.check) check_step();
            if (results_) results_->after_step(*simulation_);
            pictures_->after_step(*simulation_);
            if (sound_) sound_->after_step(*simulation_);
            if (options_.checkpoint_seconds > 0 &&
                tidy_time(record_.sim_seconds) >= (checkpoints + 1) * options_.checkpoint_seconds) {
                checkpoints = std::floor(tidy_time(record_.sim_seconds) / options_.checkpoint_seconds);
                simulator_->save(options_.save);
            }
            bar.show("running", length.share_done(*simulation_));
        }
    }

    void check_step() {
        constexpr uint64_t kMostShown = 20;
        for (const std::string& violation : simulator_->check()) {
            const uint64_t number = ++*record_.violations;
            if (number <= kMostShown)
                say(fmt::format("violation at {} s: {}", tidy_time(simulation_->tick().time), violation));
            if (number == kMostShown + 1) say("further violations are only counted");
        }
    }

    void write_outputs() {
        if (!options_.save.empty()) simulator_->save(options_.save);
        const Summary summary = summarise(*simulation_, record_);
        fmt::print("{}", options_.json ? summary_json(summary) : summary_text(summary));
        if (results_) results_->finish(*simulation_, summary);
        say_warnings(simulator_->take_warnings());
        if (sound_) sound_->finish(*simulation_);
        pictures_->finish(*simulation_);
    }

    const RunOptions& options_;
    RunRecord record_;
    std::optional<Simulator> simulator_;
    Simulation* simulation_ = nullptr;  ///< the simulator's
    std::optional<Results> results_;
    std::optional<Pictures> pictures_;
    std::optional<SoundTrack> sound_;
};

ExitStatus run_headless(const RunOptions& options) {
    validate_run_options(options);
    return HeadlessRun(options).run();
}

}  // namespace

Subcommand run_command() {
    const auto options = std::make_shared<RunOptions>();
    Subcommand command{"run", "Run without a window and print a summary; replay a recording"};
    declare_input_options(command, options->input);
    declare_length_options(command, options->length);
    declare_machine_options(command, options->machine);
    command.flag("--check", options->check, "Verify the invariants after every step; exit 1 on a violation");
    command.flag("--json", options->json, "Print the summary as JSON");

    command.text(
        "--out", "DIR", options->results.folder,
        "Write the result files into this folder: trips, roads, detectors, and what a SUMO scenario names");
    declare_result_options(command, options->results, "--out");
    declare_picture_options(command, options->pictures);
    declare_sound_options(command, options->sound);
    command.text("--save", "FILE", options->save, "Write a snapshot after the last step");
    command.number("--checkpoint-every", "S", &options->checkpoint_seconds,
                   {.unit = "s",
                    .min = 0.001,
                    .max = 1e7,
                    .help = "With --save: also replace the snapshot every S simulated seconds"});
    run_in_arena(command, options, run_headless);
    return command;
}

}  // namespace throng
