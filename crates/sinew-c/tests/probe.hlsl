// As `probe.vert`. It is compiled to SPIR-V, and that is written as GLSL, to run where there is no Direct3D.
#include "sinew_skinning.hlsl"

cbuffer Character {
    int4 method_and_sets;
    row_major float3x4 palette[1000];
};

float3x4 sinew_joint(uint index) {
    return palette[index];
}

void main(
    float3 position : POSITION, float3 normal : NORMAL, float4 tangent : TANGENT,
    uint4 joints0 : BLENDINDICES0, float4 weights0 : BLENDWEIGHT0,
    uint4 joints1 : BLENDINDICES1, float4 weights1 : BLENDWEIGHT1,
    uint4 joints2 : BLENDINDICES2, float4 weights2 : BLENDWEIGHT2,
    out float3 out_position : TEXCOORD0, out float3 out_normal : TEXCOORD1, out float4 out_tangent : TEXCOORD2
) {
    SinewBlend blend = sinew_begin(method_and_sets.x, position);
    sinew_add(blend, joints0, weights0);
    if (method_and_sets.y > 1) sinew_add(blend, joints1, weights1);
    if (method_and_sets.y > 2) sinew_add(blend, joints2, weights2);
    float3x4 skin = sinew_finish(blend);
    out_position = sinew_position(skin, position);
    out_normal = sinew_normal(skin, normal);
    out_tangent = sinew_tangent(skin, tangent);
}
