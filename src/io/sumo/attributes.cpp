#include "io/sumo/attributes.hpp"

#include <algorithm>
#include <ranges>

#include "core/text.hpp"

namespace throng::sumo {
namespace {

double within(const XmlElement& element, std::string_view name, std::optional<double> value, Range range) {
    if (!value) element.fail("{}=\"{}\" of <{}> is no number", name, element[name], element.name);
    if (*value < range.low || *value > range.high) {
        element.fail("{}=\"{}\" of <{}> must be from {:g} to {:g}", name, element[name], element.name,
                     range.low, range.high);
    }
    return *value;
}

}  // namespace

double number(const XmlElement& element, std::string_view name, Range range, std::optional<double> fallback) {
    if (fallback && !element.has(name)) return *fallback;
    return within(element, name, parse_number(trimmed(required(element, name))), range);
}

double seconds(const XmlElement& element, std::string_view name, Range range,
               std::optional<double> fallback) {
    constexpr std::array kUnits{1.0, 60.0, 3600.0, 86400.0};
    const std::vector<std::string_view> parts = words(element[name], ":");
    if (parts.size() < 3 || parts.size() > kUnits.size()) return number(element, name, range, fallback);
    double sum = 0;
    for (size_t i = 0; i < parts.size(); ++i)
        sum += kUnits[i] * within(element, name, parse_number(parts[parts.size() - 1 - i]), kNotNegative);
    return within(element, name, sum, range);
}

bool flag(const XmlElement& element, std::string_view name, bool fallback) {
    constexpr std::array<std::string_view, 6> kTrue{"true", "1", "yes", "on", "x", "t"};
    return element.has(name) ? std::ranges::count(kTrue, lower_case(trimmed(element[name]))) > 0 : fallback;
}

std::string_view required(const XmlElement& element, std::string_view name) {
    if (!element.has(name)) element.fail("<{}> needs the attribute {}", element.name, name);
    return element[name];
}

std::vector<std::string_view> words(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> found;
    for (size_t first = text.find_first_not_of(separators); first != std::string_view::npos;) {
        const size_t end = std::min(text.find_first_of(separators, first), text.size());
        found.push_back(text.substr(first, end - first));
        first = text.find_first_not_of(separators, end);
    }
    return found;
}

std::vector<Point> points(const XmlElement& element, std::string_view name) {
    constexpr Range kOnEarth{-5e7, 5e7};
    std::vector<Point> found;
    for (const std::string_view word : words(element[name])) {
        const std::vector<std::string_view> parts = words(word, ",");
        if (parts.size() < 2 || parts.size() > 3)
            element.fail("'{}' in {} of <{}> is no point", word, name, element.name);
        const Point p{within(element, name, parse_number(parts[0]), kOnEarth),
                      within(element, name, parse_number(parts[1]), kOnEarth)};
        if (found.empty() || found.back() != p) found.push_back(p);
    }
    return found;
}

std::optional<VehicleClass> vehicle_class_named(std::string_view name) {
    using enum VehicleClass;
    constexpr std::array<std::pair<std::string_view, VehicleClass>, 8> kOlderNames{
        {{"public_emergency", Emergency},
         {"public_authority", Authority},
         {"public_army", Army},
         {"public_transport", Bus},
         {"transport", Truck},
         {"lightrail", Tram},
         {"cityrail", RailUrban},
         {"rail_slow", Rail}}};
    const auto* found = std::ranges::find(kVehicleClassNames, name);
    if (found != kVehicleClassNames.end())
        return static_cast<VehicleClass>(found - kVehicleClassNames.begin());
    const auto* older = std::ranges::find(kOlderNames, name, [](const auto& entry) { return entry.first; });
    return older != kOlderNames.end() ? std::optional(older->second) : std::nullopt;
}

ClassMask permissions_of(const XmlElement& element) {
    const bool allows = element.has("allow");
    ClassMask named = 0;
    for (const std::string_view name : words(element[allows ? "allow" : "disallow"])) {
        if (name == "all") named = kAllClasses;
        if (const auto known = vehicle_class_named(name)) named |= mask_of(*known);
    }
    const ClassMask allowed = allows ? named : kAllClasses & ~named;
    return allowed == kAllClasses ? allowed : allowed & ~mask_of(VehicleClass::Ignoring);
}

}  // namespace throng::sumo
