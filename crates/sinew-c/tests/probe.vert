// Skins a vertex for `shaders.c`. It follows a `#version` and `sinew_skinning.glsl`.
layout(std140) uniform Character {
    ivec4 method_and_sets;
    mat3x4 palette[1000];
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in uvec4 joints0;
layout(location = 4) in vec4 weights0;
layout(location = 5) in uvec4 joints1;
layout(location = 6) in vec4 weights1;
layout(location = 7) in uvec4 joints2;
layout(location = 8) in vec4 weights2;
out vec3 out_position;
out vec3 out_normal;
out vec4 out_tangent;

mat3x4 sinew_joint(uint index) {
    return palette[index];
}

void main() {
    SinewBlend blend = sinew_begin(method_and_sets.x, position);
    sinew_add(blend, joints0, weights0);
    if (method_and_sets.y > 1) sinew_add(blend, joints1, weights1);
    if (method_and_sets.y > 2) sinew_add(blend, joints2, weights2);
    mat3x4 skin = sinew_finish(blend);
    out_position = sinew_position(skin, position);
    out_normal = sinew_normal(skin, normal);
    out_tangent = sinew_tangent(skin, tangent);
    gl_Position = vec4(0);
}
