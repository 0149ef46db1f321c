//! What the humanoid leaves out: the keys of other joints that both rigs have, such as a jaw or a tail, and scale.

use glam::{Mat3, Quat, Vec3};

use super::pair::Pair;
use crate::anatomy::bones::{self, HEAD, HIPS, LEGS};
use crate::anatomy::geometry::{degrees_between, nearest_axis, rotation_of};
use crate::anatomy::rig::Rig;
use crate::clip::{Channel, Property};

/// In degrees: joints whose axes differ by less are taken to have the same ones.
const SAME_AXES: f32 = 20.0;

/// By the source's node.
#[derive(Debug)]
pub(super) struct Extras(Vec<Option<Counterpart>>);

/// The target's joint for one of the source's, and the way from the one's keys to the other's.
#[derive(Clone, Copy, Debug)]
struct Counterpart {
    node: usize,
    /// Whether the transfer poses it, so that it takes only scale from here.
    is_posed: bool,
    /// From the source's parent space to the target's, to scale.
    space: Mat3,
    /// A rotation goes between these.
    turns: [Quat; 2],
}

impl Extras {
    /// `namesakes` has the target's node for each of the source's.
    pub fn new(pair: &Pair, namesakes: &[Option<usize>], is_read: &[bool]) -> Self {
        let Pair { source, target, .. } = pair;
        let skeleton = target.skeleton();
        let mut is_posed = vec![false; skeleton.node_count()];
        for node in target
            .body()
            .chain(target.followers.iter().map(|link| link.node))
        {
            is_posed[node] = true;
        }
        for node in skeleton.depth_first().rev() {
            if let Some(parent) = skeleton.parent(node) {
                is_posed[parent] |= is_posed[node];
            }
        }
        let mut matches = namesakes.to_vec();
        for bone in 0..bones::COUNT {
            if let Some(from) = source.figure.nodes[bone] {
                matches[from] = target.figure.nodes[bone];
            }
        }
        // Contact has placed the feet for legs of their own length.
        let legs = Vec::from_iter(
            LEGS.iter()
                .flat_map(|leg| &leg[..2])
                .map(|&bone| target.figure.required(bone)),
        );
        let is_fixed = |node: usize| node == target.figure.hips() || legs.contains(&node);
        let has_same_axes = [HIPS, HEAD].into_iter().all(|bone| {
            let nodes = source.figure.nodes[bone].zip(target.figure.nodes[bone]);
            nodes.is_none_or(|(from, to)| {
                standing(source, from)
                    .angle_between(standing(target, to))
                    .to_degrees()
                    < SAME_AXES
            })
        });
        let counterpart = |(from, to): (usize, Option<usize>)| {
            let to = to.filter(|&to| !is_fixed(to))?;
            let [from_space, to_space] =
                [(source, from), (target, to)].map(|(rig, node)| parent_space(rig, node));
            let [from_rest, to_rest] = [source.skeleton().rest(from), skeleton.rest(to)];
            let mut space = to_space.inverse() * from_space * pair.scale;
            let mut turns = [
                turn_of(to_space).conjugate() * turn_of(from_space),
                standing(source, from).conjugate() * standing(target, to),
            ];
            // A file of clips may rest with its jaw open, so where the axes agree, rotations are copied as they are.
            let sits_alike =
                degrees_between(from_rest.translation, to_rest.translation) < SAME_AXES;
            if has_same_axes
                && sits_alike
                && source
                    .skeleton()
                    .parent(from)
                    .and_then(|parent| matches[parent])
                    == skeleton.parent(to)
            {
                space = Mat3::IDENTITY * space.x_axis.length();
                turns = [Quat::IDENTITY; 2];
            }
            let is_sound = space.is_finite() && turns.iter().all(|turn| turn.is_finite());
            is_sound.then_some(Counterpart {
                node: to,
                is_posed: is_posed[to] || is_read[from],
                space,
                turns,
            })
        };
        Self(
            matches
                .iter()
                .copied()
                .enumerate()
                .map(counterpart)
                .collect(),
        )
    }

    pub fn takes(&self, channel: &Channel) -> bool {
        self.counterpart(channel).is_some()
    }

    fn counterpart(&self, channel: &Channel) -> Option<Counterpart> {
        let counterpart = (*self.0.get(channel.node)?)?;
        let is_taken = channel.property == Property::Scale
            || (channel.property.is_transform() && !counterpart.is_posed);
        is_taken.then_some(counterpart)
    }

    /// The target's channel for one of the source's. Each step is linear, so a spline stays exact.
    pub fn converted(&self, pair: &Pair, channel: &Channel) -> Option<Channel> {
        let Counterpart {
            node,
            space,
            turns: [before, after],
            is_posed,
        } = self.counterpart(channel)?;
        let [from, to] = [
            pair.source.skeleton().rest(channel.node),
            pair.target.skeleton().rest(node),
        ];
        // A scale that never changes is part of a body's build, or of its file's unit.
        if is_posed && channel.times.len() == 1 {
            return None;
        }
        let mut values = channel.values.clone();
        let per_key = channel.interpolation.values_per_key();
        let axes = Vec3::AXES.map(|axis| nearest_axis(after * axis).abs());
        for (row, value) in values
            .chunks_exact_mut(channel.property.width())
            .enumerate()
        {
            // The others are slopes.
            let is_value = f32::from(row % per_key == per_key / 2);
            match channel.property {
                Property::Rotation => {
                    (before * Quat::from_slice(value) * after).write_to_slice(value)
                }
                Property::Translation => {
                    let shift = Vec3::from_slice(value) - from.translation * is_value;
                    (space * shift + to.translation * is_value).write_to_slice(value);
                }
                _ => {
                    let ratio = Vec3::from_slice(value) / from.scale;
                    (Vec3::from(axes.map(|axis| axis.dot(ratio))) * to.scale).write_to_slice(value);
                }
            }
        }
        let is_finite = values.iter().all(|number| number.is_finite());
        is_finite.then(|| Channel {
            node,
            values,
            ..channel.clone()
        })
    }
}

fn standing(rig: &Rig, node: usize) -> Quat {
    rotation_of(rig.stance.pose[node])
}

fn parent_space(rig: &Rig, node: usize) -> Mat3 {
    let parent = rig.skeleton().parent(node);
    parent.map_or(Mat3::from_quat(rig.stance.facing.conjugate()), |parent| {
        rig.stance.pose[parent].matrix3.into()
    })
}

fn turn_of(space: Mat3) -> Quat {
    rotation_of(glam::Affine3A::from_mat3(space))
}
