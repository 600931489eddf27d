#include "traffic/state/saved.hpp"

namespace throng::driving {

void SavedVehicle::transfer(Archive& archive) {
    archive("id", id, "trip_kind", trip_kind, "access", access, "kind", kind, "type", type, "width", width);
    archive("large", large, "lane", lane, "position", position, "speed", speed, "length", length);
    archive("stood", stood, "hold", hold, "wreck", wreck, "siren", siren, "braking", braking);
    archive("gridlocked", gridlocked, "movements", movements, "change", change, "unsettled", unsettled);
    archive("route", route, "index", index, "end_position", end_position, "next_stop", next_stop);
    archive("next_review", next_review, "depart", depart, "departure", departure, "repeat", repeat);
    archive("depart_lane", depart_lane, "depart_delay", depart_delay, "distance", distance);
    archive("ideal_seconds", ideal_seconds, "waiting", waiting, "reroutes", reroutes);
}

void SavedTraffic::Counters::transfer(Archive& archive) {
    archive("inserted", inserted, "running", running, "kept", kept, "arrived", arrived, "removed", removed);
    archive("withdrawn", withdrawn, "towed", towed, "strayed", strayed, "unroutable", unroutable);
    archive("accidents", accidents, "gridlocks", gridlocks, "reroutes", reroutes, "trips_due", trips_due);
    archive("trip_seconds", trip_seconds, "all", all, "last", last);
}

void SavedTraffic::transfer(Archive& archive) {
    archive("awake", awake, "dt", dt, "steps", steps, "next_id", next_id, "vehicles", vehicles);
    archive("waiting", waiting, "roads", roads, "history", history, "delays", delays, "switches", switches);
    archive("clocks", clocks, "due", due, "accidents", accidents, "knocks", knocks, "sirens", sirens);
    archive("listeners", listeners, "edits", edits, "crashes", crashes, "emissions", emissions);
    archive("open_crossings", open_crossings, "walkers_waited", walkers_waited, "counters", counters);
}

}  // namespace throng::driving
