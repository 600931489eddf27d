// For the tests of src/gpu: values[i] = values[i] * kFactor + offset.
#version 450

layout(local_size_x = 64) in;
layout(constant_id = 0) const uint kFactor = 1;
layout(push_constant) uniform Constants { uint offset; };
layout(binding = 0) buffer Values { uint values[]; };

void main() {
    const uint i = gl_GlobalInvocationID.x;
    if (i < values.length()) values[i] = values[i] * kFactor + offset;
}
