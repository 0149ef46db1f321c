//! The height and the slope of the ground under one foot.

use glam::{FloatExt, Vec3};

use super::foot::{Contact, End, Foot};
use super::foothold::survey;
use super::ground::Ground;
use super::plan::{FootPlan, Swing};
use crate::anatomy::sole::Sole;
use crate::math::easing::closed_share;

/// A moving foot rises to the ground that it will be over in so many seconds.
const LOOK_AHEAD: f32 = 0.1;
/// In leg lengths, how far a step's target moves before the ground there is surveyed again.
const RESURVEY: f32 = 0.04;
/// After this share of a step, its foothold is chosen.
const COMMITTED: f32 = 0.7;
/// The seconds in which a step makes 63% of a change of foothold, twice over.
const CHANGE_OF_MIND: f32 = 0.03;

impl Foot {
    /// Looks for a foothold, and eases the step's end to it. Gives whether there is ground.
    pub fn aim_step(
        &mut self,
        ground: Option<&mut Ground<'_>>,
        sole: &Sole,
        goal: &FootPlan,
        swing: &Swing,
        dt: f32,
    ) -> bool {
        let step = &mut self.step;
        let share = if step.survey.is_some() || swing.time > 0.3 {
            closed_share(dt, CHANGE_OF_MIND)
        } else {
            1.0
        };
        // A chosen tread stays where it is, however the goal moves.
        let moved = goal.place - std::mem::replace(&mut step.goal, goal.place);
        if step.survey.is_some_and(|last| !last.is_even) {
            step.end.nudge -= moved;
            step.next_end.nudge -= moved;
        }
        let is_stale = |target: Vec3| {
            swing.time < COMMITTED && target.distance(goal.place) > RESURVEY * sole.leg_length
        };
        if let Some(ground) =
            ground.filter(|_| step.survey.is_none_or(|last| is_stale(last.target)))
        {
            ground.expect(goal.place);
            step.survey = survey(
                ground,
                sole,
                &step.from,
                goal.place,
                goal.heading,
                step.survey,
            );
            ground.rise = 0.0;
        }
        let found = step.survey.unwrap_or_default();
        let landing = if found.is_even || step.survey.is_none() {
            goal.place
        } else {
            found.foothold.base.with_y(0.0)
        };
        let end = End {
            nudge: landing - goal.place,
            height: found.foothold.height_at(landing),
            slope: found.foothold.slope,
            arcs: found.arcs,
        };
        step.next_end.ease(end, share);
        step.end.ease(step.next_end, share);
        step.survey.is_some()
    }

    /// For a foot that is not stepping, points `forward` and has moved by `moved`. `share` is how much of a change that can wait is made. Gives how
    /// far the ground is above where it was expected, if there is any.
    pub fn find_ground(
        &mut self,
        ground: &mut Ground<'_>,
        sole: &Sole,
        forward: Vec3,
        moved: Vec3,
        dt: f32,
        share: f32,
    ) -> Option<f32> {
        let base = self.print.base;
        // A surveyed foothold needs only to be still there.
        if let Some(height) = self
            .step
            .witness
            .filter(|_| self.contact == Contact::Planted)
        {
            let middle = base + forward * sole.reaches[0].midpoint(sole.reaches[2]);
            let is_there = |found: f32| {
                (found - self.print.slope.dot(middle - base) - height).abs()
                    < 0.01 * sole.leg_length
            };
            if ground.at(middle).is_some_and(|spot| is_there(spot.height)) {
                return Some(0.0);
            }
            self.step.witness = None;
        }
        let ends = [sole.reaches[0], sole.reaches[2]].map(|reach| base + forward * reach);
        let Some((spot, _)) = ground.rest_on(base, ends) else {
            self.print.base.y *= 1.0 - share;
            self.print.slope *= 1.0 - share;
            return None;
        };
        let mut wanted = spot.height;
        if dt > 0.0 && moved.length() > 0.1 * sole.leg_length * dt {
            let ahead = ends[usize::from(moved.dot(forward) > 0.0)]
                + (moved * (LOOK_AHEAD / dt)).clamp_length_max(0.4 * sole.leg_length);
            let over = ground
                .at(ahead)
                .map(|far| far.height - spot.slope.dot(ahead - base) - self.lift.max(0.0));
            wanted = wanted.max(over.unwrap_or(wanted));
        }
        self.print.base.y = base
            .y
            .lerp(wanted, share)
            .max(spot.height - self.lift.max(0.0));
        self.print.slope = self.print.slope.lerp(spot.slope, share);
        Some(spot.height - base.y)
    }
}
