//! The materials of VRM 0.x, which are the properties of Unity's shaders, as those of VRM 1.0.

use glam::{Vec2, Vec3, Vec4};

use super::avatar::Version;
use super::values::number;
use crate::import::gltf::document::Document;
use crate::import::gltf::json::Json;
use crate::import::gltf::look::to_linear;
use crate::math::Transform2D;
use crate::mesh::{AlphaMode, MToon, Material, Texture};

/// For each of a material's own textures and then of its MToon's; empty where there is none.
const TEXTURE_KEYS: [&str; 11] = [
    "_MainTex",
    "",
    "_BumpMap",
    "",
    "_EmissionMap",
    "_ShadeTexture",
    "",
    "_SphereAdd",
    "_RimTexture",
    "_OutlineWidthTexture",
    "_UvAnimMaskTexture",
];
const MATCAP: usize = 7;

pub(in crate::import) struct LegacyMaterials<'a> {
    /// By the material's index.
    properties: Vec<Json<'a>>,
    /// Unity's numbers for the blended that write no depth, and for those that do, rising.
    queues: [Vec<i64>; 2],
}

/// One that uses MToon or one of VRM's unlit shaders.
#[derive(Clone, Copy)]
pub(in crate::import) struct LegacyMaterial<'a> {
    json: Json<'a>,
    shader: &'a str,
    queue_offset: i8,
}

impl<'a> LegacyMaterials<'a> {
    pub fn read(document: &Document<'a, '_>) -> Self {
        let list = match Version::of(document.root) {
            Some(Version::Legacy(vrm)) => document.tolerate(vrm.get("materialProperties").items()),
            _ => None,
        };
        let mut all = Self {
            properties: list.into_iter().flatten().collect(),
            queues: Default::default(),
        };
        for material in all
            .properties
            .iter()
            .filter_map(|&json| LegacyMaterial::of(json))
            .filter(|material| material.is_blended())
        {
            all.queues[usize::from(material.writes_depth())].extend(material.queue());
        }
        for queue in &mut all.queues {
            queue.sort_unstable();
            queue.dedup();
        }
        all
    }

    /// Its offset keeps the order of Unity's numbers: up from 0 if it writes depth, and else up to 0.
    pub fn get(&self, index: usize) -> Option<LegacyMaterial<'a>> {
        let material = LegacyMaterial::of(*self.properties.get(index)?)?;
        let queue = &self.queues[usize::from(material.writes_depth())];
        let rank = material
            .queue()
            .filter(|_| material.is_blended())
            .and_then(|own| queue.binary_search(&own).ok());
        let zero = if material.writes_depth() {
            0
        } else {
            queue.len() as i64 - 1
        };
        let most = i64::from(MToon::MOST_QUEUE_OFFSET);
        let queue_offset = rank.map_or(0, |rank| (rank as i64 - zero).clamp(-most, most) as i8);
        Some(LegacyMaterial {
            queue_offset,
            ..material
        })
    }
}

impl<'a> LegacyMaterial<'a> {
    fn of(json: Json<'a>) -> Option<Self> {
        let shader = json
            .get("shader")
            .text()
            .filter(|shader| *shader == "VRM/MToon" || shader.starts_with("VRM/Unlit"))?;
        Some(Self {
            json,
            shader,
            queue_offset: 0,
        })
    }

    /// Each is a bare index, or absent.
    pub fn textures(self) -> [Json<'a>; 11] {
        let used = if self.is_toon() {
            TEXTURE_KEYS
        } else {
            [TEXTURE_KEYS[0], "", "", "", "", "", "", "", "", "", ""]
        };
        used.map(|key| self.json.get("textureProperties").get(key))
    }

    /// One scale and offset serve every texture that goes by the mesh's coordinates.
    pub fn lay_textures(self, document: &Document, textures: &mut [Option<Texture>; 11]) {
        let mapping = self.vector(document, "_MainTex", Vec4::new(0.0, 0.0, 1.0, 1.0));
        let scale = Vec2::new(mapping.z, mapping.w);
        let transform = Transform2D::new(
            flipped_offset(Vec2::new(mapping.x, mapping.y), scale),
            0.0,
            scale,
        );
        for (_, texture) in textures
            .iter_mut()
            .enumerate()
            .filter(|&(slot, _)| slot != MATCAP)
        {
            texture
                .iter_mut()
                .for_each(|texture| texture.transform = transform);
        }
    }

    /// Replaces the factors of what the file gives as plain glTF.
    pub fn apply(self, document: &Document, material: &mut Material) {
        let number = |key, default| self.number(document, key, default);
        material.unlit = true;
        material.base_color = linear(self.vector(document, "_Color", Vec4::ONE));
        material.alpha_mode = if self.is_blended() {
            AlphaMode::Blend
        } else if self.has_keyword("_ALPHATEST_ON") || self.shader == "VRM/UnlitCutout" {
            AlphaMode::Mask(number("_Cutoff", 0.5))
        } else {
            AlphaMode::Opaque
        };
        let mut toon = if self.is_toon() {
            material.emissive =
                emission(self.vector(document, "_EmissionColor", Vec4::ZERO)).truncate();
            material.normal_scale = number("_BumpScale", 1.0);
            material.double_sided = number("_CullMode", 2.0) != 2.0;
            self.toon(document)
        } else {
            material.emissive = Vec3::ZERO;
            // All of it is lit, however the light falls.
            MToon {
                shading_shift: 2.0,
                ambient_evenness: 1.0,
                ..MToon::default()
            }
        };
        toon.writes_depth = self.writes_depth();
        toon.render_queue_offset = self.queue_offset;
        material.mtoon = Some(Box::new(toon));
    }

    fn toon(self, document: &Document) -> MToon {
        let number = |key, default| self.number(document, key, default);
        let share = |key, default| number(key, default).clamp(0.0, 1.0);
        let color =
            |key, default: Vec3| linear(self.vector(document, key, default.extend(1.0))).truncate();
        // The edge of the shade ran between two cosines, and is now given by its middle and its width.
        let start = number("_ShadeShift", 0.0).clamp(-1.0, 1.0);
        let half_width = 0.5 * (1.0 - start) * (1.0 - share("_ShadeToony", 0.9));
        let outline_mode = number("_OutlineWidthMode", 0.0);
        // It was in centimetres, or in hundredths of half the screen's height.
        let outline_unit = [(1.0, 0.01), (2.0, 0.005)]
            .into_iter()
            .find(|&(mode, _)| mode == outline_mode)
            .map_or(0.0, |(_, unit)| unit);
        MToon {
            shade_color: color("_ShadeColor", Vec3::new(0.97, 0.81, 0.86)),
            shading_shift: -(start + half_width),
            toony: 1.0 - half_width,
            ambient_evenness: 1.0 - share("_IndirectLightIntensity", 0.1),
            rim_color: color("_RimColor", Vec3::ZERO),
            rim_power: number("_RimFresnelPower", 1.0).max(0.0),
            rim_lift: number("_RimLift", 0.0),
            rim_lighting: share("_RimLightingMix", 0.0),
            outline_width: number("_OutlineWidth", 0.0).max(0.0) * outline_unit,
            outline_on_screen: outline_mode == 2.0,
            outline_color: color("_OutlineColor", Vec3::ZERO),
            outline_lighting: if number("_OutlineColorMode", 0.0) == 1.0 {
                share("_OutlineLightingMix", 1.0)
            } else {
                0.0
            },
            uv_scroll: Vec2::new(
                number("_UvAnimScrollX", 0.0),
                -number("_UvAnimScrollY", 0.0),
            ),
            // It was in turns.
            uv_spin: (number("_UvAnimRotation", 0.0) * std::f32::consts::TAU)
                .clamp(f32::MIN, f32::MAX),
            ..MToon::default()
        }
    }

    fn is_toon(self) -> bool {
        self.shader == "VRM/MToon"
    }

    fn is_blended(self) -> bool {
        self.has_keyword("_ALPHABLEND_ON") || self.shader.starts_with("VRM/UnlitTransparent")
    }

    fn writes_depth(self) -> bool {
        let asks = self.json.get("floatProperties").get("_ZWrite").number() == Some(1.0);
        self.is_blended() && (asks || self.shader == "VRM/UnlitTransparentZWrite")
    }

    fn queue(self) -> Option<i64> {
        self.json
            .get("renderQueue")
            .number()
            .map(|queue| queue as i64)
    }

    fn has_keyword(self, keyword: &'static str) -> bool {
        self.json.get("keywordMap").get(keyword).is_true()
    }

    fn number(self, document: &Document, key: &'static str, default: f32) -> f32 {
        document
            .tolerate(number(self.json.get("floatProperties").get(key), default))
            .unwrap_or(default)
    }

    fn vector(self, document: &Document, key: &'static str, default: Vec4) -> Vec4 {
        document
            .tolerate(
                self.json
                    .get("vectorProperties")
                    .get(key)
                    .floats_or(default.into()),
            )
            .map_or(default, Vec4::from)
    }
}

/// Unity's colours are in sRGB, apart from alpha.
pub(super) fn linear(color: Vec4) -> Vec4 {
    color
        .truncate()
        .map(|channel| to_linear(channel.clamp(0.0, 1e6)))
        .extend(color.w.max(0.0))
}

/// Unity keeps this one colour linear.
pub(super) fn emission(color: Vec4) -> Vec4 {
    color.max(Vec4::ZERO)
}

/// In Unity, v runs upwards.
pub(super) fn flipped_offset(offset: Vec2, scale: Vec2) -> Vec2 {
    offset.with_y((1.0 - scale.y - offset.y).clamp(f32::MIN, f32::MAX))
}
