#include "traffic/measure/detectors.hpp"

#include "core/overloaded.hpp"
#include "core/validate.hpp"

namespace throng::driving {
namespace {

constexpr Expect kDetector("a detector");
constexpr double kLargestSum = 1e18;

void validate_detector(const Detector& detector, const RoadNetwork& network, size_t types) {
    kDetector.kind(detector.kind, DetectorKind::EdgeData);
    kDetector.flag(detector.omits_empty, detector.by_lane);
    kDetector.each_below(network.lanes.size(), detector.lanes);
    kDetector.each_below(types, detector.types);
    kDetector.that(!detector.lanes.empty() || detector.kind == DetectorKind::EdgeData);
    kDetector.within(0, kFurthestSaved, detector.position, detector.end_position);
    kDetector.within(0, kFar, detector.begin, detector.end, detector.halting_speed, detector.halting_seconds,
                     detector.jam_gap);
    kDetector.within(0, std::numeric_limits<double>::max(), detector.period);
}

/// For `list_sums`.
constexpr auto kValidateSums = [](const auto&... fields) {
    const Overloaded check{
        [](const char* /*name*/) {}, [](double sum) { kDetector.within(0, kLargestSum, sum); },
        [](const Samples& it) { kDetector.within(0, kLargestSum, it.count, it.sum, it.most); }};
    (check(fields), ...);
};

}  // namespace

Detectors::Detectors(const RoadNetwork& network, const TrafficSetup& setup)
    : network_(&network), detectors_(setup.measurements.detectors) {
    if (detectors_.empty()) return;
    meters_.resize(detectors_.size());
    contacts_.resize(detectors_.size());
    presences_.resize(detectors_.size());
    lengths_.resize(detectors_.size());
    watched_.resize(network.lanes.size());
    std::vector<std::pair<uint32_t, Piece>> pieces;
    bool watches_all = false;
    for (uint32_t index = 0; index < detectors_.size(); ++index) {
        const Detector& detector = detectors_[index];
        validate_detector(detector, network, setup.types.size());
        watches_all |= detector.lanes.empty();
        if (detector.kind != DetectorKind::EdgeData) {
            lengths_[index] = add_pieces(network, detector, index, pieces);
        } else if (!watches_all) {
            for (const LaneSums& sums : blank_edge_data(network, detector)) watched_[sums.lane] = 1;
        }
    }
    for (const auto& piece : pieces) watched_[piece.first] = 1;
    if (watches_all) std::ranges::fill(watched_, 1);
    pieces_ = {network.lanes.size(), pieces};
}

void Detectors::add(const Step& step, const Vehicles& vehicles, const Visits& visits) {
    visits.for_each([&](const Visit& visit) {
        for (const Piece& piece : pieces_[visit.lane]) {
            if (sees(detectors_[piece.detector], vehicles, visit.slot))
                add_contact(step.layout, vehicles, visit, piece, contacts_[piece.detector]);
        }
    });
    for (uint32_t index = 0; index < meters_.size(); ++index) {
        Meter& meter = meters_[index];
        const Detector& detector = detectors_[index];
        open_if_due(step.tick, index);
        if (meter.is_open && detector.kind == DetectorKind::EdgeData) {
            add_edge_data(step, vehicles, visits, detector, meter.lanes);
        } else if (meter.is_open) {
            add_passages(step, vehicles, detector, contacts_[index], meter.occupants, meter.passages,
                         presences_[index]);
        }
        contacts_[index].clear();
        close_if_due(step.tick, index);
    }
}

void Detectors::open_if_due(const Tick& tick, uint32_t index) {
    Meter& meter = meters_[index];
    const Detector& detector = detectors_[index];
    const double now = tick.time + tick.dt * kClockTolerance;
    if (meter.is_open || now < detector.begin || now >= detector.end) return;
    meter.is_open = true;
    meter.begin = tick.time;
    meter.passages.inherited = static_cast<double>(meter.occupants.size());
    if (detector.kind == DetectorKind::EdgeData) meter.lanes = blank_edge_data(*network_, detector);
    // Each interval is counted from when the last was due, so that steps which do not divide it add no drift.
    double from = std::max(meter.due, detector.begin);
    if (from <= tick.time - tick.dt) from = tick.time;
    meter.due = detector.period > 0 ? std::min(from + detector.period, detector.end) : detector.end;
}

void Detectors::close_if_due(const Tick& tick, uint32_t index) {
    Meter& meter = meters_[index];
    if (!meter.is_open) return;
    meter.end = tick.end_time();
    if (meter.end + tick.dt * kClockTolerance < meter.due) return;
    readings_.push_back(reading_of(index));
    meter.is_open = false;
    meter.earlier.add(std::exchange(meter.passages, {}).counted());
    meter.lanes = std::vector<LaneSums>();
    for (Occupant& occupant : meter.occupants) occupant.halted_within = 0;
}

Reading Detectors::reading_of(uint32_t index) const {
    const Meter& meter = meters_[index];
    Reading reading{index, meter.begin, meter.end, lengths_[index], meter.passages, meter.lanes};
    for (const Occupant& occupant : meter.occupants) count_halt(occupant, reading.passages);
    return reading;
}

std::vector<Reading> Detectors::open_readings() const {
    std::vector<Reading> readings;
    for (uint32_t index = 0; index < meters_.size(); ++index) {
        if (meters_[index].is_open) readings.push_back(reading_of(index));
    }
    return readings;
}

void Detectors::clear_readings() {
    readings_.clear();
    for (std::vector<Presence>& presences : presences_) presences.clear();
}

Samples Detectors::passed(uint32_t index) const {
    Samples speeds = meters_[index].earlier;
    speeds.add(meters_[index].passages.counted());
    return speeds;
}

Figures Detectors::figures() const {
    Figures figures;
    for (uint32_t index = 0; index < meters_.size(); ++index) {
        const Detector& detector = detectors_[index];
        if (detector.kind == DetectorKind::EdgeData || !detector.file.empty()) continue;
        const Samples speeds = passed(index);
        figures.push_back({"detectors." + detector.id + ".count", static_cast<uint64_t>(speeds.count)});
        figures.push_back({"detectors." + detector.id + ".speed", speeds.mean()});
    }
    return figures;
}

void Detectors::transfer(Archive& archive) {
    archive("meters", meters_);
    if (!archive.is_restoring()) return;
    clear_readings();
    kDetector.that(meters_.size() == detectors_.size());
    for (uint32_t index = 0; index < meters_.size(); ++index) validate(index);
}

void Detectors::validate(uint32_t index) {
    Meter& meter = meters_[index];
    const Detector& detector = detectors_[index];
    kDetector.flag(meter.is_open);
    kDetector.within(0, kLatestSaved, meter.begin, meter.end);
    kDetector.within(0, kFar, meter.due);
    meter.passages.list_sums(kValidateSums);
    kValidateSums(meter.earlier);
    for (const Occupant& it : meter.occupants)
        kDetector.within(0, kLargestSum, it.seconds, it.metres, it.halted, it.halted_within);
    for (LaneSums& lane : meter.lanes) lane.list_sums(kValidateSums);
    const bool has_lanes = meter.is_open && detector.kind == DetectorKind::EdgeData;
    kDetector.that(std::ranges::equal(
        meter.lanes, has_lanes ? blank_edge_data(*network_, detector) : std::vector<LaneSums>(), {},
        &LaneSums::lane, &LaneSums::lane));
}

}  // namespace throng::driving
