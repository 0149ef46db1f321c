// The characters of a set, whose tasks come from their animators. `src/gpu/crowd/animators/record.rs` has the layout.

// A record for each character that there is room for, and then each one's looks.
@group(0) @binding(2) var<storage, read> members: array<u32>;

const RECORD_LENGTH = 30u;
const FIRST_TASK = 11u;

var<private> record: u32;

fn member_vector(at: u32) -> vec3f {
    return bitcast<vec3f>(vec3u(members[at], members[at + 1u], members[at + 2u]));
}

fn member_at(index: u32) -> Member {
    let at = index * RECORD_LENGTH;
    let rotation = vec4f(member_vector(at + 3u), bitcast<f32>(members[at + 6u]));
    let placement = matrix_of(member_vector(at), rotation, member_vector(at + 7u));
    return Member(placement, 0u, members[at + 10u], 0u, members[at + FIRST_TASK] != END);
}

fn look_of(index: u32, group: u32) -> u32 {
    return members[frame.capacity * RECORD_LENGTH + index * rig.group_count + group];
}

fn open_tasks(index: u32) {
    record = index * RECORD_LENGTH;
}

fn task_at(place: u32) -> Task {
    let last = record + RECORD_LENGTH - 1u;
    let at = record + FIRST_TASK + place;
    let bits = select(END, members[min(at, last)], at <= last);
    let kind = bits & 7u;
    let time = bitcast<f32>(members[min(at + 1u, last)]);
    return Task(kind, (bits & 0xffffu) >> 3u, f32(bits >> 16u) / 65535.0, time, place + 1u + u32(kind < BLEND));
}
