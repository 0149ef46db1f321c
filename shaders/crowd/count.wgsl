// Gives each indirect draw the length of its list as its instance count.

// The lists' lengths, two counters, and then each draw: wgpu's five arguments, and the index of its list.
@group(0) @binding(1) var<storage, read_write> indirect: array<u32>;

@compute @workgroup_size(64)
fn count(@builtin(global_invocation_id) id: vec3u) {
    if id.x < frame.draw_count {
        let draw = frame.list_count + 2u + 6u * id.x;
        indirect[draw + 1u] = indirect[indirect[draw + 5u]];
    }
}
