#include "view/window/gamepad.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>

namespace throng::ui {
namespace {

struct ButtonKey {
    int button;
    const char* key;
};

constexpr std::array kButtonKeys{ButtonKey{GLFW_GAMEPAD_BUTTON_A, "H"}, ButtonKey{GLFW_GAMEPAD_BUTTON_X, "V"},
                                 ButtonKey{GLFW_GAMEPAD_BUTTON_Y, "E"},
                                 ButtonKey{GLFW_GAMEPAD_BUTTON_BACK, "Tab"},
                                 ButtonKey{GLFW_GAMEPAD_BUTTON_START, "Space"}};

/// Zero near the rest, where worn sticks drift; and in steps, so that jitter does not flood the recording.
double steadied(double axis, double dead_zone) {
    constexpr double kSteps = 32;
    const double beyond = std::max(std::abs(axis) - dead_zone, 0.0) / (1 - dead_zone);
    return std::copysign(std::round(beyond * kSteps) / kSteps, axis);
}

}  // namespace

void Gamepad::update(const GLFWgamepadstate& state, std::vector<KeyPress>& keys) {
    constexpr double kDeadZone = 0.12;
    constexpr double kWideDeadZone = 0.4;  // nobody steers exactly sideways
    const double triggers =
        (state.axes[GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER] - state.axes[GLFW_GAMEPAD_AXIS_LEFT_TRIGGER]) / 2;
    stick_ = {steadied(triggers, kDeadZone), steadied(-state.axes[GLFW_GAMEPAD_AXIS_LEFT_X], kDeadZone)};
    if (stick_.forward == 0) stick_.forward = steadied(-state.axes[GLFW_GAMEPAD_AXIS_LEFT_Y], kWideDeadZone);

    const uint32_t before = std::exchange(buttons_down_, 0);
    for (const auto& [button, key] : kButtonKeys) {
        if (state.buttons[button] != GLFW_PRESS) continue;
        buttons_down_ |= 1U << button;
        if ((before & 1U << button) == 0) keys.push_back({key});
    }
}

}  // namespace throng::ui
