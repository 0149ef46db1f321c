// glTF's metallic-roughness materials, over `skinning.wgsl` and `studio.wgsl`.

const BASE_COLOR = 0u;
const METALLIC_ROUGHNESS = 1u;
const NORMAL = 2u;
const OCCLUSION = 3u;
const EMISSIVE = 4u;

// Two rows of the coordinates' transform. The first's w is the set.
struct Mapping {
    u: vec4f,
    v: vec4f,
}

struct Material {
    base_color: vec4f,
    emissive: vec3f,
    alpha_cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    mappings: array<Mapping, 5>,
}

@group(2) @binding(0) var<uniform> material: Material;
@group(2) @binding(1) var base_color_texture: texture_2d<f32>;
@group(2) @binding(2) var base_color_sampler: sampler;
@group(2) @binding(3) var metallic_roughness_texture: texture_2d<f32>;
@group(2) @binding(4) var metallic_roughness_sampler: sampler;
@group(2) @binding(5) var normal_texture: texture_2d<f32>;
@group(2) @binding(6) var normal_sampler: sampler;
@group(2) @binding(7) var occlusion_texture: texture_2d<f32>;
@group(2) @binding(8) var occlusion_sampler: sampler;
@group(2) @binding(9) var emissive_texture: texture_2d<f32>;
@group(2) @binding(10) var emissive_sampler: sampler;

// Fixed per pipeline, so that a surface pays only for what it uses, and an opaque one keeps the
// early depth test.
override MASKED = false;
override BLENDED = false;
override TRIANGLES = true;
override UNLIT = false;
override BASE_COLOR_MAP = true;
override NORMAL_MAP = false;
// Metallic-roughness, occlusion and emissive share a switch, which keeps the pipelines few. One
// that the material lacks is white.
override OTHER_MAPS = false;

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uvs: vec4f,
    @location(4) color: vec4f,
}

fn project(v: SinewVertex, clip_from_world: mat4x4f) -> Fragment {
    return Fragment(clip_from_world * vec4f(v.position, 1.0), v.position, v.normal, v.tangent, vec4f(v.uv0, v.uv1), v.color);
}

@vertex
fn surface_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Fragment {
    return project(sinew_vertex(vertex, instance), studio.clip_from_world);
}

@vertex
fn shadow_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Fragment {
    return project(sinew_vertex(vertex, instance), studio.shadow_from_world);
}

// The same, for vertices that a compute pass has skinned.
struct Skinned {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uv0: vec2f,
    @location(4) uv1: vec2f,
    @location(5) color: vec4f,
}

@vertex
fn surface_static_vertex(v: Skinned) -> Fragment {
    return project(SinewVertex(v.position, v.normal, v.tangent, v.uv0, v.uv1, v.color), studio.clip_from_world);
}

@vertex
fn shadow_static_vertex(v: Skinned) -> Fragment {
    return project(SinewVertex(v.position, v.normal, v.tangent, v.uv0, v.uv1, v.color), studio.shadow_from_world);
}

fn mapped(mapping: Mapping, uvs: vec4f) -> vec2f {
    let uv = vec3f(select(uvs.xy, uvs.zw, mapping.u.w != 0.0), 1.0);
    return vec2f(dot(mapping.u.xyz, uv), dot(mapping.v.xyz, uv));
}

fn texel(slot: u32, image: texture_2d<f32>, filtering: sampler, uvs: vec4f) -> vec4f {
    return textureSample(image, filtering, mapped(material.mappings[slot], uvs));
}

fn base_color(in: Fragment) -> vec4f {
    var color = material.base_color * in.color;
    if BASE_COLOR_MAP {
        color *= texel(BASE_COLOR, base_color_texture, base_color_sampler, in.uvs);
    }
    return color;
}

@fragment
fn shadow_fragment(in: Fragment) {
    if base_color(in).a < material.alpha_cutoff {
        discard;
    }
}

fn towards_camera(position: vec3f) -> vec3f {
    return select(normalize(-position), studio.backward.xyz, studio.backward.w != 0.0);
}

// The triangle's own normal, on the camera's side.
fn facet_normal(position: vec3f, view: vec3f) -> vec3f {
    return sinew_private_unit(cross(dpdy(position), dpdx(position)), view);
}

// Tilts the front's normal by the normal texture.
fn mapped_normal(in: Fragment, normal: vec3f) -> vec3f {
    // Without tangents, u and v rise where they do between neighbouring pixels.
    let uv = mapped(material.mappings[NORMAL], in.uvs);
    let side = select(1.0, -1.0, dpdx(uv).x * dpdy(uv).y < dpdy(uv).x * dpdx(uv).y);
    let along_u = (dpdx(in.position) * dpdy(uv).y - dpdy(in.position) * dpdx(uv).y) * side;
    let along_v = (dpdy(in.position) * dpdx(uv).x - dpdx(in.position) * dpdy(uv).x) * side;
    let derived = vec4f(along_u, -sign(dot(cross(normal, along_u), along_v)));
    // So do they in a triangle whose corners disagree on their side, as where mirrored halves of a texture share vertices.
    let given = select(derived, in.tangent, abs(in.tangent.w) > 0.999);

    let tangent = sinew_private_unit(given.xyz - normal * dot(normal, given.xyz), vec3f(0.0));
    let tilt = texel(NORMAL, normal_texture, normal_sampler, in.uvs).xyz * 2.0 - 1.0;
    let across = (tangent * tilt.x + cross(normal, tangent) * sign(given.w) * tilt.y) * material.normal_scale;
    return sinew_private_unit(across + normal * tilt.z, normal);
}

// The light reflected from a lamp of strength 1: Lambert, and GGX with Smith's masking.
fn reflected(n: vec3f, v: vec3f, l: vec3f, diffuse: vec3f, f0: vec3f, roughness: f32) -> vec3f {
    let h = sinew_private_unit(v + l, n);
    let nl = saturate(dot(n, l));
    let nv = max(abs(dot(n, v)), 1e-4);
    let nh = saturate(dot(n, h));
    let a2 = pow(roughness, 4.0);
    let peak = nh * nh * (a2 - 1.0) + 1.0;
    let masking = 0.5 / (nl * sqrt(mix(nv * nv, 1.0, a2)) + nv * sqrt(mix(nl * nl, 1.0, a2)));
    let fresnel = mix(f0, vec3f(1.0), pow(1.0 - saturate(dot(v, h)), 5.0));
    return mix(diffuse / PI, vec3f(a2 / (PI * peak * peak) * masking), fresnel) * nl;
}

// The light reflected from the surroundings. Rough surfaces gleam less at grazing angles.
fn ambient(n: vec3f, v: vec3f, diffuse: vec3f, f0: vec3f, roughness: f32) -> vec3f {
    let fresnel = mix(f0, max(f0, vec3f(1.0 - roughness)), pow(1.0 - saturate(dot(n, v)), 5.0));
    let mirrored = normalize(mix(reflect(-v, n), n, 0.8 * roughness * roughness));
    return mix(diffuse * surroundings(n, 1.0), surroundings(mirrored, roughness), fresnel);
}

@fragment
fn surface_fragment(in: Fragment, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let base = base_color(in);
    var packed = vec4f(1.0);
    var occlusion = 1.0;
    var emissive = material.emissive;
    if OTHER_MAPS {
        packed = texel(METALLIC_ROUGHNESS, metallic_roughness_texture, metallic_roughness_sampler, in.uvs);
        occlusion = texel(OCCLUSION, occlusion_texture, occlusion_sampler, in.uvs).r;
        emissive *= texel(EMISSIVE, emissive_texture, emissive_sampler, in.uvs).rgb;
    }

    let view = towards_camera(in.position);
    let side = select(-1.0, 1.0, front || !TRIANGLES);
    let facet = facet_normal(in.position, view);
    let has_normal = any(in.normal != vec3f(0.0));
    let smooth_normal = sinew_private_unit(in.normal, facet * side);
    var normal = smooth_normal * side;
    if NORMAL_MAP {
        normal = mapped_normal(in, smooth_normal) * side;
    }

    if MASKED && base.a < material.alpha_cutoff {
        discard;
    }
    let alpha = select(1.0, saturate(base.a), BLENDED);
    if UNLIT || !(TRIANGLES || has_normal) {
        return output(base.rgb, alpha);
    }
    let metallic = saturate(material.metallic * packed.b);
    let roughness = clamp(material.roughness * packed.g, 0.06, 1.0);
    let diffuse = base.rgb * (1.0 - metallic);
    let f0 = mix(vec3f(0.04), base.rgb, metallic);
    // Looking a little off the surface keeps it from shadowing itself.
    let lifted = in.position + (3.0 * smooth_normal * side + 2.0 * studio.key.xyz) * studio.shadow_texel;
    let key = studio.key_color.rgb * key_light_share(lifted, 3, 1.3) * reflected(normal, view, studio.key.xyz, diffuse, f0, roughness);
    let fill = ambient(normal, view, diffuse, f0, roughness) * mix(1.0, occlusion, material.occlusion_strength);
    return output(tone_map((key + fill + emissive) * studio.key.w), alpha);
}
