#include "window/live_window.hpp"

#include <fmt/core.h>

#include <chrono>
#include <sstream>
#include <thread>

namespace throng::test {
namespace {

constexpr const char* kStatusFile = "status.txt";

bool poll_until(FunctionRef<bool()> holds) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
    while (!holds()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(std::chrono::milliseconds(4));
    }
    return true;
}

std::vector<std::string> window_command(const ScratchFolder& folder, std::vector<std::string> arguments) {
    std::filesystem::remove(folder.path() / kStatusFile);
    arguments.insert(arguments.begin(),
                     {THRONG_PROGRAM, "window", "--paused", "--size", "1000,640", "--status", kStatusFile});
    return arguments;
}

}  // namespace

VirtualDisplay::VirtualDisplay(const ScratchFolder& folder)
    : server_({"sh", "-c", "exec Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 1280x800x24 2>xvfb.log"},
              {}, folder.path(), "display.txt") {
    poll_until([&] { return server_.status() || server_.output().ends_with('\n'); });
    if (!server_.output().ends_with('\n'))
        throw std::runtime_error("Xvfb did not start: " + contents_of(folder.path() / "xvfb.log"));
    variable_ = fmt::format("DISPLAY=:{}", std::stoi(server_.output()));
}

LiveWindow::LiveWindow(const ScratchFolder& folder, std::vector<std::string> arguments,
                       const std::string& variable)
    : folder_(folder),
      display_(folder),
      program_(window_command(folder, std::move(arguments)),
               {display_.variable(), "WAYLAND_DISPLAY=", "THRONG_VALIDATE=1", variable,
                "XDG_RUNTIME_DIR=" + folder.path().string(), "XDG_CONFIG_HOME=" + folder.path().string()},
               folder.path(), "window.log") {
    wait_until("the run to load", [&] { return has("name") && !text("name").empty(); });
    settle();
}

void LiveWindow::read_status() {
    if (!std::filesystem::exists(folder_.path() / kStatusFile)) return;
    facts_.clear();
    std::istringstream lines(contents_of(folder_.path() / kStatusFile));
    for (std::string name, value; std::getline(lines, name, '\t') && std::getline(lines, value);)
        facts_[name] = value;
}

std::string LiveWindow::text(const std::string& fact) const {
    if (!has(fact)) throw std::runtime_error("the window says nothing of " + fact);
    return facts_.at(fact);
}

Point LiveWindow::point(const std::string& fact) const {
    Point place;
    std::istringstream(text(fact)) >> place.x >> place.y;
    return place;
}

void LiveWindow::wait_until(const std::string& what, FunctionRef<bool()> holds) {
    const bool in_time = poll_until([&] {
        read_status();
        return program_.status() || holds();
    });
    if (in_time && !program_.status()) return;
    throw std::runtime_error(fmt::format("the window {} while the test waited for {}\n{}",
                                         in_time ? "ended" : "hung", what, program_.output()));
}

void LiveWindow::settle() {
    // The frame under way may have polled already; the next takes the input in.
    read_status();
    const double taken_in = number("frame") + 2;
    wait_until("input to be taken in", [&] { return number("frame") >= taken_in && is("settled"); });
}

void LiveWindow::run_until(const std::string& what, FunctionRef<bool()> holds) {
    key("space");
    wait_until(what, holds);
    key("space");
}

Box LiveWindow::control(const std::string& name) {
    wait_until("the control " + name, [&] { return has("control." + name); });
    Box box;
    std::istringstream(text("control." + name)) >> box.min.x >> box.min.y >> box.max.x >> box.max.y;
    return box;
}

Point LiveWindow::pixel_of(Point place) {
    return control("map").centre() + (place - point("camera.centre")) * Point(1, -1) / number("camera.scale");
}

void LiveWindow::xdotool(std::vector<std::string> words) {
    words.insert(words.begin(), "xdotool");
    Child tool(std::move(words), {display_.variable()}, folder_.path(), "xdotool.log");
    if (tool.wait() != 0) throw std::runtime_error("xdotool failed: " + tool.output());
}

void LiveWindow::act(std::vector<std::string> words) {
    xdotool(std::move(words));
    settle();
}

void LiveWindow::move(Point pixel) {
    act({"mousemove", fmt::format("{:.0f}", pixel.x), fmt::format("{:.0f}", pixel.y)});
}

void LiveWindow::click(Point pixel, Button button) {
    move(pixel);
    act({"mousedown", std::to_string(button)});
    act({"mouseup", std::to_string(button)});
}

void LiveWindow::drag(Point from, Point to) {
    move(from);
    act({"mousedown", "1"});
    move((from + to) / 2.0);
    move(to);
    act({"mouseup", "1"});
}

void LiveWindow::key(const std::string& name) {
    act({"key", name});
}

void LiveWindow::hold(const std::string& name) {
    act({"keydown", name});
}

void LiveWindow::release(const std::string& name) {
    act({"keyup", name});
}

void LiveWindow::enter(const std::string& typed) {
    wait_until("a field to take the keyboard", [&] { return is("typing"); });
    act({"type", "--delay", "1", typed});
    key("Return");
    wait_until("the field to let go of the keyboard", [&] { return !is("typing") && is("settled"); });
}

void LiveWindow::type_into(const std::string& control, const std::string& typed) {
    click(control);
    enter(typed);
}

std::string LiveWindow::quit() {
    if (!is("unsaved")) return end_with({"key", "ctrl+q"});
    key("ctrl+q");
    move(control("dialog.discard").centre());
    return end_with({"click", "1"});
}

void LiveWindow::resize(glm::ivec2 size) {
    act({"getwindowfocus", "windowsize", std::to_string(size.x), std::to_string(size.y)});
}

std::string LiveWindow::end_with(const std::vector<std::string>& xdotool_words) {
    xdotool(xdotool_words);
    if (!poll_until([&] { return program_.status().has_value(); })) return "still running";
    return std::to_string(*program_.status()) + program_.output();
}

}  // namespace throng::test
