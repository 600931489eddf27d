// A sector, or a live part of a beam, as the renderer takes it. `origin` is its own, relative to the centre of the
// area to draw.

bool may_meet(IN(Beam) beam, vec2 origin, vec2 half_size) {
    float range = beam.radius - beam.offset;
    Shape shape = shape_of(MAKE(Sector)(beam.wave, beam.start, beam.width, range), range);
    vec2 beyond = max(origin + shape.low, -(origin + shape.high)) - half_size;
    return beam.width != 0u && (has(kWrapping) || max(beyond.x, beyond.y) <= 0.0f);
}

DrawnArc drawn_arc(IN(Beam) beam, IN(Wave) wave, vec2 origin) {
    vec2 first = direction_of(beam.start);
    vec2 last = direction_of(beam.start + beam.width);
    float start = atan(first.y, first.x);
    // The width tells, more safely than the sign of the angle, which way round the arc goes.
    float shorter = atan(abs(wedge(first, last)), dot(first, last));
    float span = beam.width < kHalfTurn ? shorter : 6.2831853f - shorter;
    return MAKE(DrawnArc)(origin, beam.radius - beam.offset, beam.gain * intensity_of(wave, beam.radius), start,
                          start + span, rules.sources[wave.source].speed, wave.source, beam.image, beam.offset,
                          is_bent(beam) ? rules.per_detour : 0.0f, beam.entry);
}
