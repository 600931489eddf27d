// A conflict is found for the largest bodies, at stations 2 m apart. A car needs only a part of it.
#pragma once

#include <limits>

#include "world/road_builder/band.hpp"
#include "world/road_network.hpp"

namespace throng {

/// Where a small body on one band can touch any body on another.
class SmallReach {
public:
    /// `own` is the place of the one band in the contact.
    void add(const Contact& contact, size_t own, size_t other_size);
    Trim trim(Stretch stretch, const Band& own, const Band& other) const;

private:
    float last_free(float from, float toward, const Band& own, const Band& other) const;

    float low_ = std::numeric_limits<float>::infinity();
    float high_ = -std::numeric_limits<float>::infinity();
    float widest_ = 0;  ///< of the other band, where they touch
};

}  // namespace throng
