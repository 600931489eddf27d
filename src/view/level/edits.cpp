#include "view/level/edits.hpp"

#include <set>

#include "io/scenario/scenario_file.hpp"
#include "sim/tuning.hpp"
#include "world/road_builder/line.hpp"

namespace throng::ui {
namespace {

constexpr std::array<std::string_view, 2> kKeysNamingGoals{"goal", "via"};

bool heads_for_goals(const DocumentEntry& entry) {
    return entry.table == "crowd" || entry.table == "source";
}

/// Not those that a crowd only passes on its way.
std::vector<std::string> exits_in(const Entries& entries) {
    std::vector<std::string> names;
    for (const DocumentEntry& entry : entries) {
        if (entry.table == "goal") names.push_back(name_of(entry));
    }
    for (const DocumentEntry& entry : entries) {
        for (const std::string& waypoint : words_of(entry, "via")) std::erase(names, waypoint);
    }
    return names;
}

std::string free_name(std::string stem, std::string_view table, const Entries& others) {
    stem.erase(stem.find_last_not_of("0123456789 ") + 1);
    std::set<std::string> taken;
    for (const DocumentEntry& other : others) {
        if (other.table == table) taken.insert(name_of(other));
    }
    for (int number = 1;; ++number) {
        const std::string name = fmt::format("{}{}{}", stem, stem.empty() ? "" : " ", number);
        if (!taken.contains(name)) return name;
    }
}

/// An empty name takes the goal off the lists.
void rename_goal(Entries& entries, const std::string& from, const std::string& to) {
    for (DocumentEntry& entry : entries) {
        for (const std::string_view key : kKeysNamingGoals) {
            std::vector<std::string> names = words_of(entry, key);
            if (std::ranges::count(names, from) == 0) continue;
            std::ranges::replace(names, from, to);
            std::erase(names, "");
            set_words(entry, key, std::move(names));
        }
    }
}

/// The part of a line between two distances along it.
Line stretch_of(const Line& line, double begin, double end) {
    Line part;
    double passed = 0;
    for (size_t i = 1; i < line.size(); ++i) {
        const double length = glm::distance(line[i - 1], line[i]);
        if (length > 0 && passed + length > begin && passed < end) {
            for (const double along : {begin, end}) {
                const Point point = to_millimetres(
                    glm::mix(line[i - 1], line[i], std::clamp((along - passed) / length, 0.0, 1.0)));
                if (part.empty() || part.back() != point) part.push_back(point);
            }
        }
        passed += length;
    }
    return part;
}

Doorway doorway_in(size_t entry, Line line, double along, double width) {
    const double length = polyline_length(line);
    if (line.front() != line.back()) {
        const double begin = std::clamp(along - width / 2, 0.0, std::max(length - width, 0.0));
        return {entry,
                stretch_of(line, begin, begin + width),
                {stretch_of(line, 0, begin), stretch_of(line, begin + width, length)}};
    }
    // Twice round, so that the door and the rest may each run over the line's start.
    const Line once = line;
    line.insert(line.end(), once.begin() + 1, once.end());
    const double begin = std::fmod(along - std::min(width, length) / 2 + length, length);
    return {entry, stretch_of(line, begin, begin + width), {stretch_of(line, begin + width, begin + length)}};
}

void replace_with_walls(Entries& entries, size_t index, const std::vector<Line>& lines) {
    DocumentEntry model =
        entries[index].table == "wall" ? entries[index] : DocumentEntry{"wall", {{"points", Places{}}}};
    auto place = entries.erase(entries.begin() + static_cast<ptrdiff_t>(index));
    for (const Line& line : lines) {
        if (line.size() < 2) continue;
        set_points(model, line);
        place = entries.insert(place, model) + 1;
    }
}

bool is_neutral(const TrafficCommand& command) {
    const auto* junction = std::get_if<SetJunction>(&command);
    const auto* limit = std::get_if<SetSpeedLimit>(&command);
    const auto* closure = std::get_if<CloseRoad>(&command);
    return (junction && junction->as_mapped) || (limit && limit->limit == 0) || (closure && !closure->closed);
}

}  // namespace

DocumentEntry new_entry(std::string_view table, Line points, int floor, const Entries& others) {
    constexpr std::array<std::array<std::string_view, 2>, 5> kNamed{{{"goal", "exit"},
                                                                     {"measuring_line", "line"},
                                                                     {"measuring_area", "area"},
                                                                     {"listener", "listener"},
                                                                     {"detector", "detector"}}};
    constexpr double kCrowdDensity = 0.5;  // persons a square metre
    constexpr double kLargestNewCrowd = 500;
    DocumentEntry entry{std::string(table)};
    for (const auto& [named, stem] : kNamed) {
        if (named == table) set_key(entry, "name", free_name(std::string(stem), table, others));
    }
    if (points.size() == 1) {
        set_key(entry, "at", to_document_value(points.front()));
    } else {
        const bool has_area = heads_for_goals(entry) || table == "goal" || table == "measuring_area";
        set_key(entry, has_area ? "area" : "points", Places{});
    }
    set_points(entry, points);
    const double area = std::abs(signed_area(outline_of(Form::Area, std::move(points))));
    if (table == "crowd")
        set_key(entry, "count", std::clamp(std::floor(area * kCrowdDensity), 1.0, kLargestNewCrowd));
    if (table == "source") set_key(entry, "rate", 1.0);
    if (heads_for_goals(entry)) set_words(entry, "goal", exits_in(others));
    if (floor != 0) set_key(entry, "floor", static_cast<double>(floor));
    return entry;
}

DocumentEntry copy_of(DocumentEntry entry, const Entries& others) {
    if (!name_of(entry).empty()) set_key(entry, "name", free_name(name_of(entry), entry.table, others));
    return entry;
}

void add_entry(Entries& entries, DocumentEntry entry) {
    if (entry.table == "goal") {
        const std::vector<std::string> exits = exits_in(entries);
        for (DocumentEntry& crowd : entries) {
            std::vector<std::string> goals = words_of(crowd, "goal");
            if (!heads_for_goals(crowd) || value_of<double>(crowd, "heading") ||
                !std::ranges::is_permutation(goals, exits))
                continue;
            goals.push_back(name_of(entry));
            set_words(crowd, "goal", std::move(goals));
        }
    }
    entries.push_back(std::move(entry));
}

void replace_entry(Entries& entries, size_t index, DocumentEntry entry) {
    if (entry.table == "goal") rename_goal(entries, name_of(entries.at(index)), name_of(entry));
    entries.at(index) = std::move(entry);
}

void remove_entry(Entries& entries, size_t index) {
    if (entries.at(index).table == "goal") rename_goal(entries, name_of(entries[index]), "");
    entries.erase(entries.begin() + static_cast<ptrdiff_t>(index));
}

std::optional<Doorway> doorway_near(const Entries& entries, int floor, Point place, double reach,
                                    double width) {
    std::optional<std::pair<size_t, double>> nearest;
    const auto line_of = [&](size_t index) {
        return outline_of(form_of(entries[index]), points_of(entries[index]));
    };
    for (size_t index = 0; index < entries.size(); ++index) {
        const DocumentEntry& entry = entries[index];
        if ((entry.table != "wall" && entry.table != "building") || !lies_on_floor(entry, floor)) continue;
        double passed = 0;
        for (const Wall& wall : walls_along(line_of(index))) {
            const Point foot = nearest_on_segment(place, wall.a, wall.b);
            if (glm::distance(foot, place) < reach) {
                reach = glm::distance(foot, place);
                nearest = {index, passed + glm::distance(wall.a, foot)};
            }
            passed += glm::distance(wall.a, wall.b);
        }
    }
    if (!nearest) return std::nullopt;
    return doorway_in(nearest->first, line_of(nearest->first), nearest->second, width);
}

void cut_door(Entries& entries, const Doorway& doorway) {
    replace_with_walls(entries, doorway.entry, doorway.rest);
}

bool erase_in_disc(Entries& entries, int floor, Point centre, double radius) {
    bool any = false;
    for (size_t index = entries.size(); index-- > 0;) {
        const DocumentEntry& entry = entries[index];
        const bool is_wall = entry.table == "wall";
        if (!is_wall && entry.table != "rock" && entry.table != "emitter") continue;
        if (!lies_on_floor(entry, floor) || distance_to(entry, centre) >= radius) continue;
        any = true;
        std::vector<Line> rest;
        for (const Wall& wall : is_wall ? walls_along(points_of(entry)) : std::vector<Wall>()) {
            if (distance_to_segment(centre, wall.a, wall.b) < radius) continue;
            if (rest.empty() || rest.back().back() != wall.a) rest.push_back({wall.a});
            rest.back().push_back(wall.b);
        }
        replace_with_walls(entries, index, rest);
    }
    return any;
}

void set_traffic_rule(Entries& entries, const TrafficCommand& command, const Scenario& world) {
    DocumentEntry rule = scenario_entries({.world = world.world, .events = {{0, command}}}).at(0);
    set_points(rule, points_of(rule));
    std::erase_if(entries, [&](const DocumentEntry& entry) {
        if (entry.table != rule.table || EntryChecker(world, world.params).add(entry)) return false;
        return std::ranges::any_of(commands_of(as_parsed(entry), world.params, world.world),
                                   [&](const Command& earlier) { return supersedes(command, earlier); });
    });
    if (!is_neutral(command)) entries.push_back(std::move(rule));
}

void keep_agents(Entries& entries, const Scenario& left) {
    std::vector<PlaceBoids> flocks = left.boids.flocks;
    std::vector<PlaceBoids> lizards;
    for (const Event& event : left.events) {
        if (const auto* lizard = command_as<PlaceLizard>(event.command)) lizards.push_back({lizard->at});
    }
    Entries kept;
    for (DocumentEntry& entry : entries) {
        if (entry.table == "flock" || entry.table == "lizard") {
            std::vector<PlaceBoids>& same_kind = entry.table == "flock" ? flocks : lizards;
            const auto found = std::ranges::find_if(
                same_kind, [&](const PlaceBoids& it) { return distance_to(entry, it.at) < 1e-3; });
            if (found == same_kind.end()) continue;
            if (entry.table == "flock") set_key(entry, "count", static_cast<double>(found->count));
            same_kind.erase(found);
        }
        kept.push_back(std::move(entry));
    }
    entries = std::move(kept);
}

}  // namespace throng::ui
