//! Unbending a path that was cut from a curve.

use glam::{Affine3A, FloatExt, Quat, Vec3};

use super::path::Path;
use crate::anatomy::Anatomy;
use crate::clip::Clip;
use crate::error::Error;
use crate::math::easing::smoothstep;
use crate::math::level::{direction_of, yaw};

/// In seconds, about a stride, over which the hips' sway cancels.
const STRIDE: f32 = 1.1;

/// The clip without its turning, and without the lean that went with that. It starts where it did, and goes on the way that it set
/// out. A clip of whole strides comes out best. Feet may then slide a little, which
/// [`with_locked_feet`](crate::retarget::Humanoid::with_locked_feet) mends.
///
/// # Errors
/// If the clip is for another skeleton, is additive, is longer than an hour, or has poses that are not finite.
pub fn straightened(anatomy: impl Into<Anatomy>, clip: &Clip) -> Result<Clip, Error> {
    let mut aside = 0.0;
    let path = Path::of(&anatomy.into(), clip, |body, pose, heading| {
        let bases = body
            .soles
            .iter()
            .map(|sole| sole.base(&sole.read(pose), 0.0));
        let feet = bases.sum::<Vec3>() / body.soles.len() as f32;
        aside += (body.middle(pose) - feet).dot(Vec3::Y.cross(direction_of(heading)));
    })?;
    let (turns, count) = (turns(&path), path.times.len());
    let mut places = vec![path.middles[0].with_y(0.0)];
    for sample in 1..count {
        let step = (path.middles[sample] - path.middles[sample - 1]).with_y(0.0);
        places.push(places[sample - 1] + yaw(-turns[sample].midpoint(turns[sample - 1])) * step);
    }
    // The body leans about the line of its feet.
    let aside = aside / count as f32 * smoothstep(0.02, 0.1, turns[count - 1].abs());
    let heading = (path.headings.iter().zip(&turns)).map(|(own, turn)| own - turn);
    let front = direction_of(heading.sum::<f32>() / count as f32);
    let upright = Quat::from_axis_angle(front, libm::atan2f(aside, path.body.leg_length));
    let feet = Vec3::Y.cross(front) * -aside;
    clip.carried(&clip.body_tops(path.body.hips), |time| {
        let next = path
            .times
            .partition_point(|&own| own < time)
            .clamp(1, count - 1);
        let share =
            (time - path.times[next - 1]) / (path.times[next] - path.times[next - 1]).max(1e-6);
        let [was, place] =
            [&path.middles, &places].map(|own| own[next - 1].lerp(own[next], share).with_y(0.0));
        Affine3A::from_rotation_translation(upright, place - upright * feet)
            * Affine3A::from_quat(yaw(-turns[next - 1].lerp(turns[next], share)))
            * Affine3A::from_translation(-was)
    })
}

/// How far it has turned at each sample, without its sway: an even turn between its ends, and whatever lasts longer than a stride.
fn turns(path: &Path) -> Vec<f32> {
    let last = path.times.len() - 1;
    let even = |sample: usize| {
        (path.headings[last] - path.headings[0]) * path.times[sample] / path.times[last].max(1e-6)
    };
    let width = path.samples_in(STRIDE).max(1);
    if last < 2 * width {
        return (0..=last).map(even).collect();
    }
    let lasting = |sample: usize| {
        let around = (0..width).map(|step| (sample + last + step - width / 2) % last);
        around
            .map(|own| path.headings[own] - even(own))
            .sum::<f32>()
            / width as f32
    };
    let first = lasting(0);
    (0..=last)
        .map(|sample| even(sample) + lasting(sample) - first)
        .collect()
}
