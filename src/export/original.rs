//! Opening an asset's original file as the document to write, with all its data in one buffer.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::document::Output;
use super::paths::{items, remove, visit, whole};
use crate::asset::original::Original;
use crate::error::Error;

/// The keys that hold an index, a size or a constant, or several.
const WHOLE_NUMBERS: [&str; 33] = [
    "attributes",
    "buffer",
    "bufferView",
    "byteLength",
    "byteOffset",
    "byteStride",
    "camera",
    "children",
    "componentType",
    "count",
    "index",
    "indices",
    "input",
    "inverseBindMatrices",
    "joints",
    "magFilter",
    "material",
    "mesh",
    "minFilter",
    "mode",
    "node",
    "nodes",
    "output",
    "sampler",
    "scene",
    "skeleton",
    "skin",
    "source",
    "target",
    "targets",
    "texCoord",
    "wrapS",
    "wrapT",
];
const KTX2_START: &[u8] = b"\xABKTX 20\xBB";

pub(super) fn parse(original: &Original) -> Result<Value, Error> {
    serde_json::from_str(&original.json).map_err(|error| Error::invalid("the original file", error))
}

pub(super) fn open(original: &Original) -> Result<Output, Error> {
    let mut document = Output {
        root: parse(original)?,
        ..Output::empty()
    };
    respell(&mut document.root, false);
    merge_buffers(original, &mut document);
    embed_images(original, &mut document);
    if let Some(scene) = original.scene
        && whole(&document.root["scene"]).unwrap_or(0) != scene
    {
        document.root["scene"] = json!(scene);
    }
    Ok(document)
}

/// Writes as glTF asks what Sinew reads in other spellings too: `3.0` for `3`, and for what is absent, `null`, an
/// index of -1 or a stride of 0.
fn respell(json: &mut Value, is_whole: bool) {
    match json {
        Value::Number(_) if is_whole => {
            if let Some(number) = whole(json) {
                *json = json!(number);
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| respell(item, is_whole)),
        Value::Object(members) => {
            // A primitive's attributes and morph targets have no fixed keys.
            let are_attributes = is_whole
                && ["POSITION", "NORMAL"]
                    .iter()
                    .any(|key| members.contains_key(*key));
            members.retain(|key, value| {
                if key == "extras" || key == "extensions" {
                    return true;
                }
                let is_whole = are_attributes || WHOLE_NUMBERS.contains(&key.as_str());
                respell(value, is_whole);
                let is_unset = (is_whole && value.as_f64() == Some(-1.0))
                    || (matches!(key.as_str(), "byteStride" | "target") && *value == 0);
                !(value.is_null() || is_unset)
            });
        }
        _ => {}
    }
}

/// Visits each object that picks bytes of a buffer: a view, or an extension of one, such as meshopt's.
pub(super) fn visit_ranges(view: &mut Value, visitor: &mut dyn FnMut(&mut Value)) {
    visitor(view);
    visit(view, "extensions/*", &mut |extension| {
        if extension.get("buffer").is_some() {
            visitor(extension);
        }
    });
}

/// The first buffer's bytes keep their places. Those without bytes, such as meshopt's fallback, follow it in the list.
fn merge_buffers(original: &Original, document: &mut Output) {
    let mut merged = None;
    let mut others = Vec::new();
    let mut starts = HashMap::new();
    // For each of the original's buffers, its new index and where it starts there.
    let mut places = Vec::new();
    let buffers = document.root["buffers"].take();
    for (buffer, bytes) in items(&buffers).iter().zip(&original.buffers) {
        let Some(bytes) = bytes else {
            others.push(buffer.clone());
            places.push((others.len(), 0));
            continue;
        };
        let start = starts.entry(Arc::as_ptr(bytes));
        places.push((0, *start.or_insert_with(|| document.append(bytes))));
        let merged = merged.get_or_insert_with(|| buffer.clone());
        remove(merged, "uri");
        if starts.len() > 1 {
            remove(merged, "extensions");
        }
    }
    for uri in others.iter().filter_map(|buffer| buffer["uri"].as_str()) {
        document.warn(format_args!(
            "the buffer {:?} could not be read, so the file still names it",
            format!("{uri:.200}")
        ));
    }
    let merged = merged.unwrap_or(json!({}));
    document.root["buffers"] = [merged].into_iter().chain(others).collect();
    visit(&mut document.root, "bufferViews/*", &mut |view| {
        visit_ranges(view, &mut |range| {
            let Some(&(buffer, start)) = whole(&range["buffer"]).and_then(|old| places.get(old))
            else {
                return;
            };
            range["buffer"] = json!(buffer);
            if start > 0 {
                range["byteOffset"] = json!(start + whole(&range["byteOffset"]).unwrap_or(0));
            }
        });
    });
}

/// A file that is no image is not taken in, since a URI can name any file.
fn embed_images(original: &Original, document: &mut Output) {
    let mut views = HashMap::new();
    for (index, file) in original.images.iter().enumerate() {
        let image = &document.root["images"][index];
        let (Some(uri), None) = (image["uri"].as_str(), image.get("bufferView")) else {
            continue;
        };
        let Some((file, media_type)) = file
            .as_ref()
            .and_then(|file| Some((file, media_type(file)?)))
        else {
            if !uri.starts_with("data:") {
                let uri = format!("{uri:.200}");
                document.warn(format_args!(
                    "the image {uri:?} could not be read, so the file still names it"
                ));
            }
            continue;
        };
        let view = *views
            .entry(Arc::as_ptr(file))
            .or_insert_with(|| document.view(file, None));
        let image = &mut document.root["images"][index];
        remove(image, "uri");
        image["bufferView"] = json!(view);
        image["mimeType"] = json!(media_type);
    }
}

fn media_type(file: &[u8]) -> Option<&'static str> {
    if file.starts_with(KTX2_START) {
        return Some("image/ktx2");
    }
    Some(image::guess_format(file).ok()?.to_mime_type())
}
