// The time that all trips have taken, whether they have ended or not. A journey is a trip and the delay
// before it: it begins when the vehicle is due.
#pragma once

#include "traffic/demand/demand.hpp"

namespace throng::driving {

struct Journeys {
    double now = 0;  ///< s, at the end of the last step
    // Vehicle-seconds
    double travelled = 0;
    double stood = 0;
    double arrived_delay = 0;  ///< before departure, of those who have arrived
    double other_delay = 0;    ///< of those who ended otherwise, and of random trips that found no room

    /// Before the trips of the step end.
    void add_step(const Step& step, const Demand& demand, const Tally& last);
    /// Before `end_trip`.
    void add_end(const Vehicles& vehicles, const Event& event);
    /// For the summary.
    Figures figures(const Demand& demand, const Vehicles& vehicles, uint64_t unfinished) const;
    void transfer(Archive& archive);
};

}  // namespace throng::driving
