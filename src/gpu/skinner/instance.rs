use glam::Affine3A;

use crate::pose::Pose;

/// One character in one frame. A bare `&Pose` converts into one that stands at the origin.
#[derive(Clone, Copy, Debug)]
pub struct Instance<'a> {
    pub(super) pose: &'a Pose,
    pub(super) placement: Affine3A,
    pub(super) hidden: &'a [usize],
    pub(super) id: Option<u64>,
    pub(super) teleported: bool,
}

impl<'a> Instance<'a> {
    /// A character in `pose`, at the origin, with all its parts shown.
    pub fn new(pose: &'a Pose) -> Self {
        Self {
            pose,
            placement: Affine3A::IDENTITY,
            hidden: &[],
            id: None,
            teleported: false,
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

    /// Says which character this is from frame to frame, so that shaders get last frame's positions
    /// for motion vectors. Ids need differ only among the characters of one model.
    #[must_use]
    pub fn id(self, id: u64) -> Self {
        Self {
            id: Some(id),
            ..self
        }
    }

    /// If `teleported`, the character shows no motion since the last frame.
    #[must_use]
    pub fn teleported(self, teleported: bool) -> Self {
        Self { teleported, ..self }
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
