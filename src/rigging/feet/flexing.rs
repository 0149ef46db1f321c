//! Keeping a stepping leg from being straight, from where its knee would snap.

use glam::FloatExt;

use super::foot::Foot;
use super::hold::Moment;
use super::plan::FootPlan;
use crate::math::easing::smoothstep;

/// How far a leg flexes as it lands, and as it pushes off in a walk and in a run. More would lift a walker's toes too soon.
const LANDING: f32 = 0.2;
const PUSHING: [f32; 2] = [0.2, 0.7];
/// In leg lengths a second, between which a walk becomes a run.
const RUNNING: [f32; 2] = [1.7, 2.8];
/// The share of a swing over which a leg flexes: from standing, where it is straight and its knee would dart forwards, and on the move.
const ONSET: [f32; 2] = [0.55, 0.25];
/// In leg lengths a second, from which a body is on the move.
const MOVING: f32 = 0.6;
/// The seconds of a whole change: at the quickest, and for a leg that has landed.
const QUICKEST: f32 = 0.06;
const SETTLING: f32 = 1.0;

impl Foot {
    /// It flexes most in the first half of a planned swing, and not at all without a plan.
    #[inline]
    pub(super) fn flex(&mut self, plan: Option<&FootPlan>, moment: &Moment, leg_length: f32) {
        let wanted = match plan.map(|plan| plan.swing) {
            Some(Some(swing)) => {
                let moving = smoothstep(0.0, MOVING, moment.speed / leg_length);
                let rising =
                    smoothstep(0.0, ONSET[0].lerp(ONSET[1], moving), swing.time).max(self.flexing);
                rising.min(1.0_f32.lerp(LANDING, smoothstep(0.45, 0.85, swing.time)))
            }
            Some(None) => {
                let behind = -self.print.base.dot(moment.travel) / leg_length;
                let running = smoothstep(RUNNING[0], RUNNING[1], moment.speed / leg_length);
                let pushing = PUSHING[0].lerp(PUSHING[1], running) * smoothstep(0.1, 0.7, behind);
                pushing.max(self.flexing.min(LANDING) - moment.dt / SETTLING)
            }
            None => 0.0,
        };
        let most = moment.dt / QUICKEST;
        self.flexing += (wanted - self.flexing).max(-most).min(most);
    }
}
