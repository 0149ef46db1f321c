// Runs the tasks of the characters whose turn it is, one to an invocation, and composes their palettes.

@group(0) @binding(3) var<storage, read_write> palettes: array<mat3x4f>;
// The records in half words, header and all, since a morph's index and weight are one.
@group(0) @binding(4) var<storage, read_write> halves: array<vec2u>;

// Whether the crowd draws any morph target.
override MORPHS = true;

fn local_matrix(node: u32, places: vec2u) -> mat3x4f {
    // After three rounds, these are as their names say.
    var translation = vec4f();
    var rotation = vec4f();
    var scale = vec4f();
    for (var part = 0u; part < 3u; part++) {
        translation = rotation;
        rotation = scale;
        scale = value(3u * node + part, select(NUMBERS, ROTATION, part == 1u), places);
    }
    return matrix_of(translation.xyz, rotation, scale.xyz);
}

fn times(left: mat3x4f, right: mat3x4f) -> mat3x4f {
    return mat4x4f(right[0], right[1], right[2], vec4f(0.0, 0.0, 0.0, 1.0)) * left;
}

@compute @workgroup_size(64)
fn pose(@builtin(global_invocation_id) id: vec3u) {
    let index = id.x;
    if index >= frame.count {
        return;
    }
    let palette = halves[2u * (1u + state_of(index))].x;
    if palette == NONE {
        return;
    }
    open_tasks(index);
    if MORPHS {
        let first_morph = frame.first_morph + index * rig.weight_count;
        for (var weight = 0u; weight < rig.weight_count; weight++) {
            let sampled = value(3u * rig.step_count + weight, NUMBERS, vec2u());
            halves[first_morph + weight] = vec2u(rig.words[rig.targets + weight].x, bitcast<u32>(sampled.x));
        }
    }

    // A step is its parent's place in the stack, its own, and its joint count. Each joint follows
    // as its place in the palette and its offset.
    var stack: array<mat3x4f, STACK>;
    var at = 0u;
    for (var node = 0u; node < rig.step_count; node++) {
        let step = rig.words[at];
        at++;
        var model = local_matrix(node, step.xy);
        if step.x != NONE {
            model = times(stack[step.x], model);
        }
        stack[step.y] = model;
        for (var joint = 0u; joint < step.z; joint++) {
            palettes[palette + rig.words[at].x] = times(model, mat3x4f(floats(at + 1u), floats(at + 2u), floats(at + 3u)));
            at += 4u;
        }
    }
}
