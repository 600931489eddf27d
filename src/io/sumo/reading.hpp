// What the readers of route files and additional files share.
#pragma once

#include "core/machine.hpp"
#include "io/sumo/configuration.hpp"
#include "io/sumo/net.hpp"
#include "traffic/setup.hpp"

namespace throng::sumo {

/// Repeats, timetables and distributions of distributions let a few lines stand for any amount of data.
class MemoryBudget {
public:
    /// Before `count` more items are made.
    template <class Item>
    void spend(const XmlElement& element, double count) {
        if (spent_ + count * sizeof(Item) > most_) {
            element.fail("the demand up to here takes more than {:.0f} MB, a third of the free memory",
                         most_ / kBytesPerMegabyte);
        }
        spent_ += count * sizeof(Item);
    }

private:
    /// A list holds its items twice while it grows, and the simulation keeps a copy.
    double most_ = static_cast<double>(available_memory_bytes()) / 3;
    double spent_ = 0;
};

struct Reading {
    Configuration& configuration;
    Net& net;
    const RoadNetwork& network;
    Unsupported& unsupported;
    MemoryBudget budget;
    TrafficSetup setup;

    /// Runs `read`, which takes a route. Under ignore-route-errors a fault only gives a warning, and false.
    bool read_route(FunctionRef<void()> read) const {
        if (configuration.ignores_route_errors) return unsupported.tolerate("it is left out", read);
        read();
        return true;
    }
};

}  // namespace throng::sumo
