#include "cli/sound_track.hpp"

#include "cli/console.hpp"
#include "core/angle.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "io/files.hpp"
#include "io/results/results.hpp"

namespace throng {
namespace {

constexpr std::string_view kPlayersEar = "player";

std::optional<uint32_t> chosen_listener(const std::string& name, Simulation& simulation) {
    std::vector<std::string_view> names;
    for (const Listener& listener : simulation.waves().listeners()) names.emplace_back(listener.name);
    const auto found = name.empty() ? names.begin() : std::ranges::find(names, name);
    if (found != names.end()) return static_cast<uint32_t>(found - names.begin());
    if (name == kPlayersEar || (name.empty() && simulation.player().present())) return std::nullopt;
    if (name.empty())
        throw InputError("--wav needs an ear: add a [[listener]] to the scenario, or the player");
    names.push_back(kPlayersEar);
    throw InputError("--wav-listener: there is no listener '{}'{}", name, suggestion(name, names));
}

std::string checked_wav_path(const std::string& path, const Simulation& simulation) {
    require_writable(path);
    refuse_to_replace(simulation.origin().input_files, path);
    refuse_to_replace_other(path, "WAV file", audio::is_wav);
    return path;
}

}  // namespace

void declare_sound_options(Subcommand& command, SoundOptions& options) {
    command.text("--wav", "FILE", options.wav, "Write what a listener hears as a WAV file");
    command.text("--wav-listener", "NAME", options.listener,
                 "With --wav: a listener's name, or player (default: the first listener, else the player)");
}

SoundTrack::SoundTrack(const SoundOptions& options, Simulation& simulation)
    : listener_(chosen_listener(options.listener, simulation)),
      start_(simulation.tick().time),
      draft_(checked_wav_path(options.wav, simulation)),
      file_(draft_.path(), start_) {
    draft_.clear_abandoned();
    simulation.listen_as_player(!listener_);
}

void SoundTrack::after_step(Simulation& simulation) {
    constexpr double kNorth = kPi / 2;
    if (listener_) {
        for (const Hearing& hearing : simulation.waves().listener_hearings()) {
            if (hearing.listener == *listener_) file_.add(audio::cue_of(hearing, kNorth));
        }
    }
    for (const Hearing& hearing : simulation.waves().microphone_hearings())
        file_.add(audio::cue_of(hearing, simulation.player().pose().heading));
    // A sound made in one step starts its wave in the next, and may be heard before that begins.
    file_.write_until(simulation.tick().time - simulation.tick().dt);
}

void SoundTrack::finish(const Simulation& simulation) {
    file_.write_until(simulation.tick().time);
    file_.close();
    draft_.keep();
    if (simulation.tick().time - start_ > audio::WavFile::kLongest)
        say_warnings({fmt::format("The WAV file ends after {} hours, which is all that it can hold",
                                  audio::WavFile::kLongest / 3600)});
}

}  // namespace throng
