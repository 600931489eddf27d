#include "crowd/contacts.hpp"

#include <algorithm>
#include <bit>

#include "core/parallel.hpp"

namespace throng::crowd {
namespace {

/// An agent looks this much further than it must, and can then rest for as long as that is free.
constexpr double kStepsLookedAhead = 32;
constexpr double kLeastLookAhead = 3;      // m
constexpr double kFurthestLookAhead = 10;  // m

class Sensor {
public:
    Sensor(const Surroundings& around, std::vector<Contact>& contacts)
        : contacts_(contacts),
          touching_(around.outlook.radius + around.frame.skin()),
          reach_(touching_ + around.outlook.reach) {}

    /// m from the agent's centre.
    double reach() const { return reach_; }
    double nearest() const { return nearest_; }

    /// Notes an obstacle that far away, and returns whether it is out of reach.
    bool passes_by(double distance) {
        nearest_ = std::min(nearest_, distance);
        return distance >= reach_;
    }
    /// `offset` leads to the nearest point of an obstacle, or to the centre of one that is a disc.
    void meet(Point offset, double thickness = 0) {
        const double to_centre = glm::length(offset);
        const double distance = to_centre - thickness;
        if (passes_by(distance) || to_centre == 0) return;
        const Contact contact{Vec2(offset / to_centre), static_cast<float>(distance - touching_)};
        // The corner between two walls is the nearest point of both, but one obstacle.
        const auto same = [&](const Contact& c) {
            return c.toward == contact.toward && c.gap == contact.gap;
        };
        if (std::ranges::none_of(contacts_, same)) contacts_.push_back(contact);
    }

private:
    std::vector<Contact>& contacts_;
    double touching_;
    double reach_;
    double nearest_ = kEndless;
};

/// m beyond its reach.
double look_ahead(const Outlook& outlook) {
    return std::clamp(kStepsLookedAhead * outlook.longest_step, kLeastLookAhead, kFurthestLookAhead);
}

bool is_bare(const Obstacles& obstacles) {
    return obstacles.building_walls().empty() && obstacles.placed_walls().empty() &&
           obstacles.rocks().empty();
}

void meet_edges(const Frame& frame, Point p, Sensor& sensor) {
    const Point low = frame.origin - frame.unit - p;
    const Point high = frame.origin + frame.extent() - p;
    if (sensor.passes_by(std::min({-low.x, -low.y, high.x, high.y}))) return;
    for (const Point offset : {Point(low.x, 0), Point(0, low.y), Point(high.x, 0), Point(0, high.y)}) {
        if (!sensor.passes_by(std::abs(offset.x + offset.y))) sensor.meet(offset);
    }
}

}  // namespace

void renew(Outlook& outlook, const Outlook& wanted, Population& population) {
    if (outlook == wanted) return;
    const bool landing = outlook.flying && !wanted.flying;
    outlook = wanted;
    parallel_each(population.now.count, kAgentChunk, [&](size_t i) {
        kQuiet.set(population.now.timers[i], 0);
        if (landing) kTrapped.set(population.now.timers[i], 1);
    });
}

void Surroundings::sense_obstacles(Point p, int32_t id, int32_t& timers, std::vector<Contact>& contacts,
                                   int floor) const {
    Sensor sensor(*this, contacts);
    double seen = kEndless;
    if (!frame.wrap) meet_edges(frame, p, sensor);
    if (kTrapped.of(timers) && !world.obstacles.is_solid(p)) kTrapped.set(timers, 0);
    if (!outlook.flying && (floors || !is_bare(world.obstacles))) {
        seen = sensor.reach() + look_ahead(outlook);
        frame.for_each_image(Box::around(p, seen), [&](Point shift) {
            const Point at = p + shift;
            const Box area = Box::around(at, seen);
            for_each_obstacle_set(world, floors, floor, [&](const Obstacles& obstacles) {
                obstacles.for_each_rock(area, [&](const Rock& r) { sensor.meet(r.at - at, r.radius); });
                if (kTrapped.of(timers)) return;
                obstacles.for_each_wall(area, [&](const Wall& wall) {
                    sensor.meet(nearest_on_segment(at, wall.a, wall.b) - at);
                });
            });
        });
    }
    const double free_way = kTrapped.of(timers) ? 0 : std::min(seen, sensor.nearest()) - sensor.reach();
    const double steps = std::clamp<double>(free_way / (outlook.longest_step + frame.skin()), 0, kQuiet.most);
    // Rests of unequal lengths spread the looks over the steps.
    const double share = 1 - static_cast<double>(id % 32) / 64;
    kQuiet.set(timers, 1 + static_cast<int32_t>(steps * share));
}

void Surroundings::sense_bodies(Point p, std::vector<Contact>& contacts, int floor) const {
    Sensor sensor(*this, contacts);
    bodies->for_each_near(p, [&](const Body& body) {
        if (levels && body.layer != floor) return;
        const Point nearest = nearest_point(body, p);
        if (glm::distance(nearest, p) < frame.skin()) {
            sensor.meet(body.centre - p, glm::distance(body.centre, p));
        } else {
            sensor.meet(nearest - p);
        }
    });
}

void prefetch_obstacles(const Surroundings& around, const Agents& agents, size_t begin, size_t end) {
    constexpr size_t kCachedWalls = 20'000;
    if (around.outlook.flying || around.world.obstacles.building_walls().size() < kCachedWalls) return;
    thread_local std::vector<Point> places;
    places.clear();
    for (size_t i = begin; i < end; ++i) {
        if (kQuiet.of(agents.timers[i]) == 0) places.push_back(around.frame.point_at(agents.spot(i)));
    }
    around.world.obstacles.prefetch(
        places, around.outlook.radius + around.outlook.reach + look_ahead(around.outlook));
}

void enter_contact(const Contact& contact, size_t lane, size_t nth, std::vector<ContactLanes>& all) {
    static constexpr ContactLanes kNoContacts = [] {
        ContactLanes none{};
        none.gap.fill(kEndless);
        return none;
    }();
    if (nth == all.size()) all.push_back(kNoContacts);
    all[nth].x[lane] = contact.toward.x;
    all[nth].y[lane] = contact.toward.y;
    all[nth].gap[lane] = contact.gap;
}

std::span<const ContactLanes> gather_contacts(const Surroundings& around, Agents& agents, size_t first,
                                              size_t count, uint32_t due) {
    thread_local std::vector<ContactLanes> all;
    thread_local std::vector<Contact> own;
    all.clear();
    for (uint32_t lanes = around.all_look() ? (1U << count) - 1 : due; lanes != 0; lanes &= lanes - 1) {
        const auto lane = static_cast<size_t>(std::countr_zero(lanes));
        const bool looks = (due >> lane & 1U) != 0;
        const size_t i = first + lane;
        const Point p = around.frame.point_at(agents.spot(i));
        const bool is_near_body = around.bodies && around.bodies->may_be_near(p);
        if (!looks && !is_near_body) continue;
        own.clear();
        if (looks) around.sense_obstacles(p, agents.id[i], agents.timers[i], own, around.floor_of(i));
        if (is_near_body) around.sense_bodies(p, own, around.floor_of(i));
        for (size_t n = 0; n < own.size(); ++n) enter_contact(own[n], lane, n, all);
    }
    return all;
}

}  // namespace throng::crowd
