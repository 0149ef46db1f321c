//! What locomotion needs to know of a humanoid or a creature.

use glam::Vec3;

use crate::anatomy::bones::{ARMS, HEAD, LEGS};
use crate::anatomy::sole::Sole;
use crate::anatomy::{Anatomy, Creature, Humanoid};
use crate::math::level::{heading_of, yaw};
use crate::pose::Pose;
use crate::rigging::space::turn_in_model_space;

/// That of a person, in leg lengths.
const FOOT_LENGTH: f32 = 0.33;

#[derive(Clone, Debug)]
pub(crate) struct Body {
    /// A humanoid's left and right, or a creature's from the rear, and the side of each.
    pub soles: Vec<Sole>,
    pub sides: Vec<usize>,
    pub is_animal: bool,
    pub leg_length: f32,
    /// The heading that it faces in model space.
    pub front: f32,
    pub hips: usize,
    /// The hip joints, and the shoulder joints: each the left, and the right.
    pub thighs: [usize; 2],
    arms: [usize; 2],
    /// Empty if turning it would tear the body, whose upper parts hang elsewhere.
    spine: Vec<usize>,
}

impl Body {
    pub fn new(humanoid: &Humanoid) -> Self {
        let (figure, skeleton) = (&humanoid.rig.figure, humanoid.skeleton());
        let [thighs, arms] = [LEGS, ARMS].map(|limbs| limbs.map(|limb| figure.required(limb[0])));
        let upper = Vec::from_iter(
            arms.into_iter()
                .chain(figure.nodes[HEAD])
                .chain(figure.spine.last().copied()),
        );
        let carries_upper = |&joint: &usize| {
            let loose = upper.iter().flat_map(|&bone| humanoid.loose_on(bone));
            upper
                .iter()
                .copied()
                .chain(loose)
                .all(|node| skeleton.is_within(node, joint))
                && !skeleton.is_above(joint, thighs[0])
        };
        Self {
            soles: [0, 1].map(|side| Sole::of_humanoid(humanoid, side)).into(),
            sides: vec![0, 1],
            is_animal: false,
            leg_length: humanoid.leg_length(),
            front: heading_of(humanoid.forward()),
            hips: figure.hips(),
            spine: figure.spine.iter().copied().filter(carries_upper).collect(),
            thighs,
            arms,
        }
    }

    /// Its hindmost legs stand for the thighs, and its foremost for the arms.
    pub fn of_creature(creature: &Creature) -> Self {
        let (build, leg_length) = (&*creature.build, creature.leg_length());
        let on = |side: usize| {
            build
                .legs
                .iter()
                .filter(move |leg| leg.side == side)
                .map(|leg| leg.joints[0])
        };
        Self {
            soles: (build.legs.iter().map(|leg| {
                Sole::at_rest(
                    creature.skeleton(),
                    Some(&build.model),
                    leg.paw(),
                    leg_length,
                )
            }))
            .collect(),
            sides: build.legs.iter().map(|leg| leg.side).collect(),
            is_animal: true,
            front: heading_of(creature.forward()),
            hips: build.top,
            thighs: [0, 1].map(|side| on(side).next().unwrap_or(build.spine[0])),
            arms: [0, 1].map(|side| on(side).next_back().unwrap_or(build.spine[0])),
            spine: Vec::new(),
            leg_length,
        }
    }

    pub fn of(anatomy: &Anatomy) -> Self {
        match anatomy {
            Anatomy::Humanoid(own) => Self::new(own),
            Anatomy::Creature(own) => Self::of_creature(own),
        }
    }

    /// The length of a leg, or for a big foot that of a leg that would suit it.
    pub fn foot_size(&self, foot: usize) -> f32 {
        let reaches = self.soles[foot].reaches;
        self.leg_length.max((reaches[2] - reaches[0]) / FOOT_LENGTH)
    }

    /// Between the hip joints, or between an animal's hips and shoulders.
    pub fn middle(&self, pose: &Pose) -> Vec3 {
        let between = |[left, right]: [usize; 2]| {
            pose.model_position(left)
                .midpoint(pose.model_position(right))
        };
        if self.is_animal {
            between(self.thighs).midpoint(between(self.arms))
        } else {
            between(self.thighs)
        }
    }

    /// Of the hips and the shoulders together, whose sways cancel.
    pub fn heading(&self, pose: &Pose) -> f32 {
        let across = |[left, right]: [usize; 2]| {
            (pose.model_position(left) - pose.model_position(right)).normalize_or_zero()
        };
        heading_of((across(self.thighs) + across(self.arms)).cross(Vec3::Y))
    }

    /// Turns the chest back to the facing, for hips that are about to be turned.
    pub fn untwist(&self, pose: &mut Pose, hip_turn: f32) {
        if hip_turn.abs() > 1e-4 {
            // The lowest joint takes twice the share of each other, so that the ribs face forwards too.
            let share = -hip_turn / (self.spine.len() + 1) as f32;
            for (index, &joint) in self.spine.iter().enumerate() {
                turn_in_model_space(
                    pose,
                    joint,
                    yaw(if index == 0 { 2.0 * share } else { share }),
                );
            }
        }
    }
}
