// Sinew's skinning, for HLSL of shader model 4 or later. It gives what `sinew_definition_skin` does.
//
// Include it, and define `sinew_joint` anywhere. For a part with one set of influences:
//
//     SinewBlend blend = sinew_begin(SINEW_SKINNING_LINEAR, position);
//     sinew_add(blend, joints, weights);
//     float3x4 skin = sinew_finish(blend);
//     float3 skinned = sinew_position(skin, position);
//
// Morph `position` first. The last three functions take a character's placement too.

// The character's palette at an index. A SinewMatrix is a `row_major float3x4`.
float3x4 sinew_joint(uint index);

static const int SINEW_SKINNING_LINEAR = 0;
static const int SINEW_SKINNING_DUAL_QUATERNION = 1;
static const int SINEW_SKINNING_MAYA_DUAL_QUATERNION = 2;

// The influences on one vertex so far.
struct SinewBlend {
    int method;
    float weight;
    // Of the matrices, or for dual quaternions of what they have beside a rotation and a translation.
    float3x4 sum;
    // Dual quaternions are taken about where the first joint moves the pivot, and on the side of its rotation.
    float3 pivot;
    float3 origin;
    float4 leading;
    float4 real;
    float4 dual;
};

float3 sinew_private_unit(float3 v, float3 fallback) {
    float largest = max(abs(v.x), max(abs(v.y), abs(v.z)));
    return largest > 1e-36 ? normalize(v / largest) : fallback;
}

float4 sinew_private_product(float4 a, float4 b) {
    return float4(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

float3 sinew_private_turned(float4 q, float3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

// Each candidate is the quaternion times one of its components; the longest is the most exact.
float4 sinew_private_quaternion(float3 x, float3 y, float3 z) {
    float3 sums = float3(y.z + z.y, z.x + x.z, x.y + y.x);
    float3 differences = float3(y.z - z.y, z.x - x.z, x.y - y.x);
    float trace = x.x + y.y + z.z;
    float4 squares = float4(1.0 - trace + 2.0 * float3(x.x, y.y, z.z), 1.0 + trace);
    float largest = max(max(squares.x, squares.y), max(squares.z, squares.w));
    float4 q = float4(differences, squares.w);
    q = squares.x == largest ? float4(squares.x, sums.z, sums.y, differences.x) : q;
    q = squares.y == largest ? float4(sums.z, squares.y, sums.x, differences.y) : q;
    q = squares.z == largest ? float4(sums.y, sums.x, squares.z, differences.z) : q;
    return normalize(q);
}

void sinew_private_add_dual(inout SinewBlend blend, float3x4 m, float weight) {
    float4x3 columns = transpose(m);
    float3 x = sinew_private_unit(columns[0], float3(1, 0, 0));
    float3 spare = normalize(cross(x, abs(x.y) < 0.9 ? float3(0, 1, 0) : float3(1, 0, 0)));
    float3 z = sinew_private_unit(cross(x, columns[1]), spare);
    float3 y = cross(z, x);
    float4 rotation = sinew_private_quaternion(x, y, z);
    float3 moved = mul(m, float4(blend.pivot, 1.0));
    if (blend.weight == 0.0) {
        blend.leading = rotation;
        blend.origin = moved;
    }
    float4 share = rotation * (dot(rotation, blend.leading) < 0.0 ? -weight : weight);
    blend.real += share;
    blend.dual += sinew_private_product(float4(moved - blend.origin, 0.0), share);
    blend.sum += float3x4(mul(x, m), mul(y, m), mul(z, m)) * weight;
}

// `method` is the part's `skinning`. A constant lets the compiler drop the others.
SinewBlend sinew_begin(int method, float3 position) {
    SinewBlend blend = (SinewBlend)0;
    blend.method = method;
    blend.pivot = method == SINEW_SKINNING_MAYA_DUAL_QUATERNION ? float3(0, 0, 0) : position;
    return blend;
}

// Call it for each of the vertex's sets of influences, in order. If you leave later ones out, the rest make up for them.
void sinew_add(inout SinewBlend blend, uint4 joints, float4 weights) {
    [unroll] for (int i = 0; i < 4; i++) {
        if (blend.method == SINEW_SKINNING_LINEAR) {
            blend.sum += sinew_joint(joints[i]) * weights[i];
        } else {
            sinew_private_add_dual(blend, sinew_joint(joints[i]), weights[i]);
        }
        blend.weight += weights[i];
    }
}

// The matrix that takes the vertex to model space.
float3x4 sinew_finish(SinewBlend blend) {
    float3x4 sum = blend.sum / blend.weight;
    if (blend.method == SINEW_SKINNING_LINEAR) {
        return sum;
    }
    float3 shift = sinew_private_product(blend.dual, float4(-blend.real.xyz, blend.real.w)).xyz / dot(blend.real, blend.real);
    float4 q = normalize(blend.real);
    float4x3 stretch = transpose(sum);
    float3x3 axes = float3x3(sinew_private_turned(q, stretch[0]), sinew_private_turned(q, stretch[1]), sinew_private_turned(q, stretch[2]));
    return transpose(float4x3(axes[0], axes[1], axes[2], blend.origin + shift - mul(blend.pivot, axes)));
}

float3 sinew_position(float3x4 m, float3 position) {
    return mul(m, float4(position, 1.0));
}

// Of unit length. The cofactors are the inverse transpose times the determinant, and need no division.
float3 sinew_normal(float3x4 m, float3 normal) {
    float3x3 cofactors = float3x3(cross(m[1].xyz, m[2].xyz), cross(m[2].xyz, m[0].xyz), cross(m[0].xyz, m[1].xyz));
    return sinew_private_unit(mul(cofactors, normal) * (dot(m[0].xyz, cofactors[0]) < 0.0 ? -1.0 : 1.0), float3(0, 1, 0));
}

// Of unit length, with the bitangent's side in w.
float4 sinew_tangent(float3x4 m, float4 tangent) {
    float side = dot(m[0].xyz, cross(m[1].xyz, m[2].xyz)) < 0.0 ? -1.0 : 1.0;
    return float4(sinew_private_unit(mul(m, float4(tangent.xyz, 0.0)), float3(1, 0, 0)), tangent.w * side);
}
