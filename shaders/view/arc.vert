// A strip of a few straight pieces that holds one arc; arc.frag finds the true circle in it.
// view.extra: m of thickness for a unit of intensity; the intensity at which a wave is gone; the sources that
// are alarms, a bit each.
#version 450
#include "view/view.glsl"

layout(location = 0) in vec4 wave;  // origin, radius, intensity
layout(location = 1) in vec3 span;  // start, end, speed
layout(location = 2) in uint source;
layout(location = 3) in vec4 bend;  // image, offset, per_detour
layout(location = 4) in vec2 entry;
layout(location = 0) out vec3 place;  // from the origin; depth
layout(location = 1) out vec4 colour;
layout(location = 2) out vec3 band;  // radius, half the thickness, length of the trail
layout(location = 3) out float past_entry;  // negative behind the wall that an echo has left

const float kTau = 6.2831853;

void main() {
    const vec2 origin = wave.xy + view.shift;
    const float radius = max(wave.z - span.z * view.lag, 0.0);
    // A bent arc takes more pieces, since it fades along its length.
    const float pieces = clamp(ceil((span.y - span.x) * (bend.w > 0 ? 8 : 1) * (kArcSegments / kTau)), 1, kArcSegments);
    const float piece = (span.y - span.x) / pieces;
    const float angle = span.x + piece * min(gl_VertexIndex >> 1, pieces);
    const vec2 heading = vec2(cos(angle), sin(angle));
    const float detour = max(bend.z + radius - distance(radius * heading, bend.xy), 0.0);
    const float intensity = bend.w > 0 ? wave.w / (3 + bend.w * detour) : wave.w;

    const float thickness = intensity * view.extra.x;
    const float half_width = min(kStreet ? clamp(thickness / 2, 0.08, 0.5)
                                         : clamp(thickness / 2, 0.63 * view.pixel, 3.5 * view.pixel), radius / 2 + 0.01);
    const float trail = min(kStreet ? 9.0 : 7 * view.pixel, radius / 2) + 1e-3;

    const float margin = half_width + (kStreet ? 0.3 : view.pixel);
    const float reach = (gl_VertexIndex & 1) == 0 ? max(radius - margin - trail, 0.0) : (radius + margin) / cos(piece / 2);
    place.xy = reach * heading;
    past_entry = dot(place.xy - entry, entry);
    gl_Position = project(origin + place.xy, 0);
    place.z = gl_Position.w;

    // A wave fades out over the last factor of 16 above the threshold.
    const float level = log2(intensity / view.extra.y);
    const float strength = clamp(level / 4, 0.12, 1.0) * clamp(1 + 2 * level, 0.0, 1.0);
    const bool alarm = (uint(view.extra.z) >> source & 1) != 0;
    const uint direct = alarm ? 0xe0501a : kStreet ? 0x2aa4ff : 0x1479d6;
    const uint echo = alarm ? 0xc2307e : kStreet ? 0xa07cff : 0x7a48d0;
    colour = vec4(colour_of(bend.w > 0 || entry != vec2(0) ? echo : direct), 0.9 * strength);
    band = vec3(radius, half_width, trail);
}
