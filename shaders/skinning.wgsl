// Morphing and skinning, for any vertex or compute shader. `src/mesh/skinning.rs` computes the same.
// `src/gpu/skinner/wgsl.rs` puts `SINEW_GROUP` and the other capitalised names before this. Names
// that start with `sinew_private_` may change.
//
// Nothing here branches on a uniform alone; `docs/architecture.md` says why.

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

// The draw's own offsets. A crowd's parts share their instances, and add the last three to them.
struct sinew_private_Part {
    palette: u32,
    first_instance: u32,
    first_morph: u32,
    morph_count: u32,
}

// Places count `words`. An optional list that starts at 0 is absent.
struct sinew_private_Mesh {
    vertex_count: u32,
    influence_sets: u32,
    influences: u32,
    dual_quaternion: u32,
    tangents: u32,
    colors: u32,
    second_uvs: u32,
    morph_index: u32,
    delta_stride: u32,
    joint_table: u32,
    joint_count: u32,
    hides_colors: u32,
    words: array<vec4u>,
}

// `src/gpu/skinner/records.rs` has the layout.
struct sinew_private_Records {
    characters: u32,
    morphs: u32,
    words: array<vec4u>,
}

@group(SINEW_GROUP) @binding(0) var<uniform> sinew_private_part: sinew_private_Part;
@group(SINEW_GROUP) @binding(1) var<storage, read> sinew_private_mesh: sinew_private_Mesh;
@group(SINEW_GROUP) @binding(2) var<storage, read> sinew_private_palettes: array<mat3x4f>;
@group(SINEW_GROUP) @binding(3) var<storage, read> sinew_private_records: sinew_private_Records;

// A run of the frame's morph weights.
struct sinew_private_Run {
    first: u32,
    count: u32,
}

// One part of one character.
struct sinew_private_Instance {
    // The place of the character's record.
    character: u32,
    morphs: sinew_private_Run,
    previous_morphs: sinew_private_Run,
    tint: vec3f,
}

fn sinew_private_instance(instance_index: u32) -> sinew_private_Instance {
    let word = sinew_private_records.words[sinew_private_part.first_instance + instance_index];
    let counts = vec2u(word.z & 0xffffu, word.z >> 16u);
    let previous = select(vec2u(word.y + counts.x, counts.y), vec2u(word.y, counts.x), counts.y == 0xffffu);
    let roots = vec3f((vec3u(word.w, word.w >> 10u, word.w >> 20u) & vec3u(1023u)) ^ vec3u(512u)) / 512.0;
    return sinew_private_Instance(
        sinew_private_records.characters + 7u * word.x,
        sinew_private_Run(word.y, counts.x),
        sinew_private_Run(previous.x, previous.y),
        roots * roots,
    );
}

fn sinew_private_matrix(at: u32) -> mat3x4f {
    return mat3x4f(
        bitcast<vec4f>(sinew_private_records.words[at]),
        bitcast<vec4f>(sinew_private_records.words[at + 1u]),
        bitcast<vec4f>(sinew_private_records.words[at + 2u]),
    );
}

struct sinew_private_Character {
    palette: u32,
    previous_palette: u32,
    user_data: u32,
}

fn sinew_private_character(instance: sinew_private_Instance) -> sinew_private_Character {
    let word = sinew_private_records.words[instance.character + 6u];
    return sinew_private_Character(word.x, word.y, word.z);
}

struct sinew_private_Morph {
    index: u32,
    weight: f32,
}

fn sinew_private_morph(at: u32) -> sinew_private_Morph {
    let word = sinew_private_records.words[sinew_private_records.morphs + at / 2u];
    let half = select(word.xy, word.zw, (at & 1u) != 0u);
    return sinew_private_Morph(half.x, bitcast<f32>(half.y));
}

fn sinew_private_read(at: u32) -> vec4f {
    return bitcast<vec4f>(sinew_private_mesh.words[at]);
}

// The vertex as it was uploaded.
fn sinew_bind_pose(vertex: u32) -> SinewVertex {
    let first = sinew_private_read(2u * vertex);
    let second = sinew_private_read(2u * vertex + 1u);
    var v = SinewVertex(first.xyz, second.xyz, vec4f(0.0), vec2f(first.w, second.w), vec2f(0.0), vec4f(1.0));
    if sinew_private_mesh.tangents != 0u {
        v.tangent = sinew_private_read(sinew_private_mesh.tangents + vertex);
    }
    if sinew_private_mesh.colors != 0u {
        v.color = sinew_private_read(sinew_private_mesh.colors + vertex);
    }
    if sinew_private_mesh.second_uvs != 0u {
        v.uv1 = sinew_private_read(sinew_private_mesh.second_uvs + vertex).xy;
    }
    return v;
}

// How many sets of four influences each vertex has; 0 for a rigid mesh.
fn sinew_influence_sets() -> u32 {
    return sinew_private_mesh.influence_sets;
}

// As `sinew_influences`, but the joints are places in the part's run of the palette.
fn sinew_private_influences(vertex: u32, set_index: u32) -> SinewInfluences {
    let at = sinew_private_mesh.influences + 2u * (set_index * sinew_private_mesh.vertex_count + vertex);
    return SinewInfluences(sinew_private_mesh.words[at], sinew_private_read(at + 1u));
}

// The skin's joint for a place in the palette. The table has a word for each, by rising place.
fn sinew_private_skin_joint(place: u32) -> u32 {
    var first = sinew_private_mesh.joint_table;
    for (var count = sinew_private_mesh.joint_count; count > 1u; count -= count / 2u) {
        if sinew_private_mesh.words[first + count / 2u].x <= place {
            first += count / 2u;
        }
    }
    return sinew_private_mesh.words[first].y;
}

// One set of a vertex's influences, heaviest first. Joints are indices into the part's skin.
fn sinew_influences(vertex: u32, set_index: u32) -> SinewInfluences {
    let four = sinew_private_influences(vertex, set_index);
    let joints = vec4u(
        sinew_private_skin_joint(four.joints.x),
        sinew_private_skin_joint(four.joints.y),
        sinew_private_skin_joint(four.joints.z),
        sinew_private_skin_joint(four.joints.w),
    );
    return SinewInfluences(joints, four.weights);
}

// Where a target's delta for a vertex is, or 0 if it has none. The index has an entry per target
// and 64 vertices: a bit for each that moves, and the place of the first one's delta.
fn sinew_private_find_delta(vertex: u32, morph_target: u32) -> u32 {
    let entries_per_target = (sinew_private_mesh.vertex_count + 63u) / 64u;
    let entry = sinew_private_mesh.words[sinew_private_mesh.morph_index + morph_target * entries_per_target + vertex / 64u];
    let upper = (vertex & 32u) != 0u;
    let bits = select(entry.x, entry.y, upper);
    let bit = 1u << (vertex & 31u);
    let before = countOneBits(bits & (bit - 1u)) + select(0u, countOneBits(entry.x), upper);
    return select(0u, entry.z + before * sinew_private_mesh.delta_stride, (bits & bit) != 0u);
}

fn sinew_private_morphed(vertex: u32, run: sinew_private_Run) -> SinewVertex {
    var v = sinew_bind_pose(vertex);
    if !sinew_private_MORPHS {
        return v;
    }
    for (var i = 0u; i < run.count + sinew_private_part.morph_count; i++) {
        let morph = sinew_private_morph(run.first + sinew_private_part.first_morph + i);
        if morph.weight == 0.0 {
            continue;
        }
        let at = sinew_private_find_delta(vertex, morph.index);
        if at == 0u {
            continue;
        }
        v.position += morph.weight * sinew_private_read(at).xyz;
        if sinew_private_mesh.delta_stride > 1u {
            v.normal += morph.weight * sinew_private_read(at + 1u).xyz;
        }
        if sinew_private_mesh.delta_stride > 2u {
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

fn sinew_private_blend(vertex: u32, position: vec3f, palette: u32) -> mat3x4f {
    if sinew_influence_sets() == 0u {
        return sinew_private_palettes[palette];
    }
    if sinew_private_DUAL_QUATERNIONS {
        if !sinew_private_LINEAR || sinew_private_mesh.dual_quaternion != 0u {
            let is_mayas = sinew_private_mesh.dual_quaternion == 2u;
            return sinew_private_blend_dual(vertex, select(position, vec3f(0.0), is_mayas), palette);
        }
    }
    var sum = sinew_private_blend_four(palette, sinew_private_influences(vertex, 0u));
    for (var i = 1u; i < sinew_influence_sets(); i++) {
        sum += sinew_private_blend_four(palette, sinew_private_influences(vertex, i));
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

fn sinew_private_product(a: vec4f, b: vec4f) -> vec4f {
    return vec4f(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

fn sinew_private_turned(q: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

// Each candidate is the quaternion times one of its components; the longest is the most exact.
fn sinew_private_quaternion(m: mat3x3f) -> vec4f {
    let sums = vec3f(m[1].z + m[2].y, m[2].x + m[0].z, m[0].y + m[1].x);
    let differences = vec3f(m[1].z - m[2].y, m[2].x - m[0].z, m[0].y - m[1].x);
    let trace = m[0].x + m[1].y + m[2].z;
    let squares = vec4f(1.0 - trace + 2.0 * vec3f(m[0].x, m[1].y, m[2].z), 1.0 + trace);
    let largest = max(max(squares.x, squares.y), max(squares.z, squares.w));
    var q = vec4f(differences, squares.w);
    q = select(q, vec4f(squares.x, sums.z, sums.y, differences.x), squares.x == largest);
    q = select(q, vec4f(sums.z, squares.y, sums.x, differences.y), squares.y == largest);
    q = select(q, vec4f(sums.y, sums.x, squares.z, differences.z), squares.z == largest);
    return normalize(q);
}

// `src/mesh/dual_quaternion.rs` explains the method.
fn sinew_private_blend_dual(vertex: u32, position: vec3f, palette: u32) -> mat3x4f {
    var real = vec4f(0.0);
    var dual = vec4f(0.0);
    var stretch = mat3x3f();
    var leading = vec4f(0.0);
    var origin = vec3f(0.0);
    for (var i = 0u; i < 4u * sinew_influence_sets(); i++) {
        let four = sinew_private_influences(vertex, i / 4u);
        let weight = four.weights[i % 4u];
        if weight == 0.0 {
            break;
        }
        let m = sinew_private_palettes[palette + four.joints[i % 4u]];
        let linear = transpose(mat3x3f(m[0].xyz, m[1].xyz, m[2].xyz));
        let x = sinew_private_unit(linear[0], vec3f(1.0, 0.0, 0.0));
        let spare = normalize(cross(x, select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), abs(x.y) < 0.9)));
        let z = sinew_private_unit(cross(x, linear[1]), spare);
        let axes = mat3x3f(x, cross(z, x), z);
        let rotation = sinew_private_quaternion(axes);
        let moved = vec4f(position, 1.0) * m;
        leading = select(leading, rotation, i == 0u);
        origin = select(origin, moved, i == 0u);
        let share = rotation * select(weight, -weight, dot(rotation, leading) < 0.0);
        real += share;
        dual += sinew_private_product(vec4f(moved - origin, 0.0), share);
        stretch += transpose(axes) * linear * weight;
    }
    let shift = sinew_private_product(dual, vec4f(-real.xyz, real.w)).xyz / dot(real, real);
    let q = normalize(real);
    let linear = mat3x3f(sinew_private_turned(q, stretch[0]), sinew_private_turned(q, stretch[1]), sinew_private_turned(q, stretch[2]));
    return transpose(mat4x3f(linear[0], linear[1], linear[2], origin + shift - linear * position));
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

// The vertex morphed, skinned and tinted, in model space.
fn sinew_skinned(vertex: u32, instance_index: u32) -> SinewVertex {
    let instance = sinew_private_instance(instance_index);
    let character = sinew_private_character(instance);
    let palette = character.palette + sinew_private_part.palette;
    var morphed = sinew_private_morphed(vertex, instance.morphs);
    morphed.color = select(morphed.color, vec4f(1.0), sinew_private_mesh.hides_colors != 0u) * vec4f(instance.tint, 1.0);
    return sinew_transform(morphed, sinew_private_blend(vertex, morphed.position, palette));
}

// The character's placement, relative to the frame's origin.
fn sinew_placement(instance_index: u32) -> mat3x4f {
    return sinew_private_matrix(sinew_private_instance(instance_index).character);
}

// What the game gave as `Instance::user_data`, or to a crowd's `set_user_data`.
fn sinew_user_data(instance_index: u32) -> u32 {
    return sinew_private_character(sinew_private_instance(instance_index)).user_data;
}

// Where the vertex was in the last frame, relative to that frame's origin. For a character that is
// new, has no id or was teleported, it is where the vertex is now.
fn sinew_previous_position(vertex: u32, instance_index: u32) -> vec3f {
    let instance = sinew_private_instance(instance_index);
    let palette = sinew_private_character(instance).previous_palette + sinew_private_part.palette;
    let morphed = sinew_private_morphed(vertex, instance.previous_morphs).position;
    let skinned = vec4f(morphed, 1.0) * sinew_private_blend(vertex, morphed, palette);
    return vec4f(skinned, 1.0) * sinew_private_matrix(instance.character + 3u);
}

// The vertex morphed, skinned and placed, relative to the frame's origin.
fn sinew_vertex(vertex: u32, instance_index: u32) -> SinewVertex {
    return sinew_transform(sinew_skinned(vertex, instance_index), sinew_placement(instance_index));
}
