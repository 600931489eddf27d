// Walls, rocks, the world's edge and outside bodies, as an agent meets them.
//
// Each of them is convex, so it lies wholly beyond its nearest point. A move that covers no more than the gap
// toward each such point therefore touches nothing, however long the step.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "crowd/body_table.hpp"
#include "crowd/floors.hpp"
#include "crowd/population.hpp"

namespace throng::crowd {

struct Contact {
    Vec2 toward{};  ///< of length 1
    float gap = 0;  ///< m from the agent's body; below 0 if they overlap
};

/// All that decides for how many steps an agent can do without looking for obstacles.
struct Outlook {
    uint64_t revision = 0;  ///< of the obstacles
    float radius = 0;
    float reach = 0;         ///< m: no wider gap matters
    float longest_step = 0;  ///< m
    uint32_t flying = 0;

    bool operator==(const Outlook& other) const = default;
    void transfer(Archive& archive) {
        archive("revision", revision, "radius", radius, "reach", reach, "longest_step", longest_step,
                "flying", flying);
    }
};

/// Makes every agent look round in its next step, if `wanted` differs from `outlook`.
void renew(Outlook& outlook, const Outlook& wanted, Population& population);

struct Surroundings {
    const World& world;
    const Frame& frame;
    Outlook outlook;
    const BodyTable* bodies = nullptr;  ///< null if there are none
    const Floors* floors = nullptr;     ///< null if there is only the ground
    const int32_t* levels = nullptr;    ///< by agent; null if all are on one level
    bool are_woken =
        false;  ///< those near a body have had their kQuiet cleared, so the others need not look for one

    bool all_look() const { return bodies && !are_woken; }
    int floor_of(size_t agent) const { return levels ? floor_at(levels[agent]) : 0; }

    /// Appends what stands within reach of an agent at `p`, and updates its timers.
    void sense_obstacles(Point p, int32_t id, int32_t& timers, std::vector<Contact>& contacts,
                         int floor = 0) const;
    void sense_bodies(Point p, std::vector<Contact>& contacts, int floor = 0) const;
};

/// Sends for the buildings near those of the agents who will look round in this step.
void prefetch_obstacles(const Surroundings& around, const Agents& agents, size_t begin, size_t end);

/// One contact of each agent in a batch. An agent with fewer has an endless gap in its lane.
struct ContactLanes {
    alignas(64) std::array<float, kMostLanes> x;
    alignas(64) std::array<float, kMostLanes> y;
    alignas(64) std::array<float, kMostLanes> gap;
};

constexpr float kEndless = 1e15F;

/// Enters an agent's `nth` contact in its lane, after those before it.
void enter_contact(const Contact& contact, size_t lane, size_t nth, std::vector<ContactLanes>& all);

/// The contacts of the agents from `first` on, valid until this thread's next call. Only the agents whose
/// bits are set in `due` look for obstacles.
std::span<const ContactLanes> gather_contacts(const Surroundings& around, Agents& agents, size_t first,
                                              size_t count, uint32_t due);

}  // namespace throng::crowd
