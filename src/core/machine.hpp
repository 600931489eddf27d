// The machine that the program runs on, and how much of it the program takes.
#pragma once

#include <cstdint>
#include <string>

namespace throng {

constexpr double kBytesPerMegabyte = 1 << 20U;

uint64_t resident_memory_bytes();
/// The most that was resident, since the start or since reset_peak_memory().
uint64_t peak_memory_bytes();
/// Also hands back to the system what has been freed, so that the new peak is not the old one's leftovers.
void reset_peak_memory();
/// How much more the process can take: the least that the machine, its control group and `ulimit -v` allow.
uint64_t available_memory_bytes();

std::string processor_name();

/// A draft is millions of small blocks, whose memory the allocator would keep beside the network's large
/// arrays.
void return_freed_memory();

}  // namespace throng
