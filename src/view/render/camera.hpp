// Where the picture is taken from. Pixels count from the top left corner, with y down.
#pragma once

#include <glm/vec3.hpp>

#include <optional>
#include <string>

#include "core/angle.hpp"
#include "view/constants.h"

namespace throng {

class Obstacles;

/// m: at street level the haze hides all that is further away.
constexpr double kStreetSight = shader::kSight;

/// A viewpoint at street level.
struct Eye {
    Point at{};
    double height = 1.5;  ///< m
    double heading = 0;
    double pitch = 0;                    ///< positive upward
    double field_of_view = radians(55);  ///< from the top of the picture to the bottom

    /// The renderer leaves out a player's body that has the eye in it.
    static Eye first_person(Point at, double heading, double height);
    /// Behind and above something `length` long that stands at `at`; closer where a building is in the way.
    static Eye behind(const Obstacles& obstacles, Point at, double heading, double length);

    /// Unit vectors, with z up.
    glm::dvec3 forward() const;
    glm::dvec3 right() const;
    glm::dvec3 up() const { return glm::cross(right(), forward()); }

    bool operator==(const Eye&) const = default;
};

/// The overview, with north up; or street level, while it has an eye. The overview is kept meanwhile.
struct Camera {
    static constexpr double kFinestScale = 0.002;  ///< metres a pixel
    static constexpr double kCoarsestScale = 2000;

    glm::ivec2 size{1280, 720};  ///< of the picture, in pixels
    Point centre{};
    double metres_per_pixel = 1;
    std::optional<Eye> eye;

    /// The place on the ground under a pixel; for one above the horizon, where the haze closes.
    Point to_world(Vec2 pixel) const;
    /// The pixel of a place on the ground; for one behind the eye, a pixel far outside the picture.
    Vec2 to_screen(Point place) const;
    /// Holds all the ground that can be seen.
    Box visible_area() const;

    /// Drags the map along by `pixels`.
    void pan(Vec2 pixels);
    /// Magnifies by `factor`; the place under `pixel` stays there.
    void zoom_at(Vec2 pixel, double factor);
    /// Shows all of `area`, with a narrow margin.
    void fit(const Box& area);

    bool operator==(const Camera&) const = default;
};

struct ScaleBar {
    float pixels = 0;
    std::string label;
};

/// The longest length of 1, 2 or 5 times a power of ten that takes at most `most_pixels` in the overview.
ScaleBar scale_bar(const Camera& camera, float most_pixels);

}  // namespace throng
