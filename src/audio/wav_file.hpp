// Mixes cues into a WAV file as a run goes on: 16 bits, two channels.
#pragma once

#include <deque>
#include <memory>
#include <string>

#include "audio/voices.hpp"

namespace throng::audio {

class WavFile {
public:
    /// A WAV file holds 4 GiB.
    static constexpr double kLongest = 6 * 3600;  // s

    /// Its first sample is at the time `start`. Throws std::runtime_error, as do the others, if it cannot
    /// write.
    WavFile(std::string path, double start);

    /// One from before what has been written sets in at once.
    void add(const Cue& cue);
    /// Writes all that comes before `time`, up to kLongest.
    void write_until(double time);
    /// Call it last: a destructor cannot report a failure.
    void close();

private:
    struct Output;

    std::string path_;
    std::shared_ptr<Output> output_;
    double start_;
    int64_t written_ = 0;
    std::deque<Vec2> pending_;  ///< left and right, from `written_` on
};

bool is_wav(std::string_view start_of_file);

}  // namespace throng::audio
