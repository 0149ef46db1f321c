use std::time::Duration;

use super::clock::Clock;
use super::reach::reaches;
use super::tier::Tier;
use crate::error::{Error, require};
use crate::model::Model;
use crate::pose::{Pose, Tween, unit_weight, with_scratch};
use crate::skeleton::{NodeRef, Skeleton};
use crate::snapshot::{Fingerprint, Reader, Writer};

/// A character goes back to a nearer tier only at this share of the distance, so that it does not flicker.
const RETURN: f32 = 0.95;
/// The most frames that a budget stretches an interval to, and the most that it multiplies one by.
const LONGEST_INTERVAL: f32 = 16.0;
const MOST_STRETCH: f32 = 4.0;
/// Intervals grow at once over the budget, and shrink slowly under this share of it.
const EASY: f32 = 0.85;

/// Decides which characters of one model are posed in each frame.
#[derive(Clone, Debug)]
pub struct Pacer {
    skeleton: Skeleton,
    /// By rising distance, from 0.
    stages: Vec<ModelTier>,
    /// Where a set leaves its characters to the GPU.
    gpu_distance: Option<f32>,
    stretch: f32,
    clock: Clock,
}

/// A tier, as it stands for this model and this budget.
#[derive(Clone, Debug)]
struct ModelTier {
    tier: Tier,
    interval: u64,
    /// A bit for each node that is animated.
    kept: Vec<u64>,
}

/// What one character shows between its turns, from [`Pacer::spawn`].
#[derive(Clone, Debug)]
pub struct PacedPose {
    skeleton: Skeleton,
    /// Spreads the turns over the frames.
    stagger: u64,
    stage: usize,
    tween: Tween,
    /// How far along the tween it is, if that is what it last showed.
    progress: Option<f32>,
    last_frame: Option<u64>,
    last_turn: Clock,
}

/// What a character is asked for when its turn comes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Turn {
    /// Since its last turn: the `dt` for feet and springs.
    pub seconds: f32,
    /// Whether its tier wants IK.
    pub solves_ik: bool,
}

/// What a character does in one frame, in this order.
#[derive(Clone, Copy, Default)]
pub(crate) struct Beat {
    pub turn: Option<Turn>,
    pub aim: Option<Aim>,
    /// How far along its tween it shows, unless it shows its turn's pose as it is.
    pub progress: Option<f32>,
}

/// It starts a tween to its turn's pose, from this far along the last.
#[derive(Clone, Copy)]
pub(crate) struct Aim {
    pub from: Option<f32>,
}

impl Pacer {
    /// Characters that are nearer than the first tier are posed in full in every frame.
    ///
    /// # Errors
    /// If the tiers' distances are not finite, or do not rise from 0 or more, one on the GPU is not the last or has options, or one skips joints of a
    /// model without meshes, where every joint would count as small.
    pub fn new(model: &Model, tiers: impl IntoIterator<Item = Tier>) -> Result<Self, Error> {
        let mut tiers = Vec::from_iter([Tier::new(0.0, 1)].into_iter().chain(tiers));
        require!(
            tiers.iter().all(|tier| tier.distance.is_finite())
                && tiers.is_sorted_by_key(|tier| tier.distance),
            "tiers",
            "their distances must be finite, and rise from 0 or more"
        );
        let on_gpu = tiers.pop_if(|tier| tier.is_on_gpu);
        require!(
            on_gpu.is_none_or(|tier| tier == Tier::on_gpu(tier.distance)),
            "tiers",
            "one on the GPU has only its distance"
        );
        let gpu_distance = on_gpu.map(|tier| tier.distance);
        require!(
            tiers.iter().all(|tier| !tier.is_on_gpu),
            "tiers",
            "only the last can be on the GPU"
        );
        let reaches = reaches(model);
        let is_sound = |tier: &Tier| {
            tier.smallest_joint == 0.0 || (tier.smallest_joint > 0.0 && !model.parts().is_empty())
        };
        require!(
            tiers.iter().all(is_sound),
            "tiers",
            "skipping joints takes a reach above 0, and a model with meshes"
        );
        let stage = |tier: Tier| {
            let is_kept = |reach: f32| reach >= tier.smallest_joint;
            let word = |reaches: &[f32]| {
                (0..)
                    .zip(reaches)
                    .map(|(bit, &reach)| u64::from(is_kept(reach)) << bit)
                    .sum()
            };
            ModelTier {
                tier,
                interval: tier.interval.into(),
                kept: reaches.chunks(64).map(word).collect(),
            }
        };
        Ok(Self {
            skeleton: model.skeleton().clone(),
            stages: tiers.into_iter().map(stage).collect(),
            gpu_distance,
            stretch: 1.0,
            clock: Clock::default(),
        })
    }

    /// Never skips this node or those above it: for a socket whose prop is no part of the model.
    ///
    /// # Errors
    /// If there is no such node.
    pub fn keeping(mut self, node: impl Into<NodeRef>) -> Result<Self, Error> {
        let node = node.into().resolve(&self.skeleton, "node")?;
        for node in self.skeleton.ancestors(node).chain([node]) {
            self.stages
                .iter_mut()
                .for_each(|stage| stage.kept[node / 64] |= 1 << (node % 64));
        }
        Ok(self)
    }

    /// The state of a new character. Give each the next `number`, so that they take turns evenly.
    pub fn spawn(&self, number: usize) -> PacedPose {
        PacedPose {
            skeleton: self.skeleton.clone(),
            stagger: number as u64 % (1 << 32),
            stage: 0,
            tween: if self.has_tiers() {
                Tween::new(self.skeleton.rest_locals())
            } else {
                Tween::default()
            },
            progress: None,
            last_frame: None,
            last_turn: self.clock,
        }
    }

    /// The state of a character that comes from another pacer. With another skeleton, its next frame is a turn.
    pub(crate) fn adopt(&self, old: PacedPose) -> PacedPose {
        let stage = old.stage.min(self.stages.len() - 1);
        if self.skeleton.is_same(&old.skeleton) && old.progress.is_some() {
            return PacedPose { stage, ..old };
        }
        PacedPose {
            stagger: old.stagger,
            last_frame: old.last_frame,
            last_turn: old.last_turn,
            stage,
            ..self.spawn(0)
        }
    }

    /// Starts a frame, `dt` seconds after the last. A `dt` that is negative or not finite counts as 0.
    pub fn advance(&mut self, dt: f32) {
        self.clock.frame += 1;
        self.clock.pass(dt);
    }

    /// Lengthens or shortens the intervals, given what the last frame's posing took and what it may take.
    /// Tiers with an interval of 1 keep it.
    pub fn keep_within(&mut self, budget: Duration, spent: Duration) {
        let load = spent.div_duration_f32(budget);
        if load > 1.0 {
            // Only the turns are saved, and not the poses between them.
            self.stretch = (self.stretch * (1.05 * load * load).min(2.0)).min(MOST_STRETCH);
        } else if load < EASY {
            self.stretch = (0.98 * self.stretch).max(1.0);
        }
        for stage in self
            .stages
            .iter_mut()
            .filter(|stage| stage.tier.interval > 1)
        {
            let own = f32::from(stage.tier.interval);
            stage.interval = (own * self.stretch).round().min(LONGEST_INTERVAL).max(own) as u64;
        }
    }

    /// Overwrites `pose` with what a character shows in this frame, at this distance from the camera. If it
    /// is its turn, `animate` must overwrite the pose that it is given. One that was left out of the last
    /// frame gets a turn at once.
    ///
    /// # Panics
    /// If `paced` or `pose` is for a skeleton of another shape.
    #[inline]
    pub fn pose(
        &self,
        paced: &mut PacedPose,
        distance: f32,
        pose: &mut Pose,
        animate: impl FnOnce(&mut Pose, Turn),
    ) {
        self.skeleton.check_fits(pose.skeleton());
        let Beat {
            turn,
            aim,
            progress,
        } = self.schedule(self.clock, paced, distance);
        if let Some(turn) = turn {
            animate(pose, turn);
        }
        if let Some(Aim { from }) = aim {
            self.aim(paced, from, pose);
        }
        if let Some(progress) = progress {
            paced.show(progress, pose);
        }
    }

    /// Whether the tier that a character was last posed in wants IK.
    pub(crate) fn solves_ik(&self, paced: &PacedPose) -> bool {
        self.stages[paced.stage].tier.solves_ik
    }

    pub(crate) fn add_to(&self, fingerprint: &mut Fingerprint) {
        fingerprint.number(self.gpu_distance.unwrap_or(-1.0));
        for ModelTier { tier, kept, .. } in &self.stages {
            fingerprint
                .number(tier.distance)
                .whole(tier.interval.into())
                .flag(tier.solves_ik);
            kept.iter().for_each(|&word| _ = fingerprint.whole(word));
        }
    }

    #[inline]
    pub(crate) fn uses_gpu(&self) -> bool {
        self.gpu_distance.is_some()
    }

    /// Given whether it was so in the last frame.
    #[inline]
    pub(crate) fn is_for_gpu(&self, distance: f32, was: bool) -> bool {
        self.gpu_distance
            .is_some_and(|from| distance >= from * if was { RETURN } else { 1.0 })
    }

    /// How much of the GPU's pose a character may still show at a distance. One that a cut has brought close shows none.
    pub(crate) fn most_plainness(&self, distance: f32) -> f32 {
        self.gpu_distance
            .filter(|&from| distance < from)
            .map_or(1.0, |from| unit_weight(4.0 * distance / from - 1.0))
    }

    /// Beside one on the GPU.
    pub(crate) fn has_tiers(&self) -> bool {
        self.stages.len() > 1
    }

    /// Decides what a character does in the frame `now`.
    #[inline]
    pub(crate) fn schedule(&self, now: Clock, paced: &mut PacedPose, distance: f32) -> Beat {
        self.skeleton.check_fits(&paced.skeleton);
        let mut beat = Beat::default();
        let since = paced
            .last_frame
            .replace(now.frame)
            .map(|last| now.frame.wrapping_sub(last));
        if let (Some(0), progress @ Some(_)) = (since, paced.progress) {
            return Beat { progress, ..beat };
        }
        if since.is_none() {
            // Makes this thread's spare poses now, so that a later change of tier need not.
            with_scratch(&self.skeleton, |_| ());
        }
        paced.stage = self.stage_at(distance, paced.stage);
        let stage = &self.stages[paced.stage];
        let phase = if stage.interval == 1 {
            0
        } else {
            (now.frame + paced.stagger) % stage.interval
        };
        let mut progress = paced.progress.filter(|_| since == Some(1));
        // An interval that keeps changing could pass a character over for ever.
        let is_overdue = now.frame.wrapping_sub(paced.last_turn.frame) >= 2 * stage.interval;
        if phase == 0 || is_overdue || progress.is_none() {
            let then = std::mem::replace(&mut paced.last_turn, now);
            beat.turn = Some(Turn {
                seconds: (now.seconds - then.seconds) as f32,
                solves_ik: stage.tier.solves_ik,
            });
            if stage.interval == 1 && stage.tier.smallest_joint <= 0.0 {
                paced.progress = None;
                return beat;
            }
            beat.aim = Some(Aim {
                from: progress.take(),
            });
        }
        paced.progress = Some((progress.unwrap_or(0.0) + 1.0 / stage.interval as f32).min(1.0));
        Beat {
            progress: paced.progress,
            ..beat
        }
    }

    /// Sets out for `goal` from this far along the last tween, or else stands there.
    pub(crate) fn aim(&self, paced: &mut PacedPose, from: Option<f32>, goal: &Pose) {
        let (rest, kept) = (self.skeleton.rest_locals(), &self.stages[paced.stage].kept);
        let Some(progress) = from else {
            return paced.tween.aim(rest, &goal.locals, &goal.locals, kept);
        };
        with_scratch(&self.skeleton, |[shown, ..]| {
            paced.tween.show(rest, progress, shown);
            paced.tween.aim(rest, shown, &goal.locals, kept);
        });
    }

    fn stage_at(&self, distance: f32, last: usize) -> usize {
        let has_reached = |(index, stage): (usize, &ModelTier)| {
            distance >= stage.tier.distance * if index <= last { RETURN } else { 1.0 }
        };
        self.stages
            .iter()
            .enumerate()
            .rposition(has_reached)
            .unwrap_or(0)
    }
}

impl PacedPose {
    /// Makes the next frame a turn, and a cut to it: after a teleport.
    pub fn reset(&mut self) {
        self.progress = None;
    }

    pub(crate) fn write(&self, writer: &mut Writer<'_>) {
        writer.word(self.stagger as u32);
        writer.word(self.stage as u32);
        writer.optional(self.last_frame, Writer::whole);
        self.last_turn.write(writer);
        writer.optional(self.progress, |writer, progress| {
            writer.f32(progress, 1.0);
            self.tween.write(writer, &self.skeleton);
        });
    }

    /// The bytes may be from a pacer with other tiers.
    pub(crate) fn read(
        &mut self,
        reader: &mut Reader<'_>,
        pacer: &Pacer,
        keeps: bool,
    ) -> Result<(), Error> {
        let (stagger, stage) = (reader.word()?, reader.word()? as usize);
        let last_frame = reader.optional(Reader::whole)?;
        let last_turn = Clock::read(reader)?;
        let progress = reader.optional(|reader| {
            let progress = reader.f32(1.0)?;
            reader.check((0.0..=1.0).contains(&progress), "the way to a pose")?;
            self.tween.read(reader, &self.skeleton, keeps)?;
            Ok(progress)
        })?;
        if keeps {
            self.stagger = stagger.into();
            self.stage = stage.min(pacer.stages.len() - 1);
            (self.last_frame, self.last_turn, self.progress) = (last_frame, last_turn, progress);
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn show(&self, progress: f32, pose: &mut Pose) {
        self.tween
            .show(self.skeleton.rest_locals(), progress, &mut pose.locals);
    }
}
