#include "world/network_oracle.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/body.hpp"
#include "core/box_grid.hpp"

namespace throng::test {
namespace {

/// Whether a vehicle that faced along the path would go backwards anywhere on it.
bool runs_backwards(const RoadNetwork& network, const Path& path) {
    constexpr float kStride = 0.5F;  // m
    for (int i = 1; static_cast<float>(i) * kStride <= path.length; ++i) {
        const Pose before = network.pose_at(path, static_cast<float>(i - 1) * kStride);
        const Point after = network.point_at(path, static_cast<float>(i) * kStride);
        if (glm::dot(after - before.at, direction(before.heading)) < 0) return true;
    }
    return false;
}

void check_movement(const RoadNetwork& network, uint32_t index, Messages& faults) {
    const Movement& movement = network.movements[index];
    const Lane& from = network.lanes[movement.from];
    const Lane& to = network.lanes[movement.to];
    const auto expect = [&](bool holds, const char* what) {
        if (!holds)
            faults.push_back(
                fmt::format("movement {} from {}: {}", index, network.describe_road(from.road), what));
    };
    const auto joins = [&](const Path& first, const Path& second) {
        const Pose end = network.pose_at(first, first.length);
        const Pose start = network.pose_at(second, 0);
        return glm::distance(end.at, start.at) < 0.02 &&
               std::abs(wrap_signed(end.heading - start.heading)) < 0.01;
    };
    expect(joins(from.path, movement.path) && joins(movement.path, to.path), "its path jumps");
    expect(!runs_backwards(network, movement.path), "it runs backwards");
    expect(from.movements.contains(index) && std::ranges::count(network.movements_into(to), index) == 1,
           "its lanes do not list it");
    expect(network.junctions[movement.junction].movements.contains(index), "its junction does not list it");
    expect(
        network.roads[from.road].to == movement.junction && network.roads[to.road].from == movement.junction,
        "its roads do not meet");
    expect((movement.allowed & ~(from.allowed & to.allowed)) == 0, "it allows more than its lanes");
    expect(movement.speed_limit > 0, "it has no speed");
    for (const Conflict& conflict : network.conflicts_of(movement)) {
        const Movement& other = network.movements[network.other_of(movement, conflict)];
        const auto mirrors = [&](const Conflict& back) {
            return network.other_of(other, back) == index && !(back.yields && conflict.yields) &&
                   back.here.begin == conflict.there.begin && back.here.end == conflict.there.end;
        };
        expect(std::ranges::count_if(network.conflicts_of(other), mirrors) == 1,
               "a conflict is not mirrored, or both sides of it yield");
    }
    if (movement.control != Control::Light) return;
    const auto& phases = network.plans[network.junctions[movement.junction].plan].phases;
    expect(std::ranges::any_of(phases,
                               [&](const SignalPhase& phase) {
                                   return phase.aspects[movement.signal_group] >= Aspect::Permissive;
                               }),
           "it never gets a green");
    for (const Conflict& conflict : network.conflicts_of(movement)) {
        if (conflict.large_only || conflict.kind == ConflictKind::Diverging) continue;
        const uint16_t other = network.movements[network.other_of(movement, conflict)].signal_group;
        expect(std::ranges::none_of(phases,
                                    [&](const SignalPhase& phase) {
                                        return phase.aspects[movement.signal_group] == Aspect::Green &&
                                               phase.aspects[other] == Aspect::Green;
                                    }),
               "it has a full green together with a movement that it crosses");
    }
}

/// A design body on a lane, or at least partly on a movement.
struct Sample {
    Body body;
    uint32_t lane = kNone;
    uint32_t movement = kNone;
    float front = 0;
    bool large = false;
};

Body body_between(Point rear, Point front, bool large, int8_t layer) {
    const DesignBody size = large ? kLargeBody : kSmallBody;
    return {.centre = (rear + front) / 2.0,
            .heading = static_cast<float>(heading_of(front - rear)),
            .length = size.length,
            .width = size.width,
            .layer = layer};
}

void sample_lane(const RoadNetwork& network, uint32_t index, bool large, float step,
                 std::vector<Sample>& samples) {
    const Lane& lane = network.lanes[index];
    const float length = (large ? kLargeBody : kSmallBody).length;
    for (int i = 0; lane.path.length - static_cast<float>(i) * step >= length; ++i) {
        const float front = lane.path.length - static_cast<float>(i) * step;
        const Body body =
            body_between(network.point_at(lane.path, front - length), network.point_at(lane.path, front),
                         large, network.roads[lane.road].layer);
        samples.push_back({body, index, kNone, front, large});
    }
}

void sample_movement(const RoadNetwork& network, uint32_t index, bool large, float step,
                     std::vector<Sample>& samples) {
    const Movement& movement = network.movements[index];
    const Lane& from = network.lanes[movement.from];
    const Lane& to = network.lanes[movement.to];
    const float length = (large ? kLargeBody : kSmallBody).length;
    const auto point = [&](float distance) {
        if (distance < 0) return network.point_at(from.path, from.path.length + distance);
        return distance > movement.path.length ? network.point_at(to.path, distance - movement.path.length)
                                               : network.point_at(movement.path, distance);
    };
    for (int i = 1; static_cast<float>(i) * step < movement.path.length + std::min(length, to.path.length);
         ++i) {
        const float front = static_cast<float>(i) * step;
        if (front - length < -from.path.length) continue;
        int8_t layer = network.junctions[movement.junction].layer;
        const auto lie_on = [&](const Lane& lane) {
            if (std::abs(network.roads[lane.road].layer) > std::abs(layer))
                layer = network.roads[lane.road].layer;
        };
        if (front < length) lie_on(from);
        if (front > movement.path.length) lie_on(to);
        samples.push_back(
            {body_between(point(front - length), point(front), large, layer), kNone, index, front, large});
    }
}

bool is_in(const Sample& sample, Stretch stretch) {
    return sample.front > stretch.begin && sample.front - sample.body.length <= stretch.end;
}

bool leads_to(const RoadNetwork& network, uint32_t lane, uint32_t next) {
    return std::ranges::any_of(network.lanes[lane].movements,
                               [&](uint32_t movement) { return network.movements[movement].to == next; });
}

/// Whether the rules of following or a conflict keep the two apart.
bool is_excused(const RoadNetwork& network, const Sample& a, const Sample& b) {
    if (a.lane != kNone && b.lane != kNone) {
        return (a.lane == b.lane && std::abs(a.front - b.front) < 2 * kLargeBody.length) ||
               leads_to(network, a.lane, b.lane) || leads_to(network, b.lane, a.lane);
    }
    if (a.lane != kNone) return is_excused(network, b, a);
    const Movement& movement = network.movements[a.movement];
    if (b.lane != kNone) return b.lane == movement.from || b.lane == movement.to;
    const Movement& other = network.movements[b.movement];
    if (a.movement == b.movement || movement.to == other.from || movement.from == other.to) return true;
    return std::ranges::any_of(network.conflicts_of(movement), [&](const Conflict& conflict) {
        if (network.other_of(movement, conflict) != b.movement) return false;
        return (!conflict.large_only || a.large || b.large) && is_in(a, conflict.here) &&
               is_in(b, conflict.there);
    });
}

std::string describe_sample(const RoadNetwork& network, const Sample& sample) {
    const bool on_lane = sample.lane != kNone;
    return fmt::format(
        "a {} body {:.1f} m along {} {} of {}", sample.large ? "large" : "small", sample.front,
        on_lane ? "lane" : "movement", on_lane ? sample.lane : sample.movement,
        network.describe_road(
            network.lanes[on_lane ? sample.lane : network.movements[sample.movement].from].road));
}

/// One body in each place: the largest that may be there, and on movements the small one too.
std::vector<Sample> samples_of(const RoadNetwork& network, float step) {
    std::vector<Sample> samples;
    for (uint32_t i = 0; i < network.lanes.size(); ++i) {
        const bool large = (network.lanes[i].allowed & kLargeClasses) != 0;
        if (large) sample_lane(network, i, true, 2 * step, samples);
        if (!large || network.lanes[i].path.length < 2 * kLargeBody.length)
            sample_lane(network, i, false, 2 * step, samples);
    }
    for (uint32_t i = 0; i < network.movements.size(); ++i) {
        if ((network.movements[i].allowed & kLargeClasses) != 0)
            sample_movement(network, i, true, step, samples);
        sample_movement(network, i, false, step, samples);
    }
    return samples;
}

}  // namespace

Messages structure_faults(const RoadNetwork& network) {
    Messages faults;
    for (uint32_t i = 0; i < network.movements.size(); ++i) check_movement(network, i, faults);
    for (uint32_t i = 0; i < network.lanes.size(); ++i) {
        const Lane& lane = network.lanes[i];
        ClassMask onward = lane.is_exit() ? kAllClasses : 0;
        for (const uint32_t movement : lane.movements) onward |= network.movements[movement].allowed;
        const bool sound = network.roads[lane.road].lanes.contains(i) && lane.path.length > 0 &&
                           lane.speed_limit > 0 && !runs_backwards(network, lane.path);
        if (!sound || (lane.allowed & ~onward) != 0)
            faults.push_back(fmt::format("lane {} is unsound or a trap", i));
    }
    return faults;
}

Messages overlap_faults(const RoadNetwork& network, float step) {
    const std::vector<Sample> samples = samples_of(network, step);
    std::vector<Box> boxes(samples.size());
    for (size_t i = 0; i < samples.size(); ++i) {
        for (const Point corner : corners_of(samples[i].body)) boxes[i].add(corner);
    }
    const BoxGrid grid(boxes, kLargeBody.length);
    std::set<std::array<uint32_t, 4>> reported;
    Messages faults;
    for (uint32_t i = 0; i < samples.size(); ++i) {
        const Sample& a = samples[i];
        grid.for_each(boxes[i], [&](uint32_t j) {
            const Sample& b = samples[j];
            if (j <= i || a.body.layer != b.body.layer || is_excused(network, a, b)) return;
            const double depth = overlap_depth(a.body, b.body);
            if (depth <= 0 || !reported.insert({a.lane, a.movement, b.lane, b.movement}).second) return;
            faults.push_back(fmt::format("at ({:.0f}, {:.0f}) {} lies {:.2f} m in {}", a.body.centre.x,
                                         a.body.centre.y, describe_sample(network, a), depth,
                                         describe_sample(network, b)));
        });
    }
    return faults;
}

}  // namespace throng::test
