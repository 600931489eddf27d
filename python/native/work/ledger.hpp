// What SUMO remembers from step to step and Throng's state does not, for the stand-in for libsumo.
#pragma once

#include "api/internals.hpp"

namespace throng::python {

class Ledger {
public:
    /// `memory` is for how many seconds a vehicle's waiting counts.
    explicit Ledger(double memory) : memory_(memory) {}

    /// After each step. With `goes_on`, the lists of departures and arrivals keep those of the step before.
    void note_step(Simulator::Internals& self, bool goes_on);
    /// For one that a command has removed. If it was on the road, SUMO lists it at once among the arrivals.
    void note_removal(uint32_t id) {
        if (std::erase(present_, id) > 0) arrived_.push_back(entries_[id].name);
    }

    /// Names.
    const std::vector<std::string>& departed() const { return departed_; }
    const std::vector<std::string>& arrived() const { return arrived_; }
    /// Of a vehicle that has set off.
    const std::string& name_of(uint32_t id) const { return entries_.at(id).name; }
    /// These two are of a vehicle that is on the road.
    double waited(uint32_t id) const;
    double acceleration(uint32_t id) const { return entries_.at(id).acceleration; }
    /// When a vehicle was last on the detector; nothing if none has been.
    std::optional<double> last_detection(const std::string& id) const;

private:
    struct Entry {
        std::string name;
        std::vector<std::pair<double, double>> halts;  ///< from when until when
        uint64_t seen = 0;                             ///< the last step after which it was on the road
        float speed = 0;
        float acceleration = 0;
    };

    void note_vehicle(const Simulator::Internals& self, const VehicleGlimpse& vehicle);

    double memory_;
    double now_ = 0;
    std::vector<Entry> entries_;  ///< by id
    std::vector<uint32_t> present_;
    std::vector<std::string> departed_;
    std::vector<std::string> arrived_;
    std::map<std::string, double> detections_;
};

}  // namespace throng::python
