//! Keys that do not belong: spikes, jitter, a leftover rest pose, and nothing before the first.

use super::curves::{Curve, Curves, angle};
use super::finding::{Finding, JITTER, LATE_START, SPIKE, STRAY_REST_FRAME};
use crate::clip::Property;

/// The longest that one frame lasts, in seconds.
const LONGEST_FRAME: f32 = 0.07;

pub(super) fn late_start(curves: &Curves<'_>) -> Option<Finding> {
    let start = curves.start;
    let what = "the keys only begin; until then it stands still".to_owned();
    (start > 0.004 && !curves.all.is_empty())
        .then(|| curves.finding(&LATE_START, start, start, what))
}

/// Spikes within a few frames of one another are one mistake, which the largest stands for.
pub(super) fn spikes(curves: &Curves<'_>) -> Vec<Finding> {
    let mut spikes = Vec::new();
    for curve in &curves.all {
        let least = match curve.channel.property {
            Property::Rotation => 0.5,
            Property::Translation => 0.1,
            // A blink, or a thing that is scaled into view, is meant to be sudden.
            _ => continue,
        };
        for (key, width) in (1..curve.last()).flat_map(|key| [(key, 1), (key, 2)]) {
            spikes.extend(
                spike_height(curve, key, width, least)
                    .map(|height| (curve.times()[key], height, curve)),
            );
        }
    }
    spikes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let groups = spikes.chunk_by(|a, b| b.0 - a.0 < 2.5 * curves.step);
    let largest = groups.filter_map(|group| group.iter().max_by(|a, b| a.1.total_cmp(&b.1)));
    largest
        .map(|&(time, height, curve)| {
            let node = curve.channel.node;
            let what = format!(
                "{} jumps by {} and straight back",
                curves.body.name(node),
                curve.in_words(height)
            );
            curves.finding(&SPIKE, height, time, what).at_node(node)
        })
        .collect()
}

/// Noise on most joints. Its accelerations turn round from each key to the next, where those of motion carry on.
pub(super) fn jitter(curves: &Curves<'_>) -> Option<Finding> {
    let is_baked = |curve: &&Curve| {
        curve.last() >= 10
            && curve.times()[curve.last()] - curve.times()[0] < LONGEST_FRAME * curve.last() as f32
    };
    let turns = Vec::from_iter(
        curves
            .all
            .iter()
            .filter(|curve| curve.channel.property == Property::Rotation),
    );
    let mut noisy = Vec::from_iter(
        turns
            .iter()
            .copied()
            .filter(is_baked)
            .filter_map(|curve| Some((curve, noise(curve)?))),
    );
    if noisy.len() < 3 || 2 * noisy.len() < turns.len() {
        return None;
    }
    noisy.sort_by(|a, b| a.1.total_cmp(&b.1));
    let (typical, (worst, _)) = (noisy[noisy.len() / 2].1, noisy[noisy.len() - 1]);
    let what = format!(
        "{} joints start to tremble by about {} from frame to frame, and {} most",
        noisy.len(),
        worst.in_words(typical),
        curves.body.name(worst.channel.node)
    );
    Some(
        curves
            .finding(&JITTER, typical, curves.start, what)
            .at_node(worst.channel.node),
    )
}

/// How far a rotation's keys typically lie off its motion, in radians, if they tremble visibly.
fn noise(curve: &Curve) -> Option<f32> {
    const VISIBLE_NOISE: f32 = 0.008;
    // The third difference, in which smooth motion all but vanishes. Of noise it is √20 times the size.
    let jerk = |key: usize| {
        curve.value(key + 3) - 3.0 * curve.value(key + 2) + 3.0 * curve.value(key + 1)
            - curve.value(key)
    };
    let jerks = Vec::from_iter((0..curve.last() - 2).map(jerk));
    let reversals = jerks
        .windows(2)
        .filter(|pair| pair[0].dot(pair[1]) < 0.0)
        .count();
    let mut sizes = Vec::from_iter(jerks.iter().map(|jerk| 2.0 * jerk.length() / 20_f32.sqrt()));
    sizes.sort_by(f32::total_cmp);
    // A run has its share of hard knocks, but noise is in nearly every frame.
    let is_noise =
        sizes[sizes.len() / 4] > 0.6 * VISIBLE_NOISE && 4 * reversals > 3 * (jerks.len() - 1);
    Some(sizes[sizes.len() / 2]).filter(|&size| is_noise && size > VISIBLE_NOISE)
}

/// How far `width` keys stand out from a curve that is calm around them.
fn spike_height(curve: &Curve, key: usize, width: usize, least: f32) -> Option<f32> {
    let before = key - 1;
    let after = key + width;
    let seconds = curve.times().get(after)? - curve.times()[before];
    let out = Some(curve.change(before, key)).filter(|&out| out > least)?;
    let height = out.min(curve.change(after - 1, after));
    let around = [
        (before.saturating_sub(1), before),
        (before, after),
        (after, curve.last().min(after + 1)),
    ];
    let is_calm = around
        .into_iter()
        .all(|(from, to)| curve.change(from, to) < 0.35 * height);
    (height > least && is_calm && seconds < LONGEST_FRAME * (width + 1) as f32).then_some(height)
}

/// A first or last frame that several joints leap away from. Motion capture starts with a T pose
/// that is not the rest pose, so more joints and a clearer leap also count.
pub(super) fn stray_rest_frame(curves: &Curves<'_>) -> Option<Finding> {
    let rotations = || {
        curves
            .all
            .iter()
            .filter(|curve| curve.channel.property == Property::Rotation && curve.last() >= 3)
    };
    [true, false].into_iter().find_map(|is_first| {
        let key = |curve: &Curve, inwards: usize| {
            if is_first {
                inwards
            } else {
                curve.last() - inwards
            }
        };
        let step = |curve: &Curve, inwards: usize| {
            curve.change(key(curve, inwards), key(curve, inwards + 1))
        };
        let is_rest = rotations().all(|curve| {
            angle(
                curve.value(key(curve, 0)),
                curves
                    .body
                    .skeleton
                    .rest(curve.channel.node)
                    .rotation
                    .into(),
            ) < 0.02
        });
        let after = rotations().map(|curve| step(curve, 1)).fold(0.0, f32::max);
        let (fewest, least) = if is_rest {
            (2, 0.2)
        } else {
            (4, (5.0 * after).max(0.2))
        };
        let leaps = Vec::from_iter(rotations().filter(|curve| {
            let seconds = (curve.times()[key(curve, 0)] - curve.times()[key(curve, 1)]).abs();
            seconds < LONGEST_FRAME
                && step(curve, 0) > (3.0 * step(curve, 1).max(step(curve, 2))).max(least)
        }));
        let &worst = leaps
            .iter()
            .max_by(|a, b| step(a, 0).total_cmp(&step(b, 0)))
            .filter(|_| leaps.len() >= fewest)?;
        let node = worst.channel.node;
        let leap = step(worst, 0);
        let pose = if is_rest {
            "the rest pose"
        } else {
            "a pose that is no part of the motion"
        };
        let what = format!(
            "{pose} shows for one frame: {} leaps by {}",
            curves.body.name(node),
            worst.in_words(leap)
        );
        Some(
            curves
                .finding(&STRAY_REST_FRAME, leap, worst.times()[key(worst, 0)], what)
                .at_node(node),
        )
    })
}
