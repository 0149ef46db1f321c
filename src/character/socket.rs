//! A place on a character that a prop or an effect follows.

use glam::Affine3A;

use crate::anatomy::NodeNames;
use crate::anatomy::palm::{PALMS, palm};
use crate::error::{Error, require};
use crate::math::Transform;
use crate::pose::Pose;
use crate::skeleton::NodeRef;
use crate::snapshot::Fingerprint;

#[derive(Clone)]
pub(super) struct Socket {
    pub name: String,
    pub node: usize,
    /// Undoes the node's scale at rest, so that only what a clip adds to that scales a prop.
    pub on_node: Affine3A,
}

impl Socket {
    /// It is `on` a node, a humanoid's bone or one of its palms.
    pub fn new(
        name: String,
        names: &NodeNames,
        on: &NodeRef,
        offset: Transform,
        place: &str,
    ) -> Result<Self, Error> {
        require!(offset.is_finite(), place, "its offset is not finite");
        let side = PALMS
            .iter()
            .position(|&own| on.name() == Some(own) && !names.has_node(own));
        let (node, frame) = match side {
            Some(side) => palm(&names.humanoid(place)?.rig, side),
            None => {
                let node = names.node(on, place)?;
                let rest = Pose::new(names.body().skeleton()).model_transform(node);
                (
                    node,
                    Affine3A::from_scale(Transform::from_affine(rest).scale.recip()),
                )
            }
        };
        let on_node = frame * offset;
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
