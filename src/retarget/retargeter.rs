use glam::{Quat, Vec3};

use super::creatures::CreatureTransfer;
use super::offsets::LocalOffsets;
use super::same_rig::{HipsToRoot, Namesakes, SAME_PLACE};
use super::transfer::Transfer;
use crate::anatomy::creature::Chains;
use crate::anatomy::name_hints::NameHints;
use crate::anatomy::{Anatomy, Creature, Doubt, Humanoid};
use crate::clip::{Channel, Clip, Property};
use crate::error::{Error, require};
use crate::model::Model;
use crate::skeleton::{MorphMatches, Skeleton};

/// Turns clips of one skeleton into ordinary clips of another.
#[derive(Debug)]
pub struct Retargeter {
    namesakes: Namesakes,
    morphs: MorphMatches,
    route: Route,
    /// The source's, and those of the target's that the route leaves.
    offsets: [LocalOffsets; 2],
    source_doubts: Vec<Doubt>,
    target_doubts: Vec<Doubt>,
}

#[derive(Debug)]
enum Route {
    ByName {
        /// The source's hips, which its clips pose even if they key nothing.
        hips: Option<usize>,
        hips_to_root: Option<Box<HipsToRoot>>,
    },
    Humanoids(Box<Transfer>),
    Creatures(Box<CreatureTransfer>),
}

impl Retargeter {
    /// Binds by name if the two models have the same rig, and otherwise as humanoids or as creatures.
    ///
    /// # Errors
    /// If they are neither both humanoids nor both creatures, and under half of the source's joints have a namesake.
    /// The error lists the joints that are missing.
    pub fn new(source: &Model, target: &Model) -> Result<Self, Error> {
        let models = [source, target];
        let anatomy = |own: &Model| {
            Anatomy::choose(
                &Chains::default(),
                || Humanoid::detect(own),
                || Creature::detect(own),
            )
        };
        Self::choose(models, models.map(anatomy), || models.map(Humanoid::detect))
    }

    /// An animal and a person may still both pass for `humanoids`.
    pub(crate) fn choose(
        [source, target]: [&Model; 2],
        anatomies: [Result<Anatomy, Error>; 2],
        humanoids: impl FnOnce() -> [Result<Humanoid, Error>; 2],
    ) -> Result<Self, Error> {
        let (which, problem) = match anatomies {
            [Ok(Anatomy::Humanoid(source)), Ok(Anatomy::Humanoid(target))] => {
                return Ok(Self::between(&source, &target));
            }
            [Ok(Anatomy::Creature(source)), Ok(Anatomy::Creature(target))] => {
                return Ok(Self::between_creatures(&source, &target));
            }
            [Err(problem), _] => ("the clips' rig", problem),
            [_, Err(problem)] => ("the character", problem),
            _ => match humanoids() {
                [Ok(source), Ok(target)] => return Ok(Self::between(&source, &target)),
                [Err(problem), _] => (
                    "the clips are an animal's and the character is a person. Their rig",
                    problem,
                ),
                [_, Err(problem)] => (
                    "the clips are a person's and the character is an animal, which",
                    problem,
                ),
            },
        };
        let mut named = Self::by_name(source.skeleton(), target.skeleton());
        let mut channels: Vec<Channel> = source.clips().iter().flat_map(own_channels).collect();
        channels.sort_by_key(|channel| (channel.node, channel.property));
        channels.dedup_by_key(|channel| channel.node);
        let (found, missing): (Vec<&Channel>, Vec<&Channel>) = channels
            .iter()
            .partition(|channel| !named.copies(channel).is_empty());
        let name = |channel: &&Channel| source.skeleton().name(channel.node);
        require!(
            missing.len() <= found.len(),
            "no mapping was found",
            "the character lacks {} of the {} animated joints, such as {:?}, and {which} is {problem}",
            missing.len(),
            channels.len(),
            Vec::from_iter(missing.iter().take(8).map(name))
        );
        let sits_elsewhere = |channel: &&&Channel| {
            named.namesakes.matches[channel.node].is_some()
                && !named.namesakes.sits_alike(channel.node)
        };
        let elsewhere: Vec<&str> = found.iter().filter(sits_elsewhere).map(name).collect();
        if elsewhere.len() > 2 && 2 * elsewhere.len() > found.len() {
            let message = format!(
                "channels were copied by name, since {which} is {problem}, but {} joints such as {:?} sit elsewhere in the character",
                elsewhere.len(),
                elsewhere[0]
            );
            named.source_doubts.push(Doubt::new(
                None,
                message,
                "name the missing bones or legs in a bone map",
            ));
        }
        Ok(named)
    }

    /// Copies each channel to the node of the same name, whatever the nodes' order, letter case,
    /// punctuation or prefix (such as `mixamorig:`). This is exact, and right only for one rig, though its
    /// files may differ in unit and in how their armatures are turned.
    pub fn by_name(source: &Skeleton, target: &Skeleton) -> Self {
        let namesakes = Namesakes::new(source, target);
        Self {
            morphs: MorphMatches::new(source, target, &namesakes.matches),
            namesakes,
            route: Route::ByName {
                hips: None,
                hips_to_root: None,
            },
            offsets: Default::default(),
            source_doubts: Vec::new(),
            target_doubts: Vec::new(),
        }
    }

    /// Retargets between two humanoids, or binds by name if they prove to be the same rig.
    pub fn between(source: &Humanoid, target: &Humanoid) -> Self {
        let named = Self::by_name(source.rig.skeleton(), target.rig.skeleton());
        if named.namesakes.are_one_rig(source, target) {
            let hips = Some(source.rig.figure.hips());
            let hips_to_root = HipsToRoot::new(&named.namesakes, &target.rig).map(Box::new);
            return Self {
                route: Route::ByName { hips, hips_to_root },
                ..named
            }
            .with_offsets(source.into(), target.into());
        }
        Self {
            route: Route::Humanoids(Box::new(Transfer::new(
                &source.rig,
                &target.rig,
                &target.offsets,
                &named.namesakes.matches,
            ))),
            source_doubts: source.doubts().to_vec(),
            target_doubts: target.doubts().to_vec(),
            ..named
        }
        .with_offsets(source.into(), target.into())
    }

    /// Retargets between two creatures by their chains, or binds by name if they prove to be the same rig.
    pub fn between_creatures(source: &Creature, target: &Creature) -> Self {
        let mut named = Self::by_name(source.skeleton(), target.skeleton());
        if !named
            .namesakes
            .are_one_creature(&source.build, &target.build)
        {
            named.route = Route::Creatures(Box::new(CreatureTransfer::new(
                source,
                target,
                &named.namesakes.matches,
            )));
        }
        named.with_offsets(source.into(), target.into())
    }

    fn with_offsets(self, source: Anatomy, target: Anatomy) -> Self {
        let taken = match (&self.route, &target) {
            (Route::Humanoids(_), Anatomy::Humanoid(own)) => own.rig.body().collect(),
            (Route::Creatures(transfer), _) => transfer.posed().collect(),
            _ => Vec::new(),
        };
        Self {
            offsets: [
                LocalOffsets::new(&source, &[]),
                LocalOffsets::new(&target, &taken),
            ],
            ..self
        }
    }

    /// Whether hands that meet in the source, as in a clap or a two-handed grip, are brought
    /// together on the target. The arms then point a little otherwise, so by default they are not.
    #[must_use]
    pub fn with_hands_meeting(mut self, meeting: bool) -> Self {
        if let Route::Humanoids(transfer) = &mut self.route {
            transfer.joins_hands = meeting;
        }
        self
    }

    /// Whether arms and legs point exactly as the source's, with only the trunk moving to make
    /// contact. Feet then slide as much as the builds differ, and arms may pass through the body, so by default they do not.
    #[must_use]
    pub fn with_exact_limbs(mut self, exact: bool) -> Self {
        if let Route::Humanoids(transfer) = &mut self.route {
            transfer.pair.keeps_limbs = exact;
        }
        self
    }

    /// What may be wrong with how the source was understood. The same rig needs no understanding.
    pub fn source_doubts(&self) -> &[Doubt] {
        &self.source_doubts
    }

    /// As [`source_doubts`](Self::source_doubts), for the target.
    pub fn target_doubts(&self) -> &[Doubt] {
        &self.target_doubts
    }

    /// The clip for the target.
    ///
    /// # Errors
    /// If `clip` is not for the source, or is additive, or its numbers overflow. A joint whose parent is scaled to
    /// nothing keeps its rest transform.
    pub fn retarget(&self, clip: &Clip) -> Result<Clip, Error> {
        let Namesakes { source, target, .. } = &self.namesakes;
        let place = format!("clip {:?}", clip.name());
        clip.check_rig(source, "the clip")?;
        require!(
            !clip.is_additive(),
            place,
            "it is additive; retarget the clip that it was made from"
        );
        let mut clip = clip.clone();
        if !self.offsets[0].is_empty() {
            let mut channels = clip.channels();
            self.offsets[0].add_to(source, &mut channels);
            clip = clip.with_channels(source, channels)?;
        }
        let keyed = own_channels(&clip);
        // Of two channels for one property, the later counts.
        let mut channels = match &self.route {
            Route::Humanoids(transfer) => transfer.channels(&clip),
            Route::Creatures(transfer) => transfer.channels(&clip),
            Route::ByName { hips, .. } => {
                let moving = keyed
                    .iter()
                    .filter(|channel| channel.property.is_transform());
                self.namesakes
                    .rest_channels(moving.map(|channel| channel.node).chain(*hips))
            }
        };
        for channel in &keyed {
            let copies = self.copies(channel).into_iter();
            let converted = self.namesakes.units.converted(channel);
            channels.extend(copies.map(|(node, property)| Channel {
                node,
                property,
                ..converted.clone()
            }));
        }
        if let Route::ByName {
            hips: Some(hips), ..
        } = self.route
        {
            // A bone that a clip leaves at its own length keeps the target's.
            let lengths = self.namesakes.other_lengths(hips);
            channels.retain(|channel| {
                let own = lengths
                    .get(&channel.node)
                    .filter(|_| channel.property == Property::Translation);
                own.is_none_or(|own| {
                    channel
                        .key_values()
                        .any(|key| Vec3::from_slice(key).distance(*own) > SAME_PLACE * own.length())
                })
            });
        }
        if let Route::ByName {
            hips_to_root: Some(hips_to_root),
            ..
        } = &self.route
        {
            hips_to_root.apply(target, &mut channels);
        }
        self.offsets[1].add_to(target, &mut channels);
        clip.with_channels(target, channels)
    }

    /// The source's nodes whose motion in `clip` the target does not get. Those that barely move are passed over, and
    /// so are a humanoid's twist joints and controls, which the target's own stand in for.
    pub fn unmatched(&self, clip: &Clip) -> Vec<usize> {
        let is_read = |channel: &Channel| match &self.route {
            Route::Humanoids(transfer) => transfer.carries(channel),
            Route::Creatures(transfer) => transfer.carries(channel),
            Route::ByName { .. } => false,
        };
        let skeleton = clip.skeleton();
        let is_of_a_body = |channel: &Channel| {
            !matches!(self.route, Route::ByName { .. }) && channel.property.is_transform()
        };
        let is_helper = |channel: &Channel| {
            let meaning = NameHints::of(skeleton.name(channel.node));
            is_of_a_body(channel) && (meaning.is_twist || meaning.is_control || meaning.is_tip)
        };
        // Where another body holds a joint still is its build, but a held morph is a face.
        let start = |channel: &Channel| {
            if is_of_a_body(channel) {
                channel.key_values().next().unwrap_or_default().to_vec()
            } else {
                channel.at_rest(skeleton).to_vec()
            }
        };
        let lengths = skeleton
            .depth_first()
            .filter(|&node| skeleton.ancestors(node).nth(1).is_some());
        let size = lengths
            .map(|node| skeleton.rest(node).translation.length())
            .fold(0.0, f32::max);
        let mut channels = own_channels(clip);
        channels.retain(|channel| {
            channel.node < self.namesakes.matches.len()
                && self.copies(channel).is_empty()
                && !is_read(channel)
                && !is_helper(channel)
                && moves_visibly(channel, &start(channel), size)
        });
        channels.dedup_by_key(|channel| channel.node);
        channels.iter().map(|channel| channel.node).collect()
    }

    /// What a channel is copied to. Morph weights and visibility are copied on either route.
    fn copies(&self, &Channel { node, property, .. }: &Channel) -> Vec<(usize, Property)> {
        if let Property::MorphWeight(index) = property {
            let targets = self.morphs.of(node, index).iter();
            return targets
                .map(|morph| (morph.node, Property::MorphWeight(morph.index)))
                .collect();
        }
        let is_copied =
            property == Property::Visibility || matches!(self.route, Route::ByName { .. });
        Vec::from_iter(
            self.namesakes.matches[node]
                .filter(|_| is_copied)
                .map(|node| (node, property)),
        )
    }
}

/// By over 10°, by a twentieth of the longest `bone`, or by a twentieth in scale or weight.
fn moves_visibly(channel: &Channel, start: &[f32], bone: f32) -> bool {
    channel.key_values().any(|key| match channel.property {
        Property::Rotation => {
            Quat::from_slice(start)
                .angle_between(Quat::from_slice(key))
                .to_degrees()
                > 10.0
        }
        Property::Translation => {
            Vec3::from_slice(start).distance(Vec3::from_slice(key)) > 0.05 * bone
        }
        _ => start.iter().zip(key).any(|(a, b)| (a - b).abs() > 0.05),
    })
}

/// Without those that only repeat an avatar's expressions and gaze.
fn own_channels(clip: &Clip) -> Vec<Channel> {
    let mut channels = clip.channels();
    channels.retain(|channel| !clip.skeleton().repeats_controls(channel.node));
    channels
}
