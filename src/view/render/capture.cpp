#include "view/render/capture.hpp"

#include <numeric>

#include "sim/simulation.hpp"
#include "view/render/grids.hpp"

namespace throng {
namespace {

/// At street level there is no density to fall back on, so the furthest are left out.
void keep_nearest(std::vector<Body>& bodies, Point eye, size_t most) {
    if (bodies.size() <= most) return;
    std::ranges::nth_element(bodies, bodies.begin() + most, {},
                             [eye](const Body& body) { return glm::distance(body.centre, eye); });
    bodies.resize(most);
}

void take_waves(Simulation& simulation, const Box& area, DrawnWaves& waves) {
    const WaveParams& params = simulation.params().waves;
    simulation.waves().draw_arcs(area, waves.arcs);
    waves.origin = area.centre();
    waves.thickness_ratio = params.thickness_ratio;
    waves.threshold = params.threshold;
    waves.reach = 0;
    for (size_t source = 0; source < kSourceNames.size(); ++source) {
        waves.reach = std::max(waves.reach, reach_of(constants_of(params, static_cast<Source>(source)),
                                                     params.threshold, params.spreading));
    }
}

void take_floor(const WalkerSetup& setup, int floor, Frame& frame) {
    frame.has_floors = setup.floors() != std::pair(0, 0);
    frame.floor = floor;
    frame.floor_walls.clear();
    frame.stairs.clear();
    for (const FloorWall& wall : setup.walls) {
        if (wall.floor == floor)
            std::ranges::copy(walls_along(wall.points), std::back_inserter(frame.floor_walls));
    }
    for (const Stair& stair : setup.stairs) {
        if (stair.floor == floor || stair.floor + 1 == floor) frame.stairs.push_back(stair);
    }
}

/// Where there are floors, a walker's layer is its floor.
void append_shown(const Simulation& simulation, AgentKind kind, const Box& area, const Frame& frame,
                  std::vector<Body>& bodies) {
    const bool by_floor = kind == AgentKind::Walker && frame.has_floors;
    if (frame.floor == 0 || by_floor) simulation.append_bodies(kind, area, bodies);
    if (!by_floor) return;
    std::erase_if(bodies, [&](const Body& body) { return body.layer != frame.floor; });
    for (Body& body : bodies) body.layer = 0;
}

void take_places(Simulation& simulation, Frame& frame) {
    frame.goals.clear();
    frame.listeners.clear();
    frame.emitters.clear();
    for (const NamedArea& goal : simulation.origin().walkers.goals) {
        if (goal.floor == frame.floor) frame.goals.push_back(goal.area);
    }
    for (const Listener& listener : simulation.waves().listeners()) frame.listeners.push_back(listener.at);
    for (const Emitter& emitter : simulation.waves().emitters()) frame.emitters.push_back(emitter.at);
    const std::span<const uint32_t> closed = simulation.traffic().closed_roads();
    frame.closed_roads.assign(closed.begin(), closed.end());
}

/// The most lenient of what the lane's movements meet.
StopLine stop_line_of(const RoadNetwork& network, const Traffic& traffic, uint32_t lane) {
    StopLine line{lane};
    for (const uint32_t movement : network.lanes[lane].movements) {
        const Control control =
            traffic.controls().empty() ? network.movements[movement].control : traffic.controls()[movement];
        // A lane of the main road has no line, though its turn across traffic gives way.
        if (control == Control::NoStop && line.control != Control::Light) return {lane};
        if (line.control == Control::NoStop || line.control == Control::AlwaysStop ||
            control == Control::Light)
            line.control = control;
        if (control == Control::Light && !traffic.aspects().empty())
            line.aspect = std::max(line.aspect, traffic.aspects()[movement]);
    }
    return line;
}

}  // namespace

void FrameTaker::index_roads(const std::shared_ptr<const Map>& map) {
    if (map == map_) return;
    *this = {};
    map_ = map;
    const RoadNetwork& network = map->network;
    std::vector<Box> boxes(network.roads.size());
    for (const Lane& lane : network.lanes) boxes[lane.road].add(network.bounds_of(lane.path));
    roads_ = BoxGrid(boxes, 100);
}

void FrameTaker::match_by_id(AgentKind kind, Frame& frame) {
    constexpr double kLongestGap = 2;  // s between frames, beyond which a body's own speed says more
    std::vector<Seen>& seen = seen_[static_cast<size_t>(kind)];
    const double elapsed = frame.time - time_;
    if (elapsed < 0 || elapsed > kLongestGap) seen.clear();
    matched_.clear();
    auto before = seen.begin();
    for (MovingBody& moving : frame.of(kind)) {
        Body& body = moving.body;
        Point left_bridge_at = body.centre;
        while (before != seen.end() && before->moving.body.id < body.id) ++before;
        if (before != seen.end() && before->moving.body.id == body.id) {
            const Body& old = before->moving.body;
            const Point moved = body.centre - old.centre;
            // Anything further is a jump: round a wrapping world, or to a new trip.
            if (glm::length(moved) <= 2 * elapsed * std::max(std::abs(body.speed), std::abs(old.speed)) + 1) {
                moving.velocity = elapsed > 0 ? Vec2(moved / elapsed) : before->moving.velocity;
                moving.turn_rate = elapsed > 0 ? wrap_signed(body.heading - old.heading) / elapsed
                                               : before->moving.turn_rate;
            }
            // A vehicle's layer is its front's. Until its rear is off a bridge too, it is drawn above it.
            if (old.layer > body.layer && glm::distance(body.centre, before->left_bridge_at) < body.length) {
                body.layer = old.layer;
                left_bridge_at = before->left_bridge_at;
            }
        }
        matched_.push_back({moving, left_bridge_at});
    }
    seen.swap(matched_);
}

bool FrameTaker::is_throng(const Simulation& simulation, AgentKind kind, const Box& area, uint32_t most) {
    const auto too_many = [&](const auto& crowd) {
        if (crowd.count() <= most) return false;
        tally_.reset(area, {16, 16});
        crowd.count_into(tally_);
        if (std::reduce(tally_.counts.begin(), tally_.counts.end(), uint64_t{0}) <= most) return false;
        crowd.count_into(counts_);
        return true;
    };
    return (kind == AgentKind::Boid && too_many(simulation.boids())) ||
           (kind == AgentKind::Walker && too_many(simulation.walkers()));
}

void FrameTaker::take_bodies(const Simulation& simulation, const Camera& camera, const Box& area,
                             uint32_t most, Frame& frame) {
    constexpr double kMassCellPixels = 3;
    if (!camera.eye) lay_grid(counts_, area, kMassCellPixels * camera.metres_per_pixel);
    bool any_mass = false;
    for (size_t index = 0; index < frame.bodies.size(); ++index) {
        const auto kind = static_cast<AgentKind>(index);
        bodies_.clear();
        // A crowd counts itself in parallel, which spares copying a million bodies.
        bool mass =
            !camera.eye && !frame.has_floors && frame.floor == 0 && is_throng(simulation, kind, area, most);
        if (!mass) append_shown(simulation, kind, area, frame, bodies_);
        if (camera.eye) keep_nearest(bodies_, camera.eye->at, most / 4);
        if (bodies_.size() > most) {
            for (const Body& body : bodies_) count_point(counts_, body.centre);
            bodies_.clear();
            mass = true;
        }
        any_mass |= mass;

        std::ranges::sort(bodies_, {}, &Body::id);
        frame.of(kind).clear();
        for (const Body& body : bodies_)
            frame.of(kind).push_back({body, direction(body.heading) * body.speed});
        match_by_id(kind, frame);
    }
    frame.masses.values.clear();
    if (any_mass) smooth_density(counts_, 1, frame.masses);
}

void FrameTaker::take_stop_lines(const Simulation& simulation, const Box& area, Frame& frame) const {
    const RoadNetwork& network = map_->network;
    roads_.for_each(area, [&](uint32_t road) {
        if (network.roads[road].layer < 0) return;
        for (const uint32_t lane : network.roads[road].lanes) {
            const StopLine line = stop_line_of(network, simulation.traffic(), lane);
            if (line.control != Control::NoStop) frame.stop_lines.push_back(line);
        }
    });
}

void FrameTaker::take_heat(Simulation& simulation, const Camera& camera, const Box& area, Frame& frame) {
    constexpr double kHeatCellPixels = 4;
    constexpr double kFinestDensityCell = 0.5;  // m: about one person
    constexpr double kExposureLife = 0.25;      // s: reading it back from the device is dear
    if (frame.heat_map == HeatMap::Density) {
        lay_grid(counts_, area, std::max(kHeatCellPixels * camera.metres_per_pixel, kFinestDensityCell));
        if (frame.floor == 0) simulation.boids().count_into(counts_);
        if (frame.floor == 0 && !frame.has_floors) {
            simulation.walkers().count_into(counts_);
        } else {
            bodies_.clear();
            append_shown(simulation, AgentKind::Walker, area, frame, bodies_);
            for (const Body& body : bodies_) count_point(counts_, body.centre);
        }
        smooth_density(counts_, 2, frame.heat);
    } else if (frame.heat_map == HeatMap::Exposure) {
        if (exposure_.values.empty() || frame.time == time_ ||
            std::abs(frame.time - exposure_time_) >= kExposureLife) {
            exposure_ = simulation.waves().exposure();
            exposure_time_ = frame.time;
        }
        crop_in_decibels(exposure_, area, 2 * camera.metres_per_pixel, frame.heat);
    } else if (frame.heat_map == HeatMap::Congestion) {
        constexpr float kLeastDensity = 0.1F;  // vehicles a lane-km
        roads_.for_each(area, [&](uint32_t road) {
            const RoadLoad load = simulation.traffic().load_of(simulation.world(), road);
            if (load.density > kLeastDensity) frame.congestion.push_back({road, load.congestion});
        });
        std::ranges::sort(frame.congestion, {}, &RoadCongestion::share);  // the worst on top
    }
}

void FrameTaker::capture(Simulation& simulation, const Camera& camera, const ViewOptions& options,
                         Frame& frame) {
    constexpr double kLongestBody = 20;     // m
    constexpr double kStopLineScale = 1.5;  // metres a pixel, beyond which they are not drawn
    const Box seen = camera.visible_area();
    const Box area = seen.grown(std::max(0.05 * seen.size().x, kLongestBody / 2));
    index_roads(simulation.world().map);
    frame.time = simulation.tick().time;
    frame.world = simulation.world();
    take_floor(simulation.origin().walkers, camera.eye ? 0 : options.floor, frame);
    take_bodies(simulation, camera, area, options.most_bodies, frame);
    take_places(simulation, frame);
    frame.waves.arcs.count = 0;
    if (options.waves && frame.floor == 0) take_waves(simulation, area, frame.waves);
    frame.stop_lines.clear();
    if (camera.eye || (frame.floor == 0 && camera.metres_per_pixel < kStopLineScale))
        take_stop_lines(simulation, area, frame);
    frame.heat_map = camera.eye ? HeatMap::None : options.heat_map;
    frame.heat.values.clear();
    frame.congestion.clear();
    take_heat(simulation, camera, area, frame);
    time_ = frame.time;
}

}  // namespace throng
