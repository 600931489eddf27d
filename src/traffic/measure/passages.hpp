// Loops and lane areas. A loop is an area of no length, whose lanes lie side by side.
#pragma once

#include "traffic/measure/visits.hpp"
#include "traffic/readings.hpp"

namespace throng::driving {

/// The part of a detector that lies on one lane.
struct Piece {
    uint32_t detector = 0;
    Stretch stretch;
    float offset = 0;         ///< m from the start of the detector to that of the lane
    uint32_t link = kNone;    ///< the movement from the piece before, which belongs to the detector too
    uint32_t onward = kNone;  ///< the same to the next piece
    bool is_end = true;
};

/// By lane, and with the length of the whole.
float add_pieces(const RoadNetwork& network, const Detector& detector, uint32_t index,
                 std::vector<std::pair<uint32_t, Piece>>& pieces);

/// One vehicle's step on one detector. Places are in metres from the start of the detector.
struct Contact {
    Visit visit;
    uint32_t id = 0;
    Stretch stretch;  ///< as much of the detector as lies on the vehicle's way
    bool reaches_end = false;
};

/// Notes it if the visit touches the piece. The visits of one vehicle must come together.
void add_contact(const Layout& layout, const Vehicles& vehicles, const Visit& visit, const Piece& piece,
                 std::vector<Contact>& contacts);

/// A vehicle that is on a detector.
struct Occupant {
    uint32_t id = 0;
    double seconds = 0;  ///< since it came
    double metres = 0;
    double halted = 0;         ///< s, of its present halt
    double halted_within = 0;  ///< the part of that in the present interval

    void transfer(Archive& archive) {
        archive("id", id, "seconds", seconds, "metres", metres, "halted", halted, "halted_within",
                halted_within);
    }
};

/// Adds a step to the sums, and its vehicles to `presences`. The occupants are in the order of their ids.
void add_passages(const Step& step, const Vehicles& vehicles, const Detector& detector,
                  std::span<Contact> contacts, std::vector<Occupant>& occupants, PassageSums& sums,
                  std::vector<Presence>& presences);
/// Counts the occupant's halt, if it is in one.
void count_halt(const Occupant& occupant, PassageSums& sums);

}  // namespace throng::driving
