// The window: the one entry point of the panel, the tools and the thread that steps the simulation.
#pragma once

#include <string>
#include <vector>

#include "io/input.hpp"

namespace throng {

struct WindowOptions {
    std::string input;                ///< as the user named it
    std::vector<Override> overrides;  ///< those the scenario was loaded with; a reload keeps them
    int threads = 0;                  ///< 0 is one a core
    WaveHardware hardware;
    Point size{1280, 720};
    double scale = 0;  ///< of text and controls; 0 follows the screen
    bool paused = false;
    std::string status_file;  ///< if not empty, rewritten after each frame with what the window shows
};

/// Returns when the user quits. Call it on the main thread. Throws InputError if the scenario cannot start,
/// and an error that says what to do if there is no display or no Vulkan device.
void run_window(Scenario scenario, const WindowOptions& options);

}  // namespace throng
