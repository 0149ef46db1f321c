//! glTF's metallic-roughness materials. Colours are linear unless they are in an image.

use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::image::Image;
use crate::math::Transform2D;

/// How a surface looks. Each factor is multiplied by its texture, where there is one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Material {
    /// May be empty.
    pub name: String,
    /// Colour and alpha.
    pub base_color: Vec4,
    /// Colour in sRGB, and alpha.
    pub base_color_texture: Option<Texture>,
    /// 0 for an insulator, 1 for a metal.
    pub metallic: f32,
    /// 0 for a mirror, 1 for chalk.
    pub roughness: f32,
    /// Roughness in green, metalness in blue.
    pub metallic_roughness_texture: Option<Texture>,
    /// Normals in tangent space.
    pub normal_texture: Option<Texture>,
    /// Scales the x and y of the normal texture.
    pub normal_scale: f32,
    /// In red, the share of ambient light that arrives.
    pub occlusion_texture: Option<Texture>,
    /// How far the occlusion texture counts.
    pub occlusion_strength: f32,
    /// The light given off, which may exceed 1.
    pub emissive: Vec3,
    /// In sRGB.
    pub emissive_texture: Option<Texture>,
    /// What alpha means.
    pub alpha_mode: AlphaMode,
    /// Whether back faces are drawn too.
    pub double_sided: bool,
    /// Whether the base colour is shown as it is, without lighting.
    pub unlit: bool,
}

impl Default for Material {
    /// A matt white insulator.
    fn default() -> Self {
        Self {
            name: String::new(),
            base_color: Vec4::ONE,
            base_color_texture: None,
            metallic: 0.0,
            roughness: 1.0,
            metallic_roughness_texture: None,
            normal_texture: None,
            normal_scale: 1.0,
            occlusion_texture: None,
            occlusion_strength: 1.0,
            emissive: Vec3::ZERO,
            emissive_texture: None,
            alpha_mode: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
        }
    }
}

impl Material {
    /// Base colour, metal and roughness, normals, occlusion and emission.
    pub(crate) fn textures(&self) -> [Option<&Texture>; 5] {
        [
            &self.base_color_texture,
            &self.metallic_roughness_texture,
            &self.normal_texture,
            &self.occlusion_texture,
            &self.emissive_texture,
        ]
        .map(Option::as_ref)
    }
}

/// What a material's alpha means.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum AlphaMode {
    /// It is ignored, and the surface is solid.
    Opaque,
    /// The surface is absent where alpha is below this cutoff.
    Mask(f32),
    /// The share of what lies behind that the surface covers.
    Blend,
}

/// An image, and how it is laid over a mesh.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Texture {
    /// Materials that share an `Arc` share one copy on the GPU.
    pub image: Arc<Image>,
    /// Which of the mesh's two sets of texture coordinates is used.
    pub uv_set: usize,
    /// Applied to the coordinates.
    pub transform: Transform2D,
    /// What lies beyond the image, along u and along v.
    pub wrap: [Wrap; 2],
    /// The filter for an enlarged image.
    pub mag_filter: Filter,
    /// The filter for a reduced image.
    pub min_filter: Filter,
    /// The filter between mipmaps, or none to use only the full image.
    pub mipmap_filter: Option<Filter>,
}

impl Texture {
    /// Repeats `image` over the first set of coordinates, smoothly filtered.
    pub fn new(image: Arc<Image>) -> Self {
        Self {
            image,
            uv_set: 0,
            transform: Transform2D::IDENTITY,
            wrap: [Wrap::Repeat; 2],
            mag_filter: Filter::Linear,
            min_filter: Filter::Linear,
            mipmap_filter: Some(Filter::Linear),
        }
    }
}

/// What lies beyond an image's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// The image again.
    Repeat,
    /// The image again, every other one mirrored.
    Mirror,
    /// The edge's colour.
    Clamp,
}

/// How an image is read between its pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// The nearest pixel.
    Nearest,
    /// A mix of the pixels around.
    Linear,
}
