// Culls, samples, cross-fades and composes a crowd, one character to an invocation. It fills the
// buffers that `skinning.wgsl` reads. Whoever includes this defines `STACK` and `LEVELS`.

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
    tick: u32,
    tick_fraction: f32,
    // Places and sizes in `rig`.
    steps: u32,
    step_count: u32,
    channels: u32,
    channels_per_clip: u32,
    targets: u32,
    weight_count: u32,
    palette_length: u32,
    draws_per_level: u32,
}

// A phase is a share of 2^32, so looping is exact however long it has played.
struct Playback {
    clip: u32,
    repeat: u32,
    phase: u32,
    phase_per_tick: i32,
    start: u32,
}

struct Member {
    placement: mat3x4f,
    current: Playback,
    fading: Playback,
    fade_ticks: f32,
}

struct Character {
    placement: mat3x4f,
    previous_placement: mat3x4f,
    palette: u32,
    previous_palette: u32,
    user_data: u32,
}

struct Instance {
    character: u32,
    morphs: array<u32, 4>,
}

struct Morph {
    index: u32,
    weight: f32,
}

struct IndirectDraw {
    index_count: u32,
    instance_count: u32,
    rest: array<u32, 3>,
}

struct Draws {
    counts: array<atomic<u32>, LEVELS>,
    draws: array<IndirectDraw>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> rig: array<vec4u>;
@group(0) @binding(2) var<storage, read> members: array<Member>;
@group(0) @binding(3) var<storage, read_write> palettes: array<mat3x4f>;
@group(0) @binding(4) var<storage, read_write> characters: array<Character>;
@group(0) @binding(5) var<storage, read_write> instances: array<Instance>;
@group(0) @binding(6) var<storage, read_write> morphs: array<Morph>;
@group(0) @binding(7) var<storage, read_write> indirect: Draws;

const ONCE = 1u;
const PING_PONG = 2u;
const STEP = 1u;
const CUBIC = 2u;
const NONE = 0xffffffffu;
const TURN = 4294967296.0;

fn floats(at: u32) -> vec4f {
    return bitcast<vec4f>(rig[at]);
}

fn key_time(times: u32, key: u32) -> f32 {
    return floats(times + key / 4u)[key % 4u];
}

fn ticks_since(start: u32) -> f32 {
    return f32(frame.tick - start) + frame.tick_fraction;
}

// A clip at one time.
struct Moment {
    channels: u32,
    time: f32,
}

fn moment(playback: Playback) -> Moment {
    let rate = f32(playback.phase_per_tick) / TURN;
    let wrapped = playback.phase + bitcast<u32>(playback.phase_per_tick) * (frame.tick - playback.start);
    var phase = fract(f32(wrapped) / TURN + rate * frame.tick_fraction);
    if playback.repeat == ONCE {
        phase = saturate(f32(playback.phase) / TURN + rate * ticks_since(playback.start));
    } else if playback.repeat == PING_PONG {
        phase = 1.0 - abs(1.0 - 2.0 * phase);
    }
    // A clip's table starts with its length.
    let table = frame.channels + playback.clip * frame.channels_per_clip;
    return Moment(table + 1u, phase * floats(table).x);
}

// A channel is its times' place, its values' place, its key count and its interpolation.
fn sample(at: Moment, index: u32, is_rotation: bool) -> vec4f {
    let channel = rig[at.channels + index];
    if channel.z == 1u {
        return floats(channel.y);
    }
    let last = channel.z - 1u;
    let first_time = key_time(channel.x, 0u);
    let last_time = key_time(channel.x, last);
    let stride = select(1u, 3u, channel.w == CUBIC);
    if at.time < first_time || at.time >= last_time {
        return floats(channel.y + select(0u, last, at.time >= last_time) * stride + stride / 2u);
    }
    // Evenly spaced keys need no search.
    var key = min(u32((at.time - first_time) / (last_time - first_time) * f32(last)), last - 1u);
    if at.time < key_time(channel.x, key) || at.time >= key_time(channel.x, key + 1u) {
        key = 0u;
        for (var step = 1u << firstLeadingBit(last); step > 0u; step >>= 1u) {
            if key + step < last && key_time(channel.x, key + step) <= at.time {
                key += step;
            }
        }
    }
    let seconds = key_time(channel.x, key + 1u) - key_time(channel.x, key);
    let t = select((at.time - key_time(channel.x, key)) / seconds, 0.0, channel.w == STEP);
    let place = channel.y + key * stride + stride / 2u;
    let start = floats(place);
    let end = floats(place + stride);
    if channel.w == CUBIC {
        let slopes = (floats(place + 1u) * (1.0 - t) - floats(place + 2u) * t) * seconds * t * (1.0 - t);
        return mix(start, end, t * t * (3.0 - 2.0 * t)) + slopes;
    }
    if is_rotation {
        return slerp(start, end, t);
    }
    return mix(start, end, t);
}

// Halves the arc until a straight line serves, since WGSL's `sin` may be off by 5e-4.
fn slerp(start: vec4f, end: vec4f, amount: f32) -> vec4f {
    var a = start;
    var b = end;
    var t = amount;
    for (var halvings = 0; halvings < 5 && dot(a, b) < 0.998; halvings++) {
        let middle = normalize(a + b);
        a = select(a, middle, t >= 0.5);
        b = select(middle, b, t >= 0.5);
        t = 2.0 * t - select(0.0, 1.0, t >= 0.5);
    }
    return mix(a, b, t);
}

// What a character shows: `weight` of `current`, over `fading`.
struct Mix {
    current: Moment,
    fading: Moment,
    weight: f32,
}

fn value(shown: Mix, channel: u32) -> vec4f {
    let current = sample(shown.current, channel, false);
    if shown.weight == 1.0 {
        return current;
    }
    return mix(sample(shown.fading, channel, false), current, shown.weight);
}

fn rotation(shown: Mix, channel: u32) -> vec4f {
    let current = normalize(sample(shown.current, channel, true));
    if shown.weight == 1.0 {
        return current;
    }
    let fading = normalize(sample(shown.fading, channel, true));
    return normalize(mix(fading, select(current, -current, dot(fading, current) < 0.0), shown.weight));
}

// By rows, as all matrices here.
fn local_matrix(shown: Mix, node: u32) -> mat3x4f {
    let t = value(shown, 3u * node);
    let q = rotation(shown, 3u * node + 1u);
    let s = value(shown, 3u * node + 2u).xyz;
    let d = q.xyz * 2.0;
    return mat3x4f(
        vec4f(vec3f(1.0 - q.y * d.y - q.z * d.z, q.x * d.y - q.w * d.z, q.x * d.z + q.w * d.y) * s, t.x),
        vec4f(vec3f(q.x * d.y + q.w * d.z, 1.0 - q.x * d.x - q.z * d.z, q.y * d.z - q.w * d.x) * s, t.y),
        vec4f(vec3f(q.x * d.z - q.w * d.y, q.y * d.z + q.w * d.x, 1.0 - q.x * d.x - q.y * d.y) * s, t.z),
    );
}

fn times(left: mat3x4f, right: mat3x4f) -> mat3x4f {
    return mat4x4f(right[0], right[1], right[2], vec4f(0.0, 0.0, 0.0, 1.0)) * left;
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

@compute @workgroup_size(64)
fn pose(@builtin(global_invocation_id) id: vec3u) {
    let index = id.x;
    if index >= frame.count {
        return;
    }
    let member = members[index];
    let placement = relative(member.placement, frame.origin);
    let level = level_of(placement);
    if level == NONE {
        return;
    }
    let palette = index * frame.palette_length;
    let first_morph = index * frame.weight_count;
    characters[index] = Character(placement, relative(member.placement, frame.previous_origin), palette, palette, 0u);
    instances[level * frame.capacity + atomicAdd(&indirect.counts[level], 1u)] = Instance(index, array(first_morph, 0u, first_morph, 0u));

    var shown = Mix(moment(member.current), moment(member.fading), 1.0);
    if ticks_since(member.current.start) < member.fade_ticks {
        shown.weight = smoothstep(0.0, member.fade_ticks, ticks_since(member.current.start));
    }
    for (var weight = 0u; weight < frame.weight_count; weight++) {
        morphs[first_morph + weight] = Morph(rig[frame.targets + weight].x, value(shown, 3u * frame.step_count + weight).x);
    }

    // A step is its parent's place in the stack, its own, and its joint count. Each joint follows
    // as its place in the palette and its offset.
    var stack: array<mat3x4f, STACK>;
    var at = frame.steps;
    for (var node = 0u; node < frame.step_count; node++) {
        let step = rig[at];
        at++;
        var model = local_matrix(shown, node);
        if step.x != NONE {
            model = times(stack[step.x], model);
        }
        stack[step.y] = model;
        for (var joint = 0u; joint < step.z; joint++) {
            palettes[palette + rig[at].x] = times(model, mat3x4f(floats(at + 1u), floats(at + 2u), floats(at + 3u)));
            at += 4u;
        }
    }
}

@compute @workgroup_size(64)
fn count(@builtin(global_invocation_id) id: vec3u) {
    if id.x < LEVELS * frame.draws_per_level {
        indirect.draws[id.x].instance_count = atomicLoad(&indirect.counts[id.x / frame.draws_per_level]);
    }
}
