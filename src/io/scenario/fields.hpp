// The keys of one [[entry]]. A table declares them once, and that declaration both reads and writes:
//
//     void declare_rock(Fields& fields, Rock& rock) {
//         fields.required("at", rock.at);
//         fields.optional("radius", rock.radius, {.unit = "m", .min = 0.01, .max = 1000});
//     }
//
// A declaration may throw InputError; the reader adds the file and the line of the key that came last.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/function_ref.hpp"
#include "io/scenario/document.hpp"
#include "io/scenario/road_finder.hpp"
#include "sim/scenario.hpp"

namespace throng {

/// Two opposite corners, or a polygon.
struct AreaField {
    Polygon& polygon;
};

/// The name of something, which may be typed without quotes if it is a whole number.
struct IdField {
    std::string& id;

    bool empty() const { return id.empty(); }
};

/// One of `names`, which are those of the enum's values, in order.
template <class Enum>
struct ChoiceField {
    Enum& value;
    std::span<const std::string_view> names;
};
template <class Enum, class Names>
ChoiceField(Enum&, const Names&) -> ChoiceField<Enum>;

/// A key that an entry can have, for an editor.
struct KeyInfo {
    enum class Kind : uint8_t { Number, Flag, Text, Words, Choice, Place, Other };

    std::string key;
    ParamInfo info;
    Kind kind = Kind::Other;
    std::optional<ParamValue> value;  ///< as read, or the default; of the first three kinds and a choice
    std::vector<std::string_view> choices;
};

class Fields {
public:
    /// For reading. The scenario has its parameters and its world, and the entries above this one.
    Fields(DocumentEntry& entry, const Scenario& scenario, RoadFinder& roads, std::string_view file)
        : entry_(entry), scenario_(scenario), roads_(&roads), file_(file), line_(entry.line) {}
    /// For writing.
    Fields(DocumentEntry& entry, const Scenario& scenario) : entry_(entry), scenario_(scenario) {}

    bool reading() const { return roads_ != nullptr; }
    /// From now on, lists each key that is declared.
    void list_keys_in(std::vector<KeyInfo>& keys) { keys_ = &keys; }
    /// Only on reading.
    RoadFinder& roads() const { return *roads_; }
    std::string_view file() const { return file_; }
    const Scenario& scenario() const { return scenario_; }
    const DocumentEntry& entry() const { return entry_; }

    /// `field` is a number within the range of `info`, a bool, a string, a Point (given as [x, y] or, on a
    /// real map, as {lat = …, lon = …}), a vector of two Points or more, a vector of strings (one will do), a
    /// vector of doubles, an AreaField, an IdField, a ChoiceField, or an optional number, string or Point.
    template <class Field>
    void required(std::string_view key, Field&& field, const ParamInfo& info = {}) {
        if (!optional(key, std::forward<Field>(field), info) && reading()) report_missing(key);
    }

    /// Whether the key is there. An empty string, vector or optional is not written.
    template <class Field>
    bool optional(std::string_view key, Field&& field, const ParamInfo& info = {}) {
        DocumentField* text = reading() || !is_empty(field) ? open(key) : nullptr;
        if (text) exchange(*text, field, info);
        if (keys_) describe(keys_->emplace_back(KeyInfo{std::string(key), info}), field);
        return text != nullptr;
    }

    /// The [[table.key]] entries below this one, where `key` is a literal. Writes `count` of them, or reads
    /// as many as there are.
    void parts(std::string_view key, size_t count, FunctionRef<void(Fields&, size_t)> declare);

    /// What is thrown next concerns the entry as a whole.
    void point_at_entry() { line_ = entry_.line; }
    /// Throws InputError, naming the nearest key, if the entry has one that was not declared.
    void refuse_undeclared();
    /// Of the key that was read last.
    int line() const { return line_; }

private:
    template <class Field>
    static bool is_empty(const Field& field) {
        if constexpr (requires { field.empty(); }) return field.empty();
        if constexpr (requires { field.has_value(); }) return !field.has_value();
        return false;
    }

    template <class Field>
    static void describe(KeyInfo& key, const Field& field) {
        using Kind = KeyInfo::Kind;
        const auto is = [&](Kind kind, std::optional<ParamValue> value = {}) {
            key.kind = kind;
            key.value = std::move(value);
        };
        if constexpr (requires { field.has_value(); }) {
            describe(key, field.value_or(typename Field::value_type{}));
            if (!field) key.value.reset();
        } else if constexpr (std::is_same_v<Field, bool>) {
            is(Kind::Flag, field);
        } else if constexpr (std::is_arithmetic_v<Field>) {
            is(Kind::Number, static_cast<double>(field));
        } else if constexpr (std::is_same_v<Field, std::string>) {
            is(Kind::Text, field);
        } else if constexpr (std::is_same_v<Field, IdField>) {
            is(Kind::Text, field.id);
        } else if constexpr (requires { field.names; }) {
            is(Kind::Choice, std::string(field.names[static_cast<size_t>(field.value)]));
            key.choices.assign(field.names.begin(), field.names.end());
        } else if constexpr (std::is_same_v<Field, std::vector<std::string>>) {
            is(Kind::Words);
        } else if constexpr (std::is_same_v<Field, Point> || std::is_same_v<Field, Polygon> ||
                             std::is_same_v<Field, AreaField>) {
            is(Kind::Place);
        }
    }

    DocumentField* open(std::string_view key);
    [[noreturn]] void report_missing(std::string_view key);

    template <class Field>
        requires std::is_arithmetic_v<Field> || std::is_same_v<Field, std::string>
    void exchange(DocumentField& text, Field& field, const ParamInfo& info) {
        if constexpr (std::is_constructible_v<Param::Field, Field*> && !std::is_same_v<Field, uint8_t>) {
            exchange_param(text, Param(text.key, &field, info));
        } else {
            field = static_cast<Field>(exchange_whole_number(text, static_cast<double>(field), info));
        }
    }
    template <class Field>
    void exchange(DocumentField& text, std::optional<Field>& field, const ParamInfo& info) {
        exchange(text, field ? *field : field.emplace(), info);
    }
    template <class Enum>
    void exchange(DocumentField& text, ChoiceField<Enum>& field, const ParamInfo& info) {
        ParamTable table;
        table.add_choice(text.key, field.value, {field.names.begin(), field.names.end()}, info);
        exchange_param(text, table.all().front());
    }
    void exchange(DocumentField& text, ParamValue& value, const ParamInfo& info) const;
    void exchange(DocumentField& text, Point& place, const ParamInfo& info);
    void exchange(DocumentField& text, std::vector<Point>& line, const ParamInfo& info);
    void exchange(DocumentField& text, AreaField& area, const ParamInfo& info);
    void exchange(DocumentField& text, IdField& field, const ParamInfo& info) const;
    void exchange(DocumentField& text, std::vector<std::string>& words, const ParamInfo& info) const;
    void exchange(DocumentField& text, std::vector<double>& numbers, const ParamInfo& info) const;
    void exchange_param(DocumentField& text, const Param& param) const;
    double exchange_whole_number(DocumentField& text, double number, const ParamInfo& info) const;

    DocumentEntry& entry_;
    const Scenario& scenario_;
    RoadFinder* roads_ = nullptr;
    std::string_view file_;
    int line_ = 0;
    std::vector<KeyInfo>* keys_ = nullptr;
    std::vector<std::string> declared_;
    std::vector<std::string_view> declared_parts_;
};

/// The places that a field holds, in the world's metres. Throws InputError if it holds something else.
std::vector<Point> places_in(const DocumentField& field, const World& world);

/// Anticlockwise from the south-west.
Polygon rectangle_between(Point a, Point b);

/// For times and lengths that may be anything sensible.
constexpr ParamInfo kAnyTime{.unit = "s", .min = 0, .max = 1e7};
constexpr ParamInfo kAnyRadius{.unit = "m", .min = 0.001, .max = 1e5};

}  // namespace throng
