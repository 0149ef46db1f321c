//! Builds skins from their joints and inverse bind matrices.

use glam::{Affine3A, Mat4};
use gltf::json::accessor::Type;

use super::accessor::Accessor;
use super::document::Document;
use super::json::Json;
use crate::import::error::Result;
use crate::skeleton::Skeleton;
use crate::skin::Skin;

/// Every skin of the file, under its own index.
pub(super) fn read_skins(document: &Document, skeleton: &Skeleton) -> Result<Vec<Skin>> {
    let skins = document.skins.iter();
    skins
        .map(|skin| read_skin(document, skin, skeleton))
        .collect()
}

fn read_skin(document: &Document, skin: Json, skeleton: &Skeleton) -> Result<Skin> {
    let joints = skin.get("joints").items()?;
    let joints: Vec<usize> = joints
        .map(|joint| document.nodes.index(joint))
        .collect::<Result<_>>()?;
    let mut offsets = vec![Affine3A::IDENTITY; joints.len()];
    if let Some(reference) = skin.get("inverseBindMatrices").set() {
        let accessor = Accessor::follow(document, reference, &[Type::Mat4])?;
        if accessor.count < joints.len() {
            return Err(accessor.wrong_count(reference, joints.len(), "joints"));
        }
        for (offset, matrix) in offsets.iter_mut().zip(accessor.floats()?.as_chunks().0) {
            *offset = Affine3A::from_mat4(Mat4::from_cols_array(matrix));
        }
    }
    Ok(Skin::new(skeleton, joints.into_iter().zip(offsets))?)
}
