//! Materials, textures and images, for the game to upload.

use std::collections::HashMap;
use std::ffi::c_char;
use std::sync::Arc;

use sinew::mesh::{AlphaMode, Filter, Image, MToon, Material, Texture, Wrap};

use crate::math::{SinewVec2, SinewVec3, SinewVec4};
use crate::model::Store;
use crate::status::unknown;

/// glTF's metallic-roughness material. Each factor is multiplied by its texture, unless that is null.
#[repr(C)]
#[expect(missing_docs)]
pub struct SinewMaterial {
    pub name: *const c_char,
    pub base_color: SinewVec4,
    /// In sRGB, with alpha.
    pub base_color_texture: *const SinewTexture,
    pub metallic: f32,
    pub roughness: f32,
    /// Roughness is in green, and metalness in blue.
    pub metallic_roughness_texture: *const SinewTexture,
    /// In tangent space.
    pub normal_texture: *const SinewTexture,
    pub normal_scale: f32,
    /// In red.
    pub occlusion_texture: *const SinewTexture,
    pub occlusion_strength: f32,
    pub emissive: SinewVec3,
    /// In sRGB.
    pub emissive_texture: *const SinewTexture,
    pub alpha_mode: SinewAlphaMode,
    pub alpha_cutoff: f32,
    pub is_double_sided: bool,
    /// Whether the base colour is shown without lighting.
    pub is_unlit: bool,
    /// Null unless it is a VRM avatar's toon material. A renderer without toon shading goes by `is_unlit`.
    pub mtoon: *const SinewMToon,
}

/// What a material's alpha means.
#[repr(C)]
pub enum SinewAlphaMode {
    /// It is ignored.
    Opaque,
    /// The surface is absent where alpha is below the cutoff.
    Mask,
    /// The surface covers that share of what is behind it.
    Blend,
}

/// The values of `VRMC_materials_mtoon`, whose specification has the shading.
#[repr(C)]
#[expect(missing_docs)]
pub struct SinewMToon {
    pub shade_color: SinewVec3,
    pub shade_texture: *const SinewTexture,
    pub shading_shift: f32,
    pub shading_shift_texture: *const SinewTexture,
    pub shading_shift_scale: f32,
    pub toony: f32,
    /// The specification's `giEqualizationFactor`.
    pub ambient_evenness: f32,
    pub matcap_color: SinewVec3,
    pub matcap_texture: *const SinewTexture,
    pub rim_color: SinewVec3,
    pub rim_power: f32,
    pub rim_lift: f32,
    pub rim_texture: *const SinewTexture,
    pub rim_lighting: f32,
    /// 0 for no outline.
    pub outline_width: f32,
    /// Whether the width is a share of the screen's height, and not a length in the world.
    pub outline_on_screen: bool,
    pub outline_width_texture: *const SinewTexture,
    pub outline_color: SinewVec3,
    pub outline_lighting: f32,
    pub uv_scroll: SinewVec2,
    pub uv_spin: f32,
    pub uv_animation_texture: *const SinewTexture,
    pub writes_depth: bool,
    pub render_queue_offset: i32,
}

/// An image, and how it is laid over a mesh.
#[repr(C)]
#[expect(missing_docs)]
pub struct SinewTexture {
    /// An index into the model's images.
    pub image: usize,
    /// Which of a part's `uvs` it takes.
    pub uv_set: usize,
    /// With t for this, u becomes `t[0] * u + t[2] * v + t[4]`, and v becomes `t[1] * u + t[3] * v + t[5]`.
    pub transform: [f32; 6],
    /// Along u, and along v.
    pub wrap: [SinewWrap; 2],
    pub mag_filter: SinewFilter,
    pub min_filter: SinewFilter,
    pub mipmap_filter: SinewFilter,
}

/// What lies beyond an image's edge.
#[repr(C)]
#[expect(missing_docs)]
pub enum SinewWrap {
    Repeat,
    Mirror,
    Clamp,
}

/// How an image is read between its pixels.
#[repr(C)]
#[expect(missing_docs)]
pub enum SinewFilter {
    /// Only for mipmaps: none is used.
    None,
    Nearest,
    Linear,
}

/// Decoded pixels.
#[repr(C)]
#[expect(missing_docs)]
pub struct SinewImage {
    pub width: u32,
    pub height: u32,
    /// Four bytes each, row by row from the top. Alpha is not premultiplied.
    pub rgba: *const u8,
}

/// A model's materials and images, each once.
#[derive(Default)]
pub(crate) struct Materials {
    pub materials: Vec<SinewMaterial>,
    pub images: Vec<SinewImage>,
    pub warnings: Vec<String>,
    material_indices: HashMap<*const Material, usize>,
    image_indices: HashMap<*const Image, usize>,
}

impl Materials {
    pub fn index_of(&mut self, material: &Arc<Material>, store: &mut Store) -> usize {
        let index = *self
            .material_indices
            .entry(Arc::as_ptr(material))
            .or_insert(self.materials.len());
        if index == self.materials.len() {
            let described = self.material(material, store);
            self.materials.push(described);
        }
        index
    }

    fn material(&mut self, material: &Material, store: &mut Store) -> SinewMaterial {
        let (alpha_mode, alpha_cutoff) = match material.alpha_mode {
            AlphaMode::Opaque => (SinewAlphaMode::Opaque, 0.0),
            AlphaMode::Mask(cutoff) => (SinewAlphaMode::Mask, cutoff),
            AlphaMode::Blend => (SinewAlphaMode::Blend, 0.0),
            other => unknown(other),
        };
        let mtoon = material
            .mtoon
            .iter()
            .map(|mtoon| self.mtoon(mtoon, store))
            .collect();
        SinewMaterial {
            name: store.names.get(&material.name),
            base_color: material.base_color.into(),
            base_color_texture: self.texture(&material.base_color_texture, store),
            metallic: material.metallic,
            roughness: material.roughness,
            metallic_roughness_texture: self.texture(&material.metallic_roughness_texture, store),
            normal_texture: self.texture(&material.normal_texture, store),
            normal_scale: material.normal_scale,
            occlusion_texture: self.texture(&material.occlusion_texture, store),
            occlusion_strength: material.occlusion_strength,
            emissive: material.emissive.into(),
            emissive_texture: self.texture(&material.emissive_texture, store),
            alpha_mode,
            alpha_cutoff,
            is_double_sided: material.double_sided,
            is_unlit: material.unlit,
            mtoon: store.keep(mtoon),
        }
    }

    fn mtoon(&mut self, mtoon: &MToon, store: &mut Store) -> SinewMToon {
        SinewMToon {
            shade_color: mtoon.shade_color.into(),
            shade_texture: self.texture(&mtoon.shade_texture, store),
            shading_shift: mtoon.shading_shift,
            shading_shift_texture: self.texture(&mtoon.shading_shift_texture, store),
            shading_shift_scale: mtoon.shading_shift_scale,
            toony: mtoon.toony,
            ambient_evenness: mtoon.ambient_evenness,
            matcap_color: mtoon.matcap_color.into(),
            matcap_texture: self.texture(&mtoon.matcap_texture, store),
            rim_color: mtoon.rim_color.into(),
            rim_power: mtoon.rim_power,
            rim_lift: mtoon.rim_lift,
            rim_texture: self.texture(&mtoon.rim_texture, store),
            rim_lighting: mtoon.rim_lighting,
            outline_width: mtoon.outline_width,
            outline_on_screen: mtoon.outline_on_screen,
            outline_width_texture: self.texture(&mtoon.outline_width_texture, store),
            outline_color: mtoon.outline_color.into(),
            outline_lighting: mtoon.outline_lighting,
            uv_scroll: bytemuck::cast(mtoon.uv_scroll),
            uv_spin: mtoon.uv_spin,
            uv_animation_texture: self.texture(&mtoon.uv_animation_texture, store),
            writes_depth: mtoon.writes_depth,
            render_queue_offset: mtoon.render_queue_offset.into(),
        }
    }

    fn texture(&mut self, texture: &Option<Texture>, store: &mut Store) -> *const SinewTexture {
        let filter = |filter: Filter| match filter {
            Filter::Nearest => SinewFilter::Nearest,
            Filter::Linear => SinewFilter::Linear,
            other => unknown(other),
        };
        let described = texture.iter().map(|texture| SinewTexture {
            image: self.image(&texture.image),
            uv_set: texture.uv_set,
            transform: texture.transform.to_array(),
            wrap: texture.wrap.map(|wrap| match wrap {
                Wrap::Repeat => SinewWrap::Repeat,
                Wrap::Mirror => SinewWrap::Mirror,
                Wrap::Clamp => SinewWrap::Clamp,
                other => unknown(other),
            }),
            mag_filter: filter(texture.mag_filter),
            min_filter: filter(texture.min_filter),
            mipmap_filter: texture.mipmap_filter.map_or(SinewFilter::None, filter),
        });
        store.keep(described.collect())
    }

    fn image(&mut self, image: &Arc<Image>) -> usize {
        let index = *self
            .image_indices
            .entry(Arc::as_ptr(image))
            .or_insert(self.images.len());
        if index == self.images.len() {
            // The importer has warned of it already.
            if cfg!(not(feature = "gltf"))
                && let Err(error) = image.decode()
            {
                self.warnings.push(format!(
                    "images[{index}]: cannot decode {error}; white stands in"
                ));
            }
            let [width, height] = image.size();
            self.images.push(SinewImage {
                width,
                height,
                rgba: image.rgba().as_ptr(),
            });
        }
        index
    }
}
