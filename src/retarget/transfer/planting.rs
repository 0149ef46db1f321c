//! Keeping planted feet from sliding.
//!
//! With other proportions, the same turns move a foot by other amounts. While a foot is down, the
//! difference from the source's movement, to scale, is its slip. Each contact is corrected by the
//! slip so far, less the mean, and between contacts the corrections are interpolated. A clip that
//! walks in place keeps its feet's speed, so it does not slide under the scaled travel either.

use glam::Vec3;

use super::pair::Pair;
use crate::anatomy::posture::Posture;
use crate::anatomy::rig::Rig;
use crate::anatomy::surface::Region;

/// A foot is down while its sole is within this many leg lengths of the floor.
pub(in crate::retarget) const DOWN: f32 = 0.03;
/// The most that a foot is moved, in leg lengths, however long it is dragged.
const MOST_CORRECTION: f32 = 0.3;
/// The height of the part of a sole that bears weight, in leg lengths.
pub(in crate::retarget) const SOLE: f32 = 0.015;

/// One foot in one frame.
#[derive(Clone, Copy)]
pub(in crate::retarget) struct Step {
    pub time: f32,
    pub is_down: bool,
    /// Since the frame before.
    pub slip: Vec3,
}

impl Step {
    /// Against still ground. The postures are of the frame before, and of this one.
    pub fn of(rig: &Rig, side: usize, time: f32, postures: [&Posture; 2]) -> Self {
        Self {
            time,
            is_down: rig.bearing_height(side, postures[1]) < DOWN * rig.leg_length,
            slip: rig
                .surface
                .footstep(Region::Foot(side), postures, SOLE * rig.leg_length),
        }
    }

    /// The target's, against the source's foot.
    pub fn new(
        pair: &Pair,
        side: usize,
        time: f32,
        from: [&Posture; 2],
        to: [&Posture; 2],
    ) -> Self {
        let wanted = Self::of(&pair.source, side, time, from);
        let slip = Self::of(&pair.target, side, time, to).slip - wanted.slip * pair.scale;
        Self { slip, ..wanted }
    }
}

/// How far to move one foot in each frame. A clip that loops has its first frame again as its last,
/// and so do the corrections.
pub(in crate::retarget) fn corrections(steps: &[Step], loops: bool, leg: f32) -> Vec<Vec3> {
    let last = steps.len() - 1;
    let corrections = if !loops || last == 0 {
        correct(steps)
    } else if steps[1..].iter().all(|step| step.is_down) {
        let drift = steps.iter().map(|step| step.slip).sum::<Vec3>() / last as f32;
        correct(&Vec::from_iter(steps.iter().map(|&step| Step {
            slip: step.slip - drift,
            ..step
        })))
    } else {
        // Of three laps, the middle one has every contact whole, and both its neighbours.
        let lap = |lap: f32| {
            steps[1..].iter().map(move |&step| Step {
                time: step.time + lap * steps[last].time,
                ..step
            })
        };
        correct(&Vec::from_iter([0.0, 1.0, 2.0].into_iter().flat_map(lap)))[last - 1..2 * last]
            .to_vec()
    };
    let limited = corrections.into_iter();
    limited
        .map(|correction| correction.clamp_length_max(MOST_CORRECTION * leg))
        .collect()
}

fn correct(steps: &[Step]) -> Vec<Vec3> {
    let mut corrections: Vec<Vec3> = Vec::with_capacity(steps.len());
    let runs: Vec<&[Step]> = steps.chunk_by(|a, b| a.is_down == b.is_down).collect();
    for run in &runs {
        let start = corrections.len();
        corrections.extend(run.iter().scan(Vec3::ZERO, |sum, step| {
            *sum -= step.slip;
            Some(*sum)
        }));
        let contact = &mut corrections[start..];
        let mean = contact.iter().sum::<Vec3>() / contact.len() as f32;
        contact
            .iter_mut()
            .for_each(|correction| *correction -= mean);
    }
    let mut start = 0_usize;
    for run in runs {
        let end = start + run.len();
        if !run[0].is_down {
            let key = |frame: usize| Some((steps.get(frame)?.time, corrections[frame]));
            let before = start.checked_sub(1).and_then(key);
            let after = key(end);
            let (from_time, from) = before.or(after).unwrap_or_default();
            let (to_time, to) = after.or(before).unwrap_or_default();
            for (correction, step) in corrections[start..end].iter_mut().zip(run) {
                let share = (step.time - from_time) / (to_time - from_time).max(f32::EPSILON);
                *correction = from.lerp(to, share.clamp(0.0, 1.0));
            }
        }
        start = end;
    }
    corrections
}
