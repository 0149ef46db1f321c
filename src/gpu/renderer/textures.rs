//! Images and samplers on the GPU.

use std::collections::HashMap;
use std::sync::Arc;

use wgpu::util::DeviceExt;

use super::mipmaps;
use crate::mesh::{Filter, Image, Texture, Wrap};

type SamplerKey = ([Wrap; 2], Filter, Filter, Option<Filter>);

/// Uploads one model's textures, each image and sampler once.
pub(super) struct TextureLoader<'a> {
    device: &'a wgpu::Device,
    queue: &'a wgpu::Queue,
    views: HashMap<(*const Image, wgpu::TextureFormat), wgpu::TextureView>,
    samplers: HashMap<SamplerKey, wgpu::Sampler>,
}

impl<'a> TextureLoader<'a> {
    pub fn new(device: &'a wgpu::Device, queue: &'a wgpu::Queue) -> Self {
        Self {
            device,
            queue,
            views: HashMap::new(),
            samplers: HashMap::new(),
        }
    }

    pub fn load(
        &mut self,
        texture: &Texture,
        format: wgpu::TextureFormat,
    ) -> (wgpu::TextureView, wgpu::Sampler) {
        let key = (Arc::as_ptr(&texture.image), format);
        if !self.views.contains_key(&key) {
            let view = self.upload(&texture.image, format);
            self.views.insert(key, view);
        }
        let filtering = (
            texture.wrap,
            texture.mag_filter,
            texture.min_filter,
            texture.mipmap_filter,
        );
        let sampler = self
            .samplers
            .entry(filtering)
            .or_insert_with(|| sampler(self.device, filtering));
        (self.views[&key].clone(), sampler.clone())
    }

    /// Levels that are larger than the device allows are left out.
    fn upload(&self, image: &Image, format: wgpu::TextureFormat) -> wgpu::TextureView {
        let limit = self.device.limits().max_texture_dimension_2d;
        let levels = mipmaps::chain(image, format.is_srgb());
        let levels =
            &levels[levels.partition_point(|level| level.size[0].max(level.size[1]) > limit)..];
        let [width, height] = levels[0].size;
        let descriptor = wgpu::TextureDescriptor {
            label: Some("sinew texture"),
            size: wgpu::Extent3d {
                width,
                height,
                depth_or_array_layers: 1,
            },
            mip_level_count: levels.len() as u32,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let pixels = levels
            .iter()
            .map(|level| level.pixels.as_flattened())
            .collect::<Vec<_>>()
            .concat();
        let texture = self.device.create_texture_with_data(
            self.queue,
            &descriptor,
            Default::default(),
            &pixels,
        );
        texture.create_view(&Default::default())
    }
}

fn sampler(device: &wgpu::Device, (wrap, mag, min, mipmap): SamplerKey) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = wrap.map(Into::into);
    let [mag_filter, min_filter] = [mag, min].map(Into::into);
    device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter,
        min_filter,
        mipmap_filter: match mipmap {
            Some(Filter::Linear) => wgpu::MipmapFilterMode::Linear,
            _ => wgpu::MipmapFilterMode::Nearest,
        },
        // Just above 0 still reads the full image, and lets the filter for reducing apply.
        lod_max_clamp: if mipmap.is_some() { 32.0 } else { 0.25 },
        ..Default::default()
    })
}
