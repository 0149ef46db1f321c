//! The order of the feet's frame, for a register of characters.
//!
//! Geometry is worked out in lanes. Between those stages, each character decides for itself, and casts its rays.

use arrayvec::ArrayVec;
use glam::{Quat, Vec3};

use super::goal::{Footwork, Intent};
use super::ground::Cast;
use super::leg::{Bent, Bones, Goals, Reach};
use super::probe::{Probe, Soundings};
use super::solver::{FootSolver, Frame, Leg, Legs};
use crate::pose::Pose;
use crate::pose::lanes::{PoseLanes, set_in_lanes};
use crate::pose::locals::{ROTATION, TRANSLATION};
use crate::rigging::{TwoBoneOptions, space};
use crate::simd::*;

/// What the lanes' pelvises do, in model space.
struct Pelvis<S: Simd> {
    turn: WideQuat<S>,
    turns: Flags<S>,
    /// The point between the hip joints, which it turns about.
    pivot: WideVec3<S>,
    /// Until it is raised, the height that it would have if every leg reached.
    rise: Floats<S>,
}

impl FootSolver {
    /// Without `cast`, the floor is level.
    pub fn solve(&mut self, pose: &mut Pose, frame: Frame, cast: Option<&mut Cast<'_>>) {
        self.rig.skeleton.check_fits(pose.skeleton());
        let rig = self.rig.clone();
        Self::solve_for(
            &rig,
            InstructionSet::active(),
            &mut [self],
            &mut [pose],
            &[frame],
            cast,
        );
    }

    /// For copies of this solver, at most as many as `set` has lanes. Each gives the bits that it would alone.
    pub fn solve_copies(
        &self,
        set: InstructionSet,
        solvers: &mut [&mut Self],
        poses: &mut [&mut Pose],
        frames: &[Frame],
        cast: &mut Cast<'_>,
    ) {
        Self::solve_for(&self.rig, set, solvers, poses, frames, Some(cast));
    }

    fn solve_for(
        rig: &Legs,
        set: InstructionSet,
        solvers: &mut [&mut Self],
        poses: &mut [&mut Pose],
        frames: &[Frame],
        cast: Option<&mut Cast<'_>>,
    ) {
        if !rig.legs.is_empty() && !poses.is_empty() {
            with_arena(
                |arena| vectorized!(set, simd => rig.solve(simd, arena, solvers, poses, frames, cast)),
            );
        }
    }
}

impl Legs {
    #[inline(always)]
    fn solve<S: Simd>(
        &self,
        simd: S,
        arena: &Arena,
        solvers: &mut [&mut FootSolver],
        poses: &mut [&mut Pose],
        frames: &[Frame],
        mut cast: Option<&mut Cast<'_>>,
    ) {
        let mut lanes = ArrayVec::<_, MOST_LANES>::new();
        for (solver, frame) in solvers.iter_mut().zip(frames) {
            lanes.push(Footwork::start(solver, frame));
        }
        let soundings = ArrayVec::<_, MOST_LANES>::from_iter(
            lanes
                .iter()
                .map(|work| work.as_ref().map(|work| work.sounding)),
        );
        let Some(any) = soundings.iter().flatten().next() else {
            return;
        };
        let mut ground = Soundings::new(
            simd,
            std::array::from_fn(|lane| soundings.get(lane).and_then(Option::as_ref).unwrap_or(any)),
        );
        let mut pelvis = Pelvis {
            turn: WideQuat::identity(simd),
            turns: Flags::<S>::splat(simd, false),
            pivot: WideVec3::splat(simd, Vec3::ZERO),
            rise: splat(simd, 0.0),
        };
        let mut turning = 0;
        for (lane, frame) in frames.iter().enumerate() {
            if let Some(plan) = &frame.plan {
                ground.slope.set_lane(lane, plan.slope);
                pelvis.turn.set_lane(lane, plan.body_turn());
                turning |= 1 << lane;
            }
        }

        let input = PoseLanes::new(self.skeleton.rest_locals(), poses);
        let composed = self
            .ancestry
            .compose(simd, arena, &input, &WideAffine::identity(simd));
        let bones = Bones::new(simd, arena, &self.ancestry, composed);
        let mut reaches = ArenaVec::with_capacity_in(self.legs.len(), arena);
        let (mut probes, mut intents) = (
            [Probe::default(); MOST_LANES],
            [Intent::default(); MOST_LANES],
        );
        for (index, leg) in self.legs.iter().enumerate() {
            let (mut swing, mut shown) = (splat(simd, 0.0), WideVec3::splat(simd, Vec3::ZERO));
            for (lane, work) in working(&mut lanes).filter(|(_, work)| work.frame.lock.is_some()) {
                shown.set_lane(lane, work.solver.feet[index].print.base);
                if let Some(own) = work.frame.gait().and_then(|plan| plan.feet[index].swing) {
                    swing.set_lane(lane, own.time);
                }
            }
            reaches.push((leg.read(simd, &bones, swing, shown), Goals::zero(simd)));
            let (reach, goals) = &mut reaches[index];
            let mut probed = 0;
            for (lane, work) in working(&mut lanes) {
                intents[lane] = work.decide(
                    index,
                    &reach.seen(lane),
                    cast.as_deref_mut(),
                    &mut probes[lane],
                );
                probed |= u64::from(intents[lane].is_probed) << lane;
            }
            if let Some(cast) = cast.as_deref_mut().filter(|_| probed != 0) {
                ground.probe(simd, cast, &leg.sole, &mut probes, probed);
            }
            for (lane, work) in working(&mut lanes) {
                goals.set_lane(
                    lane,
                    &work.goal(index, reach.seen(lane).posed, &intents[lane], &probes[lane]),
                );
            }
        }

        for (lane, work) in working(&mut lanes) {
            let level = match self.middle {
                Some(middle) => {
                    let (turn, level) = work.solver.tilt(work.frame, middle);
                    pelvis.turn.set_lane(lane, turn);
                    turning |= 1 << lane;
                    level
                }
                None => work.level(),
            };
            pelvis.rise.set_lane(lane, level);
        }
        pelvis.turns = Flags::<S>::from_bitmask(simd, turning);
        let drops = pelvis.make_room(simd, &mut reaches);
        let mut chosen = 0;
        for (
            lane,
            Footwork {
                solver,
                frame,
                lifted,
                ..
            },
        ) in working(&mut lanes)
        {
            pelvis.rise.set_lane(
                lane,
                solver.raise_pelvis(
                    frame,
                    pelvis.rise.lane(lane),
                    drops.lane(lane),
                    lifted.unwrap_or(0.0),
                ),
            );
            if !solver.is_sound() {
                solver.reset();
            } else if frame.weights() != [0.0; 2] {
                chosen |= 1 << lane;
            }
        }
        self.pose(simd, poses, chosen, &bones, &pelvis, &reaches);
    }

    #[inline(never)]
    fn pose<S: Simd>(
        &self,
        simd: S,
        poses: &mut [&mut Pose],
        chosen: u64,
        bones: &Bones<'_, S>,
        pelvis: &Pelvis<S>,
        reaches: &[(Reach<S>, Goals<S>)],
    ) {
        simd.vectorize(
            #[inline(always)]
            || {
                let (place, joint) = (
                    self.ancestry.place(self.pelvis),
                    bones.frame(self.pelvis).translation,
                );
                let mut slide = pelvis.turned(joint) - joint;
                slide.y += pelvis.rise;
                let inner_slide = bones.composed.frames[self.ancestry.parent(place)]
                    .matrix3
                    .inverse()
                    .transform(slide);
                let slid = bones.composed.locals[place].translation + inner_slide;
                set_in_lanes(
                    simd,
                    poses,
                    (self.pelvis, TRANSLATION),
                    slid.to_quads(),
                    chosen & slide.length_squared().simd_gt(0.0).to_bitmask(),
                );
                if pelvis.turns.any_true() {
                    let turned = bones.turned(self.pelvis, pelvis.turn);
                    set_in_lanes(
                        simd,
                        poses,
                        (self.pelvis, ROTATION),
                        turned.to_quads(),
                        chosen & pelvis.turns.to_bitmask(),
                    );
                }
                for (leg, &(mut reach, ref goals)) in self.legs.iter().zip(reaches) {
                    reach.hip.y += pelvis.rise;
                    leg.pose(
                        simd,
                        poses,
                        chosen,
                        &leg.bend(bones, reach, goals, pelvis.turn),
                    );
                }
            },
        );
    }
}

/// The lanes that have anything to do.
#[inline(always)]
fn working<'l, 'a>(
    lanes: &'l mut [Option<Footwork<'a>>],
) -> impl Iterator<Item = (usize, &'l mut Footwork<'a>)> {
    lanes
        .iter_mut()
        .enumerate()
        .filter_map(|(lane, work)| Some((lane, work.as_mut()?)))
}

impl<S: Simd> Pelvis<S> {
    #[inline(always)]
    fn turned(&self, point: WideVec3<S>) -> WideVec3<S> {
        WideVec3::select(
            self.turns,
            self.pivot + self.turn.rotate(point - self.pivot),
            point,
        )
    }

    /// Moves the feet and the hips, and gives how far it must drop for every leg to reach.
    #[inline(never)]
    fn make_room(&mut self, simd: S, reaches: &mut [(Reach<S>, Goals<S>)]) -> Floats<S> {
        simd.vectorize(
            #[inline(always)]
            || {
                let share = splat(simd, (reaches.len() as f32).recip());
                for (reach, _) in &*reaches {
                    self.pivot = reach.hip.scaled_sum(share, self.pivot);
                }
                let mut drop = splat(simd, 0.0);
                for (reach, goals) in reaches {
                    reach.move_foot(goals);
                    reach.hip = self.turned(reach.hip);
                    let span = reach.hip.with_y(reach.hip.y + self.rise) - reach.ankle;
                    let is_stretched = span
                        .length_squared()
                        .simd_gt(reach.lengths[0] * reach.lengths[0]);
                    drop = ((self.rise - reach.headroom(reach.hip, reach.ankle)) * goals.bearing)
                        .only(is_stretched)
                        .at_least(drop);
                    if goals.landing_share.simd_gt(0.0).any_true() {
                        let landed = goals.landing_base + (reach.ankle - goals.base);
                        let lack =
                            self.rise - reach.headroom(reach.hip + goals.landing_travel, landed);
                        drop = (lack * goals.landing_share).at_least(drop);
                    }
                }
                drop
            },
        )
    }
}

impl Leg {
    #[inline(always)]
    fn pose<S: Simd>(&self, simd: S, poses: &mut [&mut Pose], chosen: u64, bent: &Bent<S>) {
        let (joints, solved) = (self.limb.joints(), bent.is_solved.to_bitmask());
        for (joint, rotation) in joints.into_iter().zip(&bent.rotations) {
            set_in_lanes(
                simd,
                poses,
                (joint, ROTATION),
                rotation.to_quads(),
                chosen & solved,
            );
        }
        for lane in lanes_in(chosen & !solved) {
            if let Some((turn, _)) = bent
                .flexed
                .filter(|own| own.1.to_bitmask() >> lane & 1 == 1)
            {
                space::turn_in_model_space(poses[lane], joints[1], turn.lane(lane));
            }
            self.bend_alone(
                poses[lane],
                bent.ankle.lane(lane),
                bent.twist.lane(lane),
                bent.orientation.lane(lane),
            );
        }
        if let Some(toes) = self.sole.toes.filter(|_| bent.raises_heel.any_true()) {
            set_in_lanes(
                simd,
                poses,
                (toes, ROTATION),
                bent.toes.to_quads(),
                chosen & bent.raises_heel.to_bitmask(),
            );
        }
    }

    /// For a leg that is scaled unevenly, is nearly straight, has three bones, or has a foot that hangs elsewhere.
    #[inline(never)]
    fn bend_alone(&self, pose: &mut Pose, ankle: Vec3, twist: Quat, orientation: Quat) {
        let [hip, _, foot] = self.limb.joints();
        space::turn_in_model_space(pose, hip, twist);
        self.limb.solve_on(
            self.limb.mount(pose),
            pose,
            ankle.as_dvec3(),
            TwoBoneOptions::default(),
        );
        space::orient(pose, foot, orientation);
    }
}
