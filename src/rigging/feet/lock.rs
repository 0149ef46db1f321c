use glam::Affine3A;

use super::options::{FootLockOptions, FootOptions};
use super::solver::{FootSolver, Frame};
use super::version_1;
use crate::error::Error;
use crate::model::Model;
use crate::pose::Pose;
use crate::rigging::TwoBone;
use crate::skeleton::{NodeRef, Skeleton};
use crate::snapshot::RecordFormat;

const FORMAT: RecordFormat = RecordFormat {
    tag: *b"SNl",
    version: 2,
    name: "the saved foot lock",
    mismatch: "it is for another skeleton or other legs",
};

/// Holds one character's planted feet still in the world, however it turns or changes speed.
///
/// Clips are taken to be made for a level floor at y = 0, on which the rest pose stands.
#[derive(Clone, Debug)]
pub struct FootLock(FootSolver);

impl FootLock {
    /// Takes any number of legs, and the node above them that is lowered for a leg to reach.
    ///
    /// # Errors
    /// If the pelvis does not exist, or a leg is not below it or is for another skeleton.
    pub fn new(
        skeleton: &Skeleton,
        pelvis: impl Into<NodeRef>,
        legs: impl IntoIterator<Item = TwoBone>,
    ) -> Result<Self, Error> {
        FootSolver::of_legs(skeleton, pelvis.into(), legs.into_iter().collect()).map(Self)
    }

    /// Takes each foot's heel and toes from a model's skin. Otherwise they are guessed from the joints.
    ///
    /// # Panics
    /// If the model has a skeleton of another shape.
    #[must_use]
    pub fn with_soles_of(mut self, model: &Model) -> Self {
        self.0.fit_soles(model);
        self
    }

    /// Whether the last [`solve`](Self::solve) held the foot of the leg with this index.
    ///
    /// # Panics
    /// If there is no such leg.
    pub fn is_planted(&self, leg: usize) -> bool {
        self.0.is_planted(leg)
    }

    /// Holds the feet of a freshly evaluated pose, `dt` seconds after the last call. `placement` leads
    /// from model space to the world. Call it before [`FootPlacement::solve`](super::FootPlacement::solve).
    pub fn solve(
        &mut self,
        pose: &mut Pose,
        placement: impl Into<Affine3A>,
        dt: f32,
        options: FootLockOptions,
    ) {
        let (to_world, placement) = (
            placement.into().as_daffine3(),
            FootOptions {
                weight: 0.0,
                ..FootOptions::default()
            },
        );
        self.0.solve(
            pose,
            Frame {
                to_world,
                dt,
                lock: Some(options),
                placement,
                plan: None,
            },
            None,
        );
    }

    /// Tells it that the ground under the character has moved in the world, as a cart or a lift does. `motion` is the ground's
    /// transform now, times the inverse of what it was at the last call.
    pub fn carry(&mut self, motion: impl Into<Affine3A>) {
        self.0.carry(motion.into().as_daffine3());
    }

    /// Starts afresh, as after a teleport.
    pub fn reset(&mut self) {
        self.0.reset();
    }

    /// Appends what it remembers to `bytes`, for [`restore`](Self::restore).
    pub fn save(&self, bytes: &mut Vec<u8>) {
        self.0.save(&FORMAT, bytes);
    }

    /// Returns exactly to what was [saved](Self::save), without allocating.
    ///
    /// # Errors
    /// If the bytes are damaged, of a newer version, or for other legs. Nothing has then changed.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.0.restore(&FORMAT, bytes, version_1::read_lock)
    }
}
