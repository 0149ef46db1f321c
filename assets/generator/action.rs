//! Keyed moves that start and end in Idle's first pose. Times are in frames.
//!
//! A move is described over the ground, as seen from where it starts, and then expressed relative
//! to its moving root. So the root's path can change without moving the body.

use crate::clips::{Clip, STANDING, stance};
use crate::curve::{Key, ease};
use crate::pose::{Arm, Controls, Pose, turn};
use crate::skeleton::{ROOT, Side};
use crate::step::Step;
use glam::{Vec3, vec3};

/// A frame, then an [`Arm`]'s shrug, swing, spread, twist, elbow, pronation, wrist and wrist side.
pub type ArmKey = (f32, [f32; 8]);

/// The whole body over the ground, and the root under it.
pub struct Moment {
    pub root: Vec3,
    /// Degrees the root has turned to the left.
    pub heading: f32,
    pub body: Controls,
}

pub fn bake(name: &'static str, frames: usize, motion: impl Fn(f32) -> Moment) -> Clip {
    let key = |frame| {
        let Moment {
            root,
            heading,
            body,
        } = motion(frame as f32);
        let mut pose = body.relative_to(root, heading).solve();
        pose.rotations[ROOT] = turn(0.0, heading, 0.0);
        Pose { root, ..pose }
    };
    Clip {
        name,
        keys: (0..=frames).map(key).collect(),
    }
}

/// A move along Z, as tracks that add to the stance.
pub struct Action {
    pub frames: usize,
    /// The root's Z.
    pub travel: &'static [Key],
    /// The hips' X, Y and Z.
    pub shift: [&'static [Key]; 3],
    /// Lean, yaw and tilt, as for [`turn`].
    pub hips: [&'static [Key]; 3],
    pub chest: [&'static [Key]; 3],
    pub head: [&'static [Key]; 3],
    /// The poses that each arm passes through, between the stance and the stance.
    pub arms: [&'static [ArmKey]; 2],
    /// The step that takes each foot to its place in the final stance.
    pub steps: Option<[Step; 2]>,
}

/// A track that stays at zero.
pub const STILL: &[Key] = &[(0.0, 0.0), (1.0, 0.0)];

impl Action {
    pub fn bake(&self, name: &'static str) -> Clip {
        bake(name, self.frames, |frame| self.moment(frame))
    }

    fn moment(&self, frame: f32) -> Moment {
        let sample = |tracks: [&[Key]; 3]| tracks.map(|keys| ease(keys, frame));
        let root = |frame| vec3(0.0, 0.0, ease(self.travel, frame));
        let mut body = stance();
        body.shift += Vec3::from_array(sample(self.shift));
        [body.hips, body.chest, body.head] = [self.hips, self.chest, self.head]
            .map(sample)
            .map(|[lean, yaw, tilt]| turn(lean, yaw, tilt));
        for side in Side::BOTH.map(|side| side as usize) {
            body.arms[side] = self.arm(body.arms[side], self.arms[side], frame);
            if let Some(steps) = &self.steps {
                let end = STANDING[side].moved(root(self.frames as f32));
                body.feet[side] = steps[side].foot(STANDING[side], end, frame);
            }
        }
        Moment {
            root: root(frame),
            heading: 0.0,
            body,
        }
    }

    fn arm(&self, rest: Arm, poses: &[ArmKey], frame: f32) -> Arm {
        let angle = |column: usize, rest: f32| {
            let mut keys = vec![(0.0, rest)];
            keys.extend(poses.iter().map(|(frame, angles)| (*frame, angles[column])));
            keys.push((self.frames as f32, rest));
            ease(&keys, frame)
        };
        Arm {
            shrug: angle(0, rest.shrug),
            swing: angle(1, rest.swing),
            spread: angle(2, rest.spread),
            twist: angle(3, rest.twist),
            elbow: angle(4, rest.elbow),
            pronation: angle(5, rest.pronation),
            wrist: angle(6, rest.wrist),
            wrist_side: angle(7, rest.wrist_side),
        }
    }
}
