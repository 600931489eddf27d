// Signed distances in pixels, negative inside, and painting with them.

float cover(float distance) {
    return clamp(0.5 - distance, 0.0, 1.0);
}

float box(vec2 p, vec2 half_size, float rounding) {
    const vec2 q = abs(p) - half_size + rounding;
    return length(max(q, 0.0)) + min(max(q.x, q.y), 0.0) - rounding;
}

float between(float x, float low, float high) {
    return max(low - x, x - high);
}

// A limb from a to b whose radius goes from `radii.x` to `radii.y`.
float limb(vec2 p, vec2 a, vec2 b, vec2 radii) {
    const float share = clamp(dot(p - a, b - a) / dot(b - a, b - a), 0.0, 1.0);
    return length(p - mix(a, b, share)) - mix(radii.x, radii.y, share);
}

vec3 over(vec3 below, vec3 above, float distance) {
    return mix(below, above, cover(distance));
}

float hash(vec2 cell) {
    const vec2 p = fract(cell * vec2(0.3183, 0.3679) + 0.17) * 23;
    return fract(p.x * p.y * (p.x + p.y));
}

// Smooth, from 0 to 1, with features about 1 apart.
float noise(vec2 p) {
    const vec2 cell = floor(p);
    const vec2 share = smoothstep(0.0, 1.0, p - cell);
    return mix(mix(hash(cell), hash(cell + vec2(1, 0)), share.x),
               mix(hash(cell + vec2(0, 1)), hash(cell + 1), share.x), share.y);
}
