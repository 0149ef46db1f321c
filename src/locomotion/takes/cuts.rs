//! Finding where a take stands, walks and runs, and the loops in each whose ends are most alike.

use std::ops::Range;

use glam::Quat;

use super::path::Path;
use crate::anatomy::Anatomy;
use crate::clip::Clip;
use crate::error::Error;
use crate::math::easing::wrapped;
use crate::math::level::{heading_of, yaw};
use crate::pose::{ModelPose, Pose};

/// In leg lengths a second, the speed from which it walks. A person runs from a Froude number of about a half.
const WALKING: f32 = 0.2;
const RUNNING_FROUDE: f32 = 0.5;
/// In seconds: what speeds are measured over, and the shortest stretch.
const STRIDE: f32 = 1.0;
const SHORTEST_STRETCH: f32 = 0.7;
/// In seconds, the lengths of an idle's loop, a walk's and a run's.
const LENGTHS: [[f32; 2]; 3] = [[1.0, 4.0], [0.7, 1.8], [0.4, 1.1]];
/// In leg lengths: a joint that carries nothing longer than this, as a finger does, is not compared.
const SMALL: f32 = 0.12;
/// In leg lengths, how far a foot may stray in an idle's loop. Any further is a step, and the loop would be no idle.
const STILL: f32 = 0.06;
const MOST_LOOPS: usize = 5;

/// How fast a body goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pace {
    /// It stays where it is.
    Idle,
    /// Slower than a run.
    Walk,
    /// For a person, from about 2 m/s.
    Run,
}

/// A part of a take that has one pace.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stretch {
    /// Its pace.
    pub pace: Pace,
    /// Its start and end in the take.
    pub seconds: Range<f32>,
}

/// A part of a take that ends nearly as it starts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Loop {
    /// That of its stretch.
    pub pace: Pace,
    /// Its start and end in the take.
    pub seconds: Range<f32>,
    /// In radians, the most that a joint differs between its ends, apart from fingers and from the way that it faces.
    pub seam: f32,
    /// In radians, how far it turns to its left, which [`straightened`](super::straightened) takes out.
    pub turn: f32,
    /// In units a second.
    pub speed: f32,
}

/// What [`propose_cuts`] has found.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Cuts {
    /// All of the take, in order.
    pub stretches: Vec<Stretch>,
    /// By pace, and then the best first. Each pace has up to five, which do not overlap.
    pub loops: Vec<Loop>,
}

/// Where to cut a take that travels. Loops are ranked by their seams, in pose and in speed, and those that turn, go sideways or hold
/// the hands up come later.
///
/// # Errors
/// If the take is for another skeleton, is additive, is longer than an hour, or has poses that are not finite.
pub fn propose_cuts(anatomy: impl Into<Anatomy>, take: &Clip) -> Result<Cuts, Error> {
    let anatomy = anatomy.into();
    let (mut joints, mut rotations, mut lifts) = (None, Vec::new(), Vec::new());
    let mut feet = Vec::new();
    let hands = match &anatomy {
        Anatomy::Humanoid(own) => ["leftHand", "rightHand"].map(|bone| own.node(bone)),
        Anatomy::Creature(_) => [None; 2],
    };
    let path = Path::of(&anatomy, take, |body, pose, heading| {
        let joints =
            joints.get_or_insert_with(|| compared_joints(take, body.hips, body.leg_length));
        rotations.push(yaw(-heading) * pose.model_rotation(body.hips));
        rotations.extend(joints.iter().map(|&joint| pose.local(joint).rotation));
        let heights = hands
            .iter()
            .flatten()
            .map(|&hand| pose.model_position(hand).y - body.middle(pose).y);
        feet.extend(
            body.soles
                .iter()
                .map(|sole| sole.base(&sole.read(pose), 0.0)),
        );
        lifts.push(heights.fold(0.0, f32::max) / body.leg_length);
    })?;
    let poses = Vec::from_iter(rotations.chunks(rotations.len() / path.times.len()));
    let feet = Vec::from_iter(feet.chunks(path.body.soles.len()));
    let stands = |from: usize, to: usize| {
        (feet[from].iter().zip(feet[to]))
            .all(|(a, b)| a.distance(*b) < STILL * path.body.leg_length)
    };
    let (mut cuts, mut candidates) = (Cuts::default(), Vec::new());
    for (pace, samples) in stretches(&path) {
        let end = samples.end.min(path.times.len() - 1);
        cuts.stretches.push(Stretch {
            pace,
            seconds: path.times[samples.start]..path.times[end],
        });
        let [shortest, longest] = LENGTHS[pace as usize].map(|seconds| path.samples_in(seconds));
        for start in samples {
            let ends = (start..=(start + longest).min(end))
                .take_while(|&end| pace != Pace::Idle || stands(start, end))
                .skip(shortest);
            let loops = ends.map(|end| measure(&path, &poses, pace, [start, end]));
            // A take's T-pose, or a wave, stands very still.
            let raised = f32::from(pace != Pace::Run) * (lifts[start] - 0.3).max(0.0);
            let best = loops.min_by(|a, b| a.0.total_cmp(&b.0));
            candidates.extend(best.map(|(cost, own)| (cost + 2.0 * raised, own)));
        }
    }
    candidates.sort_by(|a, b| a.1.pace.cmp(&b.1.pace).then(a.0.total_cmp(&b.0)));
    for (_, own) in candidates {
        let mut rivals = cuts.loops.iter().filter(|other| other.pace == own.pace);
        let overlaps = |other: &Loop| {
            other.seconds.start < own.seconds.end && own.seconds.start < other.seconds.end
        };
        if rivals.clone().count() < MOST_LOOPS && !rivals.any(overlaps) {
            cuts.loops.push(own);
        }
    }
    Ok(cuts)
}

/// Those below the hips that carry something large.
fn compared_joints(take: &Clip, hips: usize, leg: f32) -> Vec<usize> {
    let skeleton = take.skeleton();
    let rest = ModelPose::new(&Pose::new(skeleton));
    let mut reaches = vec![0.0_f32; skeleton.node_count()];
    for node in skeleton.depth_first().rev() {
        if let Some(parent) = skeleton.parent(node) {
            let length = rest
                .transform(node)
                .translation
                .distance(rest.transform(parent).translation);
            reaches[parent] = reaches[parent].max(reaches[node] + length);
        }
    }
    let is_large = |node: usize| reaches[node] > SMALL * leg;
    // A foot or a head may end a long bone and carry nothing.
    let counts = |&node: &usize| {
        is_large(node)
            || skeleton
                .parent(node)
                .is_some_and(|parent| reaches[parent] > 3.0 * SMALL * leg)
    };
    skeleton.subtree(hips).skip(1).filter(counts).collect()
}

fn stretches(path: &Path) -> Vec<(Pace, Range<usize>)> {
    let (count, half, leg) = (
        path.times.len(),
        path.samples_in(STRIDE / 2.0),
        path.body.leg_length,
    );
    // Gravity is taken in leg lengths of a person, so that the model's unit does not matter.
    let running = (RUNNING_FROUDE * 9.8 / 0.86).sqrt();
    let mut all: Vec<(Pace, Range<usize>)> = Vec::new();
    let add = |all: &mut Vec<(Pace, Range<usize>)>,
               pace: Pace,
               samples: Range<usize>,
               least: usize| match all.last_mut() {
        Some((own, last)) if *own == pace || samples.len() < least => last.end = samples.end,
        _ => all.push((pace, samples)),
    };
    for sample in 0..count {
        let speed = path
            .velocity(sample.saturating_sub(half), (sample + half).min(count - 1))
            .length()
            / leg;
        let pace = [Pace::Idle, Pace::Walk, Pace::Run]
            [usize::from(speed > WALKING) + usize::from(speed > running)];
        add(&mut all, pace, sample..sample + 1, 0);
    }
    let mut long = Vec::new();
    for (pace, samples) in all {
        add(&mut long, pace, samples, path.samples_in(SHORTEST_STRETCH));
    }
    long
}

/// With its cost, in radians.
fn measure(path: &Path, poses: &[&[Quat]], pace: Pace, [start, end]: [usize; 2]) -> (f32, Loop) {
    let gap = |a: usize, b: usize| {
        let cosines = poses[a].iter().zip(poses[b]).map(|(a, b)| a.dot(*b).abs());
        2.0 * libm::acosf(cosines.fold(1.0, f32::min))
    };
    let (leg, last) = (path.body.leg_length, poses.len() - 1);
    let [before, after] = [start.min(2), (last - end).min(2)];
    let (seam, velocity) = (gap(start, end), path.velocity(start, end));
    let turn = path.headings[end] - path.headings[start];
    let [setting_out, arriving] =
        [start, end].map(|own| path.velocity(own - before, own + after).length());
    let heading = path.headings[start].midpoint(path.headings[end]);
    let astray = match pace {
        Pace::Idle => {
            let wanderings =
                [1, 2, 3].map(|quarter| gap(start, start + (end - start) * quarter / 4));
            // A short one is seen to repeat.
            let brevity = 0.1 / (path.times[end] - path.times[start]);
            velocity.length() / leg + 0.3 * wanderings.into_iter().fold(0.0, f32::max) + brevity
        }
        // A stride has the other foot forward halfway through, and half a stride or a shuffle does not.
        _ => {
            0.3 * wrapped(heading_of(velocity) - heading).abs()
                + (0.6 - gap(start, start.midpoint(end))).max(0.0)
        }
    };
    let cost = seam
        + 0.25 * (gap(start - before, end - before) + gap(start + after, end + after))
        + 0.3 * (arriving - setting_out).abs() / leg
        + 0.15 * turn.abs()
        + astray;
    let seconds = path.times[start]..path.times[end];
    (
        cost,
        Loop {
            speed: velocity.length(),
            pace,
            seconds,
            seam,
            turn,
        },
    )
}
