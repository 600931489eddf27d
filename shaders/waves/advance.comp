#version 450
// Moves the fronts of the beams through the step, once all are traced.

#include "device.glsl"

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (!tasks_are_done() || index >= counters.beams.count) return;
    Beam beam = kept_beams[index];
    if (is_overrun(beam.wave)) counters.overrun = 1u;
    if (advance(beam, index, wave_in(beam.wave))) atomicOr(waves[beam.wave].source, kHasArcs);
    kept_beams[index].radius = beam.radius;
    kept_beams[index].state = beam.state;
}
