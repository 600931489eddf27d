// The edits that a run takes without starting again.
#include <unordered_map>

#include "io/scenario/scenario_file.hpp"
#include "sim/simulation.hpp"
#include "view/level/level.hpp"

namespace throng::ui {
namespace {

struct Difference {
    std::vector<const DocumentEntry*> removed;
    std::vector<const DocumentEntry*> added;
};

bool is_same_entry(const DocumentEntry& a, const DocumentEntry& b) {
    const auto is_same_field = [](const DocumentField& x, const DocumentField& y) {
        return x.key == y.key && x.value == y.value;
    };
    return a.table == b.table && std::ranges::equal(a.fields, b.fields, is_same_field) &&
           std::ranges::equal(a.parts, b.parts, is_same_entry);
}

Difference difference_between(const Level& from, const Level& to) {
    if (from.entries == to.entries) return {};
    std::span<const DocumentEntry> before = *from.entries;
    std::span<const DocumentEntry> after = *to.entries;
    const auto alike =
        static_cast<size_t>(std::ranges::mismatch(before, after, is_same_entry).in1 - before.begin());
    before = before.subspan(alike);
    after = after.subspan(alike);
    while (!before.empty() && !after.empty() && is_same_entry(before.back(), after.back())) {
        before = before.first(before.size() - 1);
        after = after.first(after.size() - 1);
    }
    std::unordered_map<std::string, int> surplus;
    for (const DocumentEntry& entry : before) --surplus[text_of(entry)];
    for (const DocumentEntry& entry : after) ++surplus[text_of(entry)];
    Difference difference;
    const auto take = [&](std::span<const DocumentEntry> entries, int sign,
                          std::vector<const DocumentEntry*>& taken) {
        for (const DocumentEntry& entry : entries) {
            int& count = surplus[text_of(entry)];
            if (count * sign <= 0) continue;
            count -= sign;
            taken.push_back(&entry);
        }
    };
    take(before, -1, difference.removed);
    take(after, 1, difference.added);
    return difference;
}

bool comes_and_goes(const DocumentEntry* entry) {
    constexpr std::array<std::string_view, 8> kLive{"rock",     "wall",        "emitter", "lizard",
                                                    "junction", "speed_limit", "closure", "picture"};
    return std::ranges::count(kLive, entry->table) > 0 && number_of(*entry, "time") == 0 &&
           number_of(*entry, "floor") == 0;
}

/// A level holds to the millimetre what a run may hold more finely.
bool is_near(Point a, Point b) {
    return glm::distance(a, b) < 1e-3;
}

class LiveChanges {
public:
    explicit LiveChanges(const Simulation& simulation)
        : obstacles_{{simulation.world().obstacles.rocks().begin(),
                      simulation.world().obstacles.rocks().end()},
                     {simulation.world().obstacles.placed_walls().begin(),
                      simulation.world().obstacles.placed_walls().end()}},
          emitters_(simulation.scenario().waves.emitters) {}

    void add(const Command& command) {
        if (const auto* rock = command_as<AddRock>(command)) {
            obstacles_.rocks.push_back(rock->rock);
            has_obstacles_ = true;
        } else if (const auto* wall = command_as<AddWall>(command)) {
            std::ranges::copy(walls_along(wall->points, wall->surface), std::back_inserter(obstacles_.walls));
            has_obstacles_ = true;
        } else {
            std::erase_if(commands_, [&](const Command& earlier) { return supersedes(command, earlier); });
            commands_.push_back(command);
        }
    }

    void take_back(const Command& command) {
        if (const auto* rock = command_as<AddRock>(command)) {
            remove_one(obstacles_.rocks, [&](const Rock& it) {
                return is_near(it.at, rock->rock.at) && it.radius == rock->rock.radius;
            });
        } else if (const auto* polyline = command_as<AddWall>(command)) {
            for (const Wall& wall : walls_along(polyline->points, polyline->surface)) {
                remove_one(obstacles_.walls, [&](const Wall& it) {
                    return is_near(it.a, wall.a) && is_near(it.b, wall.b) && it.surface == wall.surface;
                });
            }
        } else if (const auto* placed = command_as<PlaceEmitter>(command)) {
            take_back(placed->emitter);
        } else if (const auto* lizard = command_as<PlaceLizard>(command)) {
            commands_.emplace_back(LizardCommand(RemoveLizard{lizard->at}));
        } else if (const auto* junction = command_as<SetJunction>(command)) {
            commands_.emplace_back(
                TrafficCommand(SetJunction{.junction = junction->junction, .as_mapped = true}));
        } else if (const auto* limit = command_as<SetSpeedLimit>(command)) {
            commands_.emplace_back(TrafficCommand(SetSpeedLimit{limit->road, 0}));
        } else if (const auto* closure = command_as<CloseRoad>(command)) {
            commands_.emplace_back(TrafficCommand(CloseRoad{closure->road, false}));
        }
    }

    std::vector<Command> finish() {
        if (has_obstacles_) commands_.insert(commands_.begin(), std::move(obstacles_));
        return std::move(commands_);
    }

private:
    template <class Item, class Test>
    void remove_one(std::vector<Item>& items, const Test& test) {
        const auto found = std::ranges::find_if(items, test);
        if (found != items.end()) items.erase(found);
        has_obstacles_ = has_obstacles_ || !std::is_same_v<Item, Emitter>;
    }

    /// The command takes all that stand in one place, so the others are placed again.
    void take_back(const Emitter& emitter) {
        remove_one(emitters_, [&](const Emitter& it) {
            return is_near(it.at, emitter.at) && it.frequency == emitter.frequency &&
                   it.source == emitter.source;
        });
        commands_.emplace_back(WaveCommand(EraseEmitters{emitter.at, 1e-3}));
        for (const Emitter& other : emitters_) {
            if (glm::distance(other.at, emitter.at) <= 1e-3)
                commands_.emplace_back(WaveCommand(PlaceEmitter{other}));
        }
    }

    ReplaceObstacles obstacles_;
    bool has_obstacles_ = false;
    std::vector<Emitter> emitters_;
    std::vector<Command> commands_;
};

}  // namespace

bool needs_restart(const Level& from, const Level& to) {
    const Difference difference = difference_between(from, to);
    const auto can_come = [](const DocumentEntry* entry) {
        return comes_and_goes(entry) || entry->table == "flock";
    };
    return !std::ranges::all_of(difference.removed, comes_and_goes) ||
           !std::ranges::all_of(difference.added, can_come);
}

std::vector<Command> commands_between(const Level& from, const Level& to, const Simulation& simulation) {
    if (from.entries == to.entries && from.params.generated_rocks == to.params.generated_rocks) return {};
    const Difference difference = difference_between(from, to);
    const auto commands_for = [&](const DocumentEntry* entry) {
        return commands_of(as_parsed(*entry), to.params, simulation.world());
    };
    LiveChanges changes(simulation);
    for (const DocumentEntry* entry : difference.removed) {
        for (const Command& command : commands_for(entry)) changes.take_back(command);
    }
    if (from.params.generated_rocks != to.params.generated_rocks) {
        for (const Rock& rock : simulation.origin().world.obstacles.rocks())
            to.params.generated_rocks ? changes.add(AddRock{rock}) : changes.take_back(AddRock{rock});
    }
    for (const DocumentEntry* entry : difference.added) {
        for (const Command& command : commands_for(entry)) changes.add(command);
    }
    return changes.finish();
}

}  // namespace throng::ui
