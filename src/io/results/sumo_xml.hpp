// The results in SUMO's formats.
#pragma once

#include "io/results/results.hpp"

namespace throng {

constexpr std::string_view kXmlDeclaration = R"(<?xml version="1.0" encoding="UTF-8"?>)";

/// Ready to stand in an attribute.
std::string sumo_lane_id(const RoadNetwork& network, uint32_t lane);

/// The unfinished trips are those of the vehicles that are on the road when it finishes.
std::unique_ptr<ResultWriter> tripinfo_writer(std::string path, bool with_unfinished);

/// fcd.xml, tripinfo.xml, and the tripinfo that a SUMO configuration asks for.
void add_sumo_vehicle_results(Results& results, Simulation& simulation);
/// The files that the detectors name.
void add_sumo_detector_results(Results& results, Simulation& simulation);

}  // namespace throng
