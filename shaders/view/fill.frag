#version 450
#include "view/view.glsl"

layout(location = 0) flat in vec4 colour;
layout(location = 1) in vec3 line;
layout(location = 0) out vec4 result;

void main() {
    result = vec4(hazed(colour.rgb, line.z), 1);
}
