// SUMO scenarios on a small network that a test can size.
#pragma once

#include "io/sumo/read_sumo.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/runs.hpp"

namespace throng::test {

struct SumoOutcome {
    struct Journey {
        Trip trip;
        TripDetail detail;
    };

    std::map<std::string, Journey> journeys;  ///< those that were finished, by name
    std::map<std::string, Body> first_seen;   ///< after the step in which each set off
    std::string warnings;

    const Journey& operator[](const std::string& name) const { return journeys.at(name); }
};

/// The edges "in", "short" and "out" run east along the x axis through the junctions A, B, C and E. The edges
/// "down" and "up" go round "short" by way of D.
struct SumoScene {
    std::string routes;
    std::string additions;
    std::string options;
    int lanes = 1;
    double limit = 15;             ///< m/s
    std::string short_attributes;  ///< of its lanes
    std::string net_elements;

    static constexpr double kEdge = 400;  ///< m, of each edge on the axis

    std::string net() const;
    /// Returns the path of the configuration. Drivers of the default type are all alike, and do not dawdle.
    std::string write_into(const ScratchFolder& folder) const;
    SumoScenario read() const { return read_sumo(write_into(ScratchFolder())); }
    std::string warnings() const;
    /// Every step is checked.
    SumoOutcome run(double seconds) const;
};

}  // namespace throng::test
