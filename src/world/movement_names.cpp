#include "world/movement_names.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"

namespace throng {
namespace {

/// Anticlockwise from the east, like headings.
constexpr std::array<std::string_view, 8> kCompassPoints{"east", "northeast", "north", "northwest",
                                                         "west", "southwest", "south", "southeast"};
constexpr std::array<std::string_view, 8> kCompassLetters{"e", "ne", "n", "nw", "w", "sw", "s", "se"};

double angle_apart(double a, double b) {
    return std::abs(std::remainder(a - b, kTau));
}

/// The side of the junction that `word` stands for. Northbound traffic comes from the south, and leaves to
/// the north.
std::optional<double> bearing_named(std::string word, bool of_exit) {
    std::erase_if(word, [](char letter) { return letter == ' ' || letter == '-' || letter == '_'; });
    for (size_t i = 0; i < kCompassPoints.size(); ++i) {
        const double bearing = static_cast<double>(i) * kTau / 8;
        if (word == kCompassPoints[i] || word == kCompassLetters[i]) return bearing;
        if (word == fmt::format("{}bound", kCompassPoints[i]) ||
            word == fmt::format("{}b", kCompassLetters[i]))
            return of_exit ? bearing : bearing + kPi;
    }
    return std::nullopt;
}

/// The arm that lies that way, or all that do if none is clearly the nearest.
std::vector<const MovementNames::Arm*> arms_toward(std::span<const MovementNames::Arm> arms, double bearing) {
    double nearest = kPi;
    for (const MovementNames::Arm& arm : arms) nearest = std::min(nearest, angle_apart(arm.bearing, bearing));
    std::vector<const MovementNames::Arm*> found;
    for (const MovementNames::Arm& arm : arms) {
        if (nearest <= radians(50) && angle_apart(arm.bearing, bearing) < nearest + radians(15))
            found.push_back(&arm);
    }
    return found;
}

std::optional<Turn> turn_named(const std::string& word) {
    if (word == "through" || word == "ahead") return Turn::Straight;
    if (word == "u-turn" || word == "uturn") return Turn::Back;
    const auto* found = std::ranges::find(kTurnNames, word);
    return found == kTurnNames.end() ? std::nullopt
                                     : std::optional(static_cast<Turn>(found - kTurnNames.begin()));
}

/// What stands before and after the last `word`, in any letter case; nothing if that is not there.
std::optional<std::pair<std::string_view, std::string_view>> parted_at(std::string_view text,
                                                                       std::string_view word) {
    const size_t at = lower_case(text).rfind(word);
    if (at == std::string::npos) return std::nullopt;
    return std::pair(trimmed(text.substr(0, at)), trimmed(text.substr(at + word.size())));
}

}  // namespace

std::string junction_id(const RoadNetwork& network, uint32_t junction) {
    const Junction& it = network.junctions[junction];
    if (!network.texts[it.id].empty()) return network.texts[it.id];
    return std::to_string(it.osm_node != 0 ? it.osm_node : int64_t{junction});
}

MovementNames::MovementNames(const RoadNetwork& network, uint32_t junction)
    : network_(network), movements_(network.junctions[junction].movements) {
    const auto add = [](std::vector<Arm>& arms, uint32_t road, double bearing) {
        if (std::ranges::count(arms, road, &Arm::road) == 0) arms.push_back({road, bearing});
    };
    for (const uint32_t index : movements_) {
        const Lane& from = network.lanes[network.movements[index].from];
        const Lane& to = network.lanes[network.movements[index].to];
        add(approaches_, from.road, network.vertices_of(from.path).back().heading + kPi);
        add(exits_, to.road, network.vertices_of(to.path).front().heading);
    }
    std::ranges::stable_sort(approaches_, {}, [](const Arm& arm) {
        return -std::remainder(arm.bearing + radians(50), kTau);  // from 40° west of north
    });
    name_arms(approaches_, false);
    name_arms(exits_, true);
}

void MovementNames::name_arms(std::vector<Arm>& arms, bool are_exits) const {
    for (Arm& arm : arms) {
        arm.name = network_.id_of(arm.road);
        // The four main points are the easier to read, so they reach further.
        for (const auto& [points, reach] : {std::pair(8, 23.0), std::pair(4, 30.0)}) {
            const auto point = std::lround(arm.bearing / kTau * points + 2 * points) % points * (8 / points);
            const std::string_view word = kCompassPoints.at(point);
            if (angle_apart(arm.bearing, static_cast<double>(point) * kTau / 8) <= radians(reach) &&
                arms_named(arms, word, are_exits) == std::vector<const Arm*>{&arm})
                arm.name = word;
        }
    }
}

/// By a road's id, by a street's name, which may stand for several, or by the compass. Where the compass
/// leaves a doubt there is none.
std::vector<const MovementNames::Arm*> MovementNames::arms_named(std::span<const Arm> arms,
                                                                 std::string_view word,
                                                                 bool are_exits) const {
    const std::string lower = lower_case(word);
    std::vector<const Arm*> found;
    for (const Arm& arm : arms) {
        if (network_.id_of(arm.road) == word) return {&arm};
        if (!lower.empty() && lower_case(network_.texts[network_.roads[arm.road].name]) == lower)
            found.push_back(&arm);
    }
    if (!found.empty()) return found;
    if (lower.starts_with("from ")) return arms_named(arms, trimmed(word.substr(5)), are_exits);
    if (const std::optional<double> bearing = bearing_named(lower, are_exits))
        found = arms_toward(arms, *bearing);
    if (found.size() > 1) found.clear();
    return found;
}

std::string MovementNames::listed(std::span<const Arm> arms) const {
    std::vector<std::string> texts;
    for (const Arm& arm : arms) {
        const std::string& street = network_.texts[network_.roads[arm.road].name];
        texts.push_back(fmt::format("'{}' ({}{}road {})", arm.name, street, street.empty() ? "" : ", ",
                                    network_.id_of(arm.road)));
    }
    return texts.empty() ? "none" : fmt::format("{}", fmt::join(texts, ", "));
}

const MovementNames::Arm& MovementNames::approach_of(uint32_t movement) const {
    return *std::ranges::find(approaches_, network_.lanes[at(movement).from].road, &Arm::road);
}

std::vector<uint32_t> MovementNames::movements_of(const Arm& approach, std::optional<Turn> turn) const {
    std::vector<uint32_t> found;
    for (uint32_t i = 0; i < movements_.count; ++i) {
        if (network_.lanes[at(i).from].road == approach.road && turn.value_or(at(i).turn) == at(i).turn)
            found.push_back(i);
    }
    return found;
}

std::vector<uint32_t> MovementNames::movements_from(std::string_view approach,
                                                    FunctionRef<bool(const Movement&)> wanted) const {
    const std::vector<const Arm*> arms = arms_named(approaches_, approach, false);
    if (arms.empty()) {
        throw InputError("'{}' is not clearly one of the junction's approaches, which are {}", approach,
                         listed(approaches_));
    }
    std::vector<uint32_t> found;
    for (const Arm* arm : arms) {
        for (const uint32_t i : movements_of(*arm)) {
            if (wanted(at(i))) found.push_back(i);
        }
    }
    return found;
}

MovementNames::Named MovementNames::find_ways(std::string_view words) const {
    if (arms_named(approaches_, words, false).empty()) {
        const auto last = parted_at(words, " ");
        if (const std::optional<Turn> turn = last ? turn_named(lower_case(last->second)) : std::nullopt)
            return {movements_from(last->first, [&](const Movement& it) { return it.turn == *turn; })};
        if (const auto ends = parted_at(words, " to ")) {
            const std::vector<const Arm*> exits = arms_named(exits_, ends->second, true);
            if (exits.empty()) {
                throw InputError("'{}' is not clearly one of the junction's exits, which are {}",
                                 ends->second, listed(exits_));
            }
            return {movements_from(ends->first, [&](const Movement& it) {
                return std::ranges::count(exits, network_.lanes[it.to].road, &Arm::road) > 0;
            })};
        }
    }
    return {movements_from(words, [](const Movement& /*any*/) { return true; }), true};
}

MovementNames::Named MovementNames::find(std::string_view words) const {
    words = trimmed(words);
    const auto by_lane = parted_at(words, " lane ");
    const std::optional<double> lane = by_lane ? parse_number(by_lane->second) : std::nullopt;
    Named named = find_ways(lane ? by_lane->first : words);
    if (lane) std::erase_if(named.movements, [&](uint32_t i) { return lane_number(i) != *lane; });
    if (!named.movements.empty()) return named;
    std::vector<std::string> all;
    for (uint32_t i = 0; i < movements_.count; ++i) {
        std::string name = lane ? fmt::format("{} lane {}", name_of(i), lane_number(i)) : name_of(i);
        if (std::ranges::count(all, name) == 0) all.push_back(std::move(name));
    }
    throw InputError("the junction has no movement '{}'; it has {}", words, fmt::join(all, ", "));
}

uint32_t MovementNames::lane_number(uint32_t movement) const {
    return at(movement).from - network_.roads[approach_of(movement).road].lanes.first + 1;
}

std::string MovementNames::name_of(uint32_t movement) const {
    return fmt::format("{} {}", approach_of(movement).name,
                       kTurnNames[static_cast<size_t>(at(movement).turn)]);
}

std::string MovementNames::exact_name_of(uint32_t movement) const {
    const Arm& exit = *std::ranges::find(exits_, network_.lanes[at(movement).to].road, &Arm::road);
    return fmt::format("{} to {} lane {}", approach_of(movement).name, exit.name, lane_number(movement));
}

std::vector<std::string> MovementNames::names_of(std::span<const Aspect> aspects, Aspect aspect) const {
    const auto all_show = [&](const std::vector<uint32_t>& movements) {
        return std::ranges::all_of(movements, [&](uint32_t i) { return aspects[i] == aspect; });
    };
    std::vector<std::string> names;
    for (const Arm& approach : approaches_) {
        const std::vector<uint32_t> own = movements_of(approach);
        for (const uint32_t i : own) {
            if (aspects[i] != aspect) continue;
            std::string name = approach.name;
            if (!all_show(own))
                name = all_show(movements_of(approach, at(i).turn)) ? name_of(i) : exact_name_of(i);
            if (std::ranges::count(names, name) == 0) names.push_back(std::move(name));
        }
    }
    return names;
}

}  // namespace throng
