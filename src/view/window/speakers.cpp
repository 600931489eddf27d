#include "view/window/speakers.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

namespace throng::ui {
namespace {

constexpr size_t kChannels = 128;
/// OpenAL cannot start a sound later. So each has this much silence in front, and starts part of the way in.
constexpr auto kLeadSamples = static_cast<int>(Speakers::kLongestDelay * audio::kSampleRate);

void load_voice(ALuint buffer, Source source) {
    std::vector<int16_t> samples(kLeadSamples);
    for (const float sample : audio::voice_of(source))
        samples.push_back(static_cast<int16_t>(sample * INT16_MAX));
    alBufferData(buffer, AL_FORMAT_MONO16, samples.data(),
                 static_cast<ALsizei>(samples.size() * sizeof(int16_t)), audio::kSampleRate);
}

}  // namespace

ALCdevice* open_sound_device() {
    // With no sound card, the libraries under OpenAL print a dozen lines that read like errors.
    const int errors = dup(STDERR_FILENO);
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    const bool muted = errors >= 0 && nowhere >= 0 && dup2(nowhere, STDERR_FILENO) >= 0;
    ALCdevice* device = alcOpenDevice(nullptr);
    if (muted) dup2(errors, STDERR_FILENO);
    for (const int file : {errors, nowhere}) {
        if (file >= 0) close(file);
    }
    return device;
}

Speakers::Speakers(ALCdevice* device, const ALCint* attributes) : device_(device) {
    if (device_) context_ = alcCreateContext(device_, attributes);
    if (!context_ || !alcMakeContextCurrent(context_)) return;
    alDistanceModel(AL_NONE);  // the waves have done that
    alGenBuffers(static_cast<ALsizei>(voices_.size()), voices_.data());
    for (size_t kind = 0; kind < voices_.size(); ++kind) load_voice(voices_[kind], static_cast<Source>(kind));
    while (channels_.size() < kChannels) {
        Channel channel;
        alGenSources(1, &channel.source);
        if (alGetError() != AL_NO_ERROR) break;
        channels_.push_back(channel);
    }
}

Speakers::~Speakers() {
    if (context_) {
        for (const Channel& channel : channels_) alDeleteSources(1, &channel.source);
        alDeleteBuffers(static_cast<ALsizei>(voices_.size()), voices_.data());
        alcMakeContextCurrent(nullptr);
        alcDestroyContext(context_);
    }
    if (device_) alcCloseDevice(device_);
}

void Speakers::set_volume(float volume) const {
    if (work()) alListenerf(AL_GAIN, volume);
}

bool Speakers::play(const audio::Cue& cue, double delay) {
    Channel* faintest = nullptr;
    for (Channel& channel : channels_) {
        ALint state = AL_STOPPED;
        alGetSourcei(channel.source, AL_SOURCE_STATE, &state);
        if (state != AL_PLAYING) channel.gain = 0;
        if (!faintest || channel.gain < faintest->gain) faintest = &channel;
        if (channel.gain == 0) break;
    }
    if (!faintest || faintest->gain >= cue.gain) return false;
    faintest->gain = cue.gain;
    const ALuint source = faintest->source;
    alSourceStop(source);
    alSourcei(source, AL_BUFFER, static_cast<ALint>(voices_[static_cast<size_t>(cue.source)]));
    alSourcef(source, AL_GAIN, cue.gain);
    alSource3f(source, AL_POSITION, cue.from.x, 0, -cue.from.y);
    const double skipped = kLongestDelay - std::clamp(delay, 0.0, kLongestDelay);
    alSourcei(source, AL_SAMPLE_OFFSET, static_cast<ALint>(std::lround(skipped * audio::kSampleRate)));
    alSourcePlay(source);
    return true;
}

}  // namespace throng::ui
