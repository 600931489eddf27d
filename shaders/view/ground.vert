// Fills and strokes on the ground. A stroke is widened here, so that it can follow the zoom.
// view.extra.xy is the camera's place in the pattern of slabs.
#version 450
#include "view/view.glsl"

layout(constant_id = 1) const uint kFill = 0;

layout(location = 0) in vec2 at;
layout(location = 1) in vec2 side;   // to the stroke's left, longer than 1 at a corner; 0 in a fill
layout(location = 2) in vec2 width;  // half the width: m, negative on the right edge; then pixels to add
layout(location = 3) in vec4 paint;
layout(location = 0) out vec4 colour;
layout(location = 1) out vec3 line;  // m across and half the width, or in a fill the place among the slabs; depth

void main() {
    const vec2 middle = at + view.shift;
    const float pixel = pixel_at(middle);
    // In perspective a width in pixels would bulge between distant vertices.
    const float half_width = abs(width.x) + width.y * (kStreet ? 0.02 : pixel);
    const float across = sign(width.x) * (half_width + pixel * (kStreet ? 1.5 : 0.5));
    gl_Position = project(middle + side * across, 0);
    colour = paint;
    line = vec3(kFill != 0 ? middle + view.extra.xy : vec2(across, width.x == 0 ? 1e4 : half_width), gl_Position.w);
}
