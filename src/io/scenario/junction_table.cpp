#include "io/scenario/junction_table.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/scenario/road_fields.hpp"
#include "world/signal_stages.hpp"

namespace throng {
namespace {

constexpr std::string_view kWalkersWord = "walkers";
constexpr ParamInfo kGreenTime{.unit = "s", .min = kShortestStage, .max = kLongestStage};
constexpr ParamInfo kStageTime{.unit = "s", .min = 0, .max = kLongestStage};

/// Reads and writes the stages of one junction.
class StageFields {
public:
    StageFields(const RoadNetwork& network, SetJunction& set)
        : network_(network),
          junction_(set.junction),
          timing_(set.timing),
          names_(network, set.junction),
          movements_(network.junctions[set.junction].movements),
          clashes_(clashes_at(network, set.junction)) {}

    void declare(Fields& fields) {
        fields.parts("stage", timing_.stages.size(), [&](Fields& part, size_t index) {
            if (index == kMostStages)
                throw InputError("there are more than the limit of {} stages", kMostStages);
            part.reading() ? read(part, timing_.stages.emplace_back()) : write(part, timing_.stages[index]);
        });
        if (!fields.reading() || timing_.stages.empty()) return;
        add_u_turns();
        fields.point_at_entry();
        check_stages(network_, junction_, timing_.stages);
    }

private:
    const Movement& at(uint32_t movement) const { return network_.movements[movements_.first + movement]; }

    void write(Fields& fields, SignalStage& stage) const {
        std::vector<std::string> go = names_.names_of(stage.aspects, Aspect::Green);
        std::vector<std::string> give_way = names_.names_of(stage.aspects, Aspect::Permissive);
        if (stage.walkers) go.emplace_back(kWalkersWord);
        fields.optional("go", go);
        fields.optional("give_way", give_way);
        declare_times(fields, stage, timing_.actuated);
    }

    void read(Fields& fields, SignalStage& stage) const {
        stage = {.aspects = std::vector(movements_.count, Aspect::Red),
                 .green = timing_.green,
                 .amber = usual_amber(),
                 .all_red = timing_.all_red};
        const std::vector<bool> is_spelt_out = read_priorities(fields, stage);
        std::vector<std::string> give_way;
        fields.optional("give_way", give_way);
        for (const std::string& name : give_way) {
            for (const uint32_t movement : names_.find(name).movements)
                stage.aspects[movement] = Aspect::Permissive;
        }
        let_turns_filter(stage, is_spelt_out);
        declare_times(fields, stage, true);
        if (!timing_.actuated && stage.min_green + stage.max_green > 0)
            throw InputError("min_green and max_green need actuated = true in the [[junction]]");
        if (stage.max_green > 0 && stage.min_green > stage.max_green)
            throw InputError("max_green cannot be less than min_green");
        fields.refuse_undeclared();
        fields.point_at_entry();
        check_stage(network_, junction_, stage, timing_.stages.size());
    }

    /// Returns, by movement, whether it was named by its own turn and not only by its approach.
    std::vector<bool> read_priorities(Fields& fields, SignalStage& stage) const {
        std::vector<std::string> go;
        fields.optional("go", go);
        std::vector<bool> is_spelt_out(movements_.count);
        for (const std::string& name : go) {
            if (const std::string word = lower_case(trimmed(name));
                word == kWalkersWord || word == "pedestrians") {
                stage.walkers = true;
                continue;
            }
            const MovementNames::Named named = names_.find(name);
            for (const uint32_t movement : named.movements) {
                stage.aspects[movement] = Aspect::Green;
                if (!named.whole_approach) is_spelt_out[movement] = true;
            }
        }
        return is_spelt_out;
    }

    void declare_times(Fields& fields, SignalStage& stage, bool with_span) const {
        if (fields.reading() && timing_.green > 0) {
            fields.optional("green", stage.green, kGreenTime);
        } else {
            fields.required("green", stage.green, kGreenTime);
        }
        fields.optional("amber", stage.amber, kStageTime);
        fields.optional("all_red", stage.all_red, kStageTime);
        if (!with_span) return;
        fields.optional("min_green", stage.min_green, kStageTime);
        fields.optional("max_green", stage.max_green, kStageTime);
    }

    float usual_amber() const {
        float fastest = 0;
        for (const MovementNames::Arm& approach : names_.approaches())
            fastest = std::max(fastest, network_.roads[approach.road].speed_limit);
        return timing_.amber > 0 ? timing_.amber : amber_for(fastest);
    }

    /// As under a plain round green: a turn across traffic gives way to those who come the other way, and a
    /// U-turn to anybody.
    void let_turns_filter(SignalStage& stage, const std::vector<bool>& is_spelt_out) const {
        const std::vector<Aspect> given = stage.aspects;
        const auto filter = [&](uint32_t own, uint32_t other) {
            const bool gives_way =
                at(own).turn == Turn::Back ||
                (crosses_traffic(network_, at(own)) && face_each_other(network_, at(own), at(other)));
            if (gives_way && !is_spelt_out[own]) stage.aspects[own] = Aspect::Permissive;
        };
        for (const auto& [a, b] : clashes_) {
            if (given[a] != Aspect::Green || given[b] != Aspect::Green) continue;
            filter(a, b);
            filter(b, a);
        }
    }

    /// A U-turn that no stage names goes with its approach's turn across traffic, or else with straight on.
    void add_u_turns() {
        const Turn across = network_.side == DrivingSide::Right ? Turn::Left : Turn::Right;
        for (uint32_t i = 0; i < movements_.count; ++i) {
            const auto lets_go = [&](const SignalStage& stage) { return stage.aspects[i] != Aspect::Red; };
            if (at(i).turn != Turn::Back || std::ranges::any_of(timing_.stages, lets_go)) continue;
            std::vector<uint32_t> like = names_.movements_of(names_.approach_of(i), across);
            if (like.empty()) like = names_.movements_of(names_.approach_of(i), Turn::Straight);
            if (like.empty()) continue;
            for (SignalStage& stage : timing_.stages)
                stage.aspects[i] = std::min(stage.aspects[like.back()], Aspect::Permissive);
        }
    }

    const RoadNetwork& network_;
    uint32_t junction_;
    SignalTiming& timing_;
    MovementNames names_;
    IndexRange movements_;
    std::vector<std::pair<uint32_t, uint32_t>> clashes_;
};

/// It is written as a place, like a road.
void declare_which_junction(Fields& fields, uint32_t& junction) {
    const RoadNetwork& network = network_in(fields);
    std::optional<Point> place;
    std::string id;
    if (!fields.reading())
        place = junction < network.junctions.size() ? network.junctions[junction].centre : Point{};
    fields.optional("at", place);
    fields.optional("id", IdField{id});
    if (!fields.reading()) return;
    if (place.has_value() != id.empty()) throw InputError("give either 'at' or 'id'");
    junction = place ? fields.roads().junction_near(*place) : fields.roads().junction_named(id);
}

/// Besides the kinds of control there is "map". A junction with stages need not say that it has lights.
void declare_control(Fields& fields, SetJunction& set) {
    std::vector<std::string_view> names(kJunctionControlNames.begin(), kJunctionControlNames.end());
    names.emplace_back("map");
    constexpr auto kAsMapped = static_cast<JunctionControl>(kJunctionControlNames.size());
    JunctionControl control = set.as_mapped ? kAsMapped : set.control;
    const bool has_stages = !fields.entry().parts.empty();
    if (has_stages) {
        fields.optional("control", ChoiceField{control, names});
    } else {
        fields.required("control", ChoiceField{control, names});
    }
    if (has_stages && control != JunctionControl::Light) throw InputError("only a light has stages");
    set.as_mapped = control == kAsMapped;
    if (!set.as_mapped) set.control = control;
}

}  // namespace

void declare_junction(Fields& fields, SetJunction& set) {
    declare_which_junction(fields, set.junction);
    declare_control(fields, set);
    if (set.as_mapped || (!fields.reading() && set.control != JunctionControl::Light)) return;
    SignalTiming& timing = set.timing;
    const auto declare = [&](std::string_view key, auto SignalTiming::* member, const ParamInfo& info) {
        if (fields.reading() || timing.*member != SignalTiming().*member)
            fields.optional(key, timing.*member, info);
    };
    if (timing.stages.empty()) {
        declare("green", &SignalTiming::green, {.unit = "s", .min = 0, .max = 600});
        declare("amber", &SignalTiming::amber, {.unit = "s", .min = 0, .max = 60});
        declare("all_red", &SignalTiming::all_red, {.unit = "s", .min = 0, .max = 60});
    }
    declare("actuated", &SignalTiming::actuated, {});
    declare("offset", &SignalTiming::offset, {.unit = "s", .min = -kLatestOffset, .max = kLatestOffset});
    if (!fields.reading() && timing.stages.empty()) return;
    // The events of a damaged snapshot may hold stages that suit no junction.
    if (!fields.reading()) check_stages(network_in(fields), set.junction, timing.stages);
    StageFields(network_in(fields), set).declare(fields);
}

}  // namespace throng
