// Plays cues through OpenAL, each from its own direction.
#pragma once

#include <AL/al.h>
#include <AL/alc.h>

#include <array>
#include <vector>

#include "audio/voices.hpp"

namespace throng::ui {

/// Null if the machine has none, which is no error.
ALCdevice* open_sound_device();

/// One may exist at a time.
class Speakers {
public:
    static constexpr double kLongestDelay = 0.5;  // s

    /// Takes the device over. Without one it stays silent.
    explicit Speakers(ALCdevice* device, const ALCint* attributes = nullptr);
    Speakers(const Speakers&) = delete;
    Speakers& operator=(const Speakers&) = delete;
    ~Speakers();

    bool work() const { return !channels_.empty(); }
    /// From 0 to 1.
    void set_volume(float volume) const;
    /// After `delay` seconds. If all channels are busy, it takes the place of a fainter sound. Returns
    /// whether it is played.
    bool play(const audio::Cue& cue, double delay);

private:
    struct Channel {
        ALuint source = 0;
        float gain = 0;
    };

    ALCdevice* device_;
    ALCcontext* context_ = nullptr;
    std::array<ALuint, kSourceNames.size()> voices_{};
    std::vector<Channel> channels_;
};

}  // namespace throng::ui
