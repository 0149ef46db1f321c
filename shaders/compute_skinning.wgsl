// Skins a run of vertices into a vertex buffer, over `skinning.wgsl`.

struct Job {
    first_instance: u32,
    // Counted through the instances in turn, from the first one's first vertex.
    first_vertex: u32,
    count: u32,
    // Where the run starts in the bound window, in vertices.
    output: u32,
}

const FLOATS = 21u;

@group(1) @binding(0) var<uniform> job: Job;
@group(1) @binding(1) var<storage, read_write> output: array<f32>;

fn put(at: u32, value: vec3f) {
    output[at] = value.x;
    output[at + 1u] = value.y;
    output[at + 2u] = value.z;
}

@compute @workgroup_size(64)
fn skin(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= job.count {
        return;
    }
    let vertex = (job.first_vertex + id.x) % sinew_private_mesh.vertex_count;
    let instance = job.first_instance + (job.first_vertex + id.x) / sinew_private_mesh.vertex_count;
    let v = sinew_vertex(vertex, instance);
    let at = (job.output + id.x) * FLOATS;
    put(at, v.position);
    put(at + 3u, v.normal);
    put(at + 6u, v.tangent.xyz);
    put(at + 9u, vec3f(v.tangent.w, v.uv0));
    put(at + 12u, vec3f(v.uv1, v.color.r));
    put(at + 15u, v.color.gba);
    put(at + 18u, sinew_previous_position(vertex, instance));
}
