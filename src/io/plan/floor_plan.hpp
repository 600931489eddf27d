// A floor plan in DXF or WKT, as the entries of a scenario.
#pragma once

#include "core/report.hpp"
#include "io/file_kind.hpp"
#include "io/scenario/document.hpp"

namespace throng {

struct FloorPlan {
    Box bounds;
    std::vector<DocumentEntry> entries;  ///< walls, buildings and goals
    std::vector<DocumentEntry> crowds;
    Messages warnings;
};

/// `unit` is the metres in one unit of the file, or 0 to go by the file. Throws InputError, naming the file.
FloorPlan read_floor_plan(const std::string& path, FileKind kind, double unit);

}  // namespace throng
