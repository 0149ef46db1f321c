// Records each character that is in view, and lists it for each group of parts that it shows.

@group(0) @binding(3) var<storage, read_write> records: Records;
// After the lengths, the characters in view and those to pose are counted.
@group(0) @binding(4) var<storage, read_write> list_lengths: array<atomic<u32>>;

// Whether the model can hide any node.
override SWITCHES = true;
override MOTION_VECTORS = true;

// A look has a tint in its low 30 bits. The next hides its part and the top one shows it, whatever the pose says.
const IS_HIDDEN = 0x40000000u;

// A switch is a node that may be hidden. A group names the nearest above its parts, and each switch
// the next above itself.
fn is_visible(group: u32, look: u32) -> bool {
    if !SWITCHES || look >= IS_HIDDEN {
        return (look & IS_HIDDEN) == 0u;
    }
    let first_channel = 3u * rig.step_count + rig.weight_count;
    for (var above = rig.words[rig.groups + group].x; above != NONE; above = rig.words[rig.switches + above].x) {
        if value(first_channel + above, SWITCH, vec2u()).x > 0.5 {
            return false;
        }
    }
    return true;
}

fn matrix_at(at: u32) -> mat3x4f {
    return mat3x4f(bitcast<vec4f>(records.words[at]), bitcast<vec4f>(records.words[at + 1u]), bitcast<vec4f>(records.words[at + 2u]));
}

fn put_matrix(at: u32, matrix: mat3x4f) {
    records.words[at] = bitcast<vec4u>(matrix[0]);
    records.words[at + 1u] = bitcast<vec4u>(matrix[1]);
    records.words[at + 2u] = bitcast<vec4u>(matrix[2]);
}

@compute @workgroup_size(64)
fn cull(@builtin(global_invocation_id) id: vec3u) {
    let index = id.x;
    if index >= frame.count {
        return;
    }
    let member = member_at(index);
    let placement = relative(member.placement, frame.origin);
    let span = span_at(placement);
    let previous = select(member.previous, index, member.previous == NONE);
    let state = records.words[state_of(previous)];
    if span < 0.0 || !member.is_present {
        records.words[state_of(index)].x = NONE;
        return;
    }
    let level = level_at(span);
    let was_shown = member.previous != NONE && state.y == frame.number - 1u && state.z == member.serial;
    // A workgroup takes its turn together, so that the others cost nothing.
    let is_due = !was_shown || span < frame.far_span || (index / 64u + frame.number) % frame.far_interval == 0u;

    let character = records.characters + CHARACTER_WORDS * index;
    var palettes = vec2u(index * frame.palette_length);
    var previous_placement = relative(member.placement, frame.previous_origin);
    if MOTION_VECTORS && was_shown {
        let last_record = records.characters + CHARACTER_WORDS * previous;
        let last = records.words[last_record + 6u].x;
        let other = palettes.x + select(0u, frame.capacity * frame.palette_length, last == palettes.x);
        palettes = vec2u(select(last, other, is_due), last);
        previous_placement = matrix_at(last_record);
    }
    let distance = length(vec4f(0.0, 0.0, 0.0, 1.0) * placement);
    put_matrix(character, placement);
    put_matrix(character + 3u, previous_placement);
    records.words[character + 6u] = vec4u(palettes, member.user_data, bitcast<u32>(distance));
    records.words[state_of(index)] = vec4u(select(NONE, palettes.x, is_due), frame.number, member.serial, 0u);
    atomicAdd(&list_lengths[frame.list_count], 1u);
    if is_due {
        atomicAdd(&list_lengths[frame.list_count + 1u], 1u);
    }

    open_tasks(index);
    for (var group = 0u; group < rig.group_count; group++) {
        let look = look_of(index, group);
        if is_visible(group, look) {
            let list = group * LEVELS + level;
            let place = list * frame.capacity + atomicAdd(&list_lengths[list], 1u);
            records.words[place] = vec4u(index, index * rig.weight_count, 0xffff0000u, look);
        }
    }
}
