use glam::Affine3A;

use super::ground::GroundHit;
use super::options::FootOptions;
use super::solver::{FootSolver, Frame};
use super::version_1;
use crate::error::Error;
use crate::math::Ray;
use crate::model::Model;
use crate::pose::Pose;
use crate::rigging::TwoBone;
use crate::skeleton::{NodeRef, Skeleton};
use crate::snapshot::RecordFormat;

const FORMAT: RecordFormat = RecordFormat {
    tag: *b"SNf",
    version: 2,
    name: "the saved foot placement",
    mismatch: "it is for another skeleton or other legs",
};

/// Stands one character on uneven ground: rests each sole on the ground under its heel and its toes, lifts it
/// over what lies ahead, tilts it to the slope, and lowers the pelvis so that the lowest foot reaches.
///
/// Clips are taken to be made for a level floor at y = 0, on which the rest pose stands. The game
/// keeps the character's placement on the ground. A [`FootLock`](super::FootLock) holds feet against sliding.
#[derive(Clone, Debug)]
pub struct FootPlacement(FootSolver);

impl FootPlacement {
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

    /// Fits a freshly evaluated pose to the ground, `dt` seconds after the last call. `placement`
    /// leads from model space to the world. `cast` gets two or three rays down for each foot, in world
    /// space; where it finds nothing, the foot stays as the clip has it.
    pub fn solve(
        &mut self,
        pose: &mut Pose,
        placement: impl Into<Affine3A>,
        dt: f32,
        options: FootOptions,
        mut cast: impl FnMut(Ray) -> Option<GroundHit>,
    ) {
        let to_world = placement.into().as_daffine3();
        self.0.solve(
            pose,
            Frame {
                to_world,
                dt,
                lock: None,
                placement: options,
                plan: None,
            },
            Some(&mut cast),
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
        self.0.restore(&FORMAT, bytes, version_1::read_placement)
    }
}
