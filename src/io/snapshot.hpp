// Snapshots and recordings: a scenario with its world, and a state or a run, in one versioned, checksummed
// and compressed file.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sim/timeline.hpp"

namespace throng {

constexpr uint64_t kSnapshotFormat = 2;

struct UnpackedSnapshot {
    uint64_t format = kSnapshotFormat;
    std::string contents;
};

/// Both replace the file in one move, so that a failure leaves the old one whole.
void save_snapshot(Simulation& simulation, const std::string& path);
void save_recording(const Scenario& origin, const Recording& recording, const std::string& path);

/// What such a file holds, before it is packed. `state` is empty for a run that has not begun.
std::string snapshot_contents(Scenario origin, std::string state, Recording recording);
/// Throws InputError if they are damaged. A damaged state is refused by the Simulation that restores it.
Scenario scenario_in_snapshot(UnpackedSnapshot snapshot);
/// From the bytes of a file. Throws InputError if it is damaged or of a newer format.
UnpackedSnapshot unpack_snapshot(std::string bytes);

/// By the first bytes of a file.
bool is_snapshot(std::string_view start);

/// Reads a snapshot or a recording. Throws InputError if it is damaged or of a newer format.
Scenario load_snapshot(const std::string& path);

}  // namespace throng
