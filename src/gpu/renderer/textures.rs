//! Images and samplers on the GPU.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use wgpu::util::DeviceExt;

use super::mipmaps;
use crate::mesh::{Filter, Image, Texture, Wrap};

type SamplerKey = ([Wrap; 2], Filter, Filter, Option<Filter>);

/// The images that uploaded models hold, by a hash of their content and whether they are in sRGB.
#[derive(Debug, Default)]
pub(super) struct TextureCache(HashMap<(u32, bool), Vec<Weak<GpuImage>>>);

#[derive(Debug)]
struct GpuImage {
    image: Arc<Image>,
    view: wgpu::TextureView,
    bytes: u64,
}

#[derive(Debug)]
pub(super) struct GpuTexture {
    image: Arc<GpuImage>,
    sampler: wgpu::Sampler,
}

impl TextureCache {
    pub fn bytes(&self) -> u64 {
        self.0
            .values()
            .flatten()
            .filter_map(Weak::upgrade)
            .map(|image| image.bytes)
            .sum()
    }
}

impl GpuTexture {
    pub fn resources(&self) -> [wgpu::BindingResource<'_>; 2] {
        [
            wgpu::BindingResource::TextureView(&self.image.view),
            wgpu::BindingResource::Sampler(&self.sampler),
        ]
    }
}

/// Uploads those of one model's images that no other model has.
pub(super) struct TextureLoader<'a> {
    device: &'a wgpu::Device,
    queue: &'a wgpu::Queue,
    cache: &'a mut TextureCache,
    absent: Texture,
    /// So that each image is hashed once.
    seen: HashMap<(*const Image, bool), Arc<GpuImage>>,
    samplers: HashMap<SamplerKey, wgpu::Sampler>,
}

impl<'a> TextureLoader<'a> {
    pub fn new(
        device: &'a wgpu::Device,
        queue: &'a wgpu::Queue,
        cache: &'a mut TextureCache,
    ) -> Self {
        cache.0.retain(|_, alike| {
            alike.retain(|image| image.strong_count() > 0);
            !alike.is_empty()
        });
        Self {
            device,
            queue,
            cache,
            absent: Texture::new(Arc::new(Image::white())),
            seen: HashMap::new(),
            samplers: HashMap::new(),
        }
    }

    /// An absent texture is white.
    pub fn load(&mut self, texture: Option<&Texture>, is_srgb: bool) -> GpuTexture {
        let texture = texture.unwrap_or(&self.absent).clone();
        let key = (Arc::as_ptr(&texture.image), is_srgb);
        if !self.seen.contains_key(&key) {
            let image = self.shared(&texture.image, is_srgb);
            self.seen.insert(key, image);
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
        GpuTexture {
            image: self.seen[&key].clone(),
            sampler: sampler.clone(),
        }
    }

    fn shared(&mut self, image: &Arc<Image>, is_srgb: bool) -> Arc<GpuImage> {
        let key = (crc32fast::hash(content(image).1), is_srgb);
        let mut alike = self
            .cache
            .0
            .get(&key)
            .into_iter()
            .flatten()
            .filter_map(Weak::upgrade);
        alike
            .find(|known| content(&known.image) == content(image))
            .unwrap_or_else(|| {
                #[allow(
                    clippy::arc_with_non_send_sync,
                    reason = "it is both, except in a browser"
                )]
                let uploaded = Arc::new(self.upload(image, is_srgb));
                self.cache
                    .0
                    .entry(key)
                    .or_default()
                    .push(Arc::downgrade(&uploaded));
                uploaded
            })
    }

    /// Levels that are larger than the device allows are left out.
    fn upload(&self, image: &Arc<Image>, is_srgb: bool) -> GpuImage {
        let format = if is_srgb {
            wgpu::TextureFormat::Rgba8UnormSrgb
        } else {
            wgpu::TextureFormat::Rgba8Unorm
        };
        let limit = self.device.limits().max_texture_dimension_2d;
        let levels = mipmaps::chain(image, is_srgb);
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
        GpuImage {
            image: image.clone(),
            view: texture.create_view(&Default::default()),
            bytes: pixels.len() as u64,
        }
    }
}

/// Its file serves where it has one, so that a second copy is never decoded.
fn content(image: &Image) -> ([u32; 2], &[u8]) {
    (
        image.size(),
        image.encoded().unwrap_or_else(|| image.rgba()),
    )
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
