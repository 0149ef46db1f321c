//! The order of the feet's frame.

use std::sync::Arc;

use glam::{Affine3A, DAffine3, FloatExt, Quat, Vec3};

use super::foot::{Contact, Foot};
use super::foothold::early_arc;
use super::ground::{Ground, GroundHit};
use super::hold::{Moment, Posed, SWINGING};
use super::leg::{Leg, Motion, Pelvis, Reach};
use super::options::{FootLockOptions, FootOptions};
use super::plan::{FootPlan, Plan};
use crate::anatomy::sole::Sole;
use crate::error::Error;
use crate::math::Ray;
use crate::math::easing::{Damped, closed_share, smoothstep, wrapped};
use crate::math::level::{Shift, direction_of, yaw};
use crate::model::Model;
use crate::pose::{Pose, unit_weight};
use crate::rigging::TwoBone;
use crate::rigging::kernels::geometry::inverse;
use crate::rigging::space::{self, relative_as_drawn};
use crate::skeleton::Skeleton;
use crate::snapshot::{Fields, Fingerprint, Plain, Reader, Writer};

/// In leg lengths, how far the pelvis would have to sink before a held foot steps instead.
const OVERSTRETCHED: f32 = 0.05;
/// After so many seconds without moving, a character's feet settle.
const REST: f32 = 0.25;
/// A foot that is lifted by this share of a leg no longer tilts.
const LIFTED: f32 = 0.2;
/// In leg lengths, of a stepping sole above the ground.
const LEAST_CLEARANCE: f32 = 0.018;
/// In radians.
const STEEPEST_TILT: f32 = 1.4;

#[derive(Clone, Debug)]
pub(crate) struct FootSolver {
    skeleton: Skeleton,
    pelvis: usize,
    legs: Arc<[Leg]>,
    pub(super) feet: Vec<Foot>,
    pub(super) body: Body,
    /// Room for a frame's, if there are more than two.
    reaches: Vec<Reach>,
    /// Of the pelvis and the legs.
    pub fingerprint: u64,
}

/// What is remembered beside the feet.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Body {
    /// The last placement. None starts afresh.
    pub to_world: Option<DAffine3>,
    /// Whether any ground was found, so that heights stay in the world.
    pub is_grounded: bool,
    pub travel: Vec3,
    pub seconds_at_rest: f32,
    /// How far the pelvis is raised. None takes it to its place at once.
    pub rise: Option<Damped<f32>>,
}

/// What one frame is solved for.
pub(crate) struct Frame<'a> {
    pub to_world: DAffine3,
    pub dt: f32,
    /// None holds no foot.
    pub lock: Option<FootLockOptions>,
    pub placement: FootOptions,
    /// None stands for a level floor.
    pub cast: Option<&'a mut dyn FnMut(Ray) -> Option<GroundHit>>,
    pub plan: Option<Plan>,
}

impl FootSolver {
    /// `sole` gives that of the leg with an index, if it is known better than from the joints or the `model`'s skin at rest.
    pub fn new(
        skeleton: &Skeleton,
        model: Option<&Model>,
        pelvis: usize,
        limbs: Vec<TwoBone>,
        sole: impl Fn(usize) -> Option<Sole>,
    ) -> Result<Self, Error> {
        let (fingerprint, rest) = (
            TwoBone::fingerprint_of_legs(skeleton, pelvis, &limbs)?,
            Pose::new(skeleton),
        );
        let leg = |(index, limb): (usize, TwoBone)| Leg {
            sole: sole(index).unwrap_or_else(|| {
                Sole::at_rest(skeleton, model, limb.joints()[2], limb.length(&rest) as f32)
            }),
            limb,
        };
        Ok(Self {
            skeleton: skeleton.clone(),
            feet: vec![Foot::default(); limbs.len()],
            reaches: vec![Reach::default(); if limbs.len() > 2 { limbs.len() } else { 0 }],
            legs: limbs.into_iter().enumerate().map(leg).collect(),
            body: Body::default(),
            pelvis,
            fingerprint,
        })
    }

    /// Takes each sole from the skin.
    pub fn fit_soles(&mut self, model: &Model) {
        self.skeleton.check_fits(model.skeleton());
        for Leg { sole, .. } in Arc::make_mut(&mut self.legs) {
            *sole = Sole::at_rest(&self.skeleton, Some(model), sole.ankle, sole.leg_length);
        }
    }

    pub fn leg_count(&self) -> usize {
        self.legs.len()
    }

    pub fn sole(&self, leg: usize) -> &Sole {
        &self.legs[leg].sole
    }

    pub fn is_planted(&self, leg: usize) -> bool {
        self.feet[leg].contact == Contact::Planted
    }

    pub fn reset(&mut self) {
        self.body = Body::default();
        self.feet.fill(Foot::default());
    }

    /// The ground has moved so in the world, and the feet go with it.
    pub fn carry(&mut self, motion: DAffine3) {
        self.body.to_world = self
            .body
            .to_world
            .map(|before| motion * before)
            .filter(DAffine3::is_finite);
    }

    pub fn solve(&mut self, pose: &mut Pose, frame: Frame<'_>) {
        // A crowd of bipeds then works in the same memory.
        let (mut two, mut many) = ([Reach::default(); 2], std::mem::take(&mut self.reaches));
        let reaches = two.get_mut(..self.legs.len()).unwrap_or(&mut many);
        self.solve_in(reaches, pose, frame);
        self.reaches = many;
    }

    fn solve_in(&mut self, reaches: &mut [Reach], pose: &mut Pose, frame: Frame<'_>) {
        self.skeleton.check_fits(pose.skeleton());
        let (Some(to_model), Some(first)) = (inverse(frame.to_world), self.legs.first()) else {
            return self.reset();
        };
        let leg_length = first.sole.leg_length;
        let dt = if frame.dt.is_finite() {
            frame.dt.max(0.0)
        } else {
            0.0
        };
        let plan = frame.plan.as_ref().filter(|_| self.legs.len() == 2);
        let gone = self.follow_placement(
            frame.to_world,
            to_model,
            plan.map(|plan| plan.slope),
            leg_length,
            dt,
        );
        let is_fresh = gone.is_none();
        let mut ground = frame.cast.map(|cast| {
            let mut ground = Ground::new(
                cast,
                frame.to_world,
                to_model,
                leg_length * unit_weight(frame.placement.reach),
            );
            ground.slope = plan.map_or(Vec3::ZERO, |plan| plan.slope);
            ground
        });
        let above_pelvis = relative_as_drawn(pose, self.skeleton.parent(self.pelvis), None);
        let pelvis = Pelvis {
            node: self.pelvis,
            transform: above_pelvis * pose.locals.affine(self.pelvis),
            orientation: space::orientation(pose, Some(self.pelvis), None),
            is_rigid: space::is_rigid(pose, Some(self.pelvis), None),
        };
        for (leg, reach) in self.legs.iter().zip(&mut *reaches) {
            *reach = leg.read(pose, &pelvis);
        }
        let weights = [
            frame.lock.map_or(0.0, |lock| unit_weight(lock.weight)),
            unit_weight(frame.placement.weight),
        ];
        let hip_turn = plan.map_or(0.0, |plan| plan.hip_turn);
        let moment = frame.lock.map(|options| Moment {
            dt,
            travel: self.body.travel,
            speed: gone.unwrap_or(0.0) / dt.max(f32::MIN_POSITIVE),
            is_at_rest: self.body.seconds_at_rest > REST,
            hip_turn,
            options,
        });
        let share = if is_fresh {
            1.0
        } else {
            closed_share(dt, frame.placement.smoothing)
        };
        let followed = plan.filter(|plan| plan.weight > 0.5);

        let (mut steps, mut lifted, mut is_grounded) = ([None; 2], None::<f32>, false);
        for (index, reach) in reaches.iter_mut().enumerate() {
            let may_step = self
                .feet
                .iter()
                .all(|foot| foot.contact == Contact::Planted);
            let (leg, foot) = (&self.legs[index], &mut self.feet[index]);
            let own_plan = followed.map(|plan| &plan.feet[index]);
            let softness = followed
                .zip(own_plan.and_then(|own| own.swing))
                .map_or(0.0, |(_, swing)| swing.time);
            let posed = Posed {
                base: leg.sole.base(&reach.sole, softness),
                // Without a lock, nothing depends on it.
                heading: moment.as_ref().map_or(0.0, |_| reach.sole.heading()),
            };
            if is_fresh {
                foot.follow(
                    own_plan
                        .filter(|own| own.swing.is_none())
                        .map_or(posed, |own| Posed {
                            base: own.place,
                            heading: own.heading,
                        }),
                );
            }
            let before = foot.print.base;
            let step = match &moment {
                Some(moment) => {
                    let ankle = reach.ankle + (before - posed.base).with_y(0.0);
                    let is_overstretched = reach.headroom(reach.hip, ankle)
                        < -OVERSTRETCHED * leg_length * if may_step { 1.0 } else { 2.0 };
                    foot.hold(
                        &leg.sole,
                        posed,
                        own_plan,
                        moment,
                        may_step,
                        is_overstretched,
                    )
                }
                None => {
                    foot.follow(posed);
                    None
                }
            };
            let mut arc = 0.0;
            reach.bearing = 1.0 - smoothstep(0.03, 0.15, foot.lift / leg_length);
            if let Some(
                goal @ FootPlan {
                    swing: Some(swing), ..
                },
            ) = step
            {
                is_grounded |= foot.aim_step(ground.as_mut(), &leg.sole, &goal, &swing, dt);
                foot.step_to(&goal, &swing, leg_length, posed.heading + hip_turn);
                arc = foot.step.end.arcs[0] * early_arc(swing.time)
                    + foot.step.end.arcs[1] * early_arc(1.0 - swing.time);
                // A step that climbs or descends has height enough without all of the clips' own.
                let fall = (foot.step.end.height - foot.step.from.base.y).abs() / leg_length;
                foot.lift /= 1.0 + fall * foot.lift / (0.08 * leg_length);
                // The pose may tip the foot further than the gait's own clips did.
                let (dip, aloft) = (
                    posed.base.y - reach.sole.lowest,
                    smoothstep(0.0, 0.22, swing.time.min(1.0 - swing.time)),
                );
                foot.lift = foot.lift.max(dip + LEAST_CLEARANCE * leg_length * aloft);
                reach.clearance = foot.lift + arc - dip;
                if !foot.step.is_own {
                    reach.bearing = 1.0 - smoothstep(0.0, 0.2, swing.time);
                }
            } else if let Some(ground) = &mut ground {
                let forward = moment
                    .as_ref()
                    .map_or(reach.sole.forward, |_| direction_of(foot.print.heading));
                let surprise = foot.find_ground(
                    ground,
                    &leg.sole,
                    forward,
                    (foot.print.base - before).with_y(0.0),
                    dt,
                    share,
                );
                is_grounded |= surprise.is_some();
                // What all feet find alike is the whole ground rising or sinking.
                let surprise = surprise
                    .filter(|surprise| surprise.abs() <= 5.0 * leg_length * dt)
                    .unwrap_or(0.0);
                lifted = Some(lifted.map_or(surprise, |other| {
                    surprise.clamp(other.min(0.0), other.max(0.0))
                }));
                if is_grounded {
                    foot.lift = foot.lift.max(0.0);
                }
            } else {
                (foot.print.base.y, foot.print.slope) = (0.0, Vec3::ZERO);
            }
            if let Some(own) = steps.get_mut(index) {
                *own = step;
            }
            let tilt = tilt_to(
                foot.print.slope,
                frame.placement.tilt_limit,
                weights[1]
                    * if step.is_some() {
                        1.0
                    } else {
                        unit_weight(1.0 - foot.lift / (LIFTED * leg_length))
                    },
            );
            let turn = wrapped(foot.print.heading - posed.heading) * weights[0];
            let level = posed.base.lerp(foot.print.base, weights[0]);
            let height = posed.base.y.lerp(foot.lift, weights[0].max(weights[1]))
                + (foot.print.base.y + arc) * weights[1];
            reach.motion = Motion {
                from: posed.base,
                to: level.with_y(height),
                turn: if turn == 0.0 { tilt } else { tilt * yaw(turn) },
            };
            reach.twist = wrapped(turn - hip_turn);
        }
        self.body.is_grounded = is_grounded;

        let body_turn = plan.map(|plan| plan.lean * yaw(plan.hip_turn));
        let hips = reaches.iter().map(|reach| reach.hip).sum::<Vec3>() / self.legs.len() as f32;
        let turned = body_turn.map(|turn| {
            Affine3A::from_translation(hips)
                * Affine3A::from_quat(turn)
                * Affine3A::from_translation(-hips)
        });
        for reach in reaches.iter_mut() {
            if let Some(turned) = turned {
                (reach.mount, reach.hip) =
                    (turned * reach.mount, turned.transform_point3(reach.hip));
            }
        }
        let rise = self.raise_pelvis(
            reaches,
            followed.map(|plan| (plan, steps)),
            lifted.unwrap_or(0.0),
            weights,
            leg_length,
            dt,
        );
        if !(self.body.is_sound() && self.feet.iter().all(|foot| foot.is_sound())) {
            return self.reset();
        }
        if weights == [0.0; 2] {
            return;
        }

        let mut slide = Vec3::Y * rise;
        if let Some((turn, turned)) = body_turn.zip(turned) {
            space::turn_in_model_space(pose, self.pelvis, turn);
            let joint = Vec3::from(pelvis.transform.translation);
            slide += turned.transform_point3(joint) - joint;
        }
        if slide != Vec3::ZERO {
            space::slide(
                pose,
                self.pelvis,
                above_pelvis.as_daffine3(),
                slide.as_dvec3(),
            );
        }
        for (leg, reach) in self.legs.iter().zip(reaches) {
            reach.mount.translation.y += rise;
            reach.hip.y += rise;
            leg.bend(pose, reach, body_turn.unwrap_or_default());
        }
    }

    /// Shifts what is remembered into this frame's model space. Gives how far the character has gone, or none if it starts afresh.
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

    pub fn write(&self, writer: &mut Writer<'_>) {
        self.body.write(writer);
        self.feet.iter().for_each(|foot| foot.write(writer));
    }

    pub fn read(&mut self, reader: &mut Reader<'_>, keeps: bool) -> Result<(), Error> {
        let body = Body::read(reader, "the pelvis")?;
        for place in &mut self.feet {
            let foot = Foot::read(reader, "a foot")?;
            if keeps {
                *place = foot;
            }
        }
        if keeps {
            self.body = body;
        }
        Ok(())
    }

    pub fn add_to(&self, hash: &mut Fingerprint) {
        hash.whole(self.fingerprint);
        self.legs
            .iter()
            .for_each(|leg| _ = hash.numbers(&leg.sole.reaches).number(leg.sole.half_width));
    }
}

/// Turns a level sole `share` of the way to a slope.
#[inline]
fn tilt_to(slope: Vec3, limit: f32, share: f32) -> Quat {
    let steepness = slope.length();
    if steepness == 0.0 || share == 0.0 {
        return Quat::IDENTITY;
    }
    let (sin, cos) =
        libm::sincosf(0.5 * share * libm::atanf(steepness).min(STEEPEST_TILT.min(limit).max(0.0)));
    Quat::from_vec4((slope.cross(Vec3::Y) * (sin / steepness)).extend(cos))
}

impl Plain for Body {
    #[inline]
    fn list(&mut self, fields: &mut impl Fields) {
        fields.optional(&mut self.to_world, Fields::placement);
        fields.flag(&mut self.is_grounded);
        fields.vectors([&mut self.travel]);
        fields.number(&mut self.seconds_at_rest);
        fields.optional(&mut self.rise, |fields, rise| fields.damped([rise]));
    }
}
