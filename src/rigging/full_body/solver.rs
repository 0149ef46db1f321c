use std::sync::Arc;

use glam::{Quat, Vec3, Vec3A};

use super::goal::Goal;
use super::layout::Layout;
use super::limbs::Reach;
use super::plan::Plan;
use super::posed::{Aim, Motion, Posed, weakened};
use super::trunk::Trunk;
use crate::anatomy::Anatomy;
use crate::anatomy::geometry::swing;
use crate::error::{Error, require};
use crate::pose::Pose;
use crate::rigging::{JointLimit, TwoBone};
use crate::simd::{Arena, ArenaVec, with_arena};
use crate::skeleton::{NodeRef, Skeleton};
use crate::snapshot::Fingerprint;

/// How much of the trunk's turn a head takes back, when it looks at nothing.
const STEADYING: f32 = 0.5;

/// Meets several goals at once. The spine and the pelvis help as far as they must, and feet without a goal stay where they are.
/// It remembers nothing, and clones share their data.
#[derive(Clone, Debug)]
pub struct FullBody(Arc<Layout>);

/// How a character has it solve.
#[derive(Clone, Copy, Default)]
pub(crate) struct Manner {
    /// Whether the trunk helps, and joints keep to their limits. Otherwise only knees and elbows do.
    pub is_whole: bool,
    /// A point that the head goes on looking at.
    pub gaze: Option<Vec3>,
}

impl FullBody {
    /// For a [`Humanoid`](crate::retarget::Humanoid), with an adult's limits, or for a [`Creature`](crate::retarget::Creature).
    pub fn new(anatomy: impl Into<Anatomy>) -> Self {
        let plan = match anatomy.into() {
            Anatomy::Humanoid(own) => Plan::of_humanoid(&own),
            Anatomy::Creature(own) => Plan::of_creature(&own),
        };
        let skeleton = plan.skeleton.clone();
        // Only a rig that rests scaled to nothing has limits that are not finite.
        Self::of(plan).unwrap_or_else(|_| Self::without_trunk(&skeleton))
    }

    /// It has only the limbs that it is given.
    pub(crate) fn without_trunk(skeleton: &Skeleton) -> Self {
        Self::of(Plan::bare(skeleton)).expect("it has no limits")
    }

    fn of(plan: Plan) -> Result<Self, Error> {
        Layout::new(plan).map(|layout| Self(Arc::new(layout)))
    }

    /// Adds a limb that its anatomy lacks, such as a third arm.
    ///
    /// # Errors
    /// If it is of another skeleton, or shares a joint with the trunk or another limb.
    pub fn with_limb(self, limb: &TwoBone) -> Result<Self, Error> {
        let (mut plan, nodes) = (self.0.plan.clone(), limb.joints());
        require!(
            plan.skeleton.fits(limb.skeleton()),
            "the limb",
            "it is of another skeleton"
        );
        if let Some(joint) = plan.joints.iter().find(|joint| nodes.contains(&joint.node)) {
            let name = plan.skeleton.name(joint.node);
            return Err(Error::invalid(
                "the limb",
                format_args!("{name:?} is in the trunk or in another limb"),
            ));
        }
        plan.push_limb(&nodes, (1, limb.rest_hinge()), false, [None; 2]);
        Self::of(plan)
    }

    /// Keeps a joint within a limit, in place of the one that it had. The pelvis's counts from wherever it is posed. A pose that
    /// is past a limit may stay so.
    ///
    /// # Errors
    /// If it does not turn the joint, an angle is out of range, or a knee or an elbow is given no hinge.
    pub fn with_limit(self, joint: impl Into<NodeRef>, limit: JointLimit) -> Result<Self, Error> {
        let mut plan = self.0.plan.clone();
        let index = self.find(&joint.into(), plan.joints.len())?;
        plan.joints[index].limit = Some(limit);
        Self::of(plan)
    }

    /// Makes a joint of the trunk so many times as hard to turn, from 0.01 up. Infinity fixes it. The pelvis's holds for its movement too.
    ///
    /// # Errors
    /// If the joint is not of the trunk, or the stiffness is too low.
    pub fn with_stiffness(self, joint: impl Into<NodeRef>, stiffness: f32) -> Result<Self, Error> {
        require!(stiffness >= 0.01, "stiffness", "it must be at least 0.01");
        let mut plan = self.0.plan.clone();
        let index = self.find(&joint.into(), plan.trunk_count())?;
        plan.joints[index].stiffness = stiffness;
        Self::of(plan)
    }

    /// A node's limit, if it has one, which a [`Chain`](crate::rigging::Chain) or a ragdoll can be given too.
    pub fn limit(&self, node: usize) -> Option<JointLimit> {
        self.0
            .plan
            .joints
            .iter()
            .find(|joint| joint.node == node)?
            .limit
    }

    /// Among so many of the first joints.
    fn find(&self, joint: &NodeRef, count: usize) -> Result<usize, Error> {
        let Plan {
            skeleton, joints, ..
        } = &self.0.plan;
        let node = joint.resolve(skeleton, "joint")?;
        joints[..count]
            .iter()
            .position(|own| own.node == node)
            .ok_or_else(|| {
                let names =
                    Vec::from_iter(joints[..count].iter().map(|own| skeleton.name(own.node)));
                Error::invalid(
                    "joint",
                    format_args!("{:?} is none of {names:?}", skeleton.name(node)),
                )
            })
    }

    /// Takes each goal's node there, or as near as it goes, and returns the greatest distance that is left. Of two goals for one limb,
    /// the later counts.
    pub fn solve(&self, pose: &mut Pose, goals: &[Goal]) -> f32 {
        self.solve_in(
            Manner {
                is_whole: true,
                gaze: None,
            },
            pose,
            &mut goals.iter().copied(),
        )
    }

    pub(crate) fn solve_in(
        &self,
        manner: Manner,
        pose: &mut Pose,
        goals: &mut dyn Iterator<Item = Goal>,
    ) -> f32 {
        self.0.plan.skeleton.check_fits(pose.skeleton());
        let (mut goals, mut miss) = (goals.filter(|goal| goal.weight > 0.0).peekable(), 0.0);
        if goals.peek().is_some() {
            with_arena(|arena| miss = solve(arena, &self.0, manner, pose, goals));
        }
        miss
    }

    /// Whether a node moves with the trunk, and with no limb.
    pub(crate) fn is_on_trunk(&self, node: usize) -> bool {
        self.0.owners[node].is_some_and(|part| part < self.0.plan.trunk_count())
    }

    /// The nodes of the limb whose end carries a node, from its first joint to that end.
    pub(crate) fn limb_of(&self, node: usize) -> Option<impl Iterator<Item = usize> + Clone> {
        let plan = &self.0.plan;
        let limb = plan
            .limbs
            .iter()
            .find(|limb| Some(limb.first + limb.bones) == self.0.owners[node])?;
        Some(
            plan.joints[limb.first..=limb.first + limb.bones]
                .iter()
                .map(|joint| joint.node),
        )
    }

    /// About the length of a leg.
    pub(crate) fn size(&self) -> f32 {
        self.0.plan.size
    }

    pub(crate) fn add_to(&self, hash: &mut Fingerprint) {
        for (joint, part) in self.0.plan.joints.iter().zip(&self.0.parts) {
            hash.index(joint.node).number(joint.ease / joint.stiffness);
            if let Some(range) = part.range {
                hash.numbers(range.angles.as_ref())
                    .numbers(range.middle.as_ref())
                    .flag(range.is_round);
            }
        }
    }
}

fn solve(
    arena: &Arena,
    layout: &Layout,
    manner: Manner,
    pose: &mut Pose,
    goals: impl Iterator<Item = Goal>,
) -> f32 {
    let (posed, plan) = (&Posed::new(arena, layout, pose), &layout.plan);
    let aims = ArenaVec::from_iter_in(goals.filter_map(|goal| posed.aim(pose, &goal)), arena);
    let reaches = plan.limbs.iter().enumerate().filter_map(|(index, limb)| {
        let aim = aims
            .iter()
            .rfind(|aim| aim.part == limb.first + limb.bones)
            .copied();
        Reach::new(posed, index, aim).filter(|own| manner.is_whole || own.is_aimed())
    });
    let reaches = ArenaVec::from_iter_in(reaches, arena);
    let mut motions =
        ArenaVec::from_iter_in(std::iter::repeat_n(Motion::NONE, layout.parts.len()), arena);
    if manner.is_whole && plan.trunk_count() > 0 && !aims.is_empty() {
        let needs = ArenaVec::from_iter_in(reaches.iter().filter_map(|own| own.need(posed)), arena);
        let on_trunk = ArenaVec::from_iter_in(
            aims.iter()
                .filter(|aim| aim.part < plan.trunk_count())
                .copied(),
            arena,
        );
        let mut trunk = Trunk::new(arena, posed);
        trunk.solve(&needs, &on_trunk, &mut motions);
        if let Some(head) = plan
            .neck
            .clone()
            .last()
            .filter(|&head| motions[head] != Motion::NONE)
        {
            let on_neck = on_trunk.iter().filter(|aim| plan.neck.contains(&aim.part));
            let freedom = 1.0 - on_neck.map(|aim| aim.weight).fold(0.0, f32::max);
            let chest = layout.parts[plan.neck.start]
                .parent
                .map_or(Motion::NONE, |part| motions[part]);
            trunk.steady_head(
                weakened(steadying(posed.at(head), chest, manner.gaze), freedom),
                &mut motions,
            );
        }
    }
    for (index, limb) in plan.limbs.iter().enumerate() {
        let carrier = layout.parts[limb.first]
            .parent
            .map_or(Motion::NONE, |part| motions[part]);
        motions[limb.first..=limb.first + limb.bones].fill(carrier);
        let reach = reaches.iter().find(|own| own.index == index);
        if let Some(reach) = reach.filter(|own| own.is_aimed() || carrier != Motion::NONE) {
            reach.bend(posed, manner.is_whole, &mut motions);
        }
    }
    if motions.iter().all(|motion| motion.shift.is_finite()) {
        posed.write(&motions, pose);
    }
    let miss = |aim: &Aim| motions[aim.part].of(aim.point).distance(aim.goal);
    aims.iter().map(miss).fold(0.0, f32::max)
}

/// What a neck is to turn by, as it is posed, for a head at this place that has been carried along.
fn steadying(head: Vec3A, motion: Motion, gaze: Option<Vec3>) -> Quat {
    match gaze {
        Some(point) => {
            motion.turn.conjugate()
                * swing(
                    point - Vec3::from(head),
                    point - Vec3::from(motion.of(head)),
                )
        }
        None => weakened(motion.turn.conjugate(), STEADYING),
    }
}
