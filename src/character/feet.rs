//! A character's feet, with their options.

use glam::Vec3;

use super::placement::Placement;
use super::set_up::Legs;
use crate::anatomy::sole::Sole;
use crate::anatomy::{Anatomy, Humanoid, NodeNames};
use crate::error::{Error, require};
use crate::pose::Pose;
use crate::rigging::feet::{FootSolver, Frame, Plan};
use crate::rigging::{FootLockOptions, FootOptions, TwoBone};
use crate::skeleton::NodeRef;
use crate::snapshot::Fingerprint;

/// The underside of one of a character's [feet](super::Character::feet), in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Foot {
    /// The back of the sole.
    pub heel: Vec3,
    /// Under the joint of the toes.
    pub ball: Vec3,
    /// The front of the sole.
    pub tip: Vec3,
    /// Whether it is held on the ground.
    pub is_planted: bool,
}

pub(super) struct Feet {
    pub solver: FootSolver,
    options: (FootOptions, FootLockOptions),
    /// Whether they are a humanoid's left and right, which gaits can plan for.
    is_humanoid: bool,
}

impl Feet {
    pub fn new(
        names: &NodeNames,
        legs: Legs,
        options: (FootOptions, FootLockOptions),
    ) -> Result<Option<Self>, Error> {
        let legs = match legs {
            Legs::None => return Ok(None),
            Legs::Found => legs_of(names.anatomy("feet")?)?,
            Legs::EndingAt(ankles) => ankles
                .iter()
                .map(|ankle| leg_ending_at(names, ankle))
                .collect::<Result<_, _>>()?,
        };
        let (humanoid, top) = match names.anatomy("feet") {
            Ok(Anatomy::Humanoid(own)) => (Some(own), None),
            Ok(Anatomy::Creature(own)) => (None, Some(own.build.top)),
            Err(_) => (None, None),
        };
        let model = names.body();
        let (skeleton, ankles) = (
            model.skeleton(),
            Vec::from_iter(legs.iter().map(|leg| leg.joints()[2])),
        );
        require!(!legs.is_empty(), "feet_at", "there is no foot");
        require!(
            (1..ankles.len()).all(|index| !ankles[..index].contains(&ankles[index])),
            "feet_at",
            "an ankle is given twice"
        );
        require!(
            (0.0..=std::f32::consts::PI).contains(&options.0.tilt_limit.max(options.1.twist)),
            "feet",
            "an angle must be at most pi, in radians"
        );
        // The pelvis is above every leg, and carries the trunk, which some rigs hang beside the legs.
        let bones = ["hips", "head", "leftUpperArm", "rightUpperArm"];
        let trunk = humanoid
            .iter()
            .flat_map(|humanoid| bones.map(|bone| humanoid.node(bone)))
            .flatten()
            .chain(top);
        let sockets = legs.iter().map(|leg| skeleton.parent(leg.joints()[0]));
        let carried: Option<Vec<usize>> = sockets.chain(trunk.map(Some)).collect();
        let pelvis = carried.and_then(|carried| skeleton.common_ancestor(&carried));
        let pelvis = pelvis.ok_or_else(|| {
            Error::invalid(
                "feet",
                "no joint carries the legs and the body; add a root above them",
            )
        })?;
        let is_biped = |humanoid: &&Humanoid| {
            ankles
                .iter()
                .copied()
                .map(Some)
                .eq(["leftFoot", "rightFoot"].map(|foot| humanoid.node(foot)))
        };
        let biped = humanoid.filter(is_biped);
        let solver = FootSolver::new(skeleton, Some(model), pelvis, legs, |side| {
            biped.map(|humanoid| Sole::of_humanoid(humanoid, side))
        })?;
        Ok(Some(Self {
            solver,
            options,
            is_humanoid: biped.is_some(),
        }))
    }

    /// What the solver is to do, at a weight above 0.
    #[inline]
    pub fn frame(&self, at: &Placement, dt: f32, weight: f32, plan: Option<Plan>) -> Frame {
        let (mut placement, mut lock) = self.options;
        placement.weight *= weight;
        lock.weight *= weight;
        let plan = plan.filter(|_| self.is_humanoid);
        Frame {
            to_world: at.to_world(),
            lock: (lock.weight > 0.0 || plan.is_some()).then_some(lock),
            dt,
            placement,
            plan,
        }
    }

    /// As a copy of its solver holds them.
    pub fn read<'a>(
        solver: &'a FootSolver,
        pose: &'a Pose,
        at: &Placement,
    ) -> impl Iterator<Item = Foot> + use<'a> {
        let to_world = at.to_world();
        (0..solver.leg_count()).map(move |leg| {
            let points = solver.sole(leg).read(pose).points;
            let [heel, ball, tip] =
                points.map(|point| to_world.transform_point3(point.as_dvec3()).as_vec3());
            Foot {
                heel,
                ball,
                tip,
                is_planted: solver.is_planted(leg),
            }
        })
    }

    pub fn add_to(&self, hash: &mut Fingerprint) {
        let (
            FootOptions {
                reach,
                tilt_limit,
                smoothing,
                weight,
            },
            lock,
        ) = self.options;
        self.solver.add_to(hash);
        hash.numbers(&[reach, tilt_limit, smoothing, weight]);
        hash.numbers(&[lock.contact_height, lock.drift, lock.twist, lock.weight]);
    }
}

fn legs_of(anatomy: &Anatomy) -> Result<Vec<TwoBone>, Error> {
    match anatomy {
        Anatomy::Humanoid(own) => ["leftFoot", "rightFoot"]
            .into_iter()
            .map(|foot| TwoBone::of_humanoid(own, foot))
            .collect(),
        Anatomy::Creature(own) => Ok(TwoBone::of_creature(own).collect()),
    }
}

/// One of its anatomy's follows its bone map.
fn leg_ending_at(names: &NodeNames, ankle: &NodeRef) -> Result<TwoBone, Error> {
    let node = names.node(ankle, "feet_at")?;
    let known = names.anatomy("").and_then(legs_of).unwrap_or_default();
    let own = known.into_iter().find(|leg| leg.joints()[2] == node);
    own.map_or_else(|| TwoBone::ending_at(names.body().skeleton(), node), Ok)
}
