// The real program in a real window on a display of its own, worked with xdotool as a user would work it.
// Controls are found, and the simulation is read, through the file that --status names. Nothing here sleeps
// for a set time: each action waits for the frames that take it in.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/function_ref.hpp"
#include "core/vec.hpp"
#include "support/child.hpp"
#include "support/files.hpp"

namespace throng::test {

/// Xvfb on a free display.
class VirtualDisplay {
public:
    explicit VirtualDisplay(const ScratchFolder& folder);
    /// "DISPLAY=:N".
    const std::string& variable() const { return variable_; }

private:
    Child server_;
    std::string variable_;
};

class LiveWindow {
public:
    enum Button : uint8_t { Left = 1, Right = 3, WheelUp = 4 };

    /// Runs in `folder`, paused, under the validation layer, and returns once the run is on the screen.
    /// `variable` is added to its environment.
    LiveWindow(const ScratchFolder& folder, std::vector<std::string> arguments,
               const std::string& variable = "LD_PRELOAD=");

    bool has(const std::string& fact) const { return facts_.contains(fact); }
    std::string text(const std::string& fact) const;
    double number(const std::string& fact) const { return std::stod(text(fact)); }
    bool is(const std::string& fact) const { return text(fact) == "true"; }
    Point point(const std::string& fact) const;

    /// Throws, naming `what`, if the window ends or a long time passes first.
    void wait_until(const std::string& what, FunctionRef<bool()> holds);
    /// Until the window has taken in all input so far, and the simulation has done all that it was asked.
    void settle();
    /// Runs unpaused until `holds`.
    void run_until(const std::string& what, FunctionRef<bool()> holds);

    /// Waits for the control to be there.
    Box control(const std::string& name);
    /// The pixel of a place in the overview.
    Point pixel_of(Point place);

    void move(Point pixel);
    void click(Point pixel, Button button = Left);
    void click(const std::string& name) { click(control(name).centre()); }
    void drag(Point from, Point to);
    /// As xdotool names keys: "space", "ctrl+z".
    void key(const std::string& name);
    void hold(const std::string& name);
    void release(const std::string& name);
    /// Replaces the text of the field that is about to have the keyboard, and presses Enter.
    void enter(const std::string& typed);
    void type_into(const std::string& control, const std::string& typed);
    void resize(glm::ivec2 size);

    /// As end_with(), without saving.
    std::string quit();
    /// Does what is to end the program. Returns its exit status, and after it all that it printed.
    std::string end_with(const std::vector<std::string>& xdotool_words);

private:
    void xdotool(std::vector<std::string> words);
    void act(std::vector<std::string> words);
    void read_status();

    const ScratchFolder& folder_;
    VirtualDisplay display_;
    Child program_;
    std::map<std::string, std::string> facts_;
};

}  // namespace throng::test
