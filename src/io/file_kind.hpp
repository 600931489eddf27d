#pragma once

#include <cstdint>
#include <string>

namespace throng {

enum class FileKind : uint8_t { Scenario, Osm, SumoNetwork, SumoScenario, Snapshot, Dxf, Wkt };

/// By content. Throws InputError if the file is missing or empty, or is plainly something else.
FileKind kind_of_file(const std::string& path);

}  // namespace throng
