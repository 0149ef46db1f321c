use std::f32::consts::PI;

use glam::{DAffine3, Vec3};

use super::ancestry::{Ancestry, Composed};
use super::kernels::geometry::inverse;
use super::kernels::sight::{Restraint, Sight};
use super::space::{self, frame};
use crate::error::{Error, require};
use crate::pose::lanes::{PoseLanes, set_in_lanes};
use crate::pose::locals::ROTATION;
use crate::pose::{Pose, unit_weight};
use crate::simd::*;
use crate::skeleton::{NodeRef, Skeleton};

/// A target is brought this near, along its direction, so that its square is finite.
const FURTHEST: f32 = 1e12;

/// Points a head, an eye or a weapon at a target, spreading the turn over a chain of joints.
#[derive(Clone, Debug)]
pub struct Aim {
    skeleton: Skeleton,
    /// A line of nodes, whose last aims.
    ancestry: Ancestry,
    /// Each joint's place there, with its part of the turn that the joints above it leave.
    joints: Vec<(usize, f32)>,
    aimer: usize,
    /// The line of sight, in the space of `aimer`.
    origin: Vec3,
    forward: Vec3,
}

/// What a register of characters aims at, in model space. A lane without weight stays as it is.
pub(crate) struct Gaze<S: Simd> {
    pub target: WideVec3<S>,
    pub weight: Floats<S>,
}

/// How far an [`Aim`] turns.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AimOptions {
    /// The most that the line of sight turns from where the pose has it, in radians. Under a limit
    /// the turn also fades as the target passes behind, so that it never jumps from side to side.
    /// The default is pi: no limit.
    pub limit: f32,
    /// How much of the turn is made. The default is 1.
    pub weight: f32,
}

impl Default for AimOptions {
    fn default() -> Self {
        Self {
            limit: PI,
            weight: 1.0,
        }
    }
}

impl Aim {
    /// Takes joints from the top down, each with its share of the turn; the shares need not sum
    /// to 1. The last joint aims, and `forward` is where it points at rest, in model space.
    ///
    /// # Errors
    /// If there is no joint, one does not exist or is not below the one before, a share is
    /// negative or not finite, all shares are 0, or `forward` is zero or not finite.
    pub fn new(
        skeleton: &Skeleton,
        joints: impl IntoIterator<Item = (impl Into<NodeRef>, f32)>,
        forward: Vec3,
    ) -> Result<Self, Error> {
        let (nodes, shares): (Vec<_>, Vec<f32>) = joints.into_iter().unzip();
        let nodes = space::line(skeleton, nodes, 1)?;
        require!(
            shares
                .iter()
                .all(|share| (0.0..f32::INFINITY).contains(share))
                && shares.iter().any(|&share| share > 0.0),
            "joints",
            "the shares must be finite, not negative, and not all 0"
        );
        let aimer = nodes[nodes.len() - 1];
        let ancestry = Ancestry::new(skeleton, [aimer]);
        let part = |index: usize| {
            let left: f64 = shares[index..].iter().copied().map(f64::from).sum();
            (
                ancestry.place(nodes[index]),
                (f64::from(shares[index]) / left) as f32,
            )
        };
        Ok(Self {
            skeleton: skeleton.clone(),
            joints: (0..nodes.len())
                .filter(|&index| shares[index] > 0.0)
                .map(part)
                .collect(),
            aimer,
            ancestry,
            origin: Vec3::ZERO,
            forward: (into_rest(skeleton, aimer).matrix3
                * space::unit_direction("forward", forward)?)
            .normalize_or_zero()
            .as_vec3(),
        })
    }

    /// Starts the line of sight at an eye or a muzzle, given in model space in the rest pose.
    /// By default it starts at the last joint.
    ///
    /// # Errors
    /// If the point is not finite.
    pub fn with_origin(self, origin: Vec3) -> Result<Self, Error> {
        require!(origin.is_finite(), "origin", "a number is not finite");
        let origin = into_rest(&self.skeleton, self.aimer)
            .transform_point3(origin.as_dvec3())
            .as_vec3();
        Ok(Self { origin, ..self })
    }

    /// Turns the joints so that the line of sight passes through `target`.
    pub fn solve(&self, pose: &mut Pose, target: Vec3, options: AimOptions) {
        self.skeleton.check_fits(pose.skeleton());
        if !target.is_finite() {
            return;
        }
        let target = target * (FURTHEST / target.abs().max_element()).min(1.0);
        with_arena(|arena| {
            vectorized!(simd => {
                let gaze = Gaze { target: WideVec3::splat(simd, target), weight: splat(simd, unit_weight(options.weight)) };
                self.solve_lanes(simd, arena, &mut [pose], options.limit, |_| gaze);
            })
        });
    }

    /// For a pose in each lane. `gaze` is given where the last joint is.
    #[inline(always)]
    pub(crate) fn solve_lanes<S: Simd>(
        &self,
        simd: S,
        arena: &Arena,
        poses: &mut [&mut Pose],
        limit: f32,
        gaze: impl FnOnce(WideVec3<S>) -> Gaze<S>,
    ) {
        let input = PoseLanes::new(self.skeleton.rest_locals(), poses);
        let mut line = self
            .ancestry
            .compose(simd, arena, &input, &WideAffine::identity(simd));
        let gaze = gaze(line.frames[self.ancestry.place(self.aimer)].translation);
        let chosen = gaze.weight.simd_gt(0.0).to_bitmask();
        if chosen == 0 {
            return;
        }
        self.turn(simd, arena, &mut line, &gaze, limit);
        for &(place, _) in &self.joints {
            set_in_lanes(
                simd,
                poses,
                (self.ancestry.node(place), ROTATION),
                line.locals[place].rotation.to_quads(),
                chosen,
            );
        }
    }

    /// Turns the joints' local rotations.
    #[inline(never)]
    fn turn<S: Simd>(
        &self,
        simd: S,
        arena: &Arena,
        line: &mut Composed<'_, S>,
        gaze: &Gaze<S>,
        limit: f32,
    ) {
        simd.vectorize(
            #[inline(always)]
            || {
                let Composed { locals, frames } = line;
                let (mut eye, mut forward) = (
                    WideVec3::splat(simd, self.origin),
                    WideVec3::splat(simd, self.forward),
                );
                let restraint = Restraint {
                    home: frames[frames.len() - 1]
                        .matrix3
                        .transform(forward)
                        .normalize_or_zero(),
                    limit: PI * unit_weight(limit / PI),
                    weight: gaze.weight,
                };
                // The line of sight in the space of each node's parent, from the last node up.
                let mut sights = ArenaVec::with_capacity_in(locals.len(), arena);
                let mut composed = self.joints[0].0;
                for local in locals[composed..].iter().rev() {
                    (eye, forward) = (local.transform_point(eye), local.transform_vector(forward));
                    sights.push((eye, forward));
                }
                let mut parent = frames[composed - 1];
                for &(place, part) in &self.joints {
                    for local in &locals[composed..place] {
                        parent = parent.times(&local.to_affine());
                    }
                    composed = place;
                    let (inner_eye, inner_forward) = sights[locals.len() - 1 - place];
                    let local = &mut locals[place];
                    let sight = Sight {
                        parent,
                        inner_joint: local.translation,
                        inner_eye,
                        inner_forward,
                    };
                    let mut turn = sight.turn_to(gaze.target, &restraint);
                    if part < 1.0 {
                        let angle = turn.xyz.length().arctangent(turn.w.abs()).copysign(turn.w);
                        turn = turn.with_angle(angle * (2.0 * part));
                    }
                    local.rotation = (turn * local.rotation).normalize();
                }
            },
        );
    }
}

fn into_rest(skeleton: &Skeleton, node: usize) -> DAffine3 {
    inverse(frame(&Pose::new(skeleton), node)).unwrap_or_default()
}
