#include "view/window/window.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "io/files.hpp"
#include "view/panel/panel.hpp"
#include "view/window/screen.hpp"
#include "view/window/session.hpp"
#include "view/window/speakers.hpp"
#include "view/window/status.hpp"

namespace throng {
namespace ui {
namespace {

using WallClock = std::chrono::steady_clock;

double seconds_since(WallClock::time_point start) {
    return std::chrono::duration<double>(WallClock::now() - start).count();
}

/// A software device does one thing at a time, so each step of the waves would wait for a whole picture.
bool waves_leave_device(const WindowOptions& options, const gpu::Device& device) {
    return options.hardware.backend == WaveBackend::Cpu ||
           (options.hardware.backend == WaveBackend::Auto && device.info().kind == gpu::DeviceKind::Software);
}

RunnerSetup runner_setup(const WindowOptions& options, const std::shared_ptr<gpu::Device>& device) {
    RunnerSetup setup{options.threads, options.hardware, Display::wake};
    WaveHardware& hardware = setup.hardware;
    if (waves_leave_device(options, *device)) {
        hardware.backend = WaveBackend::Cpu;
    } else if (device->presents_apart()) {
        hardware.device = device;
    } else {
        // On the window's only queue the waves would wait for the screen, so they open the card once more.
        hardware.arcs_to_host = true;
        if (hardware.device_choice.empty()) hardware.device_choice = device->info().name;
    }
    return setup;
}

std::string unused_screenshot_name() {
    for (int number = 1;; ++number) {
        const std::string name = fmt::format("throng-{:03}.png", number);
        if (std::error_code error; !std::filesystem::exists(name, error))
            return std::filesystem::absolute(name).string();
    }
}

/// Through a rename, so that a reader never sees half of it; but not through to the disk, at 60 a second.
void write_status(const std::string& path, const std::string& text) {
    if (!(std::ofstream(path + ".new") << text << std::flush))
        throw std::runtime_error("cannot write " + path);
    std::filesystem::rename(path + ".new", path);
}

class Window {
public:
    Window(Scenario scenario, const WindowOptions& options)
        : status_file_(options.status_file),
          display_(options.size, options.scale),
          device_(Display::open_device(options.hardware.device_choice)),
          session_(panel_, std::move(scenario), options.input, options.overrides,
                   runner_setup(options, device_)),
          screen_(display_, device_) {
        panel_.paused = options.paused;
        panel_.device = device_->info().name;
        panel_.waves_on_cpu = waves_leave_device(options, *device_);
        panel_.view.most_bodies = screen_.most_bodies();
        display_.show();
    }

    void run() {
        while (!quitting_) {
            const InputEvents events = wait_for_frame();
            const double seconds = seconds_since(std::exchange(frame_start_, WallClock::now()));
            panel_.passes = screen_.finish_frame();
            session_.update(seconds);
            play_cues();
            screen_.begin_frame(events);
            take_events(events);
            take_held_keys(seconds);
            lay_out(panel_);
            draw_panel(panel_);
            ImGui::Render();
            serve_requests();
            show();
        }
    }

private:
    /// At the screen's rate while anything moves. At rest it wakes for input, and now and then for the file.
    InputEvents wait_for_frame() {
        constexpr double kRestAfter = 1.5;  // s, which outlasts a tooltip's delay
        constexpr double kAtRest = 0.2;     // s between frames
        // A little short, so that a screen that paces the frames itself is never missed.
        const std::chrono::duration<double> pace(display_.pixels().x > 0 ? 0.95 * frame_seconds_ : kAtRest);
        std::this_thread::sleep_until(frame_start_ + pace);
        const bool resting = panel_.paused && seconds_since(last_stir_) > kRestAfter;
        InputEvents events = display_.poll(resting ? kAtRest : 0);
        const ImGuiIO* io = frames_ > 0 ? &ImGui::GetIO() : nullptr;
        if (!io || !panel_.paused || !panel_.settled || !events.keys.empty() ||
            vec(io->MouseDelta) != Vec2(0) || io->MouseWheel != 0 || io->WantTextInput ||
            display_.arrows() != Stick{}) {
            last_stir_ = WallClock::now();
        }
        return events;
    }

    /// All come a little after the picture, so that those heard between two frames keep their spacing.
    void play_cues() {
        constexpr double kLatency = 0.05;  // s
        const std::vector<audio::Cue> cues = std::exchange(panel_.report.cues, {});
        if (!speakers_ && panel_.street) speakers_.emplace(open_sound_device());
        if (!speakers_) return;
        panel_.lacks_sound_device = !speakers_->work();
        const float loudness = panel_.street ? panel_.volume / 100 : 0;
        speakers_->set_volume(loudness * loudness);
        if (panel_.paused || loudness == 0) return;
        const double shown = panel_.report.tick.time - panel_.lag;
        for (const audio::Cue& cue : cues) {
            if (speakers_->play(cue, kLatency + (cue.time - shown) / kSpeeds[panel_.speed]))
                ++panel_.sounds_played;
        }
    }

    void take_events(const InputEvents& events) {
        constexpr std::array<std::string_view, 7> kKeysWhileTyping{"F1",     "F2",     "F12",   "Ctrl+F",
                                                                   "Ctrl+O", "Ctrl+Q", "Ctrl+S"};
        const bool typing = ImGui::GetIO().WantTextInput;
        for (const KeyPress& key : events.keys) {
            const bool works_anyway = std::ranges::count(kKeysWhileTyping, key.key) > 0;
            if (!typing || works_anyway || panel_.dialog.kind != DialogKind::None) press(panel_, key);
        }
        if (!events.dropped_files.empty()) open_file(panel_, events.dropped_files.front());
        if (events.dropped_files.size() > 1) panel_.tell("Only the first of those files is opened.");
        if (events.close) panel_.leave_for(Quit{});
    }

    void take_held_keys(double seconds) {
        constexpr float kPanSpeed = 700;  // units of the design a second
        const bool free = !ImGui::GetIO().WantTextInput && panel_.dialog.kind == DialogKind::None;
        const Stick pedals = free && panel_.street ? display_.driving() : Stick{};
        if (std::exchange(pedals_, pedals) != pedals)
            panel_.editor.ask(PlayerCommand{PressPedals{pedals.forward, pedals.left}});
        const Stick arrows = free && !panel_.street ? display_.arrows() : Stick{};
        if (arrows == Stick{}) return;
        panel_.camera.pan(Vec2(Point(arrows.left, arrows.forward) * std::min(seconds, 0.1)) * px(kPanSpeed) *
                          panel_.density());
        panel_.following = false;
    }

    void serve_requests() {
        for (Request& request : panel_.editor.take_requests()) {
            quitting_ = quitting_ || std::holds_alternative<Quit>(request);
            screenshot_wanted_ = screenshot_wanted_ || std::holds_alternative<TakeScreenshot>(request);
            session_.serve(std::move(request));
        }
        session_.steer();
    }

    void show() {
        if (display_.pixels().x > 0) {
            if (const std::optional<Picture> picture = screen_.show(panel_, screenshot_wanted_))
                save_screenshot(*picture);
        }
        count_frame();
        display_.set_title(fmt::format("{}{} – Throng", panel_.name, panel_.editor.unsaved() ? " •" : ""));
        if (!status_file_.empty()) write_status(status_file_, status_text(panel_, frames_));
    }

    void save_screenshot(const Picture& picture) {
        screenshot_wanted_ = false;
        try {
            const std::string path = unused_screenshot_name();
            replace_file(path, encode_png(picture));
            panel_.tell("Saved " + path);
        } catch (const std::exception& error) {
            panel_.tell(error.what(), true);
        }
    }

    void count_frame() {
        ++frames_;
        const double seconds = seconds_since(count_start_);
        if (seconds < 1) return;
        panel_.frame_rate =
            static_cast<double>(frames_ - std::exchange(frames_at_count_start_, frames_)) / seconds;
        count_start_ = WallClock::now();
    }

    std::string status_file_;
    Display display_;
    std::shared_ptr<gpu::Device> device_;
    PanelState panel_;
    Session session_;
    Screen screen_;  ///< last, for its destructor waits until the device has done with the panel's frame

    double frame_seconds_ = Display::refresh_seconds();
    WallClock::time_point frame_start_ = WallClock::now();
    WallClock::time_point last_stir_ = frame_start_;
    WallClock::time_point count_start_ = frame_start_;
    uint64_t frames_ = 0;
    uint64_t frames_at_count_start_ = 0;
    std::optional<Speakers> speakers_;  ///< from the first visit to street level on
    Stick pedals_;
    bool screenshot_wanted_ = false;
    bool quitting_ = false;
};

}  // namespace
}  // namespace ui

void run_window(Scenario scenario, const WindowOptions& options) {
    std::make_unique<ui::Window>(std::move(scenario), options)->run();
}

}  // namespace throng
