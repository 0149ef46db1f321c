//! Decides whether a file's version and extensions can be honoured.

use super::container::other_version;
use super::json::Json;
use crate::import::error::{ErrorKind, ImportError, Result, needs_feature, quoted};
use crate::import::fault;
use crate::import::problem::Problems;

pub(in crate::import) const DRACO: &str = "KHR_draco_mesh_compression";
pub(in crate::import) const MESHOPT: [&str; 2] =
    ["KHR_meshopt_compression", "EXT_meshopt_compression"];
pub(in crate::import) const BASISU: &str = "KHR_texture_basisu";
pub(in crate::import) const WEBP: &str = "EXT_texture_webp";
pub(in crate::import) const INSTANCING: &str = "EXT_mesh_gpu_instancing";
pub(in crate::import) const POINTER: &str = "KHR_animation_pointer";
pub(in crate::import) const VISIBILITY: &str = "KHR_node_visibility";
pub(in crate::import) const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";
pub(in crate::import) const UNLIT: &str = "KHR_materials_unlit";
pub(in crate::import) const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";
pub(in crate::import) const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";
pub(in crate::import) const SPRING_BONE: &str = "VRMC_springBone";
pub(in crate::import) const EXTENDED_COLLIDER: &str = "VRMC_springBone_extended_collider";
pub(in crate::import) const NODE_CONSTRAINT: &str = "VRMC_node_constraint";
pub(in crate::import) const MTOON: &str = "VRMC_materials_mtoon";
pub(in crate::import) const EMISSIVE_MULTIPLIER: &str = "VRMC_materials_hdr_emissiveMultiplier";
pub(in crate::import) const VRM: &str = "VRMC_vrm";
pub(in crate::import) const LEGACY_VRM: &str = "VRM";
pub(in crate::import) const VRM_ANIMATION: &str = "VRMC_vrm_animation";

const SUPPORTED: [&str; 21] = [
    DRACO,
    MESHOPT[0],
    MESHOPT[1],
    BASISU,
    WEBP,
    INSTANCING,
    POINTER,
    VISIBILITY,
    TEXTURE_TRANSFORM,
    UNLIT,
    EMISSIVE_STRENGTH,
    SPECULAR_GLOSSINESS,
    SPRING_BONE,
    EXTENDED_COLLIDER,
    NODE_CONSTRAINT,
    MTOON,
    EMISSIVE_MULTIPLIER,
    VRM,
    LEGACY_VRM,
    VRM_ANIMATION,
    "KHR_mesh_quantization",
];

/// How the names start of extensions without which every vertex is still in its place.
const HARMLESS: [&str; 15] = [
    "KHR_materials_",
    "EXT_materials_",
    "ADOBE_materials_",
    "KHR_lights_",
    "EXT_lights_",
    "KHR_texture_",
    "EXT_texture_",
    "MSFT_texture_",
    "MSFT_packing_",
    "KHR_technique",
    "KHR_blend",
    "KHR_xmp",
    "VRMC_",
    "VRM",
    "MSFT_lod",
];

pub(in crate::import) fn is_supported(extension: &str) -> bool {
    SUPPORTED.contains(&extension)
}

pub(in crate::import) fn check_version(root: Json) -> Result<()> {
    let asset = root.get("asset");
    let read = |version: Json| {
        let number = version.number().map(|number| format!("{number:?}"));
        version.text().map(|text| format!("{text:.20}")).or(number)
    };
    let Some(version) = read(asset.get("version")) else {
        let message = "this JSON is not glTF: it has no `asset.version`";
        return Err(ImportError::new(ErrorKind::NotGltf, message));
    };
    if version.split('.').next() != Some("2") {
        return Err(other_version(&version).at(asset.get("version")));
    }
    match read(asset.get("minVersion")) {
        Some(least) if least != "2.0" => Err(other_version(&least).at(asset.get("minVersion"))),
        _ => Ok(()),
    }
}

pub(in crate::import) fn check_required(
    root: Json,
    textures: bool,
    problems: &mut Problems,
) -> Result<()> {
    for required in root.get("extensionsRequired").items()? {
        let name = required.text().ok_or_else(|| required.expected("a name"))?;
        let missing_feature = match name {
            DRACO if !cfg!(feature = "draco") => Some("draco"),
            BASISU if textures && !cfg!(feature = "ktx2") => Some("ktx2"),
            _ if MESHOPT.contains(&name) && !cfg!(feature = "meshopt") => Some("meshopt"),
            _ => None,
        };
        if let Some(feature) = missing_feature {
            return Err(needs_feature(name, feature).at(required));
        }
        if is_supported(name) {
            continue;
        }
        let needs = format!("the file requires the extension {}", quoted(name));
        if !HARMLESS.iter().any(|start| name.starts_with(start)) {
            let message = format!("{needs}, which Sinew does not support");
            return Err(required.error(ErrorKind::Unsupported, message));
        }
        let message = format!("{needs}; it is drawn with the nearest look that Sinew has");
        problems.add(&fault::IGNORED_EXTENSION, required, message);
    }
    Ok(())
}
