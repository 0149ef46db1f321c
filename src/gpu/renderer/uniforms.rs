//! A material's factors, as `shaders/surface.wgsl` and `shaders/mtoon.wgsl` read them.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use crate::math::Transform2D;
use crate::mesh::{AlphaMode, Appearance, MToon, Material, Texture};

const MATCAP: usize = 2;

/// `Material` in the shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct MaterialUniform {
    base_color: [f32; 4],
    emissive: Vec3,
    alpha_cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    mappings: [[f32; 8]; 5],
}

/// `Toon` in the shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ToonUniform {
    shade_color: Vec3,
    shading_shift: f32,
    matcap_color: Vec3,
    shading_shift_scale: f32,
    rim_color: Vec3,
    toony: f32,
    outline_color: Vec3,
    ambient_evenness: f32,
    rim_power: f32,
    rim_lift: f32,
    rim_lighting: f32,
    outline_lighting: f32,
    outline_width: Vec2,
    uv_scroll: Vec2,
    uv_spin: f32,
    padding: [u32; 3],
    mappings: [[f32; 8]; 6],
}

impl MaterialUniform {
    pub fn new(material: &Material, appearance: &Appearance) -> Self {
        Self {
            base_color: appearance.base_color.into(),
            emissive: appearance.emissive,
            alpha_cutoff: match material.alpha_mode {
                AlphaMode::Mask(cutoff) => cutoff,
                // A blended surface casts a shadow where it is more there than not.
                AlphaMode::Opaque | AlphaMode::Blend => 0.5,
            },
            metallic: material.metallic,
            roughness: material.roughness,
            normal_scale: material.normal_scale,
            occlusion_strength: material.occlusion_strength,
            mappings: mappings(material.gltf_textures(), appearance),
        }
    }
}

impl ToonUniform {
    pub fn new(toon: &MToon, appearance: &Appearance) -> Self {
        let mut mappings = mappings(toon.textures(), appearance);
        if let Some(matcap) = &toon.matcap_texture {
            mappings[MATCAP] = mapping(matcap, matcap.transform);
        }
        // An absent texture is white, and these two must then add nothing.
        let with = |texture: &Option<Texture>| f32::from(texture.is_some());
        Self {
            shade_color: appearance.shade_color,
            shading_shift: toon.shading_shift,
            matcap_color: appearance.matcap_color * with(&toon.matcap_texture),
            shading_shift_scale: toon.shading_shift_scale * with(&toon.shading_shift_texture),
            rim_color: appearance.rim_color,
            toony: toon.toony,
            outline_color: appearance.outline_color,
            ambient_evenness: toon.ambient_evenness,
            rim_power: toon.rim_power,
            rim_lift: toon.rim_lift,
            rim_lighting: toon.rim_lighting,
            outline_lighting: toon.outline_lighting,
            outline_width: toon.outline_width
                * if toon.outline_on_screen {
                    Vec2::Y
                } else {
                    Vec2::X
                },
            uv_scroll: toon.uv_scroll,
            uv_spin: toon.uv_spin,
            padding: [0; 3],
            mappings,
        }
    }
}

fn mappings<const N: usize>(
    textures: [Option<&Texture>; N],
    appearance: &Appearance,
) -> [[f32; 8]; N] {
    textures.map(|texture| {
        texture.map_or([0.0; 8], |texture| {
            mapping(texture, appearance.transform(texture))
        })
    })
}

fn mapping(texture: &Texture, transform: Transform2D) -> [f32; 8] {
    let [a, b, c, d, tx, ty] = transform.to_array();
    [a, c, tx, texture.uv_set as f32, b, d, ty, 0.0]
}
