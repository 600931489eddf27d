#include "core/archive.hpp"

#include <xxhash.h>

#include <cstring>
#include <stdexcept>

#include "core/error.hpp"

namespace throng {

void Archive::report_padding(const char* where) {
    throw std::logic_error(fmt::format("a struct with padding needs a transfer member: {}", where));
}

size_t Archive::count(size_t present, size_t item_size) {
    uint64_t number = present;
    bytes(&number, sizeof number);
    if (is_restoring() && number > unread_.size() / item_size) throw InputError("the saved state ends early");
    return number;
}

size_t Archive::choice(size_t present, size_t choices) {
    auto index = static_cast<uint8_t>(present);
    bytes(&index, sizeof index);
    if (index >= choices) throw InputError("the saved state holds an item of an unknown kind");
    return index;
}

void Archive::bytes(void* data, size_t size) {
    if (size == 0) return;
    switch (mode_) {
        case Mode::Hash: hash_ = XXH3_64bits_withSeed(data, size, hash_); break;
        case Mode::Save: saved_.append(static_cast<const char*>(data), size); break;
        case Mode::Restore:
            if (size > unread_.size()) throw InputError("the saved state ends early");
            std::memcpy(data, unread_.data(), size);
            unread_.remove_prefix(size);
            break;
    }
}

}  // namespace throng
