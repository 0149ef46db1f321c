// Draws each skinned vertex as one pixel of two targets, for `sinew pose --skinning vertex`.

override COLUMNS: u32;
override ROWS: u32;

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) position: vec3f,
    @location(1) @interpolate(flat) normal: vec3f,
}

struct Pixels {
    @location(0) position: vec4u,
    @location(1) normal: vec4u,
}

@vertex
fn point_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Point {
    let skinned = sinew_vertex(vertex, instance);
    let pixel = vec2f(vec2u(vertex % COLUMNS, vertex / COLUMNS % ROWS)) + 0.5;
    let clip = pixel / vec2f(vec2u(COLUMNS, ROWS)) * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
    return Point(vec4f(clip, 0.0, 1.0), skinned.position, skinned.normal);
}

// The targets hold the floats' bits, which no adapter rounds or clamps.
@fragment
fn point_fragment(point: Point) -> Pixels {
    return Pixels(bitcast<vec4u>(vec4f(point.position, 1.0)), bitcast<vec4u>(vec4f(point.normal, 0.0)));
}
