//! The whole file, and its container.

use serde_json::{Value, json};

use super::document::Document;
use super::{animations, materials, meshes, nodes};
use crate::asset::Asset;
use crate::error::Error;

/// A written `.glb` file.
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
    let (model, mut document) = (&asset.model, Document::default());
    let mut tree = nodes::Tree::new(asset, &mut document);
    let materials = materials::write(model, &mut document);
    let holders = meshes::write(model, &materials, &mut tree, &mut document)?;
    for clip in model.clips() {
        animations::write(model, clip, &holders, &mut document)?;
    }
    tree.finish(&mut document);
    if !asset.springs.is_empty() {
        document.warn("the spring bones are left out; a .sinew file keeps them");
    }
    if !asset.bones.is_empty() || asset.stance.is_some() {
        document.warn("the humanoid's declared bones are left out, and will be detected; a .sinew file keeps them");
    }

    let mut root = json!({"asset": {"version": "2.0", "generator": "Sinew"}, "scene": 0});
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
