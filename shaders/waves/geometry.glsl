// Places, bearings and the laws of growth and decay.

float wedge(vec2 a, vec2 b) {
    return a.x * b.y - a.y * b.x;
}

// The same two places give the same bits everywhere, which keeps the corner between two walls tight.
vec2 offset_of(vec4 place, vec4 origin) {
    PRECISE vec2 offset = vec2((place.x - origin.x) + (place.z - origin.z), (place.y - origin.y) + (place.w - origin.w));
    return offset;
}

uint bearing_of(vec2 v) {
    float north = v.y / max(abs(v.x) + abs(v.y), 1e-30f);
    uint from_axis = uint(int(north * float(kQuarterTurn)));
    return v.x >= 0.0f ? from_axis : kHalfTurn - from_axis;
}

vec2 direction_of(uint bearing) {
    float quarters = float(int(bearing)) * (1.0f / float(kQuarterTurn));
    float x = 1.0f - abs(quarters);
    float y = 1.0f - abs(x);
    return vec2(x, quarters < 0.0f ? -y : y) * (1.0f / sqrt(x * x + y * y));
}

bool holds(Sector sector, uint bearing) {
    return bearing - sector.start <= sector.width;
}

// Measured from a mark rather than summed step by step, so that no rounding gathers.
float radius_of(IN(Wave) wave) {
    vec2 odometer = rules.sources[wave.source].odometer;
    PRECISE float radius = (odometer.x - wave.mark.x) + (odometer.y - wave.mark.y);
    return radius;
}

float intensity_of(IN(Wave) wave, float radius) {
    float front = max(radius, wave.first_radius);
    float spread = has(kSpherical) ? front * front : front;
    return rules.sources[wave.source].energy * exp(-front / rules.sources[wave.source].mu) / (6.2831853f * spread);
}
