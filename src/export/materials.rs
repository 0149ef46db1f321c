//! Materials.

use std::collections::HashMap;

use glam::{Vec3, Vec4};
use gltf::json::material::{
    self as schema, AlphaCutoff, EmissiveFactor, NormalTexture, OcclusionTexture,
    PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor,
};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, extensions};
use serde_json::{Value, json};

use super::document::{Output, index, name};
use super::mtoon::mtoon_json;
use super::paths::member;
use super::textures::Textures;
use crate::asset::original::Original;
use crate::error::Error;
use crate::mesh::{AlphaMode, MToon, Material, Texture};
use crate::model::Model;

/// Where a model's materials are in the document.
pub(super) struct Materials<'a> {
    indices: HashMap<*const Material, Index<schema::Material>>,
    /// Those of the original file, and then the added ones.
    pub all: Vec<&'a Material>,
    pub old_count: usize,
}

impl Materials<'_> {
    pub fn index(&self, material: &Material) -> Index<schema::Material> {
        self.indices[&std::ptr::from_ref(material)]
    }
}

/// Writes those that the document lacks. If it `migrates`, those whose look VRM 0.x gave are written again.
pub(super) fn write<'a>(
    model: &'a Model,
    carried: Option<&'a Original>,
    migrates: bool,
    document: &mut Output,
) -> Result<Materials<'a>, Error> {
    let old = carried.map_or(&[][..], |original| &original.materials);
    let mut textures = Textures::new(&document.root);
    let mut materials = Materials {
        indices: HashMap::new(),
        all: Vec::new(),
        old_count: old.len(),
    };
    for own in old {
        materials.indices.insert(&*own.material, index(own.index));
        materials.all.push(&own.material);
        if migrates && own.is_legacy {
            let new = material_json(&own.material, &mut textures, document)?;
            replace_look(&mut document.root["materials"][own.index], json!(new));
        }
    }
    let old_parts = carried.map_or(0, |original| original.model.parts().len());
    for part in &model.parts()[old_parts..] {
        let material = &*part.mesh.data().material;
        if !materials
            .indices
            .contains_key(&std::ptr::from_ref(material))
        {
            let json = material_json(material, &mut textures, document)?;
            materials.indices.insert(material, document.add(json));
            materials.all.push(material);
        }
    }
    Ok(materials)
}

/// The custom properties stay, and so do extensions that are not of the look.
fn replace_look(material: &mut Value, new: Value) {
    let old = std::mem::replace(material, new);
    if let Some(extras) = old.get("extras") {
        material["extras"] = extras.clone();
    }
    for (name, extension) in old["extensions"].as_object().into_iter().flatten() {
        if !name.starts_with("KHR_materials_") && !name.starts_with("VRMC_materials_") {
            *member(&mut material["extensions"], name) = extension.clone();
        }
    }
}

fn material_json(
    material: &Material,
    textures: &mut Textures,
    document: &mut Output,
) -> Result<schema::Material, Error> {
    let base_color = material.base_color.clamp(Vec4::ZERO, Vec4::ONE);
    if base_color != material.base_color {
        document.warn(format_args!(
            "the colour of material {:?} is clamped to 1",
            material.name
        ));
    }
    let mut info = |texture: Option<&Texture>| {
        texture
            .map(|texture| textures.info(texture, document))
            .transpose()
    };
    let [color, finish, normal, occlusion, emissive] = material.gltf_textures().map(&mut info);
    let mut toon = material.mtoon.as_ref().map(|toon| mtoon_json(toon));
    if let (Some(json), Some(toon)) = (&mut toon, &material.mtoon) {
        for (key, texture) in MToon::TEXTURE_KEYS.into_iter().zip(toon.textures()) {
            if let Some(info) = info(texture)? {
                json[key] = json!(info);
            }
        }
        if toon.shading_shift_texture.is_some() {
            json["shadingShiftTexture"]["scale"] = json!(toon.shading_shift_scale);
        }
    }
    let strength = material.emissive.max_element().max(1.0);
    let (alpha_mode, cutoff) = match material.alpha_mode {
        AlphaMode::Opaque => (schema::AlphaMode::Opaque, None),
        AlphaMode::Blend => (schema::AlphaMode::Blend, None),
        AlphaMode::Mask(cutoff) => (schema::AlphaMode::Mask, Some(cutoff.max(0.0))),
    };
    Ok(schema::Material {
        name: name(&material.name),
        pbr_metallic_roughness: PbrMetallicRoughness {
            base_color_factor: PbrBaseColorFactor(base_color.to_array()),
            base_color_texture: color?,
            metallic_factor: StrengthFactor(material.metallic.clamp(0.0, 1.0)),
            roughness_factor: StrengthFactor(material.roughness.clamp(0.0, 1.0)),
            metallic_roughness_texture: finish?,
            ..Default::default()
        },
        normal_texture: normal?.map(|info| NormalTexture {
            index: info.index,
            tex_coord: info.tex_coord,
            scale: material.normal_scale,
            extensions: info
                .extensions
                .map(|own| extensions::material::NormalTexture { others: own.others }),
            extras: None,
        }),
        occlusion_texture: occlusion?.map(|info| OcclusionTexture {
            index: info.index,
            tex_coord: info.tex_coord,
            strength: StrengthFactor(material.occlusion_strength.clamp(0.0, 1.0)),
            extensions: info
                .extensions
                .map(|own| extensions::material::OcclusionTexture { others: own.others }),
            extras: None,
        }),
        emissive_texture: emissive?,
        emissive_factor: EmissiveFactor((material.emissive / strength).max(Vec3::ZERO).to_array()),
        alpha_mode: Valid(alpha_mode),
        alpha_cutoff: cutoff.map(AlphaCutoff),
        double_sided: material.double_sided,
        extensions: material_extensions(material, strength, toon, document),
        extras: None,
    })
}

fn material_extensions(
    material: &Material,
    strength: f32,
    toon: Option<Value>,
    document: &mut Output,
) -> Option<extensions::material::Material> {
    use extensions::material::{EmissiveStrength, EmissiveStrengthFactor, Unlit};

    // glTF forbids the first two together, and MToon shows the emission.
    let glows = strength > 1.0 && (!material.unlit || toon.is_some());
    let is_unlit = material.unlit && !glows;
    let is_needed = glows || is_unlit || toon.is_some();
    let mut all = extensions::material::Material::default();
    if glows {
        document.declare("KHR_materials_emissive_strength");
        all.emissive_strength = Some(EmissiveStrength {
            emissive_strength: EmissiveStrengthFactor(strength),
        });
    }
    if is_unlit {
        document.declare("KHR_materials_unlit");
        all.unlit = Some(Unlit {});
    }
    if let Some(toon) = toon {
        all.others
            .insert(document.declare("VRMC_materials_mtoon"), toon);
    }
    is_needed.then_some(all)
}
