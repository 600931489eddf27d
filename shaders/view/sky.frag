#version 450
#include "view/view.glsl"

layout(location = 0) in float height;
layout(location = 0) out vec4 result;

void main() {
    const float low = max(1 - 0.8 * height, 0.0);
    result = vec4(mix(colour_of(0x74a9e0), colour_of(kHazeColour), low * low), 1);
}
