// Which thread works where. Handing data from one core to another can cost more than the work on it, so every
// stage deals out the same list of districts, and each thread finds its lanes and their vehicles in its own
// cache. No result depends on this.
#pragma once

#include "traffic/state/vehicles.hpp"

namespace throng::driving {

/// The slots that the vector pass works on together. They take their turns together too, so that the scalar
/// work on them shares its cache lines.
constexpr uint32_t kGroupSize = 256;

/// A district is a group of slots, and the clusters round which its vehicles were when they got those.
class Districts {
public:
    /// For when the slots have been renumbered.
    void clear() { homes_.clear(); }
    /// Takes in the groups that are new.
    void update(const Layout& layout, const Vehicles& vehicles);

    /// By district: its group's first slot.
    std::span<const Slot> firsts() const { return firsts_; }
    /// By district: where its clusters begin in Layout::approaches; and then the end of those.
    std::span<const uint32_t> borders() const { return borders_; }

private:
    std::vector<std::pair<uint32_t, Slot>> homes_;  ///< an approach and a first slot for each group, in order
    std::vector<Slot> firsts_;
    std::vector<uint32_t> borders_;
};

}  // namespace throng::driving
