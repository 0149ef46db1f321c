// VRM's toon material, as `VRMC_materials_mtoon` defines it, over `surface.wgsl`.

const SHADE = 0u;
const SHADING_SHIFT = 1u;
const MATCAP = 2u;
const RIM = 3u;
const OUTLINE_WIDTH = 4u;
const UV_ANIMATION = 5u;

// The key light and the ambient light add up to 1, so that the lit side has the artist's own colour.
const TOON_KEY_LIGHT = 0.9;
const TOON_AMBIENT = vec2f(0.06, 0.14);

struct Toon {
    shade_color: vec3f,
    shading_shift: f32,
    matcap_color: vec3f,
    shading_shift_scale: f32,
    rim_color: vec3f,
    toony: f32,
    outline_color: vec3f,
    ambient_evenness: f32,
    rim_power: f32,
    rim_lift: f32,
    rim_lighting: f32,
    outline_lighting: f32,
    // A length in the world, and a share of the screen's height. One of them is 0.
    outline_width: vec2f,
    uv_scroll: vec2f,
    uv_spin: f32,
    mappings: array<Mapping, 6>,
}

@group(2) @binding(11) var<uniform> toon: Toon;
@group(2) @binding(12) var shade_texture: texture_2d<f32>;
@group(2) @binding(13) var shade_sampler: sampler;
@group(2) @binding(14) var shading_shift_texture: texture_2d<f32>;
@group(2) @binding(15) var shading_shift_sampler: sampler;
@group(2) @binding(16) var matcap_texture: texture_2d<f32>;
@group(2) @binding(17) var matcap_sampler: sampler;
@group(2) @binding(18) var rim_texture: texture_2d<f32>;
@group(2) @binding(19) var rim_sampler: sampler;
@group(2) @binding(20) var outline_width_texture: texture_2d<f32>;
@group(2) @binding(21) var outline_width_sampler: sampler;
@group(2) @binding(22) var uv_animation_texture: texture_2d<f32>;
@group(2) @binding(23) var uv_animation_sampler: sampler;

fn toon_texel(slot: u32, image: texture_2d<f32>, filtering: sampler, uvs: vec4f) -> vec4f {
    return textureSample(image, filtering, mapped(toon.mappings[slot], uvs));
}

// Both sets of coordinates, turned about the middle of the image and then scrolled.
fn animated(uvs: vec4f, mask: f32) -> vec4f {
    let seconds = studio.time * mask;
    let angle = toon.uv_spin * seconds;
    let spin = mat2x2f(cos(angle), -sin(angle), sin(angle), cos(angle));
    let middle = 0.5 + toon.uv_scroll * seconds;
    return vec4f(spin * (uvs.xy - 0.5) + middle, spin * (uvs.zw - 0.5) + middle);
}

// The outline is the mesh again, pushed out along its normals, with only its back faces drawn.
fn inflated(given: SinewVertex) -> Fragment {
    let uv = mapped(toon.mappings[OUTLINE_WIDTH], vec4f(given.uv0, given.uv1));
    let mask = textureSampleLevel(outline_width_texture, outline_width_sampler, uv, 0.0).g;
    let rows = transpose(studio.clip_from_world);
    let screen_height = 2.0 * dot(rows[3], vec4f(given.position, 1.0)) / length(rows[1].xyz);
    var v = given;
    v.position += v.normal * mask * dot(toon.outline_width, vec2f(1.0, screen_height));
    var out = project(v, studio.clip_from_world);
    // Where the mask leaves it on the surface, it would flicker against a back face that is drawn.
    out.clip += studio.clip_from_world * vec4f(-towards_camera(v.position) * 1e-4 * screen_height, 0.0);
    return out;
}

@vertex
fn outline_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Fragment {
    return inflated(sinew_vertex(vertex, instance));
}

@vertex
fn outline_static_vertex(v: Skinned) -> Fragment {
    return inflated(SinewVertex(v.position, v.normal, v.tangent, v.uv0, v.uv1, v.color));
}

// The colour and the alpha. `side` is -1 where the normal must be turned round.
fn toon_color(given: Fragment, side: f32) -> vec4f {
    var in = given;
    in.uvs = animated(in.uvs, toon_texel(UV_ANIMATION, uv_animation_texture, uv_animation_sampler, in.uvs).b);
    let base = base_color(in);
    let view = towards_camera(in.position);
    var normal = sinew_private_unit(in.normal, facet_normal(in.position, view) * side);
    if NORMAL_MAP {
        normal = mapped_normal(in, normal);
    }
    normal *= side;

    let shift = toon.shading_shift + toon.shading_shift_scale * toon_texel(SHADING_SHIFT, shading_shift_texture, shading_shift_sampler, in.uvs).r;
    let lit = saturate(0.5 + (dot(normal, studio.key.xyz) + shift) / max(2.0 - 2.0 * toon.toony, 1e-5));
    let shade = in.color.rgb * toon.shade_color * toon_texel(SHADE, shade_texture, shade_sampler, in.uvs).rgb;
    let key = TOON_KEY_LIGHT * studio.key.w;
    let ambient = mix(TOON_AMBIENT.x, TOON_AMBIENT.y, 0.5 + 0.5 * normal.y * (1.0 - toon.ambient_evenness)) * studio.key.w;

    let across = sinew_private_unit(vec3f(view.z, 0.0, -view.x), vec3f(1.0, 0.0, 0.0));
    let on_ball = 0.5 + 0.495 * vec2f(dot(across, normal), -dot(cross(view, across), normal));
    let matcap = toon.matcap_color * toon_texel(MATCAP, matcap_texture, matcap_sampler, on_ball.xyxy).rgb;
    let edge = pow(clamp(1.0 - dot(normal, view) + toon.rim_lift, 1e-6, 1.0), max(toon.rim_power, 1e-5));
    let rim = (matcap + edge * toon.rim_color) * toon_texel(RIM, rim_texture, rim_sampler, in.uvs).rgb;
    let emissive = material.emissive * texel(EMISSIVE, emissive_texture, emissive_sampler, in.uvs).rgb;

    if MASKED && base.a < material.alpha_cutoff {
        discard;
    }
    let color = mix(shade, base.rgb, lit) * key + base.rgb * ambient + rim * mix(1.0, key + ambient, toon.rim_lighting) + emissive;
    return vec4f(color, select(1.0, saturate(base.a), BLENDED));
}

@fragment
fn toon_fragment(in: Fragment, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let color = toon_color(in, select(-1.0, 1.0, front || !TRIANGLES));
    return output(color.rgb, color.a);
}

@fragment
fn outline_fragment(in: Fragment) -> @location(0) vec4f {
    let color = toon_color(in, 1.0);
    return output(toon.outline_color * mix(vec3f(1.0), color.rgb, toon.outline_lighting), color.a);
}
