#include "native/work/ledger.hpp"

namespace throng::python {

void Ledger::note_step(Simulator::Internals& self, bool goes_on) {
    const Traffic& traffic = self.simulation.traffic();
    const uint64_t step = self.simulation.tick().step;
    now_ = self.simulation.tick().time;
    if (!goes_on) {
        departed_.clear();
        arrived_.clear();
    }
    entries_.resize(self.probe.next_id());
    self.probe.glimpse_all([&](const VehicleGlimpse& vehicle) { note_vehicle(self, vehicle); });
    // A whole trip may take one step.
    for (size_t i = 0; i < traffic.trips().size(); ++i) {
        const uint32_t id = traffic.trips()[i].id;
        const TripDetail& detail = traffic.trip_details()[i];
        if (entries_[id].seen != 0) continue;
        entries_[id].name = vehicle_name(traffic.setup(), detail.departure, detail.repeat, id);
        arrived_.push_back(departed_.emplace_back(entries_[id].name));
    }
    std::erase_if(present_, [&](uint32_t id) {
        if (entries_[id].seen == step) return false;
        arrived_.push_back(entries_[id].name);
        entries_[id].halts = std::vector<std::pair<double, double>>();
        return true;
    });

    const std::vector<Detector>& detectors = traffic.setup().measurements.detectors;
    for (const uint32_t index : rows_below(detectors.size())) {
        const bool is_in_use =
            detectors[index].kind == DetectorKind::Loop && !self.probe.detector(index).presences.empty();
        if (is_in_use) detections_[detectors[index].id] = now_;
    }
}

void Ledger::note_vehicle(const Simulator::Internals& self, const VehicleGlimpse& vehicle) {
    const Tick& tick = self.simulation.tick();
    Entry& entry = entries_[vehicle.id];
    if (std::exchange(entry.seen, tick.step) == 0) {
        entry.name = departed_.emplace_back(self.probe.name_of(vehicle.id));
        entry.speed = vehicle.speed;
        present_.push_back(vehicle.id);
    }
    entry.acceleration =
        (vehicle.speed - std::exchange(entry.speed, vehicle.speed)) / static_cast<float>(tick.dt);
    if (vehicle.stood == 0) return;
    const double began = now_ - tick.dt;
    if (entry.halts.empty() || entry.halts.back().second < began - tick.dt * kClockTolerance) {
        std::erase_if(entry.halts, [&](const auto& halt) { return halt.second < now_ - memory_; });
        entry.halts.emplace_back(began, now_);
    }
    entry.halts.back().second = now_;
}

double Ledger::waited(uint32_t id) const {
    double seconds = 0;
    for (const auto& [from, until] : entries_.at(id).halts)
        seconds += std::max(0.0, until - std::max(from, now_ - memory_));
    return seconds;
}

std::optional<double> Ledger::last_detection(const std::string& id) const {
    const auto found = detections_.find(id);
    return found == detections_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace throng::python
