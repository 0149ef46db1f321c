use glam::Affine3A;

use crate::pose::Pose;

/// One character in one frame. A bare `&Pose` converts into one that stands at the origin.
#[derive(Clone, Copy, Debug)]
pub struct Instance<'a> {
    pub(super) pose: &'a Pose,
    pub(super) placement: Affine3A,
    pub(super) hidden: &'a [usize],
}

impl<'a> Instance<'a> {
    /// A character in `pose`, at the origin, with all its parts shown.
    pub fn new(pose: &'a Pose) -> Self {
        Self {
            pose,
            placement: Affine3A::IDENTITY,
            hidden: &[],
        }
    }

    /// Places the character in the world.
    #[must_use]
    pub fn at(self, placement: impl Into<Affine3A>) -> Self {
        Self {
            placement: placement.into(),
            ..self
        }
    }

    /// Hides the meshes that these nodes hold.
    #[must_use]
    pub fn hiding(self, nodes: &'a [usize]) -> Self {
        Self {
            hidden: nodes,
            ..self
        }
    }
}

impl<'a> From<&'a Pose> for Instance<'a> {
    fn from(pose: &'a Pose) -> Self {
        Self::new(pose)
    }
}
