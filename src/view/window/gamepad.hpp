// What a gamepad's sticks and buttons mean.
#pragma once

#include <vector>

#include "view/panel/actions.hpp"

struct GLFWgamepadstate;

namespace throng::ui {

/// What is held down: each from −1 to 1.
struct Stick {
    double forward = 0;
    double left = 0;

    bool operator==(const Stick&) const = default;
};

class Gamepad {
public:
    /// Each button that has gone down since the last call adds its key to `keys`.
    void update(const GLFWgamepadstate& state, std::vector<KeyPress>& keys);
    /// The triggers or the left stick drive, and the left stick steers.
    Stick stick() const { return stick_; }

private:
    Stick stick_;
    uint32_t buttons_down_ = 0;
};

}  // namespace throng::ui
