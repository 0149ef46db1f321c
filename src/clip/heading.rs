//! How far a body has turned about the vertical, through rolls and flips.

use std::f64::consts::{PI, TAU};

use glam::{Quat, Vec3};

/// The cosine of the most tilt at which a rotation's twist about y still says where it faces.
const UPRIGHT: f32 = 0.5;
/// In radians, the most that hips swing to either side of where their body is heading.
const SWAY: f64 = 0.35;

/// The turn about y of each of a series of close rotations, the first of which is the identity. It
/// is not wrapped.
///
/// While the body is upright, this is the rotation's twist. Upside down the twist is undefined, and
/// swings through a whole turn, so there the small turns from each rotation to the next are added up
/// instead. They are then eased onto the twist where the body comes upright again.
pub(super) fn headings(rotations: impl Iterator<Item = Quat>) -> Vec<f64> {
    let mut headings: Vec<f64> = Vec::new();
    let mut previous = Quat::IDENTITY;
    let mut last_upright = 0;
    for (index, rotation) in rotations.enumerate() {
        let before = headings.last().copied().unwrap_or(0.0);
        let summed = before + within_half_a_turn(twist(rotation * previous.conjugate()));
        headings.push(summed);
        previous = rotation;
        if (rotation * Vec3::Y).y >= UPRIGHT {
            let error = within_half_a_turn(twist(rotation) - summed);
            let since = (index - last_upright).max(1);
            for (step, heading) in headings[index + 1 - since..].iter_mut().enumerate() {
                *heading += error * (step + 1) as f64 / since as f64;
            }
            // The sum must not leave its rounding in a heading that is known exactly.
            headings[index] =
                twist(rotation) + TAU * ((headings[index] - twist(rotation)) / TAU).round();
            last_upright = index;
        }
    }
    headings
}

/// Takes a pelvis's sway out of its headings at these times. What is left is the shortest curve between the same ends that stays
/// within the sway of them: a taut string in a tube.
pub(super) fn steadied(times: &[f32], headings: &[f64]) -> Vec<f64> {
    let (mut steady, last) = (headings.to_vec(), headings.len().saturating_sub(1));
    let mut anchor = 0;
    while anchor < last {
        let (start, from) = (times[anchor], steady[anchor]);
        let seconds = |index: usize| f64::from(times[index] - start).max(1e-9);
        // The slopes that keep within the tube so far, each with where it touches the wall.
        let (mut low, mut high) = ((f64::NEG_INFINITY, anchor), (f64::INFINITY, anchor));
        let mut bend = None;
        for (index, heading) in headings.iter().enumerate().skip(anchor + 1) {
            let slack = if index == last { 0.0 } else { SWAY };
            let [under, over] =
                [-slack, slack].map(|wall| (heading + wall - from) / seconds(index));
            if under > high.0 || over < low.0 {
                bend = Some(if under > high.0 { high } else { low });
                break;
            }
            if under >= low.0 {
                low = (under, index);
            }
            if over <= high.0 {
                high = (over, index);
            }
        }
        let (slope, next) = bend.unwrap_or((low.0, last));
        for (index, heading) in steady
            .iter_mut()
            .enumerate()
            .take(next + 1)
            .skip(anchor + 1)
        {
            *heading = from + slope * seconds(index);
        }
        anchor = next;
    }
    steady
}

fn twist(rotation: Quat) -> f64 {
    2.0 * libm::atan2(rotation.y.into(), rotation.w.into())
}

pub(crate) fn within_half_a_turn(angle: f64) -> f64 {
    (angle + PI).rem_euclid(TAU) - PI
}
