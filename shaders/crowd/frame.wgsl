// What all of the passes that pose characters share. Together they fill the buffers that `skinning.wgsl` reads.
// Nothing in them branches on a uniform alone; `docs/architecture.md` says why.

const LEVELS = 6u;
const NONE = 0xffffffffu;
const CHARACTER_WORDS = 7u;

struct Frame {
    planes: array<vec4f, 6>,
    // The middle of the sphere that holds a character, and its radius.
    sphere: vec4f,
    origin: vec3f,
    count: u32,
    previous_origin: vec3f,
    capacity: u32,
    // A length at a point covers `length / dot(shrink, vec4f(point, 1))` of the picture.
    shrink: vec4f,
    // The spans from which a character is drawn at each level after the first, and from which it is far.
    level_spans: vec4f,
    last_level_span: f32,
    far_span: f32,
    far_interval: u32,
    // Counts the frames.
    number: u32,
    // The clock's low and high 32 bits.
    tick: vec2u,
    tick_fraction: f32,
    palette_length: u32,
    // A list holds the instances of one group of parts at one level of detail, and has room for
    // `capacity`. The blended groups come last.
    list_count: u32,
    first_blended_list: u32,
    draw_count: u32,
    // Where the morph weights start in the records, counted in weights.
    first_morph: u32,
}

@group(0) @binding(0) var<uniform> frame: Frame;

// `src/gpu/skinner/records.rs` has the layout.
struct Records {
    characters: u32,
    morphs: u32,
    words: array<vec4u>,
}

// By rows, as all matrices here.
fn matrix_of(t: vec3f, q: vec4f, s: vec3f) -> mat3x4f {
    let d = q.xyz * 2.0;
    return mat3x4f(
        vec4f(vec3f(1.0 - q.y * d.y - q.z * d.z, q.x * d.y - q.w * d.z, q.x * d.z + q.w * d.y) * s, t.x),
        vec4f(vec3f(q.x * d.y + q.w * d.z, 1.0 - q.x * d.x - q.z * d.z, q.y * d.z - q.w * d.x) * s, t.y),
        vec4f(vec3f(q.x * d.z - q.w * d.y, q.y * d.z + q.w * d.x, 1.0 - q.x * d.x - q.y * d.y) * s, t.z),
    );
}

fn relative(placement: mat3x4f, origin: vec3f) -> mat3x4f {
    let w = vec4f(0.0, 0.0, 0.0, 1.0);
    return mat3x4f(placement[0] - w * origin.x, placement[1] - w * origin.y, placement[2] - w * origin.z);
}

// The word in which culling tells posing where a character's palette goes, or `NONE`. It also remembers
// the last frame that had the character in view, and its serial.
fn state_of(character: u32) -> u32 {
    return frame.list_count * frame.capacity + character;
}

// How much the picture's height spans at a character, in model units, or -1 out of view.
// `View::span_at` in Rust does the same.
fn span_at(placement: mat3x4f) -> f32 {
    let center = vec4f(vec4f(frame.sphere.xyz, 1.0) * placement, 1.0);
    let squares = placement[0] * placement[0] + placement[1] * placement[1] + placement[2] * placement[2];
    let scale = sqrt(max(squares.x, max(squares.y, squares.z)));
    for (var plane = 0; plane < 6; plane++) {
        if dot(frame.planes[plane], center) < -frame.sphere.w * scale {
            return -1.0;
        }
    }
    return max(dot(frame.shrink, center), 0.0) / max(scale, 1e-20);
}

fn level_at(span: f32) -> u32 {
    return dot(vec4u(vec4f(span) >= frame.level_spans), vec4u(1u)) + u32(span >= frame.last_level_span);
}
