// The file is a Header, then one Zstandard frame that holds the scenario, the state and the recording.
#include "io/snapshot.hpp"

#include <zstd.h>

#include <array>
#include <cstring>

#include "core/error.hpp"
#include "core/machine.hpp"
#include "io/files.hpp"
#include "io/format1/format1.hpp"
#include "sim/validate.hpp"

namespace throng {
namespace {

constexpr std::array<char, 8> kSnapshotMagic{'\x89', 'T', 'H', 'R', 'O', 'N', 'G', '\n'};
constexpr size_t kLargestSnapshot = size_t{16} << 30U;  // bytes, packed or not

struct SnapshotHeader {
    std::array<char, 8> magic = kSnapshotMagic;
    uint64_t format = kSnapshotFormat;
    uint64_t checksum = 0;  ///< of all that follows
};

struct SnapshotContents {
    Scenario scenario;  ///< with its state and its recording

    void transfer(Archive& archive) {
        archive("scenario", scenario, "state", scenario.saved_state, "recording", scenario.recording);
    }
};

uint64_t checksum_of(std::string_view packed) {
    const uint64_t size = packed.size();
    return hash_bytes(packed, hash_bytes({reinterpret_cast<const char*>(&size), sizeof size}, 0));
}

void write_snapshot(const std::string& plain, const std::string& path) {
    std::string packed(ZSTD_compressBound(plain.size()), '\0');
    const size_t size = ZSTD_compress(packed.data(), packed.size(), plain.data(), plain.size(), 1);
    if (ZSTD_isError(size))
        throw std::runtime_error(fmt::format("cannot write {}: {}", path, ZSTD_getErrorName(size)));
    packed.resize(size);
    const SnapshotHeader header{.checksum = checksum_of(packed)};
    replace_file(path, packed.insert(0, reinterpret_cast<const char*>(&header), sizeof header));
}

}  // namespace

UnpackedSnapshot unpack_snapshot(std::string bytes) {
    SnapshotHeader header;
    if (bytes.size() < sizeof header) throw InputError("the snapshot is cut short");
    std::memcpy(&header, bytes.data(), sizeof header);
    if (header.format > kSnapshotFormat) {
        throw InputError("the snapshot is of format {}, from a newer Throng; this one reads up to format {}",
                         header.format, kSnapshotFormat);
    }
    bytes.erase(0, sizeof header);
    const unsigned long long size = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
    if (header.format == 0 || checksum_of(bytes) != header.checksum || size > kLargestSnapshot) {
        throw InputError("the snapshot is damaged or cut short: its checksum is wrong");
    }
    // It is held unpacked, then as a scenario, and then as a running simulation.
    if (const uint64_t free = available_memory_bytes(); 3 * size > free) {
        throw InputError("the snapshot needs about {:.0f} MB of memory, and {:.0f} MB are free",
                         3.0 * size / kBytesPerMegabyte, 1.0 * free / kBytesPerMegabyte);
    }
    std::string plain(size, '\0');
    if (ZSTD_decompress(plain.data(), plain.size(), bytes.data(), bytes.size()) != size)
        throw InputError("the snapshot is damaged: it does not unpack");
    return {header.format, std::move(plain)};
}

std::string snapshot_contents(Scenario origin, std::string state, Recording recording) {
    SnapshotContents contents{std::move(origin)};
    contents.scenario.saved_state = std::move(state);
    contents.scenario.recording = std::move(recording);
    return bytes_of(contents);
}

Scenario scenario_in_snapshot(UnpackedSnapshot snapshot) {
    SnapshotContents contents;
    refuse_damage([&] {
        if (snapshot.format == 1) snapshot.contents = format1::transcode(snapshot.contents);
        warn_of_unknown(restore(contents, snapshot.contents), contents.scenario.warnings);
        validate(contents.scenario.recording);
    });
    return std::move(contents.scenario);
}

void save_snapshot(Simulation& simulation, const std::string& path) {
    write_snapshot(snapshot_contents(simulation.origin(), bytes_of(simulation), {}), path);
}

void save_recording(const Scenario& origin, const Recording& recording, const std::string& path) {
    Recording whole = recording;
    if (!origin.overrides.changes.empty())
        whole.commands.insert(whole.commands.begin(), {0, origin.overrides});
    write_snapshot(snapshot_contents(origin, origin.saved_state, whole), path);
}

bool is_snapshot(std::string_view start) {
    return start.starts_with(std::string_view(kSnapshotMagic.data(), kSnapshotMagic.size()));
}

Scenario load_snapshot(const std::string& path) {
    std::string bytes = read_whole(path, kLargestSnapshot);
    Scenario scenario;
    blame(path, [&] { scenario = scenario_in_snapshot(unpack_snapshot(std::move(bytes))); });
    return scenario;
}

}  // namespace throng
