//! Telling plain locomotion from the gestures and fidgets that takes have too.
//!
//! The search sees only feet, hips and path, so it would as soon stand waving as stand. What is plain is whatever most frames do.

use glam::Vec3;

use super::samples::{dilated, quantile};
use super::segment::Segment;

/// In leg lengths a second, the bounds between the speeds that each have a usual posture.
const SPEEDS: [f32; 4] = [0.3, 1.0, 1.9, 2.8];
/// For each of a posture's measures, in leg lengths: how far below and above the usual it may be.
const LEEWAY: [[f32; 2]; 4] = [[0.07, 0.07], [0.1, 0.1], [1.0, 0.16], [1.0, 0.16]];
/// So many leg lengths beyond that are an oddness of 1.
const ODD: f32 = 0.05;
const ODDEST: f32 = 6.0;
/// So many frames before and after a gesture belong to it.
const LEAD: usize = 10;

/// The heights of the hips, the head and the higher hand, and how far the further hand is out, in leg lengths.
#[derive(Clone, Copy)]
pub(super) struct Posture([f32; 4]);

impl Posture {
    pub fn new(hip_height: f32, [head, left, right]: [Vec3; 3], leg: f32) -> Self {
        let reach = left.with_y(0.0).length().max(right.with_y(0.0).length());
        Self([hip_height, head.y, left.y.max(right.y), reach].map(|length| length / leg))
    }
}

/// Gives each frame of these segments, which are one tag's, its oddness.
pub(super) fn judge(segments: &mut [&mut (Segment, Vec<Posture>)], leg: f32) {
    // Arms swing, so each posture stands for the highest and the widest of its stride.
    let postures = Vec::from_iter(segments.iter().map(|(_, postures)| {
        std::array::from_fn::<_, 4, _>(|measure| {
            let own = Vec::from_iter(postures.iter().map(|posture| posture.0[measure]));
            dilated(&own, LEAD)
        })
    }));
    let classes = Vec::from_iter(segments.iter().map(|(segment, _)| classes(segment, leg)));
    let mut seen: [[Vec<f32>; 4]; SPEEDS.len() + 1] = Default::default();
    for (((segment, _), measures), classes) in segments.iter().zip(&postures).zip(&classes) {
        for (frame, &class) in (0..segment.period.unwrap_or(usize::MAX)).zip(classes) {
            (0..4).for_each(|measure| seen[class][measure].push(measures[measure][frame]));
        }
    }
    let usual = seen.map(|class| class.map(|mut own| quantile(&mut own, 0.5)));
    for (((segment, _), measures), classes) in segments.iter_mut().zip(&postures).zip(&classes) {
        for (index, (frame, &class)) in segment.frames.iter_mut().zip(classes).enumerate() {
            let excess = |measure: usize| {
                let own = measures[measure][index];
                let change = own - usual[class][measure].unwrap_or(own);
                change.abs() - LEEWAY[measure][usize::from(change > 0.0)]
            };
            frame.oddness = ((0..4).map(excess).fold(0.0, f32::max) / ODD).min(ODDEST);
        }
    }
}

/// Each frame's class of speed. A start or a stop has that of its run.
fn classes(segment: &Segment, leg: f32) -> Vec<usize> {
    let speed = |frame: usize| {
        let (way, turn) = segment.travel(frame as f32 / segment.frames_per_second, 0.1);
        (way.length() / leg + 0.3 * turn.abs()) / 0.1
    };
    let speeds = Vec::from_iter((0..segment.frames.len()).map(speed));
    let class = |speed: f32| SPEEDS.partition_point(|&bound| bound < speed);
    dilated(&speeds, 2 * LEAD).into_iter().map(class).collect()
}
