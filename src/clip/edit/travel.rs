//! Edits that move the whole body.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use crate::clip::{Channel, Clip, Property};
use crate::error::{Error, require};
use crate::math::Transform;
use crate::pose::Pose;
use crate::skeleton::NodeRef;

const NOISE: f32 = 1e-3;

impl Clip {
    /// The clip without the level travel of `node`, which stays over where it starts. Whatever is
    /// keyed beside it, such as feet that hang from the root, is held back with it.
    ///
    /// # Errors
    /// If there is no such node, or the clip is additive.
    pub fn in_place(&self, node: impl Into<NodeRef>) -> Result<Self, Error> {
        let node = node
            .into()
            .resolve(self.skeleton(), "the travelling node")?;
        let travel = self.level_travel(node);
        self.carried(&self.body_tops(node), |time| {
            Affine3A::from_translation(-travel(time))
        })
    }

    /// The same motion, with the level travel of `hips` on `root`, where root motion looks for it.
    ///
    /// # Errors
    /// If a node does not exist, `root` is not above `hips`, or the clip is additive.
    pub fn with_travel_on_root(
        &self,
        hips: impl Into<NodeRef>,
        root: impl Into<NodeRef>,
    ) -> Result<Self, Error> {
        let skeleton = self.skeleton();
        let hips = hips.into().resolve(skeleton, "the hips")?;
        let root = root.into().resolve(skeleton, "the root")?;
        require!(
            skeleton.is_above(root, hips),
            "the root",
            "{:?} is not above {:?}",
            skeleton.name(root),
            skeleton.name(hips)
        );
        let of_hips = self.level_travel(hips);
        let of_root = self.level_travel(root);
        let lag = |time: f32| of_hips(time) - of_root(time);
        let times = self.shared_times(&self.movers(&[hips]));
        let held_back =
            self.carried_at(&self.keyed_children(Some(root), hips), &times, |time| {
                Affine3A::from_translation(-lag(time))
            })?;
        held_back.carried_at(&[root], &times, |time| {
            Affine3A::from_translation(lag(time))
        })
    }

    /// How far a node has gone along the floor at a time.
    pub(super) fn level_travel(&self, node: usize) -> impl Fn(f32) -> Vec3 {
        let at = move |time: f32| self.pose_at(time).model_position(node).with_y(0.0);
        let start = at(0.0);
        move |time| at(time) - start
    }

    /// The nodes to move in order to move a body: the highest that moves on the way to `node`, and
    /// what is keyed beside that.
    pub(crate) fn body_tops(&self, node: usize) -> Vec<usize> {
        let movers = self.movers(&[node]);
        let moves = |&above: &usize| {
            movers
                .iter()
                .any(|channel| channel.node == above && channel.changes())
        };
        let top = self
            .skeleton()
            .ancestors(node)
            .filter(moves)
            .last()
            .unwrap_or(node);
        self.keyed_children(self.skeleton().parent(top), node)
    }

    /// Those children of `parent`, or roots, that hold `node` or anything that is keyed.
    fn keyed_children(&self, parent: Option<usize>, node: usize) -> Vec<usize> {
        let skeleton = self.skeleton();
        let mut is_keyed = vec![false; skeleton.node_count()];
        is_keyed[node] = true;
        for channel in self
            .channels()
            .iter()
            .filter(|channel| channel.property.is_transform())
        {
            is_keyed[channel.node] = true;
        }
        for node in skeleton.depth_first().rev() {
            if let Some(parent) = skeleton.parent(node) {
                is_keyed[parent] |= is_keyed[node];
            }
        }
        skeleton
            .depth_first()
            .filter(|&node| is_keyed[node] && skeleton.parent(node) == parent)
            .collect()
    }

    /// The channels that place these nodes in model space.
    fn movers(&self, nodes: &[usize]) -> Vec<Channel> {
        let skeleton = self.skeleton();
        let mut places = vec![false; skeleton.node_count()];
        for node in nodes
            .iter()
            .flat_map(|&node| skeleton.ancestors(node).chain([node]))
        {
            places[node] = true;
        }
        let mut channels = self.channels();
        channels.retain(|channel| channel.property.is_transform() && places[channel.node]);
        channels
    }

    /// The clip with some nodes, none of which is above another, moved rigidly in model space.
    pub(crate) fn carried(
        &self,
        nodes: &[usize],
        motion: impl Fn(f32) -> Affine3A,
    ) -> Result<Self, Error> {
        let mut channels = self.channels();
        channels.retain(|channel| channel.property.is_transform());
        self.carried_at(nodes, &self.shared_times(&channels), motion)
    }

    fn carried_at(
        &self,
        nodes: &[usize],
        times: &Arc<[f32]>,
        motion: impl Fn(f32) -> Affine3A,
    ) -> Result<Self, Error> {
        self.require_not_additive()?;
        let own = self.shared_times(&self.movers(nodes));
        let times = if own.len() > times.len() { &own } else { times };
        let mut moved = Vec::from_iter(nodes.iter().map(|&node| Channel::placing(node, times)));
        for &time in times.iter() {
            let pose = self.pose_at(time);
            let motion = motion(time);
            for channels in &mut moved {
                let node = channels[0].node;
                Channel::push_placement(
                    channels,
                    pose.local_for(node, motion * pose.model_transform(node)),
                );
            }
        }
        self.rebuilt(
            self.channels()
                .into_iter()
                .chain(moved.into_iter().flatten()),
        )
    }

    pub(crate) fn pose_at(&self, time: f32) -> Pose {
        let mut pose = Pose::new(self.skeleton());
        self.sample(time, &mut pose);
        pose
    }

    pub(crate) fn require_not_additive(&self) -> Result<(), Error> {
        require!(
            !self.is_additive(),
            format!("clip {:?}", self.name()),
            "it is additive; edit the clip that it was made from"
        );
        Ok(())
    }
}

impl Channel {
    /// By more than the noise that baking leaves on a root which stands still.
    fn changes(&self) -> bool {
        let first = self
            .values
            .iter()
            .take(self.values.len() / self.times.len().max(1));
        (self.values.iter().zip(first.cycle())).any(|(own, first)| (own - first).abs() > NOISE)
    }

    /// A node's translations and rotations, without values yet.
    pub(crate) fn placing(node: usize, times: &Arc<[f32]>) -> [Self; 2] {
        [Property::Translation, Property::Rotation]
            .map(|property| Self::new(node, property, times.clone(), Vec::new()))
    }

    pub(crate) fn push_placement([translations, rotations]: &mut [Self; 2], local: Transform) {
        translations.values.extend(local.translation.to_array());
        rotations.values.extend(local.rotation.to_array());
    }
}
