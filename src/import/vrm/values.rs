//! Values as VRM writes them.

use glam::Vec3;

use crate::import::error::Result;
use crate::import::gltf::json::Json;

pub(super) fn number(json: Json, default: f32) -> Result<f32> {
    json.present().map_or(Ok(default), Json::float)
}

pub(super) fn amount(json: Json, default: f32) -> Result<f32> {
    Ok(number(json, default)?.max(0.0))
}

/// VRM 0.x writes a vector as an object, and in Unity's axes, whose z runs the other way.
pub(super) fn legacy_vector(json: Json, default: Vec3) -> Result<Vec3> {
    let part = |key| number(json.get(key), 0.0);
    if json.exists() {
        Ok(Vec3::new(part("x")?, part("y")?, 0.0 - part("z")?))
    } else {
        Ok(default)
    }
}

/// The place of a text among `names`, whatever its letter case. An absent one is the first.
pub(super) fn keyword(json: Json, names: &[&str]) -> Result<usize> {
    if !json.exists() {
        return Ok(0);
    }
    let place = json.text().and_then(|text| {
        names
            .iter()
            .position(|name| name.eq_ignore_ascii_case(text))
    });
    place.ok_or_else(|| json.expected(&format!("one of {names:?}")))
}
