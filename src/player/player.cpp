#include "player/player.hpp"

#include <algorithm>
#include <utility>

#include "core/angle.hpp"
#include "core/error.hpp"
#include "core/overloaded.hpp"
#include "core/validate.hpp"
#include "core/wrap.hpp"
#include "player/contact.hpp"

namespace throng {
namespace {

constexpr double kOverhang = 0.85;      // m of car before the front axle, and behind the rear one
constexpr float kCarWidth = 1.8F;       // m
constexpr float kAvatarWidth = 0.5F;    // m
constexpr double kCoasting = 1.5;       // m/s² with no pedal pressed
constexpr double kSteeringTime = 0.35;  // s from straight ahead to the limit
constexpr double kCornering = 9;        // m/s² sideways, beyond which keys do not steer
constexpr double kCrashSpeed = 1;       // m/s, below which the car only stops at a walker
constexpr double kTouching = 1e-4;      // m

double toward(double value, double target, double most) {
    return value + std::clamp(target - value, -most, most);
}

double pedal_speed(const PlayerParams& params, double speed, double throttle, double dt) {
    if (throttle * speed < 0) return toward(speed, 0, params.braking * std::abs(throttle) * dt);
    const double wanted = throttle * (throttle > 0 ? params.top_speed : params.reverse_speed);
    return toward(speed, wanted, (std::abs(wanted) > std::abs(speed) ? params.acceleration : kCoasting) * dt);
}

/// Keys are all or nothing, so at speed they ask for less than the limit.
double pedal_steering(const PlayerParams& params, double speed, double steering, double steer, double dt) {
    const double limit =
        std::min(radians(params.steering_limit), std::atan2(kCornering * params.wheelbase, speed * speed));
    return toward(steering, steer * limit, std::max(limit, std::abs(steering)) / kSteeringTime * dt);
}

Body avatar_body(const PlayerPose& pose) {
    return {.centre = pose.at,
            .heading = wrap_heading(static_cast<float>(pose.heading)),
            .length = kAvatarWidth,
            .width = kAvatarWidth,
            .id = static_cast<uint32_t>(PlayerBody::Avatar),
            .type = static_cast<uint8_t>(PlayerBody::Avatar)};
}

}  // namespace

Body player_car_body(const PlayerParams& params, const PlayerPose& pose) {
    return {.centre = pose.at + direction(pose.heading) * (params.wheelbase / 2),
            .heading = wrap_heading(static_cast<float>(pose.heading)),
            .length = static_cast<float>(params.wheelbase + 2 * kOverhang),
            .width = kCarWidth};
}

Player::Player(const World& world, const PlayerParams& params)
    : present_(params.present), car_{params.at, wrap_heading(radians(params.heading))} {
    if (!present_) return;
    const Body body = player_car_body(params, car_);
    if (world.obstacles.is_solid(body.centre) || deepest_contact(body, false, world, {}).depth > kTouching) {
        throw InputError(
            "player.at = [{}, {}] puts the car in a wall, a rock or a building, or over the world's edge",
            params.at.x, params.at.y);
    }
}

void Player::apply(const World& world, const PlayerParams& params, const PlayerCommand& command) {
    const auto halt = [&] {
        speed_ = steering_ = 0;
        controls_ = PressPedals{};
    };
    std::visit(Overloaded{[&](const PlacePlayer& place) {
                              halt();
                              car_ = {place.pose.at, wrap_heading(place.pose.heading)};
                              present_ = true;
                              on_foot_ = false;
                          },
                          [&](RemovePlayer /*remove*/) { present_ = false; },
                          [&](ToggleOnFoot /*toggle*/) {
                              halt();
                              on_foot_ = !on_foot_;
                              if (on_foot_) get_out(world, params);
                          },
                          [&](TurnOnFoot turn) {
                              if (on_foot_) avatar_.heading = wrap_heading(avatar_.heading + turn.angle);
                          },
                          [&](SoundHorn /*horn*/) { horn_ = present_; },
                          [&](const auto& controls) { controls_ = controls; }},
               command);
}

void Player::get_out(const World& world, const PlayerParams& params) {
    const Body car = player_car_body(params, car_);
    const Point ahead = direction(car_.heading);
    const Point side = left_of(ahead) * (kCarWidth + kAvatarWidth + 0.1) / 2.0;
    const Point end = ahead * (car.length + kAvatarWidth + 0.1) / 2.0;
    for (const Point offset : {side, -side, -end, end}) {
        avatar_ = {car.centre + offset, car_.heading};
        if (deepest_contact(avatar_body(avatar_), true, world, {}).depth <= 0) return;
    }
    on_foot_ = false;  // boxed in
}

void Player::step(const World& world, const PlayerParams& params, const Tick& tick,
                  std::span<const Body> vehicles, std::span<const Body> walkers) {
    knocks_.clear();
    emissions_.clear();
    if (!present_) return;
    if (std::exchange(horn_, false))
        emissions_.push_back({body_at(params, pose()).centre, tick.time, Source::PlayerHorn});
    inherited_depth_ = deepest_contact(body_at(params, pose()), on_foot_, world, {}).depth;
    others_.assign(vehicles.begin(), vehicles.end());
    if (on_foot_) others_.push_back(player_car_body(params, car_));

    follow_controls(params, tick.dt);
    // No part moves by more than a quarter of the body's width at once, so no thin wall is jumped.
    const Body body = body_at(params, pose());
    const double swing =
        on_foot_ ? 0 : std::abs(car_turn_rate(speed_, steering_, params.wheelbase)) * body.length;
    const int parts =
        std::max(1, static_cast<int>(std::ceil((std::abs(speed_) + swing) * tick.dt / (body.width / 4))));
    walkers_.clear();
    const double sweep = (std::abs(speed_) + swing) * tick.dt + body.width;
    for (const Body& walker : walkers) {
        if (!on_foot_ && walker.layer == 0 && distance_to(body, walker.centre) < sweep + walker.width)
            walkers_.push_back(walker);
    }
    for (int part = 0; part < parts; ++part) move(world, params, tick.time, tick.dt / parts, others_);
}

void Player::follow_controls(const PlayerParams& params, double dt) {
    const double forward = on_foot_ ? params.walk_speed : params.top_speed;
    const double backward = on_foot_ ? params.walk_speed : params.reverse_speed;
    const double limit = radians(on_foot_ ? params.turn_rate : params.steering_limit);
    if (const auto* held = std::get_if<HoldControls>(&controls_)) {
        speed_ = held->speed;
        steering_ = radians(held->steering);
    } else if (const auto& pedals = std::get<PressPedals>(controls_); on_foot_) {
        speed_ = pedals.throttle * forward;
        steering_ = pedals.steer * limit;
    } else {
        speed_ = pedal_speed(params, speed_, pedals.throttle, dt);
        steering_ = pedal_steering(params, speed_, steering_, pedals.steer, dt);
    }
    speed_ = std::clamp(speed_, -backward, forward);
    steering_ = std::clamp(steering_, -limit, limit);
}

/// Moves freely, then slides out of whatever that ran into. A move that cannot come free is not made.
void Player::move(const World& world, const PlayerParams& params, double time, double dt,
                  std::span<const Body> vehicles) {
    constexpr int kSlides = 4;
    PlayerPose& pose = on_foot_ ? avatar_ : car_;
    const auto contact_at = [&](const PlayerPose& at, std::span<const Body> others) {
        return deepest_contact(body_at(params, at), on_foot_, world, others);
    };
    const double turn_rate = on_foot_ ? steering_ : car_turn_rate(speed_, steering_, params.wheelbase);
    PlayerPose next = advance_pose(pose, speed_, turn_rate, dt);
    PlayerContact contact = contact_at(next, vehicles);
    for (int slide = 0; slide < kSlides && contact.depth > 0; ++slide) {
        const double closing = -speed_ * glm::dot(direction(next.heading), contact.way_out);
        if (closing > 0 && !on_foot_) {
            if (contact.vehicle != kNone && knocks_.empty())
                knocks_.push_back({-contact.way_out * closing, contact.vehicle});
            speed_ -= closing * closing / speed_;  // keeps the part along the obstacle
        }
        next.at += contact.way_out *
                   std::min(contact.depth + kTouching, kAvatarWidth / 4.0 / kSlides + std::abs(closing) * dt);
        contact = contact_at(next, vehicles);
    }
    const auto deepens = [&](std::span<const Body> others) {
        return contact_at(next, others).depth > contact_at(pose, others).depth;
    };
    if (contact.depth > 0 && (deepens(vehicles) || deepens({}))) {
        speed_ = 0;
        return;
    }
    if (hits_walker(params, next)) {
        crash(params, time);
        return;
    }
    if (world.wrap) next.at = wrapped_into(world.bounds, next.at);
    pose = next;
}

bool Player::hits_walker(const PlayerParams& params, const PlayerPose& next) const {
    return std::ranges::any_of(walkers_, [&](const Body& walker) {
        const double distance = distance_to(player_car_body(params, next), walker.centre);
        return distance < walker.width / 2 &&
               distance < distance_to(player_car_body(params, car_), walker.centre);
    });
}

/// The car stops short of the walker. A script that holds its speed lets go.
void Player::crash(const PlayerParams& params, double time) {
    if (std::abs(std::exchange(speed_, 0)) < kCrashSpeed) return;
    emissions_.push_back({player_car_body(params, car_).centre, time, Source::Crash});
    if (std::holds_alternative<HoldControls>(controls_)) controls_ = HoldControls{};
}

Body Player::body_at(const PlayerParams& params, const PlayerPose& pose) const {
    return on_foot_ ? avatar_body(pose) : player_car_body(params, pose);
}

Box Player::reach(const PlayerParams& params, double dt) const {
    constexpr double kLongestVehicle = 30;
    const double fastest = std::max({params.top_speed, params.reverse_speed, params.walk_speed});
    return Box::around(pose().at, params.wheelbase + fastest * dt + kLongestVehicle);
}

void Player::append_bodies(const PlayerParams& params, const Box& area, std::vector<Body>& bodies) const {
    if (!present_) return;
    const auto append = [&](Body body, bool moving) {
        body.speed = moving ? static_cast<float>(speed_) : 0;
        if (area.grown(body.length).contains(body.centre)) bodies.push_back(body);
    };
    append(player_car_body(params, car_), !on_foot_);
    if (on_foot_) append(avatar_body(avatar_), true);
}

void Player::check(const World& world, const PlayerParams& params, Messages& violations) const {
    if (!present_) return;
    const Point at = pose().at;
    if (!std::isfinite(at.x + at.y + pose().heading + speed_)) {
        violations.emplace_back("the player's state is not a number");
    } else if (deepest_contact(body_at(params, pose()), on_foot_, world, {}).depth >
               inherited_depth_ + kTouching) {
        violations.push_back(
            fmt::format("the player has entered an obstacle at ({:.2f}, {:.2f})", at.x, at.y));
    }
}

void Player::transfer(Archive& archive) {
    archive("present", present_, "on_foot", on_foot_, "horn", horn_, "car", car_, "avatar", avatar_, "speed",
            speed_, "steering", steering_, "controls", controls_, "inherited_depth", inherited_depth_);
    if (!archive.is_restoring()) return;
    constexpr Expect kPlayer("the player");
    kPlayer.flag(present_, on_foot_, horn_);
    kPlayer.place(car_.at, avatar_.at);
    kPlayer.up_to(1000, car_.heading, avatar_.heading, speed_, steering_);
    std::visit(Overloaded{[&](PressPedals pedals) { kPlayer.up_to(1, pedals.throttle, pedals.steer); },
                          [&](HoldControls held) { kPlayer.up_to(1000, held.speed, held.steering); }},
               controls_);
}

}  // namespace throng
