// The layout of a simulation's state, but for its traffic.
#include "io/format1/shape.hpp"

namespace throng::format1 {
namespace {

/// The state is saved again as it is when it starts a recording, so it must not keep the path of its map.
void convert_param(Column& file, Column& out) {
    static const Shape change = param_change_shape();
    constexpr uint8_t kTextValue = 3;
    Column ahead{.unread = file.unread};
    const std::string_view key = read_list(ahead, 1);
    if (key != "world.map" || read_raw<uint8_t>(ahead) != kTextValue) {
        copy_value(change, file, out);
        return;
    }
    const std::string_view path = read_list(ahead, 1);
    file.unread = ahead.unread;
    write_text(key, out.child("key", ColumnType::List));
    Column& value = out.child("value", ColumnType::Choice);
    value.write_count(kTextValue);
    write_text(path.substr(path.rfind('/') + 1), value.child(name_of_place(kTextValue), ColumnType::List));
}

// clang-format off
/// What boids and walkers both began with.
std::vector<Field> crowd_fields(std::initializer_list<std::string_view> own_columns) {
    Shape agents = record({
        {"count", kU64}, {"x", list(kI32)}, {"y", list(kI32)}, {"id", list(kI32)}, {"timers", list(kI32)},
        {"traits", list(kI32)}, {"vx", list(kF32)}, {"vy", list(kF32)}});
    for (const std::string_view name : own_columns) agents.parts.push_back({name, list(kI32)});
    const Shape layout = record({{"rows_per_unit", kF32}, {"rows", kI32}, {"range", kI32}, {"cell_bits", kI32}});
    const Shape herd = record({
        {"agents", agents}, {"rows", record({{"layout", layout}})}, {"range", kF64}, {"fastest", kF32},
        {"wariest", kF32}, {"next_id", kU32}});
    const Shape outlook = record({
        {"revision", kU64}, {"radius", kF32}, {"reach", kF32}, {"longest_step", kF32}, {"flying", kU32}});
    const Shape tally = record({{"updates", kU64}, {"neighbours", kU64}, {"moving", kU64}});
    return {{"herd", herd}, {"outlook", outlook}, {"tally", tally}, {"steps", kU64}};
}

Shape boids_shape() {
    std::vector<Field> fields = crowd_fields({});
    fields.push_back({"asked", kI32});
    return record(std::move(fields));
}

Shape walkers_shape() {
    const Shape recipe = record({{"rocks", list(kRock)}, {"walls", list(kWall)}, {"radius", kF32}});
    const Shape keeper = record({{"current", recipe}, {"coming", optional(recipe)}, {"steps_left", kI64}});
    const Shape passage = record({{"time", kF64}, {"walker", kU32}, {"line", kU32}, {"sign", kI64}});
    const Shape headcount = record({{"persons", kF64}, {"speeds", kF64}});
    const Shape gauges = record({
        {"lines", list(record({{"passages", list(passage)}, {"forward", kU64}}))},
        {"areas", list(record({{"now", headcount}, {"over_time", headcount}}))}, {"seconds", kF64}});
    std::vector<Field> fields = crowd_fields({"plan", "depart", "walked", "stood", "facing", "aim_x", "aim_y"});
    fields.insert(fields.end(), {
        {"arrived", kU64}, {"clock", kF64}, {"hurry_until", kF64}, {"asked", kI32}, {"waiting", kU64},
        {"released", list(kU64)}, {"crossing_use", list(kU8)}, {"keeper", keeper}, {"gauges", gauges}});
    return record(std::move(fields));
}

Shape lizards_shape() {
    const Shape lizard = record({
        {"at", kPoint}, {"phase", kF64}, {"heading", kF32}, {"speed", kF32}, {"clearance", kF32}, {"id", kU32}});
    return record({
        {"lizards", list(lizard)}, {"updates", kU64}, {"obstacle_revision", kU64}, {"next_id", kU32},
        {"followed_count", kI32}});
}

Shape player_shape() {
    return record({
        {"present", kU8}, {"on_foot", kU8}, {"horn", kU8}, {"car", player_pose_shape()},
        {"avatar", player_pose_shape()}, {"speed", kF64}, {"steering", kF64},
        {"controls", variant({pedals_shape(), held_controls_shape()})}, {"inherited_depth", kF64}});
}

Shape waves_shape() {
    const Shape schedule = record({
        {"waiting", list(kEmission)}, {"emitters", list(emitter_shape())}, {"emitted", list(kU64)}});
    const Shape constants = record({{"energy", kF64}, {"radius", kF64}, {"mu", kF64}, {"speed", kF64}});
    const Shape source = record({
        {"constants", constants}, {"threshold", kF64}, {"fades_at", kF64}, {"reach", kF64}, {"odometer", kF64}});
    const Shape wave = record({
        {"origin", kPoint}, {"mark", kF64}, {"first_radius", kF32}, {"id", kU32}, {"source", kU8}, {"alive", kU8}});
    const Shape hearing = record({
        {"origin", kPoint}, {"time", kF64}, {"intensity", kF32}, {"listener", kU32}, {"wave", kU32},
        {"source", kU8}});
    const Shape exposure = record({
        {"corner", kPoint}, {"cell", kF64}, {"size", record({{"x", kI32}, {"y", kI32}})}});
    const Shape sector = record({{"wave", kU32}, {"start", kU32}, {"width", kU32}, {"radius", kF32}});
    return record({
        {"schedule", schedule},
        {"flight", record({{"sources", array(8, source)}, {"emitted", kU64}, {"waves", list(wave)}})},
        {"audience", record({{"hearings", array(32, list(hearing))}, {"total", kU64}})},
        {"exposure", exposure}, {"wraps", kU8}, {"updates", kU64}, {"muffled", kU64}, {"dropped", kU64},
        {"sectors", list(sector)}, {"sums", list(kU32)}});
}

}  // namespace

Shape state_shape() {
    const Shape params = record({{"values", list({.convert = convert_param})}});
    const Shape tuning = record({
        {"params", params}, {"flocks", list(flock_shape())}, {"emitters", list(emitter_shape())},
        {"events", events_shape()}});
    return record({
        {"params", params}, {"tuning", tuning},
        {"tick", record({{"step", kU64}, {"time", kF64}, {"dt", kF64}, {"seed", kU64}})}, {"next_event", kU64},
        {"obstacles", obstacles_shape()}, {"outside_bodies", list(body_shape())}, {"emissions", list(kEmission)},
        {"traffic", {.convert = convert_traffic}}, {"boids", boids_shape()}, {"walkers", walkers_shape()},
        {"lizards", lizards_shape()}, {"player", player_shape()}, {"waves", waves_shape()}});
}
// clang-format on

}  // namespace throng::format1
