#include "core/params.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "core/overloaded.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace throng {
namespace {

struct UnitName {
    std::string_view name;
    std::string_view base;
    double in_base;
};

constexpr std::array kOtherUnits{UnitName{"km/h", "m/s", 1 / kToKmh}, UnitName{"mph", "m/s", 0.44704},
                                 UnitName{"km", "m", 1000}, UnitName{"min", "s", 60}};

/// A fraction, or a number, bare or followed by `unit` or by a unit that converts to it.
std::optional<double> parse_quantity(std::string_view typed, std::string_view unit) {
    const std::string text = lower_case(trimmed(typed));
    const auto before = [&](std::string_view suffix) -> std::optional<double> {
        if (!text.ends_with(suffix)) return std::nullopt;
        return parse_number(std::string_view(text).substr(0, text.size() - suffix.size()));
    };
    for (const UnitName& other : kOtherUnits) {
        const std::optional<double> number = other.base == unit ? before(other.name) : std::nullopt;
        if (number) return *number * other.in_base;
    }
    if (const size_t slash = text.find('/'); slash != std::string::npos) {
        const std::optional<double> above = parse_number(text.substr(0, slash));
        const std::optional<double> below = parse_number(text.substr(slash + 1));
        if (above && below && *below != 0) return *above / *below;
    }
    const std::optional<double> with_unit = before(lower_case(unit));
    return with_unit ? with_unit : parse_number(text);
}

/// For a message.
std::string units_like(std::string_view unit) {
    std::string text = unit.empty() ? "" : fmt::format(" of {}", unit);
    for (const UnitName& other : kOtherUnits) {
        if (other.base == unit) text += fmt::format(" or {}", other.name);
    }
    return text;
}

/// The double with the float's shortest digits: 0.1f gives 0.1, not 0.10000000149.
double widened(float number) {
    return parse_number(fmt::format("{}", number)).value_or(number);
}

std::string toml_string(std::string_view text) {
    std::string out = "\"";
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        if (letter == '"' || letter == '\\') out += '\\';
        out += code < 0x20 || code == 0x7f ? fmt::format("\\u{:04x}", code) : std::string(1, letter);
    }
    return out + '"';
}

}  // namespace

Param::Param(std::string key, Field field, const ParamInfo& info, std::vector<std::string_view> choices)
    : key_(std::move(key)), field_(field), info_(info), choices_(std::move(choices)) {}

ParamKind Param::kind() const {
    constexpr std::array kOfField{ParamKind::Number, ParamKind::Number, ParamKind::Integer, ParamKind::Flag,
                                  ParamKind::Pair,   ParamKind::Text,   ParamKind::Choice};
    return kOfField[field_.index()];
}

ParamValue Param::get() const {
    return std::visit(
        [&]<class Held>(const Held* field) -> ParamValue {
            if constexpr (std::is_same_v<Held, float>)
                return widened(*field);
            else if constexpr (std::is_same_v<Held, int>)
                return static_cast<double>(*field);
            else if constexpr (std::is_same_v<Held*, ChoiceField>)
                return std::string(choices_[*field]);
            else
                return *field;
        },
        field_);
}

void Param::set(const ParamValue& value) const {
    std::visit(
        Overloaded{[&](bool* field) { *field = to_flag(value); },
                   [&](Point* field) { *field = to_pair(value); },
                   [&](ChoiceField field) { *field = to_choice(value); },
                   [&](std::string* field) {
                       const auto* text = std::get_if<std::string>(&value);
                       if (!text) throw InputError("{} takes text in quotes, not {}", key_, to_text(value));
                       *field = *text;
                   },
                   [&]<class Number>(Number* field) { *field = static_cast<Number>(to_number(value)); }},
        field_);
}

double Param::checked(double number) const {
    // An end of the range that has passed through a float still counts as that end.
    constexpr double kRounding = 1e-7;
    const double slack = kind() == ParamKind::Integer ? 0 : kRounding;
    if (number >= info_.min - slack * std::abs(info_.min) &&
        number <= info_.max + slack * std::abs(info_.max)) {
        return std::clamp(number, info_.min, info_.max);
    }
    throw InputError("{} = {} is out of range: it takes {} to {}{}{}", key_, number, info_.min, info_.max,
                     info_.unit.empty() ? "" : " ", info_.unit);
}

double Param::to_number(const ParamValue& value) const {
    std::optional<double> number;
    if (const auto* given = std::get_if<double>(&value)) number = *given;
    if (const auto* text = std::get_if<std::string>(&value)) {
        number = parse_quantity(*text, info_.unit);
        if (number ? kind() == ParamKind::Integer && may_hold_thousands(trimmed(*text), '.')
                   : text->find(',') != std::string::npos) {
            throw InputError("{} = {}: write a point for decimals, and no mark between thousands", key_,
                             to_text(value));
        }
    }
    if (!number)
        throw InputError("{} takes a number{}, not {}", key_, units_like(info_.unit), to_text(value));
    if (kind() == ParamKind::Integer && *number != std::floor(*number)) {
        throw InputError("{} takes a whole number, not {}", key_, *number);
    }
    return checked(*number);
}

bool Param::to_flag(const ParamValue& value) const {
    if (const auto* flag = std::get_if<bool>(&value)) return *flag;
    const auto* text = std::get_if<std::string>(&value);
    const std::string word = text ? lower_case(trimmed(*text)) : to_text(value);
    if (word == "true" || word == "on" || word == "yes" || word == "1") return true;
    if (word == "false" || word == "off" || word == "no" || word == "0") return false;
    throw InputError("{} takes true or false, not {}", key_, to_text(value));
}

Point Param::to_pair(const ParamValue& value) const {
    if (const auto* pair = std::get_if<Point>(&value)) return {checked(pair->x), checked(pair->y)};
    if (const auto* typed = std::get_if<std::string>(&value)) {
        std::string_view text = trimmed(*typed);
        if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
        const size_t comma = text.find(',');
        if (comma != std::string_view::npos) {
            return {to_number(std::string(text.substr(0, comma))),
                    to_number(std::string(text.substr(comma + 1)))};
        }
    }
    throw InputError("{} takes two numbers such as [400, 300], not {}", key_, to_text(value));
}

unsigned char Param::to_choice(const ParamValue& value) const {
    if (const auto* text = std::get_if<std::string>(&value)) {
        // In quotes, it is as `to_text` writes it.
        const std::string word = lower_case(trimmed(*text));
        const auto found = std::ranges::find_if(
            choices_, [&](std::string_view choice) { return word == choice || word == toml_string(choice); });
        if (found != choices_.end()) return static_cast<unsigned char>(found - choices_.begin());
    }
    throw InputError("{} takes one of {}, not {}", key_, fmt::join(choices_, ", "), to_text(value));
}

const Param* ParamTable::find(std::string_view key) const {
    const auto found = std::ranges::find(params_, lower_case(key), &Param::key);
    return found == params_.end() ? nullptr : &*found;
}

const Param& ParamTable::at(std::string_view key) const {
    if (const Param* param = find(key)) return *param;
    std::vector<std::string_view> keys;
    keys.reserve(params_.size());
    for (const Param& param : params_) keys.emplace_back(param.key());
    throw InputError("unknown key '{}'{}", key, suggestion(key, keys));
}

std::string to_text(const ParamValue& value) {
    return std::visit(Overloaded{[](const std::string& text) { return toml_string(text); },
                                 [](Point pair) { return fmt::format("[{}, {}]", pair.x, pair.y); },
                                 [](auto plain) { return fmt::format("{}", plain); }},
                      value);
}

}  // namespace throng
