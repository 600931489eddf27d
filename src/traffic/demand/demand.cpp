#include "traffic/demand/demand.hpp"

namespace throng::driving {

void Edit::transfer(Archive& archive) {
    archive("id", id, "max_velocity", max_velocity, "braking_span", braking_span, "stop_distance",
            stop_distance, "length", length, "acceleration", acceleration, "speed_offset", speed_offset,
            "speed_cap", speed_cap);
}

void TripCounts::transfer(Archive& archive) {
    archive("inserted", inserted, "running", running, "kept", kept, "arrived", arrived, "removed", removed,
            "withdrawn", withdrawn, "strayed", strayed, "unroutable", unroutable, "trips_due", trips_due,
            "trip_seconds", trip_seconds);
}

void Warnings::add(const std::string& topic, std::string message) {
    constexpr int kMostOfTopic = 5;
    if (!messages_.empty() && messages_.back() == message) return;
    const int count = ++counts_[topic];
    if (count == kMostOfTopic) message += " (further cases are only counted)";
    if (count <= kMostOfTopic) messages_.push_back(std::move(message));
}

}  // namespace throng::driving
