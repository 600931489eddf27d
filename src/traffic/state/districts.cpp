#include "traffic/state/districts.hpp"

#include "core/parallel.hpp"

namespace throng::driving {
namespace {

/// The approach of the group's middle vehicle, or of the next that is on the road.
uint32_t home_of(const Layout& layout, const Vehicles& vehicles, Slot first) {
    const uint32_t count = std::min(kGroupSize, vehicles.used - first);
    for (uint32_t i = count / 2; i < count / 2 + count; ++i) {
        const uint32_t lane = vehicles[first + i % count].lane;
        if (lane != kNone) return layout.lanes[lane].approach;
    }
    return 0;
}

}  // namespace

void Districts::update(const Layout& layout, const Vehicles& vehicles) {
    const size_t groups = chunk_count(vehicles.used, kGroupSize);
    if (groups == homes_.size()) return;
    if (groups < homes_.size()) homes_.clear();
    const ptrdiff_t known = std::ssize(homes_);
    for (Slot first = known * kGroupSize; first < vehicles.used; first += kGroupSize)
        homes_.emplace_back(home_of(layout, vehicles, first), first);
    std::sort(homes_.begin() + known, homes_.end());
    std::ranges::inplace_merge(homes_, homes_.begin() + known);

    firsts_.resize(groups);
    std::ranges::transform(homes_, firsts_.begin(), [](const auto& home) { return home.second; });
    borders_.assign(1, 0);
    for (size_t i = 1; i < groups; ++i) {
        const uint32_t between = (homes_[i - 1].first + homes_[i].first) / 2;
        borders_.push_back(between == 0 ? 0 : layout.cluster_starts[layout.approaches[between].cluster]);
    }
    borders_.push_back(layout.approaches.size());
}

}  // namespace throng::driving
