// A game's loop: it moves its own car, tells Throng where that is, and reads the traffic back. The car drives
// round a ring road and brakes to a halt, and the traffic queues up behind it.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <exception>
#include <throng/throng.hpp>

using throng::Simulator;

namespace {

constexpr const char* kScenario = R"(
dt = 0.05
[world]
generate = "ring"
length = 400
[traffic]
vehicles = 6
)";

struct Ring {
    double x = 0;
    double y = 0;
    double radius = 0;
};

/// The circle through the first three vehicles.
Ring ring_through(const Simulator::Agents& cars) {
    const double ax = cars.x[1] - cars.x[0];
    const double ay = cars.y[1] - cars.y[0];
    const double bx = cars.x[2] - cars.x[0];
    const double by = cars.y[2] - cars.y[0];
    const double twice_area = 2 * (ax * by - ay * bx);
    const double dx = (by * (ax * ax + ay * ay) - ay * (bx * bx + by * by)) / twice_area;
    const double dy = (ax * (bx * bx + by * by) - bx * (ax * ax + ay * ay)) / twice_area;
    return {cars.x[0] + dx, cars.y[0] + dy, std::hypot(dx, dy)};
}

void play() {
    Simulator city = Simulator::from_text(kScenario);
    while (city.time() < 30) city.step();  // the traffic spreads out

    Simulator::Agents cars = city.agents(Simulator::Kind::Vehicle);
    const Ring ring = ring_through(cars);
    // The game's car sets off 15 m ahead of the first vehicle, anticlockwise like the rest.
    double angle = std::atan2(cars.y[0] - ring.y, cars.x[0] - ring.x) + 15 / ring.radius;
    Simulator::Pose player{.speed = cars.speed[0]};

    while (city.time() < 120) {
        player.speed = std::max(0.0F, player.speed - 0.05F);
        angle += player.speed * 0.05 / ring.radius;
        player.x = ring.x + ring.radius * std::cos(angle);
        player.y = ring.y + ring.radius * std::sin(angle);
        player.heading = static_cast<float>(angle + std::atan2(1, 0));

        city.set_outside_bodies({&player, 1});
        city.step();
        cars = city.agents(Simulator::Kind::Vehicle);  // a game would draw them here
    }

    const auto standing = std::ranges::count_if(cars.speed, [](float speed) { return speed < 0.1F; });
    std::printf("%td of %zu vehicles stand behind the game's car, the first %.1f m from it\n", standing,
                cars.id.size(), std::hypot(cars.x[0] - player.x, cars.y[0] - player.y));
}

}  // namespace

int main() {
    try {
        play();
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
