#include "sim/tuning.hpp"

#include <algorithm>
#include <utility>

namespace throng {
namespace {

/// Whether both are a `Kind` that is about the same junction or road.
template <class Kind>
bool same_target(const Command& a, const Command& b, uint32_t Kind::* target) {
    const Kind* first = command_as<Kind>(a);
    const Kind* second = command_as<Kind>(b);
    return first && second && first->*target == second->*target;
}

template <class Item, class Key>
void erase_all(std::vector<Item>& items, std::vector<Item> unwanted, Key key_of) {
    std::ranges::sort(unwanted, {}, key_of);
    std::erase_if(
        items, [&](const Item& it) { return std::ranges::binary_search(unwanted, key_of(it), {}, key_of); });
}

}  // namespace

bool supersedes(const Command& later, const Command& earlier) {
    return same_target(later, earlier, &SetJunction::junction) ||
           same_target(later, earlier, &SetSpeedLimit::road) || same_target(later, earlier, &CloseRoad::road);
}

Tuning::Tuning(const Scenario& origin)
    : params_(origin.params),
      flocks_(origin.boids.flocks),
      emitters_(origin.waves.emitters),
      events_(origin.events) {
    uint32_t next_boid = 0;
    for (const PlaceBoids& flock : flocks_) {
        first_boids_.push_back(std::exchange(next_boid, next_boid + flock.count));
        placed_boids_.push_back(flock.count);
    }
}

void Tuning::transfer(Archive& archive) {
    archive("params", params_, "flocks", flocks_, "emitters", emitters_, "events", events_);
    archive.column("first_boids", first_boids_, flocks_.size(), uint32_t{0});
    archive.column("placed_boids", placed_boids_, flocks_.size(), UINT32_MAX);
}

void Tuning::note(const Command& command, uint32_t next_boid) {
    if (const auto* flock = command_as<PlaceBoids>(command)) {
        flocks_.push_back(*flock);
        first_boids_.push_back(next_boid);
        placed_boids_.push_back(flock->count);
    } else if (const auto* placed = command_as<PlaceEmitter>(command)) {
        emitters_.push_back(placed->emitter);
    } else if (const auto* erase = command_as<EraseEmitters>(command)) {
        std::erase_if(emitters_, [&](const Emitter& emitter) {
            return glm::distance(emitter.at, erase->centre) <= erase->radius;
        });
    } else if (command_as<PlaceLizard>(command) || supersedes(command, command)) {
        keep_from_start(command);
    }
}

void Tuning::keep_from_start(const Command& command) {
    std::erase_if(events_, [&](const Event& event) {
        return event.time <= params_.begin && supersedes(command, event.command);
    });
    if (const auto* set = command_as<SetJunction>(command); set && set->as_mapped) return;
    events_.insert(std::ranges::upper_bound(events_, params_.begin, {}, &Event::time), {0, command});
}

void Tuning::note_erased_boids(std::span<const uint32_t> ids) {
    for (const uint32_t id : ids) {
        size_t flock = flocks_.size();
        const auto holds_it = [&](size_t i) {
            return flocks_[i].count > 0 && id >= first_boids_[i] && id - first_boids_[i] < placed_boids_[i];
        };
        while (flock > 0 && !holds_it(flock - 1)) --flock;
        if (flock > 0) {
            --flocks_[flock - 1].count;
        } else {
            params_.boids.count = std::max(0, params_.boids.count - 1);
        }
    }
}

void Tuning::note_erased_lizards(size_t count, std::span<const Point> homes) {
    for (const Point home : homes) {
        const auto found = std::ranges::find_if(events_, [&](const Event& event) {
            const auto* placed = command_as<PlaceLizard>(event.command);
            return placed && placed->at == home && event.time <= params_.begin;
        });
        if (found != events_.end()) events_.erase(found);
    }
    params_.lizards.count = std::max(0, params_.lizards.count - static_cast<int>(count - homes.size()));
}

Scenario Tuning::applied_to(Scenario origin, const Obstacles& obstacles) const {
    origin.params = params_;
    origin.boids.flocks = flocks_;
    std::erase_if(origin.boids.flocks, [](const PlaceBoids& flock) { return flock.count == 0; });
    origin.waves.emitters = emitters_;
    origin.events = events_;
    origin.saved_state.clear();
    origin.overrides = {};
    origin.recording = {};
    origin.warnings.clear();
    keep_obstacles(origin, obstacles);
    return origin;
}

/// Leaves out what the generator and the script will bring again.
void Tuning::keep_obstacles(Scenario& scenario, const Obstacles& obstacles) const {
    scenario.rocks.assign(obstacles.rocks().begin(), obstacles.rocks().end());
    scenario.walls.assign(obstacles.placed_walls().begin(), obstacles.placed_walls().end());
    std::vector<Rock> scripted_rocks;
    std::vector<Wall> scripted_walls;
    for (const Event& event : events_) {
        if (const auto* added = command_as<AddRock>(event.command)) scripted_rocks.push_back(added->rock);
        if (const auto* added = command_as<AddWall>(event.command))
            std::ranges::copy(walls_along(added->points, added->surface), std::back_inserter(scripted_walls));
    }
    erase_all(scenario.rocks, std::move(scripted_rocks),
              [](const Rock& it) { return std::tuple(it.at.x, it.at.y, it.radius, it.orientation); });
    erase_all(scenario.walls, std::move(scripted_walls), [](const Wall& it) {
        return std::tuple(it.a.x, it.a.y, it.b.x, it.b.y, it.surface.absorption, it.surface.transmission);
    });
    // Generated obstacles come first, for as long as none of them has been erased.
    const auto leads = [](const auto& generated, const auto& all) {
        return std::ranges::mismatch(generated, all).in1 == generated.end();
    };
    const Obstacles& generated = scenario.world.obstacles;
    if (!leads(generated.rocks(), scenario.rocks) || !leads(generated.placed_walls(), scenario.walls)) {
        scenario.params.generated_rocks = false;
    }
    if (!scenario.params.generated_rocks) return;
    scenario.rocks.erase(scenario.rocks.begin(), scenario.rocks.begin() + std::ssize(generated.rocks()));
    scenario.walls.erase(scenario.walls.begin(),
                         scenario.walls.begin() + std::ssize(generated.placed_walls()));
}

}  // namespace throng
