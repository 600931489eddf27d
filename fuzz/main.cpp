// throng_fuzz --target=NAME --seeds=FOLDER [libFuzzer's flags and folders]; `./dev fuzz` runs it.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <span>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "fuzz/targets.hpp"
#include "io/files.hpp"

namespace {

const throng::fuzz::Target* chosen_target = nullptr;

/// libFuzzer passes over the arguments that begin with two dashes.
std::string_view option_in(std::span<char*> arguments, std::string_view prefix) {
    for (const std::string_view argument : arguments) {
        if (argument.starts_with(prefix)) return argument.substr(prefix.size());
    }
    return {};
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer declares these.

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
    using namespace throng;
    const std::span arguments(*argv, static_cast<size_t>(*argc));
    const std::span targets = fuzz::all_targets();
    const auto found = std::ranges::find(targets, option_in(arguments, "--target="), &fuzz::Target::name);
    if (found == targets.end()) {
        fmt::print(stderr, "The targets are scenario, osm, sumo, snapshot, recording and format1.\n");
        std::exit(2);
    }
    chosen_target = &*found;
    if (const std::filesystem::path folder = option_in(arguments, "--seeds="); !folder.empty()) {
        std::filesystem::create_directories(folder);
        int number = 0;
        for (const std::string& seed : found->seeds())
            replace_file(folder / fmt::format("seed-{}", ++number), seed);
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    try {
        throng::with_threads(1, [&] { chosen_target->run({reinterpret_cast<const char*>(data), size}); });
    } catch (const throng::InputError&) {
        return -1;  // the one failure that bad input may cause; -1 keeps it from being mutated further
    }
    return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most, unsigned seed) {
    std::string bytes(data, data + size);
    throng::Random random(seed, "mutation");
    chosen_target->mutate(bytes, random);
    return bytes.copy(reinterpret_cast<char*>(data), most);
}

// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
