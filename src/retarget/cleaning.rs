//! Edits of a humanoid's own clips that need to know its body.

use glam::{Affine3A, Quat, Vec3};

use super::bones::{self, LEGS, SIDES, TOES};
use super::geometry::{position_of, roll};
use super::humanoid::Humanoid;
use super::posture::Posture;
use super::rig::Rig;
use super::transfer::{Step, corrections};
use crate::clip::{Channel, Clip, shared_times};
use crate::error::{Error, require};
use crate::pose::ModelPose;

/// In leg lengths a second: a foot that moves faster than this over the ground is not planted.
const FASTEST_SLIDE: f32 = 0.6;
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

    /// The clip with each foot held still while it is planted, or at the ground's steady pace in a
    /// clip that walks in place. Only the legs change.
    ///
    /// # Errors
    /// If the clip is for another skeleton, or is additive.
    pub fn with_locked_feet(&self, clip: &Clip) -> Result<Clip, Error> {
        let rig = self.rig_for(clip)?;
        let mut channels = clip.channels();
        let times = shared_times(&Vec::from_iter(
            channels
                .iter()
                .filter(|channel| channel.property.is_transform())
                .cloned(),
        ));
        let corrections = lock(rig, clip, &times);
        let legs = SIDES.map(|side| {
            [
                LEGS[side][0],
                LEGS[side][1],
                LEGS[side][2],
                bones::sided(side, TOES),
            ]
        });
        let mut joints = Vec::from_iter(
            legs.as_flattened()
                .iter()
                .filter_map(|&bone| rig.figure.nodes[bone]),
        );
        let followers = Vec::from_iter(
            rig.followers
                .iter()
                .filter(|link| joints.contains(&link.carrier)),
        );
        joints.extend(followers.iter().map(|link| link.node));
        let in_order = rig
            .skeleton()
            .depth_first()
            .filter(|node| joints.contains(node));
        let mut moved = Vec::from_iter(in_order.map(|node| Channel::placing(node, &times)));

        let facing = Affine3A::from_quat(rig.stance.facing);
        for (frame, &time) in times.iter().enumerate() {
            let mut pose = clip.pose_at(time);
            let model = ModelPose::new(&pose);
            let before = rig.posture(&model);
            let after = reached(rig, &before, SIDES.map(|side| corrections[side][frame]));
            for channels in &mut moved {
                let node = channels[0].node;
                let bone = followers
                    .iter()
                    .find(|link| link.node == node)
                    .map_or(node, |link| link.carrier);
                let turn = after.turns[bone] * before.turns[bone].conjugate();
                let motion = Affine3A::from_rotation_translation(
                    turn,
                    after.positions[bone] - turn * before.positions[bone],
                );
                let local = pose.local_for(
                    node,
                    facing * motion * facing.inverse() * model.transform(node),
                );
                pose.set_local(node, local);
                Channel::push_placement(channels, local);
            }
        }
        channels.extend(moved.into_iter().flatten());
        clip.rebuilt(channels)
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

/// How far to move each foot in each frame. The ground moves as the planted feet typically do.
fn lock(rig: &Rig, clip: &Clip, times: &[f32]) -> [Vec<Vec3>; 2] {
    let posture = |time: f32| rig.posture(&ModelPose::new(&clip.pose_at(time)));
    let mut steps = [Vec::new(), Vec::new()];
    let mut before = posture(0.0);
    for &time in times {
        let now = posture(time);
        for side in SIDES {
            steps[side].push(Step::of(rig, side, time, [&before, &now]));
        }
        before = now;
    }
    let velocity = |pair: &[Step]| pair[1].slip / (pair[1].time - pair[0].time).max(1e-4);
    let planted = steps
        .iter()
        .flat_map(|steps| steps.windows(2))
        .filter(|pair| pair[1].is_down);
    let median = |axis: usize| {
        let mut speeds = Vec::from_iter(planted.clone().map(|pair| velocity(pair)[axis]));
        speeds.sort_by(f32::total_cmp);
        speeds.get(speeds.len() / 2).copied().unwrap_or(0.0)
    };
    let first = posture(0.0);
    let last = before;
    let typical = Vec3::new(median(0), 0.0, median(2));
    let travel = (rig.pelvis(&last) - rig.pelvis(&first)).length() / clip.duration().max(1e-4);
    // Feet that creep a little under a body that travels, or stands, belong on still ground.
    let is_treadmill = typical.length() > travel.max(0.15 * rig.leg_length);
    let ground = if is_treadmill { typical } else { Vec3::ZERO };
    steps.map(|mut steps| {
        for frame in 1..steps.len() {
            let seconds = steps[frame].time - steps[frame - 1].time;
            steps[frame].slip -= ground * seconds;
            steps[frame].is_down &=
                steps[frame].slip.length() <= FASTEST_SLIDE * rig.leg_length * seconds;
        }
        corrections(&steps, rig.has_same_shape(&first, &last), rig.leg_length)
    })
}

/// The posture with each ankle moved, as far as its leg reaches.
fn reached(rig: &Rig, before: &Posture, moves: [Vec3; 2]) -> Posture {
    let mut after = before.clone();
    for side in SIDES {
        let leg @ [thigh, shin, ankle] = rig.figure.limb(LEGS[side]);
        after.reach(leg, before.positions[ankle] + moves[side], Vec3::Z);
        let turn = |joint: usize| -> Quat { after.turns[joint] * before.turns[joint].conjugate() };
        let knee = before.positions[thigh]
            + turn(thigh) * (before.positions[shin] - before.positions[thigh]);
        let shift = knee + turn(shin) * (before.positions[ankle] - before.positions[shin])
            - before.positions[ankle];
        after.positions[shin] = knee;
        rig.figure
            .foot(side)
            .for_each(|joint| after.positions[joint] += shift);
    }
    after
}
