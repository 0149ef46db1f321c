//! Deciding where one character's feet are to be.

use glam::{DAffine3, FloatExt, Vec3};

use super::foot::{Contact, End, Foot};
use super::foothold::early_arc;
use super::ground::{Cast, Ground, Sounding};
use super::hold::{Moment, Posed, SWINGING};
use super::options::FootLockOptions;
use super::pelvis::{Landing, level_of};
use super::plan::FootPlan;
use super::probe::Probe;
use super::solver::{FootSolver, Frame, REST};
use crate::math::easing::{closed_share, smoothstep, wrapped};
use crate::math::level::{Shift, direction_of};
use crate::pose::unit_weight;
use crate::rigging::kernels::geometry::inverse;

/// In leg lengths, how far the pelvis would have to sink before a held foot steps instead.
const OVERSTRETCHED: f32 = 0.05;
/// A foot that is lifted by this share of a leg no longer tilts.
const LIFTED: f32 = 0.2;
/// In leg lengths, of a stepping sole above the ground.
const LEAST_CLEARANCE: f32 = 0.018;
/// In radians.
const STEEPEST_TILT: f32 = 1.4;

/// A foot as the pose has it.
#[derive(Clone, Copy)]
pub(super) struct Seen {
    pub posed: Posed,
    pub forward: Vec3,
    /// The height of its lowest point.
    pub lowest: f32,
    /// How far the hip may rise while the foot stays where it was last shown.
    pub held_headroom: f32,
}

/// What has been decided of a foot, before the ground under it is known.
#[derive(Clone, Copy, Default)]
pub(super) struct Intent {
    /// Whether that must be probed.
    pub is_probed: bool,
    is_stepping: bool,
    /// How far it is lifted over what lies in its way.
    arc: f32,
    bearing: f32,
    clearance: f32,
    landing: Option<Landing>,
}

/// Where a foot is to be, in model space.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub base: Vec3,
    /// It is tilted by this share of the slope, or of the steepest tilt.
    pub slope: Vec3,
    pub steepest_tilt: f32,
    pub tilt_share: f32,
    /// How far it turns about y: from the pose, and beside the hips.
    pub turn: f32,
    pub twist: f32,
    /// From 0 to 1: how much it must be at its place.
    pub bearing: f32,
    /// How far it is above its way from one foothold to the next.
    pub clearance: f32,
    pub flexing: f32,
    pub landing: Option<Landing>,
}

/// One character's frame, as far as it has been worked out.
pub(super) struct Footwork<'a> {
    pub solver: &'a mut FootSolver,
    pub frame: &'a Frame,
    pub sounding: Sounding,
    dt: f32,
    /// Of the lock, and of the placement.
    weights: [f32; 2],
    /// How far it has gone, or none if it starts afresh.
    gone: Option<f32>,
    /// How much is made of a change of the ground that can wait.
    share: f32,
    /// What all feet that stand have found alike: how far the whole ground has risen.
    pub lifted: Option<f32>,
    is_grounded: bool,
}

impl<'a> Footwork<'a> {
    /// Takes in the new placement. If that is flat, the solver is reset and has nothing to do.
    #[inline(always)]
    pub fn start(solver: &'a mut FootSolver, frame: &'a Frame) -> Option<Self> {
        let Some(to_model) = inverse(frame.to_world) else {
            solver.reset();
            return None;
        };
        let (leg_length, dt) = (solver.rig.leg_length(), frame.seconds());
        let gone = solver.follow_placement(
            frame.to_world,
            to_model,
            frame.plan.as_ref().map(|plan| plan.slope),
            leg_length,
            dt,
        );
        Some(Self {
            sounding: Sounding::new(
                frame.to_world,
                to_model,
                leg_length * unit_weight(frame.placement.reach),
            ),
            weights: frame.weights(),
            share: gone.map_or(1.0, |_| closed_share(dt, frame.placement.smoothing)),
            lifted: None,
            is_grounded: false,
            solver,
            frame,
            dt,
            gone,
        })
    }

    /// Moves a foot over the ground, and readies its `probe`. Without `cast`, the floor is level.
    #[inline(always)]
    pub fn decide(
        &mut self,
        index: usize,
        seen: &Seen,
        cast: Option<&mut Cast<'_>>,
        probe: &mut Probe,
    ) -> Intent {
        let (foot, mut intent) = (
            &mut self.solver.feet[index],
            Intent {
                is_probed: cast.is_some(),
                ..Intent::default()
            },
        );
        if self.gone.is_none() {
            let standing = self
                .frame
                .gait()
                .map(|plan| &plan.feet[index])
                .filter(|own| own.swing.is_none());
            foot.follow(standing.map_or(seen.posed, |own| Posed {
                base: own.place,
                heading: own.heading,
            }));
        }
        let (before, mut forward) = (foot.print.base, seen.forward);
        match self.frame.lock {
            Some(options) => forward = self.hold(index, seen, options, cast, &mut intent),
            None => {
                foot.follow(seen.posed);
                intent.bearing = bearing_at(foot.lift, self.solver.rig.leg_length());
            }
        }
        let Foot { print, lift, .. } = &self.solver.feet[index];
        let velocity = (print.base - before) * if self.dt > 0.0 { self.dt.recip() } else { 0.0 };
        probe.base_and_lift = print.base.extend(*lift).into();
        probe.slope_and_share = [print.slope.x, print.slope.z, self.share, 0.0];
        probe.forward_and_velocity = [forward.x, forward.z, velocity.x, velocity.z];
        intent
    }

    /// Holds a foot, or takes it through its step. Gives where it points.
    #[inline(never)]
    fn hold(
        &mut self,
        index: usize,
        seen: &Seen,
        options: FootLockOptions,
        cast: Option<&mut Cast<'_>>,
        intent: &mut Intent,
    ) -> Vec3 {
        let (FootSolver { rig, feet, body }, frame, dt) = (&mut *self.solver, self.frame, self.dt);
        let (sole, leg_length, posed) = (&rig.legs[index].sole, rig.leg_length(), seen.posed);
        let hip_turn = frame.plan.as_ref().map_or(0.0, |plan| plan.hip_turn);
        let moment = Moment {
            dt,
            travel: body.travel,
            speed: self.gone.unwrap_or(0.0) / dt.max(f32::MIN_POSITIVE),
            is_at_rest: body.seconds_at_rest > REST,
            author: frame.plan.as_ref().map_or(0, |plan| plan.author),
            hip_turn,
            options,
        };
        let may_step = feet.iter().all(|foot| foot.contact == Contact::Planted);
        let is_overstretched = self.gone.is_some()
            && seen.held_headroom < -OVERSTRETCHED * leg_length * if may_step { 1.0 } else { 2.0 };
        let foot = &mut feet[index];
        let step = foot.hold(
            sole,
            posed,
            frame.gait().map(|plan| &plan.feet[index]),
            &moment,
            may_step,
            is_overstretched,
        );
        intent.bearing = bearing_at(foot.lift, leg_length);
        let mut ground = cast.map(|cast| {
            let mut ground = Ground::new(cast, &self.sounding);
            ground.slope = frame.plan.as_ref().map_or(Vec3::ZERO, |plan| plan.slope);
            ground
        });
        let Some(
            goal @ FootPlan {
                swing: Some(swing), ..
            },
        ) = step
        else {
            let forward = direction_of(foot.print.heading);
            match &mut ground {
                None => (foot.print.base.y, foot.print.slope) = (0.0, Vec3::ZERO),
                Some(ground) => {
                    if foot.is_borne(ground, sole, forward) {
                        (intent.is_probed, self.is_grounded, self.lifted) =
                            (false, true, Some(0.0));
                    }
                }
            }
            return forward;
        };
        self.is_grounded |= foot.aim_step(ground.as_mut(), sole, &goal, &swing, dt);
        foot.step_to(&goal, &swing, leg_length, posed.heading + hip_turn);
        let End { arcs, height, .. } = foot.step.end;
        intent.arc = arcs[0] * early_arc(swing.time) + arcs[1] * early_arc(1.0 - swing.time);
        // A step that climbs or descends has height enough without all of the clips' own.
        let fall = (height - foot.step.from.base.y).abs() / leg_length;
        foot.lift /= 1.0 + fall * foot.lift / (0.08 * leg_length);
        // The pose may tip the foot further than the gait's own clips did.
        let (dip, aloft) = (
            posed.base.y - seen.lowest,
            smoothstep(0.0, 0.22, swing.time.min(1.0 - swing.time)),
        );
        foot.lift = foot.lift.max(dip + LEAST_CLEARANCE * leg_length * aloft);
        intent.clearance = foot.lift + intent.arc - dip;
        if !foot.step.is_own {
            intent.bearing = 1.0 - smoothstep(0.0, 0.2, swing.time);
        }
        intent.landing = frame
            .gait()
            .and_then(|plan| Landing::of(plan, &goal, &foot.step.end, self.weights[1], leg_length));
        (intent.is_stepping, intent.is_probed) = (true, false);
        Vec3::ZERO
    }

    /// Takes in what the foot's probe has found, if it had one.
    #[inline(always)]
    pub fn goal(&mut self, index: usize, posed: Posed, intent: &Intent, probe: &Probe) -> Goal {
        let (leg_length, [lock_weight, weight]) = (self.solver.rig.leg_length(), self.weights);
        let foot = &mut self.solver.feet[index];
        if intent.is_probed {
            let [height, slope_x, slope_z, surprise] = probe.found;
            (foot.print.base.y, foot.print.slope) = (height, Vec3::new(slope_x, 0.0, slope_z));
            self.is_grounded |= !surprise.is_nan();
            let surprise = if surprise.abs() <= 5.0 * leg_length * self.dt {
                surprise
            } else {
                0.0
            };
            self.lifted = Some(self.lifted.map_or(surprise, |other| {
                surprise.max(other.min(0.0)).min(other.max(0.0))
            }));
        }
        if self.is_grounded && !intent.is_stepping && foot.lift < 0.0 {
            foot.lift = 0.0;
        }
        self.solver.body.is_grounded = self.is_grounded;
        let turn = wrapped(foot.print.heading - posed.heading) * lock_weight;
        let height = posed.base.y.lerp(foot.lift, lock_weight.max(weight))
            + (foot.print.base.y + intent.arc) * weight;
        let lowness = if intent.is_stepping {
            1.0
        } else {
            unit_weight(1.0 - foot.lift / (LIFTED * leg_length))
        };
        Goal {
            base: posed.base.lerp(foot.print.base, lock_weight).with_y(height),
            slope: foot.print.slope,
            steepest_tilt: STEEPEST_TILT.min(self.frame.placement.tilt_limit).max(0.0),
            tilt_share: weight * lowness,
            twist: wrapped(turn - self.frame.plan.as_ref().map_or(0.0, |plan| plan.hip_turn)),
            turn,
            bearing: intent.bearing,
            clearance: intent.clearance,
            flexing: foot.flexing * lock_weight,
            landing: intent.landing,
        }
    }

    /// How far the pelvis would be raised, if every leg reached.
    #[inline(always)]
    pub fn level(&self) -> f32 {
        self.weights[1] * level_of(&self.solver.feet, self.frame.gait())
    }
}

/// Of a foot that is so far above the ground.
#[inline(always)]
fn bearing_at(lift: f32, leg_length: f32) -> f32 {
    1.0 - smoothstep(0.03 * leg_length, 0.15 * leg_length, lift)
}

impl FootSolver {
    /// Shifts what is remembered into this frame's model space. Gives how far the character has gone, or none if it starts afresh.
    #[inline(never)]
    fn follow_placement(
        &mut self,
        to_world: DAffine3,
        to_model: DAffine3,
        slope: Option<Vec3>,
        leg_length: f32,
        dt: f32,
    ) -> Option<f32> {
        let before = self.body.to_world.replace(to_world);
        self.body.seconds_at_rest = (self.body.seconds_at_rest + dt).min(2.0 * REST);
        if before == Some(to_world) {
            return Some(0.0);
        }
        let matrix = before.map(|before| (to_model * before).as_affine3a());
        let Some(mut matrix) = matrix
            .filter(|matrix| matrix.translation.length() < (2.0 + 12.0 * dt.min(0.5)) * leg_length)
        else {
            self.reset();
            self.body.to_world = Some(to_world);
            return None;
        };
        if !self.body.is_grounded {
            matrix.translation.y = 0.0;
        }
        let (shift, way) = (
            Shift::new(matrix),
            -Vec3::from(matrix.translation).with_y(0.0),
        );
        self.feet.iter_mut().for_each(|foot| foot.shift(&shift));
        if way.length() > SWINGING * leg_length * dt {
            self.body.travel = way.normalize();
        }
        if way.length() > 0.05 * leg_length * dt || shift.turn.abs() > 0.15 * dt {
            self.body.seconds_at_rest = 0.0;
        }
        // The pelvis goes on along the slope, so that it does not lag on a hill.
        let slope = slope.unwrap_or_else(|| {
            self.feet.iter().map(|foot| foot.print.slope).sum::<Vec3>() / self.feet.len() as f32
        });
        self.body
            .rise
            .iter_mut()
            .for_each(|rise| rise.value += matrix.translation.y + slope.dot(way));
        Some(way.length())
    }
}
