//! Telling plain locomotion from the gestures and fidgets that takes have too.
//!
//! The search sees only feet, hips and path, so it would as soon stand waving as stand. What is plain is whatever most frames do.

use glam::Vec3;

use super::samples::{dilated, quantile};
use super::segment::{Frame, Segment};

/// For each of a posture's measures, in leg lengths: how far above the usual it may be.
const LEEWAY: [f32; MEASURES] = [0.1, 0.13, 0.16, 0.16, 0.13];
const MEASURES: usize = 5;
/// Of the measures, the one by which a run must be like a walk too: among crouching takes, an upright run is odd.
const TALLNESS: usize = 4;
/// So many leg lengths beyond that are an oddness of 1.
const ODD: f32 = 0.04;
const ODDEST: f32 = 12.0;
/// So many frames before and after a gesture belong to it.
const LEAD: usize = 10;

/// With the posture in each of its frames.
pub(super) type Measured = (Segment, Vec<Posture>);

/// How low the hips and the head are, how high the higher hand is, how far the further hand is out, and how high the head is,
/// in leg lengths.
#[derive(Clone, Copy)]
pub(super) struct Posture([f32; MEASURES]);

impl Posture {
    pub fn new(hip_height: f32, [head, left, right]: [Vec3; 3], leg: f32) -> Self {
        let reach = left.with_y(0.0).length().max(right.with_y(0.0).length());
        Self([-hip_height, -head.y, left.y.max(right.y), reach, head.y].map(|length| length / leg))
    }
}

/// Gives each frame of these segments, which are one tag's, its oddness.
pub(super) fn judge(segments: &mut [Measured]) {
    // Arms swing, so each posture stands for the utmost of its stride.
    let postures = Vec::from_iter(segments.iter().map(|(_, postures)| {
        std::array::from_fn::<_, MEASURES, _>(|measure| {
            let own = Vec::from_iter(postures.iter().map(|posture| posture.0[measure]));
            dilated(&own, LEAD)
        })
    }));
    let mut seen: [[Vec<f32>; MEASURES]; 2] = Default::default();
    for ((segment, _), measures) in segments.iter().zip(&postures) {
        for (index, frame) in (0..segment.period.unwrap_or(usize::MAX)).zip(&segment.frames) {
            (0..MEASURES).for_each(|own| seen[class_of(frame)][own].push(measures[own][index]));
        }
    }
    let usual = seen.map(|class| class.map(|mut own| quantile(&mut own, 0.5)));
    for ((segment, _), measures) in segments.iter_mut().zip(&postures) {
        for (index, frame) in segment.frames.iter_mut().enumerate() {
            let excess = |measure: usize| {
                let own = measures[measure][index];
                let class = if measure == TALLNESS {
                    0
                } else {
                    class_of(frame)
                };
                own - usual[class][measure].unwrap_or(own) - LEEWAY[measure]
            };
            frame.oddness = ((0..MEASURES).map(excess).fold(0.0, f32::max) / ODD).min(ODDEST);
        }
    }
}

/// Walks and stands have one usual posture, and runs another.
fn class_of(frame: &Frame) -> usize {
    usize::from(frame.running > 0.5)
}
