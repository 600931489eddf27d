// Finds where bodies could touch with no Conflict to keep them apart, and mends the layout there.
#pragma once

#include <vector>

#include "world/road_builder/draft.hpp"

namespace throng {

/// A lane of a link, or a movement of a junction.
struct Part {
    uint32_t owner = kNone;
    uint32_t way = 0;  ///< a lane's direction
    uint32_t index = 0;
    bool is_movement = false;

    bool operator==(const Part&) const = default;
};

/// The worst contact between two parts. A part that bends too tightly clashes with itself.
struct Clash {
    std::array<Part, 2> parts;  ///< a movement comes before a lane
    std::array<Point, 2> at{};
    float clearance = 0;  ///< of two small bodies; if that is not below 0, only large ones touch
    std::array<bool, 2> large_hits_small{};
};

class Audit {
public:
    /// Looks again at all that has changed in the draft, and returns the clashes of small bodies.
    std::vector<Clash> update(Draft& draft);
    /// Once small bodies are clear: bars the large classes from a part of each clash that is left.
    void bar_large_bodies(Draft& draft) const;

private:
    /// Drops the clashes of these links and sites.
    void forget(const Draft& draft, std::span<const uint32_t> links, std::span<const uint32_t> sites);

    std::vector<Clash> clashes_;
};

/// Changes the draft to clear the clashes, more drastically each time that a street or junction comes up
/// again.
void mend(Draft& draft, std::span<const Clash> clashes, ImportReport& report);

/// Which of two links gives way to the other's needs.
uint32_t lesser_link(const Draft& draft, uint32_t a, uint32_t b);

}  // namespace throng
