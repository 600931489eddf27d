#include "traffic/measure/journeys.hpp"

#include "core/validate.hpp"

namespace throng::driving {

void Journeys::add_step(const Step& step, const Demand& demand, const Tally& last) {
    now = step.tick.end_time();
    travelled += static_cast<double>(demand.counts.running) * step.tick.dt;
    stood += static_cast<double>(last.standing) * step.tick.dt;
    other_delay += static_cast<double>(demand.counts.trips_due) * step.tick.dt;
}

void Journeys::add_end(const Vehicles& vehicles, const Event& event) {
    const bool arrives =
        event.kind != Event::Kind::Removed && vehicles.trip(event.slot).kind != TripKind::Strays;
    (arrives ? arrived_delay : other_delay) += vehicles.timetable(event.slot).depart_delay;
}

Figures Journeys::figures(const Demand& demand, const Vehicles& vehicles, uint64_t unfinished) const {
    const TripCounts& counts = demand.counts;
    double delay = arrived_delay + other_delay;
    for (const Timetable& timetable : vehicles.timetables) delay += timetable.depart_delay;
    for (const Slot slot : demand.waiting) delay += std::max(0.0, now - vehicles.depart(slot));
    const double total = travelled + delay;
    const double of_unfinished = std::max(0.0, total - counts.trip_seconds - arrived_delay);
    const auto trips = static_cast<double>(std::max<uint64_t>(counts.arrived + unfinished, 1));
    return {{"unfinished", unfinished},
            {"mean_unfinished_seconds", unfinished > 0 ? of_unfinished / static_cast<double>(unfinished) : 0},
            {"mean_depart_delay_seconds", delay / trips},
            {"mean_standing_seconds", stood / trips},
            {"mean_journey_seconds", total / trips},
            {"total_journey_seconds", total}};
}

void Journeys::transfer(Archive& archive) {
    archive("now", now, "travelled", travelled, "stood", stood, "arrived_delay", arrived_delay, "other_delay",
            other_delay);
    if (archive.is_restoring())
        Expect("the traffic").up_to(1e30, now, travelled, stood, arrived_delay, other_delay);
}

}  // namespace throng::driving
