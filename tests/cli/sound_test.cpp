// What a listener hears: in heard.csv, in the library and in a WAV file.
#include <cstring>

#include "cli/program.hpp"
#include "throng/throng.hpp"

namespace throng::test {
namespace {

constexpr const char* kEchoScenario = R"(
seconds = 2
[world]
size = [200, 200]
[waves]
reflections = 1
[[wall]]
points = [[150, 0], [150, 200]]
[[wave]]
at = [100, 100]
)";
constexpr const char* kEchoListeners =
    "[[listener]]\nat = [5, 5]\n[[listener]]\nname = 'near'\nat = [120, 100]\n";

/// Of a file with the plain header of 44 bytes, for 48,000 frames a second of two 16-bit samples.
class Stereo {
public:
    explicit Stereo(const std::string& bytes) : frames_((bytes.size() - 44) / 4) {
        REQUIRE(bytes.substr(20, 8) == std::string("\1\0\2\0\x80\xbb\0\0", 8));
        REQUIRE(bytes.substr(36, 4) == "data");
        std::memcpy(frames_.data(), bytes.data() + 44, 4 * frames_.size());
    }

    double seconds() const { return static_cast<double>(frames_.size()) / kRate; }
    /// The times at which a silence of 50 ms ends.
    std::vector<double> onsets() const {
        std::vector<double> times;
        double last_sound = -1;
        for (size_t i = 0; i < frames_.size(); ++i) {
            if (frames_[i][0] == 0 && frames_[i][1] == 0) continue;
            const double time = static_cast<double>(i) / kRate;
            if (time - std::exchange(last_sound, time) > 0.05) times.push_back(time);
        }
        return times;
    }
    double energy(size_t channel, double from, double to) const {
        double sum = 0;
        for (auto i = static_cast<size_t>(from * kRate); i < static_cast<size_t>(to * kRate); ++i)
            sum += std::pow(frames_[i][channel], 2);
        return sum;
    }

private:
    static constexpr double kRate = 48000;
    std::vector<std::array<int16_t, 2>> frames_;
};

}  // namespace

TEST_CASE_METHOD(Program, "a WAV file holds the echo, with its delay, level and side") {
    const bool as_player = GENERATE(false, true);
    write("echo.toml", kEchoScenario + std::string(as_player ? "[player]\nat = [120, 100]\nheading = 90\n"
                                                             : kEchoListeners));
    const std::string command = std::string("run echo.toml --set dt=") + GENERATE("0.01", "1");
    const nlohmann::json summary =
        json_of(command + " --wav a.wav" + (as_player ? "" : " --wav-listener near"));
    CHECK(summary["hash"] == json_of(command).at("hash"));
    const Stereo sound(file("a.wav"));
    CHECK(sound.seconds() == 2);
    const std::vector<double> onsets = sound.onsets();
    REQUIRE(onsets.size() == 2);
    CHECK(onsets[0] == Approx(0.38).margin(1e-4));
    CHECK(onsets[1] - onsets[0] == Approx(1.2).margin(1e-4));
    // The ear faces north: the wave comes from its left, and the echo from its right.
    CHECK(sound.energy(0, 0, 1) > 10 * sound.energy(1, 0, 1));
    CHECK(sound.energy(1, 1, 2) / sound.energy(0, 0, 1) == Approx(0.804520 / 6.515252).epsilon(0.01));
}

TEST_CASE_METHOD(Program, "--wav refuses a run with no ear, an unknown listener and another kind of file") {
    write("deaf.toml", kEchoScenario);
    write("echo.toml", std::string(kEchoScenario) + kEchoListeners);
    CHECK_THAT(run("run deaf.toml --wav a.wav").errors, mentions("[[listener]]"));
    CHECK_THAT(run("run echo.toml --wav a.wav --wav-listener naer").errors, mentions("'near'"));
    CHECK_FALSE(has("a.wav"));
    CHECK(run("run echo.toml --wav deaf.toml").status == 2);
    CHECK(file("deaf.toml") == kEchoScenario);
    CHECK(run("run echo.toml --wav a.wav").status == 0);
    CHECK(run("run echo.toml --wav a.wav").status == 0);
}

TEST_CASE_METHOD(Program, "heard.csv and the library tell an echo's direction, path and bounces") {
    const std::string scenario = std::string(kEchoScenario) + kEchoListeners;
    write("echo.toml", scenario);
    json_of("run echo.toml --out out");
    CHECK_THAT(lines_of("out/heard.csv").at(2),
               Catch::Matchers::Matches(R"(1\.580000,near,0,0\.8045\d*,-?0\.000000,80\.0000,1,0)"));
    CHECK(nlohmann::json::parse(file("out/waves.json")).at(0).at("echoes").at(0).at("centre") ==
          nlohmann::json{200, 100});

    Simulator simulator = Simulator::from_text(scenario, {{"dt", "1"}});
    simulator.step();
    simulator.step();
    REQUIRE(simulator.hearings().size() == 1);
    const Simulator::Hearing echo = simulator.hearings().front();
    CHECK(echo.listener == 1);
    CHECK(echo.x == 100);
    CHECK(echo.direction == Approx(0).margin(1e-6));
    CHECK(echo.path_length == Approx(80));
    CHECK(echo.bounces == 1);
}

}  // namespace throng::test
