use glam::{Affine3A, DAffine3, DVec3, Vec3};

use super::kernels::geometry::{inverse, part_of};
use super::kernels::sight::{Restraint, Sight};
use super::space::{self, frame, relative_as_drawn};
use crate::error::{Error, require};
use crate::pose::{Pose, unit_weight};
use crate::skeleton::{NodeRef, Skeleton};

/// Points a head, an eye or a weapon at a target, spreading the turn over a chain of joints.
#[derive(Clone, Debug)]
pub struct Aim {
    skeleton: Skeleton,
    /// Each joint, with its part of the turn that the joints above it leave.
    joints: Vec<(usize, f64)>,
    aimer: usize,
    /// The line of sight, in the space of `aimer`.
    origin: DVec3,
    forward: DVec3,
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
            limit: std::f32::consts::PI,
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
        let part = |index: usize| {
            let left: f64 = shares[index..].iter().copied().map(f64::from).sum();
            (nodes[index], f64::from(shares[index]) / left)
        };
        let aimer = nodes[nodes.len() - 1];
        Ok(Self {
            skeleton: skeleton.clone(),
            joints: (0..nodes.len())
                .filter(|&index| shares[index] > 0.0)
                .map(part)
                .collect(),
            aimer,
            origin: DVec3::ZERO,
            forward: into_rest(skeleton, aimer).matrix3
                * space::unit_direction("forward", forward)?,
        })
    }

    /// Starts the line of sight at an eye or a muzzle, given in model space in the rest pose.
    /// By default it starts at the last joint.
    ///
    /// # Errors
    /// If the point is not finite.
    pub fn with_origin(self, origin: Vec3) -> Result<Self, Error> {
        require!(origin.is_finite(), "origin", "a number is not finite");
        let origin = into_rest(&self.skeleton, self.aimer).transform_point3(origin.as_dvec3());
        Ok(Self { origin, ..self })
    }

    /// Turns the joints so that the line of sight passes through `target`.
    pub fn solve(&self, pose: &mut Pose, target: Vec3, options: AimOptions) {
        self.skeleton.check_fits(pose.skeleton());
        if !target.is_finite() || unit_weight(options.weight) == 0.0 {
            return;
        }
        let is_free = options.limit >= std::f32::consts::PI && options.weight >= 1.0;
        let restraint = (!is_free).then(|| Restraint {
            home: frame(pose, self.aimer).matrix3 * self.forward,
            limit: options.limit,
            weight: options.weight,
        });
        let mut above = None;
        let mut parent = Affine3A::IDENTITY;
        for &(joint, part) in &self.joints {
            let top = std::mem::replace(&mut above, self.skeleton.parent(joint));
            parent *= relative_as_drawn(pose, above, top);
            let aimer = relative_as_drawn(pose, Some(self.aimer), above).as_daffine3();
            let sight = Sight {
                parent: parent.as_daffine3(),
                inner_joint: pose.local(joint).translation.as_dvec3(),
                inner_eye: aimer.transform_point3(self.origin),
                inner_forward: aimer.matrix3 * self.forward,
            };
            let Some(turn) = sight.turn_to(target.as_dvec3(), restraint) else {
                return;
            };
            space::turn(pose, joint, part_of(turn, part));
        }
    }
}

fn into_rest(skeleton: &Skeleton, node: usize) -> DAffine3 {
    inverse(frame(&Pose::new(skeleton), node)).unwrap_or_default()
}
