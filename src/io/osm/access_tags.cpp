#include "io/osm/access_tags.hpp"

#include <algorithm>

#include "io/osm/street_tags.hpp"

namespace throng {
namespace {

constexpr ClassMask kBicycles = mask_of(VehicleClass::Bicycle);
constexpr ClassMask kMotorVehicles = kAllClasses & ~kBicycles;

struct Mode {
    std::string_view key;
    ClassMask classes;
};

/// From the general to the particular, so that a later key overrides an earlier one.
constexpr std::array<Mode, 12> kModes{{{"access", kAllClasses},
                                       {"vehicle", kAllClasses},
                                       {"bicycle", kBicycles},
                                       {"motor_vehicle", kMotorVehicles},
                                       {"motorcar", kMotorVehicles},
                                       {"goods", kGoods},
                                       {"hgv", kHeavyGoods},
                                       {"psv", kPublicService},
                                       {"bus", kBuses},
                                       {"coach", mask_of(VehicleClass::Coach)},
                                       {"taxi", mask_of(VehicleClass::Taxi)},
                                       {"emergency", mask_of(VehicleClass::Emergency)}}};

std::string_view suffix_for(size_t way) {
    return way == 0 ? ":forward" : ":backward";
}

std::string joined_key(std::string_view first, std::string_view second) {
    return std::string(first).append(second);
}

ClassMask classes_of(std::string_view mode) {
    const auto* found = std::ranges::find(kModes, mode, &Mode::key);
    return found != kModes.end() ? found->classes : 0;
}

/// A road sign for motorcars binds all that is larger too, but a turn restriction lists them as one type of
/// many.
ClassMask classes_in_restriction(std::string_view mode) {
    return mode == "motorcar" ? kMotorVehicles & ~kLargeClasses : classes_of(mode);
}

ClassMask admitted_by(std::string_view list) {
    constexpr std::array<std::string_view, 9> kClosed{"no",         "private",  "agricultural",
                                                      "forestry",   "permit",   "military",
                                                      "restricted", "dismount", "use_sidepath"};
    ClassMask admitted = 0;
    for (const std::string_view value : split_tag(list, ';')) {
        if (value.empty() || std::ranges::count(kClosed, value) > 0) continue;
        const ClassMask named = value == "delivery" ? kGoods : classes_of(value);
        admitted |= named != 0 ? named : kAllClasses;
    }
    return admitted;
}

/// Of one mode, the key with the suffix overrides the one without.
ClassMask access_of(const Tags& tags, ClassMask allowed, std::string_view suffix) {
    for (const auto& [key, classes] : kModes) {
        std::string_view value = tags[joined_key(key, suffix)];
        if (value.empty()) value = tags[key];
        if (!value.empty()) allowed = (allowed & ~classes) | (admitted_by(value) & classes);
    }
    return allowed;
}

/// The classes for which a lane runs that way on a one-way road.
ClassMask contraflow_classes(const Tags& tags, size_t way) {
    ClassMask classes = 0;
    for (const std::string_view key : {"busway", "busway:left", "busway:right"}) {
        if (tags[key].starts_with("opposite")) classes |= kBuses;
    }
    for (const std::string_view mode : {"psv", "bus", "taxi"}) {
        const std::string key = joined_key(mode, suffix_for(way));
        const std::string lanes = joined_key("lanes:", key);
        if (tags.is_one_of(key, {"yes", "designated", "official"}) || (tags.has(lanes) && tags[lanes] != "0"))
            classes |= classes_of(mode);
    }
    return classes;
}

}  // namespace

ClassMask road_access(const Tags& tags, size_t way) {
    const ClassMask allowed =
        access_of(tags, tags["highway"] == "busway" ? kBuses : kAllClasses, suffix_for(way));
    // Only a tag of their own lets bicycles on to a motorway; access=yes does not.
    const bool for_motors = tags["highway"].starts_with("motorway") || tags.affirms("motorroad");
    const bool named = tags.has("bicycle") || tags.has(joined_key("bicycle", suffix_for(way)));
    return for_motors && !named ? allowed & kMotorVehicles : allowed;
}

ClassMask barred_by_one_way(const Tags& tags, size_t way, bool for_all) {
    ClassMask barred = for_all ? kAllClasses & ~contraflow_classes(tags, way) : 0;
    for (const auto& [mode, classes] : kModes) {
        const std::string_view value = tags[joined_key("oneway:", mode)];
        if (value == (way == 0 ? "-1" : "yes")) barred |= classes;
        if (value == (way == 0 ? "yes" : "-1") || value == "no") barred &= ~classes;
    }
    return barred;
}

bool blocks_traffic(const Tags& tags) {
    if (!tags.affirms("barrier")) return false;
    // A lock stops even those who have the right to pass.
    if (tags["locked"] == "yes") return true;
    const bool solid =
        tags.is_one_of("barrier", {"bollard", "block", "jersey_barrier", "cycle_barrier",
                                   "motorcycle_barrier", "planter", "chain", "bus_trap", "sump_buster",
                                   "debris", "log", "kissing_gate", "stile", "turnstile"});
    return (access_of(tags, solid ? 0 : kAllClasses, "") & mask_of(VehicleClass::Passenger)) == 0;
}

std::vector<TurnRule> turn_rules(const Tags& tags) {
    std::vector<TurnRule> rules{{.only = false}, {.only = true}};
    const auto bind = [&](std::string_view value, ClassMask classes) {
        if (value.empty()) return;
        for (TurnRule& rule : rules) {
            rule.bound &= ~classes;
            if (value.starts_with(rule.only ? "only_" : "no_") && !value.ends_with("_on_red"))
                rule.bound |= classes;
        }
    };
    const std::string_view type = tags["type"];
    const size_t colon = type.find(':');
    bind(tags["restriction"],
         colon == std::string_view::npos ? kAllClasses : classes_in_restriction(type.substr(colon + 1)));
    for (const Mode& mode : kModes)
        bind(tags[joined_key("restriction:", mode.key)], classes_in_restriction(mode.key));
    for (const std::string_view mode : split_tag(tags["except"], ';'))
        bind("none", classes_in_restriction(mode));
    std::erase_if(rules, [](const TurnRule& rule) { return rule.bound == 0; });
    return rules;
}

}  // namespace throng
