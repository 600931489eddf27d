// What a scenario asks to have measured on the roads.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "core/archive.hpp"

namespace throng {

enum class DetectorKind : uint8_t {
    Loop,      ///< counts the vehicles that pass one place on each of its lanes
    LaneArea,  ///< watches a stretch of lanes that follow each other
    EdgeData   ///< sums over whole roads
};

struct Detector {
    std::string id;
    DetectorKind kind = DetectorKind::Loop;
    /// A loop's lie side by side, and a lane area's in the order of driving. Edge data covers the roads of
    /// these, or all roads if there are none.
    std::vector<uint32_t> lanes;
    float position = 0;      ///< m along the first lane
    float end_position = 0;  ///< m along the last lane of a lane area
    double period = 0;       ///< s that each interval lasts; 0 for the whole run
    double begin = 0;        ///< s, on the clock of the steps
    double end = std::numeric_limits<double>::max();
    bool omits_empty = false;  ///< edge data leaves out the roads that had no traffic
    std::string file;          ///< of its output in SUMO's format, without a folder; empty for none

    void transfer(Archive& archive) {
        archive("id", id, "kind", kind, "lanes", lanes, "position", position, "end_position", end_position,
                "period", period, "begin", begin, "end", end, "omits_empty", omits_empty, "file", file);
    }
};

struct Measurements {
    std::vector<Detector> detectors;
    std::string tripinfo_file;  ///< a SUMO configuration's tripinfo-output, without a folder

    void transfer(Archive& archive) { archive("detectors", detectors, "tripinfo_file", tripinfo_file); }
};

}  // namespace throng
