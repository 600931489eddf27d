#include "crowd/route/itineraries.hpp"

#include <map>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "crowd/walk/columns.hpp"

namespace throng::crowd {
namespace {

void require_ground(const World& world, const Polygon& area, const std::string& owner) {
    if (area.size() < 3) throw InputError("the area of {} needs three corners at least", owner);
    if (!bounds_of(area).meets(world.bounds))
        throw InputError("the area of {} lies outside the world", owner);
}

using GoalSet = std::set<const NamedArea*>;

/// Appends the crowd's stages, and any destination that is new.
void add_stages(Itineraries& all, size_t crowd, std::map<GoalSet, uint32_t>& known) {
    const Crowd& which = all.setup.crowds[crowd];
    const std::string label = all.label(crowd);
    NamedArea start{label, which.area, which.floor};
    const auto head_for = [&](std::span<const std::string> names) {
        GoalSet goals;
        for (const std::string& name : names) goals.insert(&all.goal_named(name, label));
        const auto [found, is_new] = known.emplace(goals, all.destinations.size());
        if (is_new) {
            Destination& destination = all.destinations.emplace_back(Destination{.wanted = all.wanted});
            for (const NamedArea* goal : goals) destination.goals.push_back(*goal);
        }
        all.destinations[found->second].starts.push_back(start);
        all.stages.push_back({found->second, static_cast<uint32_t>(all.stages.size() + 1)});
        start = {label, (*goals.begin())->area, (*goals.begin())->floor};
    };
    for (const std::string& waypoint : which.via) head_for({&waypoint, 1});
    head_for(which.goals);
    all.stages.back().next = kNone;
}

}  // namespace

Itineraries::Itineraries(const World& world, WalkerSetup the_setup) : setup(std::move(the_setup)) {
    if (setup.crowds.size() >= kParty.most)
        throw InputError("there are {} crowds and sources; the most is {}", setup.crowds.size(),
                         kParty.most - 1);
    for (const NamedArea& goal : setup.goals) {
        require_ground(world, goal.area, fmt::format("goal '{}'", goal.name));
        wanted.add(bounds_of(goal.area));
    }
    size_t sources = 0;
    for (const Crowd& crowd : setup.crowds) {
        sources += crowd.rate > 0 ? 1 : 0;
        const std::string numbered = crowd.rate > 0 ? fmt::format("source {}", sources)
                                                    : fmt::format("crowd {}", names.size() + 1 - sources);
        names.push_back(crowd.name.empty() ? numbered : crowd.name);
        require_ground(world, crowd.area, label(names.size() - 1));
        if (!crowd.goals.empty()) wanted.add(bounds_of(crowd.area));
    }
    std::map<GoalSet, uint32_t> known;
    for (size_t crowd = 0; crowd < setup.crowds.size(); ++crowd) {
        const bool has_goals = !setup.crowds[crowd].goals.empty();
        first_stages.push_back(has_goals ? static_cast<uint32_t>(stages.size()) : kNone);
        if (has_goals) add_stages(*this, crowd, known);
    }
}

std::string Itineraries::label(size_t crowd) const {
    const Crowd& which = setup.crowds[crowd];
    if (which.name.empty()) return names[crowd];
    return fmt::format("{} '{}'", which.rate > 0 ? "source" : "crowd", which.name);
}

const NamedArea& Itineraries::goal_named(const std::string& name, const std::string& asker) const {
    const auto found = std::ranges::find(setup.goals, name, &NamedArea::name);
    if (found != setup.goals.end()) return *found;
    std::vector<std::string_view> known;
    known.reserve(setup.goals.size());
    for (const NamedArea& goal : setup.goals) known.emplace_back(goal.name);
    throw InputError("{} heads for '{}', but no [[goal]] has that name{}", asker, name,
                     suggestion(name, known));
}

}  // namespace throng::crowd
