// What all the view's shaders share. Positions are metres from the camera: its centre, or its eye's foot.
#include "view/constants.h"

layout(constant_id = 0) const bool kStreet = false;

// As ViewConstants in draw_list.hpp.
layout(push_constant) uniform View {
    mat4 to_clip;
    vec2 shift;   // from the camera to the origin of what is being drawn
    float pixel;  // m across a pixel, at a depth of 1
    float lag;
    vec4 extra;   // each shader's own
} view;

vec4 project(vec2 at, float height) {
    return view.to_clip * vec4(at, height, 1);
}

// m across a pixel at a place on the ground.
float pixel_at(vec2 at) {
    return kStreet ? view.pixel * max(length(at), 1.0) : view.pixel;
}

vec3 colour_of(uint hex) {
    return unpackUnorm4x8(hex).bgr;
}

vec3 hazed(vec3 colour, float depth) {
    if (!kStreet) return colour;
    const float clear = 1 - min(depth * (1.0 / kSight), 1.0);
    return mix(colour_of(kHazeColour), colour, clear * (0.6 + 0.4 * clear));
}

// How much of a filter `width` wide, centred `across` from a line's middle, the line covers.
float line_cover(float across, float half_width, float width) {
    return clamp((min(across + width / 2, half_width) - max(across - width / 2, -half_width)) / width, 0.0, 1.0);
}
