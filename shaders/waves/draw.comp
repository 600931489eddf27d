#version 450
// Lists, for the renderer, the arcs that may meet an area.

#include "device.glsl"

struct DrawnArc {
    vec2 origin;
    float radius;
    float intensity;
    float start;
    float end;
    float speed;
    uint source;
};

#include "draw.glsl"

layout(std430, binding = kGuestBinding) writeonly buffer DrawnBlock { DrawnArc drawn[]; };

void main() {
    if (gl_GlobalInvocationID.x >= pass.count) return;
    Sector sector = sectors[gl_GlobalInvocationID.x];
    Wave wave = wave_in(sector.wave);
    vec2 origin = offset_of(wave.origin, pass.centre);
    if (!may_meet(sector, origin, pass.half_size)) return;
    uint index = pass.drawn_from + atomicAdd(counters.drawn, 1u);
    if (index < pass.drawn_room) drawn[index] = drawn_arc(sector, wave, origin);
}
