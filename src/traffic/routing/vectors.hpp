// The compiler's own 128-bit vectors. Every processor has that width, and the route search gains next to
// nothing from more, so it needs no copy for each instruction set.
#pragma once

#include <cstdint>

namespace throng::driving::vec128 {

using Shorts = int16_t __attribute__((vector_size(16)));
using Ints = int32_t __attribute__((vector_size(16)));
using Floats = float __attribute__((vector_size(16)));

/// Element by element; `b` where either is NaN.
template <class Vector>
Vector max(Vector a, Vector b) {
    return a > b ? a : b;
}

template <class Vector>
Vector min(Vector a, Vector b) {
    return a < b ? a : b;
}

}  // namespace throng::driving::vec128
