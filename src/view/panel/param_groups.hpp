// Where each parameter stands in the sidebar. One that is named nowhere still finds a place by its section.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "view/panel/panel_state.hpp"

namespace throng::ui {

constexpr std::array<std::string_view, 6> kTabNames{"traffic", "boids",  "walkers",
                                                    "waves",   "player", "world"};

enum class Curve : uint8_t { None, Following, Intensity };

struct ParamGroup {
    std::optional<Tab> tab;  ///< none for the populations, which stand above the tabs
    std::string_view title;
    bool open = false;  ///< at first
    Curve curve = Curve::None;
    std::vector<size_t> members;  ///< places in the table
};

/// Each parameter is in exactly one group, and no group is empty.
std::vector<ParamGroup> group_params(const ParamTable& table);

std::string label_of(const Param& param);

/// Whether each word of `search` is in the parameter's key, label or help.
bool matches(const Param& param, std::string_view search);

}  // namespace throng::ui
