//! Playing one character's clips on another.
//!
#![cfg_attr(feature = "gltf", doc = include_str!("../../docs/retargeting.md"))]

mod bones;
mod by_names;
mod by_shape;
mod humanoid;
mod transfer;

pub use humanoid::Humanoid;
use transfer::Transfer;

use crate::clip::{Channel, Clip, Property};
use crate::error::{Error, require};
use crate::model::Model;
use crate::pose::Pose;
use crate::skeleton::{Skeleton, match_nodes};

/// Two joints belong to one rig if they sit at the same place on their parents, to within this
/// share of the distance.
const SAME_PLACE: f32 = 0.02;

/// Turns clips of one skeleton into ordinary clips of another.
#[derive(Debug)]
pub struct Retargeter {
    source: Skeleton,
    target: Skeleton,
    /// For each of the source's nodes, the target's node of the same name.
    matches: Vec<Option<usize>>,
    transfer: Option<Transfer>,
}

impl Retargeter {
    /// Binds by name if the two models have the same rig, and otherwise as humanoids.
    ///
    /// # Errors
    /// If they are not both humanoids, and under half of the source's joints have a namesake.
    /// The error lists the joints that are missing.
    pub fn new(source: &Model, target: &Model) -> Result<Self, Error> {
        Self::choose([source, target], [source, target].map(Humanoid::detect))
    }

    pub(crate) fn choose(
        [source, target]: [&Model; 2],
        humanoids: [Result<Humanoid, Error>; 2],
    ) -> Result<Self, Error> {
        let named = Self::by_name(source.skeleton(), target.skeleton());
        let (which, problem) = match humanoids {
            [Ok(source), Ok(target)] => return Ok(Self::between(&source, &target)),
            [Err(problem), _] => ("the clips' rig", problem),
            [_, Err(problem)] => ("the character", problem),
        };
        let mut animated: Vec<usize> = source
            .clips()
            .iter()
            .flat_map(Clip::channels)
            .map(|channel| channel.node)
            .collect();
        animated.sort_unstable();
        animated.dedup();
        let missing: Vec<&str> = animated
            .iter()
            .filter(|&&node| named.matches[node].is_none())
            .map(|&node| source.skeleton().name(node))
            .collect();
        require!(
            2 * missing.len() <= animated.len(),
            "no mapping was found",
            "the character lacks {} of the {} animated joints, such as {:?}, and {which} is {problem}",
            missing.len(),
            animated.len(),
            &missing[..missing.len().min(8)]
        );
        Ok(named)
    }

    /// Copies each channel to the node of the same name, whatever the nodes' order, letter case,
    /// punctuation or prefix (such as `mixamorig:`). This is exact, and right only for one rig.
    pub fn by_name(source: &Skeleton, target: &Skeleton) -> Self {
        let same_file = source.fits(target)
            && source
                .depth_first()
                .all(|node| source.name(node) == target.name(node));
        let matches = if same_file {
            (0..source.node_count()).map(Some).collect()
        } else {
            match_nodes(source, target)
        };
        Self {
            source: source.clone(),
            target: target.clone(),
            matches,
            transfer: None,
        }
    }

    /// Retargets between two humanoids, or binds by name if they prove to be the same rig.
    pub fn between(source: &Humanoid, target: &Humanoid) -> Self {
        let mut retargeter = Self::by_name(&source.skeleton, &target.skeleton);
        if !retargeter.is_one_rig(source, target) {
            retargeter.transfer = Some(Transfer::new(source, target));
        }
        retargeter
    }

    /// The clip for the target.
    ///
    /// # Errors
    /// If `clip` is not for the source, or is additive, or the result is not finite.
    pub fn retarget(&self, clip: &Clip) -> Result<Clip, Error> {
        let place = format!("clip {:?}", clip.name());
        require!(
            clip.skeleton().fits(&self.source),
            place,
            "it is for another skeleton"
        );
        require!(
            !clip.is_additive(),
            place,
            "it is additive; retarget the clip that it was made from"
        );
        let copy = |channel: Channel| {
            Some(Channel {
                node: self.copied_to(&channel)?,
                ..channel
            })
        };
        let mut channels: Vec<Channel> = clip.channels().into_iter().filter_map(copy).collect();
        channels.extend(
            self.transfer
                .iter()
                .flat_map(|transfer| transfer.channels(clip)),
        );
        clip.with_channels(&self.target, channels)
    }

    /// The source's nodes that `clip` animates, and whose motion the target does not get.
    pub fn unmatched(&self, clip: &Clip) -> Vec<usize> {
        let is_read = |channel: &Channel| {
            channel.property != Property::Visibility
                && self
                    .transfer
                    .as_ref()
                    .is_some_and(|transfer| transfer.reads(channel.node))
        };
        let mut channels = clip.channels();
        channels.retain(|channel| {
            channel.node < self.matches.len()
                && self.copied_to(channel).is_none()
                && !is_read(channel)
        });
        channels.dedup_by_key(|channel| channel.node);
        channels.iter().map(|channel| channel.node).collect()
    }

    /// Morph weights and visibility are copied by name on either route.
    fn copied_to(&self, channel: &Channel) -> Option<usize> {
        self.matches[channel.node].filter(|&node| match channel.property {
            Property::MorphWeight(target) => target < self.target.morph_range(node).len(),
            Property::Visibility => true,
            _ => self.transfer.is_none(),
        })
    }

    /// Rest rotations are no guide, since a file of clips may rest in any pose.
    fn is_one_rig(&self, source: &Humanoid, target: &Humanoid) -> bool {
        let above_hips = |rig: &Humanoid| {
            let parent = rig.skeleton.parent(rig.hips());
            parent.map_or(glam::Mat3A::IDENTITY, |parent| {
                Pose::new(&rig.skeleton).model_transform(parent).matrix3
            })
        };
        let (from, to) = (above_hips(source), above_hips(target));
        let same_armature = from.abs_diff_eq(to, SAME_PLACE * from.x_axis.length());
        let same_joint = |node: usize| {
            self.matches[node].is_some_and(|other| {
                let (from, to) = (
                    self.source.rest(node).translation,
                    self.target.rest(other).translation,
                );
                from.distance(to) <= SAME_PLACE * from.length() + 1e-6
            })
        };
        let same_bone = |(from, to): (&Option<usize>, &Option<usize>)| {
            from.zip(*to)
                .is_none_or(|(from, to)| self.matches[from] == Some(to))
        };
        let limb_ends = bones::LIMBS.iter().filter_map(|limb| source.nodes[limb[2]]);
        let mut joints = limb_ends.flat_map(|end| self.source.path_below(source.hips(), end));
        same_armature
            && source.nodes.iter().zip(&target.nodes).all(same_bone)
            && joints.all(same_joint)
    }
}
