#include "audio/wav_file.hpp"

#include <fmt/core.h>
#include <sndfile.h>

#include <stdexcept>
#include <vector>

#include "core/angle.hpp"

namespace throng::audio {
namespace {

/// Leaves a sample alone up to half of full scale, and bends the louder ones in below it.
float limited(float sample) {
    const float excess = std::abs(sample) - 0.5F;
    return excess <= 0 ? sample : std::copysign(0.5F + 0.499F * std::tanh(2 * excess), sample);
}

[[noreturn]] void report_failure(const std::string& path, const char* reason) {
    throw std::runtime_error(fmt::format("cannot write {}: {}", path, reason));
}

}  // namespace

struct WavFile::Output {
    std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file{nullptr, sf_close};
};

WavFile::WavFile(std::string path, double start)
    : path_(std::move(path)), output_(std::make_shared<Output>()), start_(start) {
    SF_INFO format{.samplerate = kSampleRate, .channels = 2, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    // To libsndfile, "-" is the standard output.
    output_->file.reset(sf_open(path_ == "-" ? "./-" : path_.c_str(), SFM_WRITE, &format));
    if (!output_->file) report_failure(path_, sf_strerror(nullptr));
}

void WavFile::add(const Cue& cue) {
    if (cue.time - start_ >= kLongest) return;
    const std::span<const float> voice = voice_of(cue.source);
    const size_t first = std::max<int64_t>(std::llround((cue.time - start_) * kSampleRate) - written_, 0);
    pending_.resize(std::max(pending_.size(), first + voice.size()), Vec2(0));
    // The two channels share the power, and the far one is never quite silent.
    const Vec2 gains = Vec2(direction(kPi / 4 * (1 + 0.8 * cue.from.x))) * cue.gain;
    auto frame = pending_.begin() + static_cast<ptrdiff_t>(first);
    for (const float sample : voice) *frame++ += gains * sample;
}

void WavFile::write_until(double time) {
    const int64_t end = std::llround(std::min(time - start_, kLongest) * kSampleRate);
    std::vector<float> block;
    while (written_ < end) {
        const int64_t frames = std::min<int64_t>(end - written_, kSampleRate);
        block.assign(2 * frames, 0);
        for (int64_t i = 0; i < frames && !pending_.empty(); ++i, pending_.pop_front()) {
            block[2 * i] = limited(pending_.front().x);
            block[2 * i + 1] = limited(pending_.front().y);
        }
        if (sf_writef_float(output_->file.get(), block.data(), frames) != frames)
            report_failure(path_, sf_strerror(output_->file.get()));
        written_ += frames;
    }
}

void WavFile::close() {
    if (const int error = sf_close(output_->file.release())) report_failure(path_, sf_error_number(error));
}

bool is_wav(std::string_view start_of_file) {
    return start_of_file.starts_with("RIFF") && start_of_file.find("WAVE") == 8;
}

}  // namespace throng::audio
