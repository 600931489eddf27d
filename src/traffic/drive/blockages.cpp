// What lies on the roads: rocks, walls, wrecks, the player, walkers.
#include "traffic/drive/stages.hpp"

namespace throng::driving {
namespace {

/// s for which others wait for a vehicle that was pushed into their way. It may be waiting for them.
constexpr float kKnockCourtesy = 20;

/// Adds `like` for each way that a shape touches.
void add_footprints(State& state, Point centre, double radius, int layer, FunctionRef<double(Point)> distance,
                    Vec2 velocity, Blockage like, std::vector<Blockage>& blockages) {
    if (!state.footprints) state.footprints.emplace(state.network());
    state.footprints->find(state.network(), centre, radius, layer, distance, [&](const Footprint& print) {
        like.way = print.lane != kNone ? print.lane : state.way_of(print.movement);
        like.stretch = print.stretch;
        like.speed = std::max(0.0F, glm::dot(velocity, print.along));
        blockages.push_back(like);
    });
}

void add_body(State& state, const Body& body, const Blockage& like) {
    add_footprints(
        state, body.centre, std::hypot(body.length, body.width) / 2, body.layer,
        [&](Point p) { return distance_to(body, p); }, direction(body.heading) * body.speed, like,
        state.blockages);
}

void find_fixed_blockages(State& state, const Obstacles& obstacles) {
    constexpr Blockage kFixed{.hold = Hold::Obstacle, .lasting = true};
    constexpr double kWallPiece = 10;  // m
    state.obstacle_revision = obstacles.revision();
    state.fixed_blockages.clear();
    for (const Rock& rock : obstacles.rocks()) {
        add_footprints(
            state, rock.at, rock.radius, 0,
            [&](Point p) { return std::max(0.0, glm::distance(p, rock.at) - rock.radius); }, {}, kFixed,
            state.fixed_blockages);
    }
    for (const Wall& wall : obstacles.placed_walls()) {
        const int pieces = static_cast<int>(glm::distance(wall.a, wall.b) / kWallPiece) + 1;
        const Point run = (wall.b - wall.a) / static_cast<double>(pieces);
        for (int piece = 0; piece < pieces; ++piece) {
            const Point a = wall.a + run * static_cast<double>(piece);
            add_footprints(
                state, a + run / 2.0, glm::length(run) / 2, 0,
                [&](Point p) { return distance_to_segment(p, a, a + run); }, {}, kFixed,
                state.fixed_blockages);
        }
    }
}

void add_casualties(State& state) {
    for (const Accident& accident : state.accidents) {
        const Mover* mover = state.with_id(accident.wreck);
        if (mover != nullptr)
            add_body(state, body_of(state, *mover),
                     {.except = mover->slot, .hold = Hold::Accident, .lasting = true});
    }
    for (const Knock& knock : state.knocks) {
        const Mover* mover = state.with_id(knock.id);
        if (mover == nullptr || knock.age > kKnockCourtesy) continue;
        add_body(state, body_of(state, *mover), {.except = mover->slot, .hold = Hold::Obstacle});
    }
}

bool is_blocked(const State& state, uint32_t lane) {
    return std::ranges::any_of(state.blockages_on(lane), &Blockage::lasting);
}

void find_blocked_roads(State& state) {
    std::vector<uint32_t>& blocked = state.numbers;
    blocked.clear();
    for (const Blockage& blockage : state.blockages) {
        if (!blockage.lasting || blockage.way >= state.lanes.size()) continue;
        const uint32_t road = state.layout.tracks[blockage.way].road;
        if (!blocked.empty() && blocked.back() == road) continue;
        if (std::ranges::all_of(state.roads[road].lanes,
                                [&](uint32_t lane) { return is_blocked(state, lane); })) {
            blocked.push_back(road);
        }
    }
    if (blocked == state.blocked_roads) return;
    const auto mark = [&](std::span<const uint32_t> roads, bool on) {
        for (const uint32_t road : roads) {
            state.roads[road].blocked = on;
            update_delay(state, road);
        }
    };
    mark(state.blocked_roads, false);
    mark(state.blocked_roads = blocked, true);
}

/// `front` is the vehicle's, on the blockage's way. One that is half past the blockage drives on.
bool is_held_by(const Blockage& blockage, const Mover& mover, float front) {
    if (mover.slot == blockage.except) return false;
    if (blockage.hold != Hold::Walkers) return front < (blockage.stretch.begin + blockage.stretch.end) / 2;
    return front < blockage.stretch.begin &&
           (!blockage.polite || can_stop_within(mover, blockage.stretch.begin - front, mover.deceleration));
}

void hold_on_lane(const Step& step, const Blockage& blockage) {
    const Track& track = step.layout.tracks[blockage.way];
    const bool passable =
        blockage.lasting && track.inward + track.outward != 0 && !step.state.roads[track.road].blocked;
    for (Mover& mover : step.state.lanes[blockage.way].movers) {
        if (!is_held_by(blockage, mover, mover.position)) continue;
        // It stops early enough to be able to pull out.
        const float early = blockage.stretch.begin - kChangeRun - 1;
        const bool evades = passable && !mover.is(Mover::Shadow) &&
                            mover.position + mover.stop_distance <= early + 0.1F &&
                            early - mover.stop_distance > mover.length + 0.5F;
        mover.keep_behind(evades ? early : blockage.stretch.begin, blockage.speed, blockage.hold);
        mover.set(Mover::Evades, evades || mover.is(Mover::Evades));
    }
}

void hold_on_movement(const Step& step, const Blockage& blockage) {
    const uint32_t movement = blockage.way - step.state.lanes.size();
    for (const Passage& passage :
         step.state.passages[step.layout.tracks[step.layout.links[movement].from].cluster]) {
        Mover* mover = passage.inside() && passage.movement == movement
                           ? step.state.find(passage.lane, passage.slot)
                           : nullptr;
        if (mover == nullptr || blockage.polite || !is_held_by(blockage, *mover, passage.front)) continue;
        mover->keep_behind(blockage.stretch.begin - passage.offset, blockage.speed, blockage.hold);
    }
}

/// Whether a vehicle is on the span, or too near it to stop.
bool is_driven_over(const Step& step, const CrossingSpan& span) {
    const State& state = step.state;
    if (span.lane == kNone) {
        const std::vector<Passage>& passages =
            state.passages[step.layout.tracks[step.layout.links[span.movement].from].cluster];
        return std::ranges::any_of(passages, [&](const Passage& passage) {
            return passage.movement == span.movement && passage.stage != Passage::Stage::Claimed &&
                   passage.rear() < span.stretch.end;
        });
    }
    const Entry& entry = state.entries[span.lane];
    const float braking = entry.speed * entry.speed / (2 * step.params.deceleration);
    if (entry.step == state.steps && entry.position + braking > span.stretch.begin) return true;
    return state.lanes[span.lane].tail.position < span.stretch.end ||
           std::ranges::any_of(
               state.lanes[span.lane].movers,
               [&](const Mover& mover) {
                   return mover.rear() < span.stretch.end &&
                          !can_stop_within(mover, span.stretch.begin - mover.position - 0.01F,
                                           mover.deceleration);
               });
}

bool has_vehicle_near(const Step& step, const CrossingSpan& span) {
    constexpr float kGap = 5;    // s
    constexpr float kNear = 10;  // m
    const uint32_t lane = span.lane != kNone ? span.lane : step.layout.links[span.movement].from;
    const float place = span.lane != kNone ? span.stretch.begin : step.layout.tracks[lane].length;
    return std::ranges::any_of(step.state.lanes[lane].movers, [&](const Mover& mover) {
        return mover.position <= place && place - mover.position < kNear + kGap * mover.speed &&
               (span.lane != kNone || mover.movement == span.movement);
    });
}

/// s of waiting after which turning vehicles no longer take the walkers' green.
constexpr float kWalkersPatience = 120;

/// A second of open crossing pays off many of waiting, but a moment of it, which lets only the first few
/// across, does not pay off them all.
float waited_after(float waited, bool open, float dt) {
    constexpr float kPayOff = 20;
    return std::clamp(waited + (open ? -kPayOff * dt : dt), 0.0F, 2 * kWalkersPatience);
}

/// A vehicle that turns over the walkers' green. Those at the kerb have gone first; later ones wait for it.
/// If that took a whole green, all wait in the next.
bool has_vehicle_waiting(const Step& step, const CrossingSpan& span) {
    constexpr float kCourtesy = 5;      // s
    constexpr float kMissedGreen = 65;  // s
    if (span.movement == kNone) return false;
    return std::ranges::any_of(
        step.state.lanes[step.layout.links[span.movement].from].movers, [&](const Mover& mover) {
            const bool on_green = mover.hold == Hold::Walkers || mover.hold == Hold::CrossingTraffic;
            return mover.movement == span.movement &&
                   (on_green ? mover.stood > kCourtesy
                             : mover.hold == Hold::Light && mover.stood > kMissedGreen);
        });
}

/// Without a light, walkers cross in gaps, and have the right of way for a part of every cycle. All crossings
/// of a junction share that part, so that a vehicle finds both of its own free at once.
bool is_walkers_turn(const Step& step, uint32_t index, std::span<const CrossingSpan> spans) {
    constexpr double kCycle = 40;  // s
    const Crossing& crossing = step.network.crossings[index];
    const Aspect aspect = aspect_for_walkers(step.state, index);
    if (aspect != Aspect::Permissive) {
        if (step.state.walkers_waited[index] > kWalkersPatience) return aspect == Aspect::Green;
        return aspect == Aspect::Green && std::ranges::none_of(spans, [&](const CrossingSpan& span) {
                   return has_vehicle_waiting(step, span);
               });
    }
    const double phase =
        Random(0, "crossing", crossing.junction != kNone ? crossing.junction : index).uniform(0, kCycle);
    return std::fmod(std::abs(step.tick.time) + phase, kCycle) < (crossing.marked ? 16 : 6) ||
           std::ranges::none_of(
               spans, [&](const CrossingSpan& span) { return has_vehicle_near(step, span); });
}

}  // namespace

void share_crossings(const Step& step, std::span<const uint8_t> crossings) {
    State& state = step.state;
    state.open_crossings.assign(crossings.size(), 0);
    state.walkers_waited.resize(crossings.size());
    for (uint32_t index = 0; index < crossings.size(); ++index) {
        if (crossings[index] == 0) continue;
        const IndexRange range = step.network.crossings[index].spans;
        const auto spans = std::span(step.network.crossing_spans).subspan(range.first, range.count);
        const bool their_turn = is_walkers_turn(step, index, spans);
        const bool open = their_turn && std::ranges::none_of(spans, [&](const CrossingSpan& span) {
                              return is_driven_over(step, span);
                          });
        const bool in_use = open || (crossings[index] & kCrossingOccupied) != 0;
        state.open_crossings[index] = open ? 1 : 0;
        state.walkers_waited[index] = waited_after(state.walkers_waited[index], open, step.dt);
        if (!their_turn && !in_use) continue;
        for (const CrossingSpan& span : spans) {
            state.blockages.push_back({.way = span.lane != kNone ? span.lane : state.way_of(span.movement),
                                       .stretch = span.stretch,
                                       .hold = Hold::Walkers,
                                       .polite = !in_use});
        }
    }
}

void mark_blockages(const Step& step, const Obstacles& obstacles, const TrafficInputs& inputs) {
    State& state = step.state;
    if (state.obstacle_revision != obstacles.revision()) find_fixed_blockages(state, obstacles);
    state.blockages = state.fixed_blockages;
    add_casualties(state);
    for (const Body& body : inputs.others) add_body(state, body, {.hold = Hold::Obstacle});
    share_crossings(step, inputs.crossings);
    std::ranges::stable_sort(state.blockages, {}, &Blockage::way);
    find_blocked_roads(state);
    for (const Blockage& blockage : state.blockages) {
        if (blockage.way < state.lanes.size()) {
            hold_on_lane(step, blockage);
        } else {
            hold_on_movement(step, blockage);
        }
    }
}

}  // namespace throng::driving
