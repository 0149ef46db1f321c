// Each point reports one value in one pixel of a row of 16. Its first u says which.

struct Probe {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) value: vec4f,
}

fn probe(pixel: f32, value: vec4f) -> Probe {
    return Probe(vec4f((pixel + 0.5) / 8.0 - 1.0, 0.0, 0.5, 1.0), value);
}

@vertex
fn pulled(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Probe {
    let placed: SinewVertex = sinew_vertex(vertex, instance);
    let bound: SinewVertex = sinew_bind_pose(vertex);
    let placement: mat3x4f = sinew_placement(instance);
    let influences: SinewInfluences = sinew_influences(vertex, 0u);
    let joints: vec4u = influences.joints;
    let counts = vec2u(sinew_user_data(instance), sinew_influence_sets());
    var values = array(
        vec4f(placed.position, 0.0),
        vec4f(placed.normal, 0.0),
        placed.tangent,
        vec4f(placed.uv0, placed.uv1),
        placed.color,
        vec4f(sinew_previous_position(vertex, instance), 0.0),
        vec4f(sinew_skinned(vertex, instance).position, 0.0),
        vec4f(bound.position, 0.0),
        vec4f(vec4f(0.0, 0.0, 0.0, 1.0) * placement, 0.0),
        vec4f(sinew_transform(bound, placement).position, 0.0),
        vec4f(vec2f(joints.xy), vec2f(counts)),
        influences.weights,
    );
    return probe(bound.uv0.x, values[u32(bound.uv0.x)]);
}

// Reads `Skinner::VERTEX_LAYOUT`, which holds the first six of those values.
@vertex
fn computed(
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uv0: vec2f,
    @location(4) uv1: vec2f,
    @location(5) color: vec4f,
    @location(6) previous: vec3f,
) -> Probe {
    var values = array(vec4f(position, 0.0), vec4f(normal, 0.0), tangent, vec4f(uv0, uv1), color, vec4f(previous, 0.0));
    return probe(uv0.x, values[min(u32(uv0.x), 5u)]);
}

@fragment
fn fragment(in: Probe) -> @location(0) vec4f {
    return in.value;
}
