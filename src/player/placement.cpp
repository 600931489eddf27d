#include "player/placement.hpp"

#include <algorithm>

#include "player/contact.hpp"

namespace throng {
namespace {

constexpr float kCandidateSpacing = 4;  // m
constexpr float kFreeEnds = 8;          // m clear before and behind the car

std::vector<PlayerPose> poses_in_lanes(const RoadNetwork& network, const Box& area) {
    std::vector<PlayerPose> poses;
    for (const Lane& lane : network.lanes) {
        if (network.roads[lane.road].layer != 0 || !network.bounds_of(lane.path).meets(area)) continue;
        const auto places = static_cast<int>((lane.path.length - kFreeEnds) / kCandidateSpacing);
        for (int place = 1; place <= places; ++place) {
            const Pose pose = network.pose_at(lane.path, static_cast<float>(place) * kCandidateSpacing);
            if (area.contains(pose.at)) poses.push_back({pose.at, pose.heading});
        }
    }
    return poses;
}

std::vector<PlayerPose> poses_on_ground(Point near) {
    constexpr auto kPlaces = static_cast<int>(kPlayerSearchRadius / kCandidateSpacing);
    std::vector<PlayerPose> poses;
    for (int y = -kPlaces; y <= kPlaces; ++y) {
        for (int x = -kPlaces; x <= kPlaces; ++x)
            poses.push_back({near + Point(x, y) * double{kCandidateSpacing}, kPi / 2});
    }
    return poses;
}

}  // namespace

std::optional<PlayerPose> find_room_for_car(const World& world, const PlayerParams& params,
                                            std::span<const Body> vehicles, Point near) {
    near = glm::clamp(near, world.bounds.min, world.bounds.max);
    const auto fits = [&](const PlayerPose& pose) {
        Body body = player_car_body(params, pose);
        body.length += 2 * kFreeEnds;
        return !world.obstacles.is_solid(body.centre) &&
               deepest_contact(body, false, world, vehicles).depth <= 0;
    };
    for (std::vector<PlayerPose> poses :
         {poses_in_lanes(world.map->network, Box::around(near, kPlayerSearchRadius)),
          poses_on_ground(near)}) {
        std::ranges::stable_sort(poses, {},
                                 [&](const PlayerPose& pose) { return glm::distance(pose.at, near); });
        if (const auto found = std::ranges::find_if(poses, fits); found != poses.end()) return *found;
    }
    return std::nullopt;
}

}  // namespace throng
