// The shape and the loudness of a beam. Here a range counts from the beam's origin.

// Some of a run of bearings, counted from its start.
struct Stretch {
    uint from;
    uint to;
};

// A front as it leaves the wave's origin.
Beam beam_of(Sector sector, IN(Wave) wave) {
    return MAKE(Beam)(wave.origin, vec2(0.0f), vec2(0.0f), vec2(0.0f), sector.wave, sector.start, sector.width, 0u,
                      kScout, 1.0f, 0.0f, sector.radius, 0.0f, 0.0f);
}

bool is_wall(vec2 foot) {
    return dot(foot, foot) > 0.0f;
}

bool is_bent(IN(Beam) beam) {
    return beam.turns >= kBend;
}

bool spans(IN(Beam) beam, uint bearing) {
    return bearing - beam.start < beam.width;
}

bool lies_beyond(vec2 at, vec2 foot) {
    return dot(at, foot) > dot(foot, foot);
}

bool lies_between_walls(IN(Beam) beam, vec2 at) {
    return (!is_wall(beam.entry) || lies_beyond(at, beam.entry)) && !lies_beyond(at, beam.stop);
}

// 0 if there is no wall.
float range_to(vec2 foot, vec2 direction) {
    float height_squared = dot(foot, foot);
    return height_squared / max(dot(foot, direction), 1e-12f * height_squared + 1e-30f);
}

// The direction of the beam that is nearest to `wanted`.
vec2 direction_nearest(IN(Beam) beam, vec2 wanted) {
    uint bearing = bearing_of(wanted);
    if (spans(beam, bearing)) return direction_of(bearing);
    vec2 first = direction_of(beam.start);
    vec2 last = direction_of(beam.start + beam.width);
    return dot(first, wanted) > dot(last, wanted) ? first : last;
}

float entry_range(IN(Beam) beam) {
    return is_wall(beam.entry) ? range_to(beam.entry, direction_nearest(beam, beam.entry)) : 0.0f;
}

// Of the bearings from `start`, less than half a turn of them, those in which a wall lies within `range`.
Stretch reached(uint start, uint width, vec2 foot, float range) {
    float height_squared = dot(foot, foot);
    float beyond = range * range - height_squared;
    if (beyond <= 0.0f || height_squared == 0.0f) return MAKE(Stretch)(0u, 0u);
    vec2 side = vec2(-foot.y, foot.x) * sqrt(beyond / height_squared);
    uint from = min(uint(max(int(bearing_of(foot - side) - start), 0)), width);
    uint to = min(uint(max(int(bearing_of(foot + side) - start), 0)), width);
    return from < to ? MAKE(Stretch)(from, to) : MAKE(Stretch)(0u, 0u);
}

// What is left of `whole` before `gap`, as part 0, or after it, as part 1.
Stretch part_of(Stretch whole, Stretch gap, uint part) {
    uint from = part == 0u ? whole.from : max(whole.from, gap.to);
    uint to = part == 0u ? min(whole.to, gap.from) : whole.to;
    return MAKE(Stretch)(from, max(from, to));
}

// The beam, narrowed to where its front has left the entry and not met the stop. That may have cut it in two.
Beam live_part(Beam beam, uint part) {
    float range = max(beam.radius - beam.offset, 0.0f);
    Stretch entered = MAKE(Stretch)(0u, range > 0.0f ? beam.width : 0u);
    if (is_wall(beam.entry)) entered = reached(beam.start, beam.width, beam.entry, range);
    Stretch live = part_of(entered, reached(beam.start, beam.width, beam.stop, range), part);
    beam.start += live.from;
    beam.width = live.to - live.from;
    return beam;
}

// At a place in the beam that the path reaches with that length.
float echo_intensity(IN(Beam) beam, IN(Wave) wave, vec2 at, float path) {
    float intensity = beam.gain * intensity_of(wave, path);
    if (!is_bent(beam)) return intensity;
    return intensity / (3.0f + rules.per_detour * max(path - length(at - beam.image), 0.0f));
}

// A bent front is loudest where it has turned least.
vec2 loudest_direction(IN(Beam) beam) {
    return is_bent(beam) ? direction_nearest(beam, -beam.image) : vec2(0.0f);
}

bool is_audible(IN(Beam) beam, IN(Wave) wave, vec2 direction, float range) {
    return echo_intensity(beam, wave, direction * range, beam.offset + range) >= rules.threshold;
}

// A range at which all of the beam has faded, or else `to`. A path only gets fainter, since its detour never
// shrinks. Each of the `halvings` brings the result closer to the first such range.
float fading_range(IN(Beam) beam, IN(Wave) wave, float from, float to, int halvings) {
    vec2 direction = loudest_direction(beam);
    if (is_audible(beam, wave, direction, to)) return to;
    for (int i = 0; i < halvings; ++i) {
        exhausted();
        float middle = 0.5f * (from + to);
        if (is_audible(beam, wave, direction, middle)) {
            from = middle;
        } else {
            to = middle;
        }
    }
    return to;
}
