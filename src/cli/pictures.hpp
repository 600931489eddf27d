// The pictures of a headless run: --png and --frames.
#pragma once

#include <optional>
#include <string>

#include "cli/input_options.hpp"
#include "view/render/capture.hpp"
#include "view/render/offscreen.hpp"

namespace throng {

enum class Viewpoint : uint8_t { Overview, Street, Chase };

struct PictureOptions {
    std::string png;
    std::string frames;  ///< a folder
    double frame_seconds = 1.0 / 30;
    Viewpoint viewpoint = Viewpoint::Overview;
    std::optional<Point> centre;
    std::optional<double> width;    ///< m
    std::optional<double> heading;  ///< degrees
    Point size{1280, 720};
    ViewOptions view;
    std::string first_setting;  ///< the name of the first option given that shapes the pictures

    bool wanted() const { return !png.empty() || !frames.empty(); }
};

void declare_picture_options(Subcommand& command, PictureOptions& options);

class Pictures {
public:
    /// Opens the device, and changes `input` and `hardware` as the pictures need. Throws InputError if the
    /// options contradict each other.
    Pictures(const PictureOptions& options, InputOptions& input, WaveHardware& hardware);

    /// Before the first step. Throws InputError if the files cannot be written.
    void start(Simulation& simulation);
    void after_step(Simulation& simulation);
    void finish(Simulation& simulation);

private:
    Camera camera_at(const Simulation& simulation, double lag) const;
    std::string frame_path() const;
    void write(const Simulation& simulation, const std::string& path, double lag);

    PictureOptions options_;
    std::optional<Offscreen> offscreen_;
    FrameTaker taker_;
    Frame frame_;
    PlayerPose stand_;  ///< at street level, unless the player is followed
    PlayerPose player_before_;
    double start_time_ = 0;
    uint64_t frames_written_ = 0;
};

}  // namespace throng
