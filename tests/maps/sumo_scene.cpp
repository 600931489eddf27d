#include "maps/sumo_scene.hpp"

#include <fmt/format.h>

namespace throng::test {

std::string SumoScene::net() const {
    constexpr double kSetBack = 15;
    constexpr double kSpan = kEdge + 2 * kSetBack;
    const std::map<char, Point> places{{'A', {-kSetBack, 0}},
                                       {'B', {kSpan - kSetBack, 0}},
                                       {'C', {2 * kSpan - kSetBack, 0}},
                                       {'D', {1.5 * kSpan - kSetBack, -250}},
                                       {'E', {3 * kSpan - kSetBack, 0}}};
    const std::vector<std::tuple<std::string, char, char>> edges{
        {"in", 'A', 'B'}, {"short", 'B', 'C'}, {"out", 'C', 'E'}, {"down", 'B', 'D'}, {"up", 'D', 'C'}};
    std::string text = "<net>";
    std::string connections;
    for (const auto& [id, from, to] : edges) {
        const Point along = glm::normalize(places.at(to) - places.at(from));
        text += fmt::format("<edge id='{}' from='{}' to='{}'>", id, from, to);
        for (int lane = 0; lane < lanes; ++lane) {
            const Point aside = Point(-along.y, along.x) * (3.2 * lane);
            const Point a = places.at(from) + along * kSetBack + aside;
            const Point b = places.at(to) - along * kSetBack + aside;
            text += fmt::format("<lane id='{}_{}' speed='{}' length='{}' shape='{},{} {},{}' {}/>", id, lane,
                                limit, glm::distance(a, b), a.x, a.y, b.x, b.y,
                                id == "short" ? short_attributes : "");
            for (const auto& [next, start, end] : edges) {
                if (start != to) continue;
                connections +=
                    fmt::format("<connection from='{0}' to='{1}' fromLane='{2}' toLane='{2}' state='M'/>", id,
                                next, lane);
            }
        }
        text += "</edge>";
    }
    for (const auto& [id, at] : places)
        text += fmt::format("<junction id='{}' x='{}' y='{}'/>", id, at.x, at.y);
    return text + connections + net_elements + "</net>";
}

std::string SumoScene::write_into(const ScratchFolder& folder) const {
    folder.write("s.net.xml", net());
    folder.write("s.rou.xml", "<routes>" + routes + "</routes>");
    folder.write("s.add.xml", "<additional><vType id='DEFAULT_VEHTYPE' sigma='0' speedDev='0'/>" + additions +
                                  "</additional>");
    return folder.write("s.sumocfg",
                        "<configuration><n value='s.net.xml'/><r value='s.rou.xml'/><a value='s.add.xml'/>" +
                            options + "</configuration>");
}

std::string SumoScene::warnings() const {
    return fmt::to_string(fmt::join(read().world.map->report.warnings, "\n"));
}

SumoOutcome SumoScene::run(double seconds) const {
    Simulation simulation = on_the_cpu(write_into(ScratchFolder()));
    const Traffic& traffic = simulation.traffic();
    SumoOutcome outcome{.warnings = fmt::to_string(fmt::join(simulation.world().map->report.warnings, "\n"))};
    std::map<uint32_t, std::string> names;
    while (simulation.tick().time < seconds) {
        REQUIRE_THAT(run_checked(simulation, simulation.tick().dt), Catch::Equals(Messages{}));
        for (const Body& body : bodies_of(simulation, AgentKind::Vehicle)) {
            if (!names.contains(body.id))
                outcome.first_seen[names[body.id] = traffic.name_of(body.id)] = body;
        }
        for (size_t i = 0; i < traffic.trips().size(); ++i)
            outcome.journeys[names[traffic.trips()[i].id]] = {traffic.trips()[i], traffic.trip_details()[i]};
    }
    return outcome;
}

}  // namespace throng::test
