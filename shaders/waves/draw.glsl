// A sector as the renderer takes it. `origin` is relative to the centre of the area to draw.

bool may_meet(Sector sector, vec2 origin, vec2 half_size) {
    Shape shape = shape_of(sector, sector.radius);
    vec2 beyond = max(origin + shape.low, -(origin + shape.high)) - half_size;
    return has(kWrapping) || max(beyond.x, beyond.y) <= 0.0f;
}

DrawnArc drawn_arc(Sector sector, IN(Wave) wave, vec2 origin) {
    vec2 first = direction_of(sector.start);
    vec2 last = direction_of(sector.start + sector.width);
    float start = atan(first.y, first.x);
    // The width tells, more safely than the sign of the angle, which way round the sector goes.
    float shorter = atan(abs(wedge(first, last)), dot(first, last));
    float span = sector.width < kHalfTurn ? shorter : 6.2831853f - shorter;
    return MAKE(DrawnArc)(origin, sector.radius, intensity_of(wave, sector.radius), start, start + span,
                          rules.sources[wave.source].speed, wave.source);
}
