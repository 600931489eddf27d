// Finds the ears, and the cells of the exposure map, that a swath has reached.
//
// The backend supplies what sweep.glsl asks for, first_ear() and ear_node(), which read the grid of ears, and:
//   bool report(Heard)     false if there is no room for it yet
//   Beam kept_beam(uint)

// An ear, or the centre of a cell, on the ground of a swath.
struct Target {
    vec2 lap;
    vec2 at;  // from the centre of the arc
    uint index;
    uint bearing;
    float radius;  // the length of the path
};

bool is_echo(IN(Swath) swath) {
    return swath.beam != kDirect && has(kEchoes);
}

Beam beam_under(IN(Swath) swath, IN(Wave) wave) {
    if (is_echo(swath)) return kept_beam(swath.beam);
    return beam_of(swath.sector, wave);
}

Scan scan_under(INOUT(Swath) swath, IN(Beam) beam, IN(Grid) grid) {
    Sector sector = swath.sector;
    sector.radius = max(sector.radius - beam.offset, 0.0f);
    return begin_scan(grid, beam.origin, shape_of(sector, max(swath.outer - beam.offset, 0.0f)), swath.cursor);
}

// 0 for an echo that is too faint there.
float intensity_at(IN(Swath) swath, IN(Beam) beam, IN(Wave) wave, IN(Target) target) {
    if (!is_echo(swath)) return intensity_of(wave, target.radius);
    float intensity = echo_intensity(beam, wave, target.at, target.radius);
    return intensity >= rules.threshold ? intensity : 0.0f;
}

// Whether the sector got as far as the target, which is so if the narrowest of sectors does. `settled` is
// false if the answer had to be put off.
bool is_in_sight(INOUT(Swath) swath, vec4 origin, IN(Target) target, INOUT(bool) settled) {
    if (swath.ray_phase == kNextRing) return true;
    Task ray = task_of(MAKE(Sector)(swath.sector.wave, target.bearing - kSliver / 2u, kSliver, swath.sector.radius));
    ray.outer = target.radius;
    ray.phase = swath.ray_phase;
    ray.cursor = swath.ray_cursor;
    Piece none = MAKE(Piece)(0u, 0u, 0u);
    // Under the centre rule a swath ends at the first rock.
    if (ray.phase == kRocks && (!has(kExactShadows) || meet_obstacles(ray, none, origin, true))) enter(ray, kWalls);
    settled = ray.phase == kWalls && meet_obstacles(ray, none, origin, false);
    swath.ray_phase = settled ? kRocks : ray.phase;
    swath.ray_cursor = settled ? fresh_cursor() : ray.cursor;
    return settled && ray.sector.width != 0u;
}

bool covers(IN(Swath) swath, IN(Beam) beam, IN(Target) target) {
    return target.radius >= swath.sector.radius && target.radius < swath.outer && holds(swath.sector, target.bearing) &&
           (!is_echo(swath) || lies_between_walls(beam, target.at));
}

// Whether the front has passed the ear in this swath; sets where.
bool passes_ear(IN(Swath) swath, IN(Beam) beam, IN(EarNode) ear, INOUT(Target) target) {
    vec2 at = offset_of(ear.at, origin_from(beam.origin, target.lap));
    vec2 stride = ear.stride;
    target.radius = beam.offset + length(at);
    if (swath.began > 0.0f && dot(stride, stride) > 0.0f) {
        // A moving ear hears the front where it crosses from outside to inside.
        float lead_before = beam.offset + length(at - stride) - swath.began;
        float lead_after = target.radius - swath.ended;
        if (lead_before < 0.0f || lead_after >= 0.0f) return false;
        float share = lead_before / (lead_before - lead_after);
        at -= stride * (1.0f - share);
        // Rounding must not carry it to the end of the step, which belongs to the next.
        target.radius = max(min(swath.began + (swath.ended - swath.began) * share, 0.9999998f * swath.ended), swath.began);
    }
    target.at = at;
    target.bearing = bearing_of(at);
    return covers(swath, beam, target);
}

// Moves the cursor to the next ear of its cell, or else to the next cell.
void pass_over_ear(INOUT(Cursor) cursor, uint next) {
    cursor.item = next;
    if (cursor.item == 0u) ++cursor.x;
}

// Moves the swath's cursor on to an ear that the front has passed. False at the end of the scan, and if it had
// to break off.
bool find_ear(INOUT(Swath) swath, IN(Beam) beam, IN(Scan) scan, INOUT(Target) target) {
    while (swath.cursor.y <= scan.high.y && !exhausted()) {
        Run run = run_at(rules.ears, scan, swath.cursor);
        target.lap = run.lap;
        for (uint cell = run.begin; cell < run.end; cell += swath.cursor.item == 0u ? 1u : 0u) {
            if (exhausted()) return false;
            if (swath.cursor.item == 0u) swath.cursor.item = first_ear(cell);
            uint next = 0u;
            if (swath.cursor.item != 0u) {
                target.index = swath.cursor.item - 1u;
                EarNode ear = ear_node(target.index);
                if (passes_ear(swath, beam, ear, target)) return true;
                next = ear.next;
            }
            pass_over_ear(swath.cursor, next);
        }
        swath.cursor = run.next;
    }
    return false;
}

// False if it had to break off; the swath then holds how far it came.
bool hear(INOUT(Swath) swath, IN(Wave) wave) {
    Beam beam = beam_under(swath, wave);
    Scan scan = scan_under(swath, beam, rules.ears);
    Target target = MAKE(Target)(vec2(0.0f), vec2(0.0f), 0u, 0u, 0.0f);
    while (find_ear(swath, beam, scan, target)) {
        EarNode ear = ear_node(target.index);
        GroupRules group = rules.groups[ear.group];
        float intensity = intensity_at(swath, beam, wave, target);
        bool settled = true;
        if (((group.sources >> wave.source) & 1u) != 0u && intensity >= group.threshold && intensity > 0.0f &&
            is_in_sight(swath, wave.origin, target, settled)) {
            settled = report(MAKE(Heard)(target.lap, vec2(0.0f) - target.at, target.index, swath.sector.wave,
                                         target.radius, intensity, beam.turns, 0u));
        }
        if (!settled) return false;
        pass_over_ear(swath.cursor, ear.next);
    }
    return swath.cursor.y > scan.high.y;
}

// A cell of the exposure map is a 96-bit sum in units of 2^-32, lowest word first. Unlike a sum of floats it
// does not depend on the order of the deposits.
void deposit(uint cell, float intensity) {
    float units = floor(min(intensity, 4e9f));
    uint fraction = uint(min(intensity - units, 0.99999994f) * 4294967296.0f);
    uint whole = uint(units);
    if (atomic_add(exposure[3u * cell], fraction) > ~fraction) ++whole;
    if (whole != 0u && atomic_add(exposure[3u * cell + 1u], whole) > ~whole) atomic_add(exposure[3u * cell + 2u], 1u);
}

// As find_ear(), with the centre of each cell for an ear.
bool find_cell(INOUT(Swath) swath, IN(Beam) beam, IN(Scan) scan, INOUT(Target) target) {
    while (swath.cursor.y <= scan.high.y && !exhausted()) {
        Run run = run_at(rules.exposure, scan, swath.cursor);
        vec2 corner = offset_of(rules.exposure.corner, origin_from(beam.origin, run.lap));
        vec2 first_centre = 0.5f - run.lap * vec2(rules.exposure.size);
        for (uint cell = run.begin; cell < run.end; ++cell, ++swath.cursor.x) {
            if (exhausted()) return false;
            vec2 at = corner + (first_centre + vec2(float(swath.cursor.x), float(swath.cursor.y))) * rules.exposure.cell;
            target = MAKE(Target)(run.lap, at, cell, bearing_of(at), beam.offset + length(at));
            if (covers(swath, beam, target)) return true;
        }
        swath.cursor = run.next;
    }
    return false;
}

// False as for hear().
bool expose(INOUT(Swath) swath, IN(Wave) wave) {
    Beam beam = beam_under(swath, wave);
    Scan scan = scan_under(swath, beam, rules.exposure);
    Target target = MAKE(Target)(vec2(0.0f), vec2(0.0f), 0u, 0u, 0.0f);
    for (; find_cell(swath, beam, scan, target); ++swath.cursor.x) {
        bool settled = true;
        if (is_in_sight(swath, wave.origin, target, settled)) deposit(target.index, intensity_at(swath, beam, wave, target));
        if (!settled) return false;
    }
    return swath.cursor.y > scan.high.y;
}
