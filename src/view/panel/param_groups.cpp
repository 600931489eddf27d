#include "view/panel/param_groups.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "view/panel/labels.hpp"

namespace throng::ui {
namespace {

struct GroupPlan {
    std::optional<Tab> tab;
    std::string_view title;
    std::string_view section;
    std::string_view names;  ///< in order; one that ends in * takes all that start so and are still free
    bool open = false;
    Curve curve = Curve::None;
};

constexpr std::array kGroupPlans{
    GroupPlan{{}, "Populations", "", "traffic.vehicles boids.count walkers.count lizards.count", true},
    GroupPlan{Tab::Traffic, "Following", "traffic.", "brake_distance stop_distance max_velocity", true,
              Curve::Following},
    GroupPlan{
        Tab::Traffic, "Drivers", "traffic.",
        "model length spread speed_offset accelerate min_acceleration max_acceleration deceleration dawdle"},
    GroupPlan{Tab::Traffic, "Junctions and lanes", "traffic.",
              "signals stop_sign_wait critical_gap room_share patience overtake remove_after"},
    GroupPlan{Tab::Traffic, "Trips", "traffic.", "trip* rout* reroute"},
    GroupPlan{Tab::Traffic, "Vans, buses and lorries", "traffic.", "van* bus* lorry*"},
    GroupPlan{Tab::Traffic, "Accidents", "traffic.", "wreck* clear_after send_emergency"},
    GroupPlan{Tab::Traffic, "Sirens, horns and engines", "traffic.", "siren* make_way horn* engine*"},
    GroupPlan{Tab::Traffic, "More", "traffic.", "*"},
    GroupPlan{Tab::Boids, "Flocking", "boids.",
              "rule separation alignment cohesion speed sight spacing wander", true},
    GroupPlan{Tab::Boids, "Nearest and cautious rules", "boids.",
              "reaction_distance walk_speed turn_rate patience unlimited_sight", true},
    GroupPlan{Tab::Boids, "Scattering from waves", "boids.", "scatter*"},
    GroupPlan{Tab::Boids, "More", "boids.", "*"},
    GroupPlan{Tab::Walkers, "Walking", "walkers.",
              "speed time_gap personal_space crowding sidestep radius spread", true},
    GroupPlan{Tab::Walkers, "Hurrying from a crash", "walkers.", "hurry*"},
    GroupPlan{Tab::Walkers, "More", "walkers.", "*"},
    GroupPlan{Tab::Waves, "Constants", "waves.", "energy mu speed radius threshold thickness_ratio", true,
              Curve::Intensity},
    GroupPlan{Tab::Waves, "Echoes and corners", "waves.",
              "reflections absorption diffractions pitch spreading", true},
    GroupPlan{Tab::Waves, "Lizards", "", "lizards.* sounds.lizard*"},
    GroupPlan{Tab::Waves, "Shadows and exposure", "waves.", "*"},
    GroupPlan{Tab::Waves, "Horns", "sounds.", "player_horn* driver_horn*"},
    GroupPlan{Tab::Waves, "Other sources", "sounds.", "*"},
    GroupPlan{Tab::Player, "Car", "player.",
              "wheelbase steering_limit top_speed reverse_speed acceleration braking eye_height", true},
    GroupPlan{Tab::Player, "On foot", "player.", "walk_speed turn_rate", true},
    GroupPlan{Tab::Player, "Start", "player.", "*"},
    GroupPlan{Tab::World, "Run", "", "dt seed begin seconds", true},
    GroupPlan{Tab::World, "World", "", "*", true}};

/// For keys that say too little without their section.
constexpr std::array<std::array<std::string_view, 2>, 9> kOwnLabels{{{"boids.count", "Boids"},
                                                                     {"walkers.count", "Walkers"},
                                                                     {"lizards.count", "Lizards"},
                                                                     {"traffic.max_velocity", "Top speed"},
                                                                     {"waves.mu", "Decay length µ"},
                                                                     {"waves.radius", "Initial radius"},
                                                                     {"dt", "Step"},
                                                                     {"seconds", "Headless length"},
                                                                     {"player.at", "Place"}}};

std::vector<std::string_view> words_of(std::string_view text) {
    std::vector<std::string_view> words;
    while (!(text = trimmed(text)).empty()) {
        words.push_back(text.substr(0, text.find(' ')));
        text.remove_prefix(words.back().size());
    }
    return words;
}

bool fits_pattern(std::string_view key, std::string_view pattern) {
    return pattern.ends_with('*') ? key.starts_with(pattern.substr(0, pattern.size() - 1)) : key == pattern;
}

}  // namespace

std::vector<ParamGroup> group_params(const ParamTable& table) {
    std::vector<ParamGroup> groups;
    std::vector<bool> taken(table.all().size());
    for (const GroupPlan& plan : kGroupPlans) {
        ParamGroup group{plan.tab, plan.title, plan.open, plan.curve};
        for (const std::string_view name : words_of(plan.names)) {
            const std::string pattern = fmt::format("{}{}", plan.section, name);
            for (size_t i = 0; i < taken.size(); ++i) {
                if (taken[i] || !fits_pattern(table.all()[i].key(), pattern)) continue;
                taken[i] = true;
                group.members.push_back(i);
            }
        }
        if (!group.members.empty()) groups.push_back(std::move(group));
    }
    return groups;
}

std::string label_of(const Param& param) {
    for (const auto& [key, label] : kOwnLabels) {
        if (key == param.key()) return std::string(label);
    }
    std::string label = label_of(std::string_view(param.key()).substr(param.key().find('.') + 1));
    if (const size_t mu = (label + " ").find(" mu "); mu != std::string::npos) label.replace(mu + 1, 2, "µ");
    return label;
}

bool matches(const Param& param, std::string_view search) {
    const std::string text =
        lower_case(fmt::format("{} {} {}", param.key(), label_of(param), param.info().help));
    return std::ranges::all_of(words_of(search), [&](std::string_view word) {
        return text.find(lower_case(word)) != std::string::npos;
    });
}

}  // namespace throng::ui
