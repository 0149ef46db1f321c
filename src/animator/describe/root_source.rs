use glam::BVec3;

use crate::skeleton::NodeRef;

/// Which node's travel becomes root motion, and which parts of it. Axes are the model's, with y up,
/// however the armature above the node is scaled or turned.
#[derive(Clone, Debug)]
#[must_use]
pub struct RootMotionSource {
    pub(in crate::animator) node: NodeRef,
    pub(in crate::animator) axes: BVec3,
    pub(in crate::animator) turning: bool,
    pub(in crate::animator) unblended: bool,
}

impl RootMotionSource {
    /// A node's travel along x and z. Its rise and its turning stay in the pose.
    pub fn new(node: impl Into<NodeRef>) -> Self {
        Self {
            node: node.into(),
            axes: BVec3::new(true, false, true),
            turning: false,
            unblended: false,
        }
    }

    /// Chooses whether travel along x, y and z is taken. What is not taken stays in the pose.
    pub fn axes(self, axes: [bool; 3]) -> Self {
        Self {
            axes: axes.into(),
            ..self
        }
    }

    /// Also takes the node's turning about y.
    pub fn turning(self) -> Self {
        Self {
            turning: true,
            ..self
        }
    }

    /// Gives a state's root motion in full from when it starts until it has faded out, and none of
    /// the states that it fades in over. A turn or a dodge then goes exactly as far as its clip.
    pub fn unblended(self) -> Self {
        Self {
            unblended: true,
            ..self
        }
    }
}
