// Junctions pull vehicles across, so each lane has one writer: the cluster at its start.
#include "traffic/drive/fetch.hpp"
#include "traffic/drive/stages.hpp"

namespace throng::driving {
namespace {

/// s between two looks for a quicker route.
constexpr float kReviewPeriod = 60;
/// m into a junction for which a rear still holds up the lane that it has left.
constexpr float kLeastTailRun = 2;

/// How far along `other` a vehicle may be while the rear of one ahead is at `rear` on `link`, from the same
/// lane.
float parting_place(const Link& link, float rear, uint32_t other) {
    // Two ways that bend differently do not measure alike.
    constexpr float kCaution = 0.93F;
    if (rear <= 0) return rear;
    for (const Conflict& conflict : link.conflicts) {
        if (link.first_peer + conflict.other != other || rear >= conflict.here.end) continue;
        return rear * kCaution * std::min(1.0F, conflict.there.end / conflict.here.end);
    }
    return kFar;
}

class Crosser {
public:
    Crosser(const Step& step, uint32_t cluster, Scratch& scratch)
        : step_(step),
          state_(step.state),
          links_(step.layout.links),
          passages_(step.state.passages[cluster]),
          scratch_(scratch) {}

    /// Returns whether any passage is left.
    bool run() {
        for (Passage& passage : passages_) {
            if (passage.stage != Passage::Stage::Granted) continue;
            const uint32_t from = links_[passage.movement].from;
            if (!state_.lanes[from].departed || state_.outboxes[from].slot != passage.slot) continue;
            state_.lanes[from].departed = false;
            carry(state_.outboxes[from], &passage);
        }
        track_insiders();
        keep_apart_while_parting();
        return !passages_.empty();
    }

private:
    Passage* claim_from(uint32_t slot, uint32_t lane) const {
        for (Passage& passage : passages_) {
            if (passage.slot == slot && !passage.inside() && links_[passage.movement].from == lane)
                return &passage;
        }
        return nullptr;
    }

    void carry(Mover& mover, Passage* next) {
        uint32_t lane = kNone;
        bool granted = true;
        do {
            lane = enter(mover, *next);
            next = claim_from(mover.slot, lane);
            granted = next != nullptr && next->stage == Passage::Stage::Granted;
        } while (granted && mover.position > step_.layout.tracks[lane].length);

        mover.set(Mover::Changing | Mover::Forces | Mover::Evades, false);
        mover.set(Mover::Claims, next != nullptr);
        mover.set(Mover::Cleared, granted);
        mover.movement = next != nullptr ? next->movement : kNone;
        mover.barrier = kFar;
        choose_way_on(lane, mover);
        const Track& track = step_.layout.tracks[lane];
        const float end = std::min(track.length, state_.fleet.progress[mover.slot].end_position);
        if (mover.is(Mover::Leaves) && !mover.is(Mover::Stops) && mover.position >= end) {
            close_trip(step_, lane, mover);
            scratch_.events.push_back({mover.slot, Event::Kind::Left});
            return;
        }
        mover.position = std::min(mover.position, track.length);
        std::vector<Mover>& movers = state_.lanes[lane].movers;
        movers.push_back(mover);
        if (movers.size() > 1) return;
        state_.busy_roads.add(track.road);
        call_junction(step_, lane);
    }

    /// Takes the vehicle over one stop line, and returns the lane that it then belongs to.
    uint32_t enter(Mover& mover, Passage& passage) {
        const Link& link = links_[passage.movement];
        const Track& track = step_.layout.tracks[link.from];
        const float shift = track.length + link.length;
        for (Passage& earlier : passages_) {
            if (earlier.slot != mover.slot || !earlier.inside() || earlier.lane != link.from) continue;
            earlier.lane = link.to;
            earlier.offset += shift;
        }
        passage.stage = Passage::Stage::Inside;
        passage.lane = link.to;
        passage.offset = link.length;
        passage.reserves = 0;
        mover.position -= shift;
        mover.turn_speed = Mover::packed(link.limit + 0.99F * Mover::kSpeedUnit);

        Progress& progress = state_.fleet.progress[mover.slot];
        progress.lane = link.to;
        ++progress.index;
        progress.distance += shift;
        progress.ideal_seconds +=
            track.length / mover.wanted(track.limit) + link.length / mover.wanted(link.limit);
        std::ranges::rotate(progress.trail, progress.trail.end() - 1);
        progress.trail[0] = passage.movement;
        if (progress.changed_into == link.to) progress.changed_into = kNone;
        if (progress.unsettled > 0 && !step_.layout.tracks[link.to].inside_cluster) --progress.unsettled;
        return link.to;
    }

    void choose_way_on(uint32_t lane, Mover& mover) {
        Progress& progress = state_.fleet.progress[mover.slot];
        const auto raise = [&](Event::Kind kind) { scratch_.events.push_back({mover.slot, kind}); };
        if (progress.index + 1 == state_.fleet.routes[mover.slot].size() && progress.end_position == kFar) {
            if (progress.errand == Errand::Kept) {
                raise(Event::Kind::Reached);
            } else if (step_.params.routing == Routing::Routes &&
                       state_.regions.at(progress.access).keeps(state_.graph.node_of[lane])) {
                raise(Event::Kind::Unplanned);
            } else {
                wander_on(step_, lane, mover, scratch_);
            }
        }
        if (!steer(step_, lane, mover)) {
            raise(Event::Kind::Missed);
            return;
        }
        const bool routed = progress.errand == Errand::Kept || progress.errand == Errand::Trip;
        if (!routed || !step_.params.reroute || step_.tick.time < progress.next_review ||
            mover.is(Mover::Claims))
            return;
        if (!jam_ahead(state_, mover.slot)) return;
        progress.next_review = static_cast<float>(step_.tick.time) + kReviewPeriod;
        raise(Event::Kind::Review);
    }

    /// Brings the passages of those inside up to date, ends those that are over, and sets the lanes' tails.
    void track_insiders() {
        for (const Passage& passage : passages_) {
            if (passage.inside()) state_.lanes[links_[passage.movement].from].tail = {};
        }
        scratch_.inside.clear();
        size_t kept = 0;
        for (Passage& passage : passages_) {
            Mover* mover = passage.inside() ? state_.find(passage.lane, passage.slot) : nullptr;
            if (passage.inside() && (mover == nullptr || !track(passage, *mover))) continue;
            scratch_.inside.push_back(mover);
            passages_[kept++] = passage;
        }
        passages_.resize(kept);
    }

    /// Returns whether the vehicle is still on the movement.
    bool track(Passage& passage, const Mover& mover) {
        const Link& link = links_[passage.movement];
        passage.front = mover.position + passage.offset;
        passage.speed = mover.speed;
        passage.length = mover.length;
        passage.flags = mover.flags;
        if (passage.rear() > link.length) return false;
        Tail& tail = state_.lanes[link.from].tail;
        const float place = step_.layout.tracks[link.from].length + passage.rear();
        if (passage.rear() < std::max(link.parts_at, kLeastTailRun) && place < tail.position) {
            tail = {place, mover.speed, mover.slot};
        }
        return true;
    }

    /// Two that have left one lane for different ones still follow each other until their ways have parted.
    void keep_apart_while_parting() {
        for (const Passage& ahead : passages_) {
            const Link& link = links_[ahead.movement];
            if (!ahead.inside() || ahead.rear() >= link.parts_at) continue;
            for (size_t i = 0; i < passages_.size(); ++i) {
                const Passage& behind = passages_[i];
                if (!behind.inside() || behind.front >= ahead.front || behind.movement == ahead.movement)
                    continue;
                if (links_[behind.movement].from != link.from) continue;
                const float place = parting_place(link, ahead.rear(), behind.movement);
                scratch_.inside[i]->keep_behind(place - behind.offset, ahead.speed, Hold::Leader);
            }
        }
    }

    const Step& step_;
    State& state_;
    const std::vector<Link>& links_;
    std::vector<Passage>& passages_;
    Scratch& scratch_;
};

}  // namespace

void cross_junctions(const Step& step) {
    const auto fetch = [&](std::span<const uint32_t> clusters, int /*thread*/) {
        fetch_passages(step.state, clusters);
    };
    step.state.busy_clusters.keep_if(fetch, [&](uint32_t cluster, int thread) {
        return Crosser(step, cluster, step.state.scratch[thread]).run();
    });
}

}  // namespace throng::driving
