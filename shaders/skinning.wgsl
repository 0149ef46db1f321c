// Morphing and skinning, for any vertex or compute shader. `src/mesh/skinning.rs` computes the same.
// Whoever includes this defines `SINEW_GROUP`. Names that start with `sinew_private_` may change.

struct SinewVertex {
    position: vec3f,
    // Of unit length; zero if the mesh has none.
    normal: vec3f,
    // Of unit length, with the bitangent's side in w; zero if the mesh has none.
    tangent: vec4f,
    uv0: vec2f,
    uv1: vec2f,
    color: vec4f,
}

struct SinewInfluences {
    joints: vec4u,
    weights: vec4f,
}

struct sinew_private_Character {
    placement: mat3x4f,
    palette: u32,
}

// One part of one character.
struct sinew_private_Instance {
    character: u32,
    first_morph: u32,
    morph_count: u32,
}

struct sinew_private_Morph {
    index: u32,
    weight: f32,
}

// Where the part's data starts. An optional list that starts at 0 is absent.
struct sinew_private_Part {
    palette: u32,
    vertex_count: u32,
    influence_sets: u32,
    influences: u32,
    tangents: u32,
    colors: u32,
    second_uvs: u32,
    morph_index: u32,
    delta_stride: u32,
}

@group(SINEW_GROUP) @binding(0) var<uniform> sinew_private_part: sinew_private_Part;
@group(SINEW_GROUP) @binding(1) var<storage, read> sinew_private_mesh: array<vec4u>;
@group(SINEW_GROUP) @binding(2) var<storage, read> sinew_private_palettes: array<mat3x4f>;
@group(SINEW_GROUP) @binding(3) var<storage, read> sinew_private_characters: array<sinew_private_Character>;
@group(SINEW_GROUP) @binding(4) var<storage, read> sinew_private_instances: array<sinew_private_Instance>;
@group(SINEW_GROUP) @binding(5) var<storage, read> sinew_private_morphs: array<sinew_private_Morph>;

fn sinew_private_read(at: u32) -> vec4f {
    return bitcast<vec4f>(sinew_private_mesh[at]);
}

// The vertex as it was uploaded.
fn sinew_bind_pose(vertex: u32) -> SinewVertex {
    let part = sinew_private_part;
    let first = sinew_private_read(2u * vertex);
    let second = sinew_private_read(2u * vertex + 1u);
    var v = SinewVertex(first.xyz, second.xyz, vec4f(0.0), vec2f(first.w, second.w), vec2f(0.0), vec4f(1.0));
    if part.tangents != 0u {
        v.tangent = sinew_private_read(part.tangents + vertex);
    }
    if part.colors != 0u {
        v.color = sinew_private_read(part.colors + vertex);
    }
    if part.second_uvs != 0u {
        v.uv1 = sinew_private_read(part.second_uvs + vertex).xy;
    }
    return v;
}

// How many sets of four influences each vertex has; 0 for a rigid mesh.
fn sinew_influence_sets() -> u32 {
    return sinew_private_part.influence_sets;
}

// One set of a vertex's influences, heaviest first. Joints are indices into the part's skin.
fn sinew_influences(vertex: u32, set_index: u32) -> SinewInfluences {
    let at = sinew_private_part.influences + 2u * (set_index * sinew_private_part.vertex_count + vertex);
    return SinewInfluences(sinew_private_mesh[at], sinew_private_read(at + 1u));
}

// Where a target's delta for a vertex is, or 0 if it has none. The index has an entry per target
// and 64 vertices: a bit for each that moves, and the place of the first one's delta.
fn sinew_private_find_delta(vertex: u32, morph_target: u32) -> u32 {
    let part = sinew_private_part;
    let entry = sinew_private_mesh[part.morph_index + morph_target * ((part.vertex_count + 63u) / 64u) + vertex / 64u];
    let upper = (vertex & 32u) != 0u;
    let bits = select(entry.x, entry.y, upper);
    let bit = 1u << (vertex & 31u);
    let before = countOneBits(bits & (bit - 1u)) + select(0u, countOneBits(entry.x), upper);
    return select(0u, entry.z + before * part.delta_stride, (bits & bit) != 0u);
}

fn sinew_private_morphed(vertex: u32, first_morph: u32, morph_count: u32) -> SinewVertex {
    var v = sinew_bind_pose(vertex);
    for (var i = 0u; i < morph_count; i++) {
        let morph = sinew_private_morphs[first_morph + i];
        let at = sinew_private_find_delta(vertex, morph.index);
        if at == 0u {
            continue;
        }
        v.position += morph.weight * sinew_private_read(at).xyz;
        if sinew_private_part.delta_stride > 1u {
            v.normal += morph.weight * sinew_private_read(at + 1u).xyz;
        }
        if sinew_private_part.delta_stride > 2u {
            v.tangent += morph.weight * sinew_private_read(at + 2u);
        }
    }
    return v;
}

fn sinew_private_blend_four(palette: u32, four: SinewInfluences) -> mat3x4f {
    let at = four.joints + palette;
    return sinew_private_palettes[at.x] * four.weights.x + sinew_private_palettes[at.y] * four.weights.y
        + sinew_private_palettes[at.z] * four.weights.z + sinew_private_palettes[at.w] * four.weights.w;
}

fn sinew_private_blend(vertex: u32, palette: u32) -> mat3x4f {
    if sinew_influence_sets() == 0u {
        return sinew_private_palettes[palette];
    }
    var sum = sinew_private_blend_four(palette, sinew_influences(vertex, 0u));
    for (var i = 1u; i < sinew_influence_sets(); i++) {
        sum += sinew_private_blend_four(palette, sinew_influences(vertex, i));
    }
    return sum;
}

fn sinew_private_unit(v: vec3f, fallback: vec3f) -> vec3f {
    let largest = max(abs(v.x), max(abs(v.y), abs(v.z)));
    if largest > 1e-36 {
        return normalize(v / largest);
    }
    return fallback;
}

// Applies an affine matrix, given by rows.
fn sinew_transform(vertex: SinewVertex, m: mat3x4f) -> SinewVertex {
    var v = vertex;
    v.position = vec4f(v.position, 1.0) * m;
    // The cofactors are the inverse transpose times the determinant, and need no division.
    let cofactors = mat3x3f(cross(m[1].xyz, m[2].xyz), cross(m[2].xyz, m[0].xyz), cross(m[0].xyz, m[1].xyz));
    let side = select(1.0, -1.0, dot(m[0].xyz, cofactors[0]) < 0.0);
    if any(v.normal != vec3f(0.0)) {
        v.normal = sinew_private_unit(v.normal * cofactors * side, vec3f(0.0, 1.0, 0.0));
    }
    if v.tangent.w != 0.0 {
        v.tangent = vec4f(sinew_private_unit(vec4f(v.tangent.xyz, 0.0) * m, vec3f(1.0, 0.0, 0.0)), v.tangent.w * side);
    }
    return v;
}

// The vertex morphed and skinned, in model space.
fn sinew_skinned(vertex: u32, instance_index: u32) -> SinewVertex {
    let instance = sinew_private_instances[instance_index];
    let palette = sinew_private_characters[instance.character].palette + sinew_private_part.palette;
    let morphed = sinew_private_morphed(vertex, instance.first_morph, instance.morph_count);
    return sinew_transform(morphed, sinew_private_blend(vertex, palette));
}

// The character's placement, relative to the frame's origin.
fn sinew_placement(instance_index: u32) -> mat3x4f {
    return sinew_private_characters[sinew_private_instances[instance_index].character].placement;
}

// The vertex morphed, skinned and placed, relative to the frame's origin.
fn sinew_vertex(vertex: u32, instance_index: u32) -> SinewVertex {
    return sinew_transform(sinew_skinned(vertex, instance_index), sinew_placement(instance_index));
}
