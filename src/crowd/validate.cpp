#include "crowd/validate.hpp"

#include <utility>

#include "core/validate.hpp"
#include "crowd/town/signposts.hpp"
#include "crowd/walk/columns.hpp"

namespace throng::crowd {
namespace {

constexpr Expect kSavedCrowd("a crowd");
constexpr Expect kSavedAgent("a boid or a walker");

void validate_layout(const Population& population) {
    const RowLayout& layout = population.rows.layout();
    kSavedCrowd.within(1, std::min(population.frame.size.y, 1 << 20), layout.rows);
    kSavedCrowd.within(1, 0x1p29, layout.range);
    kSavedCrowd.within(0, 29, layout.cell_bits);
    const double rows_covered = static_cast<double>(layout.rows_per_unit) * population.frame.size.y;
    kSavedCrowd.within(layout.rows - 1, layout.rows + 0.5, rows_covered);
    kSavedCrowd.within(0, kFurthestSaved, population.range);
    kSavedCrowd.within(0, 2 * Traits::kLargestFactor, population.fastest, population.wariest);
}

void validate_order(const Population& population) {
    const Rows& rows = population.rows;
    const Agents& agents = population.now;
    kSavedCrowd.that(rows.covers(population.frame, agents));
    std::pair before(0, 0);
    for (size_t i = 0; i < agents.count; ++i) {
        const Spot sorted(rows.sorted_x(agents)[i], rows.sorted_y(agents)[i]);
        kSavedAgent.below(population.frame.size.x, sorted.x);
        kSavedAgent.below(population.frame.size.y, sorted.y);
        kSavedAgent.up_to(rows.drift(), agents.x[i] - sorted.x, agents.y[i] - sorted.y);
        const std::pair cell(rows.row_of(sorted.y), rows.cell_start(sorted.x));
        kSavedCrowd.that(std::exchange(before, cell) <= cell);
    }
}

}  // namespace

void validate(const Population& population) {
    validate_layout(population);
    const Agents& agents = population.now;
    kSavedCrowd.below(agents.x.size(), agents.count);
    const auto ends_in_zeros = [&](const auto& column) {
        kSavedCrowd.that(std::ranges::count(std::span(column).subspan(agents.count), 0) == Agents::kPadding);
    };
    for_each_column(ends_in_zeros, agents);
    for (size_t i = 0; i < agents.count; ++i) {
        kSavedAgent.below(population.frame.size.x, agents.x[i]);
        kSavedAgent.below(population.frame.size.y, agents.y[i]);
        kSavedAgent.below(population.next_id, agents.id[i]);
        kSavedAgent.up_to(1e4, agents.vx[i], agents.vy[i]);
    }
    validate_order(population);
}

void validate(const Population& population, const Outlook& outlook, const Tally& tally, int asked) {
    // Tables are kept by id, and few ids go to agents that never take a step.
    constexpr uint64_t kMostIdleIds = 1U << 26U;
    kSavedCrowd.that(asked >= 0 && population.next_id <= population.now.count + tally.updates + kMostIdleIds);
    kSavedCrowd.within(0, kFurthestSaved, outlook.radius, outlook.reach, outlook.longest_step);
    std::vector<bool> is_taken(population.next_id);
    for (const int32_t id : std::span(population.now.id).first(population.now.count)) {
        kSavedAgent.that(!is_taken[id]);
        is_taken[id] = true;
    }
}

void validate_walkers(const Agents& walkers, size_t crowds, size_t stages, size_t crossings,
                      const Floors* floors) {
    for (size_t i = 0; i < walkers.count; ++i) {
        const int32_t plan = walkers.extra[kPlan][i];
        if (kParty.of(plan) != kLoner) kSavedAgent.below(crowds + 1, kParty.of(plan));
        if (kHasGoal.of(plan))
            kSavedAgent.that(kParty.of(plan) != 0 && static_cast<size_t>(walkers.extra[kStage][i]) < stages);
        if (walkers.extra.size() > kLevel)
            kSavedAgent.within(kStorey * (floors ? floors->lowest() : INT8_MIN),
                               kStorey * (floors ? floors->highest() : INT8_MAX), walkers.extra[kLevel][i]);
        if (walkers.extra.size() > kStreet)
            kSavedAgent.below(crossings + 1, kCrossing.of(walkers.extra[kStreet][i]));
        kSavedAgent.below(kRoutes, kRoute.of(walkers.extra[kPlan][i]));
        kSavedAgent.within(0, 1e20, float_in(walkers.extra[kWalked][i]), float_in(walkers.extra[kStood][i]));
        kSavedAgent.within(kGone, 0x1p30, walkers.extra[kAimX][i], walkers.extra[kAimY][i]);
    }
}

void validate_strollers(const Agents& walkers, FunctionRef<bool(uint32_t)> is_link) {
    for (size_t i = 0; i < walkers.count; ++i) {
        if (kParty.of(walkers.extra[kPlan][i]) != 0) continue;
        kSavedAgent.that(is_link(walkers.extra[kLink][i]));
    }
}

}  // namespace throng::crowd
