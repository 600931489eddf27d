#version 450

layout(binding = 0) uniform sampler2D colours;
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 result;

void main() {
    result = textureLod(colours, place, 0);
}
