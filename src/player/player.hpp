// The player: a car, and an avatar who can get out of it.
#pragma once

#include <span>
#include <variant>
#include <vector>

#include "core/archive.hpp"
#include "core/body.hpp"
#include "core/report.hpp"
#include "core/sound.hpp"
#include "core/tick.hpp"
#include "player/kinematics.hpp"
#include "player/params.hpp"
#include "world/world.hpp"

namespace throng {

/// Body::type, and Body::id, of the player's two bodies.
enum class PlayerBody : uint8_t { Car, Avatar };

/// Puts the car, at rest, with the player in it.
struct PlacePlayer {
    PlayerPose pose;

    void transfer(Archive& archive) { archive("pose", pose); }
};
struct RemovePlayer {};
/// Keys or a gamepad, each from −1 to 1. Speed and steering follow smoothly.
struct PressPedals {
    double throttle = 0;  ///< backward brakes, then reverses
    double steer = 0;     ///< positive to the left

    void transfer(Archive& archive) { archive("throttle", throttle, "steer", steer); }
};
/// The model's own controls, held exactly until the next command: what a scenario scripts.
struct HoldControls {
    double speed = 0;     ///< m/s, negative in reverse
    double steering = 0;  ///< degrees to the left; on foot, degrees a second

    void transfer(Archive& archive) { archive("speed", speed, "steering", steering); }
};
/// Leaves the car, which stays where it is, or returns to it.
struct ToggleOnFoot {};
struct SoundHorn {};

/// Turns the avatar at once, as a mouse does. In the car it does nothing.
struct TurnOnFoot {
    double angle = 0;  ///< rad to the left

    void transfer(Archive& archive) { archive("angle", angle); }
};

using PlayerCommand =
    std::variant<PlacePlayer, RemovePlayer, PressPedals, HoldControls, ToggleOnFoot, SoundHorn, TurnOnFoot>;

/// The player's car has run into a vehicle.
struct PlayerKnock {
    Point velocity{};  ///< m/s with which it pushes the vehicle, along the contact's normal
    uint32_t vehicle = 0;
};

class Player {
public:
    /// Throws InputError if the car would start in an obstacle.
    Player(const World& world, const PlayerParams& params);

    void apply(const World& world, const PlayerParams& params, const PlayerCommand& command);
    /// `vehicles` and `walkers` are those that meet `reach`.
    void step(const World& world, const PlayerParams& params, const Tick& tick,
              std::span<const Body> vehicles, std::span<const Body> walkers = {});
    /// All that the next step can touch.
    Box reach(const PlayerParams& params, double dt) const;

    bool present() const { return present_; }
    bool on_foot() const { return on_foot_; }
    /// Of the car or the avatar, whichever the player controls: the eye is above it.
    const PlayerPose& pose() const { return on_foot_ ? avatar_ : car_; }
    const PlayerPose& car_pose() const { return car_; }
    double speed() const { return speed_; }

    std::span<const PlayerKnock> knocks() const { return knocks_; }
    std::span<const Emission> emissions() const { return emissions_; }
    /// The car, and the avatar when it is out.
    void append_bodies(const PlayerParams& params, const Box& area, std::vector<Body>& bodies) const;
    void check(const World& world, const PlayerParams& params, Messages& violations) const;
    void transfer(Archive& archive);

private:
    void follow_controls(const PlayerParams& params, double dt);
    void move(const World& world, const PlayerParams& params, double time, double dt,
              std::span<const Body> vehicles);
    bool hits_walker(const PlayerParams& params, const PlayerPose& next) const;
    void crash(const PlayerParams& params, double time);
    void get_out(const World& world, const PlayerParams& params);
    Body body_at(const PlayerParams& params, const PlayerPose& pose) const;

    bool present_ = false;
    bool on_foot_ = false;
    bool horn_ = false;
    PlayerPose car_;
    PlayerPose avatar_;
    double speed_ = 0;
    double steering_ = 0;  ///< rad to the left; on foot, rad/s
    std::variant<PressPedals, HoldControls> controls_;
    /// How deep in obstacles the body lay before the last step: a rock may have been dropped on it.
    double inherited_depth_ = 0;

    std::vector<Body> others_;
    std::vector<Body> walkers_;  ///< those that the car can reach in this step
    std::vector<PlayerKnock> knocks_;
    std::vector<Emission> emissions_;
};

Body player_car_body(const PlayerParams& params, const PlayerPose& pose);

}  // namespace throng
