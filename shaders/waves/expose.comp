#version 450
// Adds to the exposure map what the fronts have deposited in this step.

#include "device.glsl"

void main() {
    take_up_swath(kForExposure);
}
