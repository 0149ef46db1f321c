use std::collections::HashMap;

use glam::{Affine3A, Quat, Vec3};

use super::morphs::opposite_morphs;
use super::partners::Pairing;
use super::plane::{CANNOT, left_by_names};
use super::reflection::Reflection;
use super::reflector::{Reflector, Swap};
use crate::anatomy::Humanoid;
use crate::anatomy::bones;
use crate::anatomy::geometry::position_of;
use crate::anatomy::name_hints::{NameHints, opposite_name};
use crate::anatomy::poses;
use crate::anatomy::survey::Survey;
use crate::clip::{Channel, Clip, Interpolation, Property, held_differences};
use crate::error::{Error, require};
use crate::math::Transform;
use crate::model::Model;
use crate::pose::Pose;
use crate::skeleton::Skeleton;

/// Swaps left and right in one rig's clips and poses, whatever its joints' axes.
///
/// Morph targets with sided names swap too. Visibility does not, and nor does a joint that only
/// one side has: a sword stays in its hand.
#[derive(Clone, Debug)]
pub struct Mirror {
    skeleton: Skeleton,
    /// By node: its partner, and what makes the partner's transform from its own.
    images: Vec<Option<(usize, Reflection)>>,
    lopsided: Vec<Lopsided>,
    /// For each of a pose's morph weights, the one that it swaps with, or itself.
    morphs: Vec<usize>,
}

/// A bone that does not hang as its opposite does, so that it follows from more than one transform.
#[derive(Clone, Copy, Debug)]
struct Lopsided {
    node: usize,
    partner: usize,
    /// The partner of its parent.
    base: Option<usize>,
    reflection: Reflection,
}

impl Mirror {
    /// For a humanoid, or any rig whose joints have sided names, such as `wing.L` and `wing.R`.
    ///
    /// # Errors
    /// If it is neither, or its sides are not alike in its bind pose or, without a skin, at rest.
    pub fn new(model: &Model) -> Result<Self, Error> {
        if let Ok(humanoid) = Humanoid::detect(model) {
            return Self::of_humanoid(&humanoid);
        }
        let survey = Survey::new(model);
        let bind_pose = poses::bind_poses(&survey).into_iter().next();
        let pose = bind_pose.unwrap_or_else(|| poses::rest(model.skeleton()));
        let left = left_by_names(&survey, &pose)?;
        Self::in_plane(model.skeleton(), &pose, left, HashMap::new())
    }

    /// Pairs the humanoid's bones, whatever their names, and the other joints by name or place.
    ///
    /// # Errors
    /// If a bone hangs from a joint that has no opposite, and its own opposite does not.
    pub fn of_humanoid(humanoid: &Humanoid) -> Result<Self, Error> {
        let rig = &humanoid.rig;
        let nodes = &rig.figure.nodes;
        let pairs =
            (0..bones::COUNT).filter_map(|bone| nodes[bone].zip(nodes[bones::opposite(bone)]));
        let facing = Affine3A::from_quat(rig.stance.facing);
        let pose: Vec<Affine3A> = rig.stance.pose.iter().map(|&node| facing * node).collect();
        Self::in_plane(
            rig.skeleton(),
            &pose,
            rig.stance.facing * Vec3::X,
            pairs.collect(),
        )
    }

    fn in_plane(
        skeleton: &Skeleton,
        pose: &[Affine3A],
        left: Vec3,
        bones: HashMap<usize, usize>,
    ) -> Result<Self, Error> {
        let nodes = 0..skeleton.node_count();
        let hints: Vec<NameHints> = nodes
            .clone()
            .map(|node| NameHints::of(skeleton.name(node)))
            .collect();
        let offset = |node: usize| {
            position_of(pose[node])
                - skeleton
                    .parent(node)
                    .map_or(Vec3::ZERO, |parent| position_of(pose[parent]))
        };
        let pairing = Pairing {
            skeleton,
            hints: &hints,
            offsets: nodes.map(offset).collect(),
            left,
            bones,
        };
        let partners = pairing.partners();
        let mut images = vec![None; partners.len()];
        let mut lopsided = Vec::new();
        for (node, partner) in partners.iter().enumerate() {
            let Some(partner) = *partner else { continue };
            let base = skeleton.parent(node).map(|parent| partners[parent]);
            require!(
                base != Some(None),
                CANNOT,
                "{:?} hangs from a joint that has no opposite; give both sides the same joints",
                skeleton.name(node)
            );
            let base = base.flatten();
            let reflection = Reflection::new(skeleton, pose, left, [node, partner], base);
            images[partner] = Some((node, reflection));
            if base != skeleton.parent(partner) {
                lopsided.push(Lopsided {
                    node,
                    partner,
                    base,
                    reflection,
                });
            }
        }
        require!(
            lopsided.len() <= bones::COUNT,
            CANNOT,
            "its two sides hang too differently"
        );
        Ok(Self {
            skeleton: skeleton.clone(),
            images,
            lopsided,
            morphs: opposite_morphs(skeleton, &partners),
        })
    }

    /// The node that is another's mirror image: itself if it is central, and none if only one side
    /// has it.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn partner(&self, node: usize) -> Option<usize> {
        self.images[node].map(|(partner, _)| partner)
    }

    /// Mirrors a pose in place, without allocating.
    ///
    /// # Panics
    /// If `pose` is for a skeleton of another shape.
    pub fn reflect_pose(&self, pose: &mut Pose) {
        self.skeleton.check_fits(pose.skeleton());
        let mut lopsided = [Transform::IDENTITY; bones::COUNT];
        for (local, bone) in lopsided.iter_mut().zip(&self.lopsided) {
            let base = bone
                .base
                .map_or(Affine3A::IDENTITY, |base| pose.model_transform(base));
            let relative = base.inverse() * pose.model_transform(bone.partner);
            *local = bone.reflection.transform(Transform::from_affine(relative));
        }
        for (node, image) in self.images.iter().enumerate() {
            let Some((partner, outwards)) = image.filter(|&(partner, _)| partner >= node) else {
                continue;
            };
            let own = pose.local(node);
            let other = pose.local(partner);
            if let Some((_, back)) = self.images[partner] {
                pose.set_local(node, back.transform(other));
            }
            pose.set_local(partner, outwards.transform(own));
        }
        for (&local, bone) in lopsided
            .iter()
            .zip(&self.lopsided)
            .filter(|(local, _)| local.is_finite())
        {
            pose.set_local(bone.node, local);
        }
        for (weight, &other) in self
            .morphs
            .iter()
            .enumerate()
            .filter(|&(weight, &other)| other > weight)
        {
            pose.locals.weights.swap(weight, other);
        }
    }

    /// Whether each bone hangs as its opposite does.
    pub(crate) fn hangs_evenly(&self) -> bool {
        self.lopsided.is_empty()
    }

    /// For a rig that [hangs evenly](Self::hangs_evenly), and poses that leave the rest pose only where a node's part `moves`.
    pub(crate) fn reflector(&self, moves: impl Fn(usize, usize) -> bool) -> Reflector {
        let mut swaps = Vec::new();
        for (node, image) in self.images.iter().enumerate() {
            if let Some((partner, outwards)) = image.as_ref().filter(|own| own.0 >= node)
                && let Some((_, back)) = &self.images[*partner]
            {
                for part in 0..3 {
                    let swap = Swap::new([node, *partner], part, [outwards, back]);
                    if moves(node, part)
                        || moves(*partner, part)
                        || swap.changes(self.skeleton.rest_locals())
                    {
                        swaps.push(swap);
                    }
                }
            }
        }
        let morphs = self.morphs.iter().enumerate();
        Reflector {
            morphs: (morphs.filter(|&(own, &other)| other > own))
                .map(|(own, &other)| [own, other])
                .collect(),
            swaps,
        }
    }

    /// The mirror image of a clip, with the same name and length. Root motion to the
    /// left becomes root motion to the right, and an event, a window or a curve such as `foot.L` becomes `foot.R`.
    ///
    /// # Errors
    /// If `clip` is for another skeleton, or is additive.
    pub fn reflect_clip(&self, clip: &Clip) -> Result<Clip, Error> {
        let place = format!("clip {:?}", clip.name());
        let skeleton = clip.skeleton();
        clip.check_rig(&self.skeleton, "the clip")?;
        require!(
            !clip.is_additive(),
            place,
            "it is additive; mirror the clip that it was made from"
        );
        // What the clip does not key is at rest, which may be a pose with sides of its own.
        let rest = Pose::new(skeleton);
        let mut image = rest.clone();
        self.reflect_pose(&mut image);
        let mut channels = Vec::new();
        for node in 0..skeleton.node_count() {
            channels.extend(held_differences(node, image.local(node), rest.local(node)));
            let weights = image
                .morph_weights(node)
                .iter()
                .zip(rest.morph_weights(node));
            let swapped = weights
                .enumerate()
                .filter(|(_, (image, rest))| image != rest);
            channels.extend(swapped.map(|(index, (&weight, _))| {
                Channel::new(node, Property::MorphWeight(index), [0.0], vec![weight])
            }));
        }
        channels.extend(
            clip.channels()
                .into_iter()
                .map(|channel| self.reflect_channel(channel)),
        );
        channels.extend(self.lopsided_channels(clip));
        Self::with_opposite_cues(&clip.with_channels(skeleton, channels)?)
    }

    /// The same keys, with each sided event, window and curve under its opposite name.
    pub(crate) fn with_opposite_cues(clip: &Clip) -> Result<Clip, Error> {
        let mut image = clip.clone().without_cues();
        for (time, name) in clip.events() {
            image = image.with_event(time, &opposite_name(name))?;
        }
        for (seconds, name) in clip.windows() {
            image = image.with_window(seconds, &opposite_name(name))?;
        }
        for (name, _) in clip.curves() {
            image = image.with_curve(name, [])?;
        }
        for (name, curve) in clip.curves() {
            image = image.with_curve(&opposite_name(name), curve.keys().iter().copied())?;
        }
        Ok(image)
    }

    fn lopsided_channels(&self, clip: &Clip) -> Vec<Channel> {
        if self.lopsided.is_empty() {
            return Vec::new();
        }
        let times = clip.shared_times(&clip.channels());
        let mut channels = Vec::from_iter(
            self.lopsided
                .iter()
                .map(|bone| Channel::placing(bone.node, &times)),
        );
        let mut pose = Pose::new(clip.skeleton());
        for &time in &*times {
            clip.sample(time, &mut pose);
            self.reflect_pose(&mut pose);
            for own in &mut channels {
                Channel::push_placement(own, pose.local(own[0].node));
            }
        }
        channels.into_iter().flatten().collect()
    }

    fn reflect_channel(&self, mut channel: Channel) -> Channel {
        let (partner, reflection) = match (channel.property, self.images[channel.node]) {
            (Property::MorphWeight(index), _) => {
                let weight = self.skeleton.morph_range(channel.node).start + index;
                let (node, index) = self.skeleton.morph_owner(self.morphs[weight]);
                return Channel {
                    node,
                    property: Property::MorphWeight(index),
                    ..channel
                };
            }
            (Property::Visibility, _) | (_, None) => return channel,
            (_, Some(image)) => image,
        };
        let is_spline = channel.interpolation == Interpolation::CubicSpline;
        for (place, value) in channel
            .values
            .chunks_exact_mut(channel.property.width())
            .enumerate()
        {
            let vector = Vec3::from_slice(value);
            match channel.property {
                Property::Rotation => reflection
                    .rotation(Quat::from_slice(value))
                    .write_to_slice(value),
                Property::Scale => reflection.scale(vector).write_to_slice(value),
                _ if is_spline && place % 3 != 1 => {
                    reflection.translation_slope(vector).write_to_slice(value)
                }
                _ => reflection.translation(vector).write_to_slice(value),
            }
        }
        Channel {
            node: partner,
            ..channel
        }
    }
}
