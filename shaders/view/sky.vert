// From the top of the picture down to the horizon, which is at view.extra.x.
#version 450
#include "view/view.glsl"

layout(location = 0) out float height;

void main() {
    const float y = (gl_VertexIndex & 2) == 0 ? -1 : view.extra.x;
    gl_Position = vec4((gl_VertexIndex & 1) * 2 - 1, y, 0, 1);
    height = view.extra.x - y;
}
