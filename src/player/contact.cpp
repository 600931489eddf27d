#include "player/contact.hpp"

#include "core/angle.hpp"

namespace throng {
namespace {

Body as_rectangle(const Wall& wall) {
    return {.centre = (wall.a + wall.b) / 2.0,
            .heading = static_cast<float>(heading_of(wall.b - wall.a)),
            .length = static_cast<float>(glm::distance(wall.a, wall.b))};
}

/// How a disc must move to leave a rectangle.
Overlap disc_out_of(Point centre, double radius, const Body& rectangle) {
    const Point offset = centre - nearest_point(rectangle, centre);
    const double distance = glm::length(offset);
    if (distance > 1e-9) return {offset / distance, radius - distance};
    Overlap inside = overlap_of({.centre = centre}, rectangle);
    inside.depth += radius;
    return inside;
}

Overlap out_of_rectangle(const Body& body, bool round, const Body& rectangle) {
    return round ? disc_out_of(body.centre, body.width / 2.0, rectangle) : overlap_of(body, rectangle);
}

Overlap out_of_rock(const Body& body, bool round, const Rock& rock) {
    if (round) return disc_out_of(body.centre, body.width / 2.0 + rock.radius, {.centre = rock.at});
    const Overlap of_rock = disc_out_of(rock.at, rock.radius, body);
    return {-of_rock.way_out, of_rock.depth};
}

}  // namespace

PlayerContact deepest_contact(const Body& body, bool round, const World& world,
                              std::span<const Body> vehicles) {
    PlayerContact deepest;
    const auto consider = [&](const Overlap& overlap, uint32_t vehicle = kNone) {
        if (overlap.depth > deepest.depth) deepest = {overlap.way_out, overlap.depth, vehicle};
    };
    const Box extent = round ? Box::around(body.centre, body.width / 2.0) : bounds_of(corners_of(body));
    world.obstacles.for_each_wall(
        extent, [&](const Wall& wall) { consider(out_of_rectangle(body, round, as_rectangle(wall))); });
    world.obstacles.for_each_rock(extent,
                                  [&](const Rock& rock) { consider(out_of_rock(body, round, rock)); });
    for (const Body& vehicle : vehicles) {
        if (vehicle.layer == body.layer) consider(out_of_rectangle(body, round, vehicle), vehicle.id);
    }
    if (world.wrap) return deepest;
    consider({{1, 0}, world.bounds.min.x - extent.min.x});
    consider({{0, 1}, world.bounds.min.y - extent.min.y});
    consider({{-1, 0}, extent.max.x - world.bounds.max.x});
    consider({{0, -1}, extent.max.y - world.bounds.max.y});
    return deepest;
}

}  // namespace throng
