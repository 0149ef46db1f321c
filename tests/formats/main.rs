//! FBX and BVH in, glTF and cooked files out, and the edits between.

#[path = "../support/mod.rs"]
mod support;

#[allow(dead_code, reason = "it serves the importer's tests too")]
#[path = "../import/support/builder.rs"]
mod builder;

mod abuse;
mod bvh;
mod cooked;
mod edits;
mod fbx;
mod fbx_looks;
mod fbx_scenes;
mod fbx_takes;
mod files;
mod originals;
mod portability;
mod rates;
mod scene;
mod written;

use sinew::import::{Import, ImportError, Loader};

fn load(file: impl AsRef<[u8]>) -> Result<Import, ImportError> {
    Loader::new().load_bytes(file.as_ref())
}

fn kinds(import: &Import) -> Vec<&'static str> {
    import
        .warnings()
        .iter()
        .map(|warning| warning.kind())
        .collect()
}
