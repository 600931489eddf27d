// The parameter table. A system keeps its parameters in a struct, whose initialisers are the defaults, and
// declares each once in a `describe` function. Scenario files, --set, the sliders and the reference page all
// work from those declarations.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "core/vec.hpp"

namespace throng {

/// A choice is held as its name.
using ParamValue = std::variant<double, bool, Point, std::string>;

enum class ParamKind : uint8_t { Number, Integer, Flag, Pair, Text, Choice };

struct ParamInfo {
    std::string_view unit;
    double min = 0;  ///< the range of a number, an integer or each half of a pair, ends included
    double max = 0;
    bool logarithmic = false;  ///< how its slider is scaled
    bool restart = false;      ///< it shapes the world, so a change needs a new run
    std::string_view help;     ///< one line
};

/// A declaration, bound to the field that holds the value.
class Param {
public:
    /// An enum's storage.
    using ChoiceField = unsigned char*;
    using Field = std::variant<float*, double*, int*, bool*, Point*, std::string*, ChoiceField>;

    Param(std::string key, Field field, const ParamInfo& info, std::vector<std::string_view> choices = {});

    const std::string& key() const { return key_; }
    const ParamInfo& info() const { return info_; }
    std::span<const std::string_view> choices() const { return choices_; }
    ParamKind kind() const;

    ParamValue get() const;
    /// Text is read as the parameter's kind ("30", "50 km/h", "true"). Throws InputError, and leaves the
    /// field alone, if the value is of the wrong kind or out of range.
    void set(const ParamValue& value) const;

private:
    double checked(double number) const;
    double to_number(const ParamValue& value) const;
    bool to_flag(const ParamValue& value) const;
    Point to_pair(const ParamValue& value) const;
    unsigned char to_choice(const ParamValue& value) const;

    std::string key_;
    Field field_;
    ParamInfo info_;
    std::vector<std::string_view> choices_;
};

/// Points into the structs it was filled from, so it must not outlive them.
class ParamTable {
public:
    /// `key` is "section.name", as in a scenario file.
    template <class T>
    void add(std::string key, T& field, const ParamInfo& info) {
        params_.emplace_back(std::move(key), &field, info);
    }

    /// `names` are those of the enum's values, in order.
    template <class Enum>
        requires std::is_same_v<std::underlying_type_t<Enum>, uint8_t>
    void add_choice(std::string key, Enum& field, std::vector<std::string_view> names,
                    const ParamInfo& info) {
        params_.emplace_back(std::move(key), reinterpret_cast<Param::ChoiceField>(&field), info,
                             std::move(names));
    }

    std::span<const Param> all() const { return params_; }
    /// In any letter case; null if there is none.
    const Param* find(std::string_view key) const;
    /// Throws InputError, naming the nearest key, if there is none.
    const Param& at(std::string_view key) const;

private:
    std::vector<Param> params_;
};

/// As TOML writes it.
std::string to_text(const ParamValue& value);

}  // namespace throng
