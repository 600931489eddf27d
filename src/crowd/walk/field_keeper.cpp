#include "crowd/walk/field_keeper.hpp"

#include <utility>

#include "core/error.hpp"
#include "world/validate.hpp"

namespace throng::crowd {
namespace {

/// The simulated time allowed for new fields. A slow processor marches about twice as fast.
constexpr double kNodesPerSecond = 2e6;
constexpr double kLeastDraftSeconds = 0.1;

}  // namespace

Recipe::Recipe(const World& world, const WalkerParams& params)
    : rocks(world.obstacles.rocks().begin(), world.obstacles.rocks().end()),
      walls(world.obstacles.placed_walls().begin(), world.obstacles.placed_walls().end()),
      radius(params.radius) {}

FieldKeeper::FieldKeeper(const World& world, const WalkerParams& params, const Errands& errands,
                         Messages& warnings)
    : errands_(errands), cell_(params.field_cell) {
    if (errands.goals_of_field.empty()) return;
    current_ = {world, params};
    fields_ = prepare(world, current_);
    fields_->march();
    const std::string coarse =
        fields_->cell() == cell_
            ? ""
            : fmt::format(
                  "the walkers' ground is too large for walkers.field_cell = {:.3g}, so routes are found on "
                  "cells of {:.2f} m and miss gaps under about {:.1f} m",
                  cell_, fields_->cell(),
                  std::max(2.5 * fields_->cell(), 2 * params.radius + fields_->cell()));
    if (!fields_->dead_ends().empty())
        throw InputError("{}{}{}", fields_->dead_ends().front(), coarse.empty() ? "" : "; ", coarse);
    if (!coarse.empty()) warnings.push_back(coarse);
}

void FieldKeeper::update(const World& world, const WalkerParams& params, double dt, Messages& warnings) {
    if (!fields_) return;
    if (std::exchange(stale_, false)) {
        fields_ = prepare(world, current_);
        fields_->march();
    }
    if (coming_) {
        if (!draft_) begin(world);
        if (--steps_left_ > 0) return;
        drafted_.get();
        fields_ = std::move(draft_);
        current_ = *std::exchange(coming_, std::nullopt);
        warnings.insert(warnings.end(), fields_->dead_ends().begin(), fields_->dead_ends().end());
    }
    const uint64_t revision = world.obstacles.revision();
    if (std::exchange(revision_, revision) == revision && params.radius == current_.radius) return;
    Recipe wanted(world, params);
    if (wanted == current_) return;
    coming_ = std::move(wanted);
    begin(world);
    steps_left_ =
        std::llround((kLeastDraftSeconds + static_cast<double>(draft_->size()) / kNodesPerSecond) / dt);
}

void FieldKeeper::transfer(Archive& archive) {
    const Recipe before = archive.is_restoring() ? current_ : Recipe();
    archive("current", current_, "coming", coming_, "steps_left", steps_left_);
    if (!archive.is_restoring()) return;
    for (const Recipe& recipe : {current_, coming_.value_or(current_)}) {
        validate_each(recipe.rocks);
        validate_each(recipe.walls);
        Expect("a distance field").within(fields_ ? 0.01 : 0, 10, recipe.radius);
    }
    Expect("a distance field").up_to(1e12, steps_left_);
    stale_ = stale_ || current_ != before;
    revision_.reset();
    worker_ = {};
    draft_.reset();
}

std::unique_ptr<DistanceFields> FieldKeeper::prepare(World world, const Recipe& recipe) const {
    world.obstacles.replace(recipe.rocks, recipe.walls);
    return std::make_unique<DistanceFields>(std::move(world), errands_, recipe.radius, cell_);
}

void FieldKeeper::begin(const World& world) {
    draft_ = prepare(world, *coming_);
    std::packaged_task<void(std::stop_token)> task(
        [&fields = *draft_](const std::stop_token& stop) { fields.march(stop); });
    drafted_ = task.get_future();
    worker_ = std::jthread(std::move(task));
}

}  // namespace throng::crowd
