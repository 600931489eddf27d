#include "view/render/draw_list.hpp"

#include <glm/matrix.hpp>

#include <utility>

#include "player/player.hpp"
#include "traffic/vehicle.hpp"
#include "view/render/map_paint.hpp"

namespace throng {

bool Shot::sees(Point centre, double radius) const {
    const Point offset = centre - origin();
    if (!camera.eye) {
        const Point reach = Point(camera.size) * (camera.metres_per_pixel / 2) + radius;
        return std::abs(offset.x) <= reach.x && std::abs(offset.y) <= reach.y;
    }
    const Point ahead = direction(camera.eye->heading);
    const double depth = glm::dot(offset, ahead);
    const double spread = std::tan(camera.eye->field_of_view / 2) * camera.size.x / camera.size.y;
    // The eye's height allows for its pitch.
    return depth - radius < kStreetSight &&
           std::abs(cross(ahead, offset)) < (depth + radius + camera.eye->height) * spread + radius;
}

ViewConstants view_constants(const Shot& shot) {
    const Camera& camera = shot.camera;
    ViewConstants view{.lag = static_cast<float>(shot.lag)};
    if (!camera.eye) {
        view.pixel = static_cast<float>(camera.metres_per_pixel);
        view.to_clip[0].x = 2 / (view.pixel * camera.size.x);
        view.to_clip[1].y = -2 / (view.pixel * camera.size.y);
        view.to_clip[3].w = 1;
        return view;
    }
    // Depth is kNearest over the distance: 1 at the near plane, and precise all the way out to 0.
    constexpr float kNearest = 0.2F;
    const Eye& eye = *camera.eye;
    const double zoom = 1 / std::tan(eye.field_of_view / 2);
    const auto row = [&](glm::dvec3 axis) { return glm::vec4(axis, -axis.z * eye.height); };
    view.to_clip =
        glm::transpose(glm::mat4(row(eye.right() * (zoom * camera.size.y / camera.size.x)),
                                 row(eye.up() * -zoom), glm::vec4(0, 0, 0, kNearest), row(eye.forward())));
    view.pixel = static_cast<float>(2 / (zoom * camera.size.y));
    return view;
}

bool is_car(AgentKind kind, const Body& body) {
    return kind == AgentKind::Vehicle ||
           (kind == AgentKind::Player && static_cast<PlayerBody>(body.type) == PlayerBody::Car);
}

uint32_t vehicle_style(AgentKind kind, const Body& body, double time) {
    if (kind != AgentKind::Vehicle) return shader::kCar;
    constexpr std::array kStyles{shader::kCar,   shader::kVan, shader::kBus,
                                 shader::kLorry, shader::kVan, shader::kBicycle};
    static_assert(kStyles.size() == kVehicleKindNames.size());
    uint32_t style = kStyles.at(body.type);
    if (std::fmod(time, 0.5) < 0.25) style |= shader::kStyleBlink;
    if (body.flags & kBrakeLights) style |= shader::kStyleBraking;
    if (body.flags & kSirenOn) style |= shader::kStyleBeacon;
    if (static_cast<VehicleState>(body.state) == VehicleState::Wrecked) style |= shader::kStyleWrecked;
    return style;
}

double wreck_skew(const Body& body) {
    return (body.id % 2 == 0 ? 1 : -1) * std::min(1.4 / body.length, 0.5);
}

uint32_t lamp_of(Aspect aspect) {
    return std::min(static_cast<uint32_t>(aspect), 2U);
}

std::vector<RoadSign> road_signs(const Frame& frame) {
    constexpr double kFromKerb = 0.8;  // m
    const RoadNetwork& network = frame.world.map->network;
    std::vector<RoadSign> signs;
    uint32_t last_road = kNone;
    for (const StopLine& line : frame.stop_lines) {
        const uint32_t index = network.lanes[line.lane].road;
        if (std::exchange(last_road, index) == index) continue;
        const Road& road = network.roads[index];
        const Lane& kerb_lane = network.lanes[road.lanes.first];
        Pose pose = network.pose_at(kerb_lane.path, kerb_lane.path.length);
        pose.at -=
            left_of(direction(pose.heading)) * inward_sign(network) * (kerb_lane.width / 2 + kFromKerb);
        uint32_t marker = shader::kMarkerLight + lamp_of(line.aspect);
        if (line.control == Control::StopSign) marker = shader::kMarkerStop;
        if (line.control == Control::GiveWay) marker = shader::kMarkerGiveWay;
        if (line.control == Control::AlwaysStop) marker = shader::kMarkerClosed;
        signs.push_back({pose, marker, deck_of(road.layer)});
    }
    return signs;
}

}  // namespace throng
