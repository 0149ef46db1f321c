//! How high the pelvis is carried over the feet, and how it tilts.

use glam::{FloatExt, Mat2, Quat, Vec2, Vec3, Vec3Swizzles};

use super::foot::{End, Foot};
use super::plan::{FootPlan, Plan};
use super::solver::{FootSolver, Frame};
use crate::anatomy::geometry::swing;
use crate::math::easing::{Damped, smoothstep};

/// Of the spring that the pelvis follows its legs by.
const PELVIS: f32 = 20.0;
/// In leg lengths: the furthest that the pelvis sinks for a leg to reach, without and with a gait's plan.
const DEEPEST: [f32; 2] = [0.1, 0.3];
/// On a slope the pelvis is lowered by this share of what the ground changes in half a stance, so that no leg needs to be straight.
const CROUCH: f32 = 0.3;
/// A swinging foot is nearly at its foothold so many seconds before it lands, and the pelvis must be ready by then. On the level
/// that counts for at most so many leg lengths of the body's way, or a sprinter would crouch.
const EARLY: [f32; 2] = [0.06, 0.12];

/// Feet that are this many leg lengths from the middle tilt the body by half of their slope. So it pitches more than it rolls.
const NARROWEST: f32 = 0.15;
const STEEPEST: f32 = 0.9;
/// Of the spring that it tilts by.
const TILTING: f32 = 12.0;

/// A foot that is about to land, which the pelvis makes ready for.
#[derive(Clone, Copy)]
pub(super) struct Landing {
    pub base: Vec3,
    /// How far the body moves until then, along the slope.
    pub travel: Vec3,
    /// How much that counts yet.
    pub share: f32,
}

impl Landing {
    #[inline]
    pub fn of(plan: &Plan, step: &FootPlan, end: &End, weight: f32, leg: f32) -> Option<Self> {
        let swing = step.swing?;

        let furthest = EARLY[1] + plan.slope.length();
        let early = (plan.velocity * EARLY[0]).clamp_length_max(furthest * leg);
        let travel = plan.velocity * swing.seconds_left - early;
        Some(Self {
            base: (step.place + end.nudge).with_y(weight * end.height + plan.slack),
            travel: travel + Vec3::Y * plan.slope.dot(travel),
            share: smoothstep(0.35, 0.8, swing.time),
        })
    }
}

/// How far the pelvis would be raised, if every leg reached.
#[inline]
pub(super) fn level_of(feet: &[Foot], gait: Option<&Plan>) -> f32 {
    let bases = feet.iter().map(|foot| foot.print.base);
    match gait {
        // A gait's feet move evenly from one height to the next, and the slope leads from between them to the body.
        Some(plan) => {
            let middle = 0.5 * bases.sum::<Vec3>();
            middle.y - plan.slope.dot(middle) - CROUCH * plan.slope.dot(plan.half_stance).abs()
        }
        None => bases.map(|base| base.y).fold(0.0, f32::min),
    }
}

impl FootSolver {
    /// For a body on more than two legs, whose tops have this `middle`: its turn to lie along the ground under its feet, and how far
    /// it would be raised if every leg reached.
    #[inline(never)]
    pub(super) fn tilt(&mut self, frame: &Frame, middle: Vec3) -> (Quat, f32) {
        let (weight, share) = (frame.weights()[1], (self.feet.len() as f32).recip());
        let prints = || self.feet.iter().map(|foot| foot.print.base);
        let mean = prints().sum::<Vec3>() * share;
        let narrowest = NARROWEST * self.rig.leg_length();
        let (mut spread, mut rise) = (
            Mat2::from_diagonal(Vec2::splat(narrowest * narrowest)),
            Vec2::ZERO,
        );
        for point in prints().map(|point| point - mean) {
            let own = point.xz() * share;
            spread += Mat2::from_cols(own * point.x, own * point.z);
            rise += own * point.y;
        }
        let fitted = (spread.inverse() * rise).clamp_length_max(STEEPEST);
        let fitted = Vec3::new(fitted.x, 0.0, fitted.y);
        let slope = self.body.slope.get_or_insert(Damped::at(fitted));
        slope.approach(frame.seconds(), fitted, TILTING);
        let slope = slope.value * weight;
        let levels = prints().map(|point| weight * point.y - slope.dot(point - middle));
        (
            swing(Vec3::Y, Vec3::Y - slope),
            levels.fold(f32::MAX, f32::min),
        )
    }

    /// Gives how far the pelvis is raised. The legs need it `drop` below `level`, and the whole ground has risen by `lifted`.
    #[inline(never)]
    pub(super) fn raise_pelvis(
        &mut self,
        frame: &Frame,
        level: f32,
        drop: f32,
        lifted: f32,
    ) -> f32 {
        let (leg_length, dt, [lock_weight, weight]) =
            (self.rig.leg_length(), frame.seconds(), frame.weights());
        let goal = level - drop.min(DEEPEST[usize::from(frame.gait().is_some())] * leg_length);
        let rise = match &mut self.body.rise {
            Some(rise) => {
                rise.value += lifted;
                rise.approach(dt, goal, PELVIS);
                rise.value = rise
                    .value
                    .max(goal - 0.5 * leg_length)
                    .min(goal + 0.5 * leg_length);
                rise
            }
            none => none.insert(Damped::at(goal)),
        };
        // As the feet fade out, as for a jump, so does its lag.
        let kept = weight.max(lock_weight);
        if kept < 1.0 {
            rise.value = goal.lerp(rise.value, libm::powf(kept, 120.0 * dt));
        }
        rise.value
    }
}
