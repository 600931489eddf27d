// Small worlds for the tests of the public interface.
#pragma once

#include <algorithm>
#include <throng/throng.hpp>

#include "support/catch.hpp"

namespace throng::test {

/// One signal, whose groups are two from the north and then two from the west, and no traffic.
inline Simulator empty_crossroads() {
    return Simulator::open(
        THRONG_FIXTURES "/sumo/traffic_light.net.xml",
        {{"traffic.vehicles", "0"}, {"boids.count", "0"}, {"lizards.count", "0"}, {"dt", "0.5"}},
        Simulator::WaveBackend::Cpu);
}

constexpr const char* kBusyTown = R"(
dt = 0.5
[world]
generate = "town"
size = [600, 400]
[traffic]
vehicles = 120
bus_share = 0.05
)";

inline Simulator busy_town() {
    return Simulator::from_text(kBusyTown, {}, Simulator::WaveBackend::Cpu);
}

template <class Column, class Value>
uint32_t row_with(const Column& column, const Value& value) {
    const auto found = std::ranges::find(column, value);
    REQUIRE(found != column.end());
    return found - column.begin();
}

inline std::vector<uint32_t> roads_named(Simulator& city, std::initializer_list<std::string> ids) {
    std::vector<uint32_t> roads;
    for (const std::string& id : ids) roads.push_back(row_with(city.roads().id, id));
    return roads;
}

inline void run_for(Simulator& city, double seconds) {
    for (const double end = city.time() + seconds; city.time() < end - 1e-6;) city.step();
}

}  // namespace throng::test
