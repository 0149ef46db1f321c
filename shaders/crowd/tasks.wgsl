// Runs a character's tasks for one channel at a time, as `src/tasks/runner.rs` does for a whole pose.
//
// Whoever includes this defines `STACK` and `TURNS`, and adds a source of characters: `playback.wgsl` or `animator.wgsl`.
// That defines `member_at`, `look_of`, `open_tasks` and `task_at`.

const END = 0u;
const SAMPLE = 1u;
const SAMPLE_LAYER = 2u;
const SAMPLE_LAYER_OVER_RESULT = 3u;
const BLEND = 4u;
const ADD = 5u;
const BLEND_IN_MODEL_SPACE = 6u;
const ADD_IN_MODEL_SPACE = 7u;

// What a channel holds. A switch is 1 while its node is hidden.
const NUMBERS = 0u;
const ROTATION = 1u;
const SWITCH = 2u;

const IDENTITY = vec4f(0.0, 0.0, 0.0, 1.0);

// Whether there are any tasks but `SAMPLE`, and whether any is in model space.
override LAYERS = true;
override MODEL_SPACE = true;

struct Member {
    placement: mat3x4f,
    user_data: u32,
    // It shows motion if it was at this index in the last frame, with the same serial.
    previous: u32,
    serial: u32,
    is_present: bool,
}

struct Task {
    kind: u32,
    // Of a clip, or of a mask.
    index: u32,
    weight: f32,
    time: f32,
    // What `task_at` takes for the one after it.
    next: u32,
}

// A node's rotations in model space: in the result, in the layer, and once those are mixed.
struct Turns {
    own: vec4f,
    goal: vec4f,
    mixed: vec4f,
}

// A stack for each task in model space.
var<private> turns: array<Turns, TURNS * STACK>;

fn product(a: vec4f, b: vec4f) -> vec4f {
    return vec4f(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

fn aligned(rotation: vec4f, other: vec4f) -> vec4f {
    return select(rotation, -rotation, dot(rotation, other) < 0.0);
}

fn blended(own: vec4f, goal: vec4f, weight: f32, holds: u32) -> vec4f {
    if holds == ROTATION {
        return normalize(mix(own, aligned(goal, own), weight));
    }
    return mix(own, goal, select(weight, step(0.5, weight), holds == SWITCH));
}

fn added(own: vec4f, difference: vec4f, weight: f32, holds: u32) -> vec4f {
    if holds == ROTATION {
        return product(own, blended(IDENTITY, difference, weight, ROTATION));
    }
    return select(own + difference * weight, saturate(own + difference * step(0.5, weight)), holds == SWITCH);
}

// As `src/pose/model_space.rs`. `places` are those of the node's parent and its own, in the stack that starts at `stack`.
fn turned_in_model_space(own: vec4f, layer: vec4f, weight: f32, adds: bool, stack: u32, places: vec2u) -> vec4f {
    var above = Turns(IDENTITY, IDENTITY, IDENTITY);
    if places.x != NONE {
        above = turns[stack + places.x];
    }
    var node = Turns(product(above.own, own), product(above.goal, aligned(layer, own)), product(above.mixed, own));
    if weight > 0.0 {
        let between = mix(node.own, node.goal, weight);
        let blend = normalize(select(node.goal, between, dot(between, between) > 1e-20));
        node.mixed = select(blend, product(blended(IDENTITY, layer, weight, ROTATION), node.own), adds);
    }
    turns[stack + places.y] = node;
    return normalize(product(vec4f(-above.mixed.xyz, above.mixed.w), node.mixed));
}

// Rotations must be asked for in the order of the steps, each with its step's `places`. Compilers copy this into every place that
// calls it, and some then take seconds, so its callers loop where two calls would read better.
fn value(index: u32, holds: u32, places: vec2u) -> vec4f {
    var result = vec4f();
    var layer = vec4f();
    var stack = 0u;
    for (var task = task_at(0u); task.kind != END; task = task_at(task.next)) {
        if !LAYERS || task.kind < BLEND {
            let channel = channel_of(task.index, index);
            var sampled = sample(channel, task.time, holds == ROTATION);
            if holds == ROTATION {
                sampled = normalize(sampled);
            }
            if !LAYERS || task.kind == SAMPLE {
                result = blended(result, sampled, task.weight, holds);
            } else {
                let shows_result = task.kind == SAMPLE_LAYER_OVER_RESULT && (channel.w & IS_KEYED) == 0u;
                layer = blended(layer, select(sampled, result, shows_result), task.weight, holds);
            }
            continue;
        }
        let weight = task.weight * number(rig.masks + task.index * rig.mask_length, index);
        let adds = task.kind == ADD || task.kind == ADD_IN_MODEL_SPACE;
        if MODEL_SPACE && task.kind >= BLEND_IN_MODEL_SPACE && holds == ROTATION {
            result = turned_in_model_space(result, layer, weight, adds, stack, places);
            stack += STACK;
        } else if adds {
            result = added(result, layer, weight, holds);
        } else {
            result = blended(result, layer, weight, holds);
        }
    }
    return result;
}
