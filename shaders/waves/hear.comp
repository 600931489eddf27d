#version 450
// Reports the ears that the fronts have reached in this step.

#include "device.glsl"

void main() {
    take_up_swath(kForEars);
}
