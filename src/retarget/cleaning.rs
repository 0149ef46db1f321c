//! Edits of a humanoid's own clips that need to know its body.

use glam::{Affine3A, Quat, Vec3};

use super::locking;
use crate::anatomy::Humanoid;
use crate::anatomy::bones::LEGS;
use crate::anatomy::geometry::{position_of, roll};
use crate::anatomy::rig::Rig;
use crate::clip::Clip;
use crate::error::{Error, require};
use crate::pose::ModelPose;

/// In radians: how far hips swing about the way of a walk.
const HIP_SWING: f32 = 0.25;

impl Humanoid {
    /// The clip turned and moved so that it starts where the character stands, facing
    /// [forward](Self::forward). One that goes about the way that it faces then goes exactly forward.
    ///
    /// # Errors
    /// If the clip is for another skeleton, or is additive.
    pub fn facing_forward(&self, clip: &Clip) -> Result<Clip, Error> {
        let rig = self.rig_for(clip)?;
        let [start, end] =
            [0.0, clip.duration()].map(|time| rig.posture(&ModelPose::new(&clip.pose_at(time))));
        let across = rig.figure.across(&rig.stance.pose, LEGS);
        let [mut turn, last_turn] = [&start, &end].map(|posture| {
            let [left, right] = LEGS.map(|leg| posture.positions[rig.figure.required(leg[0])]);
            roll(Vec3::Y, left - right, across)
        });
        let travel = (rig.pelvis(&end) - rig.pelvis(&start)).with_y(0.0);
        let by_travel = roll(Vec3::Y, travel, across.cross(Vec3::Y));
        let agrees = |turn: Quat| turn.dot(by_travel).abs() > libm::cosf(0.5 * HIP_SWING);
        if travel.length() > 0.5 * rig.leg_length && agrees(turn) && agrees(last_turn) {
            turn = by_travel;
        }
        let shift = (rig.standing_pelvis() - turn * rig.pelvis(&start)).with_y(0.0);
        let motion = Affine3A::from_rotation_translation(turn, rig.stance.facing * shift);
        clip.carried(&clip.body_tops(rig.figure.hips()), |_| motion)
    }

    /// The clip with each foot held still while it is planted, or at the ground's steady pace in a clip that walks in
    /// place. A foot that is dragged beside one that stands is lifted into a step. The hips sink where a leg would
    /// not reach, and nothing else changes.
    ///
    /// # Errors
    /// If the clip is for another skeleton, or is additive.
    pub fn with_locked_feet(&self, clip: &Clip) -> Result<Clip, Error> {
        locking::locked(self.rig_for(clip)?, clip)
    }

    /// The joint whose level movement is a clip's travel: the root if the clip moves it, and
    /// otherwise the hips.
    pub fn traveller(&self, clip: &Clip) -> usize {
        let is_own = clip.skeleton().fits(self.rig.skeleton());
        let moves = |&root: &usize| {
            let at = |time: f32| position_of(clip.pose_at(time).model_transform(root)).with_y(0.0);
            [0.5, 1.0].into_iter().any(|share| {
                at(share * clip.duration()).distance(at(0.0)) > 0.01 * self.rig.leg_length
            })
        };
        self.root()
            .filter(|_| is_own)
            .filter(moves)
            .unwrap_or(self.rig.figure.hips())
    }

    /// The joint above the hips that carries root motion, if there is one.
    pub fn root(&self) -> Option<usize> {
        self.rig.root
    }

    fn rig_for(&self, clip: &Clip) -> Result<&Rig, Error> {
        require!(
            clip.skeleton().fits(self.rig.skeleton()),
            format!("clip {:?}", clip.name()),
            "it is for another skeleton"
        );
        clip.require_not_additive()?;
        Ok(&self.rig)
    }
}
