// What has been measured on the roads. All are plain sums, from which the writers of results take means.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/archive.hpp"

namespace throng {

/// A vehicle counts for a road from when its front enters the junction before it.
struct RoadSums {
    double seconds = 0;
    double metres = 0;
    double lost_seconds = 0;         ///< against driving at the wanted speed
    double queue_metre_seconds = 0;  ///< of the lane with the longest queue at each moment
    float longest_queue = 0;         ///< m
    uint32_t entered = 0;            ///< fronts that have come out of the junction before it
    uint32_t left = 0;               ///< fronts that have crossed its stop line
    uint32_t departed = 0;
    uint32_t arrived = 0;  ///< also those that were removed

    void add(const RoadSums& more);
};

/// Of edge data. A vehicle counts for a lane while any part of it is there.
struct LaneSums {
    uint32_t lane = 0;
    double seconds = 0;
    double metres = 0;
    double front_seconds = 0;  ///< while the front is there
    double front_metres = 0;
    double length_seconds = 0;   ///< of the whole vehicles, in m·s
    double covered_seconds = 0;  ///< of their parts on the lane, in m·s
    double standing_seconds = 0;
    double lost_seconds = 0;
    double departed = 0;
    double arrived = 0;
    double entered = 0;
    double left = 0;
    double changed_from = 0;
    double changed_to = 0;

    void add(const LaneSums& other);
    /// Calls `list(name, field, ...)`.
    template <class List>
    void list_sums(List&& list) {
        list("seconds", seconds, "metres", metres, "front_seconds", front_seconds, "front_metres",
             front_metres, "length_seconds", length_seconds, "covered_seconds", covered_seconds,
             "standing_seconds", standing_seconds, "lost_seconds", lost_seconds, "departed", departed,
             "arrived", arrived, "entered", entered, "left", left, "changed_from", changed_from, "changed_to",
             changed_to);
    }
    void transfer(Archive& archive) {
        archive("lane", lane);
        list_sums(archive);
    }
};

/// Values that are none of them below 0.
struct Samples {
    double count = 0;
    double sum = 0;
    double most = 0;

    void add(double value) {
        ++count;
        sum += value;
        most = std::max(most, value);
    }
    void add(const Samples& more) { *this = {count + more.count, sum + more.sum, std::max(most, more.most)}; }
    double mean(double if_none = 0) const { return count > 0 ? sum / count : if_none; }
    void transfer(Archive& archive) { archive("count", count, "sum", sum, "most", most); }
};

/// Of a loop or a lane area. A vehicle is on it from when its front reaches it until its rear has left it.
struct PassageSums {
    double inherited = 0;  ///< vehicles that were on it when the interval began
    double entered = 0;
    double left = 0;  ///< in whatever way
    double seconds = 0;
    double metres = 0;
    double lost_seconds = 0;
    // Of those whose rear has passed its end. A speed is the vehicle's mean while it was on the detector.
    Samples speeds;
    Samples paces;  ///< s/m
    Samples lengths;
    Samples ending_speeds;  ///< of those whose trip has ended on it

    // Of a lane area, with a sample for each step.
    Samples vehicles;
    Samples covered;  ///< m
    Samples longest_jam_vehicles;
    Samples longest_jam_metres;
    double jammed_vehicles = 0;  ///< summed over the jams and the steps
    double jammed_metres = 0;
    // With a sample for each halt, in seconds.
    Samples halts;
    Samples halts_within;  ///< only their parts in this interval
    double started_halts = 0;

    /// The speeds of those that Throng's own results count. A loop at the end of a road thus misses nobody.
    Samples counted() const {
        Samples all = speeds;
        all.add(ending_speeds);
        return all;
    }
    template <class List>
    void list_sums(List&& list) {
        list("inherited", inherited, "entered", entered, "left", left, "seconds", seconds, "metres", metres,
             "lost_seconds", lost_seconds, "speeds", speeds, "paces", paces, "lengths", lengths,
             "ending_speeds", ending_speeds, "vehicles", vehicles, "covered", covered, "longest_jam_vehicles",
             longest_jam_vehicles, "longest_jam_metres", longest_jam_metres, "jammed_vehicles",
             jammed_vehicles, "jammed_metres", jammed_metres, "halts", halts, "halts_within", halts_within,
             "started_halts", started_halts);
    }
    void transfer(Archive& archive) { list_sums(archive); }
};

/// A vehicle that was on a loop or a lane area during a step.
struct Presence {
    uint32_t id = 0;
    float speed = 0;
    float seconds = 0;  ///< for which it was on a loop; on a lane area, times the metres that it covers
};

/// One interval of one detector.
struct Reading {
    uint32_t detector = 0;  ///< in Measurements::detectors
    double begin = 0;       ///< s
    double end = 0;
    float length = 0;  ///< m, of a lane area
    PassageSums passages;
    std::vector<LaneSums> lanes;  ///< of edge data, in order
};

}  // namespace throng
