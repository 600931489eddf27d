// The layouts of a scenario, with its map and its commands, and of a recording.
#include "io/format1/shape.hpp"

namespace throng::format1 {
namespace {

// clang-format off
Shape network_shape() {
    const Shape vec2 = record({{"x", kF32}, {"y", kF32}});
    const Shape range = record({{"first", kU32}, {"count", kU32}});
    const Shape path = record({{"origin", kPoint}, {"vertices", range}, {"length", kF32}, {"least_radius", kF32}});
    const Shape stretch = record({{"begin", kF32}, {"end", kF32}});
    const Shape road = record({
        {"osm_way", kI64}, {"lanes", range}, {"from", kU32}, {"to", kU32}, {"opposite", kU32}, {"name", kU32},
        {"id", kU32}, {"speed_limit", kF32}, {"pavement", kF32}, {"road_class", kU8}, {"layer", kI8},
        {"roundabout", kU8}, {"slip", kU8}});
    const Shape lane = record({
        {"path", path}, {"movements", range}, {"incoming", range}, {"road", kU32}, {"inner", kU32},
        {"outer", kU32}, {"allowed", kU32}, {"width", kF32}, {"speed_limit", kF32}});
    const Shape movement = record({
        {"path", path}, {"conflicts", range}, {"from", kU32}, {"to", kU32}, {"junction", kU32},
        {"allowed", kU32}, {"speed_limit", kF32}, {"signal_group", kU16}, {"turn", kU8}, {"control", kU8}});
    const Shape conflict = record({
        {"here", stretch}, {"there", stretch}, {"other", kU32}, {"kind", kU8}, {"yields", kU8},
        {"large_only", kU8}, {"", kU8}});
    const Shape junction = record({
        {"centre", kPoint}, {"osm_node", kI64}, {"movements", range}, {"conflicts", range},
        {"crossings", range}, {"outline", range}, {"plan", kU32}, {"id", kU32}, {"island", kF32},
        {"arms", kU16}, {"control", kU8}, {"layer", kI8}});
    const Shape phase = record({
        {"aspects", list(kU8)}, {"duration", kF32}, {"min_duration", kF32}, {"max_duration", kF32}});
    const Shape plan = record({{"phases", list(phase)}, {"id", kText}, {"offset", kF32}, {"actuated", kU8}});
    const Shape crossing = record({
        {"a", kPoint}, {"b", kPoint}, {"spans", range}, {"junction", kU32}, {"width", kF32}, {"road", kU32},
        {"signal_group", kU16}, {"marked", kU8}, {"layer", kI8}});
    const Shape span = record({{"lane", kU32}, {"movement", kU32}, {"stretch", stretch}});
    const Shape vertex = record({{"at", vec2}, {"distance", kF32}, {"heading", kF32}});
    return record({
        {"roads", list(road)}, {"lanes", list(lane)}, {"movements", list(movement)},
        {"conflicts", list(conflict)}, {"junctions", list(junction)}, {"plans", list(plan)},
        {"crossings", list(crossing)}, {"crossing_spans", list(span)}, {"incoming", list(kU32)},
        {"vertices", list(vertex)}, {"outlines", list(vec2)}, {"texts", list(kText)}, {"side", kU8}});
}

/// Two of the importers' warnings began with a file's whole path. Only its name is kept.
void convert_warning(Column& file, Column& out) {
    std::string_view warning = read_list(file, 1);
    const size_t path_end = std::min(warning.find(": not supported, and"), warning.find(" has no roads that"));
    if (path_end != std::string_view::npos) warning.remove_prefix(warning.rfind('/', path_end) + 1);
    write_text(warning, out);
}

Shape map_shape() {
    const Shape footway = record({{"points", list(kPoint)}, {"width", kF32}, {"layer", kI8}});
    const Shape area = record({{"rings", list(list(kPoint))}, {"kind", kU8}});
    const Shape projection = record({{"central_meridian", kF64}, {"scale", kF64}, {"offset", kPoint}});
    const Shape note = record({{"outcome", kU8}, {"what", kText}, {"count", kU64}, {"ids", list(kI64)}});
    const Shape warning{.type = ColumnType::List, .convert = convert_warning};
    return record({
        {"network", network_shape()}, {"footways", list(footway)}, {"areas", list(area)},
        {"lizard_places", list(kPoint)}, {"projection", optional(projection)}, {"attribution", kText},
        {"report", record({{"notes", list(note)}, {"warnings", list(warning)}})}});
}

Shape traffic_command_shape() {
    const Shape attributes = record({
        {"max_velocity", kF32}, {"brake_distance", kF32}, {"stop_distance", kF32}, {"length", kF32},
        {"acceleration", kF32}, {"speed_offset", kF32}});
    return variant({
        set_junction_shape(),
        record({{"road", kU32}, {"limit", kF32}}),
        record({{"road", kU32}, {"closed", kU8}}),
        record({{"vehicle", kU32}, {"near", kPoint}}),
        record({{"vehicle", kU32}, {"velocity", kPoint}}),
        record({{"vehicle", kU32}, {"attributes", attributes}}),
        record({{"from", kPoint}, {"to", kPoint}})});
}

Shape command_shape() {
    const Shape disc_at = record({{"at", kPoint}, {"radius", kF64}});
    const Shape disc_round = record({{"centre", kPoint}, {"radius", kF64}});
    const Shape edit = record({{"id", kU32}, {"traits", record({{"speed", kF32}, {"reaction", kF32}})}});
    const Shape bare = record({});
    return variant({
        param_change_shape(),
        record({{"changes", list(param_change_shape())}}),
        record({{"rock", kRock}}),
        record({{"points", list(kPoint)}}),
        disc_at,
        record({{"rocks", list(kRock)}, {"walls", list(kWall)}}),
        record({{"bodies", list(body_shape())}}),
        traffic_command_shape(),
        variant({flock_shape(), disc_at, edit}),
        variant({disc_at, edit}),
        variant({record({{"at", kPoint}, {"source", kU8}}), record({{"emitter", emitter_shape()}}), disc_round}),
        variant({record({{"at", kPoint}}), disc_round}),
        variant({record({{"pose", player_pose_shape()}}), bare, pedals_shape(), held_controls_shape(), bare, bare})});
}

Shape traffic_setup_shape() {
    const Shape type = record({
        {"id", kText}, {"vehicle_class", kU8}, {"kind", kU8}, {"length", kF32}, {"width", kF32},
        {"min_gap", kF32}, {"max_speed", kF32}, {"acceleration", kF32}, {"deceleration", kF32},
        {"time_gap", kF32}, {"dawdle", kF32}, {"speed_factor", kF32}, {"speed_deviation", kF32}});
    const Shape choices = list(record({{"index", kU32}, {"weight", kF32}}));
    const Shape stop = record({{"lane", kU32}, {"position", kF32}, {"duration", kF32}, {"until", kF32}});
    const Shape departure = record({
        {"id", kText}, {"time", kF64}, {"end", kF64}, {"period", kF64}, {"rate", kF64}, {"types", choices},
        {"routes", choices}, {"via", list(kU32)}, {"stops", list(stop)}, {"lane_choice", kU8}, {"lane", kU8},
        {"place", kU8}, {"position", kF32}, {"speed", kF32}, {"arrival_position", kF32}});
    return record({
        {"types", list(type)}, {"routes", list(list(kU32))}, {"departures", list(departure)},
        {"overrides", list(traffic_command_shape())}});
}

Shape walker_setup_shape() {
    const Shape crowd = record({
        {"name", kText}, {"area", list(kPoint)}, {"count", kU32}, {"rate", kF64}, {"goals", list(kText)},
        {"heading", optional(kF64)}, {"speed_factor", kF64}, {"delay_min", kF64}, {"delay_max", kF64}});
    const Shape areas = list(record({{"name", kText}, {"area", list(kPoint)}}));
    const Shape line = record({{"name", kText}, {"a", kPoint}, {"b", kPoint}});
    return record({{"crowds", list(crowd)}, {"goals", areas}, {"lines", list(line)}, {"areas", areas}});
}

/// Format 1 stored none, since it knew only one version of the models.
void convert_models(Column& /*file*/, Column& out) {
    out.written += '\1';
}

}  // namespace

Shape param_change_shape() {
    return record({{"key", kText}, {"value", variant({kF64, kU8, kPoint, kText})}});
}

Shape set_junction_shape() {
    const Shape timing = record({{"green", kF32}, {"amber", kF32}, {"all_red", kF32}, {"actuated", kU8}});
    return record({{"junction", kU32}, {"control", kU8}, {"timing", timing}});
}

Shape events_shape() {
    return list(record({{"time", kF64}, {"command", command_shape()}}));
}

Shape obstacles_shape() {
    return record({{"rocks", list(kRock)}, {"walls", list(kWall)}, {"revision", kU64}});
}

Shape flock_shape() {
    return record({{"at", kPoint}, {"count", kU32}});
}

Shape emitter_shape() {
    return record({{"at", kPoint}, {"frequency", kF64}, {"start", kF64}, {"source", kU8}});
}

Shape body_shape() {
    return record({
        {"centre", kPoint}, {"heading", kF32}, {"speed", kF32}, {"length", kF32}, {"width", kF32}, {"id", kU32},
        {"state", kU8}, {"flags", kU8}, {"type", kU8}, {"layer", kI8}});
}

Shape player_pose_shape() {
    return record({{"at", kPoint}, {"heading", kF64}});
}

Shape pedals_shape() {
    return record({{"throttle", kF64}, {"steer", kF64}});
}

Shape held_controls_shape() {
    return record({{"speed", kF64}, {"steering", kF64}});
}

Shape scenario_shape() {
    const Shape params = record({{"values", list(param_change_shape())}});
    const Shape building = record({{"rings", list(list(kPoint))}, {"height", kF32}});
    const Shape waves = record({
        {"waves", list(kEmission)}, {"listeners", list(record({{"name", kText}, {"at", kPoint}}))},
        {"emitters", list(emitter_shape())}});
    return record({
        {"name", kText}, {"params", params}, {"map_defaults", params},
        {"bounds", record({{"min", kPoint}, {"max", kPoint}})}, {"wrap", kU8}, {"map", map_shape()},
        {"buildings", list(building)}, {"obstacles", obstacles_shape()}, {"rocks", list(kRock)},
        {"walls", list(kWall)}, {"traffic", traffic_setup_shape()},
        {"boids", record({{"flocks", list(flock_shape())}})}, {"walkers", walker_setup_shape()},
        {"waves", waves}, {"events", events_shape()}});
}

Shape recording_shape() {
    return record({
        {"models", {.type = ColumnType::U8, .convert = convert_models}}, {"last_step", kU64},
        {"commands", list(record({{"step", kU64}, {"command", command_shape()}}))},
        {"hashes", list(record({{"step", kU64}, {"hash", kU64}}))}});
}
// clang-format on

}  // namespace throng::format1
