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
    const vec2 inside = (half_size - abs(within)) / blur + 0.5;
    const vec2 melt = min(blur * 1.5, 1.0);
    const vec2 framed = mix(clamp(inside, 0.0, 1.0), 2 * half_size, melt);
    const vec2 pane = clamp(inside - 0.025 / blur, 0.0, 1.0);
    const float mullion = clamp((abs(within.x) - 0.01) / blur.x + 0.5, 0.0, 1.0);
    const float glazed = mix(pane.x * pane.y * mullion, 0.8, min(max(blur.x, blur.y) * 12, 1.0));
    const vec3 wall = colour.rgb * (shop ? 0.8 + 0.1 * place.y : 1.0);
    const vec3 glass = mix(0.4 * colour.rgb + 0.55, vec3(0.2, 0.27, 0.35) + 0.14 * colour.rgb - 0.25 * within.y, glazed);
    result = vec4(hazed(mix(wall, glass, colour.a > 0 ? framed.x * framed.y : 0), place.z), 1);
}
