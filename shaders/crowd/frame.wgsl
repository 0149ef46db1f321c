// What all of a GPU crowd's passes share. Together they fill the buffers that `skinning.wgsl` reads.
// Nothing in them branches on a uniform alone; `docs/architecture.md` says why.

const LEVELS = 4u;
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
    // The most that a level's error may be, as a share of `shrink`.
    errors: vec4f,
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

fn relative(placement: mat3x4f, origin: vec3f) -> mat3x4f {
    let w = vec4f(0.0, 0.0, 0.0, 1.0);
    return mat3x4f(placement[0] - w * origin.x, placement[1] - w * origin.y, placement[2] - w * origin.z);
}

// The level of detail, or `NONE` out of view. `View::level` in Rust does the same.
fn level_of(placement: mat3x4f) -> u32 {
    let center = vec4f(vec4f(frame.sphere.xyz, 1.0) * placement, 1.0);
    let squares = placement[0] * placement[0] + placement[1] * placement[1] + placement[2] * placement[2];
    let scale = sqrt(max(squares.x, max(squares.y, squares.z)));
    for (var plane = 0; plane < 6; plane++) {
        if dot(frame.planes[plane], center) < -frame.sphere.w * scale {
            return NONE;
        }
    }
    let allowed = frame.errors * scale <= vec4f(dot(frame.shrink, center));
    return u32(allowed.y) + u32(allowed.z) + u32(allowed.w);
}
