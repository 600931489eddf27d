#include "crowd/town/streetscape.hpp"

#include "core/parallel.hpp"
#include "crowd/town/trails.hpp"

namespace throng::crowd {
namespace {

// In metres.
constexpr double kKerbClearance = 0.25;
constexpr double kWallClearance = 0.4;
constexpr float kCornerMargin = 0.12F;
constexpr double kAsphaltCell = 12;
constexpr double kLandingStep = 0.25;

constexpr int kLandingSteps = 14;
constexpr size_t kCrossingChunk = 512;

/// Whether the segments a→b and c→d do.
bool come_within(Point a, Point b, Point c, Point d, double reach) {
    const auto is_near = [&](Point p, Point from, Point to) {
        const Point offset = nearest_on_segment(p, from, to) - p;
        return glm::dot(offset, offset) < reach * reach;
    };
    return is_near(a, c, d) || is_near(b, c, d) || is_near(c, a, b) || is_near(d, a, b) ||
           segment_crossing(a, b, c, d);
}

/// Where the longest car lies while it cuts the corner of a tight turn, whose own width is `width`.
std::vector<Wall> cut_corners(const RoadNetwork& network, const Movement& movement, float width) {
    constexpr float kStep = 1;  // m
    const Path& before = network.lanes[movement.from].path;
    const float length = movement.path.length;
    const auto point_at = [&](float along) {
        if (along < 0) return network.point_at(before, before.length + along);
        if (along > length) return network.point_at(network.lanes[movement.to].path, along - length);
        return network.point_at(movement.path, along);
    };
    std::vector<Wall> bodies;
    for (int step = 0; movement.turn != Turn::Straight && step * kStep <= length; ++step) {
        const float middle = step * kStep;
        const Wall body{point_at(middle - kSmallBody.length / 2), point_at(middle + kSmallBody.length / 2)};
        if (distance_to_segment(point_at(middle), body.a, body.b) >
            (width - kSmallBody.width) / 2 - kCornerMargin)
            bodies.push_back(body);
    }
    return bodies;
}

Box bounds_with_roads(const World& world) {
    const RoadNetwork& network = world.map->network;
    Box bounds = world.bounds;
    for (const Lane& lane : network.lanes) bounds.add(network.bounds_of(lane.path));
    for (const Movement& movement : network.movements) bounds.add(network.bounds_of(movement.path));
    return bounds.grown(kSmallBody.length);
}

}  // namespace

Streetscape::Streetscape(const World& world)
    : bounds_(world.bounds.grown(-kWallClearance)),
      buildings_(world.obstacles),
      frame_(bounds_with_roads(world)) {
    buildings_.replace({}, {});
    const RoadNetwork& network = world.map->network;
    const std::vector<uint32_t> lane_ends = pave(network);
    grid_ = ItemGrid(asphalt_.size(), [&](uint32_t n) { return box_of(n); }, kAsphaltCell);

    crosswalks_.resize(network.crossings.size());
    std::vector<Box> boxes(crosswalks_.size());
    parallel_each(crosswalks_.size(), kCrossingChunk, [&](size_t n) {
        Crosswalk& it = crosswalks_[n] = crosswalk_of(network.crossings[n]);
        if (leads_over_other_lane(network, lane_ends, network.crossings[n], it)) it.b = it.a;
        boxes[n] = Box::spanning(it.a, it.b).grown(it.half_width);
    });
    crosswalk_grid_ = BoxGrid(boxes, kAsphaltCell);
}

std::vector<uint32_t> Streetscape::pave(const RoadNetwork& network) {
    const auto add = [&](Point a, Point b, float half_width, int8_t layer) {
        const float units = std::min<float>(std::ceil(half_width / kWidthUnit), UINT16_MAX);
        asphalt_.push_back({frame_.spot_of(a), frame_.spot_of(b), static_cast<uint16_t>(units), layer});
    };
    const auto add_path = [&](const Path& path, float width, int8_t layer) {
        const Line line = shape_of(network, path);
        for (size_t n = 1; n < line.size(); ++n)
            add(line[n - 1], line[n], std::max(width, kLargeBody.width + 0.3F) / 2, layer);
    };
    std::vector<uint32_t> lane_ends;
    lane_ends.reserve(network.lanes.size());
    for (const Lane& lane : network.lanes) {
        add_path(lane.path, lane.width, network.roads[lane.road].layer);
        lane_ends.push_back(asphalt_.size());
    }
    for (const Movement& movement : network.movements) {
        const float width = std::min(network.lanes[movement.from].width, network.lanes[movement.to].width);
        const int8_t layer = network.junctions[movement.junction].layer;
        add_path(movement.path, width, layer);
        for (const Wall& body : cut_corners(network, movement, width))
            add(body.a, body.b, kSmallBody.width / 2 + kCornerMargin, layer);
    }
    return lane_ends;
}

/// Where two roads run side by side with no kerb between, the way to the next kerb leads over both.
bool Streetscape::leads_over_other_lane(const RoadNetwork& network, std::span<const uint32_t> lane_ends,
                                        const Crossing& crossing, const Crosswalk& walk) const {
    const auto is_spanned = [&](uint32_t lane) {
        return std::ranges::any_of(crossing.spans, [&](uint32_t index) {
            const CrossingSpan& span = network.crossing_spans[index];
            if (span.lane != kNone) return span.lane == lane;
            return network.movements[span.movement].from == lane ||
                   network.movements[span.movement].to == lane;
        });
    };
    bool found = false;
    for_each_piece(Box::spanning(walk.a, walk.b), walk.layer, [&](uint32_t index) {
        const size_t lane = std::ranges::upper_bound(lane_ends, index) - lane_ends.begin();
        const Asphalt piece = asphalt(index);
        found = found || (lane < lane_ends.size() && segment_crossing(walk.a, walk.b, piece.a, piece.b) &&
                          !is_spanned(lane));
    });
    return found;
}

Crosswalk Streetscape::crosswalk_of(const Crossing& crossing) const {
    // Where a junction flares, the kerb lies further out than the crossing's end.
    const auto landing = [&](Point end, Point other) -> std::optional<Point> {
        for (int step = 0; step < kLandingSteps && end != other; ++step) {
            const Point p = end + glm::normalize(end - other) * (step * kLandingStep);
            if (is_clear(p, p, crossing.layer)) return p;
        }
        return std::nullopt;
    };
    const std::optional<Point> a = landing(crossing.a, crossing.b);
    const std::optional<Point> b = landing(crossing.b, crossing.a);
    if (!a || !b || crossing.spans.count == 0 || !is_clear_of_walls(*a, *b)) return {crossing.a, crossing.a};
    return {*a, *b, crossing.width / 2, crossing.layer};
}

bool Streetscape::is_clear(Point a, Point b, int8_t layer) const {
    thread_local std::vector<uint32_t> found;
    found.clear();
    find_asphalt(a, b, layer, kKerbClearance, found);
    return found.empty() && is_clear_of_walls(a, b);
}

bool Streetscape::is_clear_of_walls(Point a, Point b) const {
    bool clear = bounds_.contains(a) && bounds_.contains(b);
    buildings_.for_each_wall(Box::spanning(a, b).grown(kWallClearance), [&](const Wall& wall) {
        clear = clear && !come_within(a, b, wall.a, wall.b, kWallClearance);
    });
    return clear && !buildings_.is_solid(a);
}

void Streetscape::find_asphalt(Point a, Point b, int8_t layer, double reach,
                               std::vector<uint32_t>& found) const {
    for_each_piece(Box::spanning(a, b).grown(reach), layer, [&](uint32_t index) {
        const Asphalt piece = asphalt(index);
        if (come_within(a, b, piece.a, piece.b, piece.half_width + reach)) found.push_back(index);
    });
}

}  // namespace throng::crowd
