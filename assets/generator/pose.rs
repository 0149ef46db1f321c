//! The control rig: turns a few readable angles and foot placements into joint rotations.

use crate::skeleton::*;
use glam::{Mat3, Quat, Vec3, vec3};

/// The back edge of the flat of the sole, from the ground under the ankle.
pub const HEEL: Vec3 = vec3(0.0, 0.0, -0.062);

/// Degrees of lean forwards, turn to the left and tilt to the right.
pub fn turn(lean: f32, yaw: f32, tilt: f32) -> Quat {
    Quat::from_rotation_y(yaw.to_radians())
        * Quat::from_rotation_x(lean.to_radians())
        * Quat::from_rotation_z(tilt.to_radians())
}

/// A left arm, in degrees from hanging straight with the palm in.
#[derive(Clone, Copy, Default)]
pub struct Arm {
    pub shrug: f32,
    /// Forwards.
    pub swing: f32,
    /// Away from the body.
    pub spread: f32,
    /// Outwards about the upper arm.
    pub twist: f32,
    pub elbow: f32,
    /// Turns the palm back.
    pub pronation: f32,
    /// Towards the palm.
    pub wrist: f32,
    /// Towards the thumb.
    pub wrist_side: f32,
}

/// A left foot, relative to the root.
#[derive(Clone, Copy)]
pub struct Foot {
    pub ankle: Vec3,
    /// Degrees the heel is raised; negative when the toes are.
    pub pitch: f32,
    /// Degrees the toes point outwards.
    pub yaw: f32,
    /// Degrees the toes bend up.
    pub toe: f32,
}

impl Foot {
    /// A foot that lies flat with its ankle over `spot` and then rolls by `pitch`: back onto a
    /// fixed heel, or forwards over fixed toes.
    pub fn planted(spot: Vec3, yaw: f32, pitch: f32) -> Foot {
        let under_ankle = rest(FOOT).with_y(0.0);
        let pivot = if pitch < 0.0 {
            HEEL
        } else {
            rest(TOE) - under_ankle
        };
        let to_ankle = Vec3::Y * rest(FOOT).y - pivot;
        Foot {
            ankle: spot + turn(0.0, yaw, 0.0) * pivot + turn(pitch, yaw, 0.0) * to_ankle,
            pitch,
            yaw,
            toe: pitch.max(0.0),
        }
    }

    /// The same foot, seen from a root that has moved to `root` and turned outwards by `heading`.
    pub fn relative_to(self, root: Vec3, heading: f32) -> Foot {
        Foot {
            ankle: turn(0.0, -heading, 0.0) * (self.ankle - root),
            yaw: self.yaw - heading,
            ..self
        }
    }
}

/// A whole body. `hips`, `chest` and `head` are orientations in model space.
pub struct Controls {
    /// The hips' displacement from rest.
    pub shift: Vec3,
    pub hips: Quat,
    pub chest: Quat,
    pub head: Quat,
    /// Left, then right; the right one is mirrored.
    pub arms: [Arm; 2],
    pub feet: [Foot; 2],
    pub breath: f32,
}

/// One key of a clip, relative to each joint's parent.
#[derive(Clone)]
pub struct Pose {
    pub root: Vec3,
    pub hips: Vec3,
    pub rotations: [Quat; JOINTS],
    pub breath: f32,
}

impl Controls {
    /// Left for right.
    pub fn mirrored(self) -> Controls {
        Controls {
            shift: Side::Right.point(self.shift),
            hips: Side::Right.rotation(self.hips),
            chest: Side::Right.rotation(self.chest),
            head: Side::Right.rotation(self.head),
            arms: [self.arms[1], self.arms[0]],
            feet: [self.feet[1], self.feet[0]],
            ..self
        }
    }

    /// The same body, seen from a root that has moved to `root` and turned left by `heading`.
    pub fn relative_to(self, root: Vec3, heading: f32) -> Controls {
        let back = turn(0.0, -heading, 0.0);
        let [left, right] = self.feet;
        Controls {
            shift: back * (self.shift - root),
            hips: back * self.hips,
            chest: back * self.chest,
            head: back * self.head,
            feet: [
                left.relative_to(root, heading),
                right.relative_to(Side::Right.point(root), -heading),
            ],
            ..self
        }
    }

    pub fn solve(&self) -> Pose {
        let hips = rest(HIPS) + self.shift;
        let mut rotations = [Quat::IDENTITY; JOINTS];
        rotations[HIPS] = self.hips;
        let back = Quat::IDENTITY.slerp(self.hips.inverse() * self.chest, 1.0 / 3.0);
        rotations[SPINE..=UPPER_CHEST].fill(back);
        let neck = Quat::IDENTITY.slerp(self.chest.inverse() * self.head, 0.5);
        rotations[NECK..=HEAD].fill(neck);

        for side in Side::BOTH {
            let arm = solve_arm(&self.arms[side as usize]);
            let foot = &self.feet[side as usize];
            let leg = solve_leg(side.point(hips), side.rotation(self.hips), foot);
            for (joint, rotation) in (SHOULDER..).zip(arm.into_iter().chain(leg)) {
                rotations[side.joint(joint)] = side.rotation(rotation);
            }
        }
        Pose {
            root: Vec3::ZERO,
            hips,
            rotations: rotations.map(Quat::normalize),
            breath: self.breath,
        }
    }
}

/// Shoulder, upper arm, forearm and hand.
fn solve_arm(arm: &Arm) -> [Quat; 4] {
    // The collarbone follows the arm a little.
    let lift = arm.shrug + 0.13 * (arm.spread - 35.0) + 0.1 * (arm.swing - 50.0).max(0.0);
    let shoulder = turn(0.0, -0.12 * arm.swing.min(60.0), lift);
    let upper = turn(-arm.swing, 0.0, arm.spread) * turn(0.0, arm.twist, 0.0);
    // Elbow and wrist share the pronation, so that neither pinches.
    let roll = turn(0.0, -0.5 * arm.pronation, 0.0);
    let forearm = turn(-arm.elbow, 0.0, 0.0) * roll;
    let hand = roll * turn(-arm.wrist_side, 0.0, -arm.wrist);
    let to_rest = arm_rest();
    let to_hanging = arm_rest().inverse();
    [
        shoulder,
        shoulder.inverse() * upper * to_hanging,
        to_rest * forearm * to_hanging,
        to_rest * hand * to_hanging,
    ]
}

/// Thigh, shin, foot and toe, by two-bone IK with the knee over the toes.
fn solve_leg(hips: Vec3, pelvis: Quat, foot: &Foot) -> [Quat; 4] {
    let socket = hips + pelvis * offset(THIGH);
    let upper = offset(SHIN).length();
    let lower = offset(FOOT).length();
    let line = foot.ankle - socket;
    let reach = line.length().min(upper + lower);
    let down = line.normalize();
    let hinge = turn(0.0, 0.7 * foot.yaw, 0.0) * Vec3::X;
    let along = (upper * upper - lower * lower + reach * reach) / (2.0 * reach);
    let out = (upper * upper - along * along).max(0.0).sqrt();
    let knee = down * along + down.cross(hinge).normalize() * out;

    let frame = |bone: Vec3, hinge: Vec3| {
        let y = bone.normalize();
        let z = hinge.cross(y).normalize();
        Quat::from_mat3(&Mat3::from_cols(y.cross(z), y, z))
    };
    let aim = |from: Vec3, to: Vec3| frame(to, hinge) * frame(from, Vec3::X).inverse();
    let thigh = aim(offset(SHIN), knee);
    let shin = aim(offset(FOOT), down * reach - knee);
    [
        pelvis.inverse() * thigh,
        thigh.inverse() * shin,
        shin.inverse() * turn(foot.pitch, foot.yaw, 0.0),
        turn(-foot.toe, 0.0, 0.0),
    ]
}
