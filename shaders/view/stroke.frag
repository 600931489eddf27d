#version 450
#include "view/view.glsl"

layout(location = 0) in vec4 colour;
layout(location = 1) in vec3 line;
layout(location = 0) out vec4 result;

void main() {
    const float width = kStreet ? max(fwidth(line.x), 1e-3) : view.pixel;
    result = vec4(hazed(colour.rgb, line.z), colour.a * line_cover(line.x, line.y, width));
}
