// The desktop's window, and the input that ImGui does not deal with.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "gpu/device.hpp"
#include "view/window/gamepad.hpp"

struct GLFWwindow;

namespace throng::ui {

struct InputEvents {
    std::vector<KeyPress> keys;
    std::vector<int> struck;  ///< GLFW's codes of all keys that went down
    std::vector<std::string> dropped_files;
    bool close = false;
};

class Display {
public:
    /// Throws if there is no display. The window stays hidden until show().
    Display(glm::ivec2 size, double scale);
    Display(const Display&) = delete;
    Display& operator=(const Display&) = delete;
    ~Display();

    GLFWwindow* handle() const { return window_; }
    /// Throws gpu::NoDeviceError, which says what to install.
    static std::shared_ptr<gpu::Device> open_device(std::string_view choice);
    void show() const;
    void set_title(const std::string& title);

    /// Waits until something happens, for at most `seconds`.
    InputEvents poll(double seconds);
    /// From any thread: ends the wait of poll().
    static void wake();

    /// Zero while the window is minimised.
    glm::ivec2 pixels() const;
    /// As Theme takes them.
    float scale() const;
    float density() const;
    static double refresh_seconds();

    Stick arrows() const;
    /// The arrows, W A S D and any gamepad together.
    Stick driving() const;

private:
    void on_key(int key, int scancode, int action, int modifiers);
    void on_character(unsigned code);
    void poll_gamepad();
    Stick held(int forward, int back, int left, int right) const;

    GLFWwindow* window_ = nullptr;
    double scale_;
    std::string title_;
    InputEvents events_;
    bool repeating_ = false;  ///< of the last key, for the character that follows it
    Gamepad gamepad_;
};

}  // namespace throng::ui
