// Records each character that is in view, and lists it for each group of parts that it shows.

@group(0) @binding(3) var<storage, read_write> records: Records;
@group(0) @binding(4) var<storage, read_write> list_lengths: array<atomic<u32>>;

// Whether the model can hide any node.
override SWITCHES = true;

// A switch is a node that may be hidden. A group names the nearest above its parts, and each switch
// the next above itself.
fn is_visible(member: Member, group: u32) -> bool {
    if !SWITCHES {
        return true;
    }
    // The heavier clip alone decides.
    var shown = shown_by(member);
    shown.weight = step(0.5, shown.weight);
    let first_channel = 3u * rig.step_count + rig.weight_count;
    for (var above = rig.words[rig.groups + group].x; above != NONE; above = rig.words[rig.switches + above].x) {
        if value(shown, first_channel + above, false).x < 0.5 {
            return false;
        }
    }
    return true;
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
    let member = members[index];
    let placement = relative(member.placement, frame.origin);
    let level = level_of(placement);
    if level == NONE {
        return;
    }
    let character = records.characters + CHARACTER_WORDS * index;
    let palette = index * frame.palette_length;
    let distance = length(vec4f(0.0, 0.0, 0.0, 1.0) * placement);
    put_matrix(character, placement);
    put_matrix(character + 3u, relative(member.placement, frame.previous_origin));
    records.words[character + 6u] = vec4u(palette, palette, 0u, bitcast<u32>(distance));

    for (var group = 0u; group < rig.group_count; group++) {
        if is_visible(member, group) {
            let list = group * LEVELS + level;
            let place = list * frame.capacity + atomicAdd(&list_lengths[list], 1u);
            records.words[place] = vec4u(index, index * rig.weight_count, 0u, NONE);
        }
    }
}
