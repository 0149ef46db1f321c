// The values of clips' channels. `src/gpu/crowd/posing/skeleton.rs` packs the rig, and `tables.rs` beside it the keys.

// Places count `words`.
struct Rig {
    step_count: u32,
    targets: u32,
    weight_count: u32,
    switches: u32,
    groups: u32,
    group_count: u32,
    tables: u32,
    table_length: u32,
    masks: u32,
    mask_length: u32,
    words: array<vec4u>,
}

@group(0) @binding(1) var<storage, read> rig: Rig;

// Whether any clip has a spline, and whether any is compressed.
override SPLINES = true;
override PACKED_KEYS = true;

const STEP = 1u;
const CUBIC = 2u;
const IS_PACKED = 4u;
const IS_KEYED = 8u;

fn floats(at: u32) -> vec4f {
    return bitcast<vec4f>(rig.words[at]);
}

// Of a list that has four to a word.
fn item(list: u32, index: u32) -> u32 {
    return rig.words[list + index / 4u][index % 4u];
}

fn number(list: u32, index: u32) -> f32 {
    return bitcast<f32>(item(list, index));
}

// A clip's table starts with its length.
fn table_of(clip: u32) -> u32 {
    return rig.tables + clip * rig.table_length;
}

// A channel is its times' place, its values' place, its key count and its flags.
fn channel_of(clip: u32, index: u32) -> vec4u {
    return rig.words[table_of(clip) + 1u + index];
}

// `src/clip/packing.rs` describes the places, the grids and the projection.
fn unpacked(channel: vec4u, key: u32, is_rotation: bool) -> vec4f {
    let power = (channel.w >> 4u) & 31u;
    let segment = rig.words[channel.y + (key >> power)];
    let row = (key & ((1u << power) - 1u)) * segment.z;
    var point = vec3f();
    for (var axis = 0u; axis < 3u; axis++) {
        let column = ((channel.w >> 16u) & 255u) + axis * (channel.w >> 24u);
        let place = item(segment.x, 2u * column);
        let grid = item(segment.x, 2u * column + 1u);
        let byte = row + (place >> 24u);
        let shift = 8u * (byte % 4u);
        let bytes = (item(segment.y, byte / 4u) >> shift) | ((item(segment.y, byte / 4u + 1u) << 8u) << (24u - shift));
        point = vec3f(point.yz, bitcast<f32>(grid) + f32(bytes & place & 0xffffffu) * bitcast<f32>(grid << 20u));
    }
    let scale = 2.0 / (1.0 + dot(point, point));
    return select(vec4f(point, 0.0), vec4f(point * scale, scale - 1.0), is_rotation);
}

// The last key that is not after a time, which lies before the channel's last.
fn key_at(times: u32, last: u32, time: f32) -> u32 {
    // Evenly spaced keys need no search.
    let first_time = number(times, 0u);
    var key = min(u32((time - first_time) / (number(times, last) - first_time) * f32(last)), last - 1u);
    if time < number(times, key) || time >= number(times, key + 1u) {
        key = 0u;
        for (var step = 1u << firstLeadingBit(last); step > 0u; step >>= 1u) {
            if key + step < last && number(times, key + step) <= time {
                key += step;
            }
        }
    }
    return key;
}

fn sample(channel: vec4u, time: f32, is_rotation: bool) -> vec4f {
    let last = channel.z - 1u;
    var keys = vec2u(0u);
    var seconds = 0.0;
    var t = 0.0;
    if last > 0u && time >= number(channel.x, 0u) {
        keys = vec2u(last);
        if time < number(channel.x, last) {
            keys = key_at(channel.x, last, time) + vec2u(0u, 1u);
            seconds = number(channel.x, keys.y) - number(channel.x, keys.x);
            t = select((time - number(channel.x, keys.x)) / seconds, 0.0, (channel.w & STEP) != 0u);
        }
    }
    if SPLINES && (channel.w & CUBIC) != 0u {
        let places = channel.y + 3u * keys + 1u;
        let slopes = (floats(places.x + 1u) * (1.0 - t) - floats(places.y - 1u) * t) * seconds * t * (1.0 - t);
        return mix(floats(places.x), floats(places.y), t * t * (3.0 - 2.0 * t)) + slopes;
    }
    var start: vec4f;
    var end: vec4f;
    if PACKED_KEYS && (channel.w & IS_PACKED) != 0u {
        for (var side = 0u; side < 2u; side++) {
            start = end;
            end = unpacked(channel, keys[side], is_rotation);
        }
        end = select(end, -end, is_rotation && dot(start, end) < 0.0);
    } else {
        start = floats(channel.y + keys.x);
        end = floats(channel.y + keys.y);
    }
    if is_rotation {
        return slerp(start, end, t);
    }
    return mix(start, end, t);
}

// Halves the arc until a straight line serves, since WGSL's `sin` may be off by 5e-4. The ends have the same sign.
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
