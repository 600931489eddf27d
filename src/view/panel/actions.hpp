// What keys and buttons do. One table gives each key its action, and the list that F1 shows.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "view/panel/panel_state.hpp"

namespace throng::ui {

enum class Where : uint8_t { Anywhere, Overview, Street };

struct KeyBinding {
    std::string_view key;  ///< "Space", "Ctrl+Z", "W", "+"
    std::string_view help;
    void (*action)(PanelState&) = nullptr;  ///< null for the mouse and for keys that are held
    Where where = Where::Anywhere;
    bool repeats = false;
};

struct KeyGroup {
    std::string_view title;
    std::vector<KeyBinding> bindings;
};

struct KeyPress {
    std::string key;
    bool repeated = false;
};

std::span<const KeyGroup> key_groups();

/// Buttons go through this too, so that a button and its key cannot differ.
void press(PanelState& panel, const KeyPress& press);

/// A button's tooltip: what `key` does, and the key.
std::string key_hint(std::string_view key);

/// Asks where to save, and afterwards makes the request `then`.
void ask_to_save(PanelState& panel, SaveKind kind, std::optional<Request> then = {});
void save_scenario_now(PanelState& panel, std::optional<Request> then = {});

/// Opens an input, or lays a picture on the ground.
void open_file(PanelState& panel, const std::string& path);

/// The exposure map switches `waves.exposure` on for as long as it is shown.
void show_heat_map(PanelState& panel, HeatMap heat_map);

}  // namespace throng::ui
