// Finds the ears, and the cells of the exposure map, that a swath has reached.
//
// The backend supplies, beside what sweep.glsl asks for:
//   bool report(Heard)   false if there is no room for it yet

// Whether the sector got as far as `radius` at `bearing`, which is so if the narrowest of sectors does.
// `settled` is false if the answer had to be put off.
bool is_in_sight(INOUT(Swath) swath, vec4 origin, uint bearing, float radius, INOUT(bool) settled) {
    Task ray = task_of(MAKE(Sector)(swath.sector.wave, bearing - kSliver / 2u, kSliver, swath.sector.radius));
    ray.outer = radius;
    ray.phase = swath.ray_phase;
    ray.cursor = swath.ray_cursor;
    // Under the centre rule a swath ends at the first rock.
    if (ray.phase == kRocks && (rules.exact_shadows == 0u || meet_obstacles(ray, origin, true))) enter(ray, kWalls);
    settled = ray.phase == kWalls && meet_obstacles(ray, origin, false);
    swath.ray_phase = settled ? kRocks : ray.phase;
    swath.ray_cursor = settled ? fresh_cursor() : ray.cursor;
    return settled && ray.sector.width != 0u;
}

bool covers(IN(Swath) swath, uint bearing, float radius) {
    return radius >= swath.sector.radius && radius < swath.outer && holds(swath.sector, bearing);
}

// False if it had to break off.
bool try_ear(INOUT(Swath) swath, IN(Wave) wave, uint index, vec2 lap) {
    vec2 at = offset_of(ears[index].at, origin_from(wave.origin, lap));
    vec2 stride = ears[index].stride;
    float radius = length(at);
    if (swath.began > 0.0f && dot(stride, stride) > 0.0f) {
        // A moving ear hears the front where it crosses from outside to inside.
        float ended = radius_of(wave);
        float lead_before = length(at - stride) - swath.began;
        float lead_after = radius - ended;
        if (lead_before < 0.0f || lead_after >= 0.0f) return true;
        float share = lead_before / (lead_before - lead_after);
        at -= stride * (1.0f - share);
        radius = swath.began + (ended - swath.began) * share;
    }
    uint bearing = bearing_of(at);
    if (!covers(swath, bearing, radius)) return true;
    uint group = ears[index].group;
    float intensity = intensity_of(wave, radius);
    if (((rules.groups[group].sources >> wave.source) & 1u) == 0u || intensity < rules.groups[group].threshold) return true;
    bool settled = true;
    if (!is_in_sight(swath, wave.origin, bearing, radius, settled)) return settled;
    return report(MAKE(Heard)(lap, index, swath.sector.wave, radius, intensity));
}

// False if it had to break off; the swath then holds how far it came.
bool hear(INOUT(Swath) swath, IN(Wave) wave) {
    Scan scan = begin_scan(rules.ears, wave.origin, shape_of(swath.sector, swath.outer), swath.cursor);
    while (swath.cursor.y <= scan.high.y) {
        if (exhausted()) return false;
        Run run = run_at(rules.ears, scan, swath.cursor);
        for (uint cell = run.begin; cell < run.end; ++cell) {
            if (swath.cursor.item == 0u) swath.cursor.item = ear_heads[cell];
            for (; swath.cursor.item != 0u; swath.cursor.item = ears[swath.cursor.item - 1u].next) {
                if (exhausted() || !try_ear(swath, wave, swath.cursor.item - 1u, run.lap)) return false;
            }
            if (cell + 1u == run.end) break;
            ++swath.cursor.x;
            if (exhausted()) return false;
        }
        swath.cursor = run.next;
    }
    return true;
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

// As hear(), with the centre of each cell for an ear.
bool expose(INOUT(Swath) swath, IN(Wave) wave) {
    Scan scan = begin_scan(rules.exposure, wave.origin, shape_of(swath.sector, swath.outer), swath.cursor);
    while (swath.cursor.y <= scan.high.y) {
        if (exhausted()) return false;
        Run run = run_at(rules.exposure, scan, swath.cursor);
        vec2 corner = offset_of(rules.exposure.corner, origin_from(wave.origin, run.lap));
        vec2 first_centre = 0.5f - run.lap * vec2(rules.exposure.size);
        for (uint cell = run.begin; cell < run.end; ++cell, ++swath.cursor.x) {
            if (exhausted()) return false;
            vec2 at = corner + (first_centre + vec2(float(swath.cursor.x), float(swath.cursor.y))) * rules.exposure.cell;
            float radius = length(at);
            uint bearing = bearing_of(at);
            bool settled = true;
            if (covers(swath, bearing, radius) && is_in_sight(swath, wave.origin, bearing, radius, settled)) {
                deposit(cell, intensity_of(wave, radius));
            }
            if (!settled) return false;
        }
        swath.cursor = run.next;
    }
    return true;
}
