//! Whether an asset can be written as edits to its original file.

use crate::asset::original::Original;
use crate::model::{Model, Part};
use crate::skin::Skin;

/// Clips may differ in any way, and nodes, skins and parts may have been added. The file's own meshes and skins must be
/// as they were read, since Sinew does not hold all of them.
pub(super) fn can_carry(original: &Original, model: &Model) -> bool {
    let read = &original.model;
    let same_part = |a: &Part, b: &Part| {
        (a.node, a.skin) == (b.node, b.skin) && std::ptr::eq(a.mesh.data(), b.mesh.data())
    };
    let same_skin = |a: &Skin, b: &Skin| {
        a.joints() == b.joints()
            && (0..a.joints().len()).all(|joint| a.offset(joint) == b.offset(joint))
    };
    // One new root above all nodes would bring those of other scenes, or of none, into the scene.
    let has_new_root = (0..read.skeleton().node_count())
        .any(|node| read.skeleton().parent(node) != model.skeleton().parent(node));
    starts_with(model.parts(), read.parts(), same_part)
        && starts_with(model.skins(), read.skins(), same_skin)
        && (!has_new_root || shows_every_mesh(original))
}

fn shows_every_mesh(original: &Original) -> bool {
    original
        .mesh_nodes
        .iter()
        .all(|node| original.scene_nodes.binary_search(node).is_ok())
}

fn starts_with<T>(all: &[T], start: &[T], same: impl Fn(&T, &T) -> bool) -> bool {
    all.len() >= start.len() && all.iter().zip(start).all(|(a, b)| same(a, b))
}

/// Whether two lists of numbers differ by no more than normalising a rotation again makes them.
pub(super) fn are_same(a: &[f32], b: &[f32]) -> bool {
    let is_same = |(a, b): (&f32, &f32)| (a - b).abs() <= 2.0 * f32::EPSILON * a.abs();
    a.len() == b.len() && a.iter().zip(b).all(is_same)
}
