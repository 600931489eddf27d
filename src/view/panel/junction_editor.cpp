#include "view/panel/junction_editor.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "view/panel/labels.hpp"
#include "view/panel/rows.hpp"
#include "view/panel/widgets.hpp"
#include "world/signal_stages.hpp"

namespace throng::ui {
namespace {

/// Sliders reach this far, unless the value already lies beyond.
constexpr float kUsualLongestGreen = 180;  // s
constexpr float kUsualLongestChange = 20;  // s

float cycle_of(const SignalTiming& timing) {
    float cycle = 0;
    for (const SignalStage& stage : timing.stages) cycle += stage.seconds();
    return cycle;
}

/// Changes `timing` as the user asks.
class PlanEditor {
public:
    PlanEditor(PanelState& panel, const JunctionReport& report, SignalTiming& timing)
        : panel_(panel), report_(report), timing_(timing), names_(panel.network(), report.junction) {}

    /// Returns whether anything was changed.
    bool run() {
        const SignalTiming before = timing_;
        fact("Cycle",
             quantity_text(cycle_of(timing_), "s") + (timing_.actuated ? ", if no green varies" : ""));
        draw_cycle();
        edit_time("offset", timing_.offset, std::min(timing_.offset, 0.0F),
                  std::max(cycle_of(timing_), kUsualLongestGreen),
                  "The time at which the first stage begins");
        if (const auto on = switch_row({"inspector.actuated", "Actuated by traffic"}, timing_.actuated))
            timing_.actuated = *on;
        for (size_t i = 0; i < timing_.stages.size(); ++i) edit_stage(i);
        return timing_.offset != before.offset || timing_.actuated != before.actuated ||
               timing_.stages != before.stages;
    }

private:
    void draw_cycle() const {
        const Vec2 corner = vec(ImGui::GetCursorScreenPos());
        const float width = ImGui::GetContentRegionAvail().x;
        ImGui::Dummy({width, px(10)});
        const float scale = width / cycle_of(timing_);
        float left = corner.x;
        for (const SignalStage& stage : timing_.stages) {
            const ImU32 green = stage.aspects == report_.aspects ? ink::kGreen : faded(ink::kGreen, 0.5F);
            for (const auto& [seconds, colour] :
                 {std::pair(stage.green, green), std::pair(stage.amber, ink::kAmber),
                  std::pair(stage.all_red, ink::kRed)}) {
                const float right = left + seconds * scale;
                ImGui::GetWindowDrawList()->AddRectFilled({left, corner.y}, {right, corner.y + px(10)},
                                                          colour);
                left = right;
            }
        }
    }

    bool edit_time(std::string_view name, float& seconds, float least, float most, std::string_view help) {
        const ParamInfo info{.unit = "s", .min = least, .max = std::max(most, seconds), .help = help};
        return edit_number(panel_, {fmt::format("inspector.{}", name), label_of(name)}, &seconds, info);
    }

    std::string summary_of(const SignalStage& stage) const {
        const std::vector<std::string> go = names_.names_of(stage.aspects, Aspect::Green);
        const std::vector<std::string> give_way = names_.names_of(stage.aspects, Aspect::Permissive);
        std::vector<std::string> sentences;
        if (!go.empty()) sentences.push_back(fmt::format("Go: {}.", fmt::join(go, ", ")));
        if (!give_way.empty()) sentences.push_back(fmt::format("Give way: {}.", fmt::join(give_way, ", ")));
        return sentences.empty() ? "Red for all vehicles." : fmt::format("{}", fmt::join(sentences, " "));
    }

    void edit_stage(size_t index) {
        SignalStage& stage = timing_.stages[index];
        const bool is_open = panel_.open_stage == index;
        const std::string remark =
            (stage.aspects == report_.aspects ? "now  ·  " : "") + quantity_text(stage.green, "s");
        if (fold(fmt::format("inspector.stage.{}", index + 1), fmt::format("Stage {}", index + 1), remark,
                 is_open, ImGui::GetContentRegionAvail().x))
            panel_.open_stage = is_open ? std::nullopt : std::optional(index);
        if (!is_open) {
            note(summary_of(stage));
            return;
        }
        edit_times(stage);
        for (const MovementNames::Arm& approach : names_.approaches()) edit_turns(approach, stage);
        if (panel_.network().junctions[report_.junction].crossings.count > 0) {
            stage.walkers =
                switch_row({"inspector.walkers", "Walkers' stage"}, stage.walkers).value_or(stage.walkers);
            hint("If any stage has this on, walkers cross in no other");
        }
        add_or_remove(index);
    }

    void edit_times(SignalStage& stage) {
        const float green = stage.green;
        if (edit_time("green", stage.green, kShortestStage, kUsualLongestGreen, {}) && stage.max_green > 0) {
            // The limits of an actuated green move with it, or the change would have no effect.
            stage.max_green = std::clamp(stage.max_green * stage.green / green, stage.green, kLongestStage);
            stage.min_green = std::min(stage.min_green, stage.green);
        }
        if (timing_.actuated) {
            auto [least, most] = stage.green_span();
            const bool least_moved = edit_time("min_green", least, kShortestStage, kUsualLongestGreen, {});
            const bool most_moved = edit_time("max_green", most, kShortestStage, kUsualLongestGreen, {});
            if (least_moved || most_moved) {
                stage.min_green = most_moved ? std::min(least, most) : least;
                stage.max_green = std::min(std::max(stage.min_green, most), kLongestStage);
            }
        }
        edit_time("amber", stage.amber, 0, kUsualLongestChange, "For those who do not go in the next stage");
        edit_time("all_red", stage.all_red, 0, kUsualLongestChange, "After the amber, to clear the junction");
    }

    /// A button for each turn, which steps from red over giving way to priority.
    void edit_turns(const MovementNames::Arm& approach, SignalStage& stage) const {
        constexpr std::array kInOrder{Turn::Left, Turn::Straight, Turn::Right, Turn::Back};
        constexpr std::array kInks{ink::kRed, ink::kAmber, faded(ink::kGreen, 0.4F), ink::kGreen};
        constexpr std::array<std::string_view, 4> kMeanings{"is red", "", "goes, but gives way",
                                                            "goes with priority"};
        const std::string& street = panel_.network().texts[panel_.network().roads[approach.road].name];
        note(street.empty() ? "From " + approach.name : fmt::format("From {}, {}", approach.name, street));
        const float width = std::floor((ImGui::GetContentRegionAvail().x - 3 * px(3)) / 4);
        bool is_first = true;
        for (const Turn turn : kInOrder) {
            const std::vector<uint32_t> movements = names_.movements_of(approach, turn);
            if (movements.empty()) continue;
            if (!std::exchange(is_first, false)) ImGui::SameLine(0, px(3));
            Aspect aspect = Aspect::Red;
            for (const uint32_t movement : movements) aspect = std::max(aspect, stage.aspects[movement]);
            const std::string_view label = kTurnNames.at(static_cast<size_t>(turn));
            const bool clicked = button(fmt::format("inspector.turn.{}.{}", approach.name, label), label,
                                        aspect == Aspect::Red ? Look::Flat : Look::Plain, width);
            const ImVec2 corner = ImGui::GetItemRectMax();
            const float share = aspect == Aspect::Permissive ? 0.5F : 0;
            const float left = corner.x - width;
            ImGui::GetWindowDrawList()->AddRectFilled({left, corner.y - px(3)}, corner,
                                                      kInks.at(static_cast<size_t>(aspect)));
            ImGui::GetWindowDrawList()->AddRectFilled({left, corner.y - px(3)},
                                                      {left + share * width, corner.y}, ink::kGreen);
            hint(fmt::format("{} {}. Click to change that.", label_of(names_.name_of(movements.front())),
                             kMeanings.at(static_cast<size_t>(aspect))));
            if (clicked) step_on(stage, movements, aspect);
        }
    }

    /// Priority is passed over where another movement has it, so that a turn can always be made red again.
    void step_on(SignalStage& stage, const std::vector<uint32_t>& movements, Aspect aspect) const {
        const auto show = [&](Aspect shown) {
            for (const uint32_t movement : movements) stage.aspects[movement] = shown;
        };
        show(aspect == Aspect::Red ? Aspect::Permissive : Aspect::Red);
        if (aspect != Aspect::Permissive) return;
        show(Aspect::Green);
        try {
            check_stage(panel_.network(), report_.junction, stage, panel_.open_stage.value_or(0) + 1);
        } catch (const InputError& error) {
            panel_.tell(error.what());
            show(Aspect::Red);
        }
    }

    void add_or_remove(size_t index) {
        std::vector<SignalStage>& stages = timing_.stages;
        const auto place = stages.begin() + static_cast<ptrdiff_t>(index);
        const float width = half_width();
        const bool adds = button("inspector.add_stage", "Add a stage", Look::Plain, width);
        ImGui::SameLine();
        if (button("inspector.remove_stage", "Remove", stages.size() > 1 ? Look::Plain : Look::Disabled,
                   width)) {
            stages.erase(place);
        } else if (adds) {
            stages.insert(place + 1,
                          {.aspects = std::vector(place->aspects.size(), Aspect::Red), .green = 10});
            panel_.open_stage = index + 1;
        }
    }

    PanelState& panel_;
    const JunctionReport& report_;
    SignalTiming& timing_;
    MovementNames names_;
};

}  // namespace

SignalTiming stages_under(const RoadNetwork& network, const SetJunction& rules) {
    if (rules.as_mapped) return stages_of(network, rules.junction, rules_of(network, rules.junction));
    if (!rules.timing.stages.empty()) return rules.timing;
    return stages_of(network, rules.junction,
                     make_rules(network, rules.junction, rules.control, rules.timing));
}

void change_junction(PanelState& panel, JunctionReport& report, const SetJunction& rules) {
    const auto change = [&] {
        if (!rules.timing.stages.empty()) check_stages(panel.network(), rules.junction, rules.timing.stages);
        panel.editor.set_rule("Junction", rules);
    };
    if (!panel.attempt(change)) return;
    report.rules = rules;
    report.control = rules.as_mapped ? panel.network().junctions[rules.junction].control : rules.control;
}

void edit_junction(PanelState& panel, JunctionReport& report) {
    const auto chosen = choice_row({"inspector.control", "Control"}, kJunctionControlNames,
                                   static_cast<size_t>(report.control));
    if (chosen && *chosen != static_cast<size_t>(report.control))
        change_junction(panel, report, {report.junction, static_cast<JunctionControl>(*chosen)});
    if (report.control == JunctionControl::Light) {
        SignalTiming timing = stages_under(panel.network(), report.rules);
        if (!timing.stages.empty() && PlanEditor(panel, report, timing).run())
            change_junction(panel, report, {report.junction, JunctionControl::Light, timing});
    }
    if (!report.rules.as_mapped && button("inspector.as_mapped", "Back to the map's rules", Look::Plain,
                                          ImGui::GetContentRegionAvail().x))
        change_junction(panel, report, {.junction = report.junction, .as_mapped = true});
}

}  // namespace throng::ui
