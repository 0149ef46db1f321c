// The built-in renderer's lights, surroundings and tone mapping. The camera is at the origin.

struct Studio {
    clip_from_world: mat4x4f,
    // Without shadows, it puts every point outside the map.
    shadow_from_world: mat4x4f,
    // Towards the key light, and the exposure.
    key: vec4f,
    // Towards the camera, and 1 if that is the same everywhere (an orthographic view).
    backward: vec4f,
    // The middle of the shadowed ground, and its reach.
    ground: vec4f,
    backdrop: array<vec4f, 2>,
    // The zenith, the horizon, the land and the nadir.
    sky: array<vec4f, 4>,
    // With the strength of the soft lamps.
    key_color: vec4f,
    // The width of one shadow texel in the world; 0 without shadows.
    shadow_texel: f32,
    // In seconds.
    time: f32,
}

@group(0) @binding(0) var<uniform> studio: Studio;
@group(3) @binding(0) var shadow_map: texture_depth_2d;
@group(3) @binding(1) var shadow_sampler: sampler_comparison;

// For a target that stores what it is given, and is shown as sRGB.
override ENCODE_SRGB = false;

const PI = 3.14159265;

// The share of the key light that reaches a point, averaged over a square of `taps` a side.
fn key_light_share(position: vec3f, taps: i32, spacing: f32) -> f32 {
    let clip = studio.shadow_from_world * vec4f(position, 1.0);
    if any(abs(clip.xy) > vec2f(1.0)) {
        return 1.0;
    }
    let uv = clip.xy * vec2f(0.5, -0.5) + 0.5;
    let step = spacing / f32(textureDimensions(shadow_map).x);
    var lit = 0.0;
    for (var i = 0; i < taps * taps; i++) {
        let offset = (vec2f(vec2i(i % taps, i / taps)) - 0.5 * f32(taps - 1)) * step;
        lit += textureSampleCompareLevel(shadow_map, shadow_sampler, uv + offset, min(clip.z, 1.0));
    }
    return mix(lit / f32(taps * taps), 1.0, smoothstep(0.92, 1.0, max(abs(clip.x), abs(clip.y))));
}

// A round lamp that spreads, and dims, as a rough surface blurs it.
fn softbox(direction: vec3f, towards: vec3f, size: f32, blur: f32) -> f32 {
    let spread = size + blur;
    return size / spread * exp((dot(direction, normalize(towards)) - 1.0) / spread);
}

// The light from a direction, as seen in a surface of some roughness: the sky, the
// land, and lamps in front, beside and behind, which turn with the key light.
fn surroundings(direction: vec3f, roughness: f32) -> vec3f {
    let front = normalize(vec3f(studio.key.x, 0.0, studio.key.z + 1e-6));
    let d = vec3f(dot(direction, vec3f(front.z, 0.0, -front.x)), direction.y, dot(direction, front));
    let blur = 0.5 * roughness * roughness * roughness;
    let horizon = 0.12 + 1.1 * roughness;
    let height = mix(sqrt(abs(d.y)), 0.35 + 0.55 * abs(d.y), roughness);
    let sky = mix(studio.sky[1].rgb, studio.sky[0].rgb, height);
    let land = mix(studio.sky[2].rgb, studio.sky[3].rgb, height);
    let lamps = vec3f(2.2, 2.1, 2.0) * softbox(d, vec3f(0.0, 0.7, 0.7), 0.05, blur)
        + vec3f(1.7, 1.85, 2.1) * softbox(d, vec3f(1.0, 0.15, 0.15), 0.07, blur)
        + vec3f(4.2, 4.3, 4.6) * softbox(d, vec3f(0.3, 0.45, -1.0), 0.04, blur);
    return mix(land, sky, smoothstep(-horizon, horizon, d.y)) + lamps * studio.key_color.w;
}

// The Khronos PBR Neutral curve: colours keep their value until they near white.
fn tone_map(light: vec3f) -> vec3f {
    let darkest = min(light.r, min(light.g, light.b));
    let color = light - select(0.04, darkest - 6.25 * darkest * darkest, darkest < 0.08);
    let peak = max(color.r, max(color.g, color.b));
    if peak <= 0.76 {
        return color;
    }
    let compressed = 1.0 - 0.0576 / (peak - 0.52);
    return mix(vec3f(compressed), color * compressed / peak, 1.0 / (0.15 * (peak - compressed) + 1.0));
}

// A linear colour as the target stores it, premultiplied.
fn output(linear: vec3f, alpha: f32) -> vec4f {
    var color = max(linear, vec3f(0.0));
    if ENCODE_SRGB {
        color = select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, 12.92 * color, color < vec3f(0.0031308));
    }
    return vec4f(color * alpha, alpha);
}

struct Scenery {
    @builtin(position) clip: vec4f,
    @location(0) point: vec3f,
}

fn quad_corner(index: u32) -> vec2f {
    return vec2f(vec2u(index & 1u, index >> 1u)) * 2.0 - 1.0;
}

@vertex
fn backdrop_vertex(@builtin(vertex_index) index: u32) -> Scenery {
    return Scenery(vec4f(quad_corner(index), 0.5, 1.0), vec3f(quad_corner(index), 0.0));
}

@fragment
fn backdrop_fragment(in: Scenery) -> @location(0) vec4f {
    let outward = smoothstep(0.0, 1.5, length(in.point.xy - vec2f(0.0, 0.05)));
    return output(mix(studio.backdrop[0].rgb, studio.backdrop[1].rgb, outward), 1.0);
}

@vertex
fn ground_vertex(@builtin(vertex_index) index: u32) -> Scenery {
    let corner = quad_corner(index) * studio.ground.w;
    let point = studio.ground.xyz + vec3f(corner.x, 0.0, -corner.y);
    return Scenery(studio.clip_from_world * vec4f(point, 1.0), point);
}

// The ground is invisible but for the shadow on it.
@fragment
fn ground_fragment(in: Scenery) -> @location(0) vec4f {
    return vec4f(0.0, 0.0, 0.0, 0.5 * (1.0 - key_light_share(in.point, 6, 1.7)));
}
