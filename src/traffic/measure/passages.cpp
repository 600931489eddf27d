#include "traffic/measure/passages.hpp"

namespace throng::driving {
namespace {

/// m by which the place of a rear may differ between the end of one step and the start of the next.
constexpr float kRearRounding = 0.01F;

uint32_t movement_from(const RoadNetwork& network, uint32_t from, uint32_t to) {
    for (const uint32_t movement : network.lanes[from].movements) {
        if (network.movements[movement].to == to) return movement;
    }
    return kNone;
}

/// The part of a vehicle that lies on a lane area at the end of a step.
struct Cover {
    float front = 0;
    float rear = 0;
    bool is_jammed = false;
};

/// A jam is a run of vehicles that have halted for long enough, with no long gap between them.
void add_jams(const Detector& detector, std::vector<Cover>& covers, PassageSums& sums) {
    std::ranges::stable_sort(covers, std::greater{}, &Cover::front);
    double covered = 0;
    for (const Cover& cover : covers) covered += cover.front - cover.rear;
    double most_vehicles = 0;
    double most_metres = 0;
    for (size_t first = 0, next = 1; first < covers.size(); first = next++) {
        if (!covers[first].is_jammed) continue;
        while (next < covers.size() && covers[next].is_jammed &&
               covers[next - 1].rear - covers[next].front <= detector.jam_gap)
            ++next;
        const auto vehicles = static_cast<double>(next - first);
        const double metres = covers[first].front - covers[next - 1].rear;
        sums.jammed_vehicles += vehicles;
        sums.jammed_metres += metres;
        most_vehicles = std::max(most_vehicles, vehicles);
        most_metres = std::max(most_metres, metres);
    }
    sums.vehicles.add(static_cast<double>(covers.size()));
    sums.covered.add(covered);
    sums.longest_jam_vehicles.add(most_vehicles);
    sums.longest_jam_metres.add(most_metres);
}

class PassageCounter {
public:
    PassageCounter(const Step& step, const Vehicles& vehicles, const Detector& detector, PassageSums& sums)
        : step_(step), vehicles_(vehicles), detector_(detector), sums_(sums) {}

    void run(std::span<Contact> contacts, std::vector<Occupant>& occupants,
             std::vector<Presence>& presences) {
        std::ranges::sort(contacts, {}, &Contact::id);
        std::vector<Occupant> staying;
        auto known = occupants.begin();
        for (const Contact& contact : contacts) {
            // Those without a contact have changed lanes, or been taken off the road.
            for (; known != occupants.end() && known->id < contact.id; ++known) let_go(*known);
            const bool is_known = known != occupants.end() && known->id == contact.id;
            const float rear = contact.visit.before - vehicles_[contact.visit.slot].length;
            if (!is_known && rear > contact.stretch.end - kRearRounding) continue;
            Occupant occupant = is_known ? *known++ : Occupant{contact.id};
            sums_.entered += one_if(!is_known);
            const double before = occupant.seconds;
            drive(contact, occupant);
            presences.push_back({contact.id, vehicles_.speeds[contact.visit.slot],
                                 static_cast<float>(occupant.seconds - before)});
            if (detector_.kind == DetectorKind::LaneArea) {
                watch(contact, occupant);
                presences.back().seconds = (covers_.back().front - covers_.back().rear) * step_.dt;
            }
            if (stays(contact, occupant)) {
                staying.push_back(occupant);
            } else {
                let_go(occupant);
            }
        }
        for (; known != occupants.end(); ++known) let_go(*known);
        occupants = std::move(staying);
        if (detector_.kind == DetectorKind::LaneArea) add_jams(detector_, covers_, sums_);
    }

private:
    void drive(const Contact& contact, Occupant& occupant) {
        const Visit& visit = contact.visit;
        const double end = contact.stretch.end + vehicles_[visit.slot].length;
        const double seconds = visit.seconds_between(contact.stretch.begin, end);
        const double metres = visit.metres_between(contact.stretch.begin, end);
        occupant.seconds += seconds;
        occupant.metres += metres;
        sums_.seconds += seconds;
        sums_.metres += metres;
        sums_.lost_seconds += seconds * share_lost(step_.layout, vehicles_, visit);
    }

    void watch(const Contact& contact, Occupant& occupant) {
        const Visit& visit = contact.visit;
        if (vehicles_.speeds[visit.slot] < detector_.halting_speed) {
            sums_.started_halts += one_if(occupant.halted == 0);
            occupant.halted += step_.tick.dt;
            occupant.halted_within += step_.tick.dt;
        } else {
            count_halt(occupant, sums_);
            occupant.halted = occupant.halted_within = 0;
        }
        const float front = std::min(visit.after, contact.stretch.end);
        const float rear = std::max(visit.after - vehicles_[visit.slot].length, contact.stretch.begin);
        covers_.push_back({front, std::min(rear, front),
                           occupant.halted > detector_.halting_seconds + step_.tick.dt * kClockTolerance});
    }

    /// Counts the vehicle if it is through, or its trip is over.
    bool stays(const Contact& contact, const Occupant& occupant) {
        const Visit& visit = contact.visit;
        const float length = vehicles_[visit.slot].length;
        const bool is_past = visit.after - length > contact.stretch.end;
        const double speed =
            occupant.metres > 0 ? occupant.metres / occupant.seconds : vehicles_.speeds[visit.slot];
        if (is_past && contact.reaches_end) {
            sums_.speeds.add(speed);
            sums_.paces.add(1 / std::max(speed, 1e-6));
            sums_.lengths.add(length);
        } else if (!is_past && visit.is_last) {
            sums_.ending_speeds.add(speed);
        }
        return !is_past && !visit.is_last;
    }

    void let_go(const Occupant& occupant) {
        ++sums_.left;
        count_halt(occupant, sums_);
    }

    const Step& step_;
    const Vehicles& vehicles_;
    const Detector& detector_;
    PassageSums& sums_;
    std::vector<Cover> covers_;
};

}  // namespace

float add_pieces(const RoadNetwork& network, const Detector& detector, uint32_t index,
                 std::vector<std::pair<uint32_t, Piece>>& pieces) {
    if (detector.kind == DetectorKind::Loop) {
        const uint32_t lane = detector.lanes.front();
        for (const uint32_t other : detector.lanes) {
            const bool is_beside = other != lane && network.lanes[other].road == network.lanes[lane].road;
            const float place =
                std::clamp(is_beside ? network.abreast(lane, detector.position, other) : detector.position,
                           0.0F, network.lanes[other].path.length);
            pieces.push_back({other, {index, {place, place}, -place}});
        }
        return 0;
    }
    float end = -detector.position;
    for (size_t i = 0; i < detector.lanes.size(); ++i) {
        const uint32_t lane = detector.lanes[i];
        const uint32_t link = i == 0 ? kNone : movement_from(network, detector.lanes[i - 1], lane);
        const bool is_end = i + 1 == detector.lanes.size();
        const Stretch stretch{i == 0 ? detector.position : 0,
                              is_end ? detector.end_position : network.lanes[lane].path.length};
        const float offset = end + (link == kNone ? 0 : network.movements[link].path.length);
        if (i > 0) pieces.back().second.onward = link;
        pieces.push_back({lane, {index, stretch, offset, link, kNone, is_end}});
        end = offset + stretch.end;
    }
    return end;
}

void add_contact(const Layout& layout, const Vehicles& vehicles, const Visit& visit, const Piece& piece,
                 std::vector<Contact>& contacts) {
    Stretch stretch = piece.stretch;
    if (piece.link != kNone && piece.link == visit.via) stretch.begin -= layout.connectors[piece.link].length;
    // It may wait inside the junction, before it belongs to the next lane.
    if (piece.onward != kNone && piece.onward == vehicles[visit.slot].movement)
        stretch.end += layout.connectors[piece.onward].length;
    if (visit.after < stretch.begin ||
        visit.before - vehicles[visit.slot].length > stretch.end + kRearRounding)
        return;
    if (!contacts.empty() && contacts.back().visit.slot == visit.slot) {
        // The same vehicle, on a piece further back.
        Contact& contact = contacts.back();
        contact.stretch.begin =
            std::min(contact.stretch.begin, contact.visit.after - (visit.after - stretch.begin));
        return;
    }
    Contact contact{visit,
                    vehicles.trip(visit.slot).id,
                    {stretch.begin + piece.offset, stretch.end + piece.offset},
                    piece.is_end};
    contact.visit.before += piece.offset;
    contact.visit.after += piece.offset;
    contacts.push_back(contact);
}

void add_passages(const Step& step, const Vehicles& vehicles, const Detector& detector,
                  std::span<Contact> contacts, std::vector<Occupant>& occupants, PassageSums& sums,
                  std::vector<Presence>& presences) {
    PassageCounter(step, vehicles, detector, sums).run(contacts, occupants, presences);
}

void count_halt(const Occupant& occupant, PassageSums& sums) {
    if (occupant.halted == 0) return;
    sums.halts.add(occupant.halted);
    sums.halts_within.add(occupant.halted_within);
}

}  // namespace throng::driving
