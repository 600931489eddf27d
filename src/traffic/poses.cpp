// Where a vehicle's body lies. Poses are worked out only when someone asks for them.
#include "traffic/drive/stages.hpp"

namespace throng::driving {
namespace {

/// The cubic Hermite curve from 0 to 1 that starts and ends level.
float ease(float share) {
    const float t = std::clamp(share, 0.0F, 1.0F);
    return t * t * (3 - 2 * t);
}

class WayBack {
public:
    WayBack(const State& state, const Mover& mover)
        : state_(state),
          network_(state.network()),
          mover_(mover),
          progress_(state.fleet.progress[mover.slot]) {}

    /// The point of its way at `position` along its lane, which a part `behind` its front has reached.
    Point point_at(float position, float behind) {
        uint32_t lane = progress_.lane;
        bool may_change = true;
        for (size_t depth = 0;; ++depth) {
            if (may_change && lane == progress_.changed_into) {
                may_change = false;
                const LaneChange& change = state_.fleet.changes[mover_.slot];
                const float share = share_across(change, position, behind);
                if (share < 1) {
                    const float abreast =
                        position < 0 ? position : network_.abreast(lane, position, change.from);
                    if (share > 0)
                        return glm::mix(on_lane(change.from, abreast), on_lane(lane, position),
                                        static_cast<double>(share));
                    lane = change.from;
                    position = abreast;
                }
            }
            const uint32_t movement = depth < progress_.trail.size() ? progress_.trail[depth] : kNone;
            if (position >= 0 || movement == kNone || state_.layout.links[movement].to != lane)
                return on_lane(lane, position);
            const Movement& it = network_.movements[movement];
            position += it.path.length;
            if (position + behind >= 0) note_layer(network_.junctions[it.junction].layer);
            if (position >= 0) return network_.point_at(it.path, position);
            lane = it.from;
            position += state_.layout.tracks[lane].length;
        }
    }

    int8_t layer() const { return layer_; }

private:
    /// The rear takes the same curve as the front, or in a short change one that starts a little later, so
    /// that no corner swings out of the two lanes.
    float share_across(const LaneChange& change, float position, float behind) const {
        const float lag = std::min(mover_.length / change.run, 0.35F);
        const float done = (position + behind - change.start) / change.run;
        return ease((done - (behind > 0 ? lag : 0)) / (1 - lag));
    }

    Point on_lane(uint32_t lane, float position) {
        note_layer(network_.roads[state_.layout.tracks[lane].road].layer);
        return network_.point_at(network_.lanes[lane].path, position);
    }

    void note_layer(int8_t layer) {
        if (std::abs(layer) > std::abs(layer_)) layer_ = layer;
    }

    const State& state_;
    const RoadNetwork& network_;
    const Mover& mover_;
    const Progress& progress_;
    int8_t layer_ = 0;
};

/// In the frame of the lane, the way back is the Hermite curve from where the vehicle lies to the lane's
/// middle.
void displace(const Knock& knock, float back, Body& body) {
    const Hermite curve{{0, knock.offset},
                        {kRecoveryRun, kRecoveryRun * std::tan(knock.yaw)},
                        {kRecoveryRun, 0},
                        {kRecoveryRun, 0}};
    const double t = std::clamp((knock.driven - back) / kRecoveryRun, 0.0F, 1.0F);
    const double slid = 1 - (1 - knock.slid) * (1 - knock.slid);
    const Point tangent = curve.tangent(t);
    body.centre += left_of(direction<double>(body.heading)) * curve.at(t).y * slid;
    body.heading = wrap_heading(body.heading + static_cast<float>(std::atan2(tangent.y, tangent.x) * slid));
}

VehicleState state_of(const Mover& mover) {
    if (mover.is(Mover::Wreck)) return VehicleState::Wrecked;
    if (mover.is(Mover::Gridlocked)) return VehicleState::Gridlocked;
    if (mover.stands()) return VehicleState::Standing;
    return mover.is(Mover::Braking) ? VehicleState::Braking : VehicleState::Driving;
}

uint8_t lamps_of(const Mover& mover) {
    if (mover.is(Mover::Wreck)) return 0;
    return (mover.is(Mover::Braking) || mover.stands() ? kBrakeLights : 0) |
           (mover.is(Mover::Siren) ? kSirenOn : 0);
}

}  // namespace

Body body_of(const State& state, const Mover& mover, float back) {
    WayBack way(state, mover);
    const Point front = way.point_at(mover.position - back, 0);
    const Point rear = way.point_at(mover.rear() - back, mover.length);
    const Papers& papers = state.fleet.papers[mover.slot];
    Body body{.centre = (front + rear) / 2.0,
              .heading = heading_of(Vec2(front - rear)),
              .speed = mover.speed,
              .length = mover.length,
              .width = papers.width,
              .id = state.fleet.progress[mover.slot].id,
              .state = static_cast<uint8_t>(state_of(mover)),
              .flags = lamps_of(mover),
              .type = static_cast<uint8_t>(papers.kind),
              .layer = way.layer()};
    const auto knock = std::ranges::find(state.knocks, body.id, &Knock::id);
    if (knock != state.knocks.end()) displace(*knock, back, body);
    return body;
}

}  // namespace throng::driving
