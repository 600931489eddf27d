#pragma once

#include <optional>
#include <span>

#include "player/player.hpp"

namespace throng {

constexpr double kPlayerSearchRadius = 150;  ///< m

/// Where the car fits, with room to set off: in the nearest lane if one is near, and else on open ground.
std::optional<PlayerPose> find_room_for_car(const World& world, const PlayerParams& params,
                                            std::span<const Body> vehicles, Point near);

}  // namespace throng
