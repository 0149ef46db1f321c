//! The whole file, and its container.

use serde_json::{Value, json};

use super::document::Document;
use super::vrm::{avatar::avatar_json, springs::springs_json};
use super::{animations, constraints, materials, meshes, nodes};
use crate::asset::Asset;
use crate::avatar::description::Vrm;
use crate::clip::Channel;
use crate::error::Error;

/// A written `.glb` or `.vrm` file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Glb {
    /// The whole file.
    pub bytes: Vec<u8>,
    /// What glTF cannot hold, and what was written in its place. Names are in quotes, and escaped.
    pub warnings: Vec<String>,
}

/// Writes an asset's nodes under their own indices, and its meshes with their vertices in order.
///
/// # Errors
/// If the file would pass 4 GiB, a skin has over 65,536 joints, or a clip's numbers overflow.
pub fn to_glb(asset: &Asset) -> Result<Glb, Error> {
    write(asset, None)
}

/// As [`to_glb`], with all that makes it an avatar. It is always VRM 1.0, so one of 0.x is
/// [turned](Asset::facing_forward), and its licence restated.
///
/// # Errors
/// If the asset did not come from a VRM file, which alone gives a licence, or as for [`to_glb`].
pub fn to_vrm(asset: &Asset) -> Result<Glb, Error> {
    let asset = asset.clone().facing_forward()?;
    let no_avatar = || {
        Error::invalid(
            "the .vrm file",
            "only a VRM avatar can be written as one, since nothing else states a licence; write a .glb file",
        )
    };
    write(&asset, Some(asset.vrm.as_deref().ok_or_else(no_avatar)?))
}

fn write(asset: &Asset, vrm: Option<&Vrm>) -> Result<Glb, Error> {
    let model = &asset.model;
    let avatar = asset.avatar();
    let mut document = Document::default();
    let mut tree = nodes::Tree::new(asset, &mut document);
    constraints::write(&asset.constraints, &mut document);
    let materials = materials::write(model, &mut document)?;
    let holders = meshes::write(model, &materials, &mut tree, &mut document)?;
    for clip in model.clips() {
        animations::write(model, clip, &avatar, &holders, &mut document)?;
    }
    let mut root = json!({"asset": {"version": "2.0", "generator": "Sinew"}, "scene": 0});
    if let Some(vrm) = vrm {
        let is_control = |channel: &Channel| model.skeleton().is_control(channel.node);
        if model
            .clips()
            .iter()
            .any(|clip| clip.channels().iter().any(is_control))
        {
            document.warn("the clips' expressions and gaze are baked into morphs and bones, so expressions that are set later add to them; a .sinew file keeps them apart");
        }
        if asset.stance.is_some()
            || asset
                .bones
                .iter()
                .any(|(bone, node)| vrm.bone(bone) != *node)
        {
            document.warn("the avatar keeps the bones that it declares, and not the bone map's; a .sinew file keeps those");
        }
        let json = avatar_json(vrm, model.skeleton(), &materials, &holders, &mut document);
        document.extend(&mut root, "VRMC_vrm", json);
        if !asset.springs.is_empty() {
            let json = springs_json(&asset.springs, &mut tree, &mut document);
            document.extend(&mut root, "VRMC_springBone", json);
        }
    } else {
        warn_of_losses(asset, &mut document);
    }
    tree.finish(&mut document);
    if !asset.copyright.is_empty() {
        root["asset"]["copyright"] = json!(asset.copyright);
    }
    if !document.binary.is_empty() {
        document.add("buffers", json!({"byteLength": document.binary.len()}));
    }
    for (key, names) in [
        ("extensionsUsed", document.extensions),
        ("extensionsRequired", document.required),
    ] {
        if !names.is_empty() {
            root[key] = Value::from_iter(names);
        }
    }
    for (key, items) in document.tables {
        root[key] = items.into();
    }
    Ok(Glb {
        bytes: container(root.to_string().into_bytes(), &document.binary)?,
        warnings: document.warnings,
    })
}

fn warn_of_losses(asset: &Asset, document: &mut Document) {
    if asset.vrm.is_some() {
        document.warn("the avatar's expressions, gaze and licence are left out; a .vrm or a .sinew file keeps them");
    }
    if !asset.springs.is_empty() {
        document.warn("the spring bones are left out; a .sinew file keeps them");
    }
    if !asset.bones.is_empty() || asset.stance.is_some() {
        document.warn("the humanoid's declared bones are left out, and will be detected; a .sinew file keeps them");
    }
}

fn container(mut json: Vec<u8>, binary: &[u8]) -> Result<Vec<u8>, Error> {
    json.resize(json.len().next_multiple_of(4), b' ');
    let chunks = [(b"JSON", &json[..]), (b"BIN\0", binary)];
    let chunks = chunks.iter().filter(|(_, data)| !data.is_empty());
    let length = 12
        + chunks
            .clone()
            .map(|(_, data)| 8 + data.len())
            .sum::<usize>();
    let length = u32::try_from(length)
        .map_err(|_| Error::invalid("the .glb file", "it would be larger than 4 GiB"))?;
    let mut bytes = [*b"glTF", 2_u32.to_le_bytes(), length.to_le_bytes()].concat();
    for (tag, data) in chunks {
        bytes.extend([(data.len() as u32).to_le_bytes(), **tag].as_flattened());
        bytes.extend(*data);
    }
    Ok(bytes)
}
