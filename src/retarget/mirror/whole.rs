use std::collections::HashMap;

use glam::{Affine3A, Quat, Vec3};

use super::partners::Pairing;
use super::reflection::Reflection;
use crate::clip::{Channel, Clip, Interpolation, Property};
use crate::error::{Error, require};
use crate::model::Model;
use crate::pose::Pose;
use crate::retarget::bones;
use crate::retarget::geometry::{position_of, snapped};
use crate::retarget::humanoid::Humanoid;
use crate::retarget::meaning::Meaning;
use crate::retarget::poses;
use crate::retarget::same_rig::held_differences;
use crate::retarget::survey::Survey;
use crate::skeleton::Skeleton;

const CANNOT: &str = "the rig cannot be mirrored";

/// Swaps left and right in one rig's clips and poses, whatever its joints' axes.
///
/// Morph targets with sided names swap too. Visibility does not, and nor does a joint that only
/// one side has: a sword stays in its hand.
#[derive(Clone, Debug)]
pub struct Mirror {
    skeleton: Skeleton,
    /// By node: its partner, and what makes the partner's transform from its own.
    images: Vec<Option<(usize, Reflection)>>,
    /// For each of a pose's morph weights, the one that it swaps with, or itself.
    morphs: Vec<usize>,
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
        Ok(Self::in_plane(
            model.skeleton(),
            &pose,
            left,
            HashMap::new(),
        ))
    }

    /// Pairs the humanoid's bones, whatever their names, and the other joints by name or place.
    ///
    /// # Errors
    /// If two opposite bones do not hang alike in the tree.
    pub fn of_humanoid(humanoid: &Humanoid) -> Result<Self, Error> {
        let rig = &humanoid.rig;
        let (skeleton, nodes) = (rig.skeleton(), &rig.figure.nodes);
        let pairs =
            || (0..bones::COUNT).filter_map(|bone| nodes[bone].zip(nodes[bones::opposite(bone)]));
        let upwards = |node: usize| [node].into_iter().chain(skeleton.ancestors(node));
        let known = pairs().flat_map(|(node, other)| upwards(node).zip(upwards(other)));
        let facing = Affine3A::from_quat(rig.stance.facing);
        let pose: Vec<Affine3A> = rig.stance.pose.iter().map(|&node| facing * node).collect();
        let mirror = Self::in_plane(
            skeleton,
            &pose,
            rig.stance.facing * Vec3::X,
            known.collect(),
        );
        for (node, other) in pairs() {
            let [name, other_name] = [node, other].map(|node| skeleton.name(node));
            require!(
                mirror.partner(node) == Some(other),
                CANNOT,
                "{name:?} and {other_name:?} do not hang alike in its tree"
            );
        }
        Ok(mirror)
    }

    fn in_plane(
        skeleton: &Skeleton,
        pose: &[Affine3A],
        left: Vec3,
        known: HashMap<usize, usize>,
    ) -> Self {
        let nodes = 0..skeleton.node_count();
        let meanings: Vec<Meaning> = nodes
            .clone()
            .map(|node| Meaning::of(skeleton.name(node)))
            .collect();
        let offset = |node: usize| {
            position_of(pose[node])
                - skeleton
                    .parent(node)
                    .map_or(Vec3::ZERO, |parent| position_of(pose[parent]))
        };
        let pairing = Pairing {
            skeleton,
            meanings: &meanings,
            offsets: nodes.map(offset).collect(),
            left,
            known,
        };
        let partners = pairing.partners();
        let image = |(node, partner): (usize, &Option<usize>)| {
            partner.map(|partner| {
                (
                    partner,
                    Reflection::new(skeleton, pose, left, [partner, node]),
                )
            })
        };
        Self {
            skeleton: skeleton.clone(),
            images: partners.iter().enumerate().map(image).collect(),
            morphs: opposite_morphs(skeleton, &partners),
        }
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
        for (node, image) in self.images.iter().enumerate() {
            let Some((partner, outwards)) = image.filter(|&(partner, _)| partner >= node) else {
                continue;
            };
            let (own, other) = (pose.local(node), pose.local(partner));
            if let Some((_, back)) = self.images[partner] {
                pose.set_local(node, back.transform(other));
            }
            pose.set_local(partner, outwards.transform(own));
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

    /// The mirror image of a clip, with the same name and the same keys' times. Root motion to the
    /// left becomes root motion to the right.
    ///
    /// # Errors
    /// If `clip` is for another skeleton, or is additive.
    pub fn reflect_clip(&self, clip: &Clip) -> Result<Clip, Error> {
        let (place, skeleton) = (format!("clip {:?}", clip.name()), clip.skeleton());
        require!(
            skeleton.fits(&self.skeleton),
            place,
            "it is for another skeleton"
        );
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
        clip.with_channels(skeleton, channels)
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

/// The direction from the joints that are named right to their namesakes on the left.
fn left_by_names(survey: &Survey<'_>, pose: &[Affine3A]) -> Result<Vec3, Error> {
    let on_side = |side: usize| {
        let nodes = survey
            .skeleton
            .depth_first()
            .filter(move |&node| survey.meanings[node].side == Some(side));
        nodes.map(|node| (&survey.meanings[node].words, position_of(pose[node])))
    };
    let mut sums: std::collections::BTreeMap<&Vec<String>, [glam::Vec4; 2]> = Default::default();
    for side in bones::SIDES {
        for (words, position) in on_side(side) {
            sums.entry(words).or_default()[side] += position.extend(1.0);
        }
    }
    let paired = sums.values().filter(|[left, right]| left.w == right.w);
    let spans: Vec<Vec3> = paired
        .map(|&[left, right]| (left - right).truncate())
        .collect();
    let sum: Vec3 = spans.iter().sum();
    require!(
        sum != Vec3::ZERO,
        CANNOT,
        "it is no humanoid, and no two joints are named as a left and a right"
    );
    let left = snapped(sum, 15.0);
    let askew: f32 = spans
        .iter()
        .map(|span| span.reject_from_normalized(left).length())
        .sum();
    require!(
        askew < 0.15 * sum.length(),
        CANNOT,
        "its left and right joints are not opposite each other at rest"
    );
    Ok(left)
}

/// A morph target swaps with the one of the opposite name, or with its like on the partner's mesh.
fn opposite_morphs(skeleton: &Skeleton, partners: &[Option<usize>]) -> Vec<usize> {
    let mut opposites = Vec::new();
    for (node, partner) in partners.iter().enumerate() {
        let holder = partner.unwrap_or(node);
        let key = |node: usize, index: usize| {
            let meaning = Meaning::of(skeleton.morph_name(node, index));
            (meaning.side, meaning.sideless)
        };
        let named = skeleton
            .morph_range(holder)
            .enumerate()
            .map(|(index, weight)| (key(holder, index), weight));
        let named: HashMap<_, usize> = named.collect();
        for (index, weight) in skeleton.morph_range(node).enumerate() {
            let (side, name) = key(node, index);
            let opposite = named
                .get(&(side.map(|side| 1 - side), name))
                .filter(|_| side.is_some() || holder != node);
            opposites.push(opposite.copied().unwrap_or(weight));
        }
    }
    // A name that repeats could otherwise send two weights to one place.
    let mutual = |(weight, &other): (usize, &usize)| {
        if opposites[other] == weight {
            other
        } else {
            weight
        }
    };
    opposites.iter().enumerate().map(mutual).collect()
}
