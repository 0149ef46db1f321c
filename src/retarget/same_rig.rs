//! Binding a clip to another file of the same rig, where channels are copied as they are.

use std::collections::HashMap;

use glam::{Affine3A, Vec3};

use super::transfer::LEAST_TRAVEL;
use super::units::Units;
use crate::anatomy::Humanoid;
use crate::anatomy::bones::{self, LIMBS};
use crate::anatomy::creature::Build;
use crate::anatomy::figure::Link;
use crate::anatomy::geometry::degrees_between;
use crate::anatomy::poses;
use crate::anatomy::rig::Rig;
use crate::clip::{Channel, Clip, Interpolation, Property, held_differences};
use crate::math::Transform;
use crate::skeleton::{Skeleton, match_nodes};

/// Two joints belong to one rig if they sit at the same place on their parents, to within this
/// share of the distance.
pub(super) const SAME_PLACE: f32 = 0.02;
/// In degrees.
const SAME_DIRECTION: f32 = 20.0;

/// The nodes of two skeletons that have one name.
#[derive(Debug)]
pub(super) struct Namesakes {
    pub source: Skeleton,
    pub target: Skeleton,
    /// For each of the source's nodes, the target's.
    pub matches: Vec<Option<usize>>,
    pub units: Units,
}

impl Namesakes {
    pub fn new(source: &Skeleton, target: &Skeleton) -> Self {
        let same_file = source.fits(target)
            && source
                .depth_first()
                .all(|node| source.name(node) == target.name(node));
        let matches: Vec<_> = if same_file {
            (0..source.node_count()).map(Some).collect()
        } else {
            match_nodes(source, target)
        };
        Self {
            source: source.clone(),
            target: target.clone(),
            units: Units::new(source, target, &matches),
            matches,
        }
    }

    /// A source node's, as its namesake would have it.
    fn rest(&self, node: usize) -> Transform {
        self.units.local(node, self.source.rest(node))
    }

    /// Whether a source node has a namesake at the same place on its parent.
    pub fn sits_alike(&self, node: usize) -> bool {
        self.matches[node].is_some_and(|other| {
            let from = self.rest(node).translation;
            let to = self.target.rest(other).translation;
            from.distance(to) <= SAME_PLACE * from.length() + 1e-6
        })
    }

    /// Whether every joint that places the target's limbs is in the source, and sits alike. Rest
    /// rotations are no guide, since a file of clips may rest in any pose.
    pub fn are_one_rig(&self, source: &Humanoid, target: &Humanoid) -> bool {
        let mut sources = vec![None; self.target.node_count()];
        for (node, other) in self.matches.iter().enumerate() {
            if let Some(other) = *other {
                sources[other] = Some(node);
            }
        }
        let figure = &target.rig.figure;
        let hips = target.rig.figure.hips();
        let Some(source_hips) = sources[hips] else {
            return false;
        };
        let from = above(&self.source, source_hips).matrix3;
        let to = above(&self.target, hips).matrix3 * self.units.space(source_hips);
        let same_armature = from.abs_diff_eq(to, SAME_PLACE * from.x_axis.length());
        let same_joint = |node: usize| {
            let parent = self.target.parent(node);
            // What hangs beside the hips is placed by its keys, and may rest anywhere.
            let is_loose = parent.is_none_or(|parent| self.target.is_above(parent, hips));
            sources[node].is_some_and(|own| {
                (is_loose
                    && self
                        .source
                        .parent(own)
                        .is_none_or(|parent| self.source.is_above(parent, source_hips)))
                    || (self.sits_alike(own)
                        && self.source.parent(own) == parent.and_then(|parent| sources[parent]))
            })
        };
        let limbs = LIMBS
            .as_flattened()
            .iter()
            .map(|&bone| figure.required(bone));
        let mut joints = limbs.flat_map(|joint| {
            let upwards = [joint].into_iter().chain(self.target.ancestors(joint));
            upwards.take_while(|&node| !self.target.is_within(hips, node))
        });
        let agrees = |bone: usize| {
            let is_given = source.given.nodes[bone]
                .or(target.given.nodes[bone])
                .is_some();
            let nodes = source.rig.figure.nodes[bone].zip(figure.nodes[bone]);
            !is_given || nodes.is_none_or(|(from, to)| self.matches[from] == Some(to))
        };
        same_armature
            && joints.all(same_joint)
            && (0..bones::COUNT).all(agrees)
            && !self.loses_travel(&source.rig)
    }

    /// Whether each of the target's joints is in the source, and stands at the same place.
    pub fn are_one_creature(&self, source: &Build, target: &Build) -> bool {
        let mut sources = vec![None; self.target.node_count()];
        for (node, other) in self.matches.iter().enumerate() {
            other.iter().for_each(|&other| sources[other] = Some(node));
        }
        let is_alike = |link: &Link| {
            let (Some(own), Some(carrier)) = (sources[link.node], sources[link.carrier]) else {
                return false;
            };
            let length = |build: &Build, ends: [usize; 2]| {
                build.stance.at(ends[0]).distance(build.stance.at(ends[1])) / build.leg_length
            };
            let is_loose = self.target.parent(link.node) != Some(link.carrier);
            source.carriers[own] == Some(carrier)
                && (is_loose || self.sits_alike(own))
                && (length(source, [own, carrier]) - length(target, [link.node, link.carrier]))
                    .abs()
                    < SAME_PLACE
        };
        let legs = target
            .legs
            .iter()
            .flat_map(|leg| leg.joints.iter().copied());
        let chained = Vec::from_iter(target.axis.iter().map(|own| own.0).chain(legs));
        target
            .links
            .iter()
            .filter(|link| chained.contains(&link.node))
            .all(is_alike)
    }

    /// Whether a clip moves something above the hips that has no namesake, such as an armature of another name.
    fn loses_travel(&self, source: &Rig) -> bool {
        let is_lost = |node: usize| {
            self.matches[node].is_none() && self.source.is_above(node, source.figure.hips())
        };
        let mut channels = source.model.clips().iter().flat_map(Clip::channels);
        self.source.ancestors(source.figure.hips()).any(is_lost)
            && channels.any(|channel| {
                channel.property.is_transform() && channel.times.len() > 1 && is_lost(channel.node)
            })
    }

    /// The target's joints below the source's `hips` whose bones are only longer or shorter, as a tail's may be, each with
    /// the source's rest translation.
    pub fn other_lengths(&self, hips: usize) -> HashMap<usize, Vec3> {
        let of_node = |node: usize| {
            let other = self.matches[node].filter(|_| !self.sits_alike(node))?;
            let own = self.rest(node).translation;
            (degrees_between(own, self.target.rest(other).translation) < SAME_DIRECTION)
                .then_some((other, own))
        };
        self.source
            .subtree(hips)
            .skip(1)
            .filter_map(of_node)
            .collect()
    }

    /// Channels for the target that hold the source's rest pose, which is what its clips show
    /// where they have no keys. They are for the joints that hang from `moving` nodes, for those
    /// themselves, and for the joints between; an armature or a mesh keeps its own place.
    pub fn rest_channels(&self, moving: impl Iterator<Item = usize>) -> Vec<Channel> {
        let source = &self.source;
        let mut is_posed = vec![false; source.node_count()];
        moving.for_each(|node| is_posed[node] = true);
        let is_joint_chain =
            |node: usize| source.parent(node).is_some() && source.children(node).next().is_some();
        let mut holds_posed = is_posed.clone();
        for node in source.depth_first().rev() {
            if let Some(parent) = source.parent(node) {
                holds_posed[parent] |= holds_posed[node];
            }
        }
        for node in source.depth_first() {
            let hangs = source.parent(node).is_some_and(|parent| is_posed[parent]);
            is_posed[node] |= hangs || (holds_posed[node] && is_joint_chain(node));
        }
        let posed = || source.depth_first().filter(|&node| is_posed[node]);
        // Between rigs of other proportions, each keeps the lengths of its own bones.
        let same_build =
            2 * posed().filter(|&node| self.sits_alike(node)).count() > posed().count();
        let mut channels = Vec::new();
        for (node, other) in posed().filter_map(|node| Some((node, self.matches[node]?))) {
            let same_parent = source.parent(node).map(|parent| self.matches[parent])
                == self.target.parent(other).map(Some);
            let from = self.rest(node);
            let to = self.target.rest(other);
            if same_parent || source.parent(node).is_none_or(|parent| !is_posed[parent]) {
                let from = if same_build && same_parent {
                    from
                } else {
                    Transform {
                        rotation: from.rotation,
                        ..to
                    }
                };
                channels.extend(held_differences(other, from, to));
            }
        }
        channels
    }
}

/// The space that a node's translation is in, at rest.
fn above(skeleton: &Skeleton, node: usize) -> Affine3A {
    skeleton
        .parent(node)
        .map_or(Affine3A::IDENTITY, |parent| poses::rest(skeleton)[parent])
}

/// Moves the level part of the hips' travel to a root that the source does not have.
#[derive(Debug)]
pub(super) struct HipsToRoot {
    hips: usize,
    root: usize,
    hips_space: Affine3A,
    root_space: Affine3A,
    least_travel: f32,
}

impl HipsToRoot {
    pub fn new(namesakes: &Namesakes, target: &Rig) -> Option<Self> {
        let hips = target.figure.hips();
        let root = target.root?;
        let holds_all = target
            .body()
            .all(|node| namesakes.target.is_within(node, hips));
        (holds_all && !namesakes.matches.contains(&Some(root))).then(|| Self {
            hips,
            root,
            hips_space: above(&namesakes.target, hips),
            root_space: above(&namesakes.target, root),
            least_travel: LEAST_TRAVEL * target.leg_length,
        })
    }

    pub fn apply(&self, skeleton: &Skeleton, channels: &mut Vec<Channel>) {
        let is_travel = |channel: &&mut Channel| {
            (channel.node, channel.property) == (self.hips, Property::Translation)
        };
        let Some(hips) = channels.iter_mut().rfind(is_travel) else {
            return;
        };
        let is_spline = hips.interpolation == Interpolation::CubicSpline;
        let is_slope = |place: usize| is_spline && place % 3 != 1;
        let level = |(place, value): (usize, &[f32])| {
            let rest = if is_slope(place) {
                Vec3::ZERO
            } else {
                skeleton.rest(self.hips).translation
            };
            self.hips_space
                .transform_vector3(Vec3::from_slice(value) - rest)
                .with_y(0.0)
        };
        let ways: Vec<Vec3> = hips.values.chunks_exact(3).enumerate().map(level).collect();
        let margin = usize::from(is_spline);
        if ways[margin].distance(ways[ways.len() - 1 - margin]) <= self.least_travel {
            return;
        }
        let mut root = Channel {
            node: self.root,
            values: Vec::new(),
            ..hips.clone()
        };
        for (place, (value, way)) in hips.values.chunks_exact_mut(3).zip(ways).enumerate() {
            (Vec3::from_slice(value) - self.hips_space.inverse().transform_vector3(way))
                .write_to_slice(value);
            let rest = if is_slope(place) {
                Vec3::ZERO
            } else {
                skeleton.rest(self.root).translation
            };
            root.values
                .extend((rest + self.root_space.inverse().transform_vector3(way)).to_array());
        }
        channels.push(root);
    }
}
