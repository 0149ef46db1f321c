//! Whether the `gltf` crate, which Bevy and many other Rust programs load with, takes a written file.

use gltf::json::Root;
use gltf::json::extensions::ENABLED_EXTENSIONS;
use gltf::json::mesh::Semantic;
use gltf::json::validation::Checked::Valid;
use serde_json::Value;

use super::channels::POINTER;
use super::paths::items;

/// Why it refuses the file, if it does.
pub(super) fn obstacle(root: &Value, json: &str) -> Option<String> {
    let required = items(&root["extensionsRequired"])
        .iter()
        .filter_map(Value::as_str)
        .filter(|name| !ENABLED_EXTENSIONS.contains(name));
    let mut lacking = Vec::from_iter(required.take(32).map(|name| format!("{name:.64}")));
    // The crate cannot read such a channel, even where the extension is optional.
    if has_pointers(root) && !lacking.iter().any(|name| name == POINTER) {
        lacking.push(POINTER.to_owned());
    }
    if !lacking.is_empty() {
        return Some(format!("it needs {}", lacking.join(", ").escape_debug()));
    }
    let error = validate(json).err()?;
    Some(format!("{error:.200}").escape_debug().to_string())
}

pub(super) fn has_pointers(root: &Value) -> bool {
    items(&root["animations"])
        .iter()
        .flat_map(|animation| items(&animation["channels"]))
        .any(|channel| channel["target"]["path"] == "pointer")
}

fn validate(json: &str) -> Result<(), String> {
    let root = Root::from_str(json).map_err(|error| error.to_string())?;
    // The crate would panic on this.
    let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let mut positions =
        primitives.filter_map(|own| own.attributes.get(&Valid(Semantic::Positions)));
    if positions.any(|&accessor| root.get(accessor).is_none()) {
        return Err("a mesh's positions do not exist".to_owned());
    }
    gltf::Document::from_json(root)
        .map(drop)
        .map_err(|error| error.to_string())
}
