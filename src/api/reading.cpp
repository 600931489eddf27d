// Reading agents and events out of a Simulator.
#include <algorithm>

#include "api/internals.hpp"

namespace throng {
namespace {

using EventType = Simulator::Event::Type;

template <class T, class Member>
std::span<const T> column_of(std::span<const Body> bodies, std::vector<T>& column, Member member) {
    column.resize(bodies.size());
    std::ranges::transform(bodies, column.begin(), member);
    return column;
}

std::optional<EventType> event_type_of(Source source) {
    switch (source) {
        case Source::PlayerHorn:
        case Source::DriverHorn: return EventType::Horn;
        case Source::Siren: return EventType::Siren;
        case Source::Crash: return EventType::Crash;
        default: return std::nullopt;
    }
}

}  // namespace

Simulator::Agents Simulator::agents(Kind kind) {
    static_assert(static_cast<int>(Kind::Player) == static_cast<int>(AgentKind::Player));
    AgentColumns& columns = internals_->columns.at(static_cast<size_t>(kind));
    std::vector<Body>& bodies = internals_->bodies;
    bodies.clear();
    internals_->simulation.append_bodies(static_cast<AgentKind>(kind), Box::everywhere(), bodies);
    std::ranges::sort(bodies, {}, &Body::id);
    return {column_of(bodies, columns.id, &Body::id),
            column_of(bodies, columns.x, [](const Body& body) { return body.centre.x; }),
            column_of(bodies, columns.y, [](const Body& body) { return body.centre.y; }),
            column_of(bodies, columns.heading, &Body::heading),
            column_of(bodies, columns.speed, &Body::speed),
            column_of(bodies, columns.length, &Body::length),
            column_of(bodies, columns.width, &Body::width)};
}

std::span<const Simulator::Event> Simulator::events() {
    Simulation& simulation = internals_->simulation;
    std::vector<Event>& events = internals_->events;
    events.clear();
    for (const auto& [type, trips] : {std::pair(EventType::VehicleArrived, simulation.traffic().trips()),
                                      std::pair(EventType::WalkerArrived, simulation.walkers().trips())}) {
        for (const Trip& trip : trips) events.push_back({type, trip.id, trip.arrive, 0, 0, trip.distance});
    }
    for (const throng::Hearing& heard : simulation.waves().listener_hearings())
        events.push_back(
            {EventType::Heard, heard.listener, heard.time, heard.origin.x, heard.origin.y, heard.intensity});
    for (const auto emissions : {simulation.player().emissions(), simulation.traffic().emissions()}) {
        for (const Emission& sound : emissions) {
            if (const auto type = event_type_of(sound.source))
                events.push_back({*type, 0, sound.time, sound.at.x, sound.at.y});
        }
    }
    return events;
}

std::span<const Simulator::Hearing> Simulator::hearings() {
    std::vector<Hearing>& hearings = internals_->hearings;
    hearings.clear();
    for (const throng::Hearing& heard : internals_->simulation.waves().listener_hearings()) {
        hearings.push_back({heard.time, heard.listener, heard.wave, heard.origin.x, heard.origin.y,
                            heard.intensity, heard.direction(), heard.path_length, heard.bounces,
                            heard.diffractions});
    }
    return hearings;
}

}  // namespace throng
