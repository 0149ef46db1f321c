//! Reads what a material says apart from its textures. A bad value gives way to its default.

use glam::{Vec3, Vec4};
use gltf::json::material::AlphaMode as FileAlphaMode;

use super::specular_glossiness::SpecularGlossiness;
use crate::import::gltf::document::Document;
use crate::import::gltf::extensions::{EMISSIVE_MULTIPLIER, EMISSIVE_STRENGTH, MTOON, UNLIT};
use crate::import::gltf::json::Json;
use crate::import::vrm::mtoon::read_mtoon;
use crate::mesh::{AlphaMode, Material};

/// How much of a fully transmissive surface is left to see.
const GLASS_ALPHA: f32 = 0.25;

/// `json` may be absent, which gives glTF's default material.
pub(super) fn read_material(document: &Document, json: Json) -> Material {
    let pbr = json.get("pbrMetallicRoughness");
    let number = |json, default| number(document, json, default);
    let share = |json| number(json, 1.0).clamp(0.0, 1.0);
    let strength = number(
        json.extension(EMISSIVE_STRENGTH).get("emissiveStrength"),
        number(
            json.extension(EMISSIVE_MULTIPLIER)
                .get("emissiveMultiplier"),
            1.0,
        ),
    );
    let emissive = Vec3::from(color(document, json.get("emissiveFactor"), 0.0)) * strength;
    let alpha_mode = json.get("alphaMode").constant_or(FileAlphaMode::Opaque);
    let mut material = Material {
        name: json.name().to_owned(),
        base_color: color(document, pbr.get("baseColorFactor"), 1.0).into(),
        metallic: share(pbr.get("metallicFactor")),
        roughness: share(pbr.get("roughnessFactor")),
        normal_scale: number(json.get("normalTexture").get("scale"), 1.0),
        occlusion_strength: share(json.get("occlusionTexture").get("strength")),
        emissive: emissive.clamp(Vec3::ZERO, Vec3::MAX),
        alpha_mode: match document.tolerate(alpha_mode) {
            Some(FileAlphaMode::Mask) => AlphaMode::Mask(number(json.get("alphaCutoff"), 0.5)),
            Some(FileAlphaMode::Blend) => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        },
        double_sided: json.get("doubleSided").is_true(),
        unlit: json.extension(UNLIT).exists(),
        mtoon: json
            .extension(MTOON)
            .present()
            .map(|toon| Box::new(read_mtoon(document, toon))),
        ..Material::default()
    };
    // Blending is the nearest look to glass; an opaque lens or visor would hide the face.
    let glass = json.extension("KHR_materials_transmission");
    let transmission = number(glass.get("transmissionFactor"), 0.0).clamp(0.0, 1.0);
    let is_metal = material.metallic == 1.0 && !pbr.get("metallicRoughnessTexture").exists();
    if transmission > 0.0 && !is_metal && !glass.get("transmissionTexture").exists() {
        material.base_color.w *= 1.0 - transmission * (1.0 - GLASS_ALPHA);
        material.alpha_mode = AlphaMode::Blend;
    }
    material
}

pub(super) fn read_specular_glossiness(document: &Document, json: Json) -> SpecularGlossiness {
    let diffuse = Vec4::from(color(document, json.get("diffuseFactor"), 1.0));
    let specular = Vec3::from(color(document, json.get("specularFactor"), 1.0));
    SpecularGlossiness {
        diffuse: diffuse.min(Vec4::ONE),
        specular: specular.min(Vec3::ONE),
        glossiness: number(document, json.get("glossinessFactor"), 1.0).clamp(0.0, 1.0),
    }
}

fn number(document: &Document, json: Json, default: f32) -> f32 {
    let read = json
        .present()
        .and_then(|json| document.tolerate(json.float()));
    read.unwrap_or(default)
}

fn color<const N: usize>(document: &Document, json: Json, default: f32) -> [f32; N] {
    let read = document.tolerate(json.floats_or([default; N]));
    read.unwrap_or([default; N]).map(|channel| channel.max(0.0))
}
