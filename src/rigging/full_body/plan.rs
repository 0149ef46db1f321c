//! Which joints of a body are turned, how readily and how far.
//!
//! A person's ranges are those of a supple adult, rounded.

use glam::{Quat, Vec3};

use crate::anatomy::bones::{self, ARMS, LEGS, SHOULDER, SIDES};
use crate::anatomy::geometry::swing;
use crate::anatomy::{Creature, Humanoid, owners};
use crate::math::level::heading_of;
use crate::pose::Pose;
use crate::rigging::JointLimit;
use crate::rigging::range::Range;
use crate::skeleton::Skeleton;

/// Of a longer spine, neck or tail, only so many joints are turned.
const MOST_JOINTS: usize = 6;
/// In radians, the most that a knee or an elbow bends.
const FOLDED: f32 = 2.7;

#[derive(Clone, Debug)]
pub(super) struct Plan {
    pub skeleton: Skeleton,
    /// By node, what it moves with.
    pub carriers: Vec<Option<usize>>,
    /// Each after the one that carries it. The trunk's come first, from the pelvis.
    pub joints: Vec<Joint>,
    pub limbs: Vec<Limb>,
    /// Among the joints, up to and with the head.
    pub neck: std::ops::Range<usize>,
    /// What lengths are measured in, and the heading that it faces.
    pub size: f32,
    pub front: f32,
}

#[derive(Clone, Debug)]
pub(super) struct Joint {
    pub node: usize,
    pub limit: Option<JointLimit>,
    /// How readily a joint of the trunk turns by default, and what divides that.
    pub ease: f32,
    pub stiffness: f32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Limb {
    /// Among the joints. Those of its other bones follow, and then its end.
    pub first: usize,
    pub bones: usize,
    /// From the first.
    pub knee: usize,
    /// Whether it keeps its end where it is, unless that has a goal.
    pub is_leg: bool,
}

impl Plan {
    pub fn bare(skeleton: &Skeleton) -> Self {
        Self {
            carriers: (0..skeleton.node_count())
                .map(|node| skeleton.parent(node))
                .collect(),
            skeleton: skeleton.clone(),
            joints: Vec::new(),
            limbs: Vec::new(),
            neck: 0..0,
            size: 1.0,
            front: 0.0,
        }
    }

    pub fn of_humanoid(humanoid: &Humanoid) -> Self {
        let (figure, stance) = (&humanoid.rig.figure, &humanoid.rig.stance);
        let mut plan = Self {
            carriers: humanoid.standing().carriers,
            size: humanoid.leg_length(),
            front: heading_of(humanoid.forward()),
            ..Self::bare(humanoid.skeleton())
        };
        let to_rest = |node: usize| (humanoid.rest_turn(node) * stance.facing).normalize();
        // The axes are as it stands, and the angles in degrees.
        let ball = |[above, node]: [usize; 2], axes: Quat, middle: Quat, angles: Vec3| {
            JointLimit::ball(
                to_rest(node) * axes,
                to_rest(above) * middle,
                angles.map(f32::to_radians),
            )
        };
        let (hips, upright) = (figure.hips(), Range::axes(Vec3::Y, Vec3::Z));
        let flexed = |degrees: f32| upright * Quat::from_rotation_z(degrees.to_radians());
        // The pelvis turns from wherever it is posed.
        plan.push(
            hips,
            Some(ball(
                [hips; 2],
                upright,
                flexed(25.0),
                Vec3::new(40.0, 20.0, 40.0),
            )),
            0.35,
        );
        let mut above = hips;
        for (chain, middle, angles) in [
            (&figure.spine, 20.0, Vec3::new(50.0, 35.0, 45.0)),
            (&figure.neck, 0.0, Vec3::new(75.0, 40.0, 55.0)),
        ] {
            let (chain, first) = (some_of(chain), plan.joints.len());
            let share = (chain.len() as f32).recip();
            for node in chain {
                plan.push(
                    node,
                    Some(ball(
                        [above, node],
                        upright,
                        flexed(middle * share),
                        angles * share,
                    )),
                    share,
                );
                above = node;
            }
            plan.neck = first..plan.joints.len();
        }
        let outward = [Vec3::X, Vec3::NEG_X];
        let collarbones = SIDES.map(|side| figure.nodes[bones::sided(side, SHOULDER)]);
        for (node, outward) in collarbones
            .into_iter()
            .zip(outward)
            .filter_map(|(node, way)| Some((node?, way)))
        {
            let axes = Range::axes(outward, Vec3::Z);
            plan.push(
                node,
                Some(ball(
                    [figure.chest(), node],
                    axes,
                    axes,
                    Vec3::new(0.0, 22.0, 22.0),
                )),
                3.0,
            );
        }
        for side in SIDES {
            let arm = (
                ARMS[side],
                collarbones[side].unwrap_or(figure.chest()),
                [outward[side], Vec3::Z],
                outward[side] + Vec3::new(0.0, -0.15, 0.55),
            );
            let leg = (
                LEGS[side],
                hips,
                [Vec3::NEG_Y, Vec3::NEG_Z],
                Vec3::new(0.0, -1.0, 0.9),
            );
            let angles = [
                [[120.0, 125.0, 125.0], [135.0, 90.0, 90.0]],
                [[70.0, 80.0, 100.0], [50.0, 50.0, 65.0]],
            ];
            for (is_leg, (bones, above, [straight, flexing], middle)) in [(false, arm), (true, leg)]
            {
                let (nodes, [top, knee, end]) =
                    (figure.limb(bones), figure.points(&stance.pose, bones));
                if !plan.skeleton.is_above(nodes[0], nodes[1]) {
                    continue;
                }
                let (along, level) = (
                    (knee - top).normalize_or(straight),
                    Range::axes(straight, flexing),
                );
                let usual = swing(straight, along) * flexing;
                let upper = Range::upper_bone_axes(along, end - knee, usual);
                let lower = if is_leg {
                    level
                } else {
                    swing(along, end - knee) * upper
                };
                let [of_top, of_end] = angles[usize::from(is_leg)].map(Vec3::from);
                let limits = [
                    ball(
                        [above, nodes[0]],
                        upper,
                        swing(straight, middle) * level,
                        of_top,
                    ),
                    ball([nodes[1], nodes[2]], lower, lower, of_end),
                ];
                plan.push_limb(
                    &nodes,
                    (1, to_rest(nodes[0]) * upper * Vec3::Z),
                    is_leg,
                    limits.map(Some),
                );
            }
        }
        plan
    }

    pub fn of_creature(creature: &Creature) -> Self {
        let build = &*creature.build;
        let mut plan = Self {
            carriers: build.carriers.clone(),
            size: build.leg_length,
            front: heading_of(creature.forward()),
            ..Self::bare(creature.skeleton())
        };
        let axes = build.stance.facing * Range::axes(Vec3::Z, Vec3::Y);
        let ball = |angles: Vec3| Some(JointLimit::ball(axes, axes, angles.map(f32::to_radians)));
        plan.push(build.top, ball(Vec3::splat(20.0)), 0.1);
        let chains = [
            (&build.spine, [20.0, 40.0, 30.0], 0.3),
            (&build.tail, [30.0, 150.0, 150.0], 3.0),
            (&build.neck, [60.0, 120.0, 120.0], 2.0),
        ];
        for (chain, angles, ease) in chains {
            let mut chain = some_of(chain);
            chain.retain(|&node| node != build.top);
            chain.sort_by_key(|&node| build.links.iter().position(|link| link.node == node));
            let (share, first) = ((chain.len() as f32).recip(), plan.joints.len());
            chain
                .into_iter()
                .for_each(|node| plan.push(node, ball(Vec3::from(angles) * share), ease * share));
            plan.neck = first..plan.joints.len();
        }
        let rest = Pose::new(creature.skeleton());
        for leg in &build.legs {
            let (knee, hinge) = (leg.knee, leg.hinge);
            let above = leg.joints[knee - 1];
            let to_rest = rest.model_rotation(above)
                * crate::anatomy::geometry::rotation_of(build.stance.pose[above]).conjugate();
            plan.push_limb(&leg.joints, (knee, to_rest * hinge), true, [None; 2]);
        }
        plan
    }

    fn push(&mut self, node: usize, limit: Option<JointLimit>, ease: f32) {
        self.joints.push(Joint {
            node,
            limit,
            ease,
            stiffness: 1.0,
        });
    }

    /// The `hinge` is in model space at rest, and the `limits` are its first joint's and its end's.
    pub fn push_limb(
        &mut self,
        nodes: &[usize],
        (knee, hinge): (usize, Vec3),
        is_leg: bool,
        limits: [Option<JointLimit>; 2],
    ) {
        let (first, bones) = (self.joints.len(), nodes.len() - 1);
        nodes.iter().for_each(|&node| self.push(node, None, 0.0));
        self.carriers[nodes[bones]] = self.carriers[nodes[bones]]
            .filter(|&own| self.skeleton.is_within(own, nodes[bones - 1]))
            .or(Some(nodes[bones - 1]));
        let limb = Limb {
            first,
            bones,
            knee,
            is_leg,
        };
        let bend = self.rest_bend(limb, hinge);
        self.joints[first + knee].limit = Some(JointLimit::hinge(
            hinge,
            -bend..=(FOLDED - bend).clamp(-bend, 3.1),
        ));
        [self.joints[first].limit, self.joints[first + bones].limit] = limits;
        self.limbs.push(limb);
    }

    /// How far a limb's knee is bent about an axis in the rest pose.
    pub fn rest_bend(&self, limb: Limb, hinge: Vec3) -> f32 {
        let rest = Pose::new(&self.skeleton);
        let [top, knee, end] = [0, limb.knee, limb.bones]
            .map(|joint| rest.model_position(self.joints[limb.first + joint].node));
        let [upper, lower] = [knee - top, end - knee].map(|own| own.reject_from_normalized(hinge));
        libm::atan2f(upper.cross(lower).dot(hinge), upper.dot(lower))
    }

    pub fn trunk_count(&self) -> usize {
        self.limbs
            .first()
            .map_or(self.joints.len(), |limb| limb.first)
    }

    /// By node, the joint that it moves with.
    pub fn owners(&self) -> Vec<Option<usize>> {
        owners(
            &self.carriers,
            &Vec::from_iter(self.joints.iter().map(|joint| joint.node)),
        )
    }
}

/// Evenly spread, with the last.
fn some_of(chain: &[usize]) -> Vec<usize> {
    let mut some = Vec::from_iter(
        chain
            .iter()
            .rev()
            .step_by(chain.len().div_ceil(MOST_JOINTS).max(1))
            .copied(),
    );
    some.reverse();
    some
}
