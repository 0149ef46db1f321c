//! What one character's springs remember, and moving a register of them on.

use glam::{Affine3A, DAffine3};

use super::layout::{BONE_POINTS, Layout, STEP};
use super::simulation::{Motion, Simulation};
use crate::pose::Pose;
use crate::rigging::kernels::geometry::inverse;
use crate::simd::*;

/// No more of one frame is simulated, in seconds.
const LONGEST_FRAME: f64 = 0.25;

#[derive(Clone, Debug)]
pub(super) struct State {
    /// As the [`Layout`] lists them.
    pub points: Vec<Quad>,
    /// The last frame's placement, unless the springs have been reset since.
    pub placement: Option<DAffine3>,
    pub since_step: f64,
}

impl State {
    /// Takes the points of each bone that has an index in `old`, and the time since they were stepped.
    pub fn copy_bones(&mut self, old: &Self, old_bones: &[Option<usize>]) {
        self.since_step = old.since_step;
        for (points, &bone) in self.points.chunks_mut(BONE_POINTS).zip(old_bones) {
            if let Some(bone) = bone {
                points.copy_from_slice(&old.points[BONE_POINTS * bone..][..BONE_POINTS]);
            }
        }
    }
}

/// What one character's frame is made from.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub placement: DAffine3,
    pub dt: f32,
}

impl Frame {
    fn seconds(&self) -> f64 {
        if self.dt.is_finite() {
            self.dt.max(0.0).into()
        } else {
            0.0
        }
    }

    /// Takes the points of a frame at `before` into this one.
    #[inline(never)]
    fn carry_from(&self, before: DAffine3) -> Affine3A {
        let (dt, now) = (self.seconds(), self.placement);
        // With no time to feel it in, movement would all land on the next step.
        match inverse(before).filter(|_| dt > LONGEST_FRAME || dt == 0.0) {
            Some(_) if before.matrix3 == now.matrix3 => Affine3A::IDENTITY,
            Some(back) => Affine3A::from_mat3((now.matrix3 * back.matrix3).as_mat3()),
            None => Affine3A::from_translation((before.translation - now.translation).as_vec3()),
        }
    }
}

/// There are at most as many as `set` has lanes. Each gives the bits that it would alone.
pub(super) fn update(
    layout: &Layout,
    teleport_distance: f32,
    set: InstructionSet,
    states: &mut [&mut State],
    poses: &mut [&mut Pose],
    frames: &[Frame],
) {
    if !layout.bones.is_empty() && !states.is_empty() {
        with_arena(
            |arena| vectorized!(set, simd => update_lanes(simd, arena, layout, teleport_distance, states, poses, frames)),
        );
    }
}

#[inline(always)]
fn update_lanes<S: Simd>(
    simd: S,
    arena: &Arena,
    layout: &Layout,
    teleport_distance: f32,
    states: &mut [&mut State],
    poses: &mut [&mut Pose],
    frames: &[Frame],
) {
    let identity = WideAffine::identity(simd);
    let mut motion = Motion {
        axes: identity,
        carry: identity,
        scale: splat(simd, 1.0),
    };
    let (mut placed, mut follows) = (0, 0);
    let mut points = ArenaVec::with_capacity_in(states.len(), arena);
    let mut clocks = ArenaVec::with_capacity_in(states.len(), arena);
    for (lane, (state, frame)) in states.iter_mut().zip(frames).enumerate() {
        let now = Some(frame.placement).filter(|&placement| inverse(placement).is_some());
        let before = std::mem::replace(&mut state.placement, now);
        if let Some(now) = now {
            placed |= 1 << lane;
            motion
                .axes
                .set_lane(lane, Affine3A::from_mat3(now.matrix3.as_mat3()));
            motion
                .scale
                .set_lane(lane, libm::cbrt(now.matrix3.determinant().abs()) as f32);
            if let Some(before) = before {
                follows |= 1 << lane;
                motion.carry.set_lane(lane, frame.carry_from(before));
            }
        }
        points.push(&mut state.points[..]);
        clocks.push((&mut state.since_step, frame.seconds().min(LONGEST_FRAME)));
    }
    let (mut simulation, jump) = Simulation::new(simd, arena, layout, poses, &points, &motion);
    follows &= jump.simd_le(teleport_distance).to_bitmask();
    if follows.count_ones() as usize != clocks.len() {
        simulation.settle(Flags::<S>::from_bitmask(simd, !follows));
    }
    for (lane, (since_step, dt)) in clocks.iter_mut().enumerate() {
        **since_step = if follows >> lane & 1 == 1 {
            **since_step + *dt
        } else {
            0.0
        };
    }
    loop {
        let (mut due, mut progress) = (0, splat(simd, 1.0));
        for (lane, (since_step, dt)) in clocks.iter_mut().enumerate() {
            if **since_step >= STEP {
                **since_step -= STEP;
                due |= 1 << lane;
                progress.set_lane(lane, (1.0 - **since_step / *dt) as f32);
            }
        }
        if due == 0 {
            break;
        }
        simulation.step(&Flags::<S>::from_bitmask(simd, due), &progress);
    }
    let mut between = splat(simd, 0.0);
    for (lane, (since_step, _)) in clocks.iter().enumerate() {
        between.set_lane(lane, (**since_step / STEP) as f32);
    }
    simulation.finish(&between, poses, placed, &mut points);
}
