#include "view/window/speakers.hpp"

#include <AL/alext.h>

#include "core/angle.hpp"
#include "support/catch.hpp"

namespace throng::ui {
namespace {

/// Speakers on OpenAL Soft's loopback device, which mixes into memory.
class Loopback {
public:
    Speakers& speakers() { return speakers_; }
    /// Left and right.
    std::vector<Vec2> render(double seconds) const {
        std::vector<Vec2> frames(static_cast<size_t>(seconds * audio::kSampleRate));
        function<LPALCRENDERSAMPLESSOFT>("alcRenderSamplesSOFT")(device_, frames.data(),
                                                                 static_cast<ALCsizei>(frames.size()));
        return frames;
    }

private:
    template <class Function>
    static Function function(const char* name) {
        return reinterpret_cast<Function>(alcGetProcAddress(nullptr, name));
    }

    static constexpr std::array<ALCint, 7> kFormat{ALC_FORMAT_CHANNELS_SOFT,
                                                   ALC_STEREO_SOFT,
                                                   ALC_FORMAT_TYPE_SOFT,
                                                   ALC_FLOAT_SOFT,
                                                   ALC_FREQUENCY,
                                                   audio::kSampleRate,
                                                   0};
    ALCdevice* device_ = function<LPALCLOOPBACKOPENDEVICESOFT>("alcLoopbackOpenDeviceSOFT")(nullptr);
    Speakers speakers_{device_, kFormat.data()};
};

Vec2 energy_of(std::span<const Vec2> frames) {
    Vec2 sum(0);
    for (const Vec2 frame : frames) sum += frame * frame;
    return sum;
}

}  // namespace

TEST_CASE("the speakers play a hearing with its delay, level and direction") {
    Loopback loopback;
    const auto played = [&](float intensity, Vec2 toward) {
        const Hearing hearing{.intensity = intensity, .toward = toward, .path_length = 50};
        REQUIRE(loopback.speakers().play(audio::cue_of(hearing, kPi), 0.2));
        return loopback.render(0.4);
    };
    // Facing west, north is on the right.
    const std::vector<Vec2> north = played(4, {0, 9});
    const auto onset = std::ranges::find_if(north, [](Vec2 frame) { return std::abs(frame.y) > 1e-3; });
    CHECK(static_cast<double>(onset - north.begin()) / audio::kSampleRate == Approx(0.2).margin(0.003));
    CHECK(energy_of(north).y > 4 * energy_of(north).x);
    CHECK(energy_of(played(1, {0, -9})).x == Approx(energy_of(north).y / 4).epsilon(0.05));
    loopback.speakers().set_volume(0);
    CHECK(energy_of(played(4, {0, 9})).y < 1e-6);
}

TEST_CASE("when all channels are busy, only a louder sound is played") {
    Loopback loopback;
    int played = 0;
    while (played < 1000 && loopback.speakers().play({.gain = 0.1F}, 0)) ++played;
    CHECK(played == 128);
    CHECK(loopback.speakers().play({.gain = 0.2F}, 0));
}

}  // namespace throng::ui
