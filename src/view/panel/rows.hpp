// Controls for one value each: a bar with the label on its left and the value on its right.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/params.hpp"
#include "view/panel/scale.hpp"

namespace throng::ui {

struct PanelState;

struct Row {
    std::string name;
    std::string label;
    float width = 0;        ///< 0 takes what is left
    std::string_view zero;  ///< what a slider says at 0, if that has a meaning of its own
    std::string more;       ///< what it says after any other value
};

/// A drag gives numbers. A click opens a field, which gives the text that was typed.
std::optional<ParamValue> slider_row(const Row& row, double value, const SliderScale& scale,
                                     std::string_view unit);
std::optional<ParamValue> text_row(const Row& row, const std::string& value);
std::optional<bool> switch_row(const Row& row, bool on);
/// `chosen` may lie beyond the choices, for "none of these".
std::optional<size_t> choice_row(const Row& row, std::span<const std::string_view> choices, size_t chosen);

/// Whichever of these suits the parameter. What it returns may yet be refused by Param::set.
std::optional<ParamValue> param_row(const Row& row, const Param& param);

/// A slider for one field, with a parameter's checks on what is typed. Returns whether the field changed.
bool edit_number(PanelState& panel, const Row& row, Param::Field field, const ParamInfo& info);

}  // namespace throng::ui
