#include "view/window/display.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <algorithm>

namespace throng::ui {
namespace {

constexpr glm::ivec2 kSmallestWindow{800, 540};

[[noreturn]] void fail_to_open_window() {
    const char* reason = nullptr;
    glfwGetError(&reason);
    const std::string message =
        fmt::format("cannot open a window ({}); 'throng run --png FILE' needs no display",
                    reason ? reason : "no display");
    glfwTerminate();
    throw std::runtime_error(message);
}

Display& display_of(GLFWwindow* window) {
    return *static_cast<Display*>(glfwGetWindowUserPointer(window));
}

/// Letters go by what is printed on the key, and on keyboards without Latin ones by where it lies.
std::string name_of_key(int key, int scancode) {
    if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12) return fmt::format("F{}", key - GLFW_KEY_F1 + 1);
    switch (key) {
        case GLFW_KEY_SPACE: return "Space";
        case GLFW_KEY_TAB: return "Tab";
        case GLFW_KEY_ESCAPE: return "Escape";
        case GLFW_KEY_HOME: return "Home";
        case GLFW_KEY_ENTER:
        case GLFW_KEY_KP_ENTER: return "Enter";
        case GLFW_KEY_DELETE: return "Delete";
        case GLFW_KEY_BACKSPACE: return "Backspace";
        case GLFW_KEY_PAGE_UP: return "Page Up";
        case GLFW_KEY_PAGE_DOWN: return "Page Down";
        default: break;
    }
    const char* const printed = glfwGetKeyName(key, scancode);
    const std::string_view label = printed ? printed : "";
    if (label.size() == 1)
        return label[0] >= 'a' && label[0] <= 'z' ? std::string(1, label[0] - 'a' + 'A') : "";
    return key >= GLFW_KEY_A && key <= GLFW_KEY_Z ? std::string(1, static_cast<char>(key)) : "";
}

}  // namespace

Display::Display(glm::ivec2 size, double scale) : scale_(scale) {
    if (!glfwInit()) fail_to_open_window();
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    window_ = glfwCreateWindow(size.x, size.y, "Throng", nullptr, nullptr);
    if (!window_) fail_to_open_window();
    glfwSetWindowSizeLimits(window_, kSmallestWindow.x, kSmallestWindow.y, GLFW_DONT_CARE, GLFW_DONT_CARE);

    glfwSetWindowUserPointer(window_, this);
    glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int scancode, int action, int modifiers) {
        display_of(window).on_key(key, scancode, action, modifiers);
    });
    glfwSetCharCallback(window_,
                        [](GLFWwindow* window, unsigned code) { display_of(window).on_character(code); });
    glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
        display_of(window).events_.dropped_files.assign(paths, paths + count);
    });
    glfwSetWindowCloseCallback(window_, [](GLFWwindow* window) {
        glfwSetWindowShouldClose(window, GLFW_FALSE);
        display_of(window).events_.close = true;
    });
}

Display::~Display() {
    glfwTerminate();
}

std::shared_ptr<gpu::Device> Display::open_device(std::string_view choice) {
    uint32_t count = 0;
    const char** extensions = glfwGetRequiredInstanceExtensions(&count);
    if (!extensions) {
        gpu::list_devices();  // if there is no driver at all, this says so
        throw gpu::NoDeviceError(
            "no Vulkan driver can draw on this display; install that of your graphics card, or the package "
            "mesa-vulkan-drivers");
    }
    return std::make_shared<gpu::Device>(choice, gpu::Presentation{{extensions, extensions + count},
                                                                   glfwGetPhysicalDevicePresentationSupport});
}

void Display::show() const {
    glfwShowWindow(window_);
}

void Display::set_title(const std::string& title) {
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

void Display::on_key(int key, int scancode, int action, int modifiers) {
    repeating_ = action == GLFW_REPEAT;
    if (action == GLFW_PRESS && key != GLFW_KEY_UNKNOWN) events_.struck.push_back(key);
    std::string name = name_of_key(key, scancode);
    if (action == GLFW_RELEASE || name.empty() || (modifiers & (GLFW_MOD_ALT | GLFW_MOD_SUPER))) return;
    if (modifiers & GLFW_MOD_CONTROL) name.insert(0, modifiers & GLFW_MOD_SHIFT ? "Ctrl+Shift+" : "Ctrl+");
    events_.keys.push_back({name, repeating_});
}

/// Digits and signs come as characters, since they lie elsewhere on each layout.
void Display::on_character(unsigned code) {
    if (code > ' ' && code < 'A')
        events_.keys.push_back({std::string(1, static_cast<char>(code)), repeating_});
}

void Display::poll_gamepad() {
    GLFWgamepadstate state{};
    for (int joystick = GLFW_JOYSTICK_1; joystick <= GLFW_JOYSTICK_LAST; ++joystick) {
        if (glfwGetGamepadState(joystick, &state)) break;
    }
    gamepad_.update(state, events_.keys);
}

InputEvents Display::poll(double seconds) {
    seconds > 0 ? glfwWaitEventsTimeout(seconds) : glfwPollEvents();
    poll_gamepad();
    return std::exchange(events_, {});
}

void Display::wake() {
    glfwPostEmptyEvent();
}

glm::ivec2 Display::pixels() const {
    glm::ivec2 size{0};
    if (!glfwGetWindowAttrib(window_, GLFW_ICONIFIED)) glfwGetFramebufferSize(window_, &size.x, &size.y);
    return size;
}

float Display::scale() const {
    float content = 1;
    glfwGetWindowContentScale(window_, &content, nullptr);
    const float wanted = scale_ > 0 ? static_cast<float>(scale_) : content / density();
    // A window too small for that gets less, by quarters, so that the fonts are seldom made anew.
    glm::ivec2 size{0};
    glfwGetWindowSize(window_, &size.x, &size.y);
    const Vec2 fits = glm::floor(4.0F * Vec2(size) / Vec2(kSmallestWindow)) / 4.0F;
    return std::min(wanted, std::max(std::min(fits.x, fits.y), 1.0F));
}

float Display::density() const {
    int units = 0;
    int width = 0;
    glfwGetWindowSize(window_, &units, nullptr);
    glfwGetFramebufferSize(window_, &width, nullptr);
    // To a quarter, for the two sizes are rounded apart, and may be a resize apart.
    return units > 0 && width > 0 ? std::max(std::round(4.0F * width / units) / 4, 1.0F) : 1;
}

double Display::refresh_seconds() {
    GLFWmonitor* monitor = glfwGetPrimaryMonitor();
    const GLFWvidmode* mode = monitor ? glfwGetVideoMode(monitor) : nullptr;
    return 1.0 / std::max(mode ? mode->refreshRate : 0, 60);
}

Stick Display::held(int forward, int back, int left, int right) const {
    const auto down = [&](int key) { return glfwGetKey(window_, key) == GLFW_PRESS ? 1.0 : 0.0; };
    if (down(GLFW_KEY_LEFT_CONTROL) + down(GLFW_KEY_RIGHT_CONTROL) > 0) return {};
    return {down(forward) - down(back), down(left) - down(right)};
}

Stick Display::arrows() const {
    return held(GLFW_KEY_UP, GLFW_KEY_DOWN, GLFW_KEY_LEFT, GLFW_KEY_RIGHT);
}

Stick Display::driving() const {
    Stick sum;
    for (const Stick stick :
         {arrows(), held(GLFW_KEY_W, GLFW_KEY_S, GLFW_KEY_A, GLFW_KEY_D), gamepad_.stick()}) {
        sum = {std::clamp(sum.forward + stick.forward, -1.0, 1.0),
               std::clamp(sum.left + stick.left, -1.0, 1.0)};
    }
    return sum;
}

}  // namespace throng::ui
