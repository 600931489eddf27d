// Where the caller's outside bodies touch the agents.
#pragma once

#include <tuple>

#include "sim/simulation.hpp"

namespace throng {

struct BodyContact {
    uint32_t body = 0;
    AgentKind body_kind{};
    uint32_t agent = 0;
    AgentKind agent_kind{};
    Point at{};
    double depth = 0;  ///< m
    double speed = 0;  ///< m/s, of one against the other
    bool began = false;

    auto pair() const { return std::tuple(body, agent_kind, agent); }
};

/// In order of body, and then of kind and agent. Those have begun that are not among the ones `before`.
std::vector<BodyContact> find_contacts(const Simulation& simulation, std::span<const BodyContact> before);

}  // namespace throng
