//! Crowds that are posed on the CPU.

mod addition;
mod kept;
mod schedule;
mod tracking;

use addition::{Addition, Labels};
use glam::Affine3A;

use super::counts::CrowdCounts;
use super::levels::Levels;
use super::options::CrowdOptions;
use super::per_addition::PerAddition;
use crate::gpu::{GpuError, GpuModel, Skinner};
use crate::pose::Pose;
use crate::skin::Batch;

/// Many characters of one model, posed on the CPU by any code at all.
///
/// Only those in view are posed, on all threads with the `parallel` feature, and their palettes go
/// straight into upload memory. A crowd's characters cannot be mirrored.
#[derive(Debug)]
pub struct Crowd {
    levels: Levels,
    far_distance: f32,
    batch: Batch,
    additions: PerAddition<Addition>,
    /// For the next addition.
    labels: Labels,
}

impl Crowd {
    /// Prepares to draw crowds of a model, which simplifies its meshes.
    ///
    /// # Panics
    /// If `model` was uploaded to another skinner.
    pub fn new(skinner: &Skinner, model: &GpuModel, options: &CrowdOptions) -> Self {
        let levels = Levels::new(&skinner.device, model, skinner.uploaded(model), options);
        Self {
            far_distance: options.far_distance,
            batch: Batch::new(&levels.skin),
            additions: PerAddition::new(),
            labels: Labels::default(),
            levels,
        }
    }

    /// Gives an id to each character of the next [`add_crowd`](Skinner::add_crowd), in its order.
    /// Only those with one keep their poses when far, and have motion vectors.
    pub fn identify(&mut self, ids: impl IntoIterator<Item = u64>) {
        self.labels.ids.clear();
        self.labels.ids.extend(ids);
    }

    /// Gives each character of the next [`add_crowd`](Skinner::add_crowd), in its order, a number for
    /// `sinew_user_data`. It is 0 for any that is left out.
    pub fn set_user_data(&mut self, numbers: impl IntoIterator<Item = u32>) {
        self.labels.user_data.clear();
        self.labels.user_data.extend(numbers);
    }

    /// Of the last frame that it was added to.
    pub fn counts(&self) -> CrowdCounts {
        self.additions
            .taken()
            .iter()
            .map(|addition| addition.counts)
            .sum()
    }
}

impl Skinner {
    /// Adds `characters` to the frame as a crowd. `animate` overwrites a pose as for a [`Batch`],
    /// and is called only for those that need one, so advance them all beforehand.
    ///
    /// A far character that has an [id](Crowd::identify) keeps its pose until its next turn, while others are added or removed.
    /// One crowd may be added several times to a frame; give it the lists in the same order each frame.
    ///
    /// # Errors
    /// If the palettes of the characters in view are past the device's limits.
    ///
    /// # Panics
    /// If the crowd's model was uploaded to another skinner.
    pub fn add_crowd<C: Sync>(
        &mut self,
        crowd: &mut Crowd,
        characters: &[C],
        placement: impl Fn(&C) -> Affine3A,
        animate: impl Fn(&C, &mut Pose) + Sync,
    ) -> Result<(), GpuError> {
        let levels = &crowd.levels;
        self.uploaded(&levels.model);
        let addition = crowd
            .additions
            .take(self.frame_id, || Addition::new(&self.device, levels));
        addition.cull(
            self.view(),
            levels,
            crowd.far_distance,
            &crowd.labels,
            characters.iter().map(placement),
        );
        crowd.labels.ids.clear();
        crowd.labels.user_data.clear();
        addition.place(&self.device, levels)?;
        addition.pose(&self.queue, levels, &mut crowd.batch, |index, pose| {
            animate(&characters[index], pose)
        });
        addition.list(levels);
        addition.submit(self, levels)
    }
}
