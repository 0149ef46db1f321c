//! Materials as `shaders/surface.wgsl` and `shaders/mtoon.wgsl` bind them.

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::{Zeroable, bytes_of};

use super::textures::{GpuTexture, TextureCache, TextureLoader};
use super::uniforms::{MaterialUniform, ToonUniform};
use crate::gpu::buffer;
use crate::mesh::{Appearance, Material};
use crate::model::Model;

pub(super) const TEXTURES: usize = 5;
/// Those that an MToon material has besides.
pub(super) const TOON_TEXTURES: usize = 6;
/// Which of all those hold colours, in the order of the shaders' slots.
const IS_SRGB: [bool; TEXTURES + TOON_TEXTURES] = [
    true, false, false, false, true, true, false, true, true, false, false,
];

pub(super) fn layout(device: &wgpu::Device, is_toon: bool) -> wgpu::BindGroupLayout {
    let image = buffer::texture_binding(wgpu::TextureSampleType::Float { filterable: true });
    let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
    let set = |count: usize| {
        [buffer::UNIFORM]
            .into_iter()
            .chain([image, sampler].repeat(count))
    };
    if is_toon {
        // The outline's width is read for each vertex.
        buffer::layout(
            device,
            "sinew toon material",
            wgpu::ShaderStages::VERTEX_FRAGMENT,
            set(TEXTURES).chain(set(TOON_TEXTURES)),
        )
    } else {
        buffer::layout(
            device,
            "sinew material",
            wgpu::ShaderStages::FRAGMENT,
            set(TEXTURES),
        )
    }
}

/// One model's materials.
#[derive(Debug, Default)]
pub(super) struct Materials {
    distinct: Vec<GpuMaterial>,
    /// For each part, its index among those.
    of_part: Vec<usize>,
}

#[derive(Debug)]
struct GpuMaterial {
    material: Arc<Material>,
    layout: wgpu::BindGroupLayout,
    textures: Vec<GpuTexture>,
    /// With its own values, and then one for each draw of a frame that expressions have changed it in.
    bindings: Vec<Binding>,
    /// How many of those this frame uses.
    used: usize,
}

#[derive(Debug)]
struct Binding {
    surface: wgpu::Buffer,
    toon: Option<wgpu::Buffer>,
    bind_group: wgpu::BindGroup,
}

impl Materials {
    pub fn upload(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        cache: &mut TextureCache,
        layout_for: impl Fn(&Material) -> wgpu::BindGroupLayout,
        model: &Model,
    ) -> Self {
        let mut loader = TextureLoader::new(device, queue, cache);
        let mut all = Self::default();
        let mut indices = HashMap::new();
        for material in model.parts().iter().map(|part| &part.mesh.data().material) {
            let index = *indices.entry(Arc::as_ptr(material)).or_insert_with(|| {
                let toon_textures = material.mtoon.iter().flat_map(|toon| toon.textures());
                let textures = material
                    .gltf_textures()
                    .into_iter()
                    .chain(toon_textures)
                    .zip(IS_SRGB);
                let mut uploaded = GpuMaterial {
                    material: material.clone(),
                    layout: layout_for(material),
                    textures: textures
                        .map(|(texture, is_srgb)| loader.load(texture, is_srgb))
                        .collect(),
                    bindings: Vec::new(),
                    used: 0,
                };
                uploaded.bind_next(device, queue, &Appearance::of(material));
                all.distinct.push(uploaded);
                all.distinct.len() - 1
            });
            all.of_part.push(index);
        }
        all
    }

    pub fn begin_frame(&mut self) {
        self.distinct
            .iter_mut()
            .for_each(|material| material.used = 1);
    }

    /// With the material's own values.
    pub fn of(&self, part: usize) -> &wgpu::BindGroup {
        &self.distinct[self.of_part[part]].bindings[0].bind_group
    }

    /// With other values, until the next frame begins.
    pub fn changed(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        part: usize,
        appearance: &Appearance,
    ) -> &wgpu::BindGroup {
        self.distinct[self.of_part[part]].bind_next(device, queue, appearance)
    }
}

impl GpuMaterial {
    fn bind_next(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        appearance: &Appearance,
    ) -> &wgpu::BindGroup {
        if self.used == self.bindings.len() {
            self.bindings.push(self.new_binding(device));
        }
        let binding = &self.bindings[self.used];
        self.used += 1;
        queue.write_buffer(
            &binding.surface,
            0,
            bytes_of(&MaterialUniform::new(&self.material, appearance)),
        );
        if let Some((buffer, toon)) = binding.toon.as_ref().zip(self.material.mtoon.as_deref()) {
            queue.write_buffer(buffer, 0, bytes_of(&ToonUniform::new(toon, appearance)));
        }
        &binding.bind_group
    }

    fn new_binding(&self, device: &wgpu::Device) -> Binding {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let surface = buffer::filled(
            device,
            "sinew material",
            usage,
            &[MaterialUniform::zeroed()],
        );
        let toon = self.material.mtoon.as_ref().map(|_| {
            buffer::filled(
                device,
                "sinew toon material",
                usage,
                &[ToonUniform::zeroed()],
            )
        });
        let (own, toon_textures) = self.textures.split_at(TEXTURES);
        let sets = [(&surface, own)]
            .into_iter()
            .chain(toon.iter().map(|toon| (toon, toon_textures)));
        let resources = sets.flat_map(|(uniform, textures)| {
            [uniform.as_entire_binding()]
                .into_iter()
                .chain(textures.iter().flat_map(GpuTexture::resources))
        });
        Binding {
            bind_group: buffer::bind(device, &self.layout, resources),
            surface,
            toon,
        }
    }
}
