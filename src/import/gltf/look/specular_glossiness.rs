//! Converts specular-glossiness to metallic-roughness, by solving for the metalness that gives the
//! same diffuse and specular brightness.

use std::sync::Arc;

use glam::{Vec3, Vec4};

use crate::mesh::Image;

/// What an insulator reflects head on, in the metallic-roughness model.
const INSULATOR: f32 = 0.04;

/// A surface, with linear colours.
#[derive(Clone, Copy)]
pub(super) struct SpecularGlossiness {
    pub diffuse: Vec4,
    pub specular: Vec3,
    pub glossiness: f32,
}

pub(super) struct MetallicRoughness {
    pub base_color: Vec4,
    pub metallic: f32,
    pub roughness: f32,
}

impl SpecularGlossiness {
    /// Whether the surface is no metal, whatever textures multiply its factors.
    pub fn is_insulator(self) -> bool {
        brightness(self.specular) <= INSULATOR + 1e-4
    }

    pub fn convert(self) -> MetallicRoughness {
        let diffuse =
            self.diffuse.truncate() * (1.0 - self.specular.max_element()) / (1.0 - INSULATOR);
        let specular = brightness(self.specular);
        let metallic = if self.is_insulator() {
            0.0
        } else {
            let b = brightness(diffuse) + specular - 2.0 * INSULATOR;
            let root = (b * b + 4.0 * INSULATOR * (specular - INSULATOR)).sqrt();
            ((root - b) / (2.0 * INSULATOR)).clamp(0.0, 1.0)
        };
        let from_diffuse = diffuse / (1.0 - metallic).max(1e-6);
        let from_specular = (self.specular - INSULATOR * (1.0 - metallic)) / metallic.max(1e-6);
        let color = from_diffuse.lerp(from_specular, metallic * metallic);
        MetallicRoughness {
            base_color: color.clamp(Vec3::ZERO, Vec3::ONE).extend(self.diffuse.w),
            metallic,
            roughness: 1.0 - self.glossiness,
        }
    }

    /// Converts pixel by pixel, with these as the factors, into a base-colour image and a
    /// metallic-roughness image of `size`.
    pub fn bake(
        self,
        diffuse: Option<&Image>,
        specular: Option<&Image>,
        size: [u32; 2],
    ) -> Option<[Arc<Image>; 2]> {
        let linear: [f32; 256] = std::array::from_fn(|byte| to_linear(byte as f32 / 255.0));
        let thresholds: [f32; 255] =
            std::array::from_fn(|byte| to_linear((byte as f32 + 0.5) / 255.0));
        let srgb = |value: f32| thresholds.partition_point(|&next| next < value) as u8;
        let byte = |value: f32| (value * 255.0 + 0.5) as u8;
        let texel = |image: Option<&Image>, at| {
            let [r, g, b, a] = image.map_or([255; 4], |image| nearest(image, at, size));
            Vec3::from([r, g, b].map(|byte| linear[usize::from(byte)])).extend(f32::from(a) / 255.0)
        };
        let length = 4 * size[0] as usize * size[1] as usize;
        let mut colors = Vec::with_capacity(length);
        let mut finishes = Vec::with_capacity(length);
        for at in (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| [x, y])) {
            let shine = texel(specular, at);
            let surface = Self {
                diffuse: self.diffuse * texel(diffuse, at),
                specular: self.specular * shine.truncate(),
                glossiness: self.glossiness * shine.w,
            };
            let converted = surface.convert();
            let [r, g, b, a] = converted.base_color.to_array();
            colors.extend([srgb(r), srgb(g), srgb(b), byte(a)]);
            finishes.extend([
                255,
                byte(converted.roughness),
                byte(converted.metallic),
                255,
            ]);
        }
        let image = |rgba| Image::new(size, rgba).ok().map(Arc::new);
        Some([image(colors)?, image(finishes)?])
    }
}

/// The pixel of `image` under the pixel `at` of a grid of `size`.
fn nearest(image: &Image, at: [u32; 2], size: [u32; 2]) -> [u8; 4] {
    let [x, y] = match image.size() {
        own if own == size => at.map(u64::from),
        own => [0, 1].map(|i| u64::from(at[i]) * u64::from(own[i]) / u64::from(size[i])),
    };
    image.rgba().as_chunks().0[(y * u64::from(image.size()[0]) + x) as usize]
}

fn brightness(color: Vec3) -> f32 {
    (color * color).dot(Vec3::new(0.299, 0.587, 0.114)).sqrt()
}

pub(in crate::import) fn to_linear(srgb: f32) -> f32 {
    if srgb <= 0.04045 {
        srgb / 12.92
    } else {
        libm::powf((srgb + 0.055) / 1.055, 2.4)
    }
}
