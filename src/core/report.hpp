// What the systems tell the user: figures for the summary, finished trips, warnings, broken invariants.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace throng {

/// One entry of a section of the summary.
struct Figure {
    std::string name;
    std::variant<uint64_t, double, std::string> value;
};
using Figures = std::vector<Figure>;

/// Whole sentences that name the agents and the place; the caller adds the time.
using Messages = std::vector<std::string>;

struct Trip {
    uint32_t id = 0;
    double depart = 0;     ///< s
    double arrive = 0;     ///< s
    double distance = 0;   ///< m
    double waiting = 0;    ///< s spent standing
    double time_lost = 0;  ///< s, against travelling at the wanted speed throughout
};

}  // namespace throng
