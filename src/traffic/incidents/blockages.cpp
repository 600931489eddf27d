// What lies on the roads: rocks, walls, wrecks, the player, walkers.
#include "core/parallel.hpp"
#include "traffic/aside/aside.hpp"
#include "traffic/poses.hpp"

namespace throng::driving {
namespace {

/// s for which others wait for a vehicle that was pushed into their way. It may be waiting for them.
constexpr float kKnockCourtesy = 20;

/// Adds `like` for each lane and connector that a shape touches.
void add_footprints(State& state, Point centre, double radius, int layer, FunctionRef<double(Point)> distance,
                    Vec2 velocity, Blockage like, std::vector<Blockage>& blockages) {
    if (!state.incidents.footprints) state.incidents.footprints.emplace(state.network());
    state.incidents.footprints->find(
        state.network(), centre, radius, layer, distance, [&](const Footprint& print) {
            like.segment = print.lane != kNone ? print.lane : segment_of(state.layout, print.movement);
            like.stretch = print.stretch;
            like.speed = std::max(0.0F, glm::dot(velocity, print.along));
            blockages.push_back(like);
        });
}

void add_body(State& state, const Body& body, const Blockage& like) {
    add_footprints(
        state, body.centre, std::hypot(body.length, body.width) / 2, body.layer,
        [&](Point p) { return distance_to(body, p); }, direction(body.heading) * body.speed, like,
        state.conditions.blockages);
}

/// Vehicles stop for where it is, and for where it is going if they can do so in comfort.
void add_jaywalker(State& state, Body walker) {
    constexpr float kClaim = 2.5F;  // m
    add_body(state, walker, {.hold = Hold::Obstacle});
    walker.centre += direction<double>(walker.heading) * (kClaim / 2.0);
    walker.length += kClaim;
    add_body(state, walker, {.hold = Hold::Obstacle, .polite = true});
}

void find_fixed_blockages(State& state, const Obstacles& obstacles) {
    constexpr Blockage kFixed{.hold = Hold::Obstacle, .lasting = true};
    constexpr double kWallPiece = 10;  // m
    state.incidents.obstacle_revision = obstacles.revision();
    state.incidents.fixed_blockages.clear();
    for (const Rock& rock : obstacles.rocks()) {
        add_footprints(
            state, rock.at, rock.radius, 0,
            [&](Point p) { return std::max(0.0, glm::distance(p, rock.at) - rock.radius); }, {}, kFixed,
            state.incidents.fixed_blockages);
    }
    for (const Wall& wall : obstacles.placed_walls()) {
        const int pieces = static_cast<int>(glm::distance(wall.a, wall.b) / kWallPiece) + 1;
        const Point run = (wall.b - wall.a) / static_cast<double>(pieces);
        for (int piece = 0; piece < pieces; ++piece) {
            const Point a = wall.a + run * static_cast<double>(piece);
            add_footprints(
                state, a + run / 2.0, glm::length(run) / 2, 0,
                [&](Point p) { return distance_to_segment(p, a, a + run); }, {}, kFixed,
                state.incidents.fixed_blockages);
        }
    }
}

void add_casualties(State& state) {
    const Vehicles& vehicles = state.roads.vehicles;
    for (const Accident& accident : state.incidents.accidents) {
        if (const Slot slot = vehicles.with_id(accident.wreck))
            add_body(state, body_of(state, slot), {.except = slot, .hold = Hold::Accident, .lasting = true});
    }
    for (const Knock& knock : state.incidents.knocks) {
        const Slot slot = vehicles.with_id(knock.id);
        if (slot != kNobody && knock.age <= kKnockCourtesy)
            add_body(state, body_of(state, slot), {.except = slot, .hold = Hold::Obstacle});
    }
}

void find_blocked_roads(const Step& step, std::span<const Blockage> things, Conditions& conditions,
                        Navigation& navigation) {
    const auto is_blocked = [&](uint32_t lane) {
        return std::ranges::any_of(conditions.blockages_on(lane), &Blockage::lasting);
    };
    std::vector<uint32_t> blocked;
    for (const Blockage& blockage : things) {
        if (!blockage.lasting || blockage.segment >= step.layout.lanes.size()) continue;
        const uint32_t road = step.layout.lanes[blockage.segment].road;
        if (!blocked.empty() && blocked.back() == road) continue;
        if (std::ranges::all_of(step.layout.road_lanes[road], is_blocked)) blocked.push_back(road);
    }
    std::ranges::sort(blocked);
    if (blocked == conditions.blocked_roads) return;
    const auto mark = [&](std::span<const uint32_t> roads, bool on) {
        for (const uint32_t road : roads) {
            conditions.roads[road].blocked = on;
            update_delay(step, navigation, road);
        }
    };
    mark(conditions.blocked_roads, false);
    mark(conditions.blocked_roads = blocked, true);
}

/// Those who have reserved a way into what now bars it must give that up.
void review_reservations(const Step& step, std::span<const Blockage> things, Roads& roads) {
    const Layout& layout = step.layout;
    for (const Blockage& blockage : things) {
        const bool on_lane = blockage.segment < layout.lanes.size();
        if (on_lane && !blockage.lasting) continue;
        const uint32_t lane =
            on_lane ? blockage.segment : layout.connectors[blockage.segment - layout.lanes.size()].to;
        if (!roads.clusters[layout.lanes[lane].upstream].reservations.empty())
            roads.to_arbitrate.add_cluster(layout, layout.lanes[lane].upstream);
    }
}

}  // namespace

void find_blockages(const Step& step, const Obstacles& obstacles, const TrafficInputs& inputs, State& state) {
    std::vector<Blockage>& blockages = state.conditions.blockages;
    if (state.incidents.obstacle_revision != obstacles.revision()) find_fixed_blockages(state, obstacles);
    blockages = state.incidents.fixed_blockages;
    add_casualties(state);
    for (const Body& body : inputs.others) add_body(state, body, {.hold = Hold::Obstacle});
    for (const Body& walker : inputs.jaywalkers) add_jaywalker(state, walker);
    std::vector<Blockage>& things = state.incidents.things = blockages;
    share_crossings(step, state.roads, state.signals, inputs.crossings, state.crossings, blockages);
    const ptrdiff_t before_aside = std::ssize(blockages);
    attend_aside(step, state.roads, blockages);
    things.insert(things.end(), blockages.begin() + before_aside, blockages.end());
    constexpr size_t kSortChunk = 2048;
    for (std::vector<Blockage>* list : {&blockages, &things})
        parallel_stable_sort(*list, kSortChunk, &Blockage::segment);
    find_blocked_roads(step, things, state.conditions, state.navigation);
    review_reservations(step, things, state.roads);
}

}  // namespace throng::driving
