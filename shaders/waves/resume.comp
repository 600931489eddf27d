#version 450
// Takes up the beams of the last step, and starts the traces that are due.

#include "device.glsl"

void main() {
    uint item = gl_GlobalInvocationID.x;
    if (item < pass.beam_count) {
        resume(beams[item], wave_in(beams[item].wave));
    } else if (item < pass.count) {
        Sector sector = sectors[item - pass.beam_count];
        scout(sector, wave_in(sector.wave));
    }
}
