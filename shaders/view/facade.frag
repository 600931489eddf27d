#version 450
#include "view/view.glsl"

layout(location = 0) flat in vec4 colour;  // its opacity is half the width of a window, in bays
layout(location = 1) in vec3 place;
layout(location = 0) out vec4 result;

void main() {
    const vec2 blur = fwidth(place.xy) + 1e-4;
    const vec2 within = fract(place.xy) - 0.5;
    const bool shop = place.y < 1;
    const vec2 half_size = vec2(shop ? colour.a * 1.35 : colour.a, shop ? 0.3 : 0.24);
    // Windows too small to resolve melt into their mean.
    const vec2 sharp = clamp((half_size - abs(within)) / blur + 0.5, 0.0, 1.0);
    const vec2 glazed = mix(sharp, 2 * half_size, min(blur * 1.5, 1.0));
    const vec3 wall = colour.rgb * (shop ? 0.8 + 0.1 * place.y : 1.0);
    const vec3 glass = vec3(0.2, 0.26, 0.33) + 0.14 * colour.rgb - 0.22 * within.y;
    result = vec4(hazed(mix(wall, glass, colour.a > 0 ? glazed.x * glazed.y : 0), place.z), 1);
}
