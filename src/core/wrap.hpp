// Places in a world whose opposite edges are joined.
#pragma once

#include "core/vec.hpp"

namespace throng {

/// The copy of `p` that lies within `bounds`, up to rounding.
inline Point wrapped_into(const Box& bounds, Point p) {
    return bounds.contains(p) ? p : p - bounds.size() * glm::floor((p - bounds.min) / bounds.size());
}

}  // namespace throng
