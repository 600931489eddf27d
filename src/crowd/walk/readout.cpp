// What others can learn of the walkers.
#include <fmt/core.h>

#include "crowd/walk/state.hpp"

namespace throng {

using namespace crowd;

namespace {

std::vector<Point> path_in_town(const Town& town, uint32_t link, int32_t route) {
    std::vector<Point> path;
    for (uint32_t node = town.ways.end_of(link);;) {
        path.push_back(town.ways.place_of(node));
        const Signpost sign = town.signposts[route][node];
        if (sign.link == Signpost::kHere) return path;
        node = town.ways.end_of(town.ways.links_from(node).first + sign.link);
    }
}

}  // namespace

Body Walkers::State::body(const WalkerParams& params, size_t i) const {
    Body body = population.body(i, params.radius);
    WalkerState state = body.speed < kStanding ? WalkerState::Waiting : WalkerState::Walking;
    if (kAlarm.of(population.now.timers[i]) > 0) state = WalkerState::Hurrying;
    body.state = static_cast<uint8_t>(state);
    body.type = party_of(i) == 0 ? 0 : 1 + (party_of(i) - 1) % 255;
    body.layer = layer_of(population.now, i, population.position(i), town());
    return body;
}

std::string Walkers::State::doing(size_t i) const {
    const Agents& agents = population.now;
    const int32_t street = agents.extra.size() > kStreet ? agents.extra[kStreet][i] : 0;
    const bool is_stroller = strolls(itineraries, plan_of(i));
    if (const int32_t alarm = kAlarm.of(agents.timers[i]); alarm > 0)
        return alarm > kDodgeTicks || hazards.list.empty() ? "hurrying away from a crash"
                                                           : "dodging a vehicle";
    if (is_lingering(i)) return is_stroller ? "pausing" : "waiting to start";
    if (kAtKerb.of(plan_of(i))) return "waiting to cross";
    if (kCrossing.of(street) || kJaywalks.of(street) || link_of(i).value_or(WayLink{}).crossing != kNone)
        return "crossing the road";
    const Field* field = field_of(i);
    if (!field) return is_stroller ? "strolling" : "walking straight on";
    const std::vector<NamedArea>& goals = field->destination().goals;
    std::string which =
        goals[0].name.empty() ? "the place that it was sent to" : fmt::format("'{}'", goals[0].name);
    if (goals.size() > 1) which = fmt::format("the quickest of {} goals", goals.size());
    return (field->direction_at(population.position(i), level_of(i)) ? "heading for " : "cut off from ") +
           which;
}

std::vector<Point> Walkers::State::path(size_t i) const {
    const Agents& agents = population.now;
    if (const Field* field = field_of(i)) return field->path(population.position(i), level_of(i));
    std::vector<Point> points;
    if (link_of(i)) {
        points = path_in_town(*town(), agents.extra[kLink][i], kRoute.of(agents.extra[kPlan][i]));
    } else if (agents.extra[kAimY][i] != kGone) {
        points = {population.frame.point_at({agents.extra[kAimX][i], agents.extra[kAimY][i]})};
    }
    points.insert(points.begin(), population.position(i));
    return points;
}

size_t Walkers::count() const {
    return state_->population.now.count;
}

bool Walkers::finished() const {
    const std::vector<Crowd>& crowds = state_->itineraries.setup.crowds;
    for (size_t n = 0; n < crowds.size(); ++n) {
        if (crowds[n].rate > 0 && (crowds[n].count == 0 || state_->released[n] < crowds[n].count))
            return false;
    }
    return count() == 0;
}

std::span<const Trip> Walkers::trips() const {
    return state_->trips;
}

std::span<const uint8_t> Walkers::crossing_use() const {
    return state_->crossing_use;
}

uint32_t Walkers::next_id() const {
    return state_->population.next_id;
}

std::span<const WalkerTripDetail> Walkers::trip_details() const {
    return state_->trip_details;
}

std::span<const Body> Walkers::jaywalkers() const {
    return state_->jaywalkers;
}

bool Walkers::is_anyone_at(const WalkerParams& params, const Body& body, double margin) const {
    const Population& population = state_->population;
    const double reach = params.radius + margin;
    bool found = false;
    population.for_each_in(bounds_of(corners_of(body)).grown(reach), [&](size_t i) {
        found = found || (distance_to(body, population.position(i)) < reach &&
                          layer_of(population.now, i, population.position(i), state_->town()) == body.layer);
    });
    return found;
}

std::vector<GoalReading> Walkers::goal_readings() const {
    return state_->exits.readings();
}

std::vector<LineReading> Walkers::line_readings() const {
    return state_->gauges.line_readings();
}

std::vector<AreaReading> Walkers::area_readings() const {
    return state_->gauges.area_readings();
}

void Walkers::append_bodies(const World& /*world*/, const WalkerParams& params, const Box& area,
                            std::vector<Body>& bodies) const {
    state_->population.for_each_in(area.grown(params.radius),
                                   [&](size_t i) { bodies.push_back(state_->body(params, i)); });
}

void Walkers::list_ears(const WalkerParams& params, std::vector<Ear>& ears) const {
    if (params.hurry) {
        state_->population.list_ears(ears);
    } else {
        ears.clear();
    }
}

void Walkers::count_into(DensityGrid& grid) const {
    state_->population.count_into(grid);
}

std::optional<WalkerInspection> Walkers::inspect(const World& /*world*/, const WalkerParams& params,
                                                 uint32_t id) const {
    const Population& population = state_->population;
    const std::optional<size_t> i = population.find(id);
    if (!i) return std::nullopt;
    const Traits traits = unpacked(population.now.traits[*i]);
    return WalkerInspection{.body = state_->body(params, *i),
                            .traits = traits,
                            .wanted_speed = params.speed * traits.speed,
                            .sight = params.sight,
                            .neighbours = population.neighbours_of(*i, params.sight),
                            .doing = state_->doing(*i),
                            .path = state_->path(*i)};
}

Figures Walkers::figures() const {
    const State& state = *state_;
    Figures figures{{"count", uint64_t{count()}},
                    {"arrived", state.arrived},
                    {"updates", state.tally.updates},
                    {"waiting", state.waiting},
                    {"moving_share", state.tally.per_update(state.tally.moving)}};
    state.gauges.append_figures(figures);
    figures.push_back({"stuck", state.stuck});
    state.exits.append_figures(figures);
    return figures;
}

}  // namespace throng
