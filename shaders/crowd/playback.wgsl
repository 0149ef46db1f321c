// The characters of a `GpuCrowd`, whose tasks follow from the clock. `src/gpu/crowd/gpu/playback.rs` writes them.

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

@group(0) @binding(2) var<storage, read> members: array<CrowdCharacter>;

const ONCE = 1u;
const PING_PONG = 2u;
const TURN = 4294967296.0;

var<private> first_task: Task;
var<private> second_task: Task;

fn member_at(index: u32) -> Member {
    return Member(members[index].placement, members[index].user_data, index, members[index].serial, true);
}

fn look_of(index: u32, group: u32) -> u32 {
    return 0u;
}

fn age_in_ticks(playback: Playback) -> f32 {
    let high = frame.tick.y - playback.start_high - u32(frame.tick.x < playback.start_low);
    return f32(high) * TURN + f32(frame.tick.x - playback.start_low) + frame.tick_fraction;
}

fn sample_of(playback: Playback, weight: f32, next: u32) -> Task {
    let repeat = playback.clip_and_repeat & 3u;
    let rate = f32(playback.phase_per_tick) / TURN;
    let wrapped = playback.phase + bitcast<u32>(playback.phase_per_tick) * (frame.tick.x - playback.start_low);
    var phase = fract(f32(wrapped) / TURN + rate * frame.tick_fraction);
    if repeat == ONCE {
        phase = saturate(f32(playback.phase) / TURN + rate * age_in_ticks(playback));
    } else if repeat == PING_PONG {
        phase = 1.0 - abs(1.0 - 2.0 * phase);
    }
    let clip = playback.clip_and_repeat >> 2u;
    return Task(SAMPLE, clip, weight, phase * floats(table_of(clip)).x, next);
}

fn open_tasks(index: u32) {
    let member = members[index];
    let age = age_in_ticks(member.current);
    second_task = sample_of(member.current, 1.0, 2u);
    first_task = second_task;
    if age < member.fade_ticks {
        first_task = sample_of(member.fading, 1.0, 1u);
        second_task.weight = smoothstep(0.0, member.fade_ticks, age);
    }
}

fn task_at(place: u32) -> Task {
    var task = first_task;
    if place > 0u {
        task = second_task;
        task.kind = select(END, SAMPLE, place == 1u);
    }
    return task;
}
