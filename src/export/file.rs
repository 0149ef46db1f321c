//! The whole file: the original with its edits, or one that is built anew.

use serde_json::{Value, json};

use super::document::Output;
use super::edits::can_carry;
use super::nodes::Tree;
use super::paths::items;
use super::{animations, constraints, materials, meshes, original, portability, pruning, vrm};
use crate::asset::Asset;
use crate::asset::original::{OUTER_EXTRAS, Original};
use crate::error::Error;

/// A written `.glb` or `.vrm` file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Glb {
    /// The whole file.
    pub bytes: Vec<u8>,
    /// What was left out, or written in another form, and whether the `gltf` crate refuses the file. Names are in
    /// quotes, and escaped.
    pub warnings: Vec<String>,
}

/// Writes an asset's nodes under their own indices, and its meshes with their vertices in order.
///
/// An asset from a glTF file is written as that file, with only what was edited or added changed. If its meshes or
/// skins were edited, or it is [without its original](Asset::without_original), the file is built anew.
///
/// # Errors
/// If the file would pass 4 GiB, a skin has over 65,536 joints, or a clip's numbers overflow.
pub fn to_glb(asset: &Asset) -> Result<Glb, Error> {
    write(asset, false)
}

/// As [`to_glb`], with all that makes it an avatar. It is always VRM 1.0, so one of 0.x is
/// [turned](Asset::facing_forward), and its licence restated.
///
/// # Errors
/// If the asset did not come from a VRM file, which alone gives a licence, or as for [`to_glb`].
pub fn to_vrm(asset: &Asset) -> Result<Glb, Error> {
    if asset.vrm.is_none() {
        return Err(Error::invalid(
            "the .vrm file",
            "only a VRM avatar can be written as one, since nothing else states a licence; write a .glb file",
        ));
    }
    write(&asset.clone().facing_forward()?, true)
}

fn write(asset: &Asset, as_vrm: bool) -> Result<Glb, Error> {
    let model = &asset.model;
    let original = asset.original.as_deref();
    let carried = original.filter(|original| can_carry(original, model));
    let mut document = carried.map_or_else(|| Ok(Output::empty()), original::open)?;
    let old_keys = pruning::key_accessors(&mut document.root);
    let avatar = vrm::Plan::new(asset, carried, as_vrm);

    let mut tree = Tree::new(asset, carried, &mut document);
    constraints::write(&asset.constraints, carried, &mut document);
    let migrates = avatar == vrm::Plan::Migrate;
    let materials = materials::write(model, carried, migrates, &mut document)?;
    let holders = meshes::write(model, carried, &materials, &mut tree, &mut document)?;
    let sources = animations::write(asset, carried, &holders, &mut document)?;
    avatar.write(
        asset,
        carried,
        &materials,
        &holders,
        &mut tree,
        &mut document,
    );
    tree.finish(carried, &mut document);
    pruning::prune(&mut document, &old_keys);

    if !asset.copyright.is_empty() {
        document.root["asset"]["copyright"] = json!(asset.copyright);
    }
    let mut lost = asset.unread.clone();
    if let (Some(original), None) = (original, carried) {
        copy_outer_extras(original, &sources, &mut document.root)?;
        let others = original.unread.iter().filter(|kind| *kind != OUTER_EXTRAS);
        lost.extend(others.cloned());
    }
    if !lost.is_empty() {
        document.warn(format_args!(
            "left out, since Sinew does not read them: {}",
            lost.join(", ")
        ));
    }

    if asset.graph.is_some() {
        document.warn("its graph file is left out, since only a .sinew file holds one");
    }
    if asset.database.is_some() {
        document.warn("its matching database is left out, since only a .sinew file holds one");
    }

    let json = document.finish_json();
    if let Some(obstacle) = portability::obstacle(&document.root, &json) {
        let remedy = carried.map_or(
            "",
            |_| ". `--rebuild` writes a plain file, without what Sinew does not read",
        );
        document.warn(format_args!(
            "Bevy, and whatever else loads with the gltf crate, cannot open the file: {obstacle}{remedy}"
        ));
    }
    Ok(Glb {
        bytes: document.container(&json)?,
        warnings: document.warnings,
    })
}

/// These hold authors and licences, and stay true whatever becomes of the meshes. `sources` has each written animation's
/// index in the original.
fn copy_outer_extras(
    original: &Original,
    sources: &[Option<usize>],
    root: &mut Value,
) -> Result<(), Error> {
    let from = original::parse(original)?;
    let copy = |from: &Value, to: &mut Value| match &from["extras"] {
        Value::Object(members) => {
            for (key, value) in members.iter().filter(|(key, _)| *key != "sinew") {
                to["extras"][key] = value.clone();
            }
        }
        Value::Null => {}
        other => {
            _ = to
                .as_object_mut()
                .map(|to| to.entry("extras").or_insert(other.clone()))
        }
    };
    copy(&from, root);
    copy(&from["asset"], &mut root["asset"]);
    for (index, node) in items(&from["nodes"]).iter().enumerate() {
        copy(node, &mut root["nodes"][index]);
    }
    for (index, source) in sources.iter().enumerate() {
        if let Some(source) = source {
            copy(&from["animations"][source], &mut root["animations"][index]);
        }
    }
    Ok(())
}
