//! A take at even moments, in [body space](super::segment), and what is done to such series.

use std::ops::{Add, Mul, Range};

use glam::{Affine3A, Vec3};

use crate::anatomy::Humanoid;
use crate::anatomy::bones::{ARMS, HEAD};
use crate::anatomy::sole::PosedSole;
use crate::clip::Clip;
use crate::locomotion::body::Body;
use crate::math::easing::wrapped;
use crate::math::level::yaw;
use crate::pose::Pose;

pub(super) const SAMPLES_PER_SECOND: f32 = 60.0;

#[derive(Clone)]
pub(super) struct Sample {
    /// Between the hip joints.
    pub middle: Vec3,
    /// The hips' own node.
    pub hips: Vec3,
    /// Of the hips and the shoulders together. It is not wrapped.
    pub heading: f32,
    pub soles: [PosedSole; 2],
    pub ankles: [Vec3; 2],
    pub shoulders: [Vec3; 2],
    pub hands: [Vec3; 2],
    pub head: Vec3,
    /// The further ones that are matched.
    pub bones: Vec<Vec3>,
}

/// From one of the clip's times to another, which may be earlier, in so many `intervals`.
pub(super) fn sample(
    humanoid: &Humanoid,
    body: &Body,
    bones: &[usize],
    clip: &Clip,
    ([from, to], intervals): ([f32; 2], usize),
) -> Vec<Sample> {
    let figure = &humanoid.rig.figure;
    let (mut pose, mut heading) = (Pose::new(clip.skeleton()), 0.0);
    let to_body = Affine3A::from_quat(yaw(-body.front));
    let at = |index: usize| {
        clip.sample(
            from + (to - from) * (index as f32 / intervals as f32),
            &mut pose,
        );
        let [shoulders, hands] =
            [0, 2].map(|joint| ARMS.map(|arm| pose.model_position(figure.required(arm[joint]))));
        let head = figure.nodes[HEAD].map(|head| pose.model_position(head));
        heading += wrapped(body.heading(&pose) - heading);
        let sample = Sample {
            middle: body.middle(&pose),
            hips: pose.model_position(body.hips),
            soles: [0, 1].map(|foot| body.soles[foot].read(&pose)),
            ankles: [0, 1].map(|foot| pose.model_position(body.soles[foot].ankle)),
            head: head.unwrap_or(shoulders[0].midpoint(shoulders[1])),
            bones: Vec::from_iter(bones.iter().map(|&bone| pose.model_position(bone))),
            heading,
            shoulders,
            hands,
        };
        sample.moved(to_body, -body.front)
    };
    (0..=intervals).map(at).collect()
}

impl Sample {
    /// By a level `motion`, which turns by `turn`.
    pub fn moved(mut self, motion: Affine3A, turn: f32) -> Self {
        let limbs = [&mut self.ankles, &mut self.shoulders, &mut self.hands];
        let soles = self.soles.iter_mut().flat_map(|sole| {
            sole.forward = motion.transform_vector3(sole.forward);
            &mut sole.points
        });
        for point in (limbs.into_iter().flatten().chain(soles))
            .chain([&mut self.middle, &mut self.hips, &mut self.head])
            .chain(&mut self.bones)
        {
            *point = motion.transform_point3(*point);
        }
        self.heading += turn;
        self
    }

    /// The points that tell one pose from another.
    pub fn extremities(&self) -> [Vec3; 6] {
        let [[a, b], [c, d]] = [self.ankles, self.hands];
        [a, b, c, d, self.head, self.middle]
    }

    /// From the floor under its hips, as they face.
    pub fn placement(&self) -> Affine3A {
        Affine3A::from_rotation_translation(yaw(self.heading), self.middle.with_y(0.0))
    }
}

/// Fits a line around each value, with Gaussian weights of this `deviation` in samples. So a series keeps its slope at its ends.
pub(super) fn smoothed<T>(values: &[T], deviation: f32) -> Vec<T>
where
    T: Copy + Default + Add<Output = T> + Mul<f32, Output = T>,
{
    let reach = (3.0 * deviation) as usize;
    let kernel = Vec::from_iter((0..=reach).map(|distance| {
        let spread = distance as f32 / deviation;
        libm::expf(-0.5 * spread * spread)
    }));
    let fit = |index: usize| {
        let (mut moments, mut sums) = ([0.0_f32; 3], [T::default(); 2]);
        for other in around(index, reach, values.len()) {
            let (weight, x) = (kernel[other.abs_diff(index)], other as f32 - index as f32);
            let change = values[other] + values[index] * -1.0;
            moments = [
                moments[0] + weight,
                moments[1] + weight * x,
                moments[2] + weight * x * x,
            ];
            sums = [sums[0] + change * weight, sums[1] + change * (weight * x)];
        }
        let determinant = (moments[0] * moments[2] - moments[1] * moments[1]).max(1e-6);
        values[index] + sums[0] * (moments[2] / determinant) + sums[1] * (-moments[1] / determinant)
    };
    (0..values.len()).map(fit).collect()
}

/// Each value becomes the largest within `reach` of it.
pub(super) fn dilated(values: &[f32], reach: usize) -> Vec<f32> {
    let largest = |index: usize| {
        let near = values[around(index, reach, values.len())].iter();
        near.copied().fold(f32::MIN, f32::max)
    };
    (0..values.len()).map(largest).collect()
}

/// The indices below `count` that are within `reach` of one.
pub(super) fn around(index: usize, reach: usize, count: usize) -> Range<usize> {
    index.saturating_sub(reach)..(index + reach + 1).min(count)
}

/// The longest runs of indices below `count` for which something holds.
pub(super) fn runs(count: usize, holds: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for index in (0..count).filter(|&index| holds(index)) {
        match runs.last_mut() {
            Some(last) if last.end == index => last.end += 1,
            _ => runs.push(index..index + 1),
        }
    }
    runs
}

/// The value that this `share` of all are below. It reorders them.
pub(super) fn quantile(values: &mut [f32], share: f32) -> Option<f32> {
    let place = (values.len().checked_sub(1)? as f32 * share) as usize;
    Some(*values.select_nth_unstable_by(place, f32::total_cmp).1)
}

/// So many seconds, in samples.
pub(super) fn samples_in(seconds: f32) -> usize {
    (seconds * SAMPLES_PER_SECOND).round() as usize
}
