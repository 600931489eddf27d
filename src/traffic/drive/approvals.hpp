// The four approvals, as one cluster gives them in one step.
//
// A leg is claimed whole or not at all, and no two claims conflict. So whoever stands inside a cluster waits
// only for lights and for vehicles that are sure to leave it, and no circle of them can form.
#pragma once

#include "traffic/drive/stages.hpp"

namespace throng::driving {

/// Stop lines that one look ahead covers at most.
constexpr size_t kMostHops = 32;

class Approvals {
public:
    /// For the first vehicle of `lane`.
    Approvals(const Step& step, uint32_t cluster, uint32_t lane, Scratch& scratch);

    /// Grants the movement, or says why not and takes back what was granted from there on.
    Hold ask(const Hop& hop);
    /// The vehicle's passage over a movement that it has not yet entered; null if it has none.
    Passage* claim_on(uint32_t movement) const;
    /// The stop line after `hop`. Its movement is kNone if the route ends before it or needs another lane.
    Hop next_after(const Hop& hop, int* shift = nullptr) const;

private:
    Hold refuse(Hold hold, Refusal refusal, uint32_t waits_for = kNone);
    Hold control_and_accidents(const Hop& hop, const Passage* own) const;
    void hold_others_back(const Hop& hop, Hold hold, bool opens_leg);
    void take_back(const Passage& from);
    Hold open_leg(const Hop& first);
    void extend_leg(float lane_length);
    Hold claim_leg();
    Hold lights_within_leg();
    Hold room_after_leg();
    bool crowds_ring() const;
    float room_wanted() const;
    float reserved_on(uint32_t lane) const;
    Hold crossing_traffic(const Hop& hop, const Passage* own);
    const Passage* occupant(const Link& link, bool claims_count) const;
    uint32_t foe_with_priority(const Hop& hop, bool moving_only) const;
    uint32_t approaching(uint32_t movement, const Conflict& conflict, float seconds, bool moving_only) const;
    bool defers(const Hop& hop) const;
    bool is_stalled_inside() const;
    bool insists() const;
    bool insists_on_room() const;
    void keep_room_on(uint32_t lane);
    bool takes_room_of(const Insisting& other, float wanted) const;

    const Step& step_;
    const std::vector<Link>& links_;
    uint32_t cluster_;
    LaneState& lane_;
    const Mover& mover_;
    std::vector<Passage>& passages_;
    std::vector<Hop>& leg_;
    std::vector<Insisting>& insisting_;
};

}  // namespace throng::driving
