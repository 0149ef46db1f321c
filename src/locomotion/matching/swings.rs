//! When the feet of a take are off the floor, and where that floor is.

use std::ops::Range;

use glam::Vec3;

use super::samples::{SAMPLES_PER_SECOND, Sample, around, dilated, runs, samples_in, smoothed};
use crate::locomotion::body::Body;
use crate::locomotion::contacts::Track;

/// A foot is surely up above this share of its size, or beyond this slip: sizes a second, and a share of the body's speed.
const UP_HEIGHT: f32 = 0.08;
const UP_SLIP: [f32; 2] = [0.35, 0.22];
/// Its swing reaches up to so many samples further, while it slips by over half of that.
const FRINGE: usize = 2;
/// In seconds.
const SHORTEST_CONTACT: f32 = 0.05;
const SHORTEST_SWING: f32 = 0.1;
const LONGEST_FLIGHT: f32 = 0.45;
/// Feet that lift and land within so many seconds of each other hop, and so many around that belong to it.
const TOGETHER: f32 = 0.1;
const HOP: f32 = 0.3;

/// The velocity that a clip which was made in place is meant to have; zero for any other.
pub(super) fn drift(body: &Body, samples: &[Sample], seconds: f32) -> Vec3 {
    let stays = |sample: &Sample| {
        (sample.middle - samples[0].middle).with_y(0.0).length() < 0.6 * body.leg_length
    };
    if !samples.iter().all(stays) {
        return Vec3::ZERO;
    }
    let feet = [0, 1].map(|foot| Track {
        bases: Vec::from_iter(
            (samples.iter()).map(|sample| body.soles[foot].base(&sample.soles[foot], 0.0)),
        ),
        size: body.foot_size(foot),
        seconds,
    });
    let guess = Track::ground_velocity(&feet);
    let [left, right] = feet
        .each_ref()
        .map(|foot| foot.velocity_over(&foot.contacts(guess, true)));
    let ground = left.midpoint(right);
    if ground.length().min(guess.length()) > 0.25 * body.leg_length {
        -ground
    } else {
        Vec3::ZERO
    }
}

/// For each foot, the runs of samples in which it swings. `path` is the root's.
pub(super) fn swings(body: &Body, samples: &[Sample], path: &[Vec3]) -> [Vec<Range<usize>>; 2] {
    let count = samples.len();
    let depths = samples
        .iter()
        .map(|sample| -sample.soles[0].lowest.min(sample.soles[1].lowest));
    let depths = dilated(&Vec::from_iter(depths), samples_in(0.5));
    let speed = |index: usize, point: &dyn Fn(usize) -> Vec3| {
        let near = around(index, 1, count);
        point(near.end - 1).distance(point(near.start)) * SAMPLES_PER_SECOND
            / (near.len() - 1) as f32
    };
    [0, 1].map(|foot| {
        let (size, sole) = (body.foot_size(foot), |index: usize| {
            &samples[index].soles[foot]
        });
        // A foot that rolls or pivots has one point that is still.
        let slips = Vec::from_iter((0..count).map(|index| {
            let bearing = (0..3)
                .filter(|&point| sole(index).points[point].y < sole(index).lowest + 0.03 * size);
            let stillest = bearing
                .map(|point| speed(index, &|index| sole(index).points[point]))
                .fold(f32::MAX, f32::min);
            stillest / (UP_SLIP[0] * size + UP_SLIP[1] * speed(index, &|index| path[index]))
        }));
        let mut all: Vec<Range<usize>> = Vec::new();
        for run in runs(count, |index| {
            slips[index] > 1.0 || sole(index).lowest + depths[index] > UP_HEIGHT * size
        }) {
            let is_flicker = |run: &Range<usize>| run.len() < 3 && run.start > 0 && run.end < count;
            match all.last_mut() {
                _ if is_flicker(&run) => {}
                Some(last) if run.start - last.end < samples_in(SHORTEST_CONTACT) => {
                    last.end = run.end
                }
                _ => all.push(run),
            }
        }
        all.retain(|run| {
            let ankle = |index: usize| samples[index].ankles[foot];
            let moves = run
                .clone()
                .any(|index| ankle(index).distance(ankle(run.start)) > 0.03 * size);
            let is_cut = run.start == 0 || run.end == count;
            is_cut || (run.len() >= samples_in(SHORTEST_SWING) && moves)
        });
        for index in 0..all.len() {
            let earliest = index.checked_sub(1).map_or(0, |last| all[last].end + 2);
            let latest = all.get(index + 1).map_or(count, |next| next.start - 2);
            let run = &mut all[index];
            for _ in 0..FRINGE {
                run.start -= usize::from(run.start > earliest && slips[run.start - 1] > 0.5);
                run.end += usize::from(run.end < latest && slips[run.end] > 0.5);
            }
        }
        all
    })
}

/// For each sample, whether a foot swings.
fn flags(swings: &[Range<usize>], count: usize) -> Vec<bool> {
    let mut flags = vec![false; count];
    swings.iter().for_each(|run| flags[run.clone()].fill(true));
    flags
}

/// The runs of samples in which the body walks, runs or stands, and does not jump.
pub(super) fn grounded_runs(swings: &[Vec<Range<usize>>; 2], count: usize) -> Vec<Range<usize>> {
    let [left, right] = swings.each_ref().map(|own| flags(own, count));
    let mut is_grounded = vec![true; count];
    for flight in runs(count, |index| left[index] && right[index]) {
        let [one, other] = swings
            .each_ref()
            .map(|own| &own[own.partition_point(|swing| swing.end <= flight.start)]);
        let apart = (one.start.abs_diff(other.start)).max(one.end.abs_diff(other.end));
        let is_whole = flight.start > 0 && flight.end < count;
        if flight.len() > samples_in(LONGEST_FLIGHT) || (is_whole && apart < samples_in(TOGETHER)) {
            let reach = samples_in(HOP);
            is_grounded[flight.start.saturating_sub(reach)..(flight.end + reach).min(count)]
                .fill(false);
        }
    }
    runs(count, |index| is_grounded[index])
}

/// For each sample, from 0 to 1: whether both feet are off the floor soon after it, or just before.
pub(super) fn running(swings: &[Vec<Range<usize>>; 2], count: usize) -> Vec<f32> {
    let [left, right] = swings.each_ref().map(|own| flags(own, count));
    let mut flights = vec![0.0; count];
    for flight in runs(count, |index| left[index] && right[index]) {
        let sureness = (flight.len() as f32 / samples_in(0.06) as f32).min(1.0);
        // A start is of a run from its first step.
        let near = flight.start.saturating_sub(samples_in(1.1))
            ..(flight.end + samples_in(0.35)).min(count);
        (flights[near].iter_mut()).for_each(|own| *own = sureness.max(*own));
    }
    smoothed(&flights, samples_in(0.1) as f32)
}

/// The height at which the soles stand, around each sample. It follows a studio's floor that is not level.
pub(super) fn floor(samples: &[Sample], swings: &[Vec<Range<usize>>; 2]) -> Vec<f32> {
    let is_up = swings.each_ref().map(|own| flags(own, samples.len()));
    let standing = |index: usize| {
        let down = (0..2).filter(|&foot| !is_up[foot][index]);
        down.map(|foot| samples[index].soles[foot].lowest)
            .reduce(f32::min)
    };
    let mut height = (0..samples.len())
        .find_map(standing)
        .unwrap_or(samples[0].soles[0].lowest);
    let heights = Vec::from_iter((0..samples.len()).map(|index| {
        height = standing(index).unwrap_or(height);
        height
    }));
    smoothed(&heights, samples_in(0.6) as f32)
}
