#version 450
#include "view/view.glsl"

layout(location = 0) in vec3 place;
layout(location = 1) in vec4 colour;
layout(location = 2) in vec3 band;
layout(location = 3) in float past_entry;
layout(location = 0) out vec4 result;

void main() {
    const float beyond = length(place.xy) - band.x;
    const float front = line_cover(beyond, band.y, kStreet ? max(fwidth(beyond), 1e-3) : view.pixel);
    const float trail = beyond < 0 ? clamp(1 + (beyond + band.y) / band.z, 0.0, 1.0) : 0;
    result = vec4(hazed(colour.rgb, place.z), step(0.0, past_entry) * colour.a * max(front, (kStreet ? 0.55 : 0.3) * trail * trail));
}
