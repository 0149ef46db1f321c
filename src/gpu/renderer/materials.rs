//! Materials as `shaders/surface.wgsl` binds them.

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use wgpu::TextureFormat::{Rgba8Unorm, Rgba8UnormSrgb};

use super::textures::TextureLoader;
use crate::gpu::buffer;
use crate::mesh::{AlphaMode, Image, Material, Texture};
use crate::model::Model;

pub(super) const TEXTURES: usize = 5;

/// `Material` in the shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct MaterialUniform {
    base_color: [f32; 4],
    emissive: [f32; 3],
    alpha_cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    mappings: [[f32; 8]; TEXTURES],
}

pub(super) fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let image = buffer::texture_binding(wgpu::TextureSampleType::Float { filterable: true });
    let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
    let types = [buffer::UNIFORM]
        .into_iter()
        .chain([[image, sampler]; TEXTURES].into_iter().flatten());
    buffer::layout(
        device,
        "sinew material",
        wgpu::ShaderStages::FRAGMENT,
        types,
    )
}

/// The bind group of each of the model's parts.
pub(super) fn upload(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    layout: &wgpu::BindGroupLayout,
    model: &Model,
) -> Vec<wgpu::BindGroup> {
    let absent = Texture::new(Arc::new(Image::white()));
    let mut loader = TextureLoader::new(device, queue);
    let mut bind = |material: &Material| {
        let uniform = buffer::filled(
            device,
            "sinew material",
            wgpu::BufferUsages::UNIFORM,
            &[uniform(material)],
        );
        let loaded = textures(material)
            .map(|(texture, format)| loader.load(texture.unwrap_or(&absent), format));
        let resources = loaded.iter().flat_map(|(view, sampler)| {
            [
                wgpu::BindingResource::TextureView(view),
                wgpu::BindingResource::Sampler(sampler),
            ]
        });
        buffer::bind(
            device,
            layout,
            [uniform.as_entire_binding()].into_iter().chain(resources),
        )
    };
    let mut bound = HashMap::new();
    let materials = model.parts().iter().map(|part| &part.mesh.data().material);
    materials
        .map(|material| {
            bound
                .entry(Arc::as_ptr(material))
                .or_insert_with(|| bind(material))
                .clone()
        })
        .collect()
}

/// In the order of the shader's slots.
fn textures(material: &Material) -> [(Option<&Texture>, wgpu::TextureFormat); TEXTURES] {
    [
        (material.base_color_texture.as_ref(), Rgba8UnormSrgb),
        (material.metallic_roughness_texture.as_ref(), Rgba8Unorm),
        (material.normal_texture.as_ref(), Rgba8Unorm),
        (material.occlusion_texture.as_ref(), Rgba8Unorm),
        (material.emissive_texture.as_ref(), Rgba8UnormSrgb),
    ]
}

fn uniform(material: &Material) -> MaterialUniform {
    let mapping = |texture: &Texture| {
        let [a, b, c, d, tx, ty] = texture.transform.to_array();
        [a, c, tx, texture.uv_set as f32, b, d, ty, 0.0]
    };
    MaterialUniform {
        base_color: material.base_color.into(),
        emissive: material.emissive.into(),
        alpha_cutoff: match material.alpha_mode {
            AlphaMode::Mask(cutoff) => cutoff,
            // A blended surface casts a shadow where it is more there than not.
            AlphaMode::Opaque | AlphaMode::Blend => 0.5,
        },
        metallic: material.metallic,
        roughness: material.roughness,
        normal_scale: material.normal_scale,
        occlusion_strength: material.occlusion_strength,
        mappings: textures(material).map(|(texture, _)| texture.map_or([0.0; 8], mapping)),
    }
}
