//! Giving an asset more nodes, while its own keep their indices.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::Asset;
use crate::error::Error;
use crate::math::Transform;
use crate::model::Model;
use crate::pose::Pose;
use crate::rigging::constraints::CheckedConstraint;
use crate::rigging::springs::CheckedChain;
use crate::rigging::{Constraints, Springs};
use crate::skeleton::{Morph, Node, NodeRef, Skeleton};
use crate::skin::Skin;

impl Asset {
    /// The same asset facing +z, if it is a VRM 0.x avatar, which faces -z. A new last node,
    /// `VRM facing`, turns all the others, and the springs' gravity turns with it.
    ///
    /// # Errors
    /// If a clip's keys are unsound, which those from Sinew's own loaders never are.
    pub fn facing_forward(self) -> Result<Self, Error> {
        if self.faces_back() == Some(true) {
            self.turned()
        } else {
            Ok(self)
        }
    }

    /// The same asset with a new last node, `root`, at the origin. It is above the top of `node`'s tree, and of any
    /// other tree that shares a skin with that, and can carry root motion.
    ///
    /// # Errors
    /// If there is no such node.
    pub fn with_root_above(&self, node: impl Into<NodeRef>) -> Result<Self, Error> {
        let skeleton = self.model.skeleton();
        let node = node.into().resolve(skeleton, "the node")?;
        let mut tops = vec![0; skeleton.node_count()];
        for node in skeleton.depth_first() {
            tops[node] = skeleton.parent(node).map_or(node, |parent| tops[parent]);
        }
        let joints = self.model.skins().iter().map(Skin::joints);
        let shared = joints.filter(|joints| joints.iter().any(|&joint| tops[joint] == tops[node]));
        let mut nodes = skeleton.nodes();
        for &joint in shared.flatten().chain([&node]) {
            nodes[tops[joint]].parent = Some(skeleton.node_count());
        }
        let is_taken = nodes
            .iter()
            .any(|node| node.name.eq_ignore_ascii_case("root"));
        nodes.push(Node::new(
            if is_taken { "root motion" } else { "root" },
            None,
            Transform::IDENTITY,
        ));
        self.on_grown(&skeleton.grown_to(nodes)?, self.springs.chains(), &[])
    }

    /// None unless it is a VRM avatar.
    pub(crate) fn faces_back(&self) -> Option<bool> {
        self.vrm.as_ref().map(|vrm| vrm.faces_back)
    }

    pub(super) fn turned(&self) -> Result<Self, Error> {
        let skeleton = self.model.skeleton();
        let half_turn = Quat::from_xyzw(0.0, 1.0, 0.0, 0.0);
        let mut nodes = skeleton.nodes();
        let top = skeleton.node_count();
        for (_, node) in nodes
            .iter_mut()
            .enumerate()
            .filter(|&(node, _)| !skeleton.is_control(node))
        {
            node.parent.get_or_insert(top);
        }
        nodes.push(Node::new(
            "VRM facing",
            None,
            Transform::new(Vec3::ZERO, half_turn, Vec3::ONE),
        ));
        let mut chains = self.springs.chains().to_vec();
        for options in chains.iter_mut().flat_map(|chain| &mut chain.options) {
            options.gravity = half_turn * options.gravity;
        }
        let mut turned = self.on_grown(&skeleton.grown_to(nodes)?, &chains, &[])?;
        if let Some(vrm) = &mut turned.vrm {
            Arc::make_mut(vrm).faces_back ^= true;
        }
        Ok(turned)
    }

    /// `followers` are as for [`Clip::on_grown`](crate::Clip::on_grown).
    pub(super) fn on_grown(
        &self,
        grown: &Skeleton,
        chains: &[CheckedChain],
        followers: &[(Morph, Morph)],
    ) -> Result<Self, Error> {
        let before = self.model.skeleton();
        let skins = self.model.skins().iter().map(|skin| Skin {
            skeleton: grown.clone(),
            ..skin.clone()
        });
        let clips = self
            .model
            .clips()
            .iter()
            .map(|clip| clip.on_grown(before, grown, followers));
        let model = Model::new(grown, skins.collect(), self.model.parts().to_vec())?;
        let stance = self.stance.as_ref().map(|stance| {
            let mut pose = Pose::new(grown);
            (0..before.node_count()).for_each(|node| pose.set_local(node, stance.local(node)));
            pose
        });
        let mut springs = Springs::new(grown, chains.iter().map(CheckedChain::chain))?
            .tied(self.springs.ties().to_vec())?;
        if !self.springs.is_empty() {
            springs = springs.with_teleport_distance(self.springs.teleport_distance());
        }
        Ok(Self {
            model: model.with_clips(clips.collect::<Result<Vec<_>, _>>()?)?,
            springs,
            constraints: Constraints::new(
                grown,
                self.constraints
                    .all()
                    .iter()
                    .map(CheckedConstraint::constraint),
            )?,
            stance,
            scene_nodes: self
                .scene_nodes
                .iter()
                .copied()
                .chain(before.node_count()..grown.node_count())
                .collect(),
            ..self.clone()
        })
    }
}
