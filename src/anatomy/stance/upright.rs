//! Judging whether a pose stands, and which way it faces.

use glam::{Affine3A, Quat, Vec3};

use crate::anatomy::bones::{ARMS, LEGS, LIMBS};
use crate::anatomy::figure::Figure;
use crate::anatomy::geometry::{degrees_between, roll, snapped};

/// A character that stands askew by fewer degrees than this is still meant to face along an axis.
pub(super) const ASKEW: f32 = 32.0;

/// Level, towards the character's left.
pub(super) fn left(figure: &Figure, pose: &[Affine3A]) -> Vec3 {
    let across = figure.across(pose, LEGS) + figure.across(pose, ARMS);
    across.with_y(0.0).normalize_or(Vec3::X)
}

/// The turn about y from +x to `left`, or to the axis within so many degrees of that.
pub(super) fn facing(left: Vec3, degrees: f32) -> Quat {
    roll(Vec3::Y, Vec3::X, snapped(left, degrees))
}

/// How far a pose is from standing straight, in degrees.
pub(super) struct Slouch {
    pub lean: f32,
    /// The most that a bone differs from the mirror image of its opposite.
    pub asymmetry: f32,
    /// Of the worse thigh or shin from straight down.
    pub legs: f32,
    pub elbows: f32,
    /// Of the lower upper arm from straight down.
    pub arms: f32,
}

impl Slouch {
    pub fn of(figure: &Figure, pose: &[Affine3A]) -> Self {
        let bones = LIMBS.map(|limb| {
            let [upper, lower, end] = figure.points(pose, limb);
            [lower - upper, end - lower]
        });
        let (arms, legs) = bones.split_at(2);
        let left = left(figure, pose);
        let unlike = |pair: &[[Vec3; 2]]| {
            [0, 1].map(|bone| degrees_between(pair[0][bone], pair[1][bone].reflect(left)))
        };
        let twist = degrees_between(figure.across(pose, LEGS), figure.across(pose, ARMS));
        let from_down = legs
            .as_flattened()
            .iter()
            .map(|&bone| degrees_between(bone, Vec3::NEG_Y));
        let bends = arms
            .iter()
            .map(|&[upper, lower]| degrees_between(upper, lower));
        Self {
            lean: degrees_between(figure.trunk(pose), Vec3::Y),
            asymmetry: unlike(arms)
                .into_iter()
                .chain(unlike(legs))
                .fold(twist, f32::max),
            legs: from_down.fold(0.0, f32::max),
            arms: arms
                .iter()
                .map(|arm| degrees_between(arm[0], Vec3::NEG_Y))
                .fold(f32::INFINITY, f32::min),
            elbows: bends.fold(0.0, f32::max),
        }
    }

    /// Whether the pose is one that a character is modelled in, and no moment of a clip.
    pub fn is_stance(&self) -> bool {
        self.lean < 12.0 && self.asymmetry < 14.0 && self.legs < 28.0 && self.elbows < 50.0
    }

    /// Whether it is a T or A pose, which libraries have as a clip, and motion capture starts with.
    pub fn is_reference(&self) -> bool {
        self.is_stance() && self.elbows < 25.0 && (40.0..100.0).contains(&self.arms)
    }
}

/// Why a pose that was taken on trust is no way to stand, if it is plainly none.
pub(crate) fn standing_fault(figure: &Figure, pose: &[Affine3A]) -> Option<String> {
    let slouch = Slouch::of(figure, pose);
    if slouch.lean > 30.0 {
        Some(format!("its trunk leans by {:.0}°", slouch.lean))
    } else if slouch.legs > 50.0 {
        Some(format!("a leg is {:.0}° from straight down", slouch.legs))
    } else {
        None
    }
}
