//! What the parts of the conversion share, and ufbx's types as Sinew's.

use glam::{Affine3A, Quat, Vec3};

use crate::import::error::{ErrorKind, ImportError, quoted};
use crate::import::limits::{Allowance, Limits, allowance};
use crate::import::problem::Problems;
use crate::math::Transform;

pub(super) struct Context<'a> {
    pub scene: &'a ufbx::Scene,
    pub limits: &'a Limits,
    pub decoded_bytes: Allowance,
    pub problems: Problems,
}

impl<'a> Context<'a> {
    pub fn new(scene: &'a ufbx::Scene, limits: &'a Limits) -> Self {
        Self {
            scene,
            limits,
            decoded_bytes: allowance!(limits, decoded_bytes),
            problems: Problems::default(),
        }
    }
}

/// Node 0 is the scene's root, which is no node of the file, and is left out.
pub(super) fn node_index(node: &ufbx::Node) -> Option<usize> {
    (node.element.typed_id as usize).checked_sub(1)
}

/// FBX has no paths, so a place is a kind and a name.
pub(super) fn place(kind: &str, element: &ufbx::Element) -> String {
    format!("{kind} {}", quoted(&element.name))
}

pub(super) fn allocator(limits: &Limits) -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts {
        memory_limit: usize::try_from(limits.decoded_bytes)
            .unwrap_or(usize::MAX)
            .max(1),
        ..Default::default()
    }
}

pub(super) fn failure(error: &ufbx::Error, limits: &Limits) -> ImportError {
    use ufbx::ErrorType::*;
    let cause = format!("{} {}", error.description, error.info());
    let (kind, message) = match error.type_ {
        MemoryLimit | AllocationLimit | OutOfMemory => (
            ErrorKind::Limit,
            format!(
                "past the limit `decoded_bytes`: the FBX file expands to over {}",
                limits.decoded_bytes
            ),
        ),
        TruncatedFile => (
            ErrorKind::Truncated,
            "the FBX file is truncated; copy it again".to_owned(),
        ),
        UnsupportedVersion => (
            ErrorKind::Unsupported,
            format!("this version of FBX is not read: {}", cause.trim()),
        ),
        _ => (
            ErrorKind::Invalid,
            format!(
                "the FBX file is damaged or truncated ({}); export or copy it again",
                cause.trim()
            ),
        ),
    };
    ImportError::new(kind, message)
}

pub(super) fn vector(vector: ufbx::Vec3) -> Vec3 {
    Vec3::new(vector.x as f32, vector.y as f32, vector.z as f32)
}

pub(super) fn transform(own: ufbx::Transform) -> Transform {
    Transform::new(
        vector(own.translation),
        rotation(own.rotation),
        vector(own.scale),
    )
}

/// Itself, and then those above it, without the scene's root.
pub(super) fn lineage(node: &ufbx::Node) -> impl Iterator<Item = &ufbx::Node> {
    std::iter::successors(Some(node), |node| node.parent.as_deref()).filter(|node| !node.is_root)
}

/// Whether an object has a switch of this name that is on. None if it has no such switch.
pub(super) fn switch(element: &ufbx::Element, name: &str) -> Option<bool> {
    ufbx::find_prop(&element.props, name).map(|own| own.value_int != 0)
}

fn rotation(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> Quat {
    Quat::from_array([x, y, z, w].map(|number| number as f32))
}

pub(super) fn affine(m: &ufbx::Matrix) -> Affine3A {
    let columns = [
        m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23,
    ];
    Affine3A::from_cols_array(&columns.map(|number| number as f32))
}
