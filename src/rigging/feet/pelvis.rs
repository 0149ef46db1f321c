//! How high the pelvis is carried over the feet.

use glam::{FloatExt, Vec3};

use super::leg::Reach;
use super::plan::{FootPlan, Plan};
use super::solver::FootSolver;
use crate::math::easing::{Damped, smoothstep};

/// Of the spring that the pelvis follows its legs by.
const PELVIS: f32 = 20.0;
/// In leg lengths: the furthest that the pelvis sinks for a leg to reach, without and with a gait's plan.
const DEEPEST: [f32; 2] = [0.1, 0.3];
/// On a slope the pelvis is lowered by this share of what the ground changes in half a stance, so that no leg needs to be straight.
const CROUCH: f32 = 0.3;
/// A swinging foot is nearly at its foothold so many seconds before it lands, and the pelvis must be ready by then.
const EARLY: f32 = 0.06;

impl FootSolver {
    /// Gives how far the pelvis is raised. `lifted` is how far the whole ground has risen.
    pub(super) fn raise_pelvis(
        &mut self,
        reaches: &[Reach],
        gait: Option<(&Plan, [Option<FootPlan>; 2])>,
        lifted: f32,
        [lock_weight, weight]: [f32; 2],
        leg_length: f32,
        dt: f32,
    ) -> f32 {
        let plan = gait.map(|(plan, _)| plan);
        let bases = self.feet.iter().map(|foot| foot.print.base);
        let level = weight
            * match plan {
                // A gait's feet move evenly from one height to the next, and the slope leads from between them to the body.
                Some(plan) => {
                    let middle = 0.5 * bases.sum::<Vec3>();
                    middle.y
                        - plan.slope.dot(middle)
                        - CROUCH * plan.slope.dot(plan.half_stance).abs()
                }
                None => bases.map(|base| base.y).fold(0.0, f32::min),
            };
        let mut drop = 0.0_f32;
        for (index, reach) in reaches.iter().enumerate() {
            let ankle = reach.motion.apply(reach.ankle);
            if ankle.distance_squared(reach.hip + Vec3::Y * level)
                > reach.lengths[0] * reach.lengths[0]
            {
                drop = drop.max((level - reach.headroom(reach.hip, ankle)) * reach.bearing);
            }
            // It makes ready for a foot that is about to land.
            if let Some((
                plan,
                FootPlan {
                    place,
                    swing: Some(swing),
                    ..
                },
            )) = gait.and_then(|(plan, steps)| Some((plan, steps[index]?)))
            {
                let (step, travel) = (
                    &self.feet[index].step,
                    plan.velocity * (swing.seconds_left - EARLY),
                );
                let landed = (place + step.end.nudge).with_y(weight * step.end.height)
                    + (ankle - reach.motion.to);
                let lack =
                    level + plan.slope.dot(travel) - reach.headroom(reach.hip + travel, landed);
                drop = drop.max(lack * smoothstep(0.35, 0.8, swing.time));
            }
        }
        let goal = level - drop.min(DEEPEST[usize::from(plan.is_some())] * leg_length);
        let rise = match &mut self.body.rise {
            Some(rise) => {
                rise.value += lifted;
                rise.approach(dt, goal, PELVIS);
                rise.value = rise
                    .value
                    .clamp(goal - 0.5 * leg_length, goal + 0.5 * leg_length);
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
