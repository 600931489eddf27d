// A rectangle round one thing in the overview. From here on, lengths are pixels.
#version 450
#include "view/view.glsl"

layout(location = 0) in vec4 pose;  // centre, unit heading
layout(location = 1) in vec2 size;  // half the length and half the width, in pixels
layout(location = 2) in vec4 paint;
layout(location = 3) in uint instance_style;
layout(location = 0) out vec2 place;
layout(location = 1) flat out vec2 half_size;
layout(location = 2) flat out vec4 colour;
layout(location = 3) flat out uint style;
layout(location = 4) flat out vec2 sun;

void main() {
    const vec2 ahead = pose.zw;
    const vec2 left = vec2(-ahead.y, ahead.x);
    place = (vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2 - 1) * (size + 1);
    gl_Position = project(pose.xy + (ahead * place.x + left * place.y) * view.pixel, 0);
    half_size = size;
    colour = paint;
    style = instance_style;
    sun = vec2(dot(ahead, vec2(-0.6, 0.8)), dot(left, vec2(-0.6, 0.8)));
}
