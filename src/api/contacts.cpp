#include "api/contacts.hpp"

#include <algorithm>

namespace throng {
namespace {

/// m from its centre that an agent's body may reach: half of the longest lorry or tram.
constexpr double kAgentReach = 20;
/// With more outside bodies, one look at all agents is quicker than a look round each.
constexpr size_t kFewBodies = 8;

bool is_disc(AgentKind kind) {
    return kind != AgentKind::Vehicle && kind != AgentKind::Player;
}

/// Body::type says, unless a snapshot has brought one that means nothing.
AgentKind kind_of_outside(const Body& body) {
    return body.type < kAgentKindNames.size() ? static_cast<AgentKind>(body.type) : AgentKind::Vehicle;
}

Box box_round(const Body& body) {
    return Box::around(body.centre, std::hypot(body.length, body.width) / 2);
}

/// Where a disc comes nearest to the other body, and how deep it lies in that.
std::pair<Point, double> disc_in(const Body& disc, const Body& other, bool other_is_disc) {
    if (!other_is_disc)
        return {nearest_point(other, disc.centre), disc.width / 2 - distance_to(other, disc.centre)};
    const double radii = (disc.width + other.width) / 2;
    return {glm::mix(disc.centre, other.centre, disc.width / 2 / radii),
            radii - glm::distance(disc.centre, other.centre)};
}

BodyContact contact_between(const Body& body, const Body& agent, AgentKind kind) {
    const auto velocity = [](const Body& it) { return direction<double>(it.heading) * double{it.speed}; };
    BodyContact contact{body.id, kind_of_outside(body), agent.id, kind};
    if (is_disc(kind)) {
        std::tie(contact.at, contact.depth) = disc_in(agent, body, is_disc(contact.body_kind));
    } else if (is_disc(contact.body_kind)) {
        std::tie(contact.at, contact.depth) = disc_in(body, agent, false);
    } else {
        contact.at = nearest_point(body, nearest_point(agent, body.centre));
        contact.depth = overlap_depth(body, agent);
    }
    contact.speed = glm::distance(velocity(body), velocity(agent));
    return contact;
}

void append_contacts(const Simulation& simulation, std::span<const Body> bodies,
                     std::vector<BodyContact>& contacts) {
    std::vector<Box> boxes;
    Box area;
    for (const Body& body : bodies) area.add(boxes.emplace_back(box_round(body)));
    const BoxGrid grid(boxes, kAgentReach);
    std::vector<Body> agents;
    for (size_t index = 0; index < kAgentKindNames.size(); ++index) {
        const auto kind = static_cast<AgentKind>(index);
        if (kind == AgentKind::Boid && simulation.params().boids.flying) continue;
        agents.clear();
        simulation.append_bodies(kind, area.grown(kAgentReach), agents);
        for (const Body& agent : agents) {
            grid.for_each(box_round(agent), [&](uint32_t body) {
                const BodyContact contact = contact_between(bodies[body], agent, kind);
                if (contact.depth > 0 && bodies[body].layer == agent.layer) contacts.push_back(contact);
            });
        }
    }
}

}  // namespace

std::vector<BodyContact> find_contacts(const Simulation& simulation, std::span<const BodyContact> before) {
    const std::span<const Body> bodies = simulation.outside_bodies();
    const size_t together = bodies.size() > kFewBodies ? bodies.size() : 1;
    std::vector<BodyContact> contacts;
    for (size_t first = 0; first < bodies.size(); first += together)
        append_contacts(simulation, bodies.subspan(first, together), contacts);
    std::ranges::sort(contacts, {}, &BodyContact::pair);
    for (BodyContact& contact : contacts)
        contact.began = !std::ranges::binary_search(before, contact.pair(), {}, &BodyContact::pair);
    return contacts;
}

}  // namespace throng
