#version 450
// Puts new waves into their slots.

#include "device.glsl"

layout(std430, binding = kGuestBinding) readonly buffer BirthsBlock { Birth births[]; };

void main() {
    if (gl_GlobalInvocationID.x >= pass.count) return;
    Birth birth = births[gl_GlobalInvocationID.x];
    birth.wave.source |= kInUse;
    waves[birth.slot] = birth.wave;
}
