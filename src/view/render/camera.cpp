#include "view/render/camera.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "world/obstacles.hpp"

namespace throng {
namespace {

/// From the middle of the picture, with y up.
Point from_middle(const Camera& camera, Vec2 pixel) {
    return (Point(pixel) - Point(camera.size) / 2.0) * Point(1, -1);
}

/// The distance from the eye to the picture, in pixels.
double focal_length(const Camera& camera) {
    return camera.size.y / 2.0 / std::tan(camera.eye->field_of_view / 2);
}

}  // namespace

Eye Eye::first_person(Point at, double heading, double height) {
    return {at, height, heading, radians(-2)};
}

Eye Eye::behind(const Obstacles& obstacles, Point at, double heading, double length) {
    constexpr double kClearance = 0.6;  // m between the eye and a building
    const Point back = -direction(heading);
    const double wanted = 3 + 1.2 * length;
    const Point furthest = at + back * (wanted + kClearance);
    double distance = wanted;
    obstacles.for_each_wall(Box::spanning(at, furthest), [&](const Wall& wall) {
        if (const auto share = segment_crossing(at, furthest, wall.a, wall.b)) {
            distance = std::clamp(*share * (wanted + kClearance) - kClearance, 0.0, distance);
        }
    });
    const double height = 2.2 + 0.35 * length;
    const double aim = 12;  // m ahead of `at`
    return {at + back * distance, height, heading, -std::atan2(height - 1, distance + aim)};
}

glm::dvec3 Eye::forward() const {
    return {direction(heading) * std::cos(pitch), std::sin(pitch)};
}

glm::dvec3 Eye::right() const {
    return {-left_of(direction(heading)), 0};
}

Point Camera::to_world(Vec2 pixel) const {
    const Point offset = from_middle(*this, pixel);
    if (!eye) return centre + offset * metres_per_pixel;
    const glm::dvec3 ray =
        eye->forward() * focal_length(*this) + eye->right() * offset.x + eye->up() * offset.y;
    const double to_haze = kStreetSight / glm::length(ray);
    return eye->at + Point(ray) * (ray.z < 0 ? std::min(eye->height / -ray.z, to_haze) : to_haze);
}

Vec2 Camera::to_screen(Point place) const {
    Point offset = (place - centre) / metres_per_pixel;
    if (eye) {
        constexpr double kNearest = 0.01;  // m
        const glm::dvec3 ray{place - eye->at, -eye->height};
        const double depth = std::max(glm::dot(ray, eye->forward()), kNearest);
        offset = Point(glm::dot(ray, eye->right()), glm::dot(ray, eye->up())) * focal_length(*this) / depth;
    }
    return {Point(size) / 2.0 + offset * Point(1, -1)};
}

Box Camera::visible_area() const {
    if (!eye) return Box::spanning(to_world(Vec2(0)), to_world(Vec2(size)));
    const Point ahead = direction(eye->heading) * kStreetSight;
    const Point aside = left_of(ahead) * (size.x / 2.0 / focal_length(*this));
    Box area = Box::spanning(eye->at + ahead + aside, eye->at + ahead - aside);
    area.add(Box::around(eye->at, eye->height * 2));
    return area;
}

void Camera::pan(Vec2 pixels) {
    centre -= Point(pixels) * Point(1, -1) * metres_per_pixel;
}

void Camera::zoom_at(Vec2 pixel, double factor) {
    const double scale = std::clamp(metres_per_pixel / factor, kFinestScale, kCoarsestScale);
    centre += from_middle(*this, pixel) * (metres_per_pixel - scale);
    metres_per_pixel = scale;
}

void Camera::fit(const Box& area) {
    if (area.empty()) return;
    constexpr double kMargin = 1.04;
    const Point scales = area.size() * kMargin / glm::max(Point(size), 1.0);
    metres_per_pixel = std::clamp(std::max(scales.x, scales.y), kFinestScale, kCoarsestScale);
    centre = area.centre();
}

ScaleBar scale_bar(const Camera& camera, float most_pixels) {
    const double most = most_pixels * camera.metres_per_pixel;
    const double power = std::pow(10.0, std::floor(std::log10(most)));
    double metres = power;
    for (const double step : {2.0, 5.0}) metres = step * power <= most ? step * power : metres;
    return {static_cast<float>(metres / camera.metres_per_pixel),
            metres >= 1000 ? fmt::format("{:g} km", metres / 1000) : fmt::format("{:g} m", metres)};
}

}  // namespace throng
