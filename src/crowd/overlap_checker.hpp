// The invariants of a population, checked in doubles and without its rows or its kernels.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/report.hpp"
#include "crowd/floors.hpp"
#include "crowd/population.hpp"

namespace throng::crowd {

struct Promises {
    std::string_view kind;  ///< "boid" or "walker"
    double radius = 0;
    bool apart = false;     ///< they keep clear of each other
    bool grounded = false;  ///< and of walls and rocks
};

/// For walkers, who are not all on the ground.
struct Heights {
    const Floors* floors = nullptr;
    const int32_t* levels = nullptr;  ///< by agent
};

/// Remembers where everyone was at the last check. A step may neither make an overlap nor deepen one. It is
/// judged by the radius and the obstacles that it was taken with: an overlap that was there already under
/// those came from a change, and is let be.
class OverlapChecker {
public:
    OverlapChecker() = default;
    /// For a population that was just placed, and so has no overlap unless the radius or the obstacles
    /// change.
    OverlapChecker(const World& world, const Promises& promises)
        : obstacles_(world.obstacles), promises_(promises), is_as_placed_(true) {}

    /// Before each move.
    void note_step(const World& world, const Population& population, const Promises& promises);
    /// `steps` counts the steps that the population has taken.
    void check(const World& world, const Population& population, uint64_t steps, Messages& violations,
               Heights heights = {});
    /// Reports each agent that a vehicle on its `layer_of(index)` touches, unless it has lain under one since
    /// it was placed or the radius changed. Call this before `check`.
    void check_vehicles(const Population& population, std::span<const Body> vehicles,
                        FunctionRef<int(size_t)> layer_of, Messages& violations);

private:
    std::optional<Obstacles> obstacles_;  ///< none before the first step after a restore
    Promises promises_;
    uint32_t first_unmoved_ = UINT32_MAX;  ///< the ids from here on were added after the last move
    bool is_as_placed_ = false;
    bool has_grown_ = false;  ///< the radius, since the last check of vehicles

    std::vector<std::optional<Point>> seen_;  ///< by id
    std::vector<bool> trapped_;               ///< by id
    std::vector<int32_t> under_vehicles_;     ///< the ids that are let be, in order
    std::optional<uint64_t> steps_;
};

}  // namespace throng::crowd
