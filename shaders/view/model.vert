// Agents and street furniture as simple solids. view.extra.xyz points at the sun.
#version 450
#include "view/view.glsl"

layout(location = 0) in vec3 corner;  // x and y from -1 to 1, z from 0 to 1
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 part;
layout(location = 3) in vec3 at;
layout(location = 4) in vec2 ahead;
layout(location = 5) in vec3 size;
layout(location = 6) in vec4 tint;
layout(location = 7) in uint style;
layout(location = 0) flat out vec3 colour;

vec3 turned(vec3 v) {
    return vec3(ahead * v.x + vec2(-ahead.y, ahead.x) * v.y, v.z);
}

void main() {
    const vec3 p = at + turned(corner * size);
    gl_Position = project(p.xy, p.z);
    const vec3 facing = normalize(turned(normal / size));
    const float light = 0.7 + 0.08 * facing.z + 0.3 * dot(facing, view.extra.xyz);
    const uint role = uint(round(part.a * 255));
    colour = part.rgb * (role == kPartTinted ? tint.rgb : vec3(1)) * light;
    if (role == kPartGlowing) colour = tint.rgb;
    if (role == kPartBrakeLight && (style & kStyleBraking) != 0) colour = vec3(1, 0.13, 0.08);
    colour = hazed(colour, gl_Position.w);
}
