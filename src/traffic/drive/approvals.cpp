#include "traffic/drive/approvals.hpp"

namespace throng::driving {
namespace {

/// m before the end of two merging movements from which they count as one lane.
constexpr float kMergedRun = 4;
constexpr float kFewCars = 2;
/// s for which a driver on green waits for a red light within its leg, before it drives up to that.
constexpr float kWaitForInnerLight = 4;

float seconds_to_cover(float distance, float speed, float acceleration, float top_speed) {
    speed = std::min(speed, top_speed);
    const float gaining = (top_speed * top_speed - speed * speed) / (2 * acceleration);
    if (distance >= gaining) return (top_speed - speed) / acceleration + (distance - gaining) / top_speed;
    return (std::sqrt(speed * speed + 2 * acceleration * std::max(distance, 0.0F)) - speed) / acceleration;
}

float merged_run(const Link& own, const Link& theirs) {
    return own.gentle && theirs.gentle ? own.length : std::min(own.length, kMergedRun);
}

bool walkers_on(const State& state, uint32_t movement) {
    return std::ranges::count(state.blockages_on(state.way_of(movement)), Hold::Walkers, &Blockage::hold) > 0;
}

/// Whether a vehicle that stands is about to go.
bool is_starting(const State& state, const LaneState& lane, const Mover& mover) {
    switch (mover.hold) {
        case Hold::None: return true;
        case Hold::Leader: return &mover != lane.movers.data();
        case Hold::Light: return mover.movement != kNone && state.aspects[mover.movement] > Aspect::Amber;
        case Hold::CrossingTraffic: return lane.refusal != Refusal::Priority;
        default: return false;
    }
}

}  // namespace

Hold barring_of(const State& state, const Mover& mover, uint32_t movement) {
    const Link& link = state.layout.links[movement];
    if (link.control == Control::AlwaysStop) return Hold::Closed;
    if (!state.closed_roads.empty() && state.roads[link.to_road].closed) return Hold::Closed;
    if (state.blockages.empty()) return Hold::None;
    for (const Blockage& blockage : state.blockages_on(state.way_of(movement))) {
        if (blockage.hold != Hold::Walkers && blockage.except != mover.slot && blockage.speed < 1)
            return blockage.hold;
    }
    if (state.fleet.progress[mover.slot].errand == Errand::Rescue) return Hold::None;
    const Track& track = state.layout.tracks[link.to];
    for (const Blockage& blockage : state.blockages_on(link.to)) {
        const bool can_pass = !state.roads[link.to_road].blocked && track.inward + track.outward != 0 &&
                              blockage.stretch.begin > mover.space() + 1.5F * kChangeRun;
        if (blockage.lasting && !can_pass) return blockage.hold;
    }
    return Hold::None;
}

Approvals::Approvals(const Step& step, uint32_t cluster, uint32_t lane, Scratch& scratch)
    : step_(step),
      links_(step.layout.links),
      cluster_(cluster),
      lane_(step.state.lanes[lane]),
      mover_(lane_.movers.front()),
      passages_(step.state.passages[cluster]),
      leg_(scratch.leg),
      insisting_(scratch.insisting) {}

Passage* Approvals::claim_on(uint32_t movement) const {
    for (Passage& passage : passages_) {
        if (passage.slot == mover_.slot && passage.movement == movement && !passage.inside()) return &passage;
    }
    return nullptr;
}

Hop Approvals::next_after(const Hop& hop, int* shift) const {
    const Link& link = links_[hop.movement];
    const Track& track = step_.layout.tracks[link.to];
    Hop next{kNone, hop.ahead + 1, hop.distance + link.length + track.length};
    for (const Passage& passage : passages_) {
        if (passage.slot != mover_.slot || passage.inside() || links_[passage.movement].from != link.to)
            continue;
        next.movement = passage.movement;
        return next;
    }
    const uint32_t index = step_.state.fleet.progress[mover_.slot].index + next.ahead;
    const Steering steering = steering_for(step_, mover_, link.to, index, 0);
    if (shift != nullptr) *shift = steering.shift;
    next.movement = steering.movement;
    return next;
}

Hold Approvals::refuse(Hold hold, Refusal refusal, uint32_t waits_for) {
    lane_.refusal = refusal;
    lane_.waits_for = waits_for;
    return hold;
}

/// Held in a junction by one that has left the same lane for another. That one's queue may be waiting for the
/// very movements that this vehicle has claimed.
bool Approvals::is_stalled_inside() const {
    return mover_.stood > step_.starved() && mover_.barrier < 0 && mover_.barrier_hold == Hold::Leader;
}

Hold Approvals::ask(const Hop& hop) {
    if (is_stalled_inside()) {
        std::erase_if(passages_, [&](const Passage& it) { return it.slot == mover_.slot && !it.inside(); });
        return refuse(Hold::Leader, Refusal::Other);
    }
    Passage* own = claim_on(hop.movement);
    if (const Hold hold = control_and_accidents(hop, own); hold != Hold::None) {
        if (own != nullptr) take_back(*own);
        if (hold == Hold::Light && insists_on_room()) keep_room_on(lane_.wants);
        return refuse(hold, Refusal::Other);
    }
    if (own != nullptr && own->stage == Passage::Stage::Granted) return Hold::None;

    const Hold hold = own == nullptr ? open_leg(hop) : crossing_traffic(hop, own);
    if (hold == Hold::None) {
        claim_on(hop.movement)->stage = Passage::Stage::Granted;
        lane_.denied = 0;
        return refuse(Hold::None, Refusal::None);
    }
    if (mover_.stands()) lane_.denied += step_.dt;
    hold_others_back(hop, hold, own == nullptr);
    return hold;
}

/// After a refusal: those who are served later let the vehicle go first, if its turn has come.
void Approvals::hold_others_back(const Hop& hop, Hold hold, bool opens_leg) {
    if (lane_.refusal == Refusal::FullRing) {
        if (lane_.seniority() < step_.overdue()) return;
        insisting_.push_back({.slot = mover_.slot,
                              .movement = kNone,
                              .seniority = lane_.seniority(),
                              .ring = links_[leg_.back().movement].to_road});
        return;
    }
    const Link& link = links_[hop.movement];
    const bool in_turn = link.control == Control::StopSign && !link.yields;
    const bool on_room = opens_leg && (insists_on_room() || (hold == Hold::NoRoom && insists()));
    const bool on_way =
        hold == Hold::CrossingTraffic ? in_turn || insists() : in_turn && hold == Hold::Courtesy;
    for (const Hop& each : opens_leg ? std::span<const Hop>(leg_) : std::span(&hop, 1)) {
        if (on_room) keep_room_on(links_[each.movement].to);
        if (on_way) insisting_.push_back({mover_.slot, each.movement});
    }
}

// It insists only for part of the time, in case those that it holds back are the ones that it waits for.
bool Approvals::insists() const {
    const float patience = step_.params.patience;
    if (mover_.is(Mover::Siren | Mover::ClearsWay)) return lane_.denied < patience / 4;
    const bool is_due = lane_.denied >= patience || lane_.seniority() >= step_.starved();
    return is_due && std::fmod(lane_.denied, patience) < 0.7F * patience;
}

/// Whether it has lacked room for so long that what comes free is kept for it, on red too.
bool Approvals::insists_on_room() const {
    return lane_.wants != kNone && lane_.seniority() >= step_.overdue();
}

void Approvals::keep_room_on(uint32_t lane) {
    const float seniority = mover_.is(Mover::Siren | Mover::ClearsWay) ? kFar : lane_.seniority();
    insisting_.push_back({mover_.slot, kNone, lane, mover_.space(), seniority});
}

Hold Approvals::control_and_accidents(const Hop& hop, const Passage* own) const {
    constexpr float kAtLine = 1.5F;  // m
    const Link& link = links_[hop.movement];
    const Track& track = step_.layout.tracks[link.from];
    Hold hold = control_hold(link.control, step_.state.aspects[hop.movement], mover_, hop.distance);
    if (hold == Hold::StopSign) {
        const bool has_stood = mover_.stood > 0 && mover_.stood >= step_.params.stop_sign_wait &&
                               hop.distance <= line_gap(step_.pace, track, mover_) + kAtLine;
        if (has_stood || (own != nullptr && own->stage == Passage::Stage::Granted)) hold = Hold::None;
    }
    if (hold != Hold::None) return hold;
    if (hold = barring_of(step_.state, mover_, hop.movement); hold != Hold::None) return hold;

    // One who cannot get to the line must not keep the junction from others.
    if (mover_.is(Mover::Stops)) return Hold::Stop;
    const bool held_astride = mover_.is(Mover::Changing) && mover_.speed < 1 && mover_.hold == Hold::Leader;
    if (held_astride && hop.distance > line_gap(step_.pace, track, mover_) + kAtLine) return Hold::Leader;
    const bool kept_back = mover_.barrier_hold == Hold::Courtesy ||
                           (mover_.barrier_speed == 0 && mover_.barrier_hold != Hold::Leader);
    if (kept_back && mover_.barrier < mover_.position + hop.distance) return mover_.barrier_hold;
    const bool hears = mover_.is(Mover::Yields) && !link.plain && (own == nullptr || own->opens_leg()) &&
                       std::ranges::binary_search(step_.state.siren_clusters, cluster_);
    return hears && can_stop_within(mover_, hop.distance, kAmberDeceleration) ? Hold::Siren : Hold::None;
}

// The rest of a leg that has been entered stays claimed. Legs that have not are given up.
void Approvals::take_back(const Passage& from) {
    bool gives_up = false;
    for (auto it = passages_.begin() + (&from - passages_.data()); it != passages_.end();) {
        if (it->slot != mover_.slot || it->inside()) {
            ++it;
            continue;
        }
        gives_up = gives_up || it->opens_leg();
        it->stage = Passage::Stage::Claimed;
        it = gives_up ? passages_.erase(it) : it + 1;
    }
}

// A lane that holds only a car or two would let a queue through one by one. So the vehicle first tries to
// claim a way beyond such lanes too, which lets the next follow it at once.
Hold Approvals::open_leg(const Hop& first) {
    leg_.assign(1, first);
    // To stand across a movement that meets no other is in nobody's way.
    if (!links_[first.movement].conflicts.empty()) extend_leg(mover_.length + 1);
    const size_t shortest = leg_.size();
    if (!links_[first.movement].plain) extend_leg(kFewCars * mover_.space());
    const auto may_be_held = [&](const Hop& hop) {
        return links_[hop.movement].control == Control::StopSign ||
               links_[hop.movement].control == Control::Light;
    };
    if (leg_.size() > shortest && std::none_of(leg_.begin() + shortest, leg_.end(), may_be_held)) {
        const uint32_t wanted = lane_.wants;
        const Hold hold = claim_leg();
        lane_.wants = wanted;
        if (hold == Hold::None) return hold;
    }
    leg_.resize(shortest);
    return claim_leg();
}

/// Adds hops until the leg ends on a lane of at least that length, or leaves the cluster.
void Approvals::extend_leg(float lane_length) {
    while (leg_.size() < kMostHops) {
        const Track& track = step_.layout.tracks[links_[leg_.back().movement].to];
        if (track.length >= lane_length || !track.inside_cluster) return;
        const Hop next = next_after(leg_.back());
        if (next.movement == kNone || std::ranges::count(leg_, next.movement, &Hop::movement) > 0) return;
        leg_.push_back(next);
    }
}

Hold Approvals::claim_leg() {
    if (const Hold hold = lights_within_leg(); hold != Hold::None) return hold;
    if (crowds_ring()) {
        lane_.wants = kNone;
        return refuse(Hold::NoRoom, Refusal::FullRing);
    }
    if (const Hold hold = room_after_leg(); hold != Hold::None) return hold;
    for (const Hop& hop : leg_) {
        if (const Hold hold = crossing_traffic(hop, nullptr); hold != Hold::None) return hold;
    }
    for (const Hop& hop : leg_) {
        const int place = &hop != leg_.data() ? 2 : static_cast<int>(leg_.size() > 1);
        passages_.push_back({.slot = mover_.slot,
                             .movement = hop.movement,
                             .front = -hop.distance,
                             .length = mover_.length,
                             .reserves = &hop == &leg_.back() ? mover_.space() : 0,
                             .flags = mover_.flags,
                             .hop = static_cast<uint8_t>(place)});
    }
    return Hold::None;
}

Hold Approvals::lights_within_leg() {
    // Two lights may never be green together.
    const bool drives_up =
        mover_.is(Mover::Siren | Mover::ClearsWay) ||
        lane_.denied >
            (links_[leg_.front().movement].control == Control::Light ? kWaitForInnerLight : step_.overdue());
    for (const Hop& hop : std::span(leg_).subspan(1)) {
        const Hold barred = barring_of(step_.state, mover_, hop.movement);
        if (barred != Hold::None) return refuse(barred, Refusal::Other);
        if (step_.state.aspects[hop.movement] <= Aspect::Amber && !drives_up)
            return refuse(Hold::Light, Refusal::Other);
    }
    return Hold::None;
}

float Approvals::reserved_on(uint32_t lane) const {
    float metres = 0;
    for (const Passage& passage : passages_) {
        if (passage.reserves > 0 && links_[passage.movement].to == lane) metres += passage.reserves;
    }
    return metres;
}

float Approvals::room_wanted() const {
    return step_.params.room_share * mover_.length + mover_.stop_distance;
}

// A roundabout that fills up locks, so those who would wait on it may fill only a part of it. That part grows
// with their seniority, which shares the room even between entries that lie in different clusters.
bool Approvals::crowds_ring() const {
    constexpr size_t kLongestRing = 24;  // lanes
    constexpr float kLeastShare = 0.5F;
    constexpr float kMostShare = 0.8F;
    const Layout& layout = step_.layout;
    if (std::ranges::none_of(leg_, [&](const Hop& hop) { return links_[hop.movement].enters_ring; }))
        return false;
    const uint32_t start = links_[leg_.back().movement].to;
    float length = 0;
    float taken = 0;
    bool is_promised = false;
    uint32_t lane = start;
    for (size_t count = 0; count == 0 || layout.tracks[lane].road != layout.tracks[start].road; ++count) {
        float filled = reserved_on(lane);
        for (const Mover& other : step_.state.lanes[lane].movers) filled += other.space();
        // What is left over at the end of a lane holds nobody.
        const float useful =
            mover_.space() * std::max(1.0F, std::floor(layout.tracks[lane].length / mover_.space()));
        length += useful;
        taken += std::min(filled, useful);
        is_promised =
            is_promised || std::ranges::any_of(insisting_, [&](const Insisting& other) {
                return other.ring == layout.tracks[lane].road && other.seniority > lane_.seniority();
            });
        lane = layout.around[lane];
        if (lane == kNone || count == kLongestRing) return false;
    }
    const float share =
        std::lerp(kLeastShare, kMostShare, std::min(lane_.seniority() / step_.starved(), 1.0F));
    return is_promised || (taken > 0 && taken + mover_.space() / 2 > share * length);
}

Hold Approvals::room_after_leg() {
    if (leg_.size() == 1 && links_[leg_.front().movement].plain) return Hold::None;
    const auto no_room = [&](uint32_t lane) {
        const LaneState& full = step_.state.lanes[lane];
        lane_.wants = lane;
        return refuse(Hold::NoRoom, Refusal::Room,
                      full.movers.empty() ? full.tail.slot : full.movers.back().slot);
    };
    for (const Hop& hop : std::span(leg_).first(leg_.size() - 1)) {
        // One who waits on a lane of the leg might wait for the very room that the leg takes.
        const uint32_t lane = links_[hop.movement].to;
        const auto passes = [](const Mover& other) { return other.is(Mover::Claims | Mover::Leaves); };
        if (reserved_on(lane) > 0 || !std::ranges::all_of(step_.state.lanes[lane].movers, passes))
            return no_room(lane);
    }
    const uint32_t lane = links_[leg_.back().movement].to;
    const float reserved = reserved_on(lane);
    const float wanted = reserved + std::min(room_wanted(), step_.layout.tracks[lane].length);
    if (mover_.is(Mover::Forces)) return Hold::None;
    if (!has_room(step_, lane, wanted)) return no_room(lane);
    for (const Insisting& other : insisting_) {
        if (!takes_room_of(other, wanted) || !defers(leg_.front())) continue;
        lane_.wants = other.lane;
        return refuse(Hold::Courtesy, Refusal::Other, other.slot);
    }
    return Hold::None;
}

/// Whether the leg, which needs `wanted` metres of its last lane, would keep a more senior vehicle waiting.
bool Approvals::takes_room_of(const Insisting& other, float wanted) const {
    if (other.lane == kNone || other.seniority < lane_.seniority()) return false;
    if (links_[leg_.back().movement].to == other.lane)
        return !has_room(step_, other.lane, wanted + other.metres);
    return std::ranges::any_of(leg_, [&](const Hop& hop) { return links_[hop.movement].to == other.lane; });
}

bool Approvals::defers(const Hop& hop) const {
    return can_stop_within(mover_, hop.distance, 2 * kAmberDeceleration);
}

Hold Approvals::crossing_traffic(const Hop& hop, const Passage* own) {
    const Link& link = links_[hop.movement];
    if (walkers_on(step_.state, hop.movement)) return refuse(Hold::Walkers, Refusal::Other);
    if (link.foes == 0) return Hold::None;
    if (const Passage* other = occupant(link, own == nullptr)) {
        const bool wrecked = (other->flags & Mover::Wreck) != 0;
        return refuse(wrecked ? Hold::Accident : Hold::CrossingTraffic, Refusal::Occupied, other->slot);
    }
    for (const Insisting& other : insisting_) {
        if (own != nullptr || other.movement == kNone || link.conflict_with(other.movement) == nullptr)
            continue;
        if (defers(leg_.front())) return refuse(Hold::Courtesy, Refusal::Other, other.slot);
    }
    // Right of way was weighed when the leg was claimed, unless the vehicle has had to stop since.
    const bool weighed =
        own != nullptr && link.control != Control::StopSign && link.control != Control::Light;
    if (weighed || insists() || !gives_way(link, step_.state.aspects[hop.movement])) return Hold::None;
    const uint32_t foe = foe_with_priority(hop, own != nullptr);
    return foe == kNone ? Hold::None : refuse(Hold::CrossingTraffic, Refusal::Priority, foe);
}

const Passage* Approvals::occupant(const Link& link, bool claims_count) const {
    for (const Passage& other : passages_) {
        const Conflict* conflict = other.slot == mover_.slot ? nullptr : link.conflict_with(other.movement);
        if (conflict == nullptr) continue;
        if (conflict->large_only && ((mover_.flags | other.flags) & Mover::Large) == 0) continue;
        const Link& theirs = links_[other.movement];
        const bool merges = conflict->kind == ConflictKind::Merging;
        if (other.inside()) {
            if (other.rear() > conflict->there.end ||
                (merges && theirs.length - other.rear() < merged_run(link, theirs)))
                continue;
        } else if (other.stage == Passage::Stage::Claimed) {
            // A claim that its control holds lets those by who are sure to leave again.
            const bool held =
                theirs.control == Control::StopSign || step_.state.aspects[other.movement] == Aspect::Red;
            if (!claims_count || (held && !merges && leg_.size() == 1)) continue;
        }
        return &other;
    }
    return nullptr;
}

uint32_t Approvals::foe_with_priority(const Hop& hop, bool moving_only) const {
    const Link& link = links_[hop.movement];
    const float top_speed = mover_.wanted(link.limit);
    for (const Conflict& conflict : link.conflicts) {
        const uint32_t other = link.first_peer + conflict.other;
        const Aspect aspect = step_.state.aspects[other];
        if (conflict.kind == ConflictKind::Diverging || aspect == Aspect::Red) continue;
        const bool protected_green = link.control == Control::Light &&
                                     links_[other].control == Control::Light && aspect == Aspect::Green;
        if (!conflict.yields && !protected_green) continue;
        const bool merges = conflict.kind == ConflictKind::Merging;
        const float cleared_at =
            conflict.here.end + mover_.length - (merges ? std::min(link.length, kMergedRun) : 0);
        const float approach = hop.distance / std::max(mover_.speed, top_speed);
        const float crossing =
            mover_.speed > top_speed
                ? approach + cleared_at / top_speed
                : seconds_to_cover(hop.distance + cleared_at, mover_.speed, mover_.acceleration, top_speed);
        const uint32_t foe = approaching(other, conflict, crossing + step_.params.critical_gap, moving_only);
        if (foe != kNone) return foe;
    }
    return kNone;
}

/// The slot of a vehicle that will reach the conflict by `movement` within `seconds`, or kNone.
uint32_t Approvals::approaching(uint32_t movement, const Conflict& conflict, float seconds,
                                bool moving_only) const {
    const Link& link = links_[movement];
    const LaneState& lane = step_.state.lanes[link.from];
    const Track& track = step_.layout.tracks[link.from];
    for (const Mover& other : lane.movers) {
        if (other.stands() && (moving_only || !is_starting(step_.state, lane, other))) return kNone;
        const float distance = track.length - other.position;
        const float top_speed = std::max(other.speed, other.wanted(link.limit));
        if (seconds_to_cover(distance, other.speed, other.acceleration, top_speed) > seconds) return kNone;
        if (other.movement != movement || other.slot == mover_.slot) continue;
        if (control_hold(link.control, step_.state.aspects[movement], other, distance) != Hold::None)
            return kNone;
        if (conflict.large_only && !mover_.is(Mover::Large) && !other.is(Mover::Large)) continue;
        if (seconds_to_cover(distance + conflict.there.begin, other.speed, other.acceleration, top_speed) <=
            seconds) {
            return other.slot;
        }
    }
    return kNone;
}

}  // namespace throng::driving
