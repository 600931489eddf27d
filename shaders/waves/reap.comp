#version 450
// Frees the slots of the waves that have faded or lost their last arc.

#include "device.glsl"

void main() {
    uint slot = gl_GlobalInvocationID.x;
    if (slot >= pass.count || !sweep_is_complete()) return;
    uint source = waves[slot].source;
    bool lives = (source & kHasArcs) != 0u;
    // Swaths that were broken off still need to know what kind of wave it was.
    waves[slot].source = source & (lives ? ~kHasArcs : kSourceCount - 1u);
    if (!lives && (source & kInUse) != 0u) deaths[atomicAdd(counters.deaths, 1u)] = slot;
}
