// Keeps the fields up with the obstacles and the crowds. After a change of obstacles, new ones are made on a
// thread of their own. They take over at a step that is fixed when they are begun, so that the run does not
// depend on how long they take.
#pragma once

#include <functional>
#include <future>
#include <memory>
#include <thread>

#include "core/function_ref.hpp"
#include "crowd/params.hpp"
#include "crowd/route/field.hpp"

namespace throng::crowd {

/// What a set of fields is made from.
struct Recipe {
    std::vector<Rock> rocks;
    std::vector<Wall> walls;
    float radius = 0;

    Recipe() = default;
    Recipe(const World& world, const WalkerParams& params);
    bool operator==(const Recipe& other) const = default;
    void transfer(Archive& archive) { archive("rocks", rocks, "walls", walls, "radius", radius); }
};

/// A goal that a command has sent someone to. It has a stage and a field of its own, after the scenario's.
struct Order {
    NamedArea goal;
    Point from{};

    bool operator==(const Order& other) const = default;
    void transfer(Archive& archive) { archive("goal", goal, "from", from); }
};

class FieldKeeper {
public:
    /// `streets` returns null if the map has no roads, and is called only once there is a field to make.
    /// Throws InputError if a crowd cannot reach one of its goals.
    FieldKeeper(const World& world, const WalkerParams& params, const Itineraries& itineraries,
                const Floors* floors, std::function<const Streetscape*()> streets, Messages& warnings);

    /// Before each step.
    void follow_obstacles(const World& world, const WalkerParams& params, double dt, Messages& warnings);
    /// Renews the detours, for as many fields as the `seconds` since the last call pay for.
    void follow_crowds(std::span<const Occupant> occupants, double time, double seconds);
    /// Returns the stage that leads to the order's goal from that level, or kNone if there is no way. It may
    /// take the place of an earlier order's, unless that stage `is_in_use`.
    uint32_t stage_for(const World& world, const WalkerParams& params, const Order& order, int32_t level,
                       FunctionRef<bool(uint32_t)> is_in_use);

    bool empty() const { return fields_.empty(); }
    size_t field_count() const { return fields_.size(); }
    size_t stage_count() const { return stages_.size(); }
    const Stage& stage(uint32_t index) const { return stages_[index]; }
    const Field& field_of(uint32_t stage) const { return fields_[stages_[stage].destination]; }

    /// Saves what the fields were made from, and makes them again if need be.
    void transfer(Archive& archive);

private:
    std::shared_ptr<const Ground> ground_for(const Recipe& recipe, double cell) const;
    Destination destination_of(const Order& order) const;
    std::vector<Field> lay_out(const Recipe& recipe) const;
    void make_fields();
    void list_stages();
    void refuse_dead_ends(const Field& field) const;
    void begin_draft();
    void drop_draft();

    World world_;  ///< only its obstacles ever change, and those are the recipe's
    const Itineraries& itineraries_;
    const Floors* floors_;
    std::function<const Streetscape*()> streets_;
    double cell_;

    Recipe current_;
    std::optional<Recipe> coming_;
    int64_t steps_left_ = 0;  ///< until the coming fields take over
    std::vector<Order> orders_;
    double credit_ = 0;         ///< nodes that may be marched for detours; below 0 after a large field
    double crowded_until_ = 0;  ///< s on the walkers' clock

    std::optional<uint64_t> revision_;  ///< of the obstacles that the newest recipe was compared with
    std::vector<Stage> stages_;
    std::vector<Field> fields_;
    std::vector<Field> draft_;
    std::future<void> drafted_;
    std::jthread worker_;  ///< last, so that it ends before what it writes to
};

}  // namespace throng::crowd
