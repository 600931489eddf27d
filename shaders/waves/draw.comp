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
    vec2 image;
    float offset;
    float per_detour;
    vec2 entry;
};

#include "draw.glsl"

layout(std430, binding = kGuestBinding) writeonly buffer DrawnBlock { DrawnArc drawn[]; };

void main() {
    uint item = gl_GlobalInvocationID.x;
    if (item >= pass.count) return;
    bool is_beam = item < pass.beam_count;
    Beam beam;
    if (is_beam) beam = beams[item];
    if (is_beam && beam.state != kTraced) return;
    Wave wave = wave_in(is_beam ? beam.wave : sectors[item - pass.beam_count].wave);
    if (!is_beam) beam = beam_of(sectors[item - pass.beam_count], wave);
    vec2 origin = offset_of(beam.origin, pass.centre);
    for (uint part = is_beam ? 0u : 1u; part < 2u; ++part) {
        Beam live = live_part(beam, part);
        if (!may_meet(live, origin, pass.half_size)) continue;
        uint index = pass.drawn_from + atomicAdd(counters.drawn, 1u);
        if (index < pass.drawn_room) drawn[index] = drawn_arc(live, wave, origin);
    }
}
