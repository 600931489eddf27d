#include "traffic/net/footprint.hpp"

#include <algorithm>

namespace throng::driving {
namespace {

constexpr double kSweptHalfWidth = kLargeBody.width / 2 + 0.05;  // m
constexpr float kSampleStep = 0.25F;                             // m
constexpr double kPathCell = 60;                                 // m

std::optional<Stretch> stretch_touched(const RoadNetwork& network, const Path& path, Point centre,
                                       double radius, FunctionRef<double(Point)> distance) {
    const float middle = network.nearest_on(path, centre);
    if (glm::distance(network.point_at(path, middle), centre) > radius + kSweptHalfWidth) return {};
    // Along a bend, the path stays near the shape for longer than the shape is wide.
    const auto reach = static_cast<float>(2 * (radius + kSweptHalfWidth));
    const float first = std::max(0.0F, middle - reach);
    const int samples = static_cast<int>((std::min(path.length, middle + reach) - first) / kSampleStep);
    std::optional<Stretch> touched;
    double at_first = 0;
    double nearest = kSweptHalfWidth;
    for (int sample = 0; sample <= samples; ++sample) {
        const float along = first + sample * kSampleStep;
        const double apart = distance(network.point_at(path, along));
        if (apart >= kSweptHalfWidth) continue;
        nearest = std::min(nearest, apart);
        if (!touched) at_first = apart;
        touched = Stretch{touched ? touched->begin : along, along};
    }
    // The first sample sees the shape from some way before it.
    if (touched) touched->begin += static_cast<float>(std::max(0.0, at_first - nearest));
    if (touched) touched->end = std::max(touched->end, touched->begin);
    return touched;
}

}  // namespace

FootprintFinder::FootprintFinder(const RoadNetwork& network) {
    std::vector<Box> boxes;
    boxes.reserve(network.lanes.size() + network.movements.size());
    for (const Lane& lane : network.lanes) boxes.push_back(network.bounds_of(lane.path));
    for (const Movement& movement : network.movements) boxes.push_back(network.bounds_of(movement.path));
    grid_ = BoxGrid(boxes, kPathCell);
}

void FootprintFinder::find(const RoadNetwork& network, Point centre, double radius, int layer,
                           FunctionRef<double(Point)> distance,
                           FunctionRef<void(const Footprint&)> found) const {
    grid_.for_each(Box::around(centre, radius + kSweptHalfWidth), [&](uint32_t index) {
        Footprint print;
        const Path* path = nullptr;
        if (index < network.lanes.size()) {
            print.lane = index;
            if (network.roads[network.lanes[index].road].layer != layer) return;
            path = &network.lanes[index].path;
        } else {
            print.movement = index - network.lanes.size();
            if (network.junctions[network.movements[print.movement].junction].layer != layer) return;
            path = &network.movements[print.movement].path;
        }
        const std::optional<Stretch> stretch = stretch_touched(network, *path, centre, radius, distance);
        if (!stretch) return;
        print.stretch = *stretch;
        print.along = Vec2(direction(network.pose_at(*path, stretch->begin).heading));
        found(print);
    });
}

}  // namespace throng::driving
