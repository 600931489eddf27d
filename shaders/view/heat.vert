// A texture over the ground from view.shift, view.extra.xy large.
#version 450
#include "view/view.glsl"

layout(location = 0) out vec2 place;

void main() {
    const vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    gl_Position = project(view.shift + corner * view.extra.xy, 0);
    place = corner;
}
