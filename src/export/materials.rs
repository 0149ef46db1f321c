//! Materials, textures and images.

use glam::{Affine2, Vec3, Vec4};
use image::ImageFormat;
use serde_json::{Value, json};

use super::document::{Document, named};
use super::mtoon::mtoon_json;
use crate::error::Error;
use crate::math::Transform2D;
use crate::mesh::{AlphaMode, Filter, Image, MToon, Material, Texture, Wrap, codec};
use crate::model::{Distinct, Model};

const WEBP: &str = "EXT_texture_webp";

/// Each material goes under its index among the distinct ones, and each image likewise.
pub(super) fn write<'a>(
    model: &'a Model,
    document: &mut Document,
) -> Result<Distinct<'a, Material>, Error> {
    let materials = model.distinct_materials();
    let images = model.distinct_images();
    for image in &images.items {
        let file = image
            .as_file()
            .ok_or_else(|| Error::invalid("an image", "it cannot be encoded as a PNG"))?;
        let media_type = codec::format(&file)
            .unwrap_or(ImageFormat::Png)
            .to_mime_type();
        let view = document.view(&file, None);
        document.add(
            "images",
            json!({"bufferView": view, "mimeType": media_type}),
        );
    }
    for material in &materials.items {
        let json = material_json(material, &images, document);
        document.add("materials", json);
    }
    Ok(materials)
}

fn material_json(
    material: &Material,
    images: &Distinct<'_, Image>,
    document: &mut Document,
) -> Value {
    let mut json = named(&material.name);
    let base_color = material.base_color.clamp(Vec4::ZERO, Vec4::ONE);
    if base_color != material.base_color {
        document.warn(format_args!(
            "the colour of material {:?} is clamped to 1",
            material.name
        ));
    }
    json["pbrMetallicRoughness"] = json!({
        "baseColorFactor": base_color.to_array(),
        "metallicFactor": material.metallic.clamp(0.0, 1.0),
        "roughnessFactor": material.roughness.clamp(0.0, 1.0),
    });
    let strength = material.emissive.max_element().max(1.0);
    if material.emissive != Vec3::ZERO {
        json["emissiveFactor"] = json!((material.emissive / strength).max(Vec3::ZERO).to_array());
    }
    if strength > 1.0 && (!material.unlit || material.mtoon.is_some()) {
        document.extend(
            &mut json,
            "KHR_materials_emissive_strength",
            json!({"emissiveStrength": strength}),
        );
    }
    // glTF forbids the two together, and MToon shows the emission.
    if material.unlit && !(strength > 1.0 && material.mtoon.is_some()) {
        document.extend(&mut json, "KHR_materials_unlit", json!({}));
    }
    match material.alpha_mode {
        AlphaMode::Opaque => {}
        AlphaMode::Blend => json["alphaMode"] = json!("BLEND"),
        AlphaMode::Mask(cutoff) => {
            json["alphaMode"] = json!("MASK");
            json["alphaCutoff"] = json!(cutoff.max(0.0));
        }
    }
    if material.double_sided {
        json["doubleSided"] = json!(true);
    }
    let keys = [
        "baseColorTexture",
        "metallicRoughnessTexture",
        "normalTexture",
        "occlusionTexture",
        "emissiveTexture",
    ];
    for (key, texture) in keys.into_iter().zip(material.gltf_textures()) {
        let Some(texture) = texture else { continue };
        let mut info = texture_info(texture, images, document);
        match key {
            "normalTexture" => info["scale"] = json!(material.normal_scale),
            "occlusionTexture" => {
                info["strength"] = json!(material.occlusion_strength.clamp(0.0, 1.0))
            }
            _ => {}
        }
        let owner = if keys[..2].contains(&key) {
            &mut json["pbrMetallicRoughness"]
        } else {
            &mut json
        };
        owner[key] = info;
    }
    if let Some(toon) = &material.mtoon {
        let mut extension = mtoon_json(toon);
        for (key, texture) in MToon::TEXTURE_KEYS.into_iter().zip(toon.textures()) {
            if let Some(texture) = texture {
                extension[key] = texture_info(texture, images, document);
            }
        }
        if toon.shading_shift_texture.is_some() {
            extension["shadingShiftTexture"]["scale"] = json!(toon.shading_shift_scale);
        }
        document.extend(&mut json, "VRMC_materials_mtoon", extension);
    }
    json
}

fn texture_info(texture: &Texture, images: &Distinct<'_, Image>, document: &mut Document) -> Value {
    let source = json!({"source": images.index(&texture.image)});
    let mut json = source.clone();
    if texture
        .image
        .encoded()
        .is_some_and(|file| codec::format(file) == Ok(ImageFormat::WebP))
    {
        json = json!({});
        document.extend(&mut json, WEBP, source);
        document.required.insert(WEBP);
    }
    json["sampler"] = json!(document.add("samplers", sampler(texture)));
    let mut info =
        json!({"index": document.add("textures", json), "texCoord": texture.uv_set.min(1)});
    if texture.transform != Transform2D::IDENTITY {
        let (offset, rotation, scale) = texture.transform.parts();
        // The extension turns the other way, since v runs downwards.
        let transform =
            json!({"offset": offset.to_array(), "rotation": -rotation, "scale": scale.to_array()});
        document.extend(&mut info, "KHR_texture_transform", transform);
        let [given, written] = [texture.transform, Transform2D::new(offset, rotation, scale)]
            .map(|transform| Affine2::from(transform).matrix2.y_axis);
        if given.distance(written) > 1e-4 * given.length() {
            document.warn("the shear of a texture's coordinates is left out");
        }
    }
    info
}

/// The numbers are OpenGL's.
fn sampler(texture: &Texture) -> Value {
    let [wrap_s, wrap_t] = texture.wrap.map(|wrap| match wrap {
        Wrap::Repeat => 10497,
        Wrap::Mirror => 33648,
        Wrap::Clamp => 33071,
    });
    let linear = |filter: Filter| u32::from(filter == Filter::Linear);
    let reduced = texture
        .mipmap_filter
        .map_or(9728, |mipmap| 9984 + 2 * linear(mipmap));
    json!({"wrapS": wrap_s, "wrapT": wrap_t, "magFilter": 9728 + linear(texture.mag_filter), "minFilter": reduced + linear(texture.min_filter)})
}
