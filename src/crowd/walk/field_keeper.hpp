// Keeps the distance fields up with the obstacles. New ones are made on a thread of their own, and take over
// at a step that is fixed when they are begun, so that the run does not depend on how long they take.
#pragma once

#include <future>
#include <memory>
#include <thread>

#include "crowd/params.hpp"
#include "crowd/walk/fields.hpp"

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

class FieldKeeper {
public:
    /// Throws InputError if a crowd cannot reach one of its goals.
    FieldKeeper(const World& world, const WalkerParams& params, const Errands& errands, Messages& warnings);

    /// Before each step.
    void update(const World& world, const WalkerParams& params, double dt, Messages& warnings);
    /// Only if some crowd has a goal.
    const DistanceFields& fields() const { return *fields_; }
    /// Saves what the fields were made from; the next update makes them again if need be.
    void transfer(Archive& archive);

private:
    std::unique_ptr<DistanceFields> prepare(World world, const Recipe& recipe) const;
    void begin(const World& world);

    const Errands& errands_;
    double cell_;
    Recipe current_;
    std::optional<Recipe> coming_;
    int64_t steps_left_ = 0;  ///< until the coming fields take over

    std::optional<uint64_t> revision_;  ///< of the obstacles that the newest recipe was compared with
    bool stale_ = false;                ///< `fields_` are not those of `current_`
    std::unique_ptr<DistanceFields> fields_;
    std::unique_ptr<DistanceFields> draft_;
    std::future<void> drafted_;
    std::jthread worker_;  ///< last, so that it ends before what it writes to
};

}  // namespace throng::crowd
