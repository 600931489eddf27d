#include "core/machine.hpp"

#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <optional>

#include "core/text.hpp"

namespace throng {
namespace {

/// What follows `label`, and any colon, on the first line of the file that starts with it.
std::string labelled(const char* path, std::string_view label) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        if (!line.starts_with(label)) continue;
        const std::string_view rest = trimmed(std::string_view(line).substr(label.size()));
        return std::string(trimmed(rest.substr(rest.starts_with(':') ? 1 : 0)));
    }
    return "";
}

std::optional<uint64_t> labelled_bytes(const char* path, std::string_view label) {
    const std::string text = labelled(path, label);
    const std::optional<double> number = parse_number(text.substr(0, text.find(' ')));
    if (!number) return std::nullopt;
    return static_cast<uint64_t>(*number) * (text.ends_with("kB") ? 1024 : 1);
}

uint64_t left_of_limit(uint64_t limit, uint64_t used) {
    return limit - std::min(limit, used);
}

}  // namespace

uint64_t resident_memory_bytes() {
    return labelled_bytes("/proc/self/status", "VmRSS").value_or(0);
}

uint64_t peak_memory_bytes() {
    if (const auto peak = labelled_bytes("/proc/self/status", "VmHWM")) return *peak;
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<uint64_t>(usage.ru_maxrss) * 1024;
}

void return_freed_memory() {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

void reset_peak_memory() {
    return_freed_memory();
    std::ofstream("/proc/self/clear_refs") << "5";
}

uint64_t available_memory_bytes() {
    uint64_t available = labelled_bytes("/proc/meminfo", "MemAvailable").value_or(UINT64_MAX);
    if (const auto limit = labelled_bytes("/sys/fs/cgroup/memory.max", "")) {
        available = std::min(
            available,
            left_of_limit(*limit, labelled_bytes("/sys/fs/cgroup/memory.stat", "anon ").value_or(0)));
    }
    if (rlimit space{}; getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY) {
        available = std::min(
            available,
            left_of_limit(space.rlim_cur, labelled_bytes("/proc/self/status", "VmSize").value_or(0)));
    }
    return available;
}

std::string processor_name() {
    const std::string name = labelled("/proc/cpuinfo", "model name");
    return name.empty() ? "unknown processor" : name;
}

}  // namespace throng
