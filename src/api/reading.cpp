// Reading agents, waves, contacts and events out of a Simulator.
#include <algorithm>

#include "api/internals.hpp"
#include "core/error.hpp"

namespace throng {
namespace {

using EventType = Simulator::Event::Type;

struct ArcRow {
    uint32_t wave = 0;
    Point centre{};
    double radius = 0;
    Arc arc;
    double intensity = 0;
    uint32_t bounces = 0;
    uint32_t diffractions = 0;
};

void append_departures(const Simulator::Internals& self, std::vector<Simulator::Event>& events) {
    if (!self.last_step_began) return;
    const auto first = std::ssize(events);
    const auto note = [&](uint32_t id, double depart) {
        if (departed_between(*self.last_step_began, self.simulation.tick().time, depart))
            events.push_back({EventType::VehicleDeparted, id, depart});
    };
    for (const Trip& trip : self.simulation.traffic().trips()) note(trip.id, trip.depart);
    self.probe.glimpse_all([&](const VehicleGlimpse& it) { note(it.id, it.depart); });
    std::ranges::stable_sort(events.begin() + first, events.end(), {}, &Simulator::Event::id);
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

void fill_event_table(Simulator& simulator) {
    using Row = Simulator::Event;
    const std::span<const Row> rows = simulator.events();
    PublicTable& table = simulator.internals().fresh_table("events");
    table.add<uint8_t>("type", rows, &Row::type);
    table.add<uint32_t>("id", rows, &Row::id);
    table.add<double>("time", rows, &Row::time);
    table.add<double>("x", rows, &Row::x);
    table.add<double>("y", rows, &Row::y);
    table.add<double>("value", rows, &Row::value);
}

void fill_hearing_table(Simulator& simulator) {
    using Row = Simulator::Hearing;
    const std::span<const Row> rows = simulator.hearings();
    PublicTable& table = simulator.internals().fresh_table("hearings");
    table.add<double>("time", rows, &Row::time);
    table.add<uint32_t>("listener", rows, &Row::listener);
    table.add<uint32_t>("wave", rows, &Row::wave);
    table.add<double>("x", rows, &Row::x);
    table.add<double>("y", rows, &Row::y);
    table.add<double>("intensity", rows, &Row::intensity);
    table.add<double>("direction", rows, &Row::direction);
    table.add<double>("path_length", rows, &Row::path_length);
    table.add<uint32_t>("bounces", rows, &Row::bounces);
    table.add<uint32_t>("diffractions", rows, &Row::diffractions);
}

}  // namespace

Simulator::Agents Simulator::agents(Kind kind) {
    static_assert(static_cast<int>(Kind::Player) == static_cast<int>(AgentKind::Player));
    if (kind > Kind::Player) throw InputError("there is no such kind of agent");
    PublicTable& table = internals().fresh_table(kAgentKindNames[static_cast<size_t>(kind)]);
    std::vector<Body> rows;
    internals().simulation.append_bodies(static_cast<AgentKind>(kind), Box::everywhere(), rows);
    std::ranges::sort(rows, {}, &Body::id);
    const Agents agents{table.add<uint32_t>("id", rows, &Body::id),
                        table.add<double>("x", rows, [](const Body& body) { return body.centre.x; }),
                        table.add<double>("y", rows, [](const Body& body) { return body.centre.y; }),
                        table.add<float>("heading", rows, &Body::heading),
                        table.add<float>("speed", rows, &Body::speed),
                        table.add<float>("length", rows, &Body::length),
                        table.add<float>("width", rows, &Body::width)};
    // Programs were built against the size of Agents, so only the table can have more columns.
    table.add<int8_t>("layer", rows, &Body::layer);
    return agents;
}

const Simulator::Arcs& Simulator::arcs() {
    PublicTable& table = internals().fresh_table("arcs");
    std::vector<ArcRow> rows;
    for (const LiveWave& wave : internals().simulation.waves().live_waves()) {
        for (const Arc& arc : wave.arcs)
            rows.push_back({wave.id, wave.origin, wave.radius, arc, wave.intensity});
        for (const LiveEcho& echo : wave.echoes) {
            for (const Arc& arc : echo.arcs)
                rows.push_back({wave.id, echo.centre, echo.radius, arc, echo.intensity, echo.bounces,
                                echo.diffractions});
        }
    }
    return table.show_as(Arcs{table.add<uint32_t>("wave", rows, &ArcRow::wave),
                              table.add<double>("x", rows, [](const ArcRow& it) { return it.centre.x; }),
                              table.add<double>("y", rows, [](const ArcRow& it) { return it.centre.y; }),
                              table.add<double>("radius", rows, &ArcRow::radius),
                              table.add<double>("start", rows, [](const ArcRow& it) { return it.arc.start; }),
                              table.add<double>("end", rows, [](const ArcRow& it) { return it.arc.end; }),
                              table.add<double>("intensity", rows, &ArcRow::intensity),
                              table.add<uint32_t>("bounces", rows, &ArcRow::bounces),
                              table.add<uint32_t>("diffractions", rows, &ArcRow::diffractions)});
}

const Simulator::Contacts& Simulator::contacts() {
    PublicTable& table = internals().fresh_table("contacts");
    const std::vector<BodyContact>& rows = internals().contacts;
    return table.show_as(Contacts{table.add<uint32_t>("body", rows, &BodyContact::body),
                                  table.add<Kind>("body_kind", rows, &BodyContact::body_kind),
                                  table.add<uint32_t>("agent", rows, &BodyContact::agent),
                                  table.add<Kind>("agent_kind", rows, &BodyContact::agent_kind),
                                  table.add<double>("x", rows, [](const BodyContact& it) { return it.at.x; }),
                                  table.add<double>("y", rows, [](const BodyContact& it) { return it.at.y; }),
                                  table.add<float>("depth", rows, &BodyContact::depth),
                                  table.add<float>("speed", rows, &BodyContact::speed),
                                  table.add<bool>("began", rows, &BodyContact::began)});
}

std::span<const Simulator::Event> Simulator::events() {
    Simulation& simulation = internals().simulation;
    std::vector<Event>& events = internals().events;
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
    append_departures(internals(), events);
    for (const BodyContact& it : internals().contacts) {
        if (it.began) events.push_back({EventType::Contact, it.body, time(), it.at.x, it.at.y, it.speed});
    }
    return events;
}

std::span<const Simulator::Hearing> Simulator::hearings() {
    std::vector<Hearing>& hearings = internals().hearings;
    hearings.clear();
    for (const throng::Hearing& heard : internals().simulation.waves().listener_hearings()) {
        hearings.push_back({heard.time, heard.listener, heard.wave, heard.origin.x, heard.origin.y,
                            heard.intensity, heard.direction(), heard.path_length, heard.bounces,
                            heard.diffractions});
    }
    return hearings;
}

const PublicTable& read_table(Simulator& simulator, std::string_view name) {
    using Read = void (*)(Simulator&);
    static const std::map<std::string_view, Read> readers{
        {"roads", [](Simulator& it) { it.roads(); }},
        {"lanes", [](Simulator& it) { it.lanes(); }},
        {"movements", [](Simulator& it) { it.movements(); }},
        {"junctions", [](Simulator& it) { it.junctions(); }},
        {"buildings", [](Simulator& it) { it.buildings(); }},
        {"courtyards", [](Simulator& it) { it.courtyards(); }},
        {"walls", [](Simulator& it) { it.walls(); }},
        {"rocks", [](Simulator& it) { it.rocks(); }},
        {"vehicle_types", [](Simulator& it) { it.vehicle_types(); }},
        {"vehicles", [](Simulator& it) { it.vehicles(); }},
        {"backlog", [](Simulator& it) { it.backlog(); }},
        {"lane_traffic", [](Simulator& it) { it.lane_traffic(); }},
        {"signals", [](Simulator& it) { it.signals(); }},
        {"lights", [](Simulator& it) { it.lights(); }},
        {"phases", [](Simulator& it) { it.phases(); }},
        {"detectors", [](Simulator& it) { it.detectors(); }},
        {"arcs", [](Simulator& it) { it.arcs(); }},
        {"contacts", [](Simulator& it) { it.contacts(); }},
        {"events", fill_event_table},
        {"hearings", fill_hearing_table}};
    if (const auto reader = readers.find(name); reader != readers.end()) {
        reader->second(simulator);
    } else {
        simulator.agents(
            static_cast<Simulator::Kind>(std::ranges::find(kAgentKindNames, name) - kAgentKindNames.begin()));
    }
    return simulator.internals().tables.at(name);
}

}  // namespace throng
