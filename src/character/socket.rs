//! A place on a character that a prop or an effect follows.

use glam::Affine3A;

use crate::error::{Error, require};
use crate::math::Transform;
use crate::pose::Pose;
use crate::skeleton::Skeleton;
use crate::snapshot::Fingerprint;

pub(super) struct Socket {
    pub name: String,
    pub node: usize,
    /// Undoes the node's scale at rest, so that only what a clip adds to that scales a prop.
    on_node: Affine3A,
}

impl Socket {
    pub fn new(
        name: String,
        skeleton: &Skeleton,
        node: usize,
        offset: Transform,
        place: &str,
    ) -> Result<Self, Error> {
        require!(offset.is_finite(), place, "its offset is not finite");
        let scale = Transform::from_affine(Pose::new(skeleton).model_transform(node)).scale;
        let on_node = Affine3A::from_scale(scale.recip()) * offset;
        require!(
            on_node.is_finite(),
            place,
            "its node is scaled to nothing at rest"
        );
        Ok(Self {
            name,
            node,
            on_node,
        })
    }

    pub fn in_model_space(&self, pose: &Pose) -> Affine3A {
        pose.model_transform(self.node) * self.on_node
    }

    pub fn add_to(&self, hash: &mut Fingerprint) {
        hash.text(&self.name)
            .index(self.node)
            .numbers(&self.on_node.to_cols_array());
    }
}
