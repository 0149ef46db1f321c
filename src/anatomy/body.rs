//! A body as it stands, for the parts of Sinew that do not retarget.

use glam::Affine3A;

use super::creature::Creature;
use super::humanoid::Humanoid;
use crate::model::Model;

/// What is known of a body beyond its named bones.
pub(crate) struct Standing<'a> {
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
    pub(crate) fn standing(&self) -> Standing<'_> {
        let rig = &*self.rig;
        let skeleton = self.skeleton();
        let mut carriers =
            Vec::from_iter((0..skeleton.node_count()).map(|node| skeleton.parent(node)));
        for link in rig.bones.iter().chain(&rig.followers) {
            carriers[link.node] = Some(link.carrier);
        }
        Standing {
            model: &rig.model,
            standing: &rig.stance.pose,
            spine: &rig.figure.spine,
            carriers,
            leg_length: rig.leg_length,
        }
    }
}

impl Creature {
    pub(crate) fn standing(&self) -> Standing<'_> {
        let build = &*self.build;
        Standing {
            model: &build.model,
            standing: &build.stance.pose,
            spine: &build.spine,
            carriers: build.carriers.clone(),
            leg_length: build.leg_length,
        }
    }
}

/// By node, the index of the one among `tops` that it moves with, given what carries each node.
pub(crate) fn owners(carriers: &[Option<usize>], tops: &[usize]) -> Vec<Option<usize>> {
    let (mut carried, mut owners) = (vec![Vec::new(); carriers.len()], vec![None; carriers.len()]);
    for (node, carrier) in carriers.iter().enumerate() {
        carrier
            .iter()
            .for_each(|&carrier| carried[carrier].push(node));
    }
    tops.iter()
        .enumerate()
        .for_each(|(index, &node)| owners[node] = Some(index));
    let mut pending = tops.to_vec();
    while let Some(carrier) = pending.pop() {
        for &node in &carried[carrier] {
            if owners[node].is_none() {
                owners[node] = owners[carrier];
                pending.push(node);
            }
        }
    }
    owners
}
