// Sinew's skinning, for GLSL 3.30 and GLSL ES 3.00 or later. It gives what `sinew_definition_skin` does.
//
// Put it after your `#version`, and define `sinew_joint` anywhere. For a part with one set of influences:
//
//     SinewBlend blend = sinew_begin(SINEW_SKINNING_LINEAR, position);
//     sinew_add(blend, joints, weights);
//     mat3x4 skin = sinew_finish(blend);
//     vec3 skinned = sinew_position(skin, position);
//
// Morph `position` first. The last three functions take a character's placement too.

// The character's palette at an index. A SinewMatrix is a mat3x4 as it is, without transposing.
mat3x4 sinew_joint(uint index);

const int SINEW_SKINNING_LINEAR = 0;
const int SINEW_SKINNING_DUAL_QUATERNION = 1;
const int SINEW_SKINNING_MAYA_DUAL_QUATERNION = 2;

// The influences on one vertex so far.
struct SinewBlend {
    int method;
    float weight;
    // Of the matrices, or for dual quaternions of what they have beside a rotation and a translation.
    mat3x4 sum;
    // Dual quaternions are taken about where the first joint moves the pivot, and on the side of its rotation.
    vec3 pivot;
    vec3 origin;
    vec4 leading;
    vec4 real;
    vec4 dual;
};

vec3 sinew_private_unit(vec3 v, vec3 fallback) {
    float largest = max(abs(v.x), max(abs(v.y), abs(v.z)));
    return largest > 1e-36 ? normalize(v / largest) : fallback;
}

vec4 sinew_private_product(vec4 a, vec4 b) {
    return vec4(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

vec3 sinew_private_turned(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

// Each candidate is the quaternion times one of its components; the longest is the most exact.
vec4 sinew_private_quaternion(vec3 x, vec3 y, vec3 z) {
    vec3 sums = vec3(y.z + z.y, z.x + x.z, x.y + y.x);
    vec3 differences = vec3(y.z - z.y, z.x - x.z, x.y - y.x);
    float trace = x.x + y.y + z.z;
    vec4 squares = vec4(1.0 - trace + 2.0 * vec3(x.x, y.y, z.z), 1.0 + trace);
    float largest = max(max(squares.x, squares.y), max(squares.z, squares.w));
    vec4 q = vec4(differences, squares.w);
    q = squares.x == largest ? vec4(squares.x, sums.z, sums.y, differences.x) : q;
    q = squares.y == largest ? vec4(sums.z, squares.y, sums.x, differences.y) : q;
    q = squares.z == largest ? vec4(sums.y, sums.x, squares.z, differences.z) : q;
    return normalize(q);
}

void sinew_private_add_dual(inout SinewBlend blend, mat3x4 m, float weight) {
    mat4x3 columns = transpose(m);
    vec3 x = sinew_private_unit(columns[0], vec3(1, 0, 0));
    vec3 spare = normalize(cross(x, abs(x.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0)));
    vec3 z = sinew_private_unit(cross(x, columns[1]), spare);
    vec3 y = cross(z, x);
    vec4 rotation = sinew_private_quaternion(x, y, z);
    vec3 moved = vec4(blend.pivot, 1.0) * m;
    if (blend.weight == 0.0) {
        blend.leading = rotation;
        blend.origin = moved;
    }
    vec4 share = rotation * (dot(rotation, blend.leading) < 0.0 ? -weight : weight);
    blend.real += share;
    blend.dual += sinew_private_product(vec4(moved - blend.origin, 0.0), share);
    blend.sum += mat3x4(m * x, m * y, m * z) * weight;
}

// `method` is the part's `skinning`. A constant lets the compiler drop the others.
SinewBlend sinew_begin(int method, vec3 position) {
    vec3 pivot = method == SINEW_SKINNING_MAYA_DUAL_QUATERNION ? vec3(0) : position;
    return SinewBlend(method, 0.0, mat3x4(0), pivot, vec3(0), vec4(0), vec4(0), vec4(0));
}

// Call it for each of the vertex's sets of influences, in order. If you leave later ones out, the rest make up for them.
void sinew_add(inout SinewBlend blend, uvec4 joints, vec4 weights) {
    for (int i = 0; i < 4; i++) {
        if (blend.method == SINEW_SKINNING_LINEAR) {
            blend.sum += sinew_joint(joints[i]) * weights[i];
        } else {
            sinew_private_add_dual(blend, sinew_joint(joints[i]), weights[i]);
        }
        blend.weight += weights[i];
    }
}

// The matrix that takes the vertex to model space.
mat3x4 sinew_finish(SinewBlend blend) {
    mat3x4 sum = blend.sum / blend.weight;
    if (blend.method == SINEW_SKINNING_LINEAR) {
        return sum;
    }
    vec3 shift = sinew_private_product(blend.dual, vec4(-blend.real.xyz, blend.real.w)).xyz / dot(blend.real, blend.real);
    vec4 q = normalize(blend.real);
    mat4x3 stretch = transpose(sum);
    mat3 axes = mat3(sinew_private_turned(q, stretch[0]), sinew_private_turned(q, stretch[1]), sinew_private_turned(q, stretch[2]));
    return transpose(mat4x3(axes[0], axes[1], axes[2], blend.origin + shift - axes * blend.pivot));
}

vec3 sinew_position(mat3x4 m, vec3 position) {
    return vec4(position, 1.0) * m;
}

// Of unit length. The cofactors are the inverse transpose times the determinant, and need no division.
vec3 sinew_normal(mat3x4 m, vec3 normal) {
    mat3 cofactors = mat3(cross(m[1].xyz, m[2].xyz), cross(m[2].xyz, m[0].xyz), cross(m[0].xyz, m[1].xyz));
    return sinew_private_unit(normal * cofactors * (dot(m[0].xyz, cofactors[0]) < 0.0 ? -1.0 : 1.0), vec3(0, 1, 0));
}

// Of unit length, with the bitangent's side in w.
vec4 sinew_tangent(mat3x4 m, vec4 tangent) {
    float side = dot(m[0].xyz, cross(m[1].xyz, m[2].xyz)) < 0.0 ? -1.0 : 1.0;
    return vec4(sinew_private_unit(vec4(tangent.xyz, 0.0) * m, vec3(1, 0, 0)), tangent.w * side);
}
