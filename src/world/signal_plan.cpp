// Signal plans. Approaches that can go together share a stage. Those who turn across traffic filter through
// during their stage and then get a short green of their own, so that an unbroken stream cannot starve them.
#include <algorithm>

#include "world/approaches.hpp"

namespace throng {
namespace {

// In seconds.
constexpr float kMainGreen = 26;
constexpr float kMinorGreen = 16;
constexpr float kLoneGreen = 40;  ///< where the only other stage is the walkers'
constexpr float kTurnGreen = 6;
constexpr float kShortestGreen = 2;
constexpr float kWalkSpeed = 1.3F;     // m/s
constexpr float kAmberBraking = 3.0F;  // m/s²

/// Each stage has three groups, and then each crossing one.
enum class Stream : uint8_t { Protected, Yielding, AcrossTraffic };
constexpr size_t kStreams = 3;

class SignalPlanner {
public:
    SignalPlanner(const RoadNetwork& network, const Junction& junction, const SignalTiming& timing,
                  JunctionRules& rules)
        : network_(network),
          junction_(junction),
          timing_(timing),
          rules_(rules),
          stage_of_(junction.movements.count, kNone) {}

    void run(std::span<const Approach> approaches) {
        for (const Approach& approach : approaches) join_a_stage(approach);
        for (uint32_t i = 0; i < junction_.movements.count; ++i)
            rules_.signal_groups[i] = group_of(stage_of_[i], stream_of(i));
        for (uint32_t i = 0; i < junction_.crossings.count; ++i)
            rules_.crossing_groups[i] = static_cast<uint16_t>(stages_.size() * kStreams + i);
        served_.resize(junction_.crossings.count);
        for (uint32_t stage = 0; stage < stages_.size(); ++stage) add_stage(stage);
        if (stages_.size() < 2 || std::ranges::count(served_, false) > 0) add_walkers_stage();
    }

private:
    const Movement& movement(uint32_t i) const { return network_.movements[junction_.movements.first + i]; }

    template <class Test>
    bool any_conflict(uint32_t i, const Test& test) const {
        return std::ranges::any_of(movement(i).conflicts, [&](uint32_t index) {
            const Conflict& conflict = rules_.conflicts[index - junction_.conflicts.first];
            return !conflict.large_only && conflict.kind != ConflictKind::Diverging && test(conflict);
        });
    }

    /// Two approaches go together if they never meet, or face each other and meet only by turning across
    /// traffic.
    bool go_together(const Approach& a, const Approach& b) const {
        const bool facing = std::cos(a.heading - b.heading) < -std::cos(radians(45));
        return std::ranges::none_of(a.movements, [&](uint32_t i) {
            return any_conflict(i, [&](const Conflict& conflict) {
                const bool filters = crosses_traffic(network_, movement(i)) ||
                                     crosses_traffic(network_, movement(conflict.other));
                return b.movements.contains(conflict.other) && !(facing && filters);
            });
        });
    }

    void join_a_stage(const Approach& approach) {
        const auto stage = std::ranges::find_if(stages_, [&](const std::vector<Approach>& members) {
            return std::ranges::all_of(members,
                                       [&](const Approach& member) { return go_together(approach, member); });
        });
        const auto index = static_cast<uint32_t>(stage - stages_.begin());
        if (stage == stages_.end()) stages_.emplace_back();
        stages_[index].push_back(approach);
        for (const uint32_t i : approach.movements) stage_of_[i] = index;
    }

    Stream stream_of(uint32_t i) const {
        const auto yields_in_stage = [&](const Conflict& conflict) {
            return conflict.yields && stage_of_[conflict.other] == stage_of_[i];
        };
        if (!any_conflict(i, yields_in_stage)) return Stream::Protected;
        const bool oncoming = any_conflict(i, [&](const Conflict& conflict) {
            return yields_in_stage(conflict) && network_.lanes[movement(conflict.other).from].road !=
                                                    network_.lanes[movement(i).from].road;
        });
        return oncoming && crosses_traffic(network_, movement(i)) ? Stream::AcrossTraffic : Stream::Yielding;
    }

    static uint16_t group_of(uint32_t stage, Stream stream) {
        return static_cast<uint16_t>(stage * kStreams + static_cast<size_t>(stream));
    }

    bool walks_with(uint32_t crossing, uint32_t stage) const {
        return stages_.size() > 1 &&
               walks_beside(network_, network_.crossings[junction_.crossings.first + crossing],
                            [&](uint32_t i) { return stage_of_[i] == stage; });
    }

    std::vector<Aspect> all_red() const {
        return std::vector(stages_.size() * kStreams + junction_.crossings.count, Aspect::Red);
    }

    void add_fixed(const std::vector<Aspect>& aspects, float duration) {
        if (duration > 0) rules_.plan.phases.push_back({aspects, duration, duration, duration});
    }

    void add_extensible(const std::vector<Aspect>& aspects, float duration) {
        if (!timing_.actuated) {
            add_fixed(aspects, duration);
            return;
        }
        rules_.plan.phases.push_back(
            {aspects, duration, std::min(duration, kShortestGreen), kGreenStretch * duration});
    }

    float green_of(uint32_t stage) const {
        if (timing_.green > 0) return timing_.green;
        if (stages_.size() == 1) return kLoneGreen;
        const auto class_of = [&](uint32_t index) {
            return network_.roads[stages_[index].front().road].road_class;
        };
        const float usual =
            (class_of(stage) <= class_of(0) ? kMainGreen : kMinorGreen) * (stages_.size() > 2 ? 0.7F : 1.0F);
        return std::max(usual, std::ceil(longest_clearing()));
    }

    /// In a vast junction, a green must outlast those who entered at the end of the one before it.
    float longest_clearing() const {
        constexpr float kQueuePace = 0.75F;  // of the speed limit
        constexpr float kLeastSpeed = 2;     // m/s
        constexpr float kCarLength = 5;      // m
        float longest = 0;
        for (uint32_t i = 0; i < junction_.movements.count; ++i) {
            const float speed = std::max(kQueuePace * movement(i).speed_limit, kLeastSpeed);
            longest = std::max(longest, (movement(i).path.length + kCarLength) / speed);
        }
        return longest;
    }

    float amber_of(uint32_t stage) const {
        if (timing_.amber > 0) return timing_.amber;
        float fastest = 0;
        for (const Approach& approach : stages_[stage])
            fastest = std::max(fastest, network_.roads[approach.road].speed_limit);
        return amber_for(fastest);
    }

    void add_stage(uint32_t stage) {
        std::vector<Aspect> aspects = all_red();
        const auto show = [&](Aspect ahead, Aspect yielding, Aspect across) {
            aspects[group_of(stage, Stream::Protected)] = ahead;
            aspects[group_of(stage, Stream::Yielding)] = yielding;
            aspects[group_of(stage, Stream::AcrossTraffic)] = across;
        };
        show(Aspect::Green, Aspect::Permissive, Aspect::Permissive);
        std::vector<Aspect> walking = aspects;
        for (uint32_t i = 0; i < junction_.crossings.count; ++i) {
            if (!walks_with(i, stage)) continue;
            walking[rules_.crossing_groups[i]] = Aspect::Green;
            served_[i] = true;
        }
        const float walk = std::min(kWalkGreen, green_of(stage) / 2);
        add_fixed(walking, walk);
        add_extensible(aspects, green_of(stage) - walk);
        if (std::ranges::count(rules_.signal_groups, group_of(stage, Stream::AcrossTraffic)) > 0) {
            show(Aspect::Amber, Aspect::Amber, Aspect::Permissive);
            add_fixed(aspects, amber_of(stage));
            // Permissive still, since two such turns may cross each other.
            show(Aspect::Red, Aspect::Red, Aspect::Permissive);
            add_extensible(aspects, std::min(kTurnGreen, green_of(stage)));
            show(Aspect::Red, Aspect::Red, Aspect::Amber);
        } else {
            show(Aspect::Amber, Aspect::Amber, Aspect::Amber);
        }
        add_fixed(aspects, amber_of(stage));
        add_fixed(all_red(), timing_.all_red);
    }

    void add_walkers_stage() {
        std::vector<Aspect> aspects = all_red();
        double longest = 0;
        for (uint32_t i = 0; i < junction_.crossings.count; ++i) {
            const Crossing& crossing = network_.crossings[junction_.crossings.first + i];
            aspects[rules_.crossing_groups[i]] = Aspect::Green;
            longest = std::max(longest, glm::distance(crossing.a, crossing.b));
        }
        add_fixed(aspects, kWalkGreen);
        add_fixed(all_red(), std::ceil(static_cast<float>(longest) / kWalkSpeed / 2));
    }

    const RoadNetwork& network_;
    const Junction& junction_;
    const SignalTiming& timing_;
    JunctionRules& rules_;
    std::vector<std::vector<Approach>> stages_;
    std::vector<uint32_t> stage_of_;  ///< by movement
    std::vector<bool> served_;        ///< by crossing
};

}  // namespace

float amber_for(float speed_limit) {
    return std::max(3.0F, std::ceil(speed_limit / (2 * kAmberBraking)));
}

bool walks_beside(const RoadNetwork& network, const Crossing& crossing, FunctionRef<bool(uint32_t)> goes) {
    return std::ranges::none_of(crossing.spans, [&](uint32_t index) {
        const CrossingSpan& span = network.crossing_spans[index];
        const Movement& over = network.movements[span.movement];
        const bool on_exit = span.stretch.begin + span.stretch.end > over.path.length;
        return goes(span.movement - network.junctions[over.junction].movements.first) &&
               (over.turn == Turn::Straight || !on_exit);
    });
}

void plan_signals(const RoadNetwork& network, const Junction& junction, std::span<const Approach> approaches,
                  const SignalTiming& timing, JunctionRules& rules) {
    SignalPlanner(network, junction, timing, rules).run(approaches);
}

}  // namespace throng
