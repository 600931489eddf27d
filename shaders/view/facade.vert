// The walls and roofs of buildings, which come already lit.
#version 450
#include "view/view.glsl"

layout(location = 0) in vec3 at;
layout(location = 1) in vec2 bay;  // counts windows along the wall, and storeys up it
layout(location = 2) in vec4 paint;
layout(location = 0) flat out vec4 colour;
layout(location = 1) out vec3 place;

void main() {
    gl_Position = project(at.xy + view.shift, at.z);
    colour = paint;
    place = vec3(bay, gl_Position.w);
}
