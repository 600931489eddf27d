// The scenario's detectors, and their intervals.
#pragma once

#include "traffic/measure/passages.hpp"
#include "traffic/measure/road_meter.hpp"

namespace throng::driving {

class Detectors {
public:
    Detectors() = default;
    /// Throws InputError if a detector makes no sense. Both must outlive this.
    Detectors(const RoadNetwork& network, const TrafficSetup& setup);

    bool empty() const { return meters_.empty(); }
    /// By lane, whether any detector watches it.
    std::span<const uint8_t> watched_lanes() const { return watched_; }
    void add(const Step& step, const Vehicles& vehicles, const Visits& visits);

    /// The intervals that the last step has ended.
    std::span<const Reading> readings() const { return readings_; }
    void clear_readings();
    /// Of the last step. One that was cut in two may list a vehicle twice.
    std::span<const Presence> presences(uint32_t index) const { return presences_[index]; }
    /// The speeds of all that have passed since the start.
    Samples passed(uint32_t index) const;
    float length_of(uint32_t index) const { return lengths_[index]; }
    /// Those that have begun and not ended, as far as they have got.
    std::vector<Reading> open_readings() const;
    /// Over the whole run, for the loops and lane areas that have no file of their own.
    Figures figures() const;
    void transfer(Archive& archive);

private:
    /// What one detector has gathered in its present interval.
    struct Meter {
        bool is_open = false;
        double begin = 0;  ///< s
        double end = 0;    ///< so far
        double due = 0;    ///< when it is over
        PassageSums passages;
        std::vector<Occupant> occupants;
        std::vector<LaneSums> lanes;
        Samples earlier;  ///< the speeds of those that earlier intervals have counted

        void transfer(Archive& archive) {
            archive("is_open", is_open, "begin", begin, "end", end, "due", due, "passages", passages,
                    "occupants", occupants, "lanes", lanes, "earlier", earlier);
        }
    };

    void open_if_due(const Tick& tick, uint32_t index);
    void close_if_due(const Tick& tick, uint32_t index);
    Reading reading_of(uint32_t index) const;
    void validate(uint32_t index);

    std::vector<Meter> meters_;

    // Given and derived
    const RoadNetwork* network_ = nullptr;
    std::span<const Detector> detectors_;
    Lists<Piece> pieces_;  ///< by lane
    std::vector<uint8_t> watched_;
    std::vector<float> lengths_;

    // Of the last step
    std::vector<std::vector<Contact>> contacts_;
    std::vector<std::vector<Presence>> presences_;
    std::vector<Reading> readings_;
};

}  // namespace throng::driving
