//! The ground where one foot is to land, and where it has landed.

use glam::Vec3;

use super::foot::{Contact, End, Foot};
use super::foothold::survey;
use super::ground::Ground;
use super::plan::{FootPlan, Swing};
use crate::anatomy::sole::Sole;
use crate::math::easing::closed_share;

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

    /// Whether it stands on a surveyed foothold that is still there. Such a foot needs no [probe](super::probe).
    pub fn is_borne(&mut self, ground: &mut Ground<'_>, sole: &Sole, forward: Vec3) -> bool {
        let Some(height) = self
            .step
            .witness
            .filter(|_| self.contact == Contact::Planted)
        else {
            return false;
        };
        let ahead = forward * sole.reaches[0].midpoint(sole.reaches[2]);
        let is_there = |found: f32| {
            (found - self.print.slope.dot(ahead) - height).abs() < 0.01 * sole.leg_length
        };
        let is_borne = ground
            .at(self.print.base + ahead)
            .is_some_and(|spot| is_there(spot.height));
        self.step.witness = is_borne.then_some(height);
        is_borne
    }
}
