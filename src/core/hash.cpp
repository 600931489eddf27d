#include "core/hash.hpp"

#include <xxhash.h>

namespace throng {

void Hasher::add_bytes(const void* bytes, size_t size) {
    value_ = XXH3_64bits_withSeed(bytes, size, value_);
}

}  // namespace throng
