//! VRM's toon material.

use glam::{Vec2, Vec3};

use super::texture::Texture;

/// What `VRMC_materials_mtoon` adds to a material. The lit colour, the normals and the emission are
/// the material's own. Each factor is multiplied by its texture, where there is one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MToon {
    /// The colour of the side away from the light.
    pub shade_color: Vec3,
    /// In sRGB.
    pub shade_texture: Option<Texture>,
    /// Added to the cosine of the light's angle, so that more is lit.
    pub shading_shift: f32,
    /// In red, a further shift.
    pub shading_shift_texture: Option<Texture>,
    /// Scales that further shift.
    pub shading_shift_scale: f32,
    /// 1 for a hard edge between light and shade, and 0 for the softest.
    pub toony: f32,
    /// 1 if ambient light is the same from every side.
    pub ambient_evenness: f32,
    /// Counts only with its texture.
    pub matcap_color: Vec3,
    /// A picture of a ball in sRGB, which is added by the normal as the camera sees it.
    pub matcap_texture: Option<Texture>,
    /// Added where the surface turns away from the camera.
    pub rim_color: Vec3,
    /// A higher power gives a thinner rim.
    pub rim_power: f32,
    /// Spreads the rim inwards.
    pub rim_lift: f32,
    /// In sRGB, a mask for the rim and the matcap.
    pub rim_texture: Option<Texture>,
    /// 0 if the rim and the matcap glow, and 1 if they depend on the light.
    pub rim_lighting: f32,
    /// 0 for no outline.
    pub outline_width: f32,
    /// Whether the width is a share of the screen's height, and not a length in the world.
    pub outline_on_screen: bool,
    /// In green.
    pub outline_width_texture: Option<Texture>,
    /// The outline's colour.
    pub outline_color: Vec3,
    /// How far that is multiplied by the surface's own colour.
    pub outline_lighting: f32,
    /// How far the texture coordinates move in a second.
    pub uv_scroll: Vec2,
    /// How far they turn about the middle of the image in a second.
    pub uv_spin: f32,
    /// In blue, a mask for both.
    pub uv_animation_texture: Option<Texture>,
    /// Whether a blended surface hides what is drawn behind it later. Such surfaces are drawn first.
    pub writes_depth: bool,
    /// From -9 to 9. Of two blended surfaces, the higher is drawn later, whichever is nearer.
    pub render_queue_offset: i8,
}

impl Default for MToon {
    /// The extension's defaults: a black shade, and no rim, outline or movement.
    fn default() -> Self {
        Self {
            shade_color: Vec3::ZERO,
            shade_texture: None,
            shading_shift: 0.0,
            shading_shift_texture: None,
            shading_shift_scale: 1.0,
            toony: 0.9,
            ambient_evenness: 0.9,
            matcap_color: Vec3::ONE,
            matcap_texture: None,
            rim_color: Vec3::ZERO,
            rim_power: 5.0,
            rim_lift: 0.0,
            rim_texture: None,
            rim_lighting: 1.0,
            outline_width: 0.0,
            outline_on_screen: false,
            outline_width_texture: None,
            outline_color: Vec3::ZERO,
            outline_lighting: 1.0,
            uv_scroll: Vec2::ZERO,
            uv_spin: 0.0,
            uv_animation_texture: None,
            writes_depth: false,
            render_queue_offset: 0,
        }
    }
}

impl MToon {
    #[cfg(any(feature = "gltf", feature = "gpu"))]
    pub(crate) const MOST_QUEUE_OFFSET: i8 = 9;
    /// The extension's key for each of the [`textures`](Self::textures).
    #[cfg(any(feature = "gltf", feature = "export"))]
    pub(crate) const TEXTURE_KEYS: [&str; 6] = [
        "shadeMultiplyTexture",
        "shadingShiftTexture",
        "matcapTexture",
        "rimMultiplyTexture",
        "outlineWidthMultiplyTexture",
        "uvAnimationMaskTexture",
    ];

    pub(crate) fn textures(&self) -> [Option<&Texture>; 6] {
        [
            &self.shade_texture,
            &self.shading_shift_texture,
            &self.matcap_texture,
            &self.rim_texture,
            &self.outline_width_texture,
            &self.uv_animation_texture,
        ]
        .map(Option::as_ref)
    }

    pub(crate) fn set_textures(&mut self, textures: [Option<Texture>; 6]) {
        [
            self.shade_texture,
            self.shading_shift_texture,
            self.matcap_texture,
            self.rim_texture,
            self.outline_width_texture,
            self.uv_animation_texture,
        ] = textures;
    }
}
