#version 450
// One round of tracing the beams that the round before handed on.

#include "device.glsl"

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= min(counters.traces[pass.round].count, pass.trace_room)) return;
    Trace trace = traces[uint(pass.round & 1) * pass.trace_room + index];
    trace_beam(trace, wave_in(trace.beam.wave));
}
