//! How a clip carries the whole character over the ground.

use sinew::glam::Vec3;
use sinew::{Clip, Model, ModelPose, Pose};

use super::overlay::sketch;
use crate::inputs::input::posed;

/// A joint that ends further than this share of the character's size from its start has travelled.
const LEAST_TRAVEL: f32 = 0.02;
/// The same for one that goes away and comes back.
const LEAST_ROAMING: f32 = 0.75;
const MOMENTS: u8 = 12;

/// The level movement of the topmost joint that travels.
#[derive(Clone, Copy)]
pub struct Travel {
    pub root: usize,
    pub start: Vec3,
    pub per_lap: Vec3,
}

impl Travel {
    pub fn of(model: &Model, clip: &Clip, size: f32) -> Option<Self> {
        let poses = Vec::from_iter((0..=MOMENTS).map(|moment| {
            let time = clip.duration() * (f32::from(moment) / f32::from(MOMENTS));
            ModelPose::new(&posed(model, Some(clip), time))
        }));
        let joints = sketch::joints(model);
        let travel = joints.iter().find_map(|&root| {
            let start = Vec3::from(poses[0].transform(root).translation);
            let moved = |pose: &ModelPose| {
                (Vec3::from(pose.transform(root).translation) - start).with_y(0.0)
            };
            let per_lap = moved(&poses[usize::from(MOMENTS)]);
            let roams = poses
                .iter()
                .any(|pose| moved(pose).length() > LEAST_ROAMING * size);
            (roams || per_lap.length() > LEAST_TRAVEL * size).then_some(Self {
                root,
                start,
                per_lap,
            })
        });
        // A swinging limb is not the whole character on the move.
        travel.filter(|travel| 2 * model.skeleton().subtree(travel.root).count() > joints.len())
    }

    /// How far `pose` is from where the clip starts.
    pub fn reached(self, pose: &Pose) -> Vec3 {
        (Vec3::from(pose.model_transform(self.root).translation) - self.start).with_y(0.0)
    }
}
