#version 450
#include "view/view.glsl"

layout(location = 0) flat in vec4 colour;
layout(location = 1) in vec3 line;
layout(location = 0) out vec4 result;

void main() {
    float shade = 1;
    if (kStreet) {
        const vec2 wave = abs(fract(line.xy / kSlabPeriod) - 0.5) - 0.25;
        const vec2 chequer = clamp(wave * (3000 / (line.z * line.z + 1)), -1.0, 1.0);
        shade += 0.016 * (1 - colour.a) * chequer.x * chequer.y;
    }
    result = vec4(hazed(colour.rgb * shade, line.z), 1);
}
