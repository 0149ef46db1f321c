// What the program draws over a character. Joined to the skinning module, as group 0.

struct Overlay {
    clip_from_relative: mat4x4f,
    // The joint whose weights are shown, as an index into the part's skin.
    joint: u32,
    // The weight of every vertex in a part without influences.
    rigid_weight: f32,
    normal_length: f32,
    // How far lines move towards the camera, so that their own surface does not hide them.
    lift: f32,
    towards_camera: vec3f,
}

@group(1) @binding(0) var<uniform> overlay: Overlay;
// Two vertices for each edge.
@group(1) @binding(1) var<storage> edges: array<u32>;

struct Tinted {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
}

fn lifted(position: vec3f, share: f32) -> vec4f {
    let clip = overlay.clip_from_relative * vec4f(position, 1.0);
    let nearer = overlay.clip_from_relative * vec4f(position + overlay.towards_camera * overlay.lift * share, 1.0);
    return vec4f(clip.xy, select(clip.z, nearer.z / nearer.w * clip.w, nearer.w > 0.0), clip.w);
}

@vertex
fn edge(@builtin(vertex_index) end: u32, @builtin(instance_index) instance: u32) -> Tinted {
    return Tinted(lifted(sinew_vertex(edges[end], instance).position, 1.0), vec4f(0.005, 0.01, 0.02, 0.75));
}

@vertex
fn normal(@builtin(vertex_index) end: u32, @builtin(instance_index) instance: u32) -> Tinted {
    let vertex = sinew_vertex(end / 2u, instance);
    let position = vertex.position + vertex.normal * overlay.normal_length * f32(end % 2u);
    return Tinted(lifted(position, 1.0), vec4f(0.1, 0.75, 0.9, 0.8));
}

@vertex
fn stroke(@location(0) clip: vec4f, @location(1) color: vec4f) -> Tinted {
    return Tinted(clip, color);
}

@fragment
fn tint(in: Tinted) -> @location(0) vec4f {
    return in.color;
}

struct Weighted {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) weight: f32,
}

@vertex
fn weigh(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Weighted {
    var weight = select(0.0, overlay.rigid_weight, sinew_influence_sets() == 0u);
    for (var index = 0u; index < sinew_influence_sets(); index++) {
        let four = sinew_influences(vertex, index);
        weight += dot(four.weights, vec4f(four.joints == vec4u(overlay.joint)));
    }
    let position = sinew_vertex(vertex, instance).position;
    return Weighted(lifted(position, 0.3), position, weight);
}

// Grey without weight, and then from blue through green to red.
@fragment
fn heat(in: Weighted) -> @location(0) vec4f {
    let ramp = saturate(vec3f(4.0 * in.weight - 2.0, 2.0 - abs(4.0 * in.weight - 2.0), 2.0 - 4.0 * in.weight));
    let color = mix(vec3f(0.55), ramp * ramp, saturate(in.weight * 100.0));
    let facing = abs(dot(normalize(cross(normalize(dpdx(in.position)), normalize(dpdy(in.position)))), overlay.towards_camera));
    return vec4f(color * (0.3 + 0.7 * saturate(facing)), 1.0);
}

struct Ghostly {
    @builtin(position) clip: vec4f,
    @location(0) normal: vec3f,
    @location(1) tint: vec4f,
}

// Pushed back, so that where a ghost and the character agree, only the character shows.
@vertex
fn ghost(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Ghostly {
    let vertex = sinew_vertex(index, instance);
    return Ghostly(lifted(vertex.position, -2.0), vertex.normal, unpack4x8unorm(sinew_user_data(instance)));
}

// Strongest along its outline.
@fragment
fn glow(in: Ghostly) -> @location(0) vec4f {
    let rim = 1.0 - saturate(abs(dot(in.normal, overlay.towards_camera)));
    return vec4f(in.tint.rgb, in.tint.a * (0.25 + 0.75 * rim * rim));
}
