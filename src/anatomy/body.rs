//! A humanoid's body, for the parts of Sinew that do not retarget.

use glam::Affine3A;

use super::humanoid::Humanoid;
use crate::model::Model;

/// What is known of a body beyond its named bones.
pub(crate) struct Anatomy<'a> {
    pub model: &'a Model,
    /// Each node as the character stands, in a space where it faces +z with its left on +x.
    pub standing: &'a [Affine3A],
    /// The joints after the hips, up to and with the chest.
    pub spine: &'a [usize],
    /// By node, what it moves with in the body. That is its parent, unless the rig hangs it elsewhere.
    pub carriers: Vec<Option<usize>>,
    pub leg_length: f32,
}

impl Humanoid {
    pub(crate) fn anatomy(&self) -> Anatomy<'_> {
        let rig = &*self.rig;
        let skeleton = self.skeleton();
        let mut carriers =
            Vec::from_iter((0..skeleton.node_count()).map(|node| skeleton.parent(node)));
        for link in rig.bones.iter().chain(&rig.followers) {
            carriers[link.node] = Some(link.carrier);
        }
        Anatomy {
            model: &rig.model,
            standing: &rig.stance.pose,
            spine: &rig.figure.spine,
            carriers,
            leg_length: rig.leg_length,
        }
    }
}
