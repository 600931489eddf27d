#include "crowd/walk/turns.hpp"

#include "crowd/walk/columns.hpp"

namespace throng::crowd {
namespace {

/// s for which one crowd has the turn.
constexpr float kTurnLength = 40;
/// Two who face each other this near, and keep less than this share of their speed, are in a standoff.
constexpr double kFaceToFace = 0.7;  // m
constexpr float kStandoffPace = 0.2F;
/// m: walkers this near each other are in one queue.
constexpr float kQueueGap = 1.2F;
/// m: how far from those who have the turn the others stand back.
constexpr float kGangway = 1.2F;

/// How much they prefer their own right, which in a corridor leaves one lane to each crowd.
constexpr float kToTheRight = 0.3F;

class Turns {
public:
    Turns(Population& population, std::span<const Occupant> occupants, double time)
        : population_(population),
          occupants_(occupants),
          lower_goes_(static_cast<int64_t>(time / kTurnLength) % 2 == 0),
          turns_(occupants.size(), kNoTurn) {}

    void find_standoffs() {
        for (size_t i = 0; i < occupants_.size(); ++i) {
            const Occupant& own = occupants_[i];
            const bool has_waited = own.field != kNone && kTurn.of(plan(i)) >= kWaits;
            if (own.field == kNone || own.stands || !(has_waited || is_stalled(own))) continue;
            for_each_near(i, has_waited ? kGangway + 0.5 : kFaceToFace, [&](size_t j, Vec2 offset) {
                const Occupant& other = occupants_[j];
                if (!goes_first(other, own) || turns_[i] == kWaits) return;
                const bool blocks = is_stalled(other) && glm::dot(own.wish, other.wish) < -0.5F &&
                                    glm::dot(own.wish, offset) > 0;
                if (has_waited ? kTurn.of(plan(j)) == kGoes : blocks) wait(i);
            });
        }
    }

    /// All who queue behind one who waits must wait too, or they would press it back into the way.
    void spread_waiting() {
        for (size_t n = 0; n < waiting_.size(); ++n) {  // NOLINT(modernize-loop-convert): the list grows
            const size_t i = waiting_[n];
            const Occupant& own = occupants_[i];
            Vec2 aside(0);
            for_each_near(i, std::max(kQueueGap, kGangway) + 0.5, [&](size_t j, Vec2 offset) {
                const Occupant& other = occupants_[j];
                const float distance = glm::length(offset);
                if (other.field == own.field && distance < kQueueGap && turns_[j] == kNoTurn &&
                    other.is_held_up())
                    wait(j);
                if (!goes_first(other, own)) return;
                go(j);
                const float nearness = std::max(1 - distance / kGangway, 0.0F) / (distance + 0.01F);
                aside -= (offset - other.wish * (glm::dot(offset, other.wish) / 2)) * nearness;
                aside += left_of(other.wish) * (kToTheRight * distance * nearness);
            });
            if (aside == Vec2(0)) continue;
            turns_[i] = kStandsBack;
            if (kAlarm.of(population_.now.timers[i]) == 0) kAway.set(plan(i), bearing_of(aside));
        }
    }

    /// In a corridor, all who queue behind one who goes keep to the right with it.
    void spread_going() {
        for (size_t n = 0; n < going_.size(); ++n) {  // NOLINT(modernize-loop-convert): the list grows
            const size_t i = going_[n];
            for_each_near(i, kQueueGap, [&](size_t j, Vec2 /*offset*/) {
                if (occupants_[j].field == occupants_[i].field && occupants_[j].is_held_up()) go(j);
            });
        }
    }

    void announce() {
        for (size_t i = 0; i < occupants_.size(); ++i) {
            if (occupants_[i].field != kNone) kTurn.set(plan(i), turns_[i]);
        }
    }

private:
    int32_t& plan(size_t i) { return population_.now.extra[kPlan][i]; }
    static bool is_stalled(const Occupant& it) { return glm::dot(it.pace, it.wish) < kStandoffPace; }
    bool goes_first(const Occupant& a, const Occupant& b) const {
        return a.field != kNone && a.field != b.field && (a.field < b.field) == lower_goes_;
    }
    void go(size_t i) {
        if (turns_[i] != kNoTurn) return;
        turns_[i] = kGoes;
        going_.push_back(i);
    }
    void wait(size_t i) {
        turns_[i] = kWaits;
        waiting_.push_back(i);
    }
    template <class Visit>
    void for_each_near(size_t i, double reach, const Visit& visit) const {
        population_.for_each_near(occupants_[i].at, reach, [&](size_t j, Point offset) {
            const Occupant& other = occupants_[j];
            if (!other.stands && std::abs(other.level - occupants_[i].level) < kOutOfSight)
                visit(j, Vec2(offset));
        });
    }

    Population& population_;
    std::span<const Occupant> occupants_;
    bool lower_goes_;  ///< of two fields, the one with the lower index has the turn
    std::vector<uint8_t> turns_;
    std::vector<size_t> waiting_;
    std::vector<size_t> going_;
};

}  // namespace

void take_turns(Population& population, std::span<const Occupant> occupants, double time) {
    Turns turns(population, occupants, time);
    turns.find_standoffs();
    turns.spread_waiting();
    turns.spread_going();
    turns.announce();
}

}  // namespace throng::crowd
