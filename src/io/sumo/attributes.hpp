// The values of SUMO's attributes. Each function throws InputError, with the line, if one is malformed.
#pragma once

#include <optional>
#include <unordered_map>

#include "core/text.hpp"
#include "core/vec.hpp"
#include "io/xml.hpp"
#include "world/vehicle_class.hpp"

namespace throng::sumo {

struct Range {
    double low = 0;
    double high = 0;
};

constexpr Range kNotNegative{0, 1e9};
constexpr Range kPositive{1e-3, 1e9};
constexpr Range kAnySign{-1e9, 1e9};

/// With no `fallback` the attribute must be there.
double number(const XmlElement& element, std::string_view name, Range range,
              std::optional<double> fallback = {});
/// Also as hours:minutes:seconds, with or without days before them.
double seconds(const XmlElement& element, std::string_view name, Range range,
               std::optional<double> fallback = {});
/// As SUMO spells a truth value.
bool flag(const XmlElement& element, std::string_view name, bool fallback = false);
std::string_view required(const XmlElement& element, std::string_view name);
std::vector<std::string_view> words(std::string_view text, std::string_view separators = " \t\r\n");
/// A list of "x,y" or "x,y,z", without heights and repeats.
std::vector<Point> points(const XmlElement& element, std::string_view name);
/// Also by the names that older versions of SUMO use.
std::optional<VehicleClass> vehicle_class_named(std::string_view name);
/// From `allow` or `disallow`. Classes that Throng does not know, such as drones, are passed over. Any ban
/// also covers VehicleClass::Ignoring, until a scenario has such vehicles.
ClassMask permissions_of(const XmlElement& element);

/// The things of one kind, by their ids.
template <class Value>
class Names {
public:
    explicit Names(std::string_view kind) : kind_(kind) {}

    void add(const XmlElement& element, Value value) {
        const auto [entry, added] = values_.try_emplace(std::string(required(element, "id")));
        if (!added) element.fail("there is already a {} '{}'", kind_, entry->first);
        entry->second = std::move(value);
    }
    const Value* find(std::string_view id) const {
        auto found = values_.find(std::string(id));
        if (found == values_.end()) found = values_.find(std::string(trimmed(id)));
        return found != values_.end() ? &found->second : nullptr;
    }
    /// `user` is the element that names it.
    const Value& at(const XmlElement& user, std::string_view id) const {
        if (const Value* value = find(id)) return *value;
        user.fail("there is no {} '{}'", kind_, id);
    }

private:
    std::string_view kind_;
    std::unordered_map<std::string, Value> values_;
};

}  // namespace throng::sumo
