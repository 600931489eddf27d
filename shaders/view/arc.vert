// A strip of a few straight pieces that holds one arc; arc.frag finds the true circle in it.
// view.extra: m of thickness for a unit of intensity; the intensity at which a wave is gone; the sources that
// are alarms, a bit each.
#version 450
#include "view/view.glsl"

layout(location = 0) in vec4 wave;  // origin, radius, intensity
layout(location = 1) in vec3 span;  // start, end, speed
layout(location = 2) in uint source;
layout(location = 0) out vec3 place;  // from the origin; depth
layout(location = 1) flat out vec4 colour;
layout(location = 2) flat out vec3 band;  // radius, half the thickness, length of the trail

const float kTau = 6.2831853;

void main() {
    const vec2 origin = wave.xy + view.shift;
    const float radius = max(wave.z - span.z * view.lag, 0.0);
    const float thickness = wave.w * view.extra.x;
    const float half_width = min(kStreet ? clamp(thickness / 2, 0.08, 0.5)
                                         : clamp(thickness / 2, 0.63 * view.pixel, 3.5 * view.pixel), radius / 2 + 0.01);
    const float trail = min(kStreet ? 9.0 : 7 * view.pixel, radius / 2) + 1e-3;

    const float pieces = clamp(ceil((span.y - span.x) * (kArcSegments / kTau)), 1, kArcSegments);
    const float piece = (span.y - span.x) / pieces;
    const float angle = span.x + piece * min(gl_VertexIndex >> 1, pieces);
    const float margin = half_width + (kStreet ? 0.3 : view.pixel);
    const float reach = (gl_VertexIndex & 1) == 0 ? max(radius - margin - trail, 0.0) : (radius + margin) / cos(piece / 2);
    place.xy = reach * vec2(cos(angle), sin(angle));
    gl_Position = project(origin + place.xy, 0);
    place.z = gl_Position.w;

    // A wave fades out over the last factor of 16 above the threshold.
    const float strength = clamp(log2(wave.w / view.extra.y) / 4, 0.12, 1.0);
    const bool alarm = (uint(view.extra.z) >> source & 1) != 0;
    colour = vec4(colour_of(alarm ? 0xe0501a : kStreet ? 0x2aa4ff : 0x1479d6), 0.9 * strength);
    band = vec3(radius, half_width, trail);
}
