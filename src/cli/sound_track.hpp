// --wav: what one listener, or the player, hears in a run.
#pragma once

#include <optional>

#include "audio/wav_file.hpp"
#include "cli/subcommand.hpp"
#include "io/part_file.hpp"
#include "sim/simulation.hpp"

namespace throng {

struct SoundOptions {
    std::string wav;
    std::string listener;
};

void declare_sound_options(Subcommand& command, SoundOptions& options);

class SoundTrack {
public:
    /// Throws InputError if there is no such listener, or the path will not do.
    SoundTrack(const SoundOptions& options, Simulation& simulation);

    void after_step(Simulation& simulation);
    void finish(const Simulation& simulation);

private:
    std::optional<uint32_t> listener_;  ///< else the player
    double start_;
    PartFile draft_;
    audio::WavFile file_;
};

}  // namespace throng
