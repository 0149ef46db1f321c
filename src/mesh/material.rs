//! glTF's metallic-roughness materials. Colours are linear unless they are in an image.

use glam::{Vec3, Vec4};

use super::binds::MaterialBind;
use super::mtoon::MToon;
use super::texture::Texture;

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
    /// Toon shading, which takes the place of all other lighting. A renderer that lacks it goes by `unlit`.
    pub mtoon: Option<Box<MToon>>,
    /// What an avatar's expressions do to it.
    pub(crate) binds: Vec<MaterialBind>,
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
            mtoon: None,
            binds: Vec::new(),
        }
    }
}

impl Material {
    /// Base colour, metal and roughness, normals, occlusion and emission.
    pub(crate) fn gltf_textures(&self) -> [Option<&Texture>; 5] {
        [
            &self.base_color_texture,
            &self.metallic_roughness_texture,
            &self.normal_texture,
            &self.occlusion_texture,
            &self.emissive_texture,
        ]
        .map(Option::as_ref)
    }

    pub(crate) fn set_gltf_textures(&mut self, textures: [Option<Texture>; 5]) {
        [
            self.base_color_texture,
            self.metallic_roughness_texture,
            self.normal_texture,
            self.occlusion_texture,
            self.emissive_texture,
        ] = textures;
    }

    /// All that it has.
    pub(crate) fn textures(&self) -> impl Iterator<Item = &Texture> {
        let toon = self.mtoon.iter().flat_map(|toon| toon.textures());
        self.gltf_textures().into_iter().chain(toon).flatten()
    }

    /// Surfaces are drawn by rising layer, which is below 64: the opaque, the blended that write
    /// depth, and the other blended.
    #[cfg(feature = "gpu")]
    pub(crate) fn layer(&self) -> u32 {
        if self.alpha_mode != AlphaMode::Blend {
            return 0;
        }
        let most = MToon::MOST_QUEUE_OFFSET;
        let (writes_depth, offset) = self.mtoon.as_ref().map_or((false, 0), |toon| {
            (toon.writes_depth, toon.render_queue_offset)
        });
        let middle: u32 = if writes_depth { 16 } else { 48 };
        middle.saturating_add_signed(offset.clamp(-most, most).into())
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
