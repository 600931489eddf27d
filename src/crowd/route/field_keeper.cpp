#include "crowd/route/field_keeper.hpp"

#include <utility>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "world/validate.hpp"

namespace throng::crowd {
namespace {

constexpr size_t kMostNodes = 4'000'000;
constexpr size_t kMostNodesOfAllFields = 64'000'000;
/// The simulated time allowed for new fields. A slow processor marches several times as fast.
constexpr double kNodesPerSecond = 2e6;
constexpr double kLeastDraftSeconds = 0.1;

/// The nodes that may be marched for detours in a simulated second: for each walker, and in all.
constexpr double kDetourNodesEach = 25;
constexpr double kFewestDetourNodes = 200'000;
constexpr double kMostDetourNodes = 1e6;
/// s for which detours are still sought after the last walker was held up, and for which they are followed.
constexpr double kCrowdedSeconds = 5;
constexpr double kDetourSeconds = 30;
/// s by which a field moves up in the queue for renewal if one of its own walkers is held up.
constexpr double kHeldUpLead = 10;

/// m to spare, below which walkers stick in a door.
constexpr double kTightDoor = 0.03;

std::string coarseness_of(const Field& field, double cell, double radius) {
    if (field.cell() == cell) return "";
    return fmt::format(
        "the walkers' ground is too large for walkers.field_cell = {:.3g}, so routes are found on cells of "
        "{:.2f} m "
        "and miss gaps under about {:.1f} m",
        cell, field.cell(), std::max(2.5 * field.cell(), 2 * radius + field.cell()));
}

void warn_of_tight_doors(const Ground& ground, Messages& warnings) {
    const std::vector<NarrowDoor> doors = narrow_doors(ground, kTightDoor);
    if (doors.empty()) return;
    const NarrowDoor& door = doors.front();
    warnings.push_back(
        fmt::format("the gap at ({:.2f}, {:.2f}){} is {:.3g} m wide, and walkers of radius {:.3g} m may "
                    "stick in it; they need {:.3g} m",
                    door.middle.x, door.middle.y, on_floor(door.floor), door.width, ground.radius,
                    2 * ground.radius + kTightDoor));
}

}  // namespace

Recipe::Recipe(const World& world, const WalkerParams& params)
    : rocks(world.obstacles.rocks().begin(), world.obstacles.rocks().end()),
      walls(world.obstacles.placed_walls().begin(), world.obstacles.placed_walls().end()),
      radius(params.radius) {}

FieldKeeper::FieldKeeper(const World& world, const WalkerParams& params, const Itineraries& itineraries,
                         const Floors* floors, std::function<const Streetscape*()> streets,
                         Messages& warnings)
    : world_(world),
      itineraries_(itineraries),
      floors_(floors),
      streets_(std::move(streets)),
      cell_(params.field_cell) {
    if (itineraries.destinations.empty()) return;
    current_ = {world, params};
    make_fields();
    for (const Field& field : fields_) {
        refuse_dead_ends(field);
        warnings.insert(warnings.end(), field.warnings().begin(), field.warnings().end());
    }
    const Field& coarsest = *std::ranges::max_element(fields_, {}, &Field::cell);
    if (coarsest.cell() != cell_) warnings.push_back(coarseness_of(coarsest, cell_, params.radius));
    warn_of_tight_doors(*ground_for(current_, cell_), warnings);
}

void FieldKeeper::refuse_dead_ends(const Field& field) const {
    if (field.dead_ends().empty()) return;
    const std::string& dead_end = field.dead_ends().front();
    if (const double usual = WalkerParams().field_cell; cell_ > usual) {
        Field finer(ground_for(current_, usual), field.destination());
        finer.march();
        if (finer.dead_ends().empty())
            throw InputError(
                "{}: walkers.field_cell = {:.3g} is too coarse to find the way, which {:.3g} finds",
                dead_end.substr(0, dead_end.rfind(':')), cell_, usual);
    }
    const std::string coarse = coarseness_of(field, cell_, current_.radius);
    throw InputError("{}{}{}", dead_end, coarse.empty() ? "" : "; ", coarse);
}

void FieldKeeper::follow_obstacles(const World& world, const WalkerParams& params, double dt,
                                   Messages& warnings) {
    if (fields_.empty()) return;
    if (coming_) {
        if (draft_.empty()) begin_draft();
        if (--steps_left_ > 0) return;
        drafted_.get();
        fields_ = std::exchange(draft_, {});
        current_ = *std::exchange(coming_, std::nullopt);
        for (const Field& field : fields_)
            warnings.insert(warnings.end(), field.dead_ends().begin(), field.dead_ends().end());
    }
    const uint64_t revision = world.obstacles.revision();
    if (std::exchange(revision_, revision) == revision && params.radius == current_.radius) return;
    Recipe wanted(world, params);
    if (wanted == current_) return;
    coming_ = std::move(wanted);
    begin_draft();
    double nodes = 0;
    for (const Field& field : draft_) nodes += static_cast<double>(field.size());
    steps_left_ = std::llround((kLeastDraftSeconds + nodes / kNodesPerSecond) / dt);
}

void FieldKeeper::follow_crowds(std::span<const Occupant> occupants, double time, double seconds) {
    std::vector<uint8_t> is_followed(fields_.size());
    std::vector<uint8_t> is_held_up(fields_.size());
    for (const Occupant& occupant : occupants) {
        if (occupant.is_held_up()) crowded_until_ = time + kCrowdedSeconds;
        if (occupant.field == kNone) continue;
        is_followed[occupant.field] = 1;
        is_held_up[occupant.field] |= occupant.is_held_up() ? 1 : 0;
    }
    std::vector<uint32_t> due;
    for (uint32_t n = 0; n < fields_.size(); ++n) {
        const bool is_needed = is_followed[n] && time < crowded_until_;
        if (!is_needed || time > fields_[n].detours().time + kDetourSeconds) fields_[n].set_detours({});
        if (is_needed) due.push_back(n);
    }
    std::ranges::stable_sort(
        due, {}, [&](uint32_t n) { return fields_[n].detours().time - is_held_up[n] * kHeldUpLead; });

    const double income = seconds * std::clamp(kDetourNodesEach * static_cast<double>(occupants.size()),
                                               kFewestDetourNodes, kMostDetourNodes);
    credit_ = std::min(credit_, 0.0) + income;
    size_t count = 0;
    for (double left = credit_; count < due.size() && left > 0; ++count)
        left -= static_cast<double>(fields_[due[count]].size());
    std::vector<size_t> work(count);
    parallel_each(count, 1, [&](size_t n) { work[n] = fields_[due[n]].reroute(occupants, due[n], time); });
    for (const size_t nodes : work) credit_ -= static_cast<double>(nodes);
}

uint32_t FieldKeeper::stage_for(const World& world, const WalkerParams& params, const Order& order,
                                int32_t level, FunctionRef<bool(uint32_t)> is_in_use) {
    const auto first = static_cast<uint32_t>(itineraries_.stages.size());
    for (uint32_t n = 0; n < orders_.size(); ++n) {
        const Field& field = field_of(first + n);
        if (orders_[n].goal == order.goal && field.covers(order.from))
            return field.direction_at(order.from, level) ? first + n : kNone;
    }
    const Recipe recipe = fields_.empty() ? Recipe(world, params) : current_;
    Field field(ground_for(recipe, cell_), destination_of(order));
    field.march();
    if (!field.direction_at(order.from, level)) return kNone;

    current_ = recipe;
    drop_draft();
    uint32_t slot = 0;
    while (slot < orders_.size() && is_in_use(first + slot)) ++slot;
    if (slot == orders_.size()) {
        orders_.push_back(order);
        fields_.push_back(std::move(field));
        list_stages();
    } else {
        orders_[slot] = order;
        fields_[stages_[first + slot].destination] = std::move(field);
    }
    return first + slot;
}

void FieldKeeper::transfer(Archive& archive) {
    constexpr Expect kField("a walkers' field");
    const auto before =
        archive.is_restoring() ? std::pair(current_, orders_) : std::pair<Recipe, std::vector<Order>>();
    std::vector<Detours> detours;
    if (archive.is_restoring()) {
        orders_.clear();
    } else {
        for (const Field& field : fields_) detours.push_back(field.detours());
    }
    archive("current", current_, "coming", coming_, "steps_left", steps_left_, "orders", orders_, "credit",
            credit_, "crowded_until", crowded_until_, "detours", detours);
    if (!archive.is_restoring()) return;

    const bool has_fields = !itineraries_.destinations.empty() || !orders_.empty();
    for (const Recipe& recipe : {current_, coming_.value_or(current_)}) {
        validate_each(recipe.rocks);
        validate_each(recipe.walls);
        kField.within(has_fields ? 0.01 : 0, 10, recipe.radius);
    }
    kField.up_to(1e12, steps_left_, credit_, crowded_until_);
    for (const Order& order : orders_) {
        kField.places(order.goal.area, 3);
        kField.that(world_.bounds.contains(order.from));
        kField.within(floors_ ? floors_->lowest() : 0, floors_ ? floors_->highest() : 0, order.goal.floor);
    }
    revision_.reset();
    drop_draft();
    if (std::pair(current_, orders_) != before) make_fields();
    detours.resize(fields_.size());
    for (size_t n = 0; n < fields_.size(); ++n) {
        kField.up_to(1e12, detours[n].time);
        fields_[n].set_detours(std::move(detours[n]));
    }
}

std::shared_ptr<const Ground> FieldKeeper::ground_for(const Recipe& recipe, double cell) const {
    const size_t sharing = std::max<size_t>(itineraries_.destinations.size(), 1);
    auto ground = std::make_shared<Ground>(Ground{world_, floors_, streets_(), recipe.radius, cell,
                                                  std::min(kMostNodes, kMostNodesOfAllFields / sharing)});
    ground->world.obstacles.replace(recipe.rocks, recipe.walls);
    return ground;
}

Destination FieldKeeper::destination_of(const Order& order) const {
    Destination destination{.goals = {order.goal}, .wanted = itineraries_.wanted};
    destination.wanted.add(bounds_of(order.goal.area));
    destination.wanted.add(order.from);
    return destination;
}

std::vector<Field> FieldKeeper::lay_out(const Recipe& recipe) const {
    std::vector<Field> fields;
    if (itineraries_.destinations.empty() && orders_.empty()) return fields;
    const std::shared_ptr<const Ground> ground = ground_for(recipe, cell_);
    for (const Destination& destination : itineraries_.destinations) fields.emplace_back(ground, destination);
    for (const Order& order : orders_) fields.emplace_back(ground, destination_of(order));
    return fields;
}

void FieldKeeper::make_fields() {
    fields_ = lay_out(current_);
    parallel_each(fields_.size(), 1, [&](size_t n) { fields_[n].march(); });
    list_stages();
}

void FieldKeeper::list_stages() {
    stages_ = itineraries_.stages;
    for (size_t n = itineraries_.destinations.size(); n < fields_.size(); ++n)
        stages_.push_back({static_cast<uint32_t>(n)});
}

void FieldKeeper::begin_draft() {
    draft_ = lay_out(*coming_);
    std::packaged_task<void(std::stop_token)> task([fields = std::span(draft_)](const std::stop_token& stop) {
        for (Field& field : fields) {
            if (!stop.stop_requested()) field.march(stop);
        }
    });
    drafted_ = task.get_future();
    worker_ = std::jthread(std::move(task));
}

void FieldKeeper::drop_draft() {
    worker_ = {};
    draft_.clear();
}

}  // namespace throng::crowd
