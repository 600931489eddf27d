// The readers that are fuzzed.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/random.hpp"

namespace throng::fuzz {

struct Target {
    std::string_view name;
    /// May throw InputError, and nothing else.
    void (*run)(std::string_view input);
    void (*mutate)(std::string& input, Random& random);
    /// Sound inputs to start from.
    std::vector<std::string> (*seeds)();
};

std::span<const Target> all_targets();

}  // namespace throng::fuzz
