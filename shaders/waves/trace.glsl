// Follows the echoes of a wave, as beams.
//
// When the front reaches a beam, the beam is traced: it is divided into pieces that each end at one wall, or at
// none. A piece gives rise to the beams that its wall reflects and lets through, and that its corners bend;
// those wait until the front reaches them in turn. So no step has a say in the shape of a beam, and in most
// steps a beam needs no look at the obstacles.
//
// If the obstacles or the constants change, whatever lies ahead of the front is dropped, and is traced anew
// from the arcs as they are then.
//
// The backend supplies what sweep.glsl asks for, and:
//   vec2 surface_of(uint)     the absorption of an item of the faces, negative for the usual one; its transmission
//   void defer_trace(Trace)   goes on with it later in this step
//   void keep_beam(Beam)      it will be passed to advance() when all are traced
//   bool is_overrun(uint)     whether the wave has had more than rules.most_beams kept in this step

Trace trace_of(Beam beam, float clear, float limit) {
    beam.stop = vec2(0.0f);
    return MAKE(Trace)(beam, kAiming, 0u, 0u, kNoWall, limit, clear, 0.0f, 0.0f, 0.0f, fresh_cursor());
}

void start_trace(IN(Beam) beam, IN(Wave) wave) {
    defer_trace(trace_of(beam, 0.0f, rules.sources[wave.source].reach - beam.offset));
}

// Lets a new beam wait for the front, unless it is too faint from the start.
void launch(Beam beam, IN(Wave) wave) {
    if (beam.width < kSlack) return;
    float range = entry_range(beam);
    beam.stop = vec2(0.0f);
    beam.state = kUntraced;
    beam.wake = beam.offset + range;
    beam.until = rules.sources[wave.source].reach;
    if (beam.wake >= beam.until || !is_audible(beam, wave, loudest_direction(beam), range)) return;
    if (beam.wake < radius_of(wave)) {
        start_trace(beam, wave);
    } else {
        keep_beam(beam);
    }
}

// Two pieces that share an edge and a wall must get the same bits for it.
vec2 mirrored(vec2 v, vec2 normal) {
    PRECISE vec2 result = v - normal * (2.0f * (v.x * normal.x + v.y * normal.y));
    return result;
}

vec4 moved(vec4 place, vec2 by) {
    PRECISE vec2 fine = vec2(place.z, place.w) + by;
    PRECISE vec2 coarse = vec2(floor(fine.x * 64.0f), floor(fine.y * 64.0f)) * (1.0f / 64.0f);
    PRECISE vec4 result = vec4(vec2(place.x, place.y) + coarse, fine - coarse);
    return result;
}

Beam reflected(IN(Beam) piece) {
    vec2 normal = piece.stop / length(piece.stop);
    Beam echo = piece;
    echo.origin = moved(piece.origin, 2.0f * piece.stop);
    echo.image = mirrored(piece.image, normal);
    echo.entry = -piece.stop;
    echo.turns += kBounce;
    echo.start = bearing_of(mirrored(direction_of(piece.start + piece.width), normal));
    echo.width = bearing_of(mirrored(direction_of(piece.start), normal)) - echo.start;
    return echo;
}

// What the wall at the end of a piece reflects, and what it lets through.
void rebound(IN(Beam) piece, uint wall, IN(Wave) wave) {
    vec2 surface = has(kOwnSurfaces) ? surface_of(wall) : vec2(-1.0f, 0.0f);
    if (piece.turns % kBend < rules.reflections) {
        Beam echo = reflected(piece);
        echo.gain *= (1.0f - (surface.x < 0.0f ? rules.absorption : surface.x)) * (1.0f - surface.y);
        launch(echo, wave);
    }
    if (surface.y > 0.0f) {
        Beam through = piece;
        through.entry = piece.stop;
        through.gain *= surface.y;
        launch(through, wave);
    }
}

// The range up to which the present phase has to look.
float last_range(IN(Trace) trace) {
    if (trace.phase < kBounding) return trace.range;
    if (!is_wall(trace.beam.stop)) return trace.limit;
    uint middle = middle_of(trace);
    float furthest = max(range_to(trace.beam.stop, direction_of(middle - trace.back)),
                         range_to(trace.beam.stop, direction_of(middle + trace.ahead)));
    return min(1.00001f * furthest, trace.limit);
}

// Moves on to the next ring, or else the next phase. False if the piece is finished.
bool begin_next_ring(INOUT(Trace) trace) {
    if (trace.phase == kAiming) trace.phase = kSurveying;
    if (trace.phase == kSurveying && trace.clear < trace.outer) trace.phase = kProbing;
    trace.inner = trace.outer;
    if (trace.phase < kBounding && trace.inner >= trace.range) {
        trace.phase = kBounding;
        trace.inner = trace.clear;
    }
    float last = last_range(trace);
    if (trace.phase == kBounding && trace.inner >= last && trace.beam.turns / kBend < rules.diffractions) {
        trace.phase = kBending;
        trace.inner = max(0.9999f * entry_range(piece_of(trace)), passed_range(trace.beam));
    }
    trace.outer = min(last, max(trace.inner + rules.ring_depth, 1.25f * trace.inner));
    if (trace.phase == kSurveying) trace.clear = trace.outer;
    trace.cursor = fresh_cursor();
    return trace.inner < last;
}

// Takes the whole beam for the piece. False if it is too faint to be traced.
bool aim(INOUT(Trace) trace, IN(Wave) wave) {
    float range = max(0.9999f * entry_range(trace.beam), passed_range(trace.beam));
    if (range >= trace.limit) return false;
    // Unless it is bent, a part of a beam fades where the whole does.
    if (is_bent(trace.beam) || trace.clear == 0.0f) trace.limit = fading_range(trace.beam, wave, range, trace.limit, 6);
    trace.clear = max(trace.clear, range);
    trace.outer = trace.clear;
    trace.range = trace.limit;
    trace.back = trace.beam.width / 2u;
    trace.ahead = trace.beam.width - trace.back;
    return true;
}

void keep_piece(IN(Trace) trace, IN(Wave) wave) {
    Beam piece = piece_of(trace);
    float range = entry_range(piece);
    if (piece.width < kSlack || !is_audible(piece, wave, loudest_direction(piece), range)) return;
    if (trace.wall != kNoWall) rebound(piece, trace.wall, wave);
    if (piece.state == kScout) return;
    piece.state = kTraced;
    piece.wake = piece.offset + 0.99999f * range;
    piece.until = piece.offset + fading_range(piece, wave, range, last_range(trace), 10);
    keep_beam(piece);
}

// Going on with one side itself would keep a graphics card waiting for the longest chain of pieces.
void hand_on_sides_of_piece(IN(Trace) trace) {
    Trace side = trace_of(trace.beam, trace.clear, trace.limit);
    side.beam.width = trace.beam.width / 2u - trace.back;
    if (side.beam.width >= kSlack) defer_trace(side);
    side.beam.start = middle_of(trace) + trace.ahead;
    side.beam.width = trace.beam.start + trace.beam.width - side.beam.start;
    if (side.beam.width >= kSlack) defer_trace(side);
}

// Finds the piece round the middle of a beam.
void trace_beam(Trace trace, IN(Wave) wave) {
    Beam bent = trace.beam;
    while (trace.beam.width >= kSlack && !is_overrun(trace.beam.wave)) {
        if (exhausted()) {
            defer_trace(trace);
            return;
        }
        if (trace.phase == kAiming && !aim(trace, wave)) return;
        bent.width = 0u;
        if (trace.phase != kAiming && !scan_ring(trace, bent)) {
            launch(bent, wave);
        } else if (!begin_next_ring(trace)) {
            keep_piece(trace, wave);
            hand_on_sides_of_piece(trace);
            return;
        }
    }
}

// At the start of a step, for each sector.
void scout(Sector sector, IN(Wave) wave) {
    if (!has(kScouting) || (sector.radius > 0.0f && !has(kRetracing))) return;
    // A whole circle has to be cut somewhere, best where nothing that is drawn on a grid lines up.
    if (sector.width == kWholeTurn) sector.start = 0x9e3779b9u;
    start_trace(beam_of(sector, wave), wave);
}

// At the start of a step, for each beam that the last one kept.
void resume(IN(Beam) beam, IN(Wave) wave) {
    if (beam.state == kSpent) return;
    if (has(kRetracing)) {
        for (uint part = 0u; part < 2u; ++part) {
            Beam live = live_part(beam, part);
            live.state = kReopened;
            if (live.width >= kSlack) start_trace(live, wave);
        }
    } else if (beam.state == kUntraced && beam.wake < radius_of(wave)) {
        start_trace(beam, wave);
    } else {
        keep_beam(beam);
    }
}

// Moves the front of the beam that was kept at `index` through the step. False if the beam has ended.
bool advance(INOUT(Beam) beam, uint index, IN(Wave) wave) {
    float began = beam.radius;
    float until = is_overrun(beam.wave) ? 0.0f : min(beam.until, rules.sources[wave.source].reach);
    beam.radius = radius_of(wave);
    float outer = min(beam.radius, until);
    if (beam.state == kTraced && outer > max(began, beam.wake)) {
        announce(MAKE(Swath)(MAKE(Sector)(beam.wave, beam.start, beam.width - 1u, began), outer, began, beam.radius,
                             kForEars, fresh_cursor(), kNextRing, fresh_cursor(), index),
                 wave);
    }
    if (beam.radius >= until) beam.state = kSpent;
    return beam.state != kSpent;
}
