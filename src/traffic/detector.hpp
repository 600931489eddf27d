// What a scenario asks to have measured on the roads.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "core/archive.hpp"

namespace throng {

constexpr float kHaltingSpeed = 5 / 3.6F;  // m/s
constexpr float kJamGap = 10;              // m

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
    bool by_lane = false;      ///< edge data tells the lanes of a road apart
    /// In TrafficSetup::types: the only ones that it sees. If there are none, it sees every vehicle.
    std::vector<uint32_t> types{};
    /// On a lane area, a vehicle below this speed halts, and after this time it is in a jam. A longer gap
    /// parts two jams.
    float halting_speed = kHaltingSpeed;  ///< m/s
    float halting_seconds = 1;
    float jam_gap = kJamGap;  ///< m

    void transfer(Archive& archive) {
        archive("id", id, "kind", kind, "lanes", lanes, "position", position, "end_position", end_position,
                "period", period, "begin", begin, "end", end, "omits_empty", omits_empty, "file", file,
                "by_lane", by_lane, "types", types, "halting_speed", halting_speed, "halting_seconds",
                halting_seconds, "jam_gap", jam_gap);
    }
};

struct Measurements {
    std::vector<Detector> detectors;
    std::string tripinfo_file;  ///< a SUMO configuration's tripinfo-output, without a folder

    void transfer(Archive& archive) { archive("detectors", detectors, "tripinfo_file", tripinfo_file); }
};

}  // namespace throng
