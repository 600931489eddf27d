// From a scenario to a level, and what one entry is worth in its world.
#include "view/level/level.hpp"

#include "core/error.hpp"
#include "io/load_world.hpp"
#include "io/scenario/scenario_file.hpp"
#include "io/scenario/tables.hpp"

namespace throng::ui {
namespace {

/// A file may give a detector a position along its road. To be dragged, it needs its very place instead.
void put_in_place(DocumentEntry& detector, const Scenario& scenario, RoadFinder& roads) {
    const std::vector<Detector>& all = scenario.traffic.measurements.detectors;
    const auto found = std::ranges::find(all, name_of(detector), &Detector::id);
    if (found == all.end() || found->lanes.empty()) return;
    const RoadNetwork& network = scenario.world.map->network;
    const Lane& lane = network.lanes[found->lanes.front()];
    const Point place = to_millimetres(network.point_at(lane.path, found->position));
    if (roads.road_near(place) != lane.road) return;
    set_points(detector, {place});
    remove_key(detector, "position");
}

}  // namespace

LevelStart level_of(const Scenario& scenario) {
    LevelStart start{.world = std::make_shared<const Scenario>(world_part_of(scenario))};
    Entries entries = scenario_entries(scenario);
    RoadFinder roads(scenario.world.map->network);
    for (size_t i = 0; i < entries.size(); ++i) {
        DocumentEntry& entry = entries[i];
        if (const auto* why = value_of<std::string>(entry, kLeftOutKey)) start.faults[i] = *why;
        remove_key(entry, kLeftOutKey);
        if (start.faults.contains(i)) continue;  // it is as it was typed, perhaps in degrees
        set_points(entry, points_of(entry));
        if (entry.table == "detector") put_in_place(entry, scenario, roads);
    }
    start.level = {scenario.params, std::make_shared<const Entries>(std::move(entries))};
    return start;
}

EntryChecker::EntryChecker(const Scenario& world, const Params& params)
    : scratch_{.params = params, .world = world.world, .traffic = {.types = world.traffic.types}},
      roads_(world.world.map->network) {}

/// The reader takes the nearest junction or road, however far that is. But if an edit has taken a signal's
/// junction away, the signal must not move to another.
void EntryChecker::require_footing(const DocumentEntry& entry) {
    constexpr double kFurthest = 25;  // m
    if (form_of(entry) != Form::Point) return;
    const RoadNetwork& network = scratch_.world.map->network;
    const Point place = points_of(entry).front();
    if (entry.table == "junction") {
        if (network.junctions.empty() ||
            glm::distance(network.junctions[roads_.junction_near(place)].centre, place) > kFurthest)
            throw InputError("there is no junction at ({:.0f}, {:.0f})", place.x, place.y);
    } else if (entry.table == "detector" || entry.table == "speed_limit" || entry.table == "closure") {
        const auto distance = [&] {
            const Path& path = network.lanes[network.roads[roads_.road_near(place)].lanes.first].path;
            return glm::distance(network.point_at(path, network.nearest_on(path, place)), place);
        };
        if (network.roads.empty() || distance() > kFurthest)
            throw InputError("there is no road at ({:.0f}, {:.0f})", place.x, place.y);
    }
}

std::optional<std::string> EntryChecker::add(const DocumentEntry& entry, std::vector<KeyInfo>* keys) {
    try {
        require_footing(entry);
        DocumentEntry parsed = as_parsed(entry);
        Fields fields(parsed, scratch_, roads_, "");
        if (keys) fields.list_keys_in(*keys);
        read_entry(fields, scratch_);
        return std::nullopt;
    } catch (const InputError& error) {
        return error.what();
    }
}

}  // namespace throng::ui
