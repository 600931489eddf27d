#include "core/large_vector.hpp"

#include <numeric>

#include "support/catch.hpp"

namespace throng::test {

TEST_CASE("a large vector keeps its values, on whole cache lines, as it grows through every kind of memory") {
    LargeVector<uint32_t> values;
    for (size_t size = 1; size < 1'000'000; size *= 3) {
        const size_t before = values.size();
        values.resize(size);
        std::iota(values.begin() + static_cast<ptrdiff_t>(before), values.end(), before);
        CAPTURE(size);
        CHECK(reinterpret_cast<uintptr_t>(values.data()) % 64 == 0);
        CHECK(std::accumulate(values.begin(), values.end(), size_t{0}) == size * (size - 1) / 2);
    }
}

}  // namespace throng::test
