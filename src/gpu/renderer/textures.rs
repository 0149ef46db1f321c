//! Images and samplers on the GPU.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use wgpu::util::{TextureBlitter, TextureBlitterBuilder};

use crate::mesh::{Filter, Image, Texture, Wrap};

type SamplerKey = ([Wrap; 2], Filter, Filter, Option<Filter>);

/// Uploads one model's textures, each image and sampler once.
pub(super) struct TextureLoader<'a> {
    device: &'a wgpu::Device,
    queue: &'a wgpu::Queue,
    views: HashMap<(*const Image, wgpu::TextureFormat), wgpu::TextureView>,
    samplers: HashMap<SamplerKey, wgpu::Sampler>,
    halvers: HashMap<wgpu::TextureFormat, TextureBlitter>,
}

impl<'a> TextureLoader<'a> {
    pub fn new(device: &'a wgpu::Device, queue: &'a wgpu::Queue) -> Self {
        Self {
            device,
            queue,
            views: HashMap::new(),
            samplers: HashMap::new(),
            halvers: HashMap::new(),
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

    fn upload(&mut self, image: &Image, format: wgpu::TextureFormat) -> wgpu::TextureView {
        let ([width, height], rgba) = fitted(image, self.device.limits().max_texture_dimension_2d);
        let size = wgpu::Extent3d {
            width,
            height,
            depth_or_array_layers: 1,
        };
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("sinew texture"),
            size,
            mip_level_count: size.max_mips(wgpu::TextureDimension::D2),
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING
                | wgpu::TextureUsages::COPY_DST
                | wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        let rows = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(4 * width),
            ..Default::default()
        };
        self.queue
            .write_texture(texture.as_image_copy(), &rgba, rows, size);
        if texture.mip_level_count() > 1 {
            self.fill_mipmaps(&texture);
        }
        texture.create_view(&Default::default())
    }

    /// Drawing each level from the one above averages sRGB images in linear light.
    fn fill_mipmaps(&mut self, texture: &wgpu::Texture) {
        let halver = self.halvers.entry(texture.format()).or_insert_with(|| {
            TextureBlitterBuilder::new(self.device, texture.format())
                .sample_type(wgpu::FilterMode::Linear)
                .build()
        });
        let level = |base_mip_level: u32| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                base_mip_level,
                mip_level_count: Some(1),
                ..Default::default()
            })
        };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        for smaller in 1..texture.mip_level_count() {
            halver.copy(
                self.device,
                &mut encoder,
                &level(smaller - 1),
                &level(smaller),
            );
        }
        self.queue.submit([encoder.finish()]);
    }
}

/// The image, with rows and columns left out if it is larger than the device allows.
fn fitted(image: &Image, limit: u32) -> ([u32; 2], Cow<'_, [u8]>) {
    let [width, height] = image.size();
    let [across, down] = [width.div_ceil(limit), height.div_ceil(limit)];
    if [across, down] == [1, 1] {
        return (image.size(), image.rgba().into());
    }
    let rows = image
        .rgba()
        .as_chunks::<4>()
        .0
        .chunks(width as usize)
        .step_by(down as usize);
    let kept = rows
        .flat_map(|row| row.iter().step_by(across as usize))
        .flatten()
        .copied();
    (
        [width.div_ceil(across), height.div_ceil(down)],
        kept.collect(),
    )
}

fn sampler(device: &wgpu::Device, (wrap, mag, min, mipmap): SamplerKey) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    let [mag_filter, min_filter] = [mag, min].map(|filter| match filter {
        Filter::Nearest => wgpu::FilterMode::Nearest,
        Filter::Linear => wgpu::FilterMode::Linear,
    });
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
