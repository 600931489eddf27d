// Agents, rocks and signs from above. x points ahead.
#version 450
#include "view/view.glsl"
#include "view/shapes.glsl"

layout(constant_id = 1) const uint kShape = 0;

layout(location = 0) in vec2 place;
layout(location = 1) flat in vec2 half_size;
layout(location = 2) flat in vec4 colour;
layout(location = 3) flat in uint style;
layout(location = 4) flat in vec2 sun;
layout(location = 0) out vec4 result;

const vec3 kWhite = vec3(0.98);
const vec3 kDark = vec3(0.11, 0.13, 0.16);
const vec3 kSignRed = vec3(0.84, 0.16, 0.12);

vec4 outlined(vec3 inside, vec3 edge, float width, float distance) {
    return vec4(over(edge, inside, distance + width), cover(distance) * colour.a);
}

// The wheels in line, and on them the rider's shoulders and head. From afar it is a dash.
vec4 bicycle() {
    const float w = half_size.y;
    const float detail = clamp(w - 1.8, 0.0, 1.0);
    const float wheels = box(place, vec2(half_size.x, 0.2 * w), 0.2 * w);
    const float rider = box(place, vec2(mix(half_size.x, 0.8 * w, detail), w), 0.7 * w);
    const vec3 paint = over(over(kDark, colour.rgb, rider), kWhite, length(place - vec2(0.3 * w, 0)) - 0.4 * w);
    return vec4(mix(colour.rgb, paint, detail), cover(min(wheels, rider)) * colour.a);
}

vec4 vehicle() {
    const uint type = style & 0xff;
    if (type == kBicycle) return bicycle();
    const vec2 p = vec2(place.x, abs(place.y));
    const float l = half_size.x;
    const float w = half_size.y;
    const float body = box(p, half_size, w * (type == kCar ? (p.x > 0 ? 0.7 : 0.5) : 0.25));
    const float detail = clamp(w - 1.8, 0.0, 1.0);

    // Each type is a cabin, which is glass, with a roof on it. Lengths are from the front.
    const float back = l - p.x - 0.22 * p.y * p.y / w * (type == kCar ? 1.0 : 0.3);
    vec4 spans = vec4(0.52, 1.72, 0.86, 1.48) * l;
    if (type == kVan) spans = vec4(0.28, 0.8, 0.56, 1.94) * l;
    if (type == kBus) spans = vec4(0.1 * w, 2 * l - 0.3 * w, 0.5 * w, 2 * l - 0.45 * w);
    if (type == kLorry) spans = vec4(0.15 * w, 1.9 * w, 0.55 * w, 1.55 * w);
    vec3 paint = over(colour.rgb, vec3(0.13, 0.18, 0.25), max(between(back, spans.x, spans.y), p.y - 0.82 * w));
    paint = over(paint, mix(colour.rgb, kWhite, 0.16), max(between(back, spans.z, spans.w), p.y - 0.66 * w));
    if (type == kLorry) paint = over(paint, mix(colour.rgb, kWhite, 0.6), 1.9 * w - back);
    if (type == kBus) paint = over(paint, kWhite, box(vec2(abs(p.x) - 0.4 * l, p.y), vec2(0.16 * l, 0.4 * w), 0.1 * w));
    paint = over(paint, vec3(1, 0.97, 0.8), max(l - 0.22 * w - p.x, 0.4 * w - p.y));
    paint = mix(colour.rgb, paint, detail);

    const bool braking = (style & kStyleBraking) != 0;
    const float lights = max(p.x + l - (braking ? max(0.45 * w, 1.0) : 0.22 * w), (braking ? 0.25 : 0.45) * w * detail - p.y);
    paint = over(paint, braking ? vec3(1, 0.12, 0.08) : vec3(0.5, 0.1, 0.1), braking || detail > 0 ? lights : 1);
    if ((style & kStyleBeacon) != 0) {
        const bool left_lit = (place.y > 0) == ((style & kStyleBlink) != 0);
        paint = over(paint, left_lit ? vec3(0.1, 0.4, 1) : vec3(1, 0.2, 0.1), abs(p.x - 0.2 * l) - max(0.3 * w, 1.0));
    }
    if ((style & kStyleWrecked) == 0) return outlined(paint, colour.rgb * 0.35, 0.7 * detail, body);

    // A wreck has a jagged front, which is on fire.
    const float jags = abs(fract(1.5 * place.y / w + 0.3) - 0.5) * 1.2 * w * detail;
    const float flame = length(place - vec2(0.5 * l, 0)) - w * ((style & kStyleBlink) != 0 ? 0.8 : 0.65) + 0.4 * jags;
    paint = over(over(paint, vec3(1, 0.42, 0.08), flame), vec3(1, 0.85, 0.25), flame + 0.35 * w);
    return outlined(paint, kDark, 0.7 * detail, max(body, place.x - l + jags));
}

vec4 boid() {
    const vec2 p = vec2(place.x, abs(place.y));
    const vec2 wing = normalize(vec2(half_size.y, 2 * half_size.x));
    const vec2 tail = normalize(vec2(-half_size.y, -0.6 * half_size.x));
    const float dart = max(dot(p - vec2(half_size.x, 0), wing), dot(p + vec2(0.4 * half_size.x, 0), tail));
    return vec4(colour.rgb, cover(dart) * colour.a);
}

vec4 walker() {
    const float r = half_size.x;
    const float detail = clamp(r / 2 - 1.5, 0.0, 1.0);
    const vec3 paint = over(colour.rgb, mix(colour.rgb, kDark, 0.75 * detail), length(place - vec2(0.25 * r, 0)) - 0.42 * r);
    return outlined(paint, colour.rgb * 0.5, 0.8 * detail, length(place) - r);
}

vec4 lizard() {
    const float size = half_size.x;
    const float swing = sin(float(style >> 16) * (6.2831853 / 65536));
    vec2 p = place / size;
    p.y += 0.06 * swing * sin(4.5 * p.x);
    float body = min(limb(p, vec2(0.45, 0), vec2(-0.1, 0), vec2(0.14, 0.13)), limb(p, vec2(-0.1, 0), vec2(-0.96, 0), vec2(0.11, 0.02)));
    body = min(body, limb(p, vec2(0.7, 0), vec2(0.9, 0), vec2(0.13, 0.06)));
    const float stride = 0.12 * swing * sign(p.y);
    p.y = abs(p.y);
    body = min(body, limb(p, vec2(0.42, 0.1), vec2(0.56 + stride, 0.38), vec2(0.06, 0.045)));
    body = min(body, limb(p, vec2(-0.08, 0.1), vec2(-0.22 - stride, 0.4), vec2(0.065, 0.045)));
    const vec3 paint = over(colour.rgb, kDark, (length(p - vec2(0.78, 0.06)) - 0.028) * size);
    return outlined(paint, colour.rgb * 0.35, 0.9, body * size - 0.6);
}

// Facets: each point belongs to the nearest of some scattered seeds, whose plane has a tilt of its own.
vec4 rock() {
    const float r = half_size.x;
    const vec2 p = place / r;
    const vec2 q = p * 1.9 + float(style >> 16 & 63);
    float nearest = 9;
    float second = 9;
    vec2 seed = vec2(0);
    for (int i = 0; i < 4; ++i) {
        const vec2 cell = floor(q) + vec2(i & 1, i >> 1);
        const vec2 offset = cell + 0.6 * vec2(hash(cell), hash(cell + 7)) - 0.3 - q;
        const float d = length(offset);
        second = min(second, max(d, nearest));
        seed = d < nearest ? offset : seed;
        nearest = min(nearest, d);
    }
    const vec2 facet = p + seed / 1.9;
    float light = 0.95 + 0.26 * dot(facet, sun) + 0.14 * (hash(round(q + seed)) - 0.5) + 0.1 * (noise(q * 7) - 0.5);
    light *= (1 - 0.22 * pow(dot(p, p), 3.0)) * (1 - 0.16 * cover((second - nearest) * r * 0.4 - 0.2));
    // Chipped a little, within the disc that stops agents and waves.
    const float chipped = 1 - 0.13 * noise(normalize(p + 1e-6) * 2.2 + float(style >> 22 & 63));
    return outlined(colour.rgb * light, colour.rgb * 0.5, min(1.2, r / 4), length(place) - r * chipped);
}

vec4 marker() {
    const uint type = style & 0xff;
    const float r = half_size.y;
    const vec2 p = abs(place);
    if (type < kMarkerStop) {
        vec3 paint = over(kDark, vec3(0.27), length(vec2(min(p.x, abs(p.x - 1.5 * r)), p.y)) - 0.58 * r);
        paint = over(paint, colour.rgb, length(place - vec2((1 - float(type)) * 1.5 * r, 0)) - 0.72 * r);
        return vec4(paint, cover(box(place, half_size, 0.7 * r)));
    }
    if (type == kMarkerGiveWay) return outlined(kWhite, kSignRed, 0.24 * r, max(place.x - 0.6 * r, 0.866 * p.y - 0.5 * place.x - 0.5 * r));
    if (type == kMarkerRing) {
        const float d = length(place);
        return vec4(over(kWhite, colour.rgb, abs(d - 0.8 * r) - 0.11 * r), cover(abs(d - 0.8 * r) - 0.2 * r));
    }
    const float edge = type == kMarkerStop ? max(max(p.x, p.y), (p.x + p.y) * 0.7071) - r : length(p) - r;
    const float bar = box(p, vec2(type == kMarkerStop ? 0.13 : 0.2, 0.6) * r, 0);
    return outlined(over(kSignRed, kWhite, bar), kWhite, 0.14 * r, edge);
}

void main() {
    if (kShape == kShapeVehicle) result = vehicle();
    if (kShape == kShapeBoid) result = boid();
    if (kShape == kShapeWalker) result = walker();
    if (kShape == kShapeLizard) result = lizard();
    if (kShape == kShapeRock) result = rock();
    if (kShape == kShapeMarker) result = marker();
}
