// What a character plays, and the values of its channels. `src/gpu/crowd/gpu/rig.rs` packs the rig.

// A phase is a share of 2^32, so looping is exact however long it has played.
struct Playback {
    // The clip's index, above two bits for what happens at its end.
    clip_and_repeat: u32,
    phase: u32,
    phase_per_tick: i32,
    start_low: u32,
    start_high: u32,
}

struct CrowdCharacter {
    placement: mat3x4f,
    current: Playback,
    fading: Playback,
    fade_ticks: f32,
    user_data: u32,
    serial: u32,
}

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
    words: array<vec4u>,
}

@group(0) @binding(1) var<storage, read> rig: Rig;
@group(0) @binding(2) var<storage, read> members: array<CrowdCharacter>;

// Whether any of the model's clips has a spline.
override SPLINES = true;

const ONCE = 1u;
const PING_PONG = 2u;
const STEP = 1u;
const CUBIC = 2u;
const TURN = 4294967296.0;

fn floats(at: u32) -> vec4f {
    return bitcast<vec4f>(rig.words[at]);
}

fn key_time(times: u32, key: u32) -> f32 {
    return floats(times + key / 4u)[key % 4u];
}

fn age_in_ticks(playback: Playback) -> f32 {
    let high = frame.tick.y - playback.start_high - u32(frame.tick.x < playback.start_low);
    return f32(high) * TURN + f32(frame.tick.x - playback.start_low) + frame.tick_fraction;
}

// A clip at one time.
struct Moment {
    channels: u32,
    time: f32,
}

fn moment(playback: Playback) -> Moment {
    let repeat = playback.clip_and_repeat & 3u;
    let rate = f32(playback.phase_per_tick) / TURN;
    let wrapped = playback.phase + bitcast<u32>(playback.phase_per_tick) * (frame.tick.x - playback.start_low);
    var phase = fract(f32(wrapped) / TURN + rate * frame.tick_fraction);
    if repeat == ONCE {
        phase = saturate(f32(playback.phase) / TURN + rate * age_in_ticks(playback));
    } else if repeat == PING_PONG {
        phase = 1.0 - abs(1.0 - 2.0 * phase);
    }
    // A clip's table starts with its length.
    let table = rig.tables + (playback.clip_and_repeat >> 2u) * rig.table_length;
    return Moment(table + 1u, phase * floats(table).x);
}

// A channel is its times' place, its values' place, its key count and its interpolation.
fn sample(at: Moment, index: u32, is_rotation: bool) -> vec4f {
    let channel = rig.words[at.channels + index];
    if channel.z == 1u {
        return floats(channel.y);
    }
    let last = channel.z - 1u;
    let first_time = key_time(channel.x, 0u);
    let last_time = key_time(channel.x, last);
    let is_spline = SPLINES && channel.w == CUBIC;
    let stride = select(1u, 3u, is_spline);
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
    if is_spline {
        let slopes = (floats(place + 1u) * (1.0 - t) - floats(place + 2u) * t) * seconds * t * (1.0 - t);
        return mix(start, end, t * t * (3.0 - 2.0 * t)) + slopes;
    }
    if is_rotation {
        return slerp(start, end, t);
    }
    return mix(start, end, t);
}

// Halves the arc until a straight line serves, since WGSL's `sin` may be off by 5e-4. The ends have
// the same sign, as `Clip::channels` gives them.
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

fn shown_by(member: CrowdCharacter) -> Mix {
    var shown = Mix(moment(member.current), moment(member.fading), 1.0);
    let age = age_in_ticks(member.current);
    if age < member.fade_ticks {
        shown.weight = smoothstep(0.0, member.fade_ticks, age);
    }
    return shown;
}

// Compilers copy `sample` into every place that calls it, and some then take seconds. So this, and
// what calls this, loops where two calls would read better.
fn value(shown: Mix, channel: u32, is_rotation: bool) -> vec4f {
    var sum = vec4f(0.0);
    for (var side = u32(shown.weight == 1.0); side < 2u; side++) {
        let is_current = side == 1u;
        let at = Moment(
            select(shown.fading.channels, shown.current.channels, is_current),
            select(shown.fading.time, shown.current.time, is_current),
        );
        var sampled = sample(at, channel, is_rotation);
        if is_rotation {
            sampled = normalize(select(sampled, -sampled, dot(sum, sampled) < 0.0));
        }
        sum += sampled * select(1.0 - shown.weight, shown.weight, is_current);
    }
    return sum;
}
