#include "traffic/poses.hpp"

namespace throng::driving {
namespace {

/// The cubic Hermite curve from 0 to 1 that starts and ends level.
float ease(float share) {
    const float t = std::clamp(share, 0.0F, 1.0F);
    return t * t * (3 - 2 * t);
}

class WayBack {
public:
    WayBack(const State& state, Slot slot, float back)
        : state_(state),
          network_(state.network()),
          slot_(slot),
          vehicle_(state.roads.vehicles[slot]),
          odometer_(state.roads.vehicles.odometers[slot] - back) {}

    /// The point of its way that the part `behind` its front has reached.
    Point point_at(float behind) {
        uint32_t lane = vehicle_.lane;
        float position = odometer_ - vehicle_.origin - behind;
        std::optional<Point> in_junction;
        const float over_line = position - state_.layout.lanes[lane].length;
        if (over_line > 0 && vehicle_.movement != kNone) {
            const Movement& it = network_.movements[vehicle_.movement];
            note_layer(network_.junctions[it.junction].layer);
            return network_.point_at(it.path, over_line);
        }
        if (position < 0) {
            for_each_behind(state_, slot_, [&](uint32_t movement) {
                const Movement& it = network_.movements[movement];
                position += it.path.length;
                if (position + behind >= 0) note_layer(network_.junctions[it.junction].layer);
                if (position >= 0) {
                    in_junction = network_.point_at(it.path, position);
                    return false;
                }
                lane = it.from;
                position += state_.layout.lanes[lane].length;
                return position < 0;
            });
        }
        return (in_junction ? *in_junction : across_lanes(lane, position, behind)) + aside_by(behind);
    }

    int8_t layer() const { return layer_; }

private:
    Point across_lanes(uint32_t lane, float position, float behind) {
        const LaneLayout& layout = state_.layout.lanes[lane];
        for (const LaneChange& change : state_.roads.clusters[layout.cluster].changes) {
            if (change.slot != slot_ || change.into != lane) continue;
            const float share = share_across({change.start, change.end}, odometer_, behind);
            if (share >= 1) break;
            const Point left =
                on_lane(change.from, position < 0 ? position : network_.abreast(lane, position, change.from));
            return glm::mix(left, on_lane(lane, position), static_cast<double>(share));
        }
        return on_lane(lane, position);
    }

    /// The rear takes the same curve as the front, or in a short change one that starts a little later, so
    /// that no corner swings out of the two lanes.
    float share_across(Stretch move, float front, float behind) const {
        const float run = move.end - move.begin;
        const float lag = std::min(vehicle_.length / run, 0.35F);
        return ease(((front - move.begin) / run - (behind > 0 ? lag : 0)) / (1 - lag));
    }

    Point aside_by(float behind) const {
        const Roads& roads = state_.roads;
        const Aside* aside = roads.aside.empty() ? nullptr : aside_of(roads, roads.vehicles.trip(slot_).id);
        if (aside == nullptr || network_.lanes[aside->lane].road != network_.lanes[vehicle_.lane].road)
            return {};
        const float front = odometer_ - vehicle_.origin;
        const float share =
            share_across(aside->out, front, behind) * (1 - share_across(aside->back, front, behind));
        const double heading = network_.pose_at(network_.lanes[aside->lane].path, front - behind).heading;
        return left_of(direction(heading)) * static_cast<double>(share * aside->offset);
    }

    Point on_lane(uint32_t lane, float position) {
        note_layer(network_.roads[state_.layout.lanes[lane].road].layer);
        return network_.point_at(network_.lanes[lane].path, position);
    }

    void note_layer(int8_t layer) {
        if (std::abs(layer) > std::abs(layer_)) layer_ = layer;
    }

    const State& state_;
    const RoadNetwork& network_;
    Slot slot_;
    const Vehicle& vehicle_;
    float odometer_;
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

bool brakes(const Vehicles& vehicles, Slot slot) {
    return (vehicles.statuses[slot] & Status::Braking) != 0;
}

VehicleState state_of(const Vehicles& vehicles, Slot slot) {
    if (vehicles.is(slot, Flag::Wreck)) return VehicleState::Wrecked;
    if (vehicles.is(slot, Flag::Gridlocked)) return VehicleState::Gridlocked;
    if (vehicles.stands(slot)) return VehicleState::Standing;
    return brakes(vehicles, slot) ? VehicleState::Braking : VehicleState::Driving;
}

uint8_t lamps_of(const Vehicles& vehicles, Slot slot) {
    if (vehicles.is(slot, Flag::Wreck)) return 0;
    return (brakes(vehicles, slot) || vehicles.stands(slot) ? kBrakeLights : 0) |
           (vehicles.is(slot, Flag::Siren) ? kSirenOn : 0);
}

}  // namespace

Body body_of(const State& state, Slot slot, float back) {
    const Vehicles& vehicles = state.roads.vehicles;
    WayBack way(state, slot, back);
    const Point front = way.point_at(0);
    const Point rear = way.point_at(vehicles[slot].length);
    const TripInfo& trip = vehicles.trip(slot);
    Body body{.centre = (front + rear) / 2.0,
              .heading = heading_of(Vec2(front - rear)),
              .speed = vehicles.speeds[slot],
              .length = vehicles[slot].length,
              .width = width_of(state.setup, vehicles, slot),
              .id = trip.id,
              .state = static_cast<uint8_t>(state_of(vehicles, slot)),
              .flags = lamps_of(vehicles, slot),
              .type = static_cast<uint8_t>(trip.vehicle_kind),
              .layer = way.layer()};
    const auto knock = std::ranges::find(state.incidents.knocks, body.id, &Knock::id);
    if (knock != state.incidents.knocks.end()) displace(*knock, back, body);
    return body;
}

}  // namespace throng::driving
