//! Which parts of a take can be played, and whether it loops.

use std::ops::Range;

use glam::Vec3;

use super::samples::{Sample, around, runs, samples_in};

/// In leg lengths. A point that leaves its line by more than this from one sample to the next has jumped.
const JUMP: f32 = 0.16;
/// A pose that moves by less than this is being held.
const HELD: f32 = 1e-5;
/// The widest seam of a loop: for any clip, and for one that says that it loops.
const SEAMS: [f32; 2] = [0.025, 0.15];
/// Hips that are lower than this over the feet are not being carried by them.
const LOWEST_HIPS: f32 = 0.4;
/// In seconds, the most that the arms take to come down from a T pose.
const LOWERING: f32 = 0.7;

/// The runs of samples that are free of T poses, jumps in the data, held ends and lying down.
pub(super) fn sound_runs(samples: &[Sample], leg: f32) -> Vec<Range<usize>> {
    let count = samples.len();
    let mut is_sound = Vec::from_iter(samples.iter().map(|sample| is_upright(sample, leg)));
    for run in runs(count, |index| is_t_pose(&samples[index])) {
        let reach = (2 * run.len()).min(samples_in(LOWERING)) + 2;
        is_sound[run.start.saturating_sub(reach)..(run.end + reach).min(count)].fill(false);
    }
    for (index, three) in samples.array_windows::<3>().enumerate() {
        let [before, now, after] = three.each_ref().map(Sample::extremities);
        let keeps_its_line =
            |point: usize| (before[point] + after[point]).distance(2.0 * now[point]) < JUMP * leg;
        if !(0..now.len()).all(keeps_its_line) {
            is_sound[around(index + 1, 2, count)].fill(false);
        }
    }
    let moves = |index: usize| {
        widest_gap(
            samples[index].extremities(),
            samples[index + 1].extremities(),
        ) > HELD * leg
    };
    let trimmed = |run: Range<usize>| {
        let mut moving = (run.start..run.end - 1).filter(|&index| moves(index));
        match moving.next() {
            Some(first) => first..moving.next_back().unwrap_or(first) + 2,
            None => run,
        }
    };
    match &runs(count, |index| is_sound[index])[..] {
        [whole] if whole.len() == count && seam(samples) < SEAMS[0] * leg => vec![whole.clone()],
        all => all.iter().cloned().map(trimmed).collect(),
    }
}

/// `says` is what the clip does.
pub(super) fn loops(samples: &[Sample], says: Option<bool>, leg: f32) -> bool {
    says != Some(false) && seam(samples) < SEAMS[usize::from(says.is_some())] * leg
}

/// A loop, with so many more of it before and after.
pub(super) fn unrolled(samples: &[Sample], [before, after]: [usize; 2]) -> Vec<Sample> {
    let (first, last) = (&samples[0], &samples[samples.len() - 1]);
    let (lap, turn) = (
        last.placement() * first.placement().inverse(),
        last.heading - first.heading,
    );
    let mut motion = (0..before).fold(glam::Affine3A::IDENTITY, |motion, _| motion * lap.inverse());
    let mut all = Vec::new();
    for number in 0..=before + after {
        let turn = turn * (number as f32 - before as f32);
        let once = samples[..samples.len() - 1].iter().cloned();
        all.extend(once.map(|sample| sample.moved(motion, turn)));
        motion *= lap;
    }
    all
}

/// How far the last pose is from the first.
fn seam(samples: &[Sample]) -> f32 {
    let [first, last] = [&samples[0], &samples[samples.len() - 1]].map(|sample| {
        let to_own = sample.placement().inverse();
        sample
            .extremities()
            .map(|point| to_own.transform_point3(point))
    });
    widest_gap(first, last)
}

fn widest_gap(one: [Vec3; 6], other: [Vec3; 6]) -> f32 {
    let gaps = one.into_iter().zip(other).map(|(a, b)| a.distance(b));
    gaps.fold(0.0, f32::max)
}

/// It is false for a pose that is not finite.
fn is_upright(sample: &Sample, leg: f32) -> bool {
    let floor = sample.soles[0].lowest.min(sample.soles[1].lowest);
    let trunk = sample.shoulders[0].midpoint(sample.shoulders[1]) - sample.middle;
    let mut points = (sample.extremities().into_iter()).chain(sample.bones.iter().copied());
    sample.middle.y - floor > LOWEST_HIPS * leg
        && trunk.y > 0.3 * trunk.length()
        && points.all(|point| point.length() < 1e4 * leg)
}

fn is_t_pose(sample: &Sample) -> bool {
    let left = (sample.shoulders[0] - sample.shoulders[1]).normalize_or_zero();
    let points_along = |side: usize, way: Vec3| {
        let arm = sample.hands[side] - sample.shoulders[side];
        arm.dot(way) > 0.93 * arm.length()
    };
    points_along(0, left) && points_along(1, -left)
}
